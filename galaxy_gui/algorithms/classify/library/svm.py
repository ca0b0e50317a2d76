"""Support vector machines, for classes and numbers."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from galaxy_gui.algorithms.classify.library.adapter import LibraryLearner, Task
from galaxy_gui.algorithms.classify.library.model import LibraryModel
from galaxy_gui.algorithms.classify.library.vetting import MAX_DEGREE
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.i18n import joined, mark, tr, tr_n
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

    def _estimator(self, task: Task) -> Any:
        from sklearn.svm import SVC, SVR

        kernel = "poly" if self.kernel == "polynomial" else self.kernel
        shared = {"kernel": kernel, "C": self.cost, "gamma": self.gamma or "scale", "degree": self.degree, "coef0": 1.0}
        return SVC(**shared) if task.classes else SVR(**shared, epsilon=self.epsilon)

    def _seconds(self, task: Task) -> float:
        return 7e-10 * task.rows**2 * (task.width + 20)

    def _most_seconds(self, task: Task) -> float:
        stiffness = 1.0 if self.kernel == "rbf" else 3 * max(self.gamma or 1, 1) ** self.degree
        return self._seconds(task) * max(self.cost * stiffness, 1)

    def _bytes(self, task: Task) -> float:
        """The cache, a copy of the support vectors, and their coefficients."""
        return min(4 * task.rows**2, _CACHE_BYTES) + 8 * task.rows * (task.width + task.classes)

    def _described(self, model: LibraryModel, live: Any) -> LibraryModel:
        count = len(live.support_)
        remark = tr_n(
            "{n} support vector, with the {kernel} kernel.",
            "{n} support vectors, with the {kernel} kernel.",
            count,
            kernel=tr(self.kernel),
        )
        if len(model.classes):
            caveat = tr("Its probabilities come from the margins. They rank rows, but are not calibrated.")
            remark = joined("\n", [remark, caveat])
        return replace(model, figures={"support_vectors": count}, remark=remark)
