"""DBSCAN's core rows, chained into clusters by scipy over a sparse graph of Galaxy's neighbours."""

from functools import partial
from importlib import import_module

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud
from galaxy_gui.algorithms.distances.neighbours import Neighbours
from galaxy_gui.core import jobs, memory
from galaxy_gui.core.arrays import Array, Codes
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling import some_rows
from galaxy_gui.core.stoppable import in_process, in_thread

# Links to find, which cost time, and links to hand over, which cost memory.
MAX_LINKS, MAX_KEPT_LINKS = 3_000_000_000, 30_000_000
_BYTES_A_LINK = 50
_PROBES = 64
_CROWDED = 16
# scipy holds the GIL while it follows the links. With more rows and links than this, the window would stutter.
_MOST_IN_THREAD = 2_000_000


def chained(cores: Cloud, radius: float) -> Codes:
    """The cores' clusters, numbered in order of their first rows."""
    if not len(cores):
        return np.empty(0, np.int32)
    with jobs.stage(0, 0.9):
        starts, ends = _links(cores, radius)
    memory.require(_BYTES_A_LINK * len(starts))
    run = in_thread if len(cores) + len(starts) <= _MOST_IN_THREAD else in_process
    return run(partial(_components, starts, ends, len(cores)))


def _links(cores: Cloud, radius: float) -> Codes:
    """Pairs of rows, one a column, that chain the same rows as all the pairs within the radius do."""
    index, probes, counts = cores.index(), some_rows(len(cores), _PROBES), []
    with jobs.stage(0, 0):
        index.within(cores.points, probes, radius, lambda found: counts.append(len(found.rows)))
    message = tr(
        "With a radius of {value}, each row has about {count} neighbours, which is too many. Lower eps.",
        value=short_number(radius),
        count=sum(counts) // len(probes),
    )
    if sum(counts) / len(probes) * len(cores) > MAX_LINKS:
        raise LimitError(message)
    # Stop should not have to wait for the import.
    in_thread(partial(import_module, "scipy.sparse.csgraph"))
    parts: list[Codes] = []
    sizes: list[int] = []

    def keep(found: Neighbours) -> None:
        is_crowded = len(found.rows) > _CROWDED * len(found.queries)
        links = _thinned(found, len(cores)) if is_crowded else _one_way(found)
        parts.append(links)
        sizes.append(links.shape[1])
        if sum(sizes) > MAX_KEPT_LINKS:
            raise LimitError(message)

    index.within(cores.points, np.arange(len(cores)), radius, keep)
    return np.concatenate(parts, axis=1)


def _one_way(found: Neighbours) -> Codes:
    starts = found.queries.take(found.owners)
    kept = np.flatnonzero(starts < found.rows)
    return np.array([starts.take(kept), found.rows.take(kept)], np.int32)


def _thinned(found: Neighbours, count: int) -> Codes:
    """A crowd's own links would not fit in memory. Each row gets one, to the first query that it is chained to."""
    # One of each row's hits stands for the row, and every query that found the row meets that hit's query.
    hits, hit_of_row, asked = np.arange(len(found.rows)), np.empty(count, np.int64), len(found.queries)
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
