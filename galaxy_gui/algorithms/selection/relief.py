"""ReliefF: an input is good if it parts near rows of different classes, and not those of the same class."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom

MAX_COMPARISONS = 10**11
_BLOCK_CELLS, _BLOCK_ROWS = 20_000_000, 256
_CHUNK = 1024


def check_size(data: Dataset, sample: int | None) -> None:
    if min(sample or len(data), len(data)) * len(data) * len(data.schema.inputs) > MAX_COMPARISONS:
        message = tr("ReliefF would compare more than {limit} values. Give it a smaller sample.", limit=MAX_COMPARISONS)
        raise LimitError(message)


def relief_scores(data: Dataset, neighbours: int, sample: int | None, seed: int) -> Floats:
    """For each input. With a numeric class it is Robnik-Šikonja and Kononenko's RReliefF."""
    check_size(data, sample)
    schema, random, count = data.schema, JavaRandom(seed), len(data)
    memory.require(8 * count * len(schema.inputs))
    values, labels = np.empty((len(schema.inputs), count)), np.empty(len(schema.inputs))
    for line, index in enumerate(schema.inputs):
        jobs.checkpoint()
        values[line], labels[line] = _scaled(data, index), len(schema[index].labels)
    is_drawn = sample is not None and sample < count
    probes = np.array([abs(random.next_signed()) % count for _ in range(sample or 0)]) if is_drawn else np.arange(count)
    groups = data.target if schema.has_classes else frozen(np.zeros(count), np.int32)
    priors = np.bincount(groups, data.weights) / data.weights.sum()
    target = np.empty(0) if schema.has_classes else _scaled(data, schema.index(schema.target.name))
    weights, room = data.weights, min(neighbours, count)

    def weigh(block: slice) -> Floats:
        """Summed gaps, as the class weighs them and plain; and last in each line, the same for a gap of 1."""
        sums = np.zeros((2, len(values) + 1))
        near, distances = np.empty((len(priors), room), np.int64), np.empty((len(priors), room))
        for row in probes[block].tolist():
            sizes = np.zeros(len(priors), np.int64)
            _find_nearest(values, labels, groups, row, near, distances, sizes)
            _add_gaps(values, labels, target, priors, groups[row], row, weights[row], near, sizes, sums)
        return sums

    size = min(max(_BLOCK_CELLS // max(values.size, 1), 1), _BLOCK_ROWS)
    weighed, plain = np.sum(parallel_map(weigh, blocks(len(probes), size)), axis=0)
    total = weights[probes].sum()
    if schema.has_classes:
        return np.asarray(weighed[:-1] / total)
    return np.nan_to_num(ratio(weighed, weighed[-1]) - ratio(plain - weighed, total - weighed[-1]))[:-1]


def _scaled(data: Dataset, index: int) -> Floats:
    """Numbers from 0 to 1, or the labels' codes. A missing or infinite value is NaN."""
    column = data.column(index)
    if data.schema[index].is_coded:
        return np.where(column < 0, np.nan, column)
    halves = np.where(np.isfinite(column), column / 2, np.nan)
    low, high = np.fmin.reduce(halves), np.fmax.reduce(halves)
    return np.asarray((halves - low) / (high - low if high > low else 1.0))


@kernel
def _gap(one: float, other: float, labels: float) -> float:
    if labels:
        return 1 - 1 / labels if np.isnan(one + other) else 1.0 * (one != other)
    if np.isnan(one):
        return 1.0 if np.isnan(other) else max(other, 1 - other)
    return max(one, 1 - one) if np.isnan(other) else abs(one - other)


@kernel
def _find_nearest(
    values: Floats, labels: Floats, groups: Codes, row: int, near: Rows, distances: Floats, sizes: Rows
) -> None:
    """The row's nearest others in each group. A nearer one takes the place of the first of the farthest."""
    sums, farthest = np.empty(_CHUNK), np.zeros(len(sizes), np.int64)
    for start in range(0, len(groups), _CHUNK):
        count = min(_CHUNK, len(groups) - start)
        for place in range(count):
            sums[place] = 0.0
        for line in range(len(values)):
            own, kinds, others = values[line, row], labels[line], values[line, start : start + count]
            for place in range(count):
                sums[place] += _gap(own, others[place], kinds)
        for place in range(count):
            group = groups[start + place]
            is_full = sizes[group] == near.shape[1]
            if start + place == row or (is_full and sums[place] >= distances[group, farthest[group]]):
                continue
            slot = farthest[group] if is_full else sizes[group]
            near[group, slot], distances[group, slot] = start + place, sums[place]
            sizes[group] += not is_full
            farthest[group] = 0
            for slot in range(sizes[group]):
                if distances[group, slot] > distances[group, farthest[group]]:
                    farthest[group] = slot


@kernel
def _add_gaps(
    values: Floats, labels: Floats, target: Floats, priors: Floats, own: int, row: int, weight: float,
    near: Rows, sizes: Rows, sums: Array,
) -> None:  # fmt: skip
    for group in range(len(sizes)):
        for other in near[group, : sizes[group]]:
            share = weight / sizes[group]
            if len(target):
                factor = abs(target[row] - target[other])
            else:
                factor = -1.0 if group == own else priors[group] / (1 - priors[own])
            for line in range(len(values) + 1):
                gap = _gap(values[line, row], values[line, other], labels[line]) if line < len(values) else 1.0
                sums[0, line] += share * factor * gap
                sums[1, line] += share * gap
