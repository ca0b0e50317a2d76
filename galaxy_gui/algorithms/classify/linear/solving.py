"""Least squares by QR and singular values, which keeps its digits on nearly collinear columns."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from galaxy_gui.algorithms.classify.outputs import wanted_outputs
from galaxy_gui.algorithms.encoding import NUMBER, Encoding
from galaxy_gui.core import blas, jobs
from galaxy_gui.core.arrays import Floats, Mask, Rows, code_totals
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.core.stored import stored

Selection: TypeAlias = Literal["none", "m5", "greedy"]

_EPSILON = float(np.finfo(float).eps)
_NOISE = 1e-11
_LARGEST_STANDARDISED = 1.5
_PART_ROWS = 2**17


@stored("least-squares-solution")
@dataclass(frozen=True, eq=False)
class Solution:
    """`slopes` and their `errors` are indexed [encoded column, output], and an output is `means` + row · `slopes`.

    An error is NaN where the rows do not settle it. `used` leaves out reference labels and dropped columns.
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


def _selected(problem: "_Problem", full: _Fit, selection: Selection) -> _Fit:
    """Drop terms while Akaike's criterion falls: the weakest each time (M5), or the best of all to drop (greedy)."""
    spare = problem.rows - len(full.terms) - 1
    if spare <= 0 or not full.squared_errors.any():
        return full

    def criterion(fit: _Fit) -> float:
        return float(fit.squared_errors.sum() / full.squared_errors.sum() * spare + 2 * len(fit.terms))

    best = full
    while len(best.terms):
        candidates = [int(problem.strengths(best).argmin())] if selection == "m5" else range(len(best.terms))
        smaller = min((problem.without(best, position) for position in candidates), key=criterion)
        if criterion(smaller) >= criterion(best):
            break
        best = smaller
    return best


class _Problem:
    """The centred rows, boiled down to a small matrix with the same sums of squares and products.

    As in WEKA, labels are put in order of their mean class, and a term is the step from one label to the next.
    Dropping a term thus joins two labels, and a label without rows falls between its neighbours.
    """

    def __init__(self, data: Dataset, encoding: Encoding, ridge: float) -> None:
        self.encoding, self.weight = encoding, float(data.weights.sum())
        self.rows = int(np.count_nonzero(data.weights))
        self.ridge = ridge / max(self.weight - 1, 1)
        wanted = wanted_outputs(data.schema.target, data.target)
        start = wanted[data.weights.argmax()]
        self.means = start + data.weights @ (wanted - start) / self.weight
        columns, self.wanted = np.hsplit(_boiled_down(data, encoding, wanted - self.means), [len(encoding)])
        self.deviations = np.linalg.norm(columns, axis=0) / self.weight**0.5
        self.total_squares = (self.wanted**2).sum(axis=0)
        self.orders = [
            span.start + np.argsort(_mean_by_label(data, source, wanted[:, 0]), kind="stable")
            for source, span in encoding.spans.items()
            if encoding.codes[span.start] != NUMBER
        ]
        terms = columns.copy()
        for order in self.orders:
            terms[:, order] = columns[:, order[::-1]].cumsum(axis=1)[:, ::-1]
        lengths = np.linalg.norm(terms, axis=0)
        self.lengths = np.where(lengths > _NOISE * self.weight**0.5, lengths, 0)
        self.terms = terms / np.where(self.lengths, self.lengths, np.inf)
        # A value such as 1e9 + 0.1 is stored to few places, and differences below those are not data.
        offsets = np.where(self.deviations > 0, np.abs(encoding.centres / encoding.scales), 0)
        self.noise = np.minimum(_EPSILON * offsets, 0.1)

    def fit(self, terms: Rows) -> _Fit:
        jobs.checkpoint()
        left, values, right = np.linalg.svd(self.terms[:, terms], full_matrices=False)
        real = values > np.maximum(_NOISE * values.max(initial=0), np.abs(right) @ self.noise[terms])
        left, values, span = left[:, real], values[real], right[real].T
        root = span * (values / (values**2 + self.ridge))
        slopes = root @ (left.T @ self.wanted)
        return _Fit(terms, slopes, root, span, ((self.wanted - self.terms[:, terms] @ slopes) ** 2).sum(axis=0))

    def without(self, fit: _Fit, position: int) -> _Fit:
        return self.fit(np.delete(fit.terms, position))

    def strengths(self, fit: _Fit) -> Floats:
        """Each term's coefficient, in deviations of the class for one deviation of the term."""
        return (np.abs(fit.slopes) / np.sqrt(np.where(self.total_squares, self.total_squares, 1))).max(
            axis=1, initial=0
        )

    def solution(self, fit: _Fit) -> Solution:
        by_column = partial(self._by_column, fit.terms)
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
        return Solution(
            means=self.means,
            slopes=slopes,
            errors=np.outer(np.where(entangled, np.nan, np.linalg.norm(root, axis=1)), deviation),
            intercept_errors=deviation * (spread if is_settled else np.nan),
            deviations=self.deviations,
            used=anything > 0,
            entangled=entangled & (self.deviations > 0),
            squared_errors=fit.squared_errors,
            total_squares=self.total_squares,
            freedom=float(freedom),
        )

    def _by_column(self, terms: Rows, by_term: Floats) -> Floats:
        """From steps between labels to each label's distance from the first one that has rows."""
        values = np.zeros((len(self.encoding), by_term.shape[1]))
        values[terms] = by_term / self.lengths[terms, np.newaxis]
        for order in self.orders:
            values[order] = values[order].cumsum(axis=0)
            values[order] -= values[order.min() + np.argmax(self.encoding.means[np.sort(order)] > 0)]
        return values


def _boiled_down(data: Dataset, encoding: Encoding, wanted: Floats) -> Floats:
    """R of the QR decomposition of the weighted rows, with the outputs as last columns."""
    roots, width = np.sqrt(data.weights), len(encoding) + wanted.shape[1]

    def of_part(part: slice) -> Floats:
        top = np.empty((0, width))
        for block in blocks(part.stop - part.start, max(2**16 // width, 4 * width)):
            jobs.checkpoint(block.start / (part.stop - part.start))
            rows = slice(part.start + block.start, part.start + block.stop)
            stack = np.empty((len(top) + block.stop - block.start, width), order="F")
            stack[: len(top)], fresh = top, stack[len(top) :]
            fresh[:, : len(encoding)], fresh[:, len(encoding) :] = encoding.block(data, rows), wanted[rows]
            fresh *= roots[rows, np.newaxis]
            top = _triangle(stack)
        return top

    with blas.one_thread():
        first, *others = parallel_map(of_part, blocks(len(data), _PART_ROWS))
    for other in others:
        jobs.checkpoint()
        first = _triangle(np.vstack([first, other]))
    return first


def _triangle(rows: Floats) -> Floats:
    return np.asarray(np.linalg.qr(rows, mode="r"))


def _mean_by_label(data: Dataset, source: int, wanted: Floats) -> Floats:
    """A label without rows gets the mean of all that have a label."""
    weights = data.label_weights(source)
    sums = code_totals(data.column(source), len(weights), data.weights * wanted)
    return np.divide(sums, weights, out=np.full(len(weights), sums.sum() / (weights.sum() or 1)), where=weights > 0)
