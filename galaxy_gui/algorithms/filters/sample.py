"""A random part of the rows."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.rows import RowFilter, Seed
from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class Sample(RowFilter):
    name = "sample"
    title = mark("Sample rows")
    summary = mark("Keeps a random part of the rows, each at most once and in its place.")
    keywords = ("random", "subset", "resample", "subsample")
    rank = 52

    percent: Annotated[
        float,
        Option(
            mark("Percent"), mark("The share of rows to keep."), above=0, maximum=100, enabled_when={"rows": (None,)}
        ),
    ] = 50.0
    rows: Annotated[int | None, Option(mark("Rows"), mark("A number of rows, in place of a share."), minimum=1)] = None
    seed: Seed = 1

    def kept(self, data: Dataset) -> Mask:
        size = self.rows or max(math.floor(len(data) * self.percent / 100 + 0.5), 1)
        kept = np.zeros(len(data), bool)
        kept[np.random.default_rng(self.seed).choice(len(data), min(size, len(data)), False, shuffle=False)] = True
        return kept
