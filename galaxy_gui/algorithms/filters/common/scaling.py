"""Shifting and stretching numbers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, NumericAttributes
from galaxy_gui.algorithms.filters.common.columns import Pair, Rewriting
from galaxy_gui.algorithms.filters.common.moments import Moments, moments
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.parallel import each_column
from galaxy_gui.core.schema import Attribute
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
        lines = each_column(lambda name: self.line(moments(data.column(name), weights)), names, len(data))
        return Scaling(names=names, lines=np.array(lines, float).reshape(-1, 4))


@stored("scaling")
@dataclass(frozen=True, kw_only=True, eq=False)
class Scaling(Rewriting):
    lines: Floats

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        centre, spread, factor, start = self.lines[number].tolist()
        values = column - centre
        values /= spread
        if (factor, start) != (1, 0):
            values *= factor
            values += start
        return Attribute(attribute.name, role=attribute.role), values
