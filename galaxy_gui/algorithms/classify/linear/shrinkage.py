"""Ridge regression on a sparse design matrix, for labels that plain least squares cannot estimate.

A missing label, or many rare ones, leave columns that differ in a row or two. Least squares fits those rows with huge
coefficients that cancel, and on a new row they no longer do. A small penalty bounds them.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from galaxy_gui.algorithms.classify.linear.solving import Solution, output_means
from galaxy_gui.algorithms.classify.outputs import wanted_outputs
from galaxy_gui.algorithms.encoding import NUMBER, Encoding, label_totals
from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.data.sparse import MOST_LISTED, SparseColumn, sparse_form
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import blas
from galaxy_gui.core.runtime.parallel import blocks, column_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RARE_ROWS, _MOST_RARE_LABELS, _MOST_LABELS = 5, 10, 500
# In rows: a label that one row has keeps half of its effect. Standardised numbers need only be kept apart.
LABEL_PENALTY, NUMBER_PENALTY = 1.0, 0.1
# Standard errors need the inverse of X'X, whose time grows with the cube of the columns.
_MOST_INVERTED = 700
_BLOCK_PRODUCTS = 2**24
_TOLERANCE = 1e-9


def needs_shrinkage(data: Dataset, rare_rows: int = RARE_ROWS) -> bool:
    """Whether a label is missing, many labels have fewer than `rare_rows` rows, or there are hundreds of labels.

    A column that is mostly 0, such as a word's or one from one-hot coding, counts as a label.
    """
    data = _with_sparse_numbers(data.drop_zero_weight())
    numbers = data.schema.numeric_inputs
    columns = data.sparse_columns(numbers[data.is_sparse[numbers]])
    rare, labels = sum(0 < len(each.rows) < rare_rows for each in columns), len(columns)
    if rare > _MOST_RARE_LABELS or labels > _MOST_LABELS or any(map(_is_gappy_indicator, columns)):
        return True
    for some in column_blocks(data.schema.categorical_inputs, len(data)):
        counts = label_totals(data, some, None)
        rare, labels = rare + ((counts > 0) & (counts < rare_rows)).sum(), labels + len(counts)
        if counts.sum() < len(some) * len(data) or rare > _MOST_RARE_LABELS or labels > _MOST_LABELS:
            return True
    return False


def _with_sparse_numbers(data: Dataset) -> Dataset:
    """So that the model depends on the values alone, and not on how their file held them."""
    numbers = data.schema.numeric_inputs
    plain = (at for at in numbers[~data.is_sparse[numbers]].tolist() if _is_mostly_zero(data.column(at)))
    changed = [(at, sparse_form(data.column(at))) for at in plain]
    return data.with_values(changed) if changed else data


def _is_mostly_zero(column: Floats) -> bool:
    return bool(np.count_nonzero(column) <= MOST_LISTED * len(column))


def _is_gappy_indicator(column: SparseColumn) -> bool:
    missing = np.isnan(column.values)
    return bool(missing.any() and (column.values[~missing] == 1).all())


def solve_shrunk(data: Dataset) -> tuple[Encoding, Solution]:
    """The penalised fit, and the encoding that it is for. A missing label is a label of its own."""
    from scipy import sparse

    data = _with_sparse_numbers(data.drop_zero_weight())
    encoding = Encoding.of(data, "standard", pair_as_one=False).with_missing_labels(data)
    is_sparse, weights, roots = encoding.sparse_numbers(data), data.weights, np.sqrt(data.weights)[:, np.newaxis]
    is_number, scales = (encoding.codes == NUMBER) & ~is_sparse, encoding.scales.copy()
    found = column_moments(data, encoding.sources[is_sparse])
    scales[is_sparse] = np.where(found.low < found.high, found.high - found.low, 1)
    encoding = replace(encoding.uncentred(data), scales=scales)
    # The intercept's column is the last, and has no penalty. Weights that are all small still stand for a row each.
    design = sparse.hstack([encoding.sparse(data), sparse.csr_array(np.ones((len(data), 1)))], format="csr")
    design.data *= roots.repeat(np.diff(design.indptr))
    penalties = np.append(np.where(is_number, NUMBER_PENALTY, LABEL_PENALTY), 0) * min(weights.mean(), 1)
    means = output_means(data)
    wanted = (wanted_outputs(data.schema.target, data.target) - means) * roots
    squares: Floats = design.power(2).sum(axis=0)

    shares = squares[:-1] / squares[-1]
    column_means = (design.T @ roots[:, 0] / squares[-1])[:-1]
    deviations = np.sqrt((shares - column_means**2).clip(0))
    rebased = _from_reference_labels(encoding, shares)
    if len(encoding) <= _MOST_INVERTED:
        coefficients, covariance, free = _by_inverse(design, wanted, penalties, np.append(is_number, False))
        spreads = np.sqrt((rebased @ (rebased @ covariance).T).diagonal().clip(0))
    else:
        coefficients = _by_conjugate_gradients(design, wanted, penalties, squares)
        covariance, spreads, free = None, np.full(len(penalties), np.nan), np.nan
    squared_errors = ((wanted - design @ coefficients) ** 2).sum(axis=0)
    freedom = len(data) - free
    deviation = np.sqrt(squared_errors / freedom) if freedom > 0 else np.full(len(means), np.nan)
    origin = rebased.T @ np.append(-encoding.centres / encoding.scales, 1)
    coefficients = rebased @ coefficients
    varies = np.bincount(encoding.sources, deviations)[encoding.sources] > 0
    used = varies & (rebased.diagonal()[:-1] != 0)
    return encoding, Solution(
        means=means + coefficients[-1],
        slopes=coefficients[:-1] * used[:, np.newaxis],
        errors=np.outer(spreads[:-1], deviation),
        intercept_errors=deviation * (np.nan if covariance is None else np.sqrt(abs(origin @ covariance @ origin))),
        deviations=deviations,
        used=used,
        entangled=np.zeros(len(encoding), bool),
        squared_errors=squared_errors,
        total_squares=(wanted**2).sum(axis=0),
        freedom=float(freedom),
        is_shrunk=True,
        column_means=column_means,
    )


@blas.one_thread()
def _by_inverse(
    design: "csr_array", wanted: Floats, penalties: Floats, is_number: Mask
) -> tuple[Floats, Floats, float]:
    """The coefficients, their covariance for noise of variance 1, and the effective number of them."""
    gram, numbers, labels = np.zeros((len(penalties),) * 2), np.flatnonzero(is_number), np.flatnonzero(~is_number)
    for rows in blocks(len(wanted), max(_BLOCK_PRODUCTS // (design.nnz // len(wanted) + 1) ** 2, 1)):
        jobs.checkpoint()
        part = design[rows]
        # The numbers fill their columns, and multiply several times sooner as a dense matrix.
        dense, indicators = part[:, numbers].toarray(), part[:, labels]
        gram[np.ix_(numbers, numbers)] += dense.T @ dense
        gram[np.ix_(labels, numbers)] += indicators.T @ dense
        gram[np.ix_(labels, labels)] += (indicators.T @ indicators).toarray()
    gram[np.ix_(numbers, labels)] = gram[np.ix_(labels, numbers)].T
    inverse = np.linalg.inv(gram + np.diag(penalties))
    jobs.checkpoint()
    kept = inverse @ gram
    return inverse @ (design.T @ wanted), kept @ inverse, float(kept.trace())


@blas.one_thread()
def _by_conjugate_gradients(design: "csr_array", wanted: Floats, penalties: Floats, squares: Floats) -> Floats:
    """The coefficients, in time that grows with the cells that are not 0."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    transposed = design.T.tocsr()

    def product(vector: Floats) -> Floats:
        jobs.checkpoint()
        return np.asarray(transposed @ (design @ vector) + penalties * vector)

    normal = LinearOperator((len(penalties),) * 2, product, dtype=float)
    scaling = diags_array(1 / (squares + penalties))
    # Its tolerance is a sum of squares, which a tiny or huge class would take out of range.
    unit = float(np.abs(wanted).max()) or 1.0
    solved = [cg(normal, transposed @ (output / unit), rtol=_TOLERANCE, M=scaling)[0] for output in wanted.T]
    return np.column_stack(solved) * unit


def _from_reference_labels(encoding: Encoding, shares: Floats) -> "csr_array":
    """The linear map that measures each label from its attribute's first one with rows, which joins the intercept."""
    from scipy import sparse

    width, is_label = len(encoding), encoding.codes != NUMBER
    seen = np.flatnonzero(is_label & (shares > 0))
    attributes, firsts = np.unique(encoding.sources[seen], return_index=True)
    labels: Rows = np.flatnonzero(np.isin(encoding.sources, attributes))
    references = seen[firsts]
    rows = np.append(labels, np.full(len(references), width))
    columns = np.append(references[attributes.searchsorted(encoding.sources[labels])], references)
    moves = sparse.csr_array((np.where(rows < width, -1.0, 1.0), (rows, columns)), shape=(width + 1, width + 1))
    return sparse.eye_array(width + 1, format="csr") + moves
