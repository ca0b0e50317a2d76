"""Each cluster's means and modes, kept up to date as rows change cluster."""

import numpy as np

from galaxy_gui.algorithms.distances.lanes import LANES
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Schema

MAX_CELLS = 50_000_000
_CELLS_A_TASK = 1 << 20


class ClusterSums:
    """A cluster's row of sums has its weight, then a sum for each number and a count for each label."""

    def __init__(self, schema: Schema, points: Points, weights: Floats, count: int) -> None:
        self._points, self._weights = points, frozen(weights, np.float64)
        self._is_label, self._slots = schema.coded, schema.derived(sum_slots)
        if count * self._slots[-1] > MAX_CELLS:
            message = tr(
                "{clusters} clusters by {labels} labels are too many to count. Leave out attributes with many labels.",
                clusters=count,
                labels=self._slots[-1] - 1,
            )
            raise LimitError(message)
        memory.require(8 * count * self._slots[-1])
        self._sums = np.zeros((count, self._slots[-1]))
        # It does not depend on the number of threads, so neither does the rounding.
        self._rows_a_task = max(_CELLS_A_TASK, 64 * self._sums.size) // points.width + 1

    def recount(self, labels: Array) -> "ClusterSums":
        """Rows with a label of -1 are in no cluster."""
        self._sums[:] = 0
        self.add(np.arange(len(labels)), np.array(labels, np.int32))
        return self

    def add(self, rows: Rows, labels: Codes, sign: float = 1.0) -> None:
        def add_part(part: slice, sums: Floats) -> Floats:
            add_rows(
                self._points.blocks, rows[part], labels[part], self._weights, sign, self._is_label, self._slots, sums
            )
            return sums

        if len(rows) > self._rows_a_task:
            parts = blocks(len(rows), self._rows_a_task)
            self._sums += sum(parallel_map(lambda part: add_part(part, np.zeros(self._sums.shape)), parts))
        else:
            add_part(slice(None), self._sums)

    def centres(self) -> Floats:
        """The first of equally frequent labels is the mode."""
        centres = np.empty((len(self._sums), len(self._is_label)))
        find_centres(self._sums, self._is_label, self._slots, centres)
        return centres

    def squared_error(self, labels: Array, centres: Floats) -> float:
        codes, middles = frozen(labels, np.int32), frozen(centres, np.float64)
        return float(_squared_error(self._points.blocks, codes, self._weights, self._is_label, middles))


def typical_values(schema: Schema, points: Points, weights: Floats) -> Floats:
    """Each attribute's mean or mode over its known values, or 0 if it has none."""
    sums = np.zeros((2, points.width, LANES))
    _add_known(points.blocks, frozen(np.pad(weights, (0, -len(points) % LANES)), np.float64), sums)
    totals, known = sums.sum(axis=2)
    values = totals / np.where(known > 0, known, 1.0)
    if schema.coded.any():
        modes = ClusterSums(schema, points, weights, 1).recount(np.zeros(len(points), np.int32)).centres()[0]
        values[schema.coded] = modes[schema.coded]
    return values


def sum_slots(schema: Schema) -> Rows:
    return frozen(np.cumsum(np.append(1, schema.derived(label_counts).clip(1))), np.int64)


@kernel
def _add_known(values: Floats, weights: Floats, sums: Floats) -> None:
    for block in range(len(values)):
        for column in range(values.shape[1]):
            for lane in range(LANES):
                value, weight = values[block, column, lane], weights[np.uint64(block * LANES + lane)]
                sums[0, column, lane] += weight * value if value == value else 0.0
                sums[1, column, lane] += weight if value == value else 0.0


@kernel
def add_rows(
    values: Floats, rows: Rows, labels: Codes, weights: Floats, sign: float, is_label: Array, slots: Rows, sums: Floats
) -> None:
    for position in range(len(rows)):
        row, label = rows[position], labels[position]
        if label >= 0:
            weight, block = sign * weights[row], np.uint64(row // LANES)
            sums[label, 0] += weight
            for column in range(len(is_label)):
                value = values[block, column, row % LANES]
                if not is_label[column]:
                    sums[label, np.uint64(slots[column])] += weight * value
                elif value == value:
                    sums[label, np.uint64(slots[column] + int(value))] += weight


@kernel
def find_centres(sums: Floats, is_label: Array, slots: Rows, centres: Floats) -> None:
    for cluster in range(len(sums)):
        weight = sums[cluster, 0] if sums[cluster, 0] > 0 else 1.0
        for column in range(len(is_label)):
            first = best = slots[column]
            most = sums[cluster, first]
            for slot in range(first + 1, slots[column + 1]):
                if sums[cluster, np.uint64(slot)] > most:
                    best, most = slot, sums[cluster, np.uint64(slot)]
            centres[cluster, column] = best - first if is_label[column] else sums[cluster, first] / weight


@kernel
def _squared_error(values: Floats, labels: Codes, weights: Floats, is_label: Array, centres: Floats) -> float:
    total = 0.0
    for row in range(len(labels)):
        if labels[row] >= 0:
            error = 0.0
            for column in range(len(is_label)):
                gap = values[row // LANES, column, row % LANES] - centres[labels[row], column]
                error += min(gap * gap, 1.0) if is_label[column] else gap * gap
            total += weights[row] * error
    return total
