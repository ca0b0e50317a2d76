"""A factor R of the Gram matrix X'X: a few rows with the same sums of squares and products as all the rows of X.

Rows that agree in all their labels, the class's too, differ only in their numbers. So each such group counts as one row
at its mean, and only the numbers' deviations from those means need a look at every row. On 300,000
rows with 120 labels, that saves a second a fit.
"""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.outputs import wanted_outputs
from galaxy_gui.algorithms.encoding import NUMBER, Encoding
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import blas
from galaxy_gui.core.runtime.parallel import blocks, parallel_map

_PART_ROWS = 2**17
_BLOCK_CELLS = 2**16


class _Groups(NamedTuple):
    """Each one's first row and weight, and the means of its numbers, indexed [number, group]."""

    firsts: Rows
    weights: Floats
    means: Floats


@blas.one_thread()
def gram_factor(data: Dataset, encoding: Encoding, output_means: Floats) -> Floats:
    """The factor of the encoded rows, times the roots of their weights, with the centred outputs as last columns."""
    target, is_number = data.schema.target, encoding.codes == NUMBER
    numbers, labels = encoding.only(is_number), encoding.only(~is_number)
    is_number = np.append(is_number, np.full(len(output_means), not target.is_categorical))
    fold = FoldCache.of(data)
    group_of_row = fold.get(_label_groups)[fold.rows]

    def of_part(part: slice) -> tuple[list[_Groups], Floats]:
        order, groups = part.start + group_of_row[part].argsort(kind="stable"), []

        def deviations(rows: Rows) -> Floats:
            some = data.take(rows)
            values = numbers.block(some, slice(None)).T
            if not target.is_categorical:
                values = np.vstack([values, some.target - output_means])
            found, rest = _about_means(rows, values, some.given_weights, group_of_row[rows])
            groups.append(found)
            return rest.T

        return groups, _stacked_qr(deviations(order[some]) for some in _row_blocks(len(order), int(is_number.sum())))

    found, tops = zip(*parallel_map(of_part, blocks(len(data), _PART_ROWS)), strict=True)
    groups, within = _Groups(*map(np.hstack, zip(*chain(*found), strict=True))), _stacked_qr(tops)

    def group_rows(some: slice) -> Floats:
        part = data.take(groups.firsts[some])
        columns = np.empty((len(is_number), len(part)))
        columns[len(encoding) :] = (wanted_outputs(target, part.target) - output_means).T
        columns[np.flatnonzero(encoding.codes != NUMBER)] = labels.block(part, slice(None)).T
        columns[is_number] = groups.means[:, some]
        return (columns * np.sqrt(groups.weights[some])).T

    widened = np.zeros((len(is_number), len(within)))
    widened[is_number] = within.T
    return _stacked_qr(map(group_rows, _row_blocks(len(groups.firsts), len(is_number))), widened.T)


def _label_groups(data: Dataset) -> Array:
    """A number for each row, which is the same for rows with the same labels."""
    schema = data.schema
    keys, count = np.zeros(len(data), np.int64), 1
    for index in [*schema.categorical_inputs.tolist(), *[schema.target.name] * schema.has_classes]:
        jobs.checkpoint()
        size = len(schema[index].labels) + 1
        keys, count = keys * size + data.column(index) + 1, count * size
        if count > 2**16:
            distinct, keys = np.unique(keys, return_inverse=True)
            if (count := len(distinct)) == len(data):
                break
    # numpy sorts the small types much faster.
    return keys.astype(np.min_scalar_type(count - 1))


def _about_means(rows: Rows, values: Floats, weights: Floats | None, group_of_row: Array) -> tuple[_Groups, Floats]:
    """The groups of some rows that are in order of group, and the rows' weighted deviations from their means."""
    starts = np.flatnonzero(np.append(True, group_of_row[1:] != group_of_row[:-1]))
    sizes = np.diff(starts, append=len(rows))
    totals = sizes.astype(np.float64) if weights is None else np.add.reduceat(weights, starts)
    means = np.add.reduceat(values if weights is None else values * weights, starts, axis=1) / totals
    values -= means.repeat(sizes, axis=1) if len(starts) > 1 else means
    if weights is not None:
        values *= np.sqrt(weights)
    return _Groups(rows[starts], totals, means), values if sizes.min() > 1 else values[:, (sizes > 1).repeat(sizes)]


def _row_blocks(rows: int, width: int) -> list[slice]:
    return blocks(rows, max(_BLOCK_CELLS // max(width, 1), 4 * width))


def _stacked_qr(parts: Iterable[Floats], top: Floats | None = None) -> Floats:
    """R of the QR decomposition of the parts, one under another, below `top`."""
    for part in parts:
        jobs.checkpoint()
        rows = part if top is None else np.hstack([top.T, part.T]).T
        top = np.asarray(np.linalg.qr(rows, mode="r")) if len(rows) > rows.shape[1] else rows
    assert top is not None
    return top
