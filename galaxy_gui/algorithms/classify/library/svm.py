"""Support vector machines, for classes and numbers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines import options, smo_fit
from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction, dense, suited_gamma
from galaxy_gui.algorithms.classify.kernel_machines.gram import CACHE_BYTES
from galaxy_gui.algorithms.classify.kernel_machines.inputs import prepared
from galaxy_gui.algorithms.classify.kernel_machines.model import kept_rows
from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, Problem
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.library.svm_model import SvmModel
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import idle, only

_WITH_SMO = {"solver": ("smo",)}
_AS_WEKA = {"solver": "smo", "kernel": "linear"}
_FLAGS = {"-C": "cost", **options.FLAGS}
_OPTIMIZER = options.inner_scheme(
    WekaName(
        "RegSMOImproved",
        values={"-T": "tolerance", "-L": "epsilon", "-P": only(1e-12), "-W": only(1)},
        switches={"-V": {}},
    )
)
_CALIBRATOR = options.inner_scheme(
    WekaName("Logistic", values={"-R": only(1e-8), "-M": only(-1), "-num-decimal-places": idle(int)})
)


@dataclass(frozen=True, kw_only=True)
class SupportVectorMachine(LibraryLearner):
    name = "svm"
    title = mark("Support vector machine")
    summary = mark("The boundary with the widest margin, bent by a kernel. Slow past some tens of thousands of rows.")
    keywords = ("SVM", "SVR", "kernel", "margin", "libsvm")
    weka = (
        WekaName(
            "weka.classifiers.functions.SMO",
            defaults=_AS_WEKA,
            values=_FLAGS
            | {"-L": "tolerance", "-W": "seed", "-P": only(1e-12), "-V": only(-1), "-calibrator": _CALIBRATOR},
            switches={"-M": {"calibrate": True}},
        ),
        WekaName(
            "weka.classifiers.functions.SMOreg",
            defaults=_AS_WEKA | {"epsilon": 0.001},
            values=_FLAGS | {"-I": _OPTIMIZER},
        ),
    )
    paper = (
        "S. S. Keerthi, S. K. Shevade, C. Bhattacharyya and K. R. K. Murthy (2001). Improvements to Platt's SMO "
        "Algorithm for SVM Classifier Design. Neural Computation 13(3), 637-649. For numbers: S. K. Shevade and others "
        "(1999). Improvements to the SMO Algorithm for SVM Regression."
    )
    group = LearnerGroup.FUNCTIONS
    rank = 75

    kernel: options.Kernel = "rbf"
    cost: Annotated[
        float, Option(mark("Cost C"), mark("The price of a row inside the margin. Higher fits more closely."), above=0)
    ] = 1.0
    gamma: options.Gamma = None
    degree: options.Degree = 2
    lower_order: options.LowerOrder = True
    epsilon: Annotated[
        float,
        Option(
            mark("Epsilon"),
            mark("For a numeric class: errors under this are free. It is measured on the scaled class."),
            minimum=0,
            advanced=True,
        ),
    ] = 0.1
    solver: Annotated[
        Literal["libsvm", "smo"],
        Option(
            mark("Solver"),
            mark("libsvm works on standardised inputs. smo prepares the inputs, solves and votes as WEKA does."),
            advanced=True,
        ),
    ] = "libsvm"
    scaling: Annotated[options.Scaling, replace(options.SCALING, enabled_when=_WITH_SMO)] = "normalize"
    normalize_kernel: Annotated[
        bool, replace(options.NORMALIZE_KERNEL, enabled_when={"kernel": ("polynomial",), **_WITH_SMO})
    ] = False
    calibrate: Annotated[
        bool,
        Option(
            mark("Calibrate"),
            mark("Fit a logistic curve to each pair's margins, to give probabilities in place of votes."),
            advanced=True,
            enabled_when=_WITH_SMO,
        ),
    ] = False
    tolerance: Annotated[
        float,
        Option(
            mark("Tolerance"),
            mark("How near the best answer the solver must come."),
            minimum=1e-9,
            below=1,
            advanced=True,
        ),
    ] = 0.001
    seed: Annotated[
        int, Option(mark("Seed"), mark("Settles the random choices."), advanced=True, enabled_when=_WITH_SMO)
    ] = 1

    @property
    def uses_row_order(self) -> bool:
        return self.solver == "smo"

    @property
    def takes_sparse(self) -> bool:  # type: ignore[override]
        # Of libsvm's kernels, only the polynomial one changes its answers if the columns are not centred.
        return self.scaling != "standardize" if self.solver == "smo" else self.kernel != "polynomial"

    def _coded_fit(self, data: Dataset) -> Model:
        if self.solver == "libsvm":
            return super()._coded_fit(data)
        inputs = prepared(data, self.scaling)
        if constant := inputs.constant_model(self.title):
            return constant
        function = KernelFunction(
            self.kernel,
            self.gamma or suited_gamma(inputs.rows),
            self.degree,
            float(self.lower_order),
            self.normalize_kernel,
        )
        settings = smo_fit.Settings(function, self.cost, self.tolerance, self.epsilon, self.seed, self.calibrate)
        return smo_fit.fit(inputs, settings)

    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        return self._stoppably(problem, examples, partial(self._solve, examples, coding))

    def _solve(self, examples: Examples, coding: Coding) -> Model:
        from sklearn.svm import SVC, SVR

        rows = examples.rows
        gamma = self.gamma or suited_gamma(rows, is_centred=True)
        if not isinstance(rows, np.ndarray):
            rows = rows.sorted_indices()
            rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        kernel = "poly" if self.kernel == "polynomial" else self.kernel
        shared = {"kernel": kernel, "C": self.cost, "gamma": gamma, "degree": self.degree, "tol": self.tolerance}
        shared["coef0"] = float(self.lower_order)
        fitted = SVC(**shared) if len(coding.classes) else SVR(**shared, epsilon=self.epsilon)
        fitted.fit(rows, examples.wanted, sample_weight=examples.weights)
        return SvmModel(
            schema=coding.schema,
            encoding=coding.encoding,
            classes=coding.classes,
            kernel=self.kernel,
            gamma=gamma,
            degree=self.degree,
            offset=float(self.lower_order),
            row_ids=examples.row_ids[fitted.support_],
            vectors=kept_rows(rows[fitted.support_]),
            sizes=fitted.n_support_.astype(np.int64),
            coefficients=dense(fitted.dual_coef_),
            intercepts=fitted.intercept_,
            mean=coding.mean,
            scale=coding.scale,
        )

    def _seconds(self, problem: Problem) -> float:
        return 7e-10 * problem.rows**2 * (problem.width + 20)

    def _most_seconds(self, problem: Problem) -> float:
        stiffness = 1.0 if self.kernel == "rbf" else 3 * max(self.gamma or 1, 1) ** self.degree
        return self._seconds(problem) * max(self.cost * stiffness, 1)

    def _bytes(self, problem: Problem) -> float:
        """The cache, a copy of the support vectors, and their coefficients."""
        return min(4 * problem.rows**2, CACHE_BYTES) + 8 * problem.rows * (problem.width + problem.classes)
