"""Scores fold by fold, for data sets by learners, and what follows from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.goal import Goal, Losses
from galaxy_gui.core.stored import stored
from galaxy_gui.evaluation import significance
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.measures import MEASURES, Scorer, ranking_measure
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import score

FoldScores: TypeAlias = dict[str, list[float]]
Verdict: TypeAlias = Literal["win", "tie", "loss"]
VERDICTS: tuple[Verdict, ...] = ("win", "tie", "loss")
# Among the scores of a percentage split: the share of the rows that each repeat tested.
TESTED = "tested"


def fold_scores(predictions: Predictions, quick: bool, losses: Losses = ()) -> FoldScores:
    """Every measure that suits the class, or only the quick ones. Cost needs `losses`. NaN is undefined."""
    target, scored, folds = predictions.target, predictions.scored(), len(predictions.priors)
    sizes = scored.confusion().actual if target.is_categorical else np.empty(0)
    scorers = [
        replace(Scorer.for_goal(Goal(name), target, sizes), name=name, losses=losses)
        for name, each in MEASURES.items()
        if each.suits(target) and (each.quick or not quick) and (losses or not each.needs_losses)
    ]
    found: FoldScores = {scorer.name: [np.nan] * folds for scorer in scorers}
    for fold in range(folds):
        part = scored.where(scored.folds == fold)
        if scorers and part.weights.any():
            figures = part.confusion() if quick else score(part)
            for scorer in scorers:
                value = scorer.of_matrix(figures) if isinstance(figures, Confusion) else scorer.of_scores(figures)
                found[scorer.name][fold] = float(value)
    return found


@stored("experiment-cell")
@dataclass(frozen=True, eq=False)
class Cell:
    """One learner on one data set: each measure's score in every fold of every repeat, or why there is none."""

    scores: FoldScores = field(default_factory=dict)
    failure: str = ""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A cell under one measure. The baseline's own cells, and those that cannot be tested, have no verdict."""

    data: str
    learner: str
    scores: list[float]
    mean: float
    deviation: float
    test: significance.PairedTest | None
    verdict: Verdict | None
    failure: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    """Over the data sets on which every learner listed has a score. Best first."""

    mean_ranks: dict[str, float]
    data_sets: int
    critical_difference: float
    friedman_p: float


@stored("experiment")
@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """`cells` is indexed [data set][learner], and `baseline` is a position in `learners`.

    `losses` is the matrix that priced every learner, if there is one. `split` is the percentage that trains, if each
    repeat is a split, which counts as one fold.
    """

    data_sets: tuple[str, ...]
    learners: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]
    folds: int
    repeats: int
    measure: str
    baseline: int
    alpha: float
    losses: Losses = ()
    split: float | None = None

    @property
    def measures(self) -> list[str]:
        """Those that the cells can be read by."""
        held = {name for line in self.cells for cell in line for name in cell.scores}
        return [name for name in MEASURES if name in held]

    @property
    def automatic_measure(self) -> str:
        """The one that ranks the learners unless another is chosen."""
        scored = [cell.scores for line in self.cells for cell in line if cell.scores]
        has_costs = all(np.isfinite(scores.get("cost", [])).any() for scores in scored)
        return ranking_measure("accuracy" in self.measures, has_costs)

    @cached_property
    def findings(self) -> list[list[Finding]]:
        return [[self._finding(line, place) for place in range(len(self.learners))] for line in range(len(self.cells))]

    def record(self, learner: int) -> dict[Verdict, int]:
        """Against the baseline."""
        return {verdict: sum(line[learner].verdict == verdict for line in self.findings) for verdict in VERDICTS}

    @cached_property
    def ranking(self) -> Ranking | None:
        means = np.array([[finding.mean for finding in line] for line in self.findings])
        ranked = np.flatnonzero(np.isfinite(means).any(axis=0))
        means = means[np.isfinite(means[:, ranked]).all(axis=1)][:, ranked]
        if len(ranked) < 2 or not len(means):
            return None
        table = significance.ranks(-means if MEASURES[self.measure].lower_wins else means)
        mean_ranks = table.mean(axis=0)
        return Ranking(
            mean_ranks={self.learners[ranked[i]]: float(mean_ranks[i]) for i in mean_ranks.argsort(kind="stable")},
            data_sets=len(table),
            critical_difference=significance.critical_difference(len(ranked), len(table), self.alpha),
            friedman_p=significance.friedman_p(table),
        )

    def _finding(self, line: int, learner: int) -> Finding:
        own, baseline = (self._scores(self.cells[line][place]) for place in (learner, self.baseline))
        tested = self.cells[line][learner].scores.get(TESTED)
        folds = len(tested) / sum(tested) if tested else self.folds
        test = None if learner == self.baseline else significance.corrected_t_test(own, baseline, folds)
        verdict: Verdict | None = None
        if test is not None and not np.isnan(test.p):
            is_better = (test.difference < 0) == MEASURES[self.measure].lower_wins
            verdict = "tie" if test.p > self.alpha else "win" if is_better else "loss"
        mean, deviation = significance.mean_and_deviation(own)
        return Finding(
            data=self.data_sets[line],
            learner=self.learners[learner],
            scores=list(self.cells[line][learner].scores.get(self.measure, [])),
            mean=mean,
            deviation=deviation,
            test=test if verdict else None,
            verdict=verdict,
            failure=self.cells[line][learner].failure,
        )

    def _scores(self, cell: Cell) -> Floats:
        return np.array(cell.scores.get(self.measure, [np.nan] * self.folds * self.repeats))
