"""Giving every class the same say in training."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.classes import Balancing
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.algorithms.filters.common.draws import draw_distinct
from galaxy_gui.algorithms.filters.common.rows import ChosenRows, Seed, check_added_rows, numpy_random, rows_by_class
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats, Rows, code_totals
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom

_LIMITED = {"method": ("limit",)}


@dataclass(frozen=True, kw_only=True)
class Balance(Balancing):
    name = "balance"
    title = mark("Balance classes")
    summary = mark("Makes the classes equally large in the training rows. Test rows stay as they are.")
    keywords = ("oversample", "undersample", "imbalanced", "resample", "weights", "spread")
    weka = (
        WekaName("weka.filters.supervised.instance.ClassBalancer", {"method": "weights"}),
        WekaName(
            "weka.filters.supervised.instance.SpreadSubsample",
            {"method": "limit", "ratio": None},
            values={
                "-M": lambda text: {"ratio": float(text) or None},
                "-X": lambda text: {"most": int(min(float(text), 2**62)) or None},
                "-S": "seed",
            },
            switches={"-W": {"keep_weight": True}},
        ),
    )
    rank = 53

    method: Annotated[
        Literal["oversample", "undersample", "weights", "limit"],
        Option(
            mark("Method"),
            mark("Repeat rows of the small classes, drop rows of the large, weight the rows, or drop down to a limit."),
        ),
    ] = "oversample"
    ratio: Annotated[
        float | None,
        Option(
            mark("Largest ratio"),
            mark("No class keeps more than this many times the rows of the smallest."),
            minimum=1,
            enabled_when=_LIMITED,
        ),
    ] = 2.0
    most: Annotated[
        int | None,
        Option(mark("Most rows"), mark("No class keeps more rows than this."), minimum=1, enabled_when=_LIMITED),
    ] = None
    keep_weight: Annotated[
        bool,
        Option(
            mark("Keep each class's weight"),
            mark("The rows that stay share the weight of their whole class."),
            advanced=True,
            enabled_when=_LIMITED,
        ),
    ] = False
    seed: Seed = 1

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.method == "oversample":
            counts = code_totals(data.target, 1)
            added = int(counts.max() * np.count_nonzero(counts) - counts.sum())
            check_added_rows(data, added, tr("Balance by weights or by undersampling instead."))

    def fit(self, data: Dataset) -> Transform:
        if not data.schema.has_classes or not class_weights(data).any():
            return Unchanged()
        if self.method == "weights":
            return ChosenRows(rows=np.arange(len(data)), weights=_equal_weights(data))
        return self._limited(data) if self.method == "limit" else ChosenRows(rows=self._drawn(data))

    def _limited(self, data: Dataset) -> Transform:
        """Class by class, in the order drawn. Rows without a class stay, at the end."""
        random, (unlabelled, groups) = JavaRandom(self.seed), rows_by_class(data)
        limit = min(self.most or len(data), min(map(len, groups)) * (self.ratio or len(data)))
        parts, weights = [], []
        for group in groups:
            drawn = np.empty(int(min(len(group), limit)), np.int64)
            draw_distinct(random.state, len(group), drawn)
            parts.append(group[drawn])
            weights.append(np.full(len(drawn), data.weights[group].sum() / len(drawn)))
        shared = np.concatenate([*weights, data.weights[unlabelled]]) if self.keep_weight else None
        return ChosenRows(rows=np.concatenate([*parts, unlabelled]), weights=shared)

    def _drawn(self, data: Dataset) -> Rows:
        """Rows without a class stay. Oversampling repeats a class whole as often as fits, and draws the rest."""
        random, (_, groups) = numpy_random(self.seed), rows_by_class(data)
        size = (max if self.method == "oversample" else min)(map(len, groups))
        copies = np.ones(len(data), np.int64)
        for group in groups:
            copies[group] = size // len(group)
            copies[random.choice(group, size % len(group), replace=False, shuffle=False)] += 1
        return np.repeat(np.arange(len(data)), copies)


def _equal_weights(data: Dataset) -> Floats:
    """The total weight stays what it was."""
    totals = class_weights(data)
    factors = np.divide(totals.sum() / np.count_nonzero(totals), totals, np.ones(len(totals)), where=totals > 0)
    return data.weights * np.append(factors, 1)[data.target]
