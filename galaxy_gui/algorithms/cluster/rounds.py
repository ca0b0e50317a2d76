"""The loop of k-means and k-medoids: assign the rows, move the centres, and again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import NearestCentres
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Codes, Floats, Mask, Rows

# Nobody knows how many rounds are to come, so progress closes this much of the gap with each.
_PACE = 0.04


@dataclass(frozen=True, eq=False)
class Change:
    """All rows' clusters, and the `rows` that have just come from the clusters `left` (-1 for none)."""

    labels: Codes
    rows: Rows
    left: Codes

    def touched(self) -> Array:
        return np.flatnonzero(np.bincount(np.concatenate([self.left[self.left >= 0], self.labels[self.rows]])))


# Given the centres and the change, the new centres. It may remember the rounds before.
Mover: TypeAlias = Callable[[Floats, Change], Floats]


@dataclass(frozen=True, eq=False)
class Round:
    """Rows went to the centres `before`. Those `kept` got some, and moved to `after`, by which `labels` count.

    `labels` is overwritten by the next round.
    """

    before: Floats
    kept: Mask
    labels: Codes
    changed: int
    after: Floats


def rounds(cloud: Cloud, start: Floats, mover: Callable[[Cloud, int], Mover], most: int) -> Iterator[Round]:
    """Until no row changes cluster. A centre that is left without rows is dropped, as in WEKA."""
    centres = start
    tracker, move = NearestCentres(cloud.space, cloud.points), mover(cloud, len(start))
    labels, sizes = np.full(len(cloud), -1, np.int32), np.zeros(len(start) + 1, np.int64)
    for number in range(most):
        with jobs.stage(1 - (1 - _PACE) ** number, 1 - (1 - _PACE) ** (number + 1)):
            nearest = tracker.assign(Points.of(centres))
            rows = np.flatnonzero(nearest != labels)
            change, joined = Change(labels, rows, labels[rows]), nearest[rows]
            labels[rows] = joined
            sizes += np.bincount(joined + 1, minlength=len(sizes)) - np.bincount(change.left + 1, minlength=len(sizes))
            kept = sizes[1:] > 0
            if not kept.all():
                labels, sizes = (np.cumsum(kept, dtype=np.int32) - 1)[labels], sizes[np.r_[True, kept]]
                tracker, move = NearestCentres(cloud.space, cloud.points), mover(cloud, int(kept.sum()))
                change = Change(labels, np.arange(len(labels)), np.full(len(labels), -1, np.int32))
            after = move(centres[kept], change)
        yield Round(centres, kept, labels, len(rows), after)
        if not len(rows):
            return
        centres = after
