"""Any classifier, deciding by a loss matrix."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.ensemble import one_hot
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model, labelled
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, HeatmapView, View, Working
from galaxy_gui.core.wording import aligned, listed
from galaxy_gui.core.wrapping import Wrapper, WrappingModel

# Expected losses that differ by less than this share of the largest loss are tied.
_ROUNDING = 1e-14
_DEFAULT = NaiveBayes()


def _weka_matrix(text: str) -> dict[str, object]:
    """As in [0 1; 5 0]."""
    return {"losses": tuple(tuple(map(float, row.split())) for row in text.strip("[] ").split(";"))}


@dataclass(frozen=True, kw_only=True)
class MinCost(Wrapper):
    name = "min-cost"
    title = mark("Least expected loss")
    summary = mark("Makes any classifier answer with the class whose mistakes cost least, by a loss matrix.")
    keywords = ("loss matrix", "cost matrix", "cost-sensitive", "risk", "Bayes classifier")
    weka = (
        WekaName(
            "weka.classifiers.meta.CostSensitiveClassifier",
            defaults={"method": "reweight"},
            values={"-W": "learner", "-cost-matrix": _weka_matrix, "-S": idle()},
            switches={"-M": {"method": "decide"}},
        ),
    )
    capabilities = Capabilities(infinite_inputs=True)
    rank = 90

    learner: Annotated[Learner, Option(mark("Classifier"), mark("Gives the class probabilities."))] = _DEFAULT
    losses: Annotated[
        tuple[tuple[float, ...], ...],
        Option(
            mark("Loss matrix"),
            mark(
                "A row for each actual class and a column for each answer, as in 0,1;5,0. With none, every "
                "mistake costs 1."
            ),
            picks=Picks.CLASS_PAIRS,
        ),
    ] = ()
    method: Annotated[
        Literal["decide", "reweight"],
        Option(
            mark("Method"),
            mark("Decide by expected loss, or weight each training row by what mistakes on its class cost."),
            advanced=True,
        ),
    ] = "decide"

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(len(row) != len(self.losses) for row in self.losses):
            raise SpecError(tr("losses must have as many cells in each row as it has rows, as in 0,1;5,0."))
        if self._reweights and (_stakes(np.array(self.losses)) <= 0).any():
            raise SpecError(
                tr("To reweight rows, mistakes must cost more than the right answer in each row of losses.")
            )

    @property
    def _reweights(self) -> bool:
        return self.method == "reweight" and bool(self.losses)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self._reweights and not self.capabilities.row_weights:
            raise DataError(
                tr("{title} cannot use row weights, so it cannot be reweighted.", title=tr(self.learner.title))
            )
        labels = data.schema.target.labels
        if self.losses and len(self.losses) != len(labels):
            message = tr(
                "The loss matrix is {size} by {size}, and the class has {count} labels: {labels}.",
                size=len(self.losses),
                count=len(labels),
                labels=listed(labels),
            )
            raise DataError(message)

    def _fit(self, data: Dataset) -> Model:
        matrix = np.array(self.losses) if self.losses else 1 - np.eye(len(data.schema.target.labels))
        reweights = self._reweights
        inner = self.learner.fit(_reweighted(data, matrix) if reweights else data)
        return MinCostModel(schema=data.schema, notes=inner.notes, inner=inner, matrix=matrix, reweighted=reweights)


def _stakes(matrix: Floats) -> Floats:
    return (matrix - matrix.diagonal()[:, np.newaxis]).sum(axis=1)


def _reweighted(data: Dataset, matrix: Floats) -> Dataset:
    """The total weight stays the same."""
    weights = data.weights * _stakes(matrix)[data.target]
    return data.replace(weights=weights * data.weights.sum() / weights.sum())


@stored("min-cost")
@dataclass(frozen=True, kw_only=True, eq=False)
class MinCostModel(WrappingModel):
    matrix: Floats
    reweighted: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.matrix.shape != (len(self.schema.target.labels),) * 2:
            raise ValueError("not one row and column a class")

    def decide(self, scores: Floats) -> Array:
        if self.reweighted:
            return self.inner.decide(scores)
        expected, margin = scores @ self.matrix, _ROUNDING * np.abs(self.matrix).max()
        return (expected <= expected.min(axis=1, keepdims=True) + margin).argmax(axis=1).astype(np.int32)

    def votes(self, data: Dataset) -> Floats:
        """All for its answer, since its probabilities know nothing of the losses."""
        return super().votes(data) if self.reweighted else one_hot(self.decide(self.scores(data)), len(self.matrix))

    def losses(self) -> Floats:
        return self.matrix

    def text(self) -> str:
        labels = self.schema.target.labels[: showing.MOST_LINES]
        rows = (
            [label, *map(short_number, row[: len(labels)])] for label, row in zip(labels, self.matrix, strict=False)
        )
        heading = tr("Rows weighted by their losses") if self.reweighted else tr("Answers with the least expected loss")
        grid = aligned([[tr("actual \\ answer"), *labels], *rows])
        cut = showing.shown_part(len(labels), len(self.matrix), tr("The first {shown} of {total} classes are shown."))
        return "\n\n".join(filter(None, [heading, grid, cut, self.inner.text()]))

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        return _reweighted(labelled(data), self.matrix) if self.reweighted else data

    def views(self, data: Dataset) -> tuple[View, ...]:
        labels = self.schema.target.labels
        rows, columns = Axis(tr("Actual class"), labels=labels), Axis(tr("Answer"), labels=labels)
        losses = HeatmapView(
            key="losses", title=tr("Loss matrix"), rows=rows, columns=columns, values=self.matrix, shading="sequential"
        )
        return *super().views(data), losses

    def explain_row(self, row: Dataset) -> Working | None:
        inner, scores = self.inner.explain_row(row), self.scores(row)
        if self.reweighted:
            return inner
        lines = (
            tr(
                "loss({label}) = {terms} = {loss}",
                label=label,
                terms=showing.chain(
                    [f"{short_number(p)} × {showing.operand(loss)}" for p, loss in zip(scores[0], column, strict=True)]
                ),
                loss=short_number(scores[0] @ column),
            )
            for label, column in zip(self.schema.target.labels, self.matrix.T, strict=True)
        )
        text = tr("An answer's expected loss adds up, over the classes, probability × loss. The least wins.")
        step = showing.answer_step(
            self.schema.target, self.decide(scores)[0], text, showing.bounded(lines, len(self.matrix))
        )
        title = tr("The least expected loss")
        if inner is None:
            return Working(key="row", title=title, steps=(step,), answer=tuple(scores[0]))
        *early, last = inner.steps
        return replace(inner, title=title, steps=(*early, replace(last, heading=tr("Before the losses")), step))
