"""Scaling numbers to a range."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.scaling import Scaler
from galaxy_gui.algorithms.statistics.moments import Moments
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.sparse import Values, compact, entries
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Normalize(Scaler):
    name = "normalize"
    title = mark("Normalize")
    summary = mark("Scales numbers so that they run from 0 to 1, or over another range.")
    keywords = ("scale", "min-max", "range", "unit length", "norm")
    # Both are Normalize for short, which means the later one.
    weka = (
        WekaName("weka.filters.unsupervised.instance.Normalize", {"each": "row"}, {"-N": "width", "-L": "power"}),
        WekaName("weka.filters.unsupervised.attribute.Normalize", values={"-S": "width", "-T": "low"}),
    )
    rank = 30

    each: Annotated[
        Literal["attribute", "row"],
        Option(mark("Scale each"), mark("A row is scaled so that its length, as a vector, equals the width.")),
    ] = "attribute"
    low: Annotated[
        float,
        Option(mark("Lowest value"), mark("Where the smallest value goes."), enabled_when={"each": ("attribute",)}),
    ] = 0.0
    width: Annotated[float, Option(mark("Width"), mark("From -1 with a width of 2 gives -1 to 1."), above=0)] = 1.0
    power: Annotated[
        float,
        Option(
            mark("Norm"),
            mark("2 measures a row's Euclidean length, and 1 the sum of its absolute values."),
            minimum=0.1,
            enabled_when={"each": ("row",)},
        ),
    ] = 2.0

    @property
    def effect(self) -> Effect:
        return Effect.FIXED if self.each == "row" else Effect.LEARNED

    def fit(self, data: Dataset) -> Transform:
        if self.each == "row":
            return RowScaling(names=self.chosen(data.schema), length=self.width, power=self.power)
        return super().fit(data)

    def lines(self, columns: Moments[Floats]) -> tuple[Floats | float, ...]:
        return columns.low, columns.high - columns.low, self.width, self.low


@stored("row-scaling")
@dataclass(frozen=True, kw_only=True, eq=False)
class RowScaling(Transform):
    """Missing and infinite values add nothing to a row's length, and a row of zeros stays as it is."""

    names: tuple[str, ...]
    length: float
    power: float

    def apply(self, data: Dataset) -> Dataset:
        positions = data.schema.positions(self.names).tolist()
        # Sizes are taken relative to the row's largest, so that no power overflows.
        largest, totals = np.zeros(len(data)), np.zeros(len(data))
        for rows, values in _entries(data, positions):
            largest[rows] = np.maximum(largest[rows], _sizes(values))
        largest[largest == 0] = 1
        for rows, values in _entries(data, positions):
            totals[rows] += (_sizes(values) / largest[rows]) ** self.power
        factors = self.length / np.where(totals > 0, totals, 1) ** (1 / self.power)
        changed: list[Values] = []
        for rows, values in _entries(data, positions):
            scaled = values / largest[rows] * factors[rows]
            changed.append(scaled if isinstance(rows, slice) else compact(len(data), rows, scaled))
        plain = (Attribute(name, role=data.schema[name].role) for name in self.names)
        return data.with_values(zip(positions, changed, strict=True), data.schema.with_attributes(positions, plain))

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return outputs if outputs.isdisjoint(self.names) else outputs.union(self.names)


def _entries(data: Dataset, positions: list[int]) -> Iterator[tuple[Array | slice, Floats]]:
    """Each column's rows and their values. A sparse column leaves out its zeros."""
    for position in positions:
        jobs.checkpoint()
        yield entries(data.held(position), 0) if data.is_sparse[position] else (slice(None), data.column(position))


def _sizes(values: Floats) -> Floats:
    return np.where(np.isfinite(values), np.abs(values), 0)
