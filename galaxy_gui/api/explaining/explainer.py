"""A model's reasons, in the attributes that its rows are given in."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify.shapley.background import BACKGROUND_ROWS, made_up_rows
from galaxy_gui.algorithms.classify.shapley.exact import Formula, Players, Scale, formula_of
from galaxy_gui.algorithms.classify.shapley.sampled import answers_of, sampled_shares
from galaxy_gui.api.trained import TrainedModel
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import DataError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.steps.pipeline import PipelineModel
from galaxy_gui.core.steps.preparation import Preparation, replayed
from galaxy_gui.core.views import View
from galaxy_gui.core.wording import label_test
from galaxy_gui.evaluation.testing import checked_scores
from galaxy_gui.reports.reasons import Reasons, answer_text, row_views

# A model file keeps background rows for no more attributes than this.
_WIDEST_BACKGROUND = 1000
# A summary takes at most this many rows, and fewer if they would pass too many nodes of trees.
_MOST_ROWS, _FEWEST_ROWS, _MOST_VISITS = 1000, 20, 3 * 10**7
# In a summary of sampled reasons, each batch of rows is mixed with its own few background rows.
_SAMPLED_ROWS, _SAMPLED_CELLS, _BATCH, _BATCH_BACKGROUND = 200, 10**5, 10, 10


@dataclass(frozen=True, eq=False)
class Explainer:
    """It takes rows with the model's `source` attributes; or, `after_steps`, with those that the steps make.

    `known_rows` are of the same kind. They stand in for the training rows if the model keeps no background.
    """

    trained: TrainedModel
    known_rows: Dataset
    after_steps: bool = False

    @cached_property
    def model(self) -> Model:
        trained = self.trained
        if self.after_steps:
            return trained.model
        return PipelineModel(schema=trained.source, transforms=trained.transforms, inner=trained.model)

    @property
    def target(self) -> Attribute:
        return self.trained.model.schema.target

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The attributes that the answers may depend on."""
        return tuple(filter(self.model.needs().__contains__, self.model.schema.names))

    @cached_property
    def formula(self) -> Formula | None:
        players = {name: place for place, name in enumerate(self.names)}
        return formula_of(self.model, Players(players, len(players))) if players else None

    def made_up_rows(self) -> Floats:
        """Texts and names are never copied, so they count as missing."""
        schema = self.known_rows.schema
        private = {each.name for each in schema if each.kind is Kind.TEXT or each.role in (Role.IDENTIFIER, Role.GROUP)}
        return made_up_rows(self.known_rows, [name for name in self.names if name not in private])

    @cached_property
    def _background(self) -> Dataset:
        trained = self.trained
        if trained.background is not None:
            return replayed(
                trained.transforms if self.after_steps else (), _as_rows(trained.background, trained.source)
            )
        if len(self.known_rows) < 2:
            raise DataError(tr("This model keeps no rows to compare a row with. Give it several rows at once."))
        return _as_rows(self.made_up_rows(), self.known_rows.schema)

    def code_of(self, label: str | None) -> int:
        """That of the class to explain. By default it is the last."""
        labels = self.target.labels
        if label is not None and label not in labels:
            message = tr("The class, “{name}”, has no label “{label}”.", name=self.target.name, label=label)
            raise DataError(message + suggestion(label, labels))
        return max(len(labels) - 1, 0) if label is None else labels.index(label)

    def reasons(self, rows: Dataset, code: int, background: Dataset | None = None) -> Reasons:
        memory.require(16 * len(rows) * len(self.names))
        if (formula := self.formula) is not None:
            base, shares = formula.shares(rows, code)
        else:
            players = rows.schema.positions(self.names)
            base, shares = sampled_shares(self.model, rows, code, players, background or self._background)
        if not np.isfinite(shares).all():
            raise DataError(tr("The model's answer overflows for some rows. Look for infinite or huge values in them."))
        scale = Scale.ANSWER if formula is None else formula.scale
        return Reasons(rows, self.names, base, shares, self.target, code, scale, self._method())

    def _method(self) -> str:
        if self.formula is None and self.trained.background is None:
            return tr("Shapley values, estimated against these rows.")
        if self.formula is None:
            return tr("Shapley values, estimated by sampling.")
        if self.formula.scale is Scale.FROM_LOGARITHM:
            return tr("Shapley values of the logarithm, stretched to these units.")
        return tr("Exact Shapley values.")

    def sample(self, rows: Dataset) -> Dataset:
        """As many of the rows as a summary has time for."""
        if self.formula is None:
            most = int(np.clip(_SAMPLED_CELLS // (len(self.names) + 1), _FEWEST_ROWS, _SAMPLED_ROWS))
            return rows.take(some_rows(len(rows), most))
        return rows.take(
            some_rows(len(rows), int(np.clip(_MOST_VISITS // (self.formula.nodes() + 1), _FEWEST_ROWS, _MOST_ROWS)))
        )

    def rough_reasons(self, rows: Dataset, code: int) -> Reasons:
        """For a summary, where the errors of single rows average out."""
        if self.formula is not None or len(rows) <= 2 * _BATCH:
            return self.reasons(rows, code)
        batches, found = blocks(len(rows), _BATCH), []
        for number, batch in enumerate(batches):
            some = (number * _BATCH_BACKGROUND + np.arange(_BATCH_BACKGROUND)) % BACKGROUND_ROWS
            with jobs.stage(number / len(batches), (number + 1) / len(batches)):
                found.append(self.reasons(rows.part(batch), code, self._background.take(some)))
        base = float(answers_of(self.model, self._background, code).mean())
        return replace(found[0], rows=rows, base=base, shares=np.vstack([each.shares for each in found]))

    def row_views(
        self, row: Dataset, label: str | None, number: int | None = None, remark: str = ""
    ) -> tuple[View, ...]:
        """The waterfall and its table: for this class; or else the second of two, or of more the one answered."""
        scores, target = checked_scores(self.model, row), self.target
        answer = self.model.decide(scores)[0]
        said = label_test(target.name, answer_text(target, answer))
        if number is None:
            title = tr("Waterfall: why the model answers {answer}", answer=said)
        else:
            title = tr("Waterfall: why row {number} is answered {answer}", number=number, answer=said)
        code = int(answer) if len(target.labels) > 2 and label is None else self.code_of(label)
        return row_views(self.reasons(row, code), title, remark)


def _as_rows(cells: Floats, schema: Schema) -> Dataset:
    columns = (
        np.nan_to_num(own, nan=MISSING_CODE) if coded else own for own, coded in zip(cells.T, schema.coded, strict=True)
    )
    return Dataset(schema, columns, row_ids=-1 - np.arange(len(cells)))


def with_background(trained: TrainedModel, source: Dataset, preparation: Preparation) -> TrainedModel:
    """The model with rows made up from the training rows, if its reasons have to be sampled."""
    if len(source.schema) > _WIDEST_BACKGROUND:
        return trained
    places = source.positions_of(preparation.data.row_ids[some_rows(len(preparation.data), _MOST_ROWS)])
    explainer = Explainer(trained, source.take(places[places >= 0]))
    if explainer.formula is not None or not len(explainer.known_rows):
        return trained
    return replace(trained, background=explainer.made_up_rows())
