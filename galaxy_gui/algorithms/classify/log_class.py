"""Any learner of numbers, fitted to the logarithm of the class."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.held_out import held_out_scores
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Attribute, Role, Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Working
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import Wrapper, WrappingModel, with_class

_DEFAULT = LeastSquares()
_FOLDS, _ENOUGH_ROWS = 3, 2000
_PROBED_ROWS, _CLEAR_GAIN = 20_000, 0.9
# Answers past exp of this would overflow when their errors are squared.
_LARGEST_LOG = 330.0


@dataclass(frozen=True, kw_only=True)
class LogClass(Wrapper):
    name = "log-class"
    title = mark("Class on a log scale")
    summary = mark("Learns a skewed number, such as a price, on a log scale, and answers in the original units.")
    keywords = ("logarithm", "skew", "transformed target", "price", "smearing")
    paper = (
        "P. Snowdon (1991). A ratio estimator for bias correction in logarithmic regressions. "
        "Canadian Journal of Forest Research 21(5), 720-724."
    )
    capabilities = Capabilities(categorical_class=False, numeric_class=True, infinite_inputs=True)
    spare_members = (_DEFAULT,)
    rank = 90

    learner: Annotated[Learner, Option(mark("Learner"), mark("Is fitted to the logarithm of the class."))] = _DEFAULT
    aim: Annotated[
        Literal["mean", "median"],
        Option(
            mark("Aim"),
            mark(
                "Undoing the logarithm gives a typical value, the median, which is too low on average. With mean, a "
                "factor found on inner folds corrects that."
            ),
        ),
    ] = "mean"
    bounded: Annotated[
        bool,
        Option(
            mark("Bound the answers"),
            mark(
                "Keep answers near the range of the training rows, since one odd input can otherwise give a huge one. "
                "Turn it off to extend a trend."
            ),
        ),
    ] = True
    seed: Annotated[
        int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True, enabled_when={"aim": ("mean",)})
    ] = 1

    def _fit(self, data: Dataset) -> Model:
        counted = data.drop_zero_weight().target
        shift = _shift(counted)
        logged = _logged(data, shift, float(counted.min()))
        with jobs.stage(0, 0.4 if self.aim == "mean" else 1):
            inner = self.learner.fit(logged)
            limits = _limits(inner, logged.drop_zero_weight()) if self.bounded else (-np.inf, _LARGEST_LOG)
        factor = 1.0
        if self.aim == "mean":
            with jobs.stage(0.4, 1):
                rows, logs = held_out_scores(self.learner, logged, _FOLDS, self.seed, _ENOUGH_ROWS)
            # A flexible learner's errors on its own training rows would be too small to show the bias.
            answered = data.weights[rows] @ np.exp(logs.clip(*limits))
            factor = data.weights[rows] @ np.exp(logged.target[rows]) / answered if answered > 0 else 1.0
        least = float(counted.min()) if self.bounded and shift else -shift
        return LogClassModel(
            schema=data.schema,
            notes=inner.notes,
            inner=inner,
            shift=shift,
            factor=float(factor),
            limits=np.array(limits),
            least=least,
        )


def _shift(values: Floats) -> float:
    """What is added before the logarithm. If zeros or negatives call for it, the least value gets a small step."""
    least = float(values.min())
    if least > 0:
        return 0.0
    above = values[values > least] - least
    step = float(np.quantile(above, 0.1, method="lower")) if len(above) else 1.0
    return max(step, -1e-9 * least) - least


def _limits(inner: Model, logged: Dataset) -> tuple[float, float]:
    """The class's range, widened at each end by the spread of its five last values, as new rows may go a bit further.

    If the model overshoots even on its training rows, the top comes down to where their squared error is least.
    """
    values = np.unique(logged.target)
    low, high = 2 * values[0] - values[:5][-1], min(2 * values[-1] - values[-5:][0], _LARGEST_LOG)
    rows = logged.take(some_rows(len(logged), _PROBED_ROWS))
    tops, logs = np.append(high, np.quantile(values, 1 - 0.6 ** np.arange(3, 16))), inner.scores(rows)
    errors = np.array([rows.weights @ (np.exp(logs.clip(low, top)) - np.exp(rows.target)) ** 2 for top in tops])
    return float(low), float(tops[errors.argmin()] if errors.min() < _CLEAR_GAIN * errors[0] else high)


def _logged(data: Dataset, shift: float, least: float) -> Dataset:
    """The rows with the logarithm as their class. A value that has none counts as the `least`."""
    values = np.where(data.target + shift <= 0, least, data.target) + shift
    with np.errstate(divide="ignore"):
        return with_class(data, np.log(values), data.schema.derived(_log_schema, shift))


def _log_schema(schema: Schema, shift: float) -> Schema:
    name = schema.target.name
    (logged,) = free_names([f"log({name} + {short_number(shift)})" if shift else f"log({name})"], schema)
    return schema.with_attributes([schema.index(name)], [Attribute(logged, role=Role.CLASS)])


@stored("log-class")
@dataclass(frozen=True, kw_only=True, eq=False)
class LogClassModel(WrappingModel):
    """It answers `factor` × exp(inner answer, kept within `limits`) − `shift`, and never below `least`."""

    shift: float
    factor: float
    limits: Floats
    least: float

    def _check_attributes(self) -> None:
        if self.inner.schema != self.schema.derived(_log_schema, self.shift) or self.limits.shape != (2,):
            raise ValueError("an inner model of other attributes")

    def prepared(self, data: Dataset) -> Dataset:
        return _logged(data, self.shift, self.least)

    def unlogged(self, logs: Floats) -> Floats:
        """The answers for these answers of the inner model."""
        return np.maximum(self.factor * np.exp(logs.clip(*self.limits)) - self.shift, self.least)

    def scores(self, data: Dataset) -> Floats:
        return self.unlogged(self.inner.scores(self.prepared(data)))

    def votes(self, data: Dataset) -> Floats:
        return self.scores(data)

    def facts(self) -> dict[str, Any]:
        return self.inner.facts() | {"log_shift": self.shift, "log_factor": self.factor}

    def _formula(self, power: str) -> str:
        factor = f"{short_number(self.factor)} × " if self.factor != 1 else ""
        return f"{factor}exp({power})" + (f" − {short_number(self.shift)}" if self.shift else "")

    def _remarks(self) -> str:
        low, high = map(short_number, self.unlogged(self.limits))
        return sentences(
            tr("The factor makes the answers right on average for rows that were held out.")
            if self.factor != 1
            else "",
            tr("Answers are kept between {low} and {high}.", low=low, high=high) if self.limits[0] > -np.inf else "",
        )

    def text(self) -> str:
        formula = f"{self.schema.target.name} = {self._formula(self.inner.schema.target.name)}"
        return "\n\n".join(filter(None, [formula, self._remarks(), self.inner.text()]))

    def explain_row(self, row: Dataset) -> Working:
        inner, log = super().explain_row(row), self.inner.scores(self.prepared(row))
        answer = self.unlogged(log)[0]
        formula = f"{self._formula(short_number(log.clip(*self.limits)[0]))} → {short_number(answer)}"
        step = showing.answer_step(self.schema.target, answer, self._remarks(), (formula,))
        if inner is None:
            return Working(key="row", title=tr("Undo the logarithm"), steps=(step,), answer=(answer,))
        return replace(inner, steps=(*inner.steps, step), answer=(answer,))
