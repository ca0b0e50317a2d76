"""The reasons behind a table of predictions: for any of its rows, and over all of them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import numpy as np

from galaxy_gui.api.explaining.dependence import dependence, sample_remark
from galaxy_gui.api.explaining.explainer import Explainer
from galaxy_gui.api.studies.study import Study
from galaxy_gui.api.trained import TrainedModel
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.steps.pipeline import ModelAfterSteps
from galaxy_gui.core.steps.preparation import needed_by, replayed
from galaxy_gui.core.views import Choice, Page, View
from galaxy_gui.reports.reasons import Reasons, attribute_view, summary_views
from galaxy_gui.reports.rows import moved_names

_MOST_LISTED = 1000


@dataclass(frozen=True, eq=False)
class ExplainedRows:
    """A model and rows that it answers. `own` gives them with the model's `source` attributes, if they are known so.

    `prepare` gives them after the steps. `label` is the class that matters, if one was chosen.
    """

    trained: TrainedModel
    own: Callable[[], Dataset] | None
    prepare: Callable[[], Dataset]
    label: str | None = None
    _summaries: dict[tuple[bool, int], Reasons] = field(default_factory=dict)

    @classmethod
    def of(cls, trained: TrainedModel, given: Dataset, label: str | None = None) -> "ExplainedRows":
        """For new rows."""
        needed = needed_by(trained.transforms, trained.model.needs())
        own = cache(lambda: matched(trained.table_of(given), trained.source, needed))
        return cls(trained, own, lambda: replayed(trained.transforms, own()), label)

    def for_label(self, label: str) -> "ExplainedRows":
        return replace(self, label=label)

    @cached_property
    def _after_steps(self) -> Explainer:
        return Explainer(self._unwrapped, self.after_all_steps(self.prepare()), after_steps=True)

    @cached_property
    def _unwrapped(self) -> TrainedModel:
        """The same model, with the steps that are inside its learner among its own."""
        trained = self.trained
        while isinstance(model := trained.model, ModelAfterSteps):
            trained = replace(trained, transforms=trained.transforms + model.transforms, model=model.inner)
        return trained

    def after_all_steps(self, prepared: Dataset) -> Dataset:
        return replayed(self._unwrapped.transforms[len(self.trained.transforms) :], prepared)

    @cached_property
    def _before_steps(self) -> Explainer:
        return Explainer(self.trained, self.own()) if self.own else Explainer(self.trained, self.prepare(), True)

    def explainer(self, after_steps: bool = False) -> Explainer:
        """Its `known_rows` are the table's."""
        return self._after_steps if after_steps else self._before_steps

    def scores(self, position: int) -> Floats:
        explainer = self.explainer(self.reads_text)
        return np.asarray(explainer.model.scores(explainer.known_rows.take([position]))[0])

    def row_views(self, position: int, number: int, remark: str = "") -> tuple[View, ...]:
        """`number` is what the table calls the row."""
        explainer = self.explainer(self.reads_text)
        if not 0 <= position < len(explainer.known_rows):
            raise DataError(tr("There is no answer for row {number}.", number=number))
        return explainer.row_views(explainer.known_rows.take([position]), self.label, number, remark)

    @cached_property
    def reads_text(self) -> bool:
        """A free text would be one great reason, so then the pictures show what the steps make of it."""
        needed = needed_by(self.trained.transforms, self.trained.model.needs())
        return any(each.kind is Kind.TEXT and each.name in needed for each in self.trained.source)

    def summary(self, explainer: Explainer, code: int) -> tuple[Reasons, str]:
        """The reasons of a sample of the rows, and a sentence if that is not all of them."""
        rows, key = explainer.known_rows, (explainer.after_steps, code)
        if not len(rows):
            raise DataError(tr("The data has no rows."))
        if key not in self._summaries:
            self._summaries[key] = explainer.rough_reasons(explainer.sample(rows), code)
        return self._summaries[key], sample_remark(len(self._summaries[key].rows), len(rows))

    def dependence(self, name: str) -> Study:
        explainer = self.explainer(name not in self.trained.source and name in self._unwrapped.model.schema)
        return dependence(explainer, explainer.known_rows, name, explainer.code_of(self.label))

    def view(self, key: str) -> View:
        """That of "reasons", "reasons:ROW" or "dependence:ATTRIBUTE"."""
        kind, _, detail = key.partition(":")
        if kind == "dependence" and detail:
            return self.dependence(detail).chart
        if kind == "reasons" and detail.isdecimal():
            return self.row_views(int(detail) - 1, int(detail))[0]
        if key != "reasons":
            raise SpecError(tr("“{kind}” is none of: reasons, reasons:ROW, dependence:ATTRIBUTE.", kind=key))
        return self.summary_views()[0]

    def summary_views(self) -> tuple[View, ...]:
        explainer = self.explainer(self.reads_text)
        return summary_views(*self.summary(explainer, explainer.code_of(self.label)))

    def every_row(self, after_steps: bool) -> tuple[Dataset, Reasons]:
        """A table of `base` and a column for each input; and what it was made from."""
        explainer = self.explainer(after_steps)
        found = explainer.reasons(explainer.known_rows, explainer.code_of(self.label))
        shares, nothing = dict(zip(found.names, found.shares.T, strict=True)), np.zeros(len(found.rows))
        names = [each.name for each in explainer.model.schema if each.is_input or each.name in shares]
        moved = moved_names(names, ["base"])
        columns = ((Attribute(moved.get(name, name)), shares.get(name, nothing)) for name in names)
        return Dataset.of([(Attribute("base"), nothing + found.base), *columns]), found

    def page(self) -> Page:
        """Over all attributes, or for one. It is made without touching the rows."""
        after_steps = self.reads_text
        model = (self._unwrapped if after_steps else self.trained).model
        schema, needed, labels = model.schema, model.needs(), model.schema.target.labels
        if self.own and not after_steps:
            schema, needed = self.trained.source, needed_by(self.trained.transforms, needed)
        names = [name for name in schema.names if name in needed][:_MOST_LISTED]

        def build(attribute: int, label: int = 0) -> tuple[View, ...]:
            explainer = self.explainer(after_steps)
            if not attribute:
                return summary_views(*self.summary(explainer, label))
            name = names[attribute - 1]
            chart, table = dependence(explainer, explainer.known_rows, name, label).views
            reasons, remark = self.summary(explainer, label)
            return chart, attribute_view(reasons, name, remark), table

        choices = [Choice("attribute", tr("Attribute"), (tr("All"), *names))]
        if labels:
            default = labels.index(self.label) if self.label in labels else len(labels) - 1
            choices.append(Choice("label", tr("Class"), labels, default))
        return Page(key="reasons", title=tr("Reasons"), build=build, choices=tuple(choices))
