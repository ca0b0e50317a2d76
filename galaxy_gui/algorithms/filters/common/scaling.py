"""Shifting and stretching numbers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, NumericAttributes
from galaxy_gui.algorithms.filters.common.moments import Moments, moments
from galaxy_gui.core.arrays import Floats, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.parallel import column_blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Kind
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
    def line(self, column: Moments) -> tuple[float, float, float, float]:
        """The a, b, c and d of (x - a) / b * c + d."""

    def fit(self, data: Dataset) -> Transform:
        names, weights = self.chosen(data.schema), data.weights

        def lines(some: Sequence[str]) -> list[tuple[float, float, float, float]]:
            return [self.line(moments(column, weights)) for column in data.matrix(some)]

        found = chain.from_iterable(parallel_map(lines, column_blocks(names, len(data))))
        return Scaling(names=names, lines=np.array(list(found), float).reshape(-1, 4))


@stored("scaling")
@dataclass(frozen=True, kw_only=True, eq=False)
class Scaling(Transform):
    """It works on many columns at a time, since wide data is scaled anew in every fold."""

    names: tuple[str, ...]
    lines: Floats

    def apply(self, data: Dataset) -> Dataset:
        def scaled(numbers: Sequence[int]) -> Floats:
            centre, spread, factor, start = self.lines[list(numbers)].T[..., np.newaxis]
            values = data.matrix([self.names[number] for number in numbers]) - centre
            values /= spread
            if np.any(factor != 1) or np.any(start):
                values *= factor
                values += start
            return frozen(values, np.float64)

        columns = chain.from_iterable(parallel_map(scaled, column_blocks(range(len(self.names)), len(data))))
        made = dict(zip(self.names, columns, strict=True))
        return data.with_columns(
            (_as_number(attribute), made[attribute.name]) if attribute.name in made else (attribute, data.column(index))
            for index, attribute in enumerate(data.schema)
        )


def _as_number(attribute: Attribute) -> Attribute:
    is_plain = attribute.kind is Kind.NUMERIC and attribute.scale is None
    return attribute if is_plain else Attribute(attribute.name, role=attribute.role)
