"""Least squares by QR and singular values, which keeps its digits on nearly collinear columns."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, TypeAlias

import numpy as np

from galaxy_gui.algorithms.classify.linear.gram_factor import gram_factor
from galaxy_gui.algorithms.classify.linear.label_order import order_by_mean
from galaxy_gui.algorithms.classify.outputs import wanted_outputs
from galaxy_gui.algorithms.encoding import Encoding, label_counts, label_totals, number_scaling
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.stored import stored

Selection: TypeAlias = Literal["none", "m5", "greedy"]

_EPSILON = float(np.finfo(float).eps)
# Singular values below the first share of the largest are rounding. Those above the second survive being squared.
_NOISE, _CLEAR = 1e-11, 1e-3
_LARGEST_STANDARDISED = 1.5
# Past this, a row all but settles a coefficient alone, and the formula for leaving it out loses its digits.
_MOST_LEVERAGE = 0.99


@stored("least-squares-solution")
@dataclass(frozen=True, eq=False)
class Solution:
    """`slopes` and their `errors` are indexed [encoded column, output], and an output is `means` + row · `slopes`.

    An error is NaN where the rows do not settle it. `used` leaves out reference labels and dropped columns.
    `entangled` marks the collinear columns. `column_means` are those of the training rows, if they were not centred.
    `has_twins` says that one of two identical terms was dropped and the other kept.
    """

    means: Floats
    slopes: Floats
    errors: Floats
    intercept_errors: Floats
    deviations: Floats
    used: Mask
    entangled: Mask
    squared_errors: Floats
    total_squares: Floats
    freedom: float
    is_shrunk: bool = False
    column_means: Floats | None = None
    has_twins: bool = False


@dataclass(frozen=True, eq=False)
class _Fit:
    """On some of the terms. `root` times its transpose is the inverse of X'X; `span` is what the rows settle."""

    terms: Rows
    slopes: Floats
    root: Floats
    span: Floats
    squared_errors: Floats


def solve(data: Dataset, encoding: Encoding, ridge: float, selection: Selection, drop_collinear: bool) -> Solution:
    problem = _Problem(data, encoding, ridge)
    fit = problem.fit(np.flatnonzero(problem.lengths))
    while drop_collinear and problem.strengths(fit).max(initial=0) > _LARGEST_STANDARDISED:
        fit = problem.without(fit, int(problem.strengths(fit).argmax()))
    return problem.solution(fit if selection == "none" else _selected(problem, fit, selection))


def left_out_outputs(data: Dataset, encoding: Encoding) -> Floats:
    """Each row's outputs by a plain fit on all others: its residual grows by 1 / (1 - leverage). NaN where unsure."""
    problem = _Problem(data, encoding, 0.0)
    fit = problem.fit(np.flatnonzero(problem.lengths))
    root, slopes = problem.by_column(fit.terms, fit.root), problem.by_column(fit.terms, fit.slopes)
    outputs, weights = wanted_outputs(data.schema.target, data.target).copy(), data.weights
    for rows in encoding.row_blocks(len(data)):
        jobs.checkpoint()
        block = encoding.block(data, rows)
        leverage = weights[rows] * (1 / problem.weight + np.square(block @ root).sum(axis=1))
        residuals = outputs[rows] - problem.means - block @ slopes
        outputs[rows] -= residuals / np.where(leverage < _MOST_LEVERAGE, 1 - leverage, np.nan)[:, np.newaxis]
    return outputs


def _selected(problem: "_Problem", full: _Fit, selection: Selection) -> _Fit:
    """Drop terms while Akaike's criterion falls: the weakest each time (M5), or the best of all to drop (greedy)."""
    spare = problem.rows - len(full.terms) - 1
    # With no rows to spare, only a ridge leaves errors to compare.
    if (spare <= 0 and not problem.ridge) or not full.squared_errors.any():
        return full

    least = problem.unweighted_error(full)

    def criterion(fit: _Fit) -> float:
        return float(problem.unweighted_error(fit) / least * spare + 2 * len(fit.terms))

    best = full
    while len(best.terms):
        candidates = [int(problem.strengths(best).argmin())] if selection == "m5" else range(len(best.terms))
        smaller = min((problem.without(best, position) for position in candidates), key=criterion)
        if criterion(smaller) >= criterion(best):
            break
        best = smaller
    return best


