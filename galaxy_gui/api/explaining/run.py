"""The reasons behind a test's predictions."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from galaxy_gui.algorithms.classify.shapley.sampled import unnumbered
from galaxy_gui.algorithms.filters.edit_cell import EditCell
from galaxy_gui.api.explaining.table import ExplainedRows
from galaxy_gui.api.trained import TrainedModel
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.data.matching import missing_column, row_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.steps.pipeline import with_steps
from galaxy_gui.core.steps.preparation import replayed
from galaxy_gui.core.views import View
from galaxy_gui.reports.reasons import answer_text

if TYPE_CHECKING:
    from galaxy_gui.api.evaluation import Evaluation

# A fold's model is fitted again for a click only on data of up to this many cells.
_MOST_REFITTED_CELLS = 2_000_000
_MOST_KEPT_FOLDS, _PROBED_ROWS = 10, 20


def rows_before_steps(trained: TrainedModel, source: Dataset, tested: Dataset) -> Dataset | None:
    """`source`, if there are steps and they would make the tested rows of it as they would of any new rows."""
    places = source.positions_of(tested.row_ids)
    if not trained.transforms or (places < 0).any() or any(isinstance(step, EditCell) for step in trained.steps):
        return None
    probed, names = some_rows(len(tested), _PROBED_ROWS), trained.model.needs()
    made, shown = replayed(trained.transforms, unnumbered(source.take(places[probed]))), tested.take(probed)
    shared = sorted(name for name in names if name in shown.schema)[:_PROBED_ROWS]
    return source if all(_is_close(made.column(name), shown.column(name)) for name in shared) else None


def _is_close(first: Floats, second: Floats) -> bool:
    return bool(np.allclose(first, second, rtol=1e-9, atol=1e-12, equal_nan=True))


@dataclass(frozen=True, eq=False)
class ExplainedRun:
    result: "Evaluation"
    _folds: dict[int, ExplainedRows] = field(default_factory=dict)

    @cached_property
    def whole(self) -> ExplainedRows:
        """The tested rows, and the model that was fitted on all rows."""
        return self._with_model(self.result.model)

    def _with_model(self, trained: TrainedModel) -> ExplainedRows:
        result = self.result
        rows, source, preparation = result.predictions.rows, result.source_rows, result.preparation

        def prepared() -> Dataset:
            if result.plan.method == "file":
                return result.tested.take(rows)
            return replayed(trained.transforms[len(preparation.settled) :], preparation.data.take(rows))

        def own() -> Dataset:
            assert source is not None
            return source.take(source.positions_of(result.tested.row_ids[rows]))

        return ExplainedRows(trained, None if source is None else own, prepared, result.goal.label or None)

    def view(self, key: str) -> View:
        kind, _, number = key.partition(":")
        if not (kind == "reasons" and number.isdecimal()):
            return self.whole.view(key)
        return self.row_views(-int(number) if self.result.plan.method == "file" else int(number) - 1)[0]

    def row_views(self, row_id: int) -> tuple[View, ...]:
        """Those of the model that gave the table its answer. If that is not at hand, they say so."""
        result, number = self.result, row_number(row_id)
        found = np.flatnonzero(result.tested.row_ids[result.predictions.rows] == row_id)
        if not len(found):
            raise DataError(tr("There is no answer for row {number}.", number=number))
        place = int(found[0])
        if result.plan.method in ("train", "file"):
            return self.whole.row_views(place, number)
        fold = self._fold(int(result.predictions.folds[place]))
        if fold is not None and _is_close(fold.scores(place), result.predictions.scores[place]):
            return fold.row_views(place, number, tr("By the fold's model, which never saw the row."))
        target, scores = result.predictions.target, result.predictions.scores[place]
        answer = answer_text(target, predicted := result.predictions.predicted[place])
        remark = tr(
            "By the model fitted on all rows, this one among them. The table's answer, {answer}, is by one that never "
            "saw the row.",
            answer=f"{answer} (p = {short_number(scores[predicted], 3)})" if target.is_categorical else answer,
        )
        return self.whole.row_views(place, number, remark)

    def _fold(self, number: int) -> ExplainedRows | None:
        """With the fold's model fitted again, unless that would take long."""
        result = self.result
        algorithm, preparation = result.algorithm, result.preparation
        is_timed = any("seconds" in each.values() for _, each in algorithm.walk())
        if is_timed or len(preparation.data) * len(preparation.data.schema) > _MOST_REFITTED_CELLS:
            return None
        if (fold := self._folds.get(number)) is None:
            train = result.plan.folds(preparation.shown, algorithm.uses_row_order)[number].train
            with jobs.without_previews():
                model = with_steps(algorithm, preparation).fit(preparation.data.replace().take(train))
            if len(self._folds) >= _MOST_KEPT_FOLDS:
                self._folds.clear()
            trained = replace(TrainedModel.of(algorithm, preparation, model), background=result.model.background)
            fold = self._folds[number] = self._with_model(trained)
        return fold

    def typed_row_views(self, row: Dataset, row_id: int) -> tuple[View, ...]:
        """For a row of `preparation.data`, perhaps typed over. What steps have replaced is looked up by `row_id`."""
        result, explainer = self.result, self.whole.explainer(self.whole.reads_text)
        prepared = replayed(result.model.transforms[len(result.preparation.settled) :], row)
        remark = tr("By the model fitted on all rows.")
        if (source := result.source_rows) is not None and not explainer.after_steps:
            (place,) = source.positions_of(np.array([row_id]))
            own = Dataset.of(
                (
                    (each, row.column(each.name))
                    if each in row.schema.attributes
                    else (each, source.column(each.name)[[place]] if place >= 0 else missing_column(each, 1))
                    for each in source.schema
                ),
                row_ids=np.array([-1]),
            )
            if _is_close(explainer.model.scores(own), result.model.model.scores(prepared)):
                return explainer.row_views(own, self.whole.label, remark=remark)
        if explainer.after_steps and not self.whole.reads_text:
            return explainer.row_views(prepared, self.whole.label, remark=remark)
        explainer = self.whole.explainer(after_steps=True)
        return explainer.row_views(self.whole.after_all_steps(prepared), self.whole.label, remark=remark)
