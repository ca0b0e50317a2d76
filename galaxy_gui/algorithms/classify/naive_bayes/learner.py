"""Naive Bayes and its model."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.naive_bayes import pictures, working
from galaxy_gui.algorithms.classify.naive_bayes.estimates import Estimate, LabelCounts, NormalCurves, Product
from galaxy_gui.algorithms.classify.tallies import Tallies, each_tallies
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.parallel import blocks, column_blocks, parallel_map
from galaxy_gui.core.priors import class_weights
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

_BLOCK_CELLS = 2**17


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Learner):
    name = "naive-bayes"
    title = mark("Naive Bayes")
    summary = mark("Multiplies each attribute's evidence for a class, as if the attributes were independent.")
    keywords = ("Bayes", "probability", "Laplace", "Gaussian")
    weka = (WekaName("weka.classifiers.bayes.NaiveBayes", switches={"-O": {}}),)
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

    def _fit(self, data: Dataset) -> Model:
        return NaiveBayesModel(
            schema=data.schema,
            classes=LabelCounts(class_weights(data)[:, np.newaxis], self.laplace),
            estimates=tuple(each_tallies(lambda tallies: self._estimates(tallies, data.schema), data)),
        )

    def _estimates(self, tallies: Tallies, schema: Schema) -> list[Estimate]:
        class_count = len(schema.target.labels)
        estimates: list[Estimate] = [*NormalCurves.of_each(tallies, class_count)]
        for place, index in enumerate(tallies.attributes):
            if (attribute := schema[index]).is_coded:
                counts = tallies.at(place).table(len(attribute.labels), class_count)[:-1]
                estimates[place] = LabelCounts(counts, self.laplace)
        return estimates


@stored("naive-bayes")
@dataclass(frozen=True, kw_only=True, eq=False)
class NaiveBayesModel(Model):
    """`classes` counts the class's own labels, in one column. `estimates` has one entry an input."""

    classes: LabelCounts
    estimates: tuple[Estimate, ...]

    def __post_init__(self) -> None:
        count = len(self.schema.target.labels)
        sound = (estimate.fits(self.schema[index], count) for index, estimate in self.by_input())
        if not (self.classes.fits(self.schema.target, 1) and all(sound)):
            raise ValueError("estimates that do not fit the attributes")

    @property
    def prior(self) -> Floats:
        return self.classes.probabilities[:, 0]

    def by_input(self) -> list[tuple[int, Estimate]]:
        return list(zip(self.schema.inputs, self.estimates, strict=True))

    def product(self, data: Dataset, rows: slice) -> Product:
        product = Product(self.prior, rows.stop - rows.start)
        for batch in column_blocks(self.by_input(), product.digits.size):
            jobs.checkpoint()
            for index, estimate in batch:
                estimate.multiply(data.column(index)[rows], product)
        return product

    def scores(self, data: Dataset) -> Floats:
        scores = np.empty((len(data), len(self.prior)))

        def score(rows: slice) -> None:
            scores[rows] = self.product(data, rows).shares(self.prior)

        parallel_map(score, blocks(len(data), _BLOCK_CELLS // len(self.prior)))
        return scores

    def text(self) -> str:
        return pictures.text(self)

    def views(self, data: Dataset) -> tuple[View, ...]:
        return pictures.views(self)

    def explain(self, data: Dataset) -> Working:
        return working.of_model(self)

    def explain_row(self, row: Dataset) -> Working:
        return working.of_row(self, row)
