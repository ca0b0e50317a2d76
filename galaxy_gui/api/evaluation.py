"""The result of testing a learner."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

import galaxy_gui as gx
from galaxy_gui.api.certainty import Certainty, dependence_of
from galaxy_gui.api.explaining.run import ExplainedRun
from galaxy_gui.api.result import Result
from galaxy_gui.api.trained import TrainedModel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import json_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.goal import Goal
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.steps.pipeline import Pipeline, PipelineModel, with_steps
from galaxy_gui.core.steps.preparation import REPLAYED, replayed
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Choice, Metric, Page, RowsView, TextView, View, Working
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.costs import losses_text
from galaxy_gui.evaluation.intervals import Difference
from galaxy_gui.evaluation.measures import Scorer
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import ClassScores, NumberScores
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.reports import measures
from galaxy_gui.reports.comparison import RankedFigures
from galaxy_gui.reports.curves import curves_page
from galaxy_gui.reports.differences import differences_table
from galaxy_gui.reports.fit_plots import fit_plots
from galaxy_gui.reports.plain import table_text
from galaxy_gui.reports.ranking import ScoredRun, ranked_figures, ranking_scorers
from galaxy_gui.reports.rows import prediction_rows, with_texts
from galaxy_gui.reports.score_text import score_sections
from galaxy_gui.reports.score_working import confusion_working, error_working

# More curves than this hide each other, and their colours are hard to tell apart.
_MOST_OVERLAID = 7


@stored("evaluation")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Evaluation(Result):
    """The `Result` of testing a learner.

    Attributes:
        model: The `TrainedModel`, fitted on all rows.
        scores: The figures of the test.
        tested: The rows that were tested.
        predictions: The answers for them. `predictions.rows` are positions in `tested`.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> result.to_dict()["confusion"]
        [[49, 1, 0], [0, 47, 3], [0, 2, 48]]
    """

    algorithm: Learner
    plan: TestPlan
    model: TrainedModel
    tested: Dataset
    predictions: Predictions
    scores: ClassScores | NumberScores
    # For each row of `tested`, the free text that steps have replaced.
    texts: Dataset | None = None
    # A test file's rows before the steps that are refitted, if there are any.
    test_rows: Dataset | None = None
    # Has the tested rows as they were before any step, so that reasons can be given in those attributes.
    source_rows: Dataset | None = None

    @cached_property
    def explained(self) -> ExplainedRun:
        return ExplainedRun(self)

    @cached_property
    def training_rows(self) -> Dataset:
        """The rows as the model was fitted on them: after every step, balancing included."""
        learner, data = with_steps(self.algorithm, self.preparation), self.preparation.data
        # A model keeps only the steps that new rows go through.
        if isinstance(learner, Pipeline) and any(step.effect not in REPLAYED for step in self.preparation.refitted):
            return learner.training_rows(data)[1]
        return replayed(self._remaining_steps, data)

    @property
    def _remaining_steps(self) -> tuple[Transform, ...]:
        return self.model.transforms[len(self.preparation.settled) :]

    @cached_property
    def model_of_own_rows(self) -> Model:
        """The model with those of its steps that `preparation.data` has yet to go through."""
        if not self.preparation.refitted:
            return self.model.model
        return PipelineModel(
            schema=self.preparation.data.schema, transforms=self._remaining_steps, inner=self.model.model
        )

    def explain_model(self) -> Working | None:
        return self.model.model.explain(self.training_rows)

    def explain_scores(self) -> Working:
        if isinstance(self.scores, NumberScores):
            return error_working(self.scores, self.predictions)
        return confusion_working(self.scores.confusion, self.predictions.target.labels)

    def working(self) -> tuple[Working, ...]:
        """Of the model, of its answer for the first row, and of the scores."""
        row = self.model_of_own_rows.explain_row(self.preparation.data.take([0]))
        first = None if row is None else replace(row, title=tr("The first row: {title}", title=row.title))
        return tuple(filter(None, (self.explain_model(), first, self.explain_scores())))

    @public
    def view(self, key: str) -> View:
        """Also those that take further work: "boundary", "importance", "learning-curve", "sweep:OPTION", "reasons",
        "reasons:ROW" and "dependence:ATTRIBUTE".
        """
        kind, _, option = key.partition(":")
        studies = {
            "boundary": lambda: gx.decision_regions(self),
            "importance": lambda: gx.importance(self).chart,
            "learning-curve": lambda: gx.learning_curve(self).chart,
            "sweep": lambda: gx.sweep(self, option).chart,
            **dict.fromkeys(("reasons", "dependence"), lambda: self.explained.view(key)),
        }
        return studies[kind]() if kind in studies else super().view(key)

    @property
    def goal(self) -> Goal:
        """The measure, class and costs that were chosen for the run."""
        return self.preparation.shown.goal

    @cached_property
    def _judging_goal(self) -> Goal:
        return self.goal

    def judged_by(self, goal: Goal) -> Self:
        if goal == self._judging_goal:
            return self
        judged = copy(self)
        # The two share the intervals and reasons that either works out.
        vars(judged).update(_judging_goal=goal, _certainty=self._certainty, explained=self.explained)
        return judged

    @property
    def scorer(self) -> Scorer:
        """The measure that the run goes by."""
        return self._scored.scorer(replace(self._judging_goal, losses=self._scored.losses))

    @property
    def _losses(self) -> Floats | None:
        return np.array(given) if (given := self._judging_goal.losses) else self.model.model.losses()

    @property
    def _row_ids(self) -> Rows:
        return self.tested.row_ids[self.predictions.rows]

    @property
    def predictor(self) -> TrainedModel:
        return self.model

    @property
    def score_kind(self) -> Hashable:
        return self.predictions.target.is_categorical

    @property
    def problem(self) -> Hashable:
        target = self.predictions.target
        return super().problem, target.name, frozenset(target.labels)

    @property
    def _scored(self) -> ScoredRun:
        losses = () if self._losses is None else tuple(map(tuple, self._losses.tolist()))
        return ScoredRun(self.scores, self.preparation.shown.name, self.predictions.target, losses, self._judging_goal)

    def headline(self) -> tuple[Metric, ...]:
        return tuple(self._headline_figure(scorer) for scorer in measures.headline_scorers(self.scorer))

    def _headline_figure(self, scorer: Scorer) -> Metric:
        return measures.figure(scorer, self.scores, self._certainty.interval(scorer) if self._certainty else None)

    @cached_property
    def _certainty(self) -> Certainty | None:
        """None for a test on the training rows, of which no interval could be honest."""
        if self.plan.method == "train":
            return None
        scored = self.predictions.scored()
        return Certainty(
            self.tested, scored, self.scores, dependence_of(self.plan, self.preparation, self.tested, scored)
        )

    @public
    def against(self, other: "Evaluation") -> Difference:
        """This run's score less another's on the same test rows, as `value`, `low`, `high` and a paired test's `p`."""
        if not isinstance(other, Evaluation):
            raise SpecError(tr("A run can be tested only against another result of evaluate."))
        scorers = ranking_scorers([other._scored, self._scored])
        if (found := self._difference(other, scorers[1])) is None:
            raise DataError(tr("The two runs were not tested on the same held-out rows."))
        return found

    def _difference(self, other: "Evaluation", scorer: Scorer) -> Difference | None:
        return self._certainty.against(other._certainty, scorer) if self._certainty and other._certainty else None

    @classmethod
    def ranked_figures(cls, results: Sequence[Self]) -> RankedFigures:
        return ranked_figures([result._scored for result in results])

    def setting(self) -> dict[str, str]:
        test = self.tested.name if self.plan.method == "file" else self.plan.description
        priced = self._judging_goal.losses
        chosen = {
            tr("Class"): self.predictions.target.name,
            tr("Test"): test,
            tr("Measure"): self.scorer.title if self.goal.measure else "",
            tr("Class that matters"): self.goal.label,
            tr("Costs"): losses_text(self.goal.losses),
            tr("Costs given since"): losses_text(priced if priced != self.goal.losses else ()),
        }
        return super().setting() | {name: text for name, text in chosen.items() if text or name == tr("Test")}

    def short_setting(self) -> dict[str, str]:
        test = self.tested.name if self.plan.method == "file" else self.plan.spec
        seed = tr("seed {seed}", seed=self.plan.seed) if self.plan.seed != 1 else ""
        target = tr("class {name}", name=self.predictions.target.name)
        costs = tr("costs {matrix}", matrix=losses_text(self.goal.losses)) if self.goal.losses else ""
        measure = self.scorer.title if self.goal.measure else self.goal.label
        own = {"class": target, "test": test, "seed": seed, "measure": measure, "costs": costs}
        return super().short_setting() | own

    def rows(self) -> RowsView:
        tested = self.tested if self.texts is None else with_texts(self.tested, self.texts)
        data = prediction_rows(tested.take(self.predictions.rows), self.predictions)
        added = len(data.schema) - len(tested.schema)
        return RowsView(
            key="predictions", title=tr("Predictions"), data=data, added=added, explain=self.explained.row_views
        )

    def _pages(self) -> Sequence[Page]:
        if isinstance(self.scores, ClassScores):
            curves = curves_page([("", self.predictions)], self.scorer.chosen_label, self.scorer.losses)
            filters: tuple[Choice, ...] = (Choice("errors_only", tr("Errors only")),)
        else:
            curves = Page(key="curves", title=tr("Errors"), build=lambda: self._fit_plots()[1:])
            filters = ()
        return (
            Page(key="summary", title=tr("Summary"), build=self._summary_views, stacked=True),
            Page(key="model", title=tr("Model"), build=self._model_views, choices=self._member_choices()),
            curves,
            Page(key="predictions", title=tr("Predictions"), build=self._prediction_views, choices=filters),
        )

    def _fit_plots(self) -> tuple[View, ...]:
        return fit_plots([("", self.predictions)], self._row_ids)

    def _summary_views(self) -> tuple[View, ...]:
        figures = measures.summary_table(measures.summary_figures(self.scores, self._losses, decimals=2))
        if isinstance(self.scores, NumberScores):
            return self._fit_plots()[0], figures
        return (
            measures.confusion_view(self.scores, self.predictions, self._row_ids),
            measures.per_class_table(self.scores, self.predictions.target.labels),
            figures,
        )

    def _member_choices(self) -> tuple[Choice, ...]:
        names = [member.name for member in self.model.model.members()]
        return (Choice("member", tr("Member"), (tr("Together"), *names)),) if names else ()

    def _model_views(self, member: int = 0) -> tuple[View, ...]:
        model, rows = self.model.model, self.training_rows
        if member:
            chosen = list(model.members())[member - 1]
            model, rows = chosen.model, chosen.rows(rows)
        return (*model.views(rows), TextView(key="model", title=tr("As text"), text=model.text()))

    def _prediction_views(self, errors_only: int = 0) -> tuple[View, ...]:
        everything = self.rows()
        if not errors_only:
            return (everything,)
        wrong = np.flatnonzero(self.predictions.has_class & (self.predictions.actual != self.predictions.predicted))
        return (replace(everything, key="errors", title=tr("Errors"), data=everything.data.take(wrong)),)

    def _sections(self) -> Sequence[tuple[str, str]]:
        scores = score_sections(self.scores, self.predictions.target.labels, self._losses)
        return [(tr("Model, fitted on all rows"), str(self.model)), *scores, *self._interval_section()]

    def _interval_section(self) -> Sequence[tuple[str, str]]:
        table = measures.interval_table(self.headline())
        return [(table.title, table_text(table))] if self._certainty else []

    def _figures(self) -> dict[str, Any]:
        scores = measures.scores_dict(self.scores, self.predictions.target.labels, self._losses)
        scorer = self.scorer
        intervals = {each.name: self._headline_figure(each).interval for each in measures.headline_scorers(scorer)}
        chosen = {
            "measure": scorer.name,
            "label": scorer.chosen_label or None,
            "score": json_number(scorer.of_scores(self.scores)),
            "intervals": {name: ends and list(ends) for name, ends in intervals.items()},
        }
        return {"test": self.plan.spec, "seed": self.plan.seed, **chosen, **scores, "model": self.model.to_dict()}

    @classmethod
    def best_first(cls, results: Sequence[Self]) -> list[int]:
        """The results' positions, by the measure that ranks them."""
        ranked = cls.ranked_figures(results)
        scores = np.array([figures[0].value for figures in ranked.figures], float)
        return list(np.argsort(scores if ranked.lower_wins else -scores, kind="stable").tolist())

    @classmethod
    def _differences(cls, names: Sequence[str], results: Sequence[Self]) -> View:
        scorers = ranking_scorers([result._scored for result in results])
        best, *others = order = cls.best_first(results)
        return differences_table(
            [names[run] for run in order],
            [results[run]._headline_figure(scorers[run]) for run in order],
            [results[run]._difference(results[best], scorers[run]) for run in others],
        )

    @classmethod
    def comparison(cls, names: Sequence[str], results: Sequence[Self]) -> tuple[Page, ...]:
        """Curves are overlaid only if all the runs predict the same thing."""
        (scores,) = super().comparison(names, results)
        pages = (replace(scores, build=lambda: (*scores.views(), cls._differences(names, results)), stacked=True),)
        runs = [(name, result.predictions) for name, result in zip(names, results, strict=True)]
        if len({(predictions.target.name, predictions.target.labels) for _, predictions in runs}) > 1:
            return pages
        if len(runs) > _MOST_OVERLAID:
            runs = [runs[place] for place in cls.best_first(results)[:_MOST_OVERLAID]]
        if runs[0][1].target.is_categorical:
            scorer = ranking_scorers([result._scored for result in results])[-1]
            overlay = curves_page(runs, scorer.chosen_label, scorer.losses)
        else:
            overlay = Page(key="curves", title=tr("Errors"), build=lambda: fit_plots(runs))
        if len(runs) == len(results):
            return (*pages, overlay)
        cut = tr("The best {shown} of the {total} runs are shown.", shown=len(runs), total=len(results))

        def build(**chosen: int) -> list[View]:
            return [replace(view, caption=sentences(cut, view.caption)) for view in overlay.views(**chosen)]

        return (*pages, replace(overlay, build=build))
