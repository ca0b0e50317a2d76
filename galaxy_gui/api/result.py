"""What every kind of run gives back."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from galaxy_gui.api.trained import Predictor
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError, suggestion
from galaxy_gui.core.goal import Goal
from galaxy_gui.core.i18n import in_english, tr
from galaxy_gui.core.notebook import Displayable
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.core.views import Metric, Page, RowsView, Selection, TextView, View, Working
from galaxy_gui.core.wording import aligned
from galaxy_gui.reports.comparison import RankedFigures, score_table
from galaxy_gui.reports.plain import sections


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result(Displayable, ABC):
    """What `evaluate`, `cluster` and `associate` give back. It is immutable, and prints as its report.

    `to_dict()` gives its figures as `--json` prints them, and `view(key)` gives a chart.

    Attributes:
        algorithm: The algorithm that was run, with its options.
        preparation: The data and steps that it was run on.
        notes: What the user should know about the run.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> isinstance(result, gx.Result), result.algorithm.spec
        (True, 'c45')
    """

    algorithm: Algorithm
    preparation: Preparation
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__

    @abstractmethod
    def headline(self) -> tuple[Metric, ...]:
        """The main figures, led by the run's score."""

    @abstractmethod
    def _pages(self) -> Sequence[Page]:
        """Must be quick: a page's work belongs in its `build`."""

    @abstractmethod
    def _sections(self) -> Sequence[tuple[str, str]]:
        """The text report's own parts, as heading and body."""

    @abstractmethod
    def _figures(self) -> dict[str, Any]:
        """The JSON's own keys."""

    def working(self) -> tuple[Working, ...]:
        """The calculations behind the result, for `--explain` and reports."""
        return ()

    @property
    def predictor(self) -> Predictor | None:
        """What can be saved and applied to new files."""
        return None

    @property
    def opening_page(self) -> str:
        return self._pages()[0].key

    @property
    def score_kind(self) -> Hashable:
        """Equal for runs that can share a table of scores."""
        return type(self), self.headline()[0].label

    @property
    def problem(self) -> Hashable:
        """Equal for runs that answer the same question about the same data."""
        return self.score_kind, self.preparation.shown.name

    def rows(self) -> RowsView:
        """The rows that a Selection picks from, with whatever the run says of each."""
        return RowsView(key="rows", title=tr("Rows"), data=self.preparation.shown)

    def selected_rows(self, selection: Selection) -> RowsView:
        everything = self.rows()
        if not np.isin(selection.row_ids, everything.data.row_ids).all():
            everything = Result.rows(self)
        return replace(rows_of(everything.data, selection, everything.added), explain=everything.explain)

    def pages(self) -> tuple[Page, ...]:
        def build() -> tuple[View, ...]:
            return (TextView(key="text", title=tr("Text report"), text=self.text()),)

        return (*self._pages(), Page(key="text", title=tr("Text"), build=build))

    @public
    def view(self, key: str) -> View:
        """The view of this kind, such as "tree" or "roc"."""
        seen = []
        for view in self._views():
            if view.key == key:
                return view
            seen.append(view.key)
        message = tr(
            "This result has no chart “{kind}”. It has: {kinds}.", kind=key, kinds=", ".join(dict.fromkeys(seen))
        )
        raise SpecError(message + suggestion(key, seen))

    def _views(self) -> Iterator[View]:
        return (view for page in self._pages() for view in page.views())

    def setting(self) -> dict[str, str]:
        """What the run was made with, apart from its algorithm."""
        data, steps = self.preparation.shown, self.preparation.steps
        described = "; ".join(step.spec for step in steps) or tr("none")
        if steps and self.preparation.fit_once:
            described = tr("{steps} (fitted once on all rows)", steps=described)
        return {
            tr("Data"): data.name,
            tr("Rows"): str(len(data)),
            tr("Attributes"): str(len(data.schema)),
            tr("Steps"): described,
        }

    def short_setting(self) -> dict[str, str]:
        """The same in a word or two each, to tell runs of one algorithm apart."""
        preparation = self.preparation
        steps = " + ".join(step.name for step in preparation.steps)
        return {
            "data": preparation.shown.name,
            "steps": steps,
            "fit": tr("fitted once") if preparation.fit_once else "",
        }

    def text(self) -> str:
        lines = {tr("Algorithm"): self.algorithm.spec} | self.setting()
        run = aligned([(f"{name}:", value) for name, value in lines.items()], flush_left=(0, 1))
        notes = "\n".join(f"- {note}" for note in self.notes)
        return sections((tr("Run information"), run), (tr("Notes"), notes), *self._sections())

    @in_english()
    def to_dict(self) -> dict[str, Any]:
        return {
            "learner": self.algorithm.spec,
            "filters": [step.spec for step in self.preparation.steps],
            **self._figures(),
            "notes": [str(note) for note in self.notes],
        }

    def judged_by(self, goal: Goal) -> Self:
        """The same model and answers, scored and ranked by another goal. Nothing is fitted again."""
        return self

    def compared_figures(self) -> tuple[Metric, ...]:
        return self.headline()

    @classmethod
    def ranked_figures(cls, results: Sequence[Self]) -> RankedFigures:
        return RankedFigures([result.compared_figures() for result in results])

    @classmethod
    def comparison(cls, names: Sequence[str], results: Sequence[Self]) -> tuple[Page, ...]:
        def build() -> tuple[View, ...]:
            return (score_table(names, cls.ranked_figures(results), [result.setting() for result in results]),)

        return (Page(key="summary", title=tr("Summary"), build=build),)


def list_scores(results: Sequence[Result]) -> list[Metric]:
    """Each run's score in a list, the newest first. Runs of one problem share the measure that would rank them."""
    rivals: dict[Hashable, list[Result]] = {}
    for result in reversed(results):
        rivals.setdefault(result.problem, []).append(result)
    scores = {
        result: figures[0]
        for some in rivals.values()
        for result, figures in zip(some, type(some[0]).ranked_figures(some).figures, strict=True)
    }
    return [scores[result] for result in results]


def rows_of(data: Dataset, selection: Selection, added: int = 0) -> RowsView:
    positions = data.positions_of(selection.row_ids)
    return RowsView(key="rows", title=selection.title, data=data.take(positions[positions >= 0]), added=added)
