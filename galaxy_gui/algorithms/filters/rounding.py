"""Rounding numbers as at school."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.algorithms.filters.common.scaling import NumericFilter
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Pair
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Round(NumericFilter):
    name = "round"
    title = mark("Round")
    summary = mark("Rounds numbers, with halves going away from zero: 25.5 becomes 26.")
    keywords = ("decimals", "integer")
    rank = 32

    decimals: Annotated[
        int, Option(mark("Decimals"), mark("0 gives whole numbers, and -1 gives tens."), minimum=-15, maximum=15)
    ] = 0

    @property
    def effect(self) -> Effect:
        return Effect.FIXED

    def suits(self, attribute: Attribute) -> bool:
        return attribute.kind is Kind.NUMERIC

    def fit(self, data: Dataset) -> Transform:
        return Rounding(names=self.chosen(data.schema), decimals=self.decimals)


@stored("rounding")
@dataclass(frozen=True, kw_only=True, eq=False)
class Rounding(Rewriting):
    decimals: int

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        rounded = np.empty(len(column))
        _round(column, 10.0 ** max(self.decimals, 0), 10.0 ** max(-self.decimals, 0), rounded)
        return attribute, rounded


@kernel
def _round(column: Floats, up: float, down: float, rounded: Floats) -> None:
    for row in range(len(column)):
        size = abs(column[row])
        units = np.floor(size * up / down)
        # Comparing with the half as it would be typed takes 1.005 up, though its binary value is just below.
        units += size >= (units + 0.5) * down / up
        rounded[row] = np.copysign(units * down / up, column[row]) + 0.0 if units < 1e15 else column[row]
