"""A logistic model built up from simple regressions, one input at a time."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np

from galaxy_gui.algorithms.classify.library.logistic_model import LogisticModel
from galaxy_gui.algorithms.classify.library.model import ConstantModel, input_matrix
from galaxy_gui.algorithms.classify.logit.inputs import filled_with_modes
from galaxy_gui.algorithms.classify.logit.rounds import ABSOLUTE_ERROR, ERROR_RATE, LOG_LOSS, boost_lines
from galaxy_gui.algorithms.encoding import check_cells, width_of
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.specs.weka_flags import only
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Guide, Line, PlotView, View
from galaxy_gui.evaluation.splits import inner_folds

Examples: TypeAlias = tuple[Floats, Codes, Floats]

_FOLDS = 5
_MOST_ROUNDS = 100_000
_CHOOSING = {"rounds": (None,)}


@dataclass(frozen=True, kw_only=True)
class SimpleLogistic(Learner):
    name = "simple-logistic"
    title = mark("Simple logistic regression")
    summary = mark("Builds a logistic model one input at a time, and stops when more would not help.")
    keywords = ("logit", "stepwise", "attribute selection")
    paper = "N. Landwehr, M. Hall and E. Frank (2005). Logistic model trees. Machine Learning 59(1-2), 161-205."
    group = LearnerGroup.FUNCTIONS
    weka = (
        WekaName(
            "weka.classifiers.functions.SimpleLogistic",
            values={
                "-I": lambda text: {"rounds": int(text) if int(text) > 0 else None},
                "-M": "max_rounds",
                "-H": lambda text: {"patience": int(text) if int(text) > 0 else None},
                "-W": only(0),
            },
            switches={"-S": {"choose_by": "training"}, "-A": {"choose_by": "aic"}, "-P": {"on_probabilities": True}},
        ),
    )
    rank = 71

    rounds: Annotated[
        int | None,
        Option(
            mark("Rounds"),
            mark("Each round adds one simple regression for each class."),
            minimum=1,
            maximum=_MOST_ROUNDS,
            automatic=True,
        ),
    ] = None
    choose_by: Annotated[
        Literal["cross-validation", "training", "aic"],
        Option(
            mark("Choose the rounds by"),
            mark("The error in five inner folds, the error on the training rows, or Akaike's criterion."),
            advanced=True,
            enabled_when=_CHOOSING,
        ),
    ] = "cross-validation"
    on_probabilities: Annotated[
        bool,
        Option(
            mark("Error of probabilities"),
            mark("Goes by the error of the probabilities rather than by the share of wrong answers."),
            advanced=True,
            enabled_when={**_CHOOSING, "choose_by": ("cross-validation",)},
        ),
    ] = False
    max_rounds: Annotated[
        int,
        Option(
            mark("Most rounds"),
            mark("No more than this many are tried."),
            minimum=1,
            maximum=_MOST_ROUNDS,
            advanced=True,
            enabled_when=_CHOOSING,
        ),
    ] = 500
    patience: Annotated[
        int | None,
        Option(
            mark("Patience"),
            mark("The search ends after this many rounds with no better error. With none, it tries them all."),
            minimum=1,
            maximum=_MOST_ROUNDS,
            advanced=True,
            enabled_when=_CHOOSING,
        ),
    ] = 50

    @property
    def uses_row_order(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_cells(len(data), data.schema.derived(width_of))

    def _fit(self, data: Dataset) -> Model:
        data, count = data.drop_zero_weight(), len(data.schema.target.labels)
        if count < 2:
            return ConstantModel(schema=data.schema, title=self.title, answer=np.ones(1))
        encoding, means, deviations = filled_with_modes(data)
        # A power of two changes no digit, and keeps squares in range.
        encoding = replace(encoding, scales=np.ldexp(1.0, np.frexp(deviations)[1]))
        columns = input_matrix(encoding, data, order="F").T
        columns[deviations == 0] = 0
        examples = columns, np.array(data.target, np.int32), np.array(data.weights)
        errors = np.empty(0) if self.rounds else self._errors(data, examples)
        lines = _boosted(
            examples, _part(examples, np.arange(0)), count, np.zeros((self.rounds or int(errors.argmin())) + 1)
        )[0]
        table = np.zeros((len(encoding) + 1, count))
        np.add.at(table, (lines[..., 0].astype(np.int64), np.arange(count)), lines[..., 1])
        table[-1] = lines[..., 2].sum(axis=0)
        table *= (count - 1) / count
        table = table[:, 1:] - table[:, :1] if count == 2 else table
        used = np.isin(encoding.sources, encoding.sources[table[:-1].any(axis=1)])
        return SimpleLogisticModel(
            schema=data.schema,
            notes=self._notes(errors),
            encoding=encoding.only(used),
            classes=np.arange(count),
            weights=table[:-1][used],
            intercepts=table[-1],
            form="each-class",
            shares=means[used],
            deviations=deviations[used],
            rounds=len(lines),
            errors=errors,
            measure=self._measure,
        )

    def _notes(self, errors: Floats) -> tuple[Note, ...]:
        is_smooth = self.on_probabilities and self.choose_by == "cross-validation" and len(errors)
        if not is_smooth or np.count_nonzero(errors <= errors.min() * (1 + 1e-12)) < 2:
            return ()
        text = tr("The error had stopped changing, so rounding chose the number of rounds. WEKA may keep another.")
        return (Note(text),)

    @property
    def _measure(self) -> str:
        if self.choose_by == "aic":
            return mark("Akaike's criterion")
        if self.choose_by == "training":
            return mark("Error rate on the training rows")
        return (
            mark("Error of probabilities, summed over the inner folds")
            if self.on_probabilities
            else mark("Error rate, summed over the inner folds")
        )

    def _errors(self, data: Dataset, examples: Examples) -> Floats:
        """The measure after 0, 1, 2... rounds."""
        count, patience = len(data.schema.target.labels), self.patience or _MOST_ROUNDS
        totals = np.zeros(self.max_rounds + 1)
        if self.choose_by == "aic":
            return 2 * _boosted(examples, examples, count, totals, LOG_LOSS, 1.0, patience)[1]
        folds = inner_folds(data, _FOLDS, 1, shuffled=False)
        if self.choose_by == "training" or not folds:
            return _boosted(examples, examples, count, totals, ERROR_RATE, 0.0, patience)[1]
        measure = ABSOLUTE_ERROR if self.on_probabilities else ERROR_RATE
        for number, fold in enumerate(folds):
            jobs.checkpoint(number / len(folds))
            training, test = _part(examples, fold.train), _part(examples, fold.test)
            # A later fold goes no further than the earlier ones went.
            totals = _boosted(training, test, count, totals, measure, 0.0, patience)[1]
        return totals


def _part(examples: Examples, rows: Rows) -> Examples:
    memory.require(8 * len(rows) * len(examples[0]))
    return examples[0].take(rows, axis=1), examples[1][rows], examples[2][rows]


def _boosted(
    training: Examples,
    test: Examples,
    classes: int,
    errors: Floats,
    measure: int = ERROR_RATE,
    cost: float = 0.0,
    patience: int = _MOST_ROUNDS,
) -> tuple[Floats, Floats]:
    """The lines and errors of `boost_lines`, for as many rounds as `errors` has room for."""
    rounds = len(errors) - 1
    memory.require(24 * classes * (rounds + len(training[1]) + len(test[1])))
    lines = np.empty((rounds, classes, 3))
    done = boost_lines(training, test, measure, cost, patience, lines, errors, jobs.stop_flag())
    jobs.checkpoint()
    return lines[:done], errors[: done + 1]


@stored("simple-logistic-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class SimpleLogisticModel(LogisticModel):
    """`errors` has the `measure` that chose the number of rounds, from 0 rounds on. It is empty if that was given."""

    rounds: int
    errors: Floats
    measure: str

    def heading(self) -> str:
        return tr_n(
            "Simple logistic regression, after {n} round", "Simple logistic regression, after {n} rounds", self.rounds
        )

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"rounds": self.rounds}

    def views(self, data: Dataset) -> tuple[View, ...]:
        if len(self.errors) < 2:
            return super().views(data)
        curve = Line(x=np.arange(len(self.errors), dtype=float), y=self.errors, colour=0)
        plot = PlotView(
            key="rounds",
            title=tr("Choosing the number of rounds"),
            caption=tr("The model keeps the fewest rounds that reach the lowest point."),
            x=Axis(tr("Round")),
            y=Axis(tr(self.measure)),
            layers=(curve, Guide(x=self.rounds, name=tr("Rounds kept"))),
        )
        first, *rest = super().views(data)
        return first, plot, *rest
