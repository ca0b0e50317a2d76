"""The figures by which tested learners are set side by side, and the one that ranks them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.evaluation.costs import Losses, losses_text, sets_costs
from galaxy_gui.evaluation.experiment import MEASURES, ranking_measure
from galaxy_gui.evaluation.scores import ClassScores, NumberScores
from galaxy_gui.reports import measures
from galaxy_gui.reports.comparison import RankedFigures


class ScoredRun(NamedTuple):
    """A run's scores, the name of its data, its class, and its model's loss matrix or ()."""

    scores: ClassScores | NumberScores
    data_name: str
    target: Attribute
    losses: Losses


def ranked_figures(runs: Sequence[ScoredRun]) -> RankedFigures:
    """Every run is priced by each loss matrix among them, and the first matrix that suits them all ranks them."""
    figures = [measures.compared_figures(run.scores) for run in runs]
    pricers = {(run.target.name, run.target.labels, run.losses): run for run in runs if sets_costs(run.losses)}
    caption, is_priced = "", False
    for number, pricer in enumerate(pricers.values()):
        costs = [_cost(run, pricer) for run in runs]
        matrix = losses_text(pricer.losses)
        label = tr("Mean cost") if len(pricers) == 1 else tr("Mean cost by {matrix}", matrix=matrix)
        key = f"cost {number}"
        if not is_priced and np.isfinite(costs).all():
            key, is_priced = "cost", True
            caption = measures.pricing_text(pricer.losses)
        for own, cost in zip(figures, costs, strict=True):
            if not np.isnan(cost):
                own[key] = replace(measures.cost_figure(cost), label=label)
    measure = ranking_measure(any(run.target.is_categorical for run in runs), is_priced)
    lower_wins = MEASURES[measure].lower_wins
    # Errors in different units cannot be compared.
    if not any(run.target.is_categorical for run in runs) and len({(r.data_name, r.target.name) for r in runs}) > 1:
        measure, lower_wins = "r2", False
    leader = next(own[measure] for own in figures if measure in own)
    absent = replace(leader, value=np.nan)
    return RankedFigures([(own.pop(measure, absent), *own.values()) for own in figures], lower_wins, caption)


def _cost(run: ScoredRun, pricer: ScoredRun) -> float:
    """A run's mean cost by another's matrix, matched by label. NaN if the matrix is not about the run's classes."""
    priced = {label: place for place, label in enumerate(pricer.target.labels[: len(pricer.losses)])}
    is_same_class = run.target.name == pricer.target.name and set(run.target.labels) <= set(priced)
    if not (is_same_class and isinstance(run.scores, ClassScores)):
        return np.nan
    places = [priced[label] for label in run.target.labels]
    return run.scores.confusion.mean_cost(np.array(pricer.losses)[np.ix_(places, places)])
