"""The measures that runs are ranked and tuned by."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError, suggestion
from galaxy_gui.core.goal import Goal, Losses
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.costs import loss_matrices, sets_costs
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import ClassScores, NumberScores, score


@dataclass(frozen=True, kw_only=True)
class Measure:
    """`read` takes a Confusion if the measure is `quick`, and else the full scores, which take longer.

    If it `needs_losses`, it also takes the loss matrix. If it has a `class_title`, it gives a figure for each class;
    with no class chosen they are averaged by size, unless it `needs_label` and so is about the rarest class.
    """

    title: str
    read: Callable[..., Any]
    class_title: str = ""
    style: str = ".3f"
    for_classes: bool = True
    for_numbers: bool = False
    lower_wins: bool = False
    quick: bool = False
    needs_losses: bool = False
    needs_label: bool = False

    def suits(self, target: Attribute) -> bool:
        return self.for_classes if target.is_categorical else self.for_numbers

    def check(self, target: Attribute) -> None:
        if not self.suits(target):
            message = (
                tr("{measure} is for numbers, and the class, “{name}”, holds categories.")
                if target.is_categorical
                else tr("{measure} is for categories, and the class, “{name}”, is numeric.")
            )
            raise DataError(message.format(measure=tr(self.class_title or self.title), name=target.name))


MEASURES = {
    "accuracy": Measure(title=mark("Accuracy"), read=lambda matrix: matrix.accuracy, style=".2%", quick=True),
    "balanced_accuracy": Measure(
        title=mark("Balanced accuracy"), read=lambda matrix: matrix.balanced_accuracy, style=".2%", quick=True
    ),
    "kappa": Measure(title=mark("Kappa"), read=lambda matrix: matrix.kappa, quick=True),
    # A class that is never predicted scores 0. Were it undefined, a learner's worst folds would not count.
    "f1": Measure(
        title=mark("Weighted F-measure"), class_title=mark("F-measure"), read=lambda m: np.nan_to_num(m.f1), quick=True
    ),
    "precision": Measure(
        title=mark("Precision of the rarest class"),
        class_title=mark("Precision"),
        read=lambda matrix: matrix.precision,
        quick=True,
        needs_label=True,
    ),
    "recall": Measure(
        title=mark("Recall of the rarest class"),
        class_title=mark("Recall"),
        read=lambda matrix: matrix.tp_rate,
        quick=True,
        needs_label=True,
    ),
    "mcc": Measure(title=mark("Weighted MCC"), class_title=mark("MCC"), read=lambda matrix: matrix.mcc, quick=True),
    "roc_area": Measure(title=mark("ROC area"), class_title=mark("ROC area"), read=lambda scores: scores.roc_areas),
    "prc_area": Measure(
        title=mark("PRC area of the rarest class"),
        class_title=mark("PRC area"),
        read=lambda scores: scores.prc_areas,
        needs_label=True,
    ),
    "log-loss": Measure(title=mark("Log loss"), read=lambda scores: scores.log_loss, style=".4f", lower_wins=True),
    "rmse": Measure(title=mark("RMSE"), read=lambda s: s.errors.rmse, style="#.4g", for_numbers=True, lower_wins=True),
    "mae": Measure(title=mark("MAE"), read=lambda s: s.errors.mae, style="#.4g", for_numbers=True, lower_wins=True),
    "correlation": Measure(
        title=mark("Correlation"), read=lambda s: s.correlation, for_classes=False, for_numbers=True
    ),
    "r2": Measure(title=mark("R squared"), read=lambda scores: scores.r2, for_classes=False, for_numbers=True),
    "cost": Measure(
        title=mark("Mean cost"), read=Confusion.mean_cost, style="#.4g", lower_wins=True, quick=True, needs_losses=True
    ),
}

MeasureChoice = Annotated[
    Literal[
        "auto",
        "accuracy",
        "balanced_accuracy",
        "kappa",
        "f1",
        "precision",
        "recall",
        "mcc",
        "roc_area",
        "prc_area",
        "log-loss",
        "rmse",
        "mae",
        "correlation",
        "r2",
        "cost",
    ],
    Option(mark("Measure"), mark("What to go by. Auto is the measure that the run goes by."), advanced=True),
]


def ranking_measure(has_classes: bool, has_costs: bool) -> str:
    """The key in MEASURES of the measure that leads unless the user chooses one. No other code makes this choice."""
    return "cost" if has_costs else "accuracy" if has_classes else "rmse"


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        message = tr("There is no measure “{name}”. Choose from: {names}.", name=name, names=", ".join(MEASURES))
        raise SpecError(message + suggestion(str(name), MEASURES))
    return MEASURES[name]


def rarest(sizes: Floats) -> int:
    """The smallest class that has any rows."""
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


@dataclass(frozen=True)
class Scorer:
    """A measure, with the class that matters and the loss matrix, made to fit one class attribute."""

    name: str
    labels: tuple[str, ...] = ()
    code: int | None = None
    losses: Losses = ()

    @classmethod
    def for_goal(cls, goal: Goal, target: Attribute, sizes: Floats, own_losses: Losses = ()) -> "Scorer":
        """What does not fit the class is passed over, since a wrapper may give its members another class.

        `sizes` has each class's weight, and `own_losses` is the learner's matrix, for a goal that has none.
        """
        labels = target.labels if target.is_categorical else ()
        losses = next((each for each in (goal.losses, own_losses) if each and len(each) <= len(labels)), ())
        name = goal.measure
        if not (name and MEASURES[name].suits(target) and (losses or not MEASURES[name].needs_losses)):
            name = ranking_measure(bool(labels), sets_costs(losses) and len(losses) == len(labels))
        code = labels.index(goal.label) if goal.label in labels else None
        return cls(name, labels, rarest(sizes) if code is None and MEASURES[name].needs_label else code, losses)

    @classmethod
    def for_data(cls, data: Dataset, choice: str = "auto", learners: Iterable[Algorithm] = ()) -> "Scorer":
        """For a search inside a learner, by the value of its `MeasureChoice`. `learners` may bring a loss matrix."""
        goal, target = data.goal, data.schema.target
        sizes = class_weights(data) if target.is_categorical else np.empty(0)
        chosen = goal if choice == "auto" else Goal(choice, goal.label, goal.losses)
        scorer = cls.for_goal(chosen, target, sizes, next(iter(loss_matrices(learners)), ()))
        if choice == "cost" and not scorer.losses:
            raise no_costs()
        return scorer

    @staticmethod
    def check_choice(choice: str, target: Attribute) -> None:
        if choice != "auto":
            MEASURES[choice].check(target)

    @property
    def measure(self) -> Measure:
        return MEASURES[self.name]

    @property
    def chosen_label(self) -> str:
        return "" if self.code is None else self.labels[self.code]

    @property
    def label(self) -> str:
        """The class that the measure is about, if it is about one."""
        return self.chosen_label if self.measure.class_title else ""

    @property
    def title(self) -> str:
        return measure_title(self.name, self.label)

    def of(self, predictions: Predictions) -> float:
        """The score of a test's answers. NaN is undefined."""
        scored = predictions.scored()
        if not scored.weights.any():
            return np.nan
        return float(self.of_matrix(scored.confusion())) if self.measure.quick else self.of_scores(score(scored))

    def loss(self, predictions: Predictions) -> float:
        return float(self.as_loss(self.of(predictions)))

    def as_loss(self, values: Floats | float) -> Floats:
        """Scores turned so that the least wins, and an undefined one never does."""
        return np.where(np.isnan(values), np.inf, values if self.measure.lower_wins else np.negative(values))

    def of_scores(self, scores: ClassScores | NumberScores) -> float:
        if isinstance(scores, NumberScores):
            return float(self.measure.read(scores))
        matrix = scores.confusion
        return float(self.of_matrix(matrix) if self.measure.quick else self._pick(self.measure.read(scores), matrix))

    def of_matrix(self, matrix: Confusion) -> Any:
        """For a quick measure. A stack of matrices gives a score for each."""
        prices = [np.array(self.losses)] if self.measure.needs_losses else []
        return self._pick(self.measure.read(matrix, *prices), matrix)

    def _pick(self, values: Any, matrix: Confusion) -> Any:
        if not self.measure.class_title:
            return values
        return matrix.weighted_mean(values) if self.code is None else values[..., self.code]


def measure_title(name: str, label: str = "") -> str:
    measure = MEASURES[name]
    return tr("{measure} of “{label}”", measure=tr(measure.class_title), label=label) if label else tr(measure.title)


def no_costs() -> SpecError:
    return SpecError(tr("To go by cost, give the test a cost matrix."))
