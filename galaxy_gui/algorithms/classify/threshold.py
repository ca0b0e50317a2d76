"""Any classifier, answering with one class whenever its probability reaches a threshold."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.ensemble import one_hot
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import json_number, short_number
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.goal import Goal, checked_label
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Guide, Line, PlotView, View, Working
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import Wrapper, WrappingModel
from galaxy_gui.evaluation.costs import check_losses
from galaxy_gui.evaluation.curves import confusions_by_cutoff, likeliest_other
from galaxy_gui.evaluation.measures import MEASURES, Scorer, measure_title, rarest
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import inner_folds
from galaxy_gui.evaluation.testing import run_folds

_DEFAULT = NaiveBayes()
_CHOSEN = {"at": (None,)}
_DRAWN_POINTS = 300
# Recall or precision alone is best at an end of the scale, and the other measures do not depend on a threshold.
MOVED_BY_THRESHOLD = ("f1", "accuracy", "balanced_accuracy", "kappa", "mcc", "cost")


@dataclass(frozen=True, kw_only=True)
class Thresholded(Wrapper):
    name = "threshold"
    title = mark("Threshold")
    summary = mark("Answers with one class whenever its probability reaches a given or chosen threshold.")
    keywords = ("cutoff", "operating point", "imbalanced", "rare class", "ThresholdSelector")
    paper = "V. Sheng and C. Ling (2006). Thresholding for making classifiers cost-sensitive. Proceedings of AAAI."
    capabilities = Capabilities(infinite_inputs=True)
    spare_members = (_DEFAULT,)
    rank = 91

    learner: Annotated[Learner, Option(mark("Classifier"), mark("Gives the class probabilities."))] = _DEFAULT
    label: Annotated[
        str,
        Option(
            mark("Class"),
            mark("The class that the threshold is for. Left empty, it is the class that matters, or else the rarest."),
            picks=Picks.CLASS_LABEL,
        ),
    ] = ""
    at: Annotated[
        float | None,
        Option(
            mark("Threshold"),
            mark("The least probability at which the class is the answer. With none, it is chosen by the measure."),
            minimum=0,
            maximum=1,
            automatic=True,
        ),
    ] = None
    measure: Annotated[
        Literal["auto", "f1", "accuracy", "balanced_accuracy", "kappa", "mcc", "cost"],
        Option(
            mark("Measure"),
            mark("What chooses the threshold. Auto is the run's costs or chosen measure, or else the F-measure."),
            enabled_when=_CHOSEN,
        ),
    ] = "auto"
    losses: Annotated[
        tuple[tuple[float, ...], ...],
        Option(
            mark("Loss matrix"),
            mark("Costs to choose by in place of the test's, as in 0,1;5,0, with a row for each actual class."),
            picks=Picks.CLASS_PAIRS,
            advanced=True,
            enabled_when=_CHOSEN,
        ),
    ] = ()
    folds: Annotated[
        int,
        Option(
            mark("Inner folds"),
            mark("The folds whose answers choose the threshold."),
            minimum=2,
            advanced=True,
            enabled_when=_CHOSEN,
        ),
    ] = 5
    seed: Annotated[
        int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True, enabled_when=_CHOSEN)
    ] = 1

    def check(self, data: Dataset) -> None:
        super().check(data)
        checked_label(data.schema.target, self.label)
        check_losses(self.losses, data.schema.target)

    def _fit(self, data: Dataset) -> Model:
        labels, goal = data.schema.target.labels, data.goal
        label = self.label or (goal.label if goal.label in labels else labels[rarest(class_weights(data))])
        if self.at is not None:
            return ThresholdModel.around(self.learner.fit(data), label, self.at)
        scorer, folds = self._scorer(data, label), inner_folds(data, self.folds, self.seed)
        with jobs.stage(0, 0.8), jobs.without_previews():
            folds = folds if self.learner.uses_row_order else folds.reordered(np.sort)
            answers = run_folds(self.learner, data, data, folds).predictions if folds else None
        with jobs.stage(0.8, 1):
            model = ThresholdModel.around(self.learner.fit(data), label, 0.5)
        model = replace(model, matrix=np.array(scorer.losses) if scorer.name == "cost" else None)
        if answers is None or not 0 < answers.weights @ (answers.actual == model.code) < answers.weights.sum():
            note = Note(tr("There were too few rows to choose a threshold, so it is 0.5."))
            return replace(model, notes=(*model.notes, note))
        return model.chosen_by(scorer, answers)

    def _scorer(self, data: Dataset, label: str) -> Scorer:
        goal = data.goal
        aimed = data.replace(goal=Goal("cost" if self.losses else goal.measure, label, self.losses or goal.losses))
        scorer = Scorer.for_data(aimed, self.measure, [self.learner])
        if self.measure != "auto" or (scorer.name in MOVED_BY_THRESHOLD and scorer.name in ("cost", goal.measure)):
            return scorer
        return replace(scorer, name="cost" if scorer.losses else "f1")


@stored("threshold")
@dataclass(frozen=True, kw_only=True, eq=False)
class ThresholdModel(WrappingModel):
    """If `measure` chose the threshold, `results` has its inner scores at some of the thresholds `tried`."""

    label: str
    at: float
    measure: str = ""
    tried: Floats = field(default_factory=lambda: np.empty(0))
    results: Floats = field(default_factory=lambda: np.empty(0))
    matrix: Floats | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        labels = self.schema.target.labels
        is_priced = self.matrix is None or self.matrix.shape == (len(labels),) * 2
        if not (self.label in labels and self.measure in ("", *MEASURES) and is_priced and self.at >= 0):
            raise ValueError("a threshold that does not fit the class")

    @classmethod
    def around(cls, inner: Model, label: str, at: float) -> "ThresholdModel":
        return cls(schema=inner.schema, notes=inner.notes, inner=inner, label=label, at=at)

    def chosen_by(self, scorer: Scorer, answers: Predictions) -> "ThresholdModel":
        """With the threshold that scores best on these held-out answers. Of equals, the nearest to a half."""
        cutoffs, matrices = confusions_by_cutoff(answers, self.code)
        # Midway between two scores, which leaves new rows the most room. The first is above them all.
        ends = np.r_[max(1, cutoffs[1] + 1e-9), cutoffs[1:], 0]
        tried, results = (ends[:-1] + ends[1:]) / 2, scorer.of_matrix(matrices)
        best = int(np.lexsort((abs(tried - 0.5), scorer.as_loss(results).round(12)))[0])
        drawn = np.union1d(np.linspace(0, len(tried) - 1, _DRAWN_POINTS).astype(int), [best])
        return replace(self, at=float(tried[best]), measure=scorer.name, tried=tried[drawn], results=results[drawn])

    @property
    def code(self) -> int:
        return self.schema.target.labels.index(self.label)

    def decide(self, scores: Floats) -> Array:
        return np.where(scores[:, self.code] >= self.at, self.code, likeliest_other(scores, self.code)).astype(np.int32)

    def votes(self, data: Dataset) -> Floats:
        """All for its answer, since its probabilities know nothing of the threshold."""
        return one_hot(self.decide(self.scores(data)), len(self.schema.target.labels))

    def losses(self) -> Floats | None:
        return self.inner.losses() if self.matrix is None else self.matrix

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"threshold": json_number(self.at), "label": self.label}

    @property
    def _rule(self) -> str:
        text = tr("The answer is “{label}” when its probability is at least {threshold}.")
        return text.format(label=self.label, threshold=short_number(self.at))

    @property
    def _measure_title(self) -> str:
        return measure_title(self.measure, self.label if MEASURES[self.measure].class_title else "")

    def text(self) -> str:
        how = tr("Chosen inside the training rows by: {measure}.", measure=self._measure_title) if self.measure else ""
        return f"{sentences(self._rule, how)}\n\n{self.inner.text()}"

    def views(self, data: Dataset) -> tuple[View, ...]:
        if not self.measure:
            return super().views(data)
        plot = PlotView(
            key="threshold",
            title=tr("Choosing the threshold"),
            caption=sentences(self._rule, tr("These are inner scores. Go by the run's own test.")),
            x=Axis(tr("Threshold"), (0.0, 1.0)),
            y=Axis(self._measure_title),
            layers=(Line(x=self.tried, y=self.results, colour=0), Guide(x=self.at, name=tr("Chosen"))),
        )
        return plot, *super().views(data)

    def explain_row(self, row: Dataset) -> Working:
        inner, scores = self.inner.explain_row(row), self.scores(row)
        own = scores[0, self.code]
        line = f"p({self.label}) = {short_number(own)} {'≥' if own >= self.at else '<'} {short_number(self.at)}"
        step = showing.answer_step(self.schema.target, self.decide(scores)[0], self._rule, (line,))
        return showing.continued(inner, tr("Before the threshold"), step, tr("Threshold"), scores[0])
