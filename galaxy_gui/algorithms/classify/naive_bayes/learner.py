"""Naive Bayes and its model."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.discretized import fit_discretized
from galaxy_gui.algorithms.classify.naive_bayes import pictures, working
from galaxy_gui.algorithms.classify.naive_bayes.estimates import Estimates, LabelCounts
from galaxy_gui.algorithms.classify.naive_bayes.kernels import DEVIATION
from galaxy_gui.algorithms.classify.naive_bayes.probabilities import Probabilities
from galaxy_gui.algorithms.statistics.moments import out_of_range
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

# Past these, a density would overflow the product, or lie below the least allowed in every class.
_LEAST_STEP, _MOST_DEVIATION = 1e-230, 1e70


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner):
    name = "naive-bayes"
    title = mark("Naive Bayes")
    summary = mark("Multiplies each attribute's evidence for a class, as if the attributes were independent.")
    keywords = ("Bayes", "probability", "Laplace", "Gaussian", "kernel density")
    weka = tuple(
        WekaName(
            f"weka.classifiers.bayes.{name}",
            switches={"-K": {"numbers": "kernels"}, "-D": {"numbers": "intervals"}, "-O": {}},
        )
        for name in ("NaiveBayes", "NaiveBayesUpdateable")
    )
    paper = (
        "George H. John and Pat Langley (1995). Estimating Continuous Distributions in Bayesian Classifiers. "
        "Eleventh Conference on Uncertainty in Artificial Intelligence, 338-345."
    )
    group = LearnerGroup.BAYES
    in_course = True
    rank = 20

    laplace: Annotated[
        float,
        Option(
            mark("Laplace smoothing"),
            mark("Added to every count, the class counts too. At 0, a label never seen in a class rules it out."),
            minimum=0,
            maximum=1e12,
        ),
    ] = 1.0
    numbers: Annotated[
        Literal["normal", "kernels", "intervals"],
        Option(
            mark("Numbers"),
            mark("One normal curve a class, a narrow curve at each value, or intervals cut where the class changes."),
        ),
    ] = "normal"

    def _fit(self, data: Dataset) -> Model:
        return fit_discretized(self._count, data) if self.numbers == "intervals" else self._count(data)

    def _count(self, data: Dataset) -> Model:
        classes = LabelCounts(class_weights(data)[:, np.newaxis], self.laplace)
        estimates = Estimates.fitted(data, self.laplace, with_kernels=self.numbers == "kernels")
        is_sound = (estimates.steps >= _LEAST_STEP) & (estimates.curves[:, DEVIATION] <= _MOST_DEVIATION).all(axis=1)
        if not is_sound.all():
            raise out_of_range(data.schema.names[data.schema.numeric_inputs[is_sound.argmin()]])
        return NaiveBayesModel(schema=data.schema, classes=classes, estimates=estimates)


@stored("naive-bayes")
@dataclass(frozen=True, kw_only=True, eq=False)
class NaiveBayesModel(Probabilities):
    """The probabilities, with their text, pictures and working."""

    def text(self) -> str:
        return pictures.text(self)

    def views(self, data: Dataset) -> tuple[View, ...]:
        return pictures.views(self)

    def explain(self, data: Dataset) -> Working:
        return working.of_model(self)

    def explain_row(self, row: Dataset) -> Working:
        return working.of_row(self, row)
