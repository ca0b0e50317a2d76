"""DBSCAN's core rows, chained into clusters by scipy over a sparse graph of Galaxy's neighbours."""

from functools import partial
from importlib import import_module
from itertools import pairwise

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Mask, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.stoppable import in_process, in_thread
from galaxy_gui.core.sampling.subsets import some_rows

# Links to find, which cost time, and links to hand over, which cost memory.
MAX_LINKS, MAX_KEPT_LINKS = 3_000_000_000, 30_000_000
_BYTES_A_LINK = 50
# Each round asks this share of the rows that still wait, and at least a few.
_SHARES, _PROBES = (0, 0, 1 / 16, 1 / 4, 1), 64
_CROWDED = 16
# scipy holds the GIL while it follows the links. With more rows and links than this, the window would stutter.
_MOST_IN_THREAD = 2_000_000


def chained(cores: TrainingPoints, radius: float) -> Codes:
    """The cores' clusters, numbered in order of their first rows.

    Ever larger samples are asked for their neighbours. A link to the largest cluster so far will be found from its
    other end, so the rows of that cluster need not be asked; on crowded data, they are soon nearly all.
    """
    labels, waiting, crowd = np.arange(len(cores), dtype=np.int32), np.arange(len(cores)), 0.0
    if not len(cores):
        return labels
    # Stop should not have to wait for the import.
    in_thread(partial(import_module, "scipy.sparse.csgraph"))
    index, done = cores.index(), np.zeros(len(cores), bool)
    for start, end in pairwise(_SHARES):
        asked = waiting[some_rows(len(waiting), max(int(end * len(waiting)), _PROBES))]
        if crowd * len(asked) > MAX_LINKS:
            raise _too_many(radius, crowd)
        done[asked] = True
        with jobs.stage(start, end):
            links, crowd = _links(index, cores, asked, done, radius)
        labels = _joined(labels, links)
        waiting = np.flatnonzero(~done & (labels != np.bincount(labels).argmax()))
        if not len(waiting):
            break
    return labels


def _links(index: NeighbourIndex, cores: TrainingPoints, asked: Rows, done: Mask, radius: float) -> tuple[Codes, float]:
    """Pairs of rows, one a column, that chain as the asked rows' neighbours do; and how many neighbours each has."""
    parts: list[Codes] = []
    sizes: list[int] = []
    hits: list[int] = []

    def keep(found: Neighbours) -> None:
        crowd = len(found.rows) / len(found.queries)
        parts.append(links := _thinned(found, len(cores)) if crowd > _CROWDED else _one_way(found, done))
        sizes.append(links.shape[1])
        hits.append(len(found.rows))
        if sum(sizes) > MAX_KEPT_LINKS:
            raise _too_many(radius, crowd)

    index.within(cores.points, asked, radius, keep)
    return np.concatenate(parts, axis=1), sum(hits) / len(asked)


def _too_many(radius: float, crowd: float) -> LimitError:
    message = tr(
        "With a radius of {value}, each row has about {count} neighbours, which is too many. Lower eps.",
        value=short_number(radius),
        count=int(crowd),
    )
    return LimitError(message)


def _joined(labels: Codes, links: Codes) -> Codes:
    memory.require(_BYTES_A_LINK * links.shape[1])
    starts, ends = labels.take(links)
    news, count = starts != ends, int(labels.max()) + 1
    run = in_thread if count + news.sum() <= _MOST_IN_THREAD else in_process
    return run(partial(_components, starts[news], ends[news], count)).take(labels)


def _one_way(found: Neighbours, done: Mask) -> Codes:
    """A link between two rows that are both asked is found twice."""
    starts = found.queries.take(found.owners)
    kept = np.flatnonzero((starts < found.rows) | ~done.take(found.rows))
    return np.array([starts.take(kept), found.rows.take(kept)], np.int32)


def _thinned(found: Neighbours, count: int) -> Codes:
    """A crowd's own links would not fit in memory. Each row gets one, to the first query that it is chained to."""
    # One of each row's hits stands for the row, and every query that found the row meets that hit's query.
    hits, hit_of_row, asked = np.arange(len(found.rows), dtype=np.int32), np.empty(count, np.int32), len(found.queries)
    hit_of_row[found.rows] = hits
    standing, owners, meets = hit_of_row.take(found.rows), found.owners.astype(np.int64), np.zeros(asked**2, bool)
    meets[owners * asked + owners.take(standing)] = True
    groups = _components(*np.divmod(np.flatnonzero(meets), asked), asked)
    firsts, kept = found.queries[np.unique(groups, return_index=True)[1]], np.flatnonzero(standing == hits)
    return np.array([firsts[groups[owners[kept]]], found.rows[kept]], np.int32)


def _components(starts: Array, ends: Array, count: int) -> Codes:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(len(starts)), (starts, ends)), shape=(count, count))
    return connected_components(graph, directed=False)[1]
