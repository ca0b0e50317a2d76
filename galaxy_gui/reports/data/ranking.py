"""The inputs in order of what they say about the class, or the best subset of them."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.filters.select import MEASURES, SUBSET_MEASURES, Ranking, Select
from galaxy_gui.algorithms.selection.wrapper import dealt_folds
from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner, labelled
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.views import Axis, Bars, Column, PlotView, TableView
from galaxy_gui.reports.data.subset import subset_views

T = TypeVar("T")

FOLDS = 10
_MOST_BARS = 18
_QUICK_CELLS, _QUICK_INPUTS = 100_000, 40


def learners_for(data: Dataset) -> tuple[Learner, ...]:
    """Those that the page offers to judge subsets by. The step takes any."""
    return (
        (NaiveBayes(), C45(), NearestNeighbours()) if data.schema.has_classes else (LeastSquares(), NearestNeighbours())
    )


def select_for(data: Dataset, measure: Any, learner: int = 0) -> Select:
    """The step for one of `MEASURES`. `learner` is a position in `learners_for`."""
    return (
        Select(measure=measure, learner=learners_for(data)[learner])
        if measure == "wrapper"
        else Select(measure=measure)
    )


def is_quick_in_folds(data: Dataset, step: Select) -> bool:
    """Whether the search for a subset is so short that it may be repeated in each fold unasked."""
    count = len(data.schema.inputs)
    is_light = step.measure == "cfs" or (step.measure == "wrapper" and isinstance(step.learner, NaiveBayes))
    return is_light and count <= _QUICK_INPUTS and count * len(data) <= _QUICK_CELLS


def selection_views(data: Dataset, step: Select, in_folds: bool = False) -> tuple[PlotView, TableView]:
    """With `in_folds`, they also show how the result varies among the training sets of a cross-validation."""
    step.check(data)
    if step.measure in SUBSET_MEASURES:
        search, *in_each = _repeated(step.searched, data, in_folds)
        return subset_views(data, search, [each.chosen for each in in_each])
    return _ranking_views(data, *_repeated(step.ranking, data, in_folds))


def _repeated(work: Callable[[Dataset], T], data: Dataset, in_folds: bool) -> list[T]:
    """On all rows, and then on each fold's training rows."""
    with jobs.stage(0, 1 / FOLDS if in_folds else 1):
        whole, known = work(data), labelled(data).drop_zero_weight()
    folds = dealt_folds(known, FOLDS, JavaRandom(1)) if in_folds and len(known) else []
    with jobs.stage(1 / FOLDS if in_folds else 1, 1):
        return [whole, *parallel_map(lambda fold: work(known.take(fold[0])), folds)]


def _ranking_views(data: Dataset, ranking: Ranking, *in_folds: Ranking) -> tuple[PlotView, TableView]:
    names, heading = ranking.names[:_MOST_BARS], tr(MEASURES[ranking.measure])
    count, errors = len(ranking.names), None
    caption = tr("The best {shown} of {count} inputs.", shown=len(names), count=count) if count > len(names) else ""
    if not ranking.scores.any():
        caption = tr("Every input scores 0: alone, none tells the classes apart. A missing value counts for nothing.")
    columns = [
        Column(tr("Rank"), np.arange(count) + 1),
        Column(tr("Attribute"), ranking.names, is_text=True),
        Column(heading, ranking.scores, ".4f"),
    ]
    if in_folds and count:
        own = data.schema.positions(ranking.names)
        ranks = np.array([np.argsort(data.schema.positions(each.names))[own.argsort().argsort()] for each in in_folds])
        errors = np.std([each.scores[places] for each, places in zip(in_folds, ranks, strict=True)], axis=0)
        columns += [
            Column(tr("Deviation in folds"), errors, ".4f"),
            Column(tr("Mean rank"), ranks.mean(axis=0) + 1, ".1f"),
        ]
        caption = f"{caption} {tr('Whiskers show the standard deviation among the folds.')}".strip()
    bars = Bars(
        centres=np.arange(len(names), dtype=float),
        heights=ranking.scores[None, : len(names)],
        errors=None if errors is None else errors[: len(names)],
        horizontal=True,
    )
    chart = PlotView(
        key="ranking",
        title=tr("Ranking: what each input says about {name}", name=data.schema.target.name),
        caption=caption,
        x=Axis(heading),
        y=Axis("", labels=names, inverted=True),
        layers=(bars,),
    )
    return chart, TableView(key="ranks", title=tr("As a table"), columns=columns)
