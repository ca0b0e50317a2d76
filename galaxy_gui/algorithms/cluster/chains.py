"""DBSCAN's core rows, chained into clusters by scikit-learn over a sparse graph of Galaxy's neighbours."""

from functools import partial
from importlib import import_module

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud
from galaxy_gui.algorithms.distances.neighbours import Neighbours
from galaxy_gui.algorithms.stoppable import in_process, in_thread
from galaxy_gui.core import jobs, memory
from galaxy_gui.core.arrays import Codes
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling import some_rows

# Links to find, which cost time, and links to hand over, which cost memory.
MAX_LINKS, MAX_KEPT_LINKS = 3_000_000_000, 30_000_000
_BYTES_A_LINK = 50
_PROBES = 64
_CROWDED = 16
# scikit-learn holds the GIL while it follows the links. With more than these, the window would stutter.
_MOST_ROWS_IN_THREAD, _MOST_LINKS_IN_THREAD = 50_000, 1_000_000


def chained(cores: Cloud, radius: float) -> Codes:
    """The cores' clusters, numbered in order of their first rows."""
    if not len(cores):
        return np.empty(0, np.int32)
    with jobs.stage(0, 0.7):
        links = _links(cores, radius)
    memory.require(_BYTES_A_LINK * links.shape[1])
    is_small = len(cores) <= _MOST_ROWS_IN_THREAD and links.shape[1] <= _MOST_LINKS_IN_THREAD
    return (in_thread if is_small else in_process)(partial(_clusters, links, len(cores)))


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
    links = np.array([found.queries[found.owners], found.rows], np.int32)
    return links[:, links[0] < links[1]]


def _thinned(found: Neighbours, count: int) -> Codes:
    """A crowd's own links would not fit in memory. Each row gets one, to the first query that it is chained to."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    # One of each row's hits stands for the row, and every query that found the row meets that hit's query.
    hits, hit_of_row = np.arange(len(found.rows), dtype=np.int32), np.empty(count, np.int32)
    hit_of_row[found.rows] = hits
    standing, meets = hit_of_row.take(found.rows), np.zeros((len(found.queries),) * 2, bool)
    meets[found.owners, found.owners.take(standing)] = True
    groups = connected_components(csr_array(meets), directed=False)[1]
    firsts, kept = found.queries[np.unique(groups, return_index=True)[1]], np.flatnonzero(standing == hits)
    return np.array([firsts[groups[found.owners[kept]]], found.rows[kept]], np.int32)


def _clusters(links: Codes, count: int) -> Codes:
    from scipy.sparse import csr_matrix, identity
    from sklearn.cluster import DBSCAN

    graph = csr_matrix((np.ones(links.shape[1], bool), tuple(links)), shape=(count, count))
    # Every row here is a core. With all links of length 1, each row's own included, scikit-learn has none to sort.
    graph = graph + graph.T + identity(count, bool)
    return DBSCAN(eps=1, min_samples=1, metric="precomputed").fit_predict(graph).astype(np.int32)
