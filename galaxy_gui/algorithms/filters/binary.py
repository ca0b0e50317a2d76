"""Two labels as two numbers."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, CategoricalAttributes
from galaxy_gui.algorithms.filters.common.coding import NOT_LABELS, Coding, indicators, number_for_no
from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.algorithms.filters.common.labels import check_labels, codes_among
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.sparse import dense
from galaxy_gui.core.data.spelling import YES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Pair
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Binary(AttributeFilter):
    name = "binary"
    title = mark("Code as 0/1 or -1/1")
    summary = mark("Turns an attribute with two labels, the class included, into one numeric column.")
    keywords = ("binary", "encode", "bipolar", "indicator")
    unsuitable = NOT_LABELS
    rank = 41
    effect = Effect.FIXED

    attributes: CategoricalAttributes = ()
    coding: Coding = "0/1"
    positive: Annotated[
        str,
        Option(mark("Label that is 1"), mark("If empty, a label such as yes or true, or else the second of the two.")),
    ] = ""

    def suits(self, attribute: Attribute) -> bool:
        return attribute.is_categorical

    def _is_default(self, attribute: Attribute) -> bool:
        fits = self.positive in attribute.labels if self.positive else len(attribute.labels) == 2
        return fits and attribute.is_input

    def check(self, data: Dataset) -> None:
        super().check(data)
        for attribute in map(data.schema.__getitem__, self.chosen(data.schema)):
            if self.positive:
                check_labels(attribute, [self.positive])
            elif len(attribute.labels) != 2:
                message = tr("“{name}” does not have two labels. Say which label is 1.", name=attribute.name)
                raise DataError(message)

    def fit(self, data: Dataset) -> Transform:
        names = self.chosen(data.schema)
        positives = tuple(self.positive or _positive(data.schema[name].labels) for name in names)
        return BinaryCoding(names=names, positives=positives, no=number_for_no(self.coding))


def _positive(labels: tuple[str, ...]) -> str:
    return next((label for label in labels if label.casefold() in YES), labels[-1] if labels else "")


@stored("binary-coding")
@dataclass(frozen=True, kw_only=True, eq=False)
class BinaryCoding(Rewriting):
    positives: tuple[str, ...]
    no: float

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        (values,) = indicators(column, codes_among([self.positives[number]], attribute.labels)[:1], self.no)
        return Attribute(attribute.name, role=attribute.role), dense(values)
