"""A column for each label."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, CategoricalAttributes, weka_filter
from galaxy_gui.algorithms.filters.common.coding import NOT_LABELS, Coding, indicators, number_for_no
from galaxy_gui.algorithms.filters.common.columns import Expanding, check_growth, new_attributes
from galaxy_gui.algorithms.filters.common.labels import codes_among
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.sparse import Values
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.core.specs.spec_text import quoted
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class OneHot(AttributeFilter):
    name = "one-hot"
    title = mark("One-hot coding")
    summary = mark("Gives each label a numeric column of its own, which is 1 in the rows that have the label.")
    keywords = ("dummy", "indicator", "binary", "encode")
    weka = (
        weka_filter(
            "unsupervised.attribute.NominalToBinary", {"split_pairs": False}, switches={"-A": {"split_pairs": True}}
        ),
    )
    unsuitable = NOT_LABELS
    rank = 40
    # The labels come from the attribute's declaration, not from the rows.
    effect = Effect.FIXED

    attributes: CategoricalAttributes = ()
    coding: Coding = "0/1"
    split_pairs: Annotated[
        bool,
        Option(
            mark("Two columns for two labels"), mark("If off, such an attribute gets a column for its second only.")
        ),
    ] = True

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_categorical and attribute.role is not Role.CLASS

    def check(self, data: Dataset) -> None:
        for name in () if self.invert else self.attributes:
            if data.schema[name].role is Role.CLASS and data.schema[name].is_categorical:
                fix = Fix(tr("Code it as 0 and 1"), f"binary attributes={quoted(name)}")
                raise DataError(tr("The class, “{name}”, must stay one column.", name=name), fix)
        super().check(data)
        widths = {name: len(self._labels(data.schema[name])) for name in self.chosen(data.schema)}
        # A row has one cell that is not 0, or else a gap in every column.
        cells = sum(len(data) + width * int(data.missing(name).sum()) for name, width in widths.items())
        advice = tr("Leave out the attributes with the most labels, or merge labels.")
        check_growth(sum(widths.values()), len(data), advice, cells)

    def _labels(self, attribute: Attribute) -> tuple[str, ...]:
        return attribute.labels if self.split_pairs or len(attribute.labels) != 2 else attribute.labels[1:]

    def fit(self, data: Dataset) -> Transform:
        names = self.chosen(data.schema)
        sources = [data.schema[name] for name in names]
        groups = [[Attribute(f"{a.name}={label}", role=a.role) for label in self._labels(a)] for a in sources]
        labels, no = tuple(map(self._labels, sources)), number_for_no(self.coding)
        return Indicators(names=names, made=new_attributes(groups, data), labels=labels, no=no)


@stored("indicators")
@dataclass(frozen=True, kw_only=True, eq=False)
class Indicators(Expanding):
    labels: tuple[tuple[str, ...], ...]
    no: float

    def expand(self, number: int, attribute: Attribute, column: Array) -> Iterator[Values]:
        return indicators(column, codes_among(self.labels[number], attribute.labels)[:-1], self.no)
