"""How sure a run's scores are, given the way that it was tested."""

from dataclasses import dataclass, field

import numpy as np

from galaxy_gui.core.data.groups import group_numbers
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.evaluation.influence import influences
from galaxy_gui.evaluation.intervals import Dependence, Difference, Interval, difference, interval, stretches
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import ClassScores, NumberScores
from galaxy_gui.evaluation.splits import TestPlan


def dependence_of(plan: TestPlan, preparation: Preparation, tested: Dataset, scored: Predictions) -> Dependence:
    """For a test that holds rows out, or a test file."""
    shown, rows = preparation.shown, scored.rows
    if plan.method == "file":
        names = [name for name in preparation.grouped_by if name in tested.schema]
        return Dependence(tuple(group_numbers(tested.column(name)[rows]) for name in names))
    clusters = () if shown.groups is None else (shown.groups[rows],)
    if shown.times is not None:
        return Dependence((*clusters, *stretches(shown.times[rows])))
    return Dependence(clusters, len(scored.priors))


@dataclass(frozen=True, eq=False)
class Certainty:
    """`scored` has the answers for those rows of `tested` that have a class."""

    tested: Dataset
    scored: Predictions
    scores: ClassScores | NumberScores
    dependence: Dependence
    _intervals: dict[Scorer, Interval | None] = field(default_factory=dict)

    def interval(self, scorer: Scorer) -> Interval | None:
        if scorer not in self._intervals:
            self._intervals[scorer] = interval(scorer, self.scored, scorer.of_scores(self.scores), self.dependence)
        return self._intervals[scorer]

    def against(self, other: "Certainty", scorer: Scorer) -> Difference | None:
        """None unless both runs scored the same rows."""
        own, theirs = self.scored, other.scored
        ids = self.tested.row_ids[own.rows], other.tested.row_ids[theirs.rows]
        is_same = (self.tested.name, own.target.labels) == (other.tested.name, theirs.target.labels)
        pairs = (ids, (own.actual, theirs.actual), (own.weights, theirs.weights))
        if not (is_same and all(np.array_equal(*pair) for pair in pairs)):
            return None
        folds = max(self.dependence.folds, other.dependence.folds)
        both = Dependence(self.dependence.clusters + other.dependence.clusters, folds)
        gap = scorer.of_scores(self.scores) - scorer.of_scores(other.scores)
        return difference(gap, influences(scorer, own) - influences(scorer, theirs), both)
