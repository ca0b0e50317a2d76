"""What naive Bayes learns, and how it scores rows."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.naive_bayes.estimates import KERNEL_WORK, Estimate, Estimates, LabelCounts, Product
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime.parallel import blocks, parallel_map

_BLOCK_CELLS, _BLOCK_ROWS = 2**17, 16_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Probabilities(Model):
    """The prior and the likelihoods. `classes` counts the class's labels, and `estimates` has one entry an input."""

    classes: LabelCounts
    estimates: Estimates

    def __post_init__(self) -> None:
        if not self.classes.fits(self.schema.target, 1):
            raise ValueError("counts that do not fit the class")
        if not (isinstance(self.estimates, Estimates) and self.estimates.schema is self.schema):
            object.__setattr__(self, "estimates", Estimates.of(self.schema, self.estimates, self.classes.laplace))

    @property
    def prior(self) -> Floats:
        return self.classes.probabilities[:, 0]

    def by_input(self, most: int | None = None) -> list[tuple[int, Estimate]]:
        return list(zip(self.schema.inputs[:most], self.estimates[:most], strict=True))

    def product(self, data: Dataset) -> Product:
        product = Product(self.prior, len(data))
        self.estimates.multiply(data, product)
        return product

    def scores(self, data: Dataset) -> Floats:
        scores = np.empty((len(data), len(self.prior)))

        def score(rows: slice) -> None:
            scores[rows] = self.product(data.part(rows)).shares(self.prior)

        work = len(self.prior) * (1 if self.estimates.kernels is None else KERNEL_WORK)
        parallel_map(score, blocks(len(data), min(_BLOCK_CELLS // work, _BLOCK_ROWS)))
        return scores
