"""Trees of merges from scipy, over Galaxy's distances."""

from functools import partial

import numpy as np

from galaxy_gui.algorithms.cluster.greedy_linkage import GREEDY_LINKAGES, greedy_merges
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.distances.lanes import LANES
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.runtime.stoppable import in_process, in_thread

# scipy holds the GIL while it merges. With more rows than this, the window would stutter.
_MOST_IN_THREAD = 1200


def merges_of(training: TrainingPoints, linkage: str) -> Floats:
    """A row for each merge, in order, with the two parts' numbers, the height and the size."""
    if len(training) == 1:
        return np.empty((0, 4))
    if linkage in GREEDY_LINKAGES:
        return greedy_merges(training, linkage)
    # The condensed distances, and scipy's copy of them. Single linkage makes none.
    memory.require((4.5 if linkage == "single" else 8) * len(training) ** 2)
    work = partial(_merged, training.space, training.points.matrix(), linkage)
    return in_thread(work) if len(training) <= _MOST_IN_THREAD else in_process(work, "scipy.cluster.hierarchy")


def cut_into(merges: Floats, count: int) -> Codes:
    """Each row's cluster, numbered in order of their first rows."""
    if not len(merges):
        return np.zeros(1, np.int32)
    groups = in_thread(partial(_groups, merges, count))
    _, firsts, which = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[which].astype(np.int32)


def _merged(space: Space, matrix: Floats, linkage: str) -> Floats:
    from scipy.cluster import hierarchy

    return hierarchy.linkage(_condensed_distances(space, Points.of(matrix)), linkage)


def _groups(merges: Floats, count: int) -> Codes:
    from scipy.cluster import hierarchy

    # Cut by the order of the merges, since a cut by height cannot part merges that are tied.
    order = np.arange(len(merges), dtype=float)
    return hierarchy.fcluster(merges, len(merges) - count, "monocrit", monocrit=order)


def _condensed_distances(space: Space, points: Points) -> Floats:
    """From each row to every later one."""
    count = len(points)
    distances = np.empty(count * (count - 1) // 2)

    def fill(block: int) -> None:
        first, rest = block * LANES, points.blocks[block:]
        later = Points(rest, count - first, points.holes)
        filled = first * (2 * count - first - 1) // 2
        for offset, found in enumerate(
            space.distances(later, Points(rest[:1], min(len(later), LANES), later.holes)), 1
        ):
            distances[filled : (filled := filled + len(found) - offset)] = found[offset:]

    parallel_map(fill, range(len(points.blocks)))
    return distances
