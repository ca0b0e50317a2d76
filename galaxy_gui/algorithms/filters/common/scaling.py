"""Shifting and stretching numbers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, NumericAttributes
from galaxy_gui.algorithms.filters.common.columns import BlockRewriting
from galaxy_gui.algorithms.statistics.moments import Moments, usable_moments
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class NumericFilter(AttributeFilter, ABC):
    """For numbers and dates."""

    unsuitable = mark("{title} works on numbers, and “{name}” holds none.")

    attributes: NumericAttributes = ()

    @property
    def effect(self) -> Effect:
        return Effect.LEARNED

    def suits(self, attribute: Attribute) -> bool:
        return not attribute.is_coded


@dataclass(frozen=True, kw_only=True)
class Scaler(NumericFilter, ABC):
    @abstractmethod
    def lines(self, columns: Moments[Floats]) -> tuple[Floats | float, ...]:
        """The a, b, c and d of (x - a) / b * c + d. A b of 0 counts as 1."""

    def fit(self, data: Dataset) -> Transform:
        names = self.chosen(data.schema)
        lines = np.column_stack(np.broadcast_arrays(*self.lines(usable_moments(data, data.schema.positions(names)))))
        lines[lines[:, 1] == 0, 1] = 1
        return Scaling(names=names, lines=lines)


@stored("scaling")
@dataclass(frozen=True, kw_only=True, eq=False)
class Scaling(BlockRewriting):
    lines: Floats

    def schema_after(self, schema: Schema, positions: Rows) -> Schema:
        changed = positions[~schema.derived(_are_plain_numbers)[positions]].tolist()
        if not changed:
            return schema
        return schema.with_attributes(changed, (Attribute(schema[at].name, role=schema[at].role) for at in changed))

    def rewrite(self, numbers: Rows, block: Array, schema: Schema) -> Array:
        centre, spread, factor, start = self.lines[numbers].T[..., np.newaxis]
        with np.errstate(over="ignore", invalid="ignore"):
            values = block - centre
            values /= spread
            if np.any(factor != 1) or np.any(start):
                values *= factor
                values += start
        return values


def _are_plain_numbers(schema: Schema) -> Mask:
    numeric = Kind.NUMERIC
    return np.array([each.kind is numeric and each.scale is None and not each.is_time for each in schema], bool)
