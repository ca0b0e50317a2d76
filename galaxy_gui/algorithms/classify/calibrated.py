"""Any classifier, with its probabilities corrected on rows that it has not seen."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.held_out import held_out_scores
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Mask
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Line, PlotView, View, Working
from galaxy_gui.core.wrapping import Wrapper, WrappingModel

_DEFAULT = NaiveBayes()
_ENOUGH_ROWS = 50_000
# With fewer rows on either side, a free curve follows their noise.
_ISOTONIC_ROWS = 500
_LEAST_PROBABILITY = 1e-12
_MOST_CURVES = 10


@dataclass(frozen=True, kw_only=True)
class Calibrated(Wrapper):
    name = "calibrated"
    title = mark("Calibrated probabilities")
    summary = mark("Corrects any classifier's probabilities, so that of the rows given 70%, about 70% are right.")
    keywords = ("calibration", "Platt scaling", "isotonic regression", "reliability")
    paper = (
        "A. Niculescu-Mizil and R. Caruana (2005). Predicting good probabilities with supervised learning. "
        "Proceedings of ICML, 625-632."
    )
    capabilities = Capabilities(infinite_inputs=True)
    spare_members = (_DEFAULT,)
    rank = 90

    learner: Annotated[Learner, Option(mark("Classifier"), mark("Gives the class probabilities."))] = _DEFAULT
    method: Annotated[
        Literal["automatic", "sigmoid", "isotonic"],
        Option(
            mark("Method"),
            mark(
                "Sigmoid fits a straight line to the log-odds. Isotonic fits any rising curve, and needs more rows. "
                "Automatic takes it for a class with 500 rows in it and 500 outside."
            ),
        ),
    ] = "automatic"
    folds: Annotated[
        int, Option(mark("Inner folds"), mark("The folds whose answers the correction is fitted to."), minimum=2)
    ] = 5
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True)] = 1

    def _fit(self, data: Dataset) -> Model:
        with jobs.stage(0, 0.2):
            inner = self.learner.fit(data)
        data = data.drop_zero_weight()
        with jobs.stage(0.2, 1):
            rows, scores = held_out_scores(self.learner, data, self.folds, self.seed, _ENOUGH_ROWS)
        if len(np.unique(actual := data.target[rows])) < 2:
            note = Note(tr("There are too few rows to calibrate on, so the probabilities are left as they were."))
            return replace(inner, notes=(*inner.notes, note))
        codes = range(scores.shape[1] == 2, scores.shape[1])
        curves = [self._curve(scores[:, code], actual == code, data.weights[rows]) for code in codes]
        return CalibratedModel(schema=data.schema, notes=inner.notes, inner=inner, curves=tuple(curves), rows=len(rows))

    def _curve(self, shares: Floats, is_member: Mask, weights: Floats) -> Floats:
        from scipy.special import logit

        jobs.checkpoint()
        # A probability of 0 or 1 goes just past the others, so that it does not outweigh them.
        distances = np.minimum(shares, 1 - shares)
        edge = max(distances[distances > 0].min(initial=0.5) / 2, _LEAST_PROBABILITY)
        places, which = np.unique(logit(shares.clip(edge, 1 - edge)), return_inverse=True)
        # Platt's targets, by which no finite number of rows proves certainty.
        inside, outside = int(is_member.sum()), int((~is_member).sum())
        wanted = np.where(is_member, (inside + 1) / (inside + 2), 1 / (outside + 2))
        totals = np.bincount(which, weights)
        means = np.bincount(which, weights * wanted) / totals
        is_free = self.method == "isotonic" or (self.method == "automatic" and min(inside, outside) >= _ISOTONIC_ROWS)
        return (_isotonic if is_free else _sigmoid)(places, means, totals / totals.sum())


def _sigmoid(places: Floats, means: Floats, weights: Floats) -> Floats:
    """The ends of the likeliest line that does not fall."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(line: Floats) -> tuple[float, Floats]:
        odds = line[0] * places + line[1]
        misses = weights * (expit(odds) - means)
        return weights @ (np.logaddexp(0, odds) - means * odds), np.array([misses @ places, misses.sum()])

    slope, intercept = minimize(loss, np.zeros(2), jac=True, bounds=[(0, None), (None, None)], tol=1e-12).x
    return np.array([places[[0, -1]], slope * places[[0, -1]] + intercept])


def _isotonic(places: Floats, means: Floats, weights: Floats) -> Floats:
    """The middles of the steps of the best rising staircase. Joined, they keep rows in order where steps tie."""
    from scipy.optimize import isotonic_regression
    from scipy.special import logit

    fit = isotonic_regression(means, weights=weights)
    starts = fit.blocks[:-1]
    return np.array([np.add.reduceat(weights * places, starts) / fit.weights, logit(fit.x[starts])])


@stored("calibrated")
@dataclass(frozen=True, kw_only=True, eq=False)
class CalibratedModel(WrappingModel):
    """A curve has the log-odds of its corners before and after. Of two classes, only the second has one."""

    curves: tuple[Floats, ...]
    rows: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.curves) != len(self._labels) or any(each.ndim != 2 or len(each) != 2 for each in self.curves):
            raise ValueError("curves that do not fit the classes")

    @property
    def _labels(self) -> tuple[str, ...]:
        labels = self.schema.target.labels
        return labels[len(labels) == 2 :]

    def scores(self, data: Dataset) -> Floats:
        given = self.inner.scores(data).T[-len(self.curves) :]
        shares = np.column_stack([_corrected(*pair) for pair in zip(given, self.curves, strict=True)])
        return np.hstack([1 - shares, shares]) if len(self.curves) == 1 else shares / shares.sum(axis=1, keepdims=True)

    def votes(self, data: Dataset) -> Floats:
        return self.scores(data)

    def facts(self) -> dict[str, Any]:
        return self.inner.facts() | {"calibration_rows": self.rows}

    def _summary(self) -> str:
        return tr("The probabilities are corrected by the answers of inner folds for {count} rows.", count=self.rows)

    def text(self) -> str:
        return f"{self._summary()}\n\n{self.inner.text()}"

    def views(self, data: Dataset) -> tuple[View, ...]:
        given, shown = np.linspace(0, 1, 201), zip(self._labels, self.curves[:_MOST_CURVES], strict=False)
        lines = (
            Line(x=given, y=_corrected(given, curve), name=label, colour=self.schema.target.labels.index(label))
            for label, curve in shown
        )
        plot = PlotView(
            key="correction",
            title=tr("Correction of the probabilities"),
            caption=self._summary(),
            x=Axis(tr("Probability before"), limits=(0, 1)),
            y=Axis(tr("Probability after"), limits=(0, 1)),
            layers=(Line(x=given[[0, -1]], y=given[[0, -1]], dashed=True), *lines),
            square=True,
        )
        return plot, *super().views(data)

    def explain_row(self, row: Dataset) -> Working:
        inner, scores, target = self.inner.explain_row(row), self.scores(row), self.schema.target
        lines = (
            f"P({label}): {short_number(before)} → {short_number(after)}"
            for label, before, after in zip(target.labels, self.inner.scores(row)[0], scores[0], strict=True)
        )
        formulas = showing.bounded(lines, len(target.labels))
        step = showing.answer_step(target, self.decide(scores)[0], self._summary(), formulas)
        return showing.continued(inner, tr("Before calibration"), step, tr("Calibrated probabilities"), scores[0])


def _corrected(shares: Floats, curve: Floats) -> Floats:
    from scipy.special import expit, logit

    return np.asarray(expit(np.interp(logit(shares.clip(0, 1)), *curve)).clip(_LEAST_PROBABILITY))
