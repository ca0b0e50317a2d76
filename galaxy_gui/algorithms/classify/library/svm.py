"""Support vector machines, for classes and numbers."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, Problem
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.library.svm_model import MAX_DEGREE, SvmModel
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Model
from galaxy_gui.core.options import Option

# scikit-learn's own size for the cache of kernel values.
_CACHE_BYTES = 200 << 20


@dataclass(frozen=True, kw_only=True)
class SupportVectorMachine(LibraryLearner):
    name = "svm"
    title = mark("Support vector machine")
    summary = mark("The boundary with the widest margin, bent by a kernel. Slow past some tens of thousands of rows.")
    keywords = ("SVM", "SVR", "kernel", "margin", "libsvm")
    weka = tuple(
        WekaName(f"weka.classifiers.functions.{name}", defaults={"kernel": "linear"}, values={"-C": "cost"})
        for name in ("SMO", "SMOreg")
    )
    rank = 75

    kernel: Annotated[
        Literal["rbf", "linear", "polynomial"],
        Option(mark("Kernel"), mark("Linear gives a flat boundary; the others give curved ones.")),
    ] = "rbf"
    cost: Annotated[
        float, Option(mark("Cost C"), mark("The price of a row inside the margin. Higher fits more closely."), above=0)
    ] = 1.0
    gamma: Annotated[
        float | None,
        Option(
            mark("Gamma"),
            mark("Higher makes each row's influence more local. With none, it suits the inputs' spread."),
            automatic=True,
            above=0,
            enabled_when={"kernel": ("rbf", "polynomial")},
        ),
    ] = None
    degree: Annotated[
        int,
        Option(
            mark("Degree"),
            mark("The polynomial's degree."),
            minimum=1,
            maximum=MAX_DEGREE,
            enabled_when={"kernel": ("polynomial",)},
        ),
    ] = 2
    epsilon: Annotated[
        float,
        Option(
            mark("Epsilon"),
            mark("For a numeric class: errors under this many deviations are free."),
            minimum=0,
            advanced=True,
        ),
    ] = 0.1

    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        return self._stoppably(problem, examples, partial(self._solve, examples, coding))

    def _solve(self, examples: Examples, coding: Coding) -> Model:
        from sklearn.svm import SVC, SVR

        gamma = self.gamma or 1 / (examples.rows.shape[1] * float(examples.rows.var()) or 1)
        kernel = "poly" if self.kernel == "polynomial" else self.kernel
        shared = {"kernel": kernel, "C": self.cost, "gamma": gamma, "degree": self.degree, "coef0": 1.0}
        fitted = SVC(**shared) if len(coding.classes) else SVR(**shared, epsilon=self.epsilon)
        fitted.fit(examples.rows, examples.wanted, sample_weight=examples.weights)
        return SvmModel(
            schema=coding.schema,
            encoding=coding.encoding,
            classes=coding.classes,
            kernel=self.kernel,
            gamma=gamma,
            degree=self.degree,
            vectors=fitted.support_vectors_,
            sizes=fitted.n_support_.astype(np.int64),
            coefficients=fitted.dual_coef_,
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
        return min(4 * problem.rows**2, _CACHE_BYTES) + 8 * problem.rows * (problem.width + problem.classes)
