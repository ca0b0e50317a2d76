"""One class against the rest, as a threshold sweeps down its scores."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.arrays import Codes, Floats, Rows, frozen, ratio
from galaxy_gui.core.compiled import kernel
from galaxy_gui.evaluation.predictions import Predictions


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
    scores = frozen(scored.scores[:, code], np.float64)
    # Trees and neighbours give most classes exactly 0, and those rows need no sorting.
    above_zero = np.flatnonzero(scores > 0)
    ascending = above_zero[np.argsort(scores[above_zero])]
    points = np.empty((3, len(ascending) + 2))
    count = _sweep(scores, ascending, frozen(scored.actual, np.int32), frozen(scored.weights, np.float64), code, points)
    return Sweep(*points[:, :count])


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
def _sweep(scores: Floats, ascending: Rows, actual: Codes, weights: Floats, code: int, points: Floats) -> int:
    cutoff, hits, false_alarms, count = np.inf, 0.0, 0.0, 0
    for step in range(len(ascending) + len(scores)):
        # The sorted rows from the top, and then the rows at 0.
        is_sorted = step < len(ascending)
        row = ascending[len(ascending) - 1 - step] if is_sorted else step - len(ascending)
        if not is_sorted and scores[row] > 0:
            continue
        score = max(scores[row], 0.0)
        if score < cutoff:
            points[0, count], points[1, count], points[2, count] = cutoff, hits, false_alarms
            cutoff, count = score, count + 1
        if actual[row] == code:
            hits += weights[row]
        else:
            false_alarms += weights[row]
    points[0, count], points[1, count], points[2, count] = cutoff, hits, false_alarms
    return count + 1
