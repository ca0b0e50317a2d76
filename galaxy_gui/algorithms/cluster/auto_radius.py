"""DBSCAN's radius, where none is given."""

from collections.abc import Callable

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.distances.kernels import TIED
from galaxy_gui.core import jobs
from galaxy_gui.core.clusterer import NOISE
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.sampling.subsets import some_rows

# At the bend itself, chance gaps break even clusters into crumbs. A ball with this much more room bridges them.
_ROOM = 3
# The smaller radii that are tried make cores of these shares of the rows.
_CORE_SHARES = (0.95, 0.9, 0.85, 0.8, 0.7, 0.6)
_FEWEST_TRIED, _MOST_TRIED, _MOST_GAPS, _MOST_JUDGED = 40, 3000, 2 * 10**8, 600
# A cluster with fewer rows, or a smaller share of them, is a crumb.
_LEAST_ROWS, _LEAST_SHARE = 8, 0.03
_LEAST_COVERAGE, _NEARLY_ALL, _LEAST_PARTED = 0.6, 0.95, 0.15
# Chance cuts of evenly spread rows reach a silhouette near this, over the root of the dimensions.
_CHANCE_SILHOUETTE = 0.65
# What a smaller radius needs, to displace one that finds clusters already.
_CLEAR_SILHOUETTE, _CLEAR_LEAD = 0.5, 1.25


def above_bend(curve: Floats, dimensions: int) -> float:
    """From the bend, where the curve of k-distances lies farthest below the line between its ends."""
    bend = curve[(np.linspace(curve[0], curve[-1], len(curve)) - curve).argmax()]
    return rounded_up(float(bend * _ROOM ** (1 / dimensions)))


def rounded_up(radius: float) -> float:
    """To three figures."""
    if not radius:
        return 0.0
    unit = 10.0 ** (np.floor(np.log10(radius)) - 2)
    return float(f"{np.ceil(radius / unit / TIED) * unit:.3g}")


def trial_rows(training: TrainingPoints) -> TrainingPoints | None:
    """The rows that smaller radii are tried on, if there are enough to judge by."""
    most = int(np.clip((_MOST_GAPS / training.points.width) ** 0.5, _MOST_JUDGED, _MOST_TRIED))
    return training.take(some_rows(len(training), most)) if len(training) >= _FEWEST_TRIED else None


def better_core_share(rows: TrainingPoints, reaches: Floats, labels_at: Callable[[float], Codes]) -> float | None:
    """The share of cores at which clusters that touch come apart, if that beats the radius above the bend."""
    first = above_bend(np.sort(reaches), rows.points.width)
    coverage, parted, silhouette = _judged(rows, labels_at(first))
    is_parted, best, chosen = parted >= _LEAST_PARTED, 0.0, None
    if is_parted:
        best = _CLEAR_LEAD * coverage * parted * silhouette
    for share in _CORE_SHARES:
        jobs.checkpoint()
        if (radius := rounded_up(float(np.quantile(reaches, share)))) >= first:
            continue
        coverage, parted, silhouette = _judged(rows, labels_at(radius))
        # A split that costs hardly any rows follows a real gap, whatever the clusters' shapes.
        chance = 0 if coverage >= _NEARLY_ALL else _CHANCE_SILHOUETTE / rows.points.width**0.5
        is_sound = coverage >= _LEAST_COVERAGE and parted >= _LEAST_PARTED
        merit = coverage * parted * silhouette
        if is_sound and silhouette >= (_CLEAR_SILHOUETTE if is_parted else chance) and merit > best:
            best, chosen = merit, share
    return chosen


def _judged(rows: TrainingPoints, labels: Codes) -> tuple[float, float, float]:
    """Crumbs aside: the share of rows in clusters, that of pairs of rows in different ones, and the silhouette."""
    sizes = np.bincount(labels[labels != NOISE], minlength=1)
    large = np.flatnonzero(sizes >= max(_LEAST_ROWS, _LEAST_SHARE * len(labels)))
    shares = sizes[large] / len(labels)
    if len(large) < 2:
        return float(shares.sum()), 0.0, 0.0
    members = np.flatnonzero(np.isin(labels, large))
    members = members[some_rows(len(members), _MOST_JUDGED)]
    points, groups = rows.points.take(members), np.unique(labels[members], return_inverse=True)[1]
    totals = rows.space.totals(points, points, groups, int(groups.max()) + 1, np.ones(len(members)))
    means, own = totals / np.bincount(groups)[:, np.newaxis], (groups, np.arange(len(groups)))
    inside = means[own]
    means[own] = np.inf
    outside = means.min(axis=0)
    silhouette = ((outside - inside) / np.maximum(inside, outside)).mean()
    return float(shares.sum()), float(shares.sum() ** 2 - shares @ shares), float(silhouette)
