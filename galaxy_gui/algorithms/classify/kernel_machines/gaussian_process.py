"""Gaussian process regression, with a fixed kernel and level of noise."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines import options
from galaxy_gui.algorithms.classify.kernel_machines import showing as sums
from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction, dense, squares, suited_gamma
from galaxy_gui.algorithms.classify.kernel_machines.inputs import prepared
from galaxy_gui.algorithms.classify.kernel_machines.model import KernelModel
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
# More equations take over a second, and go to a worker process, which Stop can kill.
# Past this, rounding reaches the fifth digit of the answers.
_WORST_CONDITION = 1e11
_QUICK_EQUATIONS = 3000


@dataclass(frozen=True, kw_only=True)
class GaussianProcess(Learner):
    name = "gaussian-process"
    title = mark("Gaussian process")
    summary = mark("A smooth curve through noisy numbers: rows that the kernel finds alike get like answers.")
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
    capabilities = Capabilities(categorical_class=False, numeric_class=True)
    rank = 77

    kernel: options.Kernel = "rbf"
    noise: Annotated[
        float,
        Option(
            mark("Noise"),
            mark("The deviation of the noise in the scaled class. Higher gives a smoother curve."),
            minimum=1e-8,
            maximum=1e9,
        ),
    ] = 0.3
    gamma: options.Gamma = None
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
        rows, weights = inputs.rows, data.weights
        gamma = self.gamma or suited_gamma(rows)
        function = KernelFunction(self.kernel, gamma, self.degree, float(self.lower_order), self.normalize_kernel)
        notes = rare_label_notes(data.schema, MOST_LABELS)
        if inputs.check_size(function) * weights.sum() > _WORST_CONDITION * self.noise**2:
            text = tr(
                "The kernel's values are so large beside the noise that rounding moves the answers, and WEKA's may "
                "differ. Scale the inputs, or raise the noise."
            )
            notes += (Note(text),)
        average = float(weights @ inputs.wanted / weights.sum())
        size = min(rows.shape) if self.kernel == "linear" else len(data)
        memory.require(24 * size**2)
        work = partial(_solution, function, rows, inputs.wanted - average, weights, self.noise**2)
        solution = in_process(work) if size > _QUICK_EQUATIONS else in_thread(work)
        if solution is None:
            raise DataError(tr("The noise is too low for these rows. Raise it, or scale the inputs."))
        fields = inputs.model_fields(function, np.arange(len(data) * (self.kernel != "linear")))
        if self.kernel == "linear":
            fields |= {"vectors": solution[np.newaxis], "row_ids": None}
        return GaussianProcessModel(
            **fields,
            notes=notes,
            coefficients=np.ones(1) if self.kernel == "linear" else solution,
            average=average,
            centre=inputs.centre,
            scale=inputs.scale,
        )


def _solution(function: KernelFunction, rows: Any, wanted: Floats, weights: Floats, variance: float) -> Floats | None:
    """Each row's coefficient; or, for the linear kernel, each column's weight. None if rounding swamps the noise."""
    from scipy.linalg import cho_factor, cho_solve

    # For the linear kernel, an equation for each column gives the same curve as one for each row.
    by_columns = function.kernel == "linear" and rows.shape[1] <= rows.shape[0]
    if by_columns:
        matrix, wanted = dense((rows.T * weights) @ rows), (weights * wanted) @ rows
    else:
        matrix = function.values(rows, rows, squares(rows))
    matrix[np.diag_indices(len(matrix))] += variance if by_columns else variance / weights
    try:
        found = cho_solve(cho_factor(matrix.T, overwrite_a=True), wanted)
    except (np.linalg.LinAlgError, ValueError):
        return None
    return np.asarray(found @ rows if function.kernel == "linear" and not by_columns else found)


@stored("gaussian-process-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class GaussianProcessModel(KernelModel):
    """It answers `centre` + `scale` × (`average` + the sum of coefficient × kernel).

    With the linear kernel its one vector holds the attributes' weights.
    """

    coefficients: Floats
    average: float
    centre: float
    scale: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.coefficients.shape != (self.size,) or not self.size or len(self.classes):
            raise ValueError("coefficients that do not fit the rows")

    def _sums(self, rows: Any) -> Floats:
        return self.kernel_values(rows) @ self.coefficients[:, np.newaxis] + self.average

    def _outputs(self, rows: Any) -> Floats:
        return self._by_strips(rows, lambda strip: self.centre + self.scale * self._sums(strip), self.size)

    @property
    def _weights(self) -> Floats:
        return np.asarray(self.coefficients @ self.matrix)

    def text(self) -> str:
        lines = [
            self.function.text(),
            sums.unscaling_text(self, self.centre, self.scale),
            tr("Average of the scaled class: {value}", value=short_number(self.average)),
        ]
        if self.kernel == "linear":
            lines += [
                sums.scaling_text(self),
                sums.sum_text(self.encoding.names(self.schema), self._weights, self.average),
            ]
        else:
            low, high = (short_number(end(self.coefficients)) for end in (np.min, np.max))
            lines.append(tr("The training rows' coefficients run from {low} to {high}.", low=low, high=high))
        return f"{tr('Gaussian process')}\n\n" + "\n".join(filter(None, lines))

    def views(self, data: Dataset) -> tuple[View, ...]:
        if self.kernel == "linear":
            return sums.weight_bars(self, "weights", tr("Weights"), self._weights), sums.fit_chart(self, data)
        return (sums.fit_chart(self, data),)

    def explain_row(self, row: Dataset) -> Working:
        cells, scores, heading = self.rows_of(row), self.scores(row), tr("The sum")
        if self.kernel == "linear":
            step = sums.attribute_sum(self, heading, dense(cells)[0], self._weights, self.average)
        else:
            step = sums.vector_sum(self, heading, self.kernel_values(cells)[0], self.coefficients, self.average)
        answer = sums.unscaled_answer(self, self.centre, self.scale, self._sums(cells)[0, 0], scores[0])
        return sums.row_working([step, answer], scores)