class _Problem:
    """The centred rows, reduced to a small matrix with the same sums of squares and products.

    As in WEKA, labels are put in order of their mean class, and a term is the step from one label to the next.
    Dropping a term thus joins two labels, and a label without rows falls between its neighbours.
    """

    def __init__(self, data: Dataset, encoding: Encoding, ridge: float) -> None:
        data = data.drop_zero_weight()
        self.encoding, self.weight, self.rows = encoding, float(data.weights.sum()), len(data)
        self._data, self.ridge = data, ridge / max(self.weight - 1, 1)
        self.means = output_means(data)
        columns, self.wanted = np.hsplit(gram_factor(data, encoding, self.means), [len(encoding)])
        self.deviations = _lengths(columns) / self.weight**0.5
        self.total_squares = (self.wanted**2).sum(axis=0)
        self.orders = _label_orders(data, encoding)
        terms = columns.copy(order="F")
        for order in self.orders:
            terms[:, order[:, ::-1]] = columns[:, order[:, ::-1]].cumsum(axis=2)
        lengths = _lengths(terms)
        self.lengths = np.where(lengths > _NOISE * self.weight**0.5, lengths, 0)
        self.terms = np.divide(terms, np.where(self.lengths, self.lengths, np.inf), out=terms)
        # A value such as 1e9 + 0.1 is stored to few places, and differences below those are not data.
        offsets = np.where(self.deviations > 0, np.abs(encoding.centres / encoding.scales), 0)
        self.noise = np.minimum(_EPSILON * offsets, 0.1)

    def fit(self, terms: Rows) -> _Fit:
        jobs.checkpoint()
        matrix = self.terms[:, terms]
        left, values, right = _singular(matrix)
        real = values > np.maximum(_NOISE * values.max(initial=0), np.abs(right) @ self.noise[terms])
        left, values, span = left[:, real], values[real], right[real].T
        root = span * (values / (values**2 + self.ridge))
        slopes = root @ (left.T @ self.wanted)
        return _Fit(terms, slopes, root, span, ((self.wanted - matrix @ slopes) ** 2).sum(axis=0))

    def without(self, fit: _Fit, position: int) -> _Fit:
        return self.fit(np.delete(fit.terms, position))

    def unweighted_error(self, fit: _Fit) -> np.floating:
        """Akaike's criterion counts rows, and as in WEKA it sums their squared errors without their weights."""
        if not self._data.is_weighted:
            return fit.squared_errors.sum()
        columns, wanted = self._unweighted
        return np.square(wanted - columns @ self.by_column(fit.terms, fit.slopes)).sum()

    @cached_property
    def _unweighted(self) -> list[Floats]:
        return np.hsplit(gram_factor(self._data.replace(weights=None), self.encoding, self.means), [len(self.encoding)])

    def strengths(self, fit: _Fit) -> Floats:
        """Each term's coefficient, in deviations of the class for one deviation of the term."""
        return (np.abs(fit.slopes) / np.sqrt(np.where(self.total_squares, self.total_squares, 1))).max(
            axis=1, initial=0
        )

    def solution(self, fit: _Fit) -> Solution:
        by_column = partial(self.by_column, fit.terms)
        freedom = self.rows - fit.span.shape[1] - 1
        deviation = np.sqrt(fit.squared_errors / freedom) if freedom > 0 else np.full(len(self.means), np.nan)
        root, slopes = by_column(fit.root), by_column(fit.slopes)
        # Changes to the slopes that no training row would notice. Whatever they move is not settled.
        probes = np.random.default_rng(0).normal(size=(len(fit.terms), 3))
        free, anything = by_column(probes - fit.span @ (fit.span.T @ probes)), np.abs(by_column(probes)).sum(axis=1)
        entangled = np.abs(free).sum(axis=1) > 1e-5 * anything
        origin = self.encoding.centres / self.encoding.scales
        spread = np.sqrt(1 / self.weight + ((origin @ root) ** 2).sum())
        is_settled = np.abs(origin @ free).sum() <= 1e-5 * (np.abs(origin) @ anything)
        dropped = self.terms[:, np.setdiff1d(np.flatnonzero(self.lengths), fit.terms)]
        return Solution(
            means=self.means,
            slopes=slopes,
            errors=np.outer(np.where(entangled, np.nan, _lengths(root.T)), deviation),
            intercept_errors=deviation * (spread if is_settled else np.nan),
            deviations=self.deviations,
            used=anything > 0,
            entangled=entangled & (self.deviations > 0),
            squared_errors=fit.squared_errors,
            total_squares=self.total_squares,
            freedom=float(freedom),
            has_twins=bool((np.abs(dropped.T @ self.terms)[:, fit.terms] > 1 - _NOISE).any()),
        )

    def by_column(self, terms: Rows, by_term: Floats) -> Floats:
        """From steps between labels to each label's distance from the first one that has rows."""
        values = np.zeros((len(self.encoding), by_term.shape[1]))
        values[terms] = by_term / self.lengths[terms, np.newaxis]
        for order in self.orders:
            starts, sums = order.min(axis=1, keepdims=True), values[order].cumsum(axis=1)
            firsts = starts + (self.encoding.means[np.sort(order)] > 0).argmax(axis=1, keepdims=True)
            values[order] = sums - sums[order == firsts][:, np.newaxis]
        return values


def _lengths(columns: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns)))


def _singular(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """As `np.linalg.svd`, in no order. The rows' products settle a wide matrix sooner, unless some are nearly alike."""
    if matrix.shape[1] > 2 * len(matrix):
        left = np.linalg.eigh(matrix @ matrix.T)[1]
        right = left.T @ matrix
        values = _lengths(right.T)
        is_clear = values > _CLEAR * values.max()
        if (is_clear | (values < _NOISE * values.max())).all():
            right /= np.where(is_clear, values, np.inf)[:, np.newaxis]
            return left, values, right
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return left, values, right


def _label_orders(data: Dataset, encoding: Encoding) -> list[Rows]:
    """Each attribute's columns in order of their mean first output. Attributes with as many labels share an array."""
    inputs, target = data.schema.categorical_inputs, data.schema.target
    sizes, orders = data.schema.derived(label_counts)[inputs], []
    for size in np.unique(sizes[sizes > 0]):
        first_output = data.target == (len(target.labels) == 2) if target.is_categorical else data.target
        for some in column_blocks(inputs[sizes == size], len(data)):
            jobs.checkpoint()
            weights = label_totals(data, some, data.given_weights).reshape(-1, size)
            sums = label_totals(data, some, data.weights * first_output).reshape(-1, size)
            orders.append(encoding.sources.searchsorted(some)[:, np.newaxis] + order_by_mean(sums, weights))
    return orders


def output_means(data: Dataset) -> Floats:
    """The weighted mean of each output."""
    target = data.schema.target
    if target.is_categorical:
        return class_weights(data) @ wanted_outputs(target, np.arange(len(target.labels))) / class_weights(data).sum()
    return np.array([number_scaling(data.target, data.given_weights, "none")[0]])
