"""Any classifier, deciding by a loss matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.ensemble import one_hot
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model, labelled
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, HeatmapView, View, Working
from galaxy_gui.core.wording import aligned
from galaxy_gui.core.wrapping import Resample, Wrapper, WrappingModel, needs_sample, unweighted
from galaxy_gui.evaluation.costs import check_losses, check_square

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
            defaults={"method": "reweight", "learner": ZeroR(), "resample": "as-weka"},
            values={"-W": "learner", "-cost-matrix": _weka_matrix, "-S": "seed", "-N": idle()},
            switches={"-M": {"method": "decide", "all_or_nothing": True}},
        ),
    )
    capabilities = Capabilities(infinite_inputs=True)
    paper = "C. Elkan (2001). The foundations of cost-sensitive learning. Proceedings of IJCAI, 973-978."
    spare_members = (_DEFAULT,)
    rank = 90

    learner: Annotated[Learner, Option(mark("Classifier"), mark("Gives the class probabilities."))] = _DEFAULT
    losses: Annotated[
        tuple[tuple[float, ...], ...],
        Option(
            mark("Loss matrix"),
            mark(
                "A row for each actual class and a column for each answer, as in 0,1;5,0. With none, it is the "
                "test's costs, or else every mistake costs 1."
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
    all_or_nothing: Annotated[
        bool,
        Option(
            mark("Probabilities of 0 and 1"),
            mark("Give the answer a probability of 1, as WEKA does, in place of the classifier's probabilities."),
            advanced=True,
            enabled_when={"method": ("decide",)},
        ),
    ] = False
    resample: Resample = "if-needed"
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the rows that are drawn by weight."), advanced=True)] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_square(self.losses)
        if self._reweights and (_stakes(np.array(self.losses)) <= 0).any():
            raise SpecError(
                tr("To reweight rows, mistakes must cost more than the right answer in each row of losses.")
            )

    @property
    def _reweights(self) -> bool:
        return self.method == "reweight" and bool(self.losses)

    @property
    def resamples(self) -> bool:
        return needs_sample(self.learner, self.resample)

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_losses(self.losses, data.schema.target)

    def _notes(self, matrix: Floats) -> Iterator[Note]:
        if self._reweights and self.resample == "as-weka" and np.ptp(matrix.diagonal()):
            yield Note(tr("Right answers have unequal losses. WEKA then weights rows otherwise, so it may differ."))

    def _fit(self, data: Dataset) -> Model:
        if not self.losses and len(data.goal.losses) == len(data.schema.target.labels):
            return replace(self, losses=data.goal.losses)._fit(data)
        matrix = np.array(self.losses) if self.losses else 1 - np.eye(len(data.schema.target.labels))
        seed = self.seed if self.resamples else None
        inner = self.learner.fit(_member_rows(data, matrix if self._reweights else None, seed))
        return MinCostModel(
            schema=data.schema,
            notes=(*inner.notes, *self._notes(matrix)),
            inner=inner,
            matrix=matrix,
            reweighted=self._reweights,
            all_or_nothing=self.all_or_nothing and self.method == "decide",
            sample_seed=seed,
        )


def _stakes(matrix: Floats) -> Floats:
    return (matrix - matrix.diagonal()[:, np.newaxis]).sum(axis=1)


def _member_rows(data: Dataset, matrix: Floats | None, sample_seed: int | None) -> Dataset:
    """The rows weighted by the matrix, with the same total weight; and then drawn by weight, if there is a seed."""
    if matrix is not None:
        weights = data.weights * _stakes(matrix)[data.target]
        data = data.replace(weights=weights * data.weights.sum() / weights.sum())
    return data if sample_seed is None else unweighted(data, JavaRandom(sample_seed))


@stored("min-cost")
@dataclass(frozen=True, kw_only=True, eq=False)
class MinCostModel(WrappingModel):
    matrix: Floats
    reweighted: bool
    all_or_nothing: bool = False
    sample_seed: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.matrix.shape != (len(self.schema.target.labels),) * 2:
            raise ValueError("not one row and column a class")

    def scores(self, data: Dataset) -> Floats:
        return self.votes(data) if self.all_or_nothing else self.inner.scores(data)

    def decide(self, scores: Floats) -> Array:
        if self.all_or_nothing:
            return Model.decide(self, scores)
        return self.inner.decide(scores) if self.reweighted else self._cheapest(scores)

    def _cheapest(self, scores: Floats) -> Array:
        expected, margin = scores @ self.matrix, _ROUNDING * np.abs(self.matrix).max()
        return (expected <= expected.min(axis=1, keepdims=True) + margin).argmax(axis=1).astype(np.int32)

    def votes(self, data: Dataset) -> Floats:
        """All for its answer, since its probabilities know nothing of the losses."""
        if self.reweighted:
            return super().votes(data)
        return one_hot(self._cheapest(self.inner.scores(data)), len(self.matrix))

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
        return _member_rows(labelled(data), self.matrix if self.reweighted else None, self.sample_seed)

    def views(self, data: Dataset) -> tuple[View, ...]:
        labels = self.schema.target.labels
        rows, columns = Axis(tr("Actual class"), labels=labels), Axis(tr("Answer"), labels=labels)
        losses = HeatmapView(
            key="losses", title=tr("Loss matrix"), rows=rows, columns=columns, values=self.matrix, shading="sequential"
        )
        return *super().views(data), losses

    def explain_row(self, row: Dataset) -> Working | None:
        inner, scores = self.inner.explain_row(row), self.inner.scores(row)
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
            self.schema.target, self._cheapest(scores)[0], text, showing.bounded(lines, len(self.matrix))
        )
        title = tr("The least expected loss")
        return replace(showing.continued(inner, tr("Before the losses"), step, title, self.scores(row)[0]), title=title)
