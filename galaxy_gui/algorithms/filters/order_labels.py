"""Putting labels in order."""

from dataclasses import dataclass, replace
from typing import Annotated

from galaxy_gui.algorithms.filters.common.choosing import OneCategorical, named_attribute
from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.algorithms.filters.common.labels import check_labels, codes_among
from galaxy_gui.core.capabilities import as_labels_fix
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Pair
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class OrderLabels(Filter):
    name = "order-labels"
    title = mark("Order labels")
    summary = mark("Puts an attribute's labels in the order that you give.")
    keywords = ("sort", "ordinal", "reorder")
    rank = 64
    effect = Effect.FIXED

    attribute: OneCategorical = ""
    labels: Annotated[tuple[str, ...], Option(mark("Labels"), mark("Lowest first. Those left out come last."))] = ()
    ordinal: Annotated[
        bool, Option(mark("The order has a meaning"), mark("Makes the attribute ordinal, as low, medium, high are."))
    ] = True

    def check(self, data: Dataset) -> None:
        attribute = named_attribute(self, self.attribute, data)
        check_labels(attribute, self.labels)
        if attribute.kind is Kind.TEXT:
            raise DataError(
                tr("“{name}” is free text, which has no order.", name=attribute.name), as_labels_fix(attribute)
            )

    def fit(self, data: Dataset) -> Transform:
        names = tuple(a.name for a in data.schema if a.name == self.attribute and a.is_categorical)
        return LabelOrder(names=names, first=self.labels, kind=Kind.ORDINAL if self.ordinal else Kind.NOMINAL)


@stored("label-order")
@dataclass(frozen=True, kw_only=True, eq=False)
class LabelOrder(Rewriting):
    first: tuple[str, ...]
    kind: Kind

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        labels = tuple(dict.fromkeys((*self.first, *attribute.labels)))
        return replace(attribute, kind=self.kind, labels=labels), codes_among(attribute.labels, labels)[column]
