"""Freund and Schapire's voted perceptron: every perceptron met in training votes, by how long it lasted."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.kernel_machines import options
from galaxy_gui.algorithms.classify.kernel_machines import showing as sums
from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction
from galaxy_gui.algorithms.classify.kernel_machines.gram import (
    Gram,
    add_row,
    give_slot,
    gram_of,
    line_of,
    product_with,
)
from galaxy_gui.algorithms.classify.kernel_machines.inputs import prepared
from galaxy_gui.algorithms.classify.kernel_machines.model import KernelModel
from galaxy_gui.algorithms.classify.library.adapter import MOST_LABELS
from galaxy_gui.algorithms.encoding import rare_label_notes
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.spans import span, spans
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Line, PlotView, View, Working, WorkingStep


@dataclass(frozen=True, kw_only=True)
class VotedPerceptron(Learner):
    name = "voted-perceptron"
    title = mark("Voted perceptron")
    summary = mark("For two classes: each mistake makes a new perceptron, and all vote by how long they lasted.")
    keywords = ("kernel", "online")
    weka = (
        WekaName(
            "weka.classifiers.functions.VotedPerceptron",
            defaults={"scaling": "none"},
            values={"-I": "passes", "-E": options.whole_degree, "-S": "seed", "-M": "max_mistakes"},
        ),
    )
    paper = (
        "Y. Freund and R. E. Schapire (1998). Large margin classification using the perceptron algorithm. "
        "11th Annual Conference on Computational Learning Theory, 209-217."
    )
    group = LearnerGroup.FUNCTIONS
    capabilities = Capabilities(row_weights=False)
    rank = 78

    passes: Annotated[
        int, Option(mark("Passes"), mark("How many times it goes through the rows."), minimum=1, maximum=10**6)
    ] = 1
    degree: Annotated[int, options.DEGREE] = 1
    max_mistakes: Annotated[
        int,
        Option(mark("Most mistakes"), mark("Training ends after this many."), minimum=1, maximum=10**7, advanced=True),
    ] = 10_000
    scaling: Annotated[options.Scaling, options.SCALING] = "standardize"
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the random choices."), advanced=True)] = 1

    @property
    def uses_row_order(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        target = data.schema.target
        if len(target.labels) > 2:
            message = tr(
                "{title} tells two classes apart, and “{name}” has {count}. Merge labels, or choose another learner.",
                title=tr(self.title),
                name=target.name,
                count=len(target.labels),
            )
            raise DataError(message)

    def _fit(self, data: Dataset) -> Model:
        inputs = prepared(data, self.scaling)
        if constant := inputs.constant_model(self.title):
            return constant
        function = KernelFunction("polynomial", degree=self.degree, offset=1.0)
        inputs.check_size(function)
        order = JavaRandom(self.seed).shuffled(np.arange(len(data)))
        # A row's kernel values are wanted once a pass, so they are not worth keeping.
        gram, sides = gram_of(inputs.compressed, function.formula, cached=False), 2.0 * data.target - 1
        most = min(self.max_mistakes, self.passes * len(data))
        mistakes, votes = np.empty(most, np.int64), np.zeros(most + 1, np.int64)
        weights = np.zeros(len(inputs.encoding))
        count = _train(gram, sides, order, self.passes, mistakes, votes, weights, jobs.stop_flag())
        jobs.checkpoint()
        return VotedPerceptronModel(
            **inputs.model_fields(function, mistakes[:count]),
            notes=rare_label_notes(data.schema, MOST_LABELS),
            sides=sides[mistakes[:count]],
            lifetimes=votes[: count + 1].copy(),
        )


@kernel
def _train(
    arrays: Gram,
    sides: Floats,
    order: Rows,
    passes: int,
    mistakes: Rows,
    votes: Rows,
    weights: Floats,
    stop: Array,
) -> int:
    """Fill `mistakes` with the rows that were got wrong, and `votes` with each perceptron's. Gives their count."""
    gram, count, intercept = spans(arrays), np.int64(0), 0.0
    for visit in range(passes * len(order)):
        row, output = order[visit % len(order)], 0.0
        if gram.formula.degree == 1:
            output = product_with(gram, row, span(weights)) + intercept
        else:
            line = line_of(gram, row)
            for place in range(count):
                output += sides[mistakes[place]] * line[gram.slots[mistakes[place]]]
        if (output >= 0) != (sides[row] > 0):
            add_row(gram, row, sides[row], span(weights))
            intercept += sides[row]
            if gram.formula.degree > 1 and gram.slots[row] < 0:
                give_slot(gram, row)
            mistakes[count] = row
            count += 1
        votes[count] += 1
        if count == len(mistakes) or stop[0]:
            break
    return int(count)


@stored("voted-perceptron-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class VotedPerceptronModel(KernelModel):
    """Perceptron i sums side × kernel over the first i `vectors`, and has `lifetimes[i]` votes."""

    sides: Floats
    lifetimes: Rows

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (
            self.sides.shape == (self.size,) and self.lifetimes.shape == (self.size + 1,) and len(self.classes) == 2
        ):
            raise ValueError("votes that do not fit the perceptrons")

    def _leads(self, rows: Any) -> Floats:
        """The votes for the second class, less those for the first."""
        outputs = self.kernel_values(rows)
        outputs *= self.sides
        np.cumsum(outputs, axis=1, out=outputs)
        against = (outputs < 0) @ self.lifetimes[1:, np.newaxis].astype(np.float64)
        # An output that overflowed leaves no answer.
        return np.asarray(self.lifetimes.sum() - 2 * against + 0 * outputs[:, -1:].sum(axis=1, keepdims=True))

    def _outputs(self, rows: Any) -> Floats:
        return self._by_strips(rows, self._leads, self.size)

    def _probabilities(self, outputs: Floats) -> Floats:
        with np.errstate(over="ignore"):
            second = 1 / (1 + np.exp(-outputs))
        return np.hstack([1 - second, second])

    def facts(self) -> dict[str, Any]:
        return {"perceptrons": self.size}

    def text(self) -> str:
        size = tr("Number of perceptrons: {count}", count=self.size)
        return f"{tr('Voted perceptron')}\n\n{size}\n{self.function.text()}"

    def views(self, data: Dataset) -> tuple[View, ...]:
        seen = np.concatenate([[0.0], np.cumsum(self.lifetimes)])
        chart = PlotView(
            key="mistakes",
            title=tr("Mistakes in training"),
            caption=tr("Each mistake starts a new perceptron. It gets a vote for each row until the next mistake."),
            x=Axis(tr("Rows seen")),
            y=Axis(tr("Mistakes")),
            layers=(Line(x=np.repeat(seen, 2)[1:-1], y=np.repeat(np.arange(self.size + 1.0), 2), colour=0),),
        )
        return (chart,)

    def explain_row(self, row: Dataset) -> Working:
        scores, lead, total = self.scores(row), self._outputs(self.rows_of(row))[0, 0], self.lifetimes.sum()
        first, second = self.schema.target.labels
        text = tr("Each perceptron answers, and has a vote for each training row that it lasted.")
        votes = f"{first}: {(total - lead) / 2:.0f}", f"{second}: {(total + lead) / 2:.0f}"
        formula = f"P({second}) = 1 / (1 + exp(−{showing.operand(lead)})) = {short_number(scores[0, 1])}"
        answer = showing.answer_step(self.schema.target, self.decide(scores)[0], formulas=(formula,))
        return sums.row_working([WorkingStep(tr("Votes"), text, votes), answer], scores)
