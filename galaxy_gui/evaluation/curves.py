"""One class against the rest, as a threshold sweeps down its scores."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, frozen, ratio
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.predictions import Predictions

_MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Sweep:
    """Point i calls positive every row that scores at least `cutoffs[i]`. Point 0 calls none, the last calls all.

    Tied rows enter together, so a line through the points has exactly the area reported.
    """

    cutoffs: Floats
    true_positives: Floats
    false_positives: Floats

    @property
    def positives(self) -> float:
        return float(self.true_positives[-1])

    @property
    def negatives(self) -> float:
        return float(self.false_positives[-1])

    @property
    def tp_rate(self) -> Floats:
        return ratio(self.true_positives, self.positives)

    @property
    def fp_rate(self) -> Floats:
        return ratio(self.false_positives, self.negatives)

    @property
    def precision(self) -> Floats:
        return ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def share_called(self) -> Floats:
        return ratio(self.true_positives + self.false_positives, self.positives + self.negatives)

    @property
    def roc_area(self) -> float:
        return float(ratio(np.trapezoid(self.true_positives, self.false_positives), self.positives * self.negatives))

    @property
    def prc_area(self) -> float:
        """Each rise in recall times the precision that it reaches."""
        return float(ratio(np.nansum(np.diff(self.true_positives) * self.precision[1:]), self.positives))


def sweep(scored: Predictions, code: int) -> Sweep:
    # Scores from 0 up sort as their bits do. One more bit says whether the row is of the class.
    keys = np.maximum(scored.scores[:, code], 0).view(np.uint64)
    keys <<= 1
    keys |= scored.actual == code
    if scored.is_evenly_weighted:
        # With no weights to carry along, sorting is several times quicker.
        keys.sort()
        weights = scored.weights
    else:
        order = keys.argsort()
        keys, weights = keys[order], scored.weights[order]
    points = np.empty((3, len(keys) + 1))
    return Sweep(*points[:, : _sweep(keys, frozen(weights, np.float64), points)])


def confusions_by_cutoff(scored: Predictions, code: int) -> tuple[Floats, Confusion]:
    """Falling cutoffs from infinity, and the matrix of each. A row below one gets the likeliest of the other classes.

    Every different score is a cutoff, unless that would make too many cells. They are then evenly thinned.
    """
    classes, scores = len(scored.target.labels), scored.scores[:, code]
    levels, places = np.unique(-scores, return_inverse=True)
    step = -(-len(levels) // max(_MOST_CELLS // classes**2, 1))
    cutoffs = np.r_[np.inf, -levels[np.minimum(np.arange(step, len(levels) + step, step), len(levels)) - 1]]
    cells = ((places // step + 1) * classes + scored.actual) * classes + likeliest_other(scored.scores, code)
    called = np.bincount(cells, scored.weights, len(cutoffs) * classes**2).reshape(-1, classes, classes).cumsum(axis=0)
    matrices = called[-1] - called
    matrices[:, :, code] = called.sum(axis=2)
    return cutoffs, Confusion(matrices)


def likeliest_other(scores: Floats, code: int) -> Array:
    """For each row, the likeliest class but this one."""
    return np.where(np.arange(scores.shape[1]) == code, -1, scores).argmax(axis=1)


def calibration(scored: Predictions, code: int, bins: int = 10) -> tuple[Floats, Floats]:
    """For each band of probability that has rows: the mean probability, and the share truly in the class."""
    scores = scored.scores[:, code]
    band = np.minimum((scores * bins).astype(int), bins - 1)
    weight = np.bincount(band, scored.weights)
    used = weight > 0
    promised = np.bincount(band, scored.weights * scores)
    delivered = np.bincount(band, scored.weights * (scored.actual == code))
    return promised[used] / weight[used], delivered[used] / weight[used]


@kernel
def _sweep(keys: Array, weights: Floats, points: Floats) -> int:
    cutoff, hits, false_alarms, count = np.inf, 0.0, 0.0, 0
    for row in range(len(keys) - 1, -1, -1):
        score, is_hit = np.uint64(keys[row] >> np.uint64(1)).view(np.float64), keys[row] & np.uint64(1)
        if score < cutoff:
            points[0, count], points[1, count], points[2, count] = cutoff, hits, false_alarms
            cutoff, count = score, count + 1
        hits += weights[row] if is_hit else 0.0
        false_alarms += 0.0 if is_hit else weights[row]
    points[0, count], points[1, count], points[2, count] = cutoff, hits, false_alarms
    return count + 1
