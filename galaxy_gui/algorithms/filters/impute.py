"""Filling in missing values."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.columns import BlockRewriting
from galaxy_gui.algorithms.filters.common.labels import with_label
from galaxy_gui.algorithms.statistics.moments import usable_moments
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import each_column
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Impute(AttributeFilter):
    name = "impute"
    title = mark("Fill in missing values")
    summary = mark("Fills gaps with the mean, the median, the most frequent value, or a label of their own.")
    keywords = ("missing", "replace", "mean", "median", "mode", "unknown")
    weka = (WekaName("weka.filters.unsupervised.attribute.ReplaceMissingValues"),)
    unsuitable = mark("“{name}” is free text, which has no usual value to fill in.")
    rank = 20

    method: Annotated[
        Literal["mean", "median", "mode", "unknown"],
        Option(mark("Fill with"), mark("Under mean and median, labels get the most frequent one: the mode.")),
    ] = "mean"
    label: Annotated[
        str, Option(mark("Label"), mark("What a missing label is called."), enabled_when={"method": ("unknown",)})
    ] = "unknown"

    @property
    def effect(self) -> Effect:
        return Effect.FIXED if self.method == "unknown" else Effect.LEARNED

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_categorical if self.method == "unknown" else attribute.kind is not Kind.TEXT

    def check(self, data: Dataset) -> None:
        for name in self.attributes if self.method == "unknown" and not self.invert else ():
            if not data.schema[name].is_coded:
                raise DataError(tr("“{name}” holds numbers, which cannot be filled with a label.", name=name))
        super().check(data)

    def fit(self, data: Dataset) -> Transform:
        names = self.chosen(data.schema)
        positions, fills = data.schema.positions(names), np.empty(len(names), object)
        averaged = ~data.schema.coded[positions] & (self.method == "mean")
        fills[averaged] = usable_moments(data, positions[averaged]).mean
        fills[~averaged] = each_column(lambda index: self._fill(data, index), positions[~averaged].tolist(), len(data))
        return Filling(names=names, fills=tuple(fills))

    def _fill(self, data: Dataset, index: int) -> float | str:
        """As in WEKA, a column with no value at all gets 0, or its first label."""
        attribute, column = data.schema[index], data.column(index)
        if attribute.is_coded:
            if self.method == "unknown" or not attribute.labels:
                return self.label
            return attribute.labels[data.label_weights(index).argmax()]
        values, counts = _tally(column, data.given_weights)
        if not len(values):
            return 0.0
        if self.method == "mode":
            return float(values[counts.argmax()])
        below = np.cumsum(counts)
        lower, upper = (values[np.searchsorted(below, below[-1] / 2, side)] for side in ("left", "right"))
        return float(lower / 2 + upper / 2)


def _tally(column: Floats, weights: Floats | None) -> tuple[Floats, Array]:
    """The distinct finite values in order, and the weight of each."""
    if weights is None:
        return np.unique(column[np.isfinite(column)], return_counts=True)
    counted = np.isfinite(column) & (weights > 0)
    values, codes = np.unique(column[counted], return_inverse=True)
    return values, np.bincount(codes, weights[counted])


@stored("filling")
@dataclass(frozen=True, kw_only=True, eq=False)
class Filling(BlockRewriting):
    fills: tuple[float | str, ...]

    def schema_after(self, schema: Schema, positions: Rows) -> Schema:
        labelled = [(int(positions[number]), fill) for number, fill in enumerate(self.fills) if isinstance(fill, str)]
        attributes = (with_label(schema[position], fill)[0] for position, fill in labelled)
        return schema.with_attributes((position for position, _ in labelled), attributes) if labelled else schema

    def rewrite(self, numbers: Rows, block: Array, schema: Schema) -> Array:
        missing = is_missing(block)
        if not missing.any():
            return block
        wanted = ((self.names[number], self.fills[number]) for number in numbers.tolist())
        fills = [schema[name].labels.index(fill) if isinstance(fill, str) else fill for name, fill in wanted]
        return np.where(missing, np.array(fills, block.dtype)[:, np.newaxis], block)
