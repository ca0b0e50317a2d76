"""Rounding numbers as at school."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import BlockRewriting
from galaxy_gui.algorithms.filters.common.scaling import NumericFilter
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Schema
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
class Rounding(BlockRewriting):
    decimals: int

    def rewrite(self, numbers: Rows, block: Array, schema: Schema) -> Array:
        return rounded(block, self.decimals)


def rounded(values: Array, decimals: int) -> Floats:
    made = np.empty(values.shape)
    _round(frozen(values, np.float64).ravel(), 10.0 ** abs(decimals), decimals, made.ravel())
    return made


@kernel
def _round(values: Floats, power: float, decimals: int, rounded: Floats) -> None:
    for place in range(len(values)):
        size = abs(values[place])
        units = np.floor(_shifted(size, power, decimals))
        # Comparing with the half as it would be typed takes 1.005 up, though its binary value is just below.
        units += size >= _shifted(units + 0.5, power, -decimals)
        signed = np.copysign(_shifted(units, power, -decimals), values[place]) + 0.0
        rounded[place] = signed if units < 1e15 else values[place]


@kernel
def _shifted(value: float, power: float, decimals: int) -> float:
    """A power of ten is exact and its inverse is not, so moving the point to the left divides."""
    return value * power if decimals >= 0 else value / power
