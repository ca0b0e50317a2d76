"""Wrong labels on purpose, to see how a learner copes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import OneAttributeFilter
from galaxy_gui.algorithms.filters.common.coding import NOT_LABELS
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.algorithms.filters.common.draws import draw_others, swap_with
from galaxy_gui.algorithms.filters.common.rows import Seed
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Codes, Rows
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class AddNoise(OneAttributeFilter):
    name = "add-noise"
    title = mark("Add noise")
    summary = mark("Gives some rows another label, at random. New rows and a test file stay as they are.")
    keywords = ("corrupt", "flip", "random", "robustness")
    weka = (
        WekaName(
            "weka.filters.unsupervised.attribute.AddNoise",
            {"position": "last"},
            values={"-C": "position", "-P": "percent", "-S": "seed"},
            switches={"-M": {"missing": True}},
        ),
    )
    rank = 58
    # Like a choice of rows, it makes another data set, and is never replayed.
    effect = Effect.ROWS

    percent: Annotated[
        float, Option(mark("Percent"), mark("The share of each label's rows to change."), minimum=0, maximum=100)
    ] = 10.0
    missing: Annotated[
        bool, Option(mark("Missing too"), mark("A missing value counts as one more label."), advanced=True)
    ] = False
    seed: Seed = 1

    def check(self, data: Dataset) -> None:
        attribute = self.checked_attribute(data)
        if not attribute.is_categorical:
            raise DataError(tr(NOT_LABELS, title=tr(self.title), name=attribute.name))
        if len(attribute.labels) + self.missing < 2:
            raise DataError(tr("“{name}” has no other label to change to.", name=attribute.name))

    def fit(self, data: Dataset) -> Transform:
        attribute = self.chosen(data.schema)
        if attribute is None or not attribute.is_categorical or len(attribute.labels) + self.missing < 2:
            return Unchanged()
        gap = len(attribute.labels)
        codes = np.where(data.missing(attribute.name), gap, data.column(attribute.name)).astype(np.int64)
        rows = self._chosen_rows(codes)
        rows = rows if self.missing else rows[codes[rows] != gap]
        if gap == 2:
            # Two labels swap, and only a missing value takes a draw.
            swapped, rows = rows[codes[rows] != gap], rows[codes[rows] == gap]
            codes[swapped] ^= 1
        drawn = codes[rows]
        draw_others(JavaRandom(self.seed).state, gap + self.missing, drawn)
        codes[rows] = drawn
        return NoisyLabels(name=attribute.name, codes=np.where(codes == gap, MISSING_CODE, codes).astype(np.int32))

    def _chosen_rows(self, codes: Rows) -> Rows:
        """In a random order, the first rows of each label."""
        order = np.arange(len(codes))
        swap_with(order, (JavaRandom(self.seed).doubles(len(codes)) * order[::-1]).astype(np.int64))
        counts, by_label = np.bincount(codes), np.argsort(codes[order], kind="stable")
        ranks = np.arange(len(codes)) - np.repeat(np.cumsum(counts) - counts, counts)
        return order[np.sort(by_label[ranks < np.repeat(np.floor(counts * (self.percent / 100) + 0.5), counts)])]


@stored("noisy-labels")
@dataclass(frozen=True, kw_only=True, eq=False)
class NoisyLabels(Transform):
    """A column for the data that it was fitted on. Never replayed."""

    name: str
    codes: Codes

    def apply(self, data: Dataset) -> Dataset:
        return data.with_values([(data.schema.index(self.name), self.codes)])
