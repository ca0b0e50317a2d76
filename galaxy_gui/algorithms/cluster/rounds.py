"""The loop of k-means and k-medoids: assign the rows, move the centres, and again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import NearestCentres
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows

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


def rounds(
    training: TrainingPoints, start: Floats, mover: Callable[[TrainingPoints, int], Mover], most: int
) -> Iterator[Round]:
    """Until no row changes cluster. A centre that is left without rows is dropped, as in WEKA."""
    centres = start
    tracker, move = NearestCentres(training.space, training.points), mover(training, len(start))
    labels, sizes = np.full(len(training), -1, np.int32), np.zeros(len(start), np.int64)
    rows, left = np.empty(len(training), np.int64), np.empty(len(training), np.int32)
    for number in range(most):
        jobs.checkpoint(1 - (1 - _PACE) ** number)
        with jobs.reporting_to(lambda fraction: None):
            changed = _relabel(tracker.assign(Points.of(centres)), labels, sizes, rows, left)
            change, kept, staying = Change(labels, rows[:changed], left[:changed]), sizes > 0, centres
            if not kept.all():
                labels, sizes, staying = (np.cumsum(kept, dtype=np.int32) - 1)[labels], sizes[kept], centres[kept]
                tracker, move = NearestCentres(training.space, training.points), mover(training, len(sizes))
                change = Change(labels, np.arange(len(labels)), np.full(len(labels), -1, np.int32))
            after = move(staying, change)
        yield Round(centres, kept, labels, changed, after)
        if not changed:
            return
        centres = after


@kernel
def _relabel(nearest: Codes, labels: Codes, sizes: Rows, rows: Rows, left: Codes) -> int:
    """Put the rows in their nearest clusters. Lists those that change, and gives their number."""
    changed = 0
    for row in range(len(labels)):
        if nearest[row] != labels[row]:
            rows[changed], left[changed] = row, labels[row]
            changed += 1
            if labels[row] >= 0:
                sizes[labels[row]] -= 1
            sizes[nearest[row]] += 1
            labels[row] = nearest[row]
    return changed
