"""The figures by which tested learners are set side by side, and the one that ranks them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.goal import NO_GOAL, Goal, Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Metric
from galaxy_gui.evaluation.costs import losses_text, sets_costs
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.scores import ClassScores, NumberScores
from galaxy_gui.reports import measures
from galaxy_gui.reports.comparison import RankedFigures


class ScoredRun(NamedTuple):
    """A run's scores, the name of its data, its class, the loss matrix that prices it or (), and its goal."""

    scores: ClassScores | NumberScores
    data_name: str
    target: Attribute
    losses: Losses
    goal: Goal = NO_GOAL

    def scorer(self, goal: Goal) -> Scorer:
        sizes = self.scores.confusion.actual if isinstance(self.scores, ClassScores) else np.empty(0)
        return Scorer.for_goal(goal, self.target, sizes)


def ranking_scorers(runs: Sequence[ScoredRun]) -> list[Scorer]:
    """What ranks the runs, fitted to each one's classes. They come oldest first, and the newest one's goal holds."""
    goal = runs[-1].goal
    pricer = next((each for each in _pricers(runs) if all(_losses(run, each) for run in runs)), None)
    # Errors in different units cannot be compared.
    if not any(run.target.is_categorical for run in runs) and len({(r.data_name, r.target.name) for r in runs}) > 1:
        goal = goal if goal.measure == "correlation" else Goal("r2")
    return [run.scorer(replace(goal, losses=_losses(run, pricer) if pricer else ())) for run in runs]


def ranked_figures(runs: Sequence[ScoredRun]) -> RankedFigures:
    """Every run is also priced by each loss matrix among them."""
    scorers, pricers = ranking_scorers(runs), _pricers(runs)
    figures = []
    for run, scorer in zip(runs, scorers, strict=True):
        costs = [_cost(run, pricer, named=len(pricers) > 1) for pricer in pricers if _losses(run, pricer)]
        leader = measures.figure(scorer, run.scores)
        if scorer.name == "cost":
            leader = next(each for each in costs if each.value == leader.value)
        others = (*measures.compared_figures(scorer, run.scores), *costs)
        figures.append((leader, *(each for each in others if each.label != leader.label)))
    # A run that cannot be scored as the newest is, for want of the class that matters, has no rank.
    leader = figures[-1][0]
    figures = [own if own[0].label == leader.label else (replace(leader, value=np.nan), *own) for own in figures]
    caption = measures.pricing_text(scorers[-1].losses) if scorers[-1].name == "cost" else ""
    return RankedFigures(figures, scorers[-1].measure.lower_wins, caption)


def _pricers(runs: Sequence[ScoredRun]) -> list[ScoredRun]:
    """A run for each matrix: those given to tests, the newest first, and then the learners' own."""
    ordered = [*(run for run in reversed(runs) if run.goal.losses), *runs]
    return list({(r.target.name, r.target.labels, r.losses): r for r in ordered if sets_costs(r.losses)}.values())


def _cost(run: ScoredRun, pricer: ScoredRun, named: bool) -> Metric:
    figure = measures.figure(Scorer("cost", run.target.labels, losses=_losses(run, pricer)), run.scores)
    return replace(figure, label=tr("Mean cost by {matrix}", matrix=losses_text(pricer.losses))) if named else figure


def _losses(run: ScoredRun, pricer: ScoredRun) -> Losses:
    """Another run's matrix, matched by label; or () if it is not about this run's classes."""
    priced = {label: place for place, label in enumerate(pricer.target.labels[: len(pricer.losses)])}
    if run.target.name != pricer.target.name or not set(run.target.labels) <= set(priced):
        return ()
    return tuple(tuple(pricer.losses[priced[a]][priced[b]] for b in run.target.labels) for a in run.target.labels)
