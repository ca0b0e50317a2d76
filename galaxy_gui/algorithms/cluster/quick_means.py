"""k-means in one compiled loop, for EM's hundreds of short runs, in which `rounds` would be mostly Python."""

import numpy as np

from galaxy_gui.algorithms.cluster.cluster_sums import add_rows, find_centres, sum_slots
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.starts import random_rows
from galaxy_gui.algorithms.distances.lanes import LANES
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.sampling.java_random import JavaRandom

_MOST_ROUNDS = 500


def tightest_clusters(training: TrainingPoints, count: int, seeds: list[int]) -> Codes:
    """Each row's cluster in the best of the runs, which start at random rows. No cluster is empty."""
    schema, least, best = training.ground.schema, np.inf, np.zeros(len(training), np.int32)
    slots, weights = schema.derived(sum_slots), frozen(training.weights, np.float64)
    memory.require(8 * count * int(slots[-1]))
    for seed in seeds if count > 1 else ():
        centres = random_rows(training, count, JavaRandom(seed))
        labels, sums = np.full(len(training), -1, np.int32), np.zeros((len(centres), slots[-1]))
        error = _settle(training.points.blocks, weights, schema.coded, slots, centres, sums, labels, jobs.stop_flag())
        jobs.checkpoint()
        if error < least * (1 - 1e-12):
            least, best = error, labels
    return (np.cumsum(np.bincount(best) > 0, dtype=np.int32) - 1)[best]


@kernel
def _settle(
    values: Floats,
    weights: Floats,
    is_label: Array,
    slots: Rows,
    centres: Floats,
    sums: Floats,
    labels: Codes,
    stop: Array,
) -> float:
    """Gives the squared error. A centre that is left without rows takes no further part."""
    rows, left, joined = (
        np.empty(len(labels), np.int64),
        np.empty(len(labels), np.int32),
        np.empty(len(labels), np.int32),
    )
    gaps, least, nearest = np.empty(LANES), np.empty(LANES), np.zeros(LANES, np.int32)
    error = 0.0
    for number in range(_MOST_ROUNDS):
        error, changed = 0.0, 0
        for block in range(len(values)):
            if stop[0]:
                return error
            for lane in range(len(least)):
                least[lane] = np.inf
            for cluster in range(len(centres)):
                for lane in range(len(gaps)):
                    gaps[lane] = 0.0 if number == 0 or sums[cluster, 0] > 0 else np.inf
                for column in range(len(is_label)):
                    centre, most = centres[cluster, column], 1.0 if is_label[column] else np.inf
                    for lane in range(len(gaps)):
                        gap = values[block, column, lane] - centre
                        gaps[lane] += min(gap * gap, most)
                for lane in range(len(gaps)):
                    nearest[lane] = cluster if gaps[lane] < least[lane] else nearest[lane]
                    least[lane] = min(gaps[lane], least[lane])
            for lane in range(min(LANES, len(labels) - block * LANES)):
                row = block * LANES + lane
                error += least[lane]
                if labels[row] != nearest[lane]:
                    rows[changed], left[changed], joined[changed] = row, labels[row], nearest[lane]
                    labels[row] = nearest[lane]
                    changed += 1
        if not changed:
            break
        add_rows(values, rows[:changed], left, weights, -1.0, is_label, slots, sums)
        add_rows(values, rows[:changed], joined, weights, 1.0, is_label, slots, sums)
        find_centres(sums, is_label, slots, centres)
    return error
