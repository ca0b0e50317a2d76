"""A Gaussian process, with a fixed kernel and level of noise."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.class_scores import all_scores, scored_classes
from galaxy_gui.algorithms.classify.ensemble import mean_answers
from galaxy_gui.algorithms.classify.kernel_machines import options
from galaxy_gui.algorithms.classify.kernel_machines import showing as sums
from galaxy_gui.algorithms.classify.kernel_machines.function import RADIAL, KernelFunction, dense, suited_gamma
from galaxy_gui.algorithms.classify.kernel_machines.inputs import Inputs, prepared
from galaxy_gui.algorithms.classify.kernel_machines.model import KernelModel
from galaxy_gui.algorithms.classify.kernel_machines.process_equations import Equations
from galaxy_gui.algorithms.classify.library.adapter import MOST_LABELS
from galaxy_gui.algorithms.encoding import rare_label_notes, width_of
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, LimitError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.stoppable import in_process, in_thread
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

MAX_ROWS = 10_000
# Past this, rounding reaches the fifth digit of the answers.
_WORST_CONDITION = 1e11
# More equations take over a second, and go to a worker process, which Stop can kill.
_QUICK_EQUATIONS = 3000
# The log-odds between a class that the curve puts at 1 and one that it puts at 0.
_CERTAINTY = 5.0


@dataclass(frozen=True, kw_only=True)
class GaussianProcess(Learner):
    name = "gaussian-process"
    title = mark("Gaussian process")
    summary = mark("A smooth curve through noisy numbers, or one for each class. Rows that are alike get like answers.")
    keywords = ("kriging", "kernel ridge", "Bayesian regression")
    weka = (
        WekaName(
            "weka.classifiers.functions.GaussianProcesses",
            defaults={"kernel": "linear", "scaling": "normalize", "noise": 1.0},
            values={"-L": "noise", "-S": idle(int), **options.FLAGS},
        ),
    )
    paper = "D. J. C. MacKay (1998). Introduction to Gaussian Processes. Department of Physics, Cambridge University."
    group = LearnerGroup.FUNCTIONS
    capabilities = Capabilities(numeric_class=True)
    rank = 77

    kernel: Annotated[Literal["rbf", "linear", "polynomial", "exponential"], options.KERNEL] = "rbf"
    noise: Annotated[
        float,
        Option(
            mark("Noise"),
            mark("The deviation of the noise in the scaled class. Higher gives a smoother curve."),
            minimum=1e-8,
            maximum=1e9,
        ),
    ] = 0.3
    gamma: Annotated[float | None, replace(options.GAMMA, enabled_when={"kernel": (*RADIAL, "polynomial")})] = None
    relevance: Annotated[
        int,
        Option(
            mark("Rounds of weighing the inputs"),
            mark("After each round, an input counts in the distance as much as the curve changes along it."),
            minimum=0,
            maximum=10,
            advanced=True,
            enabled_when={"kernel": RADIAL},
        ),
    ] = 0
    degree: options.Degree = 2
    lower_order: options.LowerOrder = True
    normalize_kernel: Annotated[bool, options.NORMALIZE_KERNEL] = False
    scaling: Annotated[options.Scaling, options.SCALING] = "standardize"

    def check(self, data: Dataset) -> None:
        super().check(data)
        is_narrow = self.kernel == "linear" and data.schema.derived(width_of, MOST_LABELS) <= MAX_ROWS
        if len(data) > MAX_ROWS and not is_narrow:
            message = tr(
                "{title} compares every pair of rows, and takes at most {limit} of them; the data has {count}.",
                title=tr(self.title),
                limit=MAX_ROWS,
                count=len(data),
            )
            raise LimitError(message, Fix(tr("Take a sample"), f"sample rows={_QUICK_EQUATIONS}"))

    def _fit(self, data: Dataset) -> Model:
        data = data.drop_zero_weight()
        inputs = prepared(data, self.scaling)
        if constant := inputs.constant_model(self.title):
            return constant
        weights, gamma, is_linear = data.weights, self.gamma or suited_gamma(inputs.rows), self.kernel == "linear"
        function = KernelFunction(self.kernel, gamma, self.degree, float(self.lower_order), self.normalize_kernel)
        notes = rare_label_notes(data.schema, MOST_LABELS)
        if inputs.check_size(function) * weights.sum() > _WORST_CONDITION * self.noise**2:
            text = tr(
                "The kernel's values are so large beside the noise that rounding moves the answers, and WEKA's may "
                "differ. Scale the inputs, or raise the noise."
            )
            notes += (Note(text),)
        size = min(inputs.rows.shape) if is_linear else len(data)
        memory.require(24 * (size**2 + len(data) * len(inputs.classes)))
        wanted = _class_scores(inputs) if len(inputs.classes) else inputs.wanted[:, np.newaxis]
        averages, stretches = weights @ wanted / weights.sum(), None
        equations = Equations(function, inputs.rows, wanted - averages, weights, self.noise**2)
        if self.relevance and self.kernel in RADIAL:
            stretches = in_thread(partial(equations.stretches, self.relevance))
            encoding = replace(inputs.encoding, scales=inputs.encoding.scales / stretches)
            equations = equations.stretched(stretches)
            inputs = replace(inputs, encoding=encoding, rows=equations.rows)
        solution = (in_process if size > _QUICK_EQUATIONS else in_thread)(equations.solution)
        if solution is None:
            raise DataError(tr("The noise is too low for these rows. Raise it, or scale the inputs."))
        fields = inputs.model_fields(function, np.arange(len(data) * (not is_linear)))
        if is_linear:
            fields |= {"vectors": solution.T.copy(), "row_ids": None}
        return GaussianProcessModel(
            **fields,
            notes=notes,
            coefficients=np.eye(len(averages)) if is_linear else solution,
            averages=averages,
            centre=inputs.centre,
            scale=_CERTAINTY if len(inputs.classes) else inputs.scale,
            stretches=stretches,
        )


def _class_scores(inputs: Inputs) -> Floats:
    """For each scored class, 1 for its own rows and 0 for the others. The second of two is set against the first."""
    is_own = inputs.data.target[:, np.newaxis] == scored_classes(inputs.classes)
    return np.where(is_own, 1.0, -1.0 if len(inputs.classes) == 2 else 0.0)


@stored("gaussian-process-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class GaussianProcessModel(KernelModel):
    """A number, or each scored class's score, is `centre` + `scale` × (average + the sum of coefficient × kernel).

    `coefficients` are indexed [vector, output]. With the linear kernel each output has one vector, which holds the
    attributes' weights. The encoding has any `stretches` in its scales.
    """

    coefficients: Floats
    averages: Floats
    centre: float
    scale: float
    stretches: Floats | None

    def __post_init__(self) -> None:
        super().__post_init__()
        outputs = len(scored_classes(self.classes)) or 1
        if not (
            self.size
            and (self.coefficients.shape, self.averages.shape) == ((self.size, outputs), (outputs,))
            and (self.stretches is None or self.stretches.shape == (len(self.encoding),))
        ):
            raise ValueError("coefficients that do not fit the rows")

    def _sums(self, rows: Any) -> Floats:
        return self.kernel_values(rows) @ self.coefficients + self.averages

    def _outputs(self, rows: Any) -> Floats:
        return self._by_strips(rows, lambda strip: self.centre + self.scale * self._sums(strip), self.size)

    @property
    def _names(self) -> list[str]:
        """Of the outputs."""
        target = self.schema.target
        return [f"{target.name} = {target.labels[code]}" for code in scored_classes(self.classes)] or [target.name]

    @property
    def _scoring(self) -> str:
        if not len(self.classes):
            return sums.unscaling_text(self, self.centre, self.scale)
        return tr(
            "A class's score is {scale} × its sum, and the probabilities are in proportion to exp(score). "
            "Of two classes, the first scores 0.",
            scale=short_number(self.scale),
        )

    def text(self) -> str:
        lines = [self.function.text(), self._scoring, sums.scaling_text(self) * (self.kernel == "linear")]
        for output, (name, average) in enumerate(zip(self._names, self.averages.tolist(), strict=True)):
            lines += [f"\n{name}"] * bool(len(self.classes))
            lines.append(tr("Average of the scaled class: {value}", value=short_number(average)))
            if self.kernel == "linear":
                lines.append(sums.sum_text(self.encoding.names(self.schema), self.matrix[output], average))
            else:
                low, high = (short_number(end(self.coefficients[:, output])) for end in (np.min, np.max))
                lines.append(tr("The training rows' coefficients run from {low} to {high}.", low=low, high=high))
        return f"{tr('Gaussian process')}\n\n" + "\n".join(filter(None, lines))

    def views(self, data: Dataset) -> tuple[View, ...]:
        views: list[View] = []
        if self.stretches is not None:
            caption = tr("How much each input counts in the distance between two rows. All began at 1.")
            views.append(sums.weight_bars(self, "relevance", tr("Relevance"), self.stretches, caption))
        if self.kernel == "linear" and len(self.averages) == 1:
            views.append(sums.weight_bars(self, "weights", tr("Weights"), self.matrix[0]))
        if len(self.classes):
            return *views, mean_answers(data, self.scores, tr("Fit to the training rows"), tr("Mean probability"))
        return (*views, sums.fit_chart(self, data))

    def explain_row(self, row: Dataset) -> Working:
        cells, scores = self.rows_of(row), self.scores(row)
        totals = self._sums(cells)[0]
        top = int(totals.argmax())
        heading, average = tr("The sum") + f": {self._names[top]}" * bool(len(self.classes)), self.averages[top]
        if self.kernel == "linear":
            step = sums.attribute_sum(self, heading, dense(cells)[0], self.matrix[top], average)
        else:
            step = sums.vector_sum(self, heading, self.kernel_values(cells)[0], self.coefficients[:, top], average)
        if not len(self.classes):
            return sums.row_working(
                [step, sums.unscaled_answer(self, self.centre, self.scale, *totals, *scores)], scores
            )
        labels, own = self.schema.target.labels, all_scores(self.scale * totals[np.newaxis])[0]
        lines = (
            f"{labels[code]}: {short_number(score)} → P = {short_number(scores[0, code])}"
            for code, score in zip(self.classes, own, strict=True)
        )
        formulas = showing.bounded(lines, len(self.classes))
        answer = showing.answer_step(self.schema.target, self.decide(scores)[0], self._scoring, formulas)
        return sums.row_working([step, answer], scores)
