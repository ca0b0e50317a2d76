"""Removing attributes, and changing their order."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import (
    AttributeFilter,
    NamedAttributes,
    listed_positions,
    weka_filter,
)
from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import code_totals
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Role, Schema
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Remove(AttributeFilter):
    name = "remove"
    title = mark("Remove attributes")
    summary = mark("Takes attributes out of the data.")
    keywords = ("delete", "drop", "column")
    weka = (weka_filter("unsupervised.attribute.Remove", switches={"-V": {"invert": True, "as_listed": True}}),)
    needs_choice = True
    positions_reach_class = True
    rank = 60
    effect = Effect.FIXED

    attributes: NamedAttributes = ()
    as_listed: Annotated[
        bool,
        Option(
            mark("In the order given"),
            mark("The attributes that stay take the order in which they were chosen."),
            advanced=True,
            enabled_when={"invert": (True,)},
        ),
    ] = False

    def _is_default(self, attribute: Attribute) -> bool:
        # Keeping only named attributes spares the class. Keeping by position does not, as in WEKA.
        return attribute.role is not Role.CLASS or bool(self.positions)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if len(self.chosen(data.schema)) == len(data.schema):
            raise DataError(tr("That would remove every attribute."))

    def fit(self, data: Dataset) -> Transform:
        removed = set(self.chosen(data.schema))
        first = _listed(self, data.schema) if self.invert and self.as_listed else []
        return KeptColumns(names=tuple(n for n in dict.fromkeys([*first, *data.schema.names]) if n not in removed))


def _listed(step: AttributeFilter, schema: Schema) -> list[str]:
    """The attributes that a step names and then those that it gives by position, in its own order."""
    placed = (schema.names[place] for place in listed_positions(step.positions, len(schema)))
    return [*(name for name in step.attributes if name in schema), *placed]


@dataclass(frozen=True, kw_only=True)
class Reorder(AttributeFilter):
    name = "reorder"
    title = mark("Reorder attributes")
    summary = mark("Moves attributes to the front, in the order given. The class stays the class.")
    keywords = ("move", "arrange", "column", "order")
    weka = (weka_filter("unsupervised.attribute.Reorder", {"positions": "first-last", "keep_others": False}),)
    needs_choice = True
    rank = 62
    effect = Effect.FIXED

    attributes: NamedAttributes = ()
    invert: Annotated[bool, Option(mark("To the end"), mark("Put the other attributes first instead."))] = False
    keep_others: Annotated[
        bool,
        Option(mark("Keep the others"), mark("If off, attributes that were not chosen are removed."), advanced=True),
    ] = True

    def check(self, data: Dataset) -> None:
        super().check(data)
        for name, count in Counter(_listed(self, data.schema)).most_common(1):
            if count > 1:
                raise DataError(tr("“{name}” is listed twice, and can have only one place.", name=name))

    def fit(self, data: Dataset) -> Transform:
        moved = dict.fromkeys(_listed(self, data.schema))
        others = [name for name in data.schema.names if name not in moved and (self.keep_others or not moved)]
        return KeptColumns(names=(*others, *moved) if self.invert else (*moved, *others))


@dataclass(frozen=True, kw_only=True)
class RemoveUseless(Filter):
    name = "remove-useless"
    title = mark("Remove useless attributes")
    summary = mark("Takes out the inputs that never vary, and those with another label in nearly every row.")
    keywords = ("constant", "variance", "unique", "drop")
    weka = (WekaName("weka.filters.unsupervised.attribute.RemoveUseless", values={"-M": "percent"}),)
    rank = 61
    effect = Effect.LEARNED

    percent: Annotated[
        float,
        Option(
            mark("Most labels, in percent"),
            mark("An input goes if its different labels are more than this share of its values."),
            minimum=0,
            maximum=100,
        ),
    ] = 99.0

    def fit(self, data: Dataset) -> Transform:
        schema, numbers = data.schema, data.schema.numeric_inputs
        is_kept, found = np.ones(len(schema), bool), column_moments(data, numbers)
        is_kept[numbers] = found.low < found.high
        for place in schema.categorical_inputs.tolist():
            counts = code_totals(data.column(place), len(schema[place].labels))
            distinct = np.count_nonzero(counts)
            is_kept[place] = distinct > 1 and distinct / counts.sum() * 100 <= self.percent
        return KeptColumns(names=tuple(compress(schema.names, is_kept)))


@stored("keeping")
@dataclass(frozen=True, kw_only=True, eq=False)
class KeptColumns(Transform):
    """These columns, in this order."""

    names: tuple[str, ...]

    def apply(self, data: Dataset) -> Dataset:
        return data.only(data.schema.positions(self.names))
