"""What counts as an item: a product in a basket, or an attribute with one of its values."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Mask, Rows, code_totals
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, Note, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.rule_miner import Items
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.core.spec_text import value_text

_PRESENT = frozenset(["1", "1.0", "yes", "y", "true", "t", "tak"])
_ABSENT = frozenset(["0", "0.0", "no", "n", "false", "f", "nie"])
# Shoppers leave most products on the shelf, whereas people asked a question say yes about half the time.
_SPARSE = 0.3
_MOSTLY = 0.75


@dataclass(frozen=True)
class _Column:
    """A flag says only yes or no. `present` has its label that means yes, if it has one."""

    index: int
    name: str
    labels: tuple[str, ...]
    counts: Rows
    is_flag: bool
    present: list[int]
    is_class: bool

    @property
    def yes(self) -> int:
        return int(self.counts[self.present].sum())

    @property
    def no(self) -> int:
        return int(self.counts.sum()) - self.yes


def check_columns(title: str, data: Dataset) -> None:
    if not len(data):
        raise DataError(tr("The data has no rows."))
    if data.is_weighted and (data.weights != 1).any():
        raise DataError(tr("{title} cannot use row weights, and this data has them.", title=title))
    if not _used(data):
        raise DataError(tr("{title} needs at least one input attribute.", title=title))
    numeric = [index for index in _used(data) if not data.schema[index].is_categorical]
    if names := [data.schema[index].name for index in numeric if not _is_zero_or_one(data, index)]:
        # Left to itself the step takes every numeric input and leaves the class alone.
        by_default = names == [data.schema[i].name for i in numeric if data.schema[i].role is Role.INPUT]
        chosen = "" if by_default else f" attributes={value_text(tuple(names))}"
        message = tr("{title} needs categories, and “{name}” is numeric.", title=title, name=names[0])
        raise DataError(message, Fix(tr("Discretize"), f"discretize{chosen} method=equal-frequency bins=3"))


def _item_name(name: str, label: str) -> str:
    """An interval such as “<= 2.5” brings its own sign."""
    return f"{name} {label}" if label.startswith(("< ", "<= ", "> ", ">= ")) else f"{name}={label}"


def read_items(data: Dataset, reading: str, whole_class: bool) -> tuple[Items, tuple[Note, ...]]:
    """The items that occur, and a note on the reading taken. With `whole_class`, every class label is an item."""
    columns = [_column(data, index) for index in _used(data)]
    baskets = reading == "present" or (reading == "auto" and _are_baskets(columns, len(data)))
    found: list[tuple[_Column, int, bool]] = []
    for column in columns:
        if baskets and column.is_flag and not (whole_class and column.is_class):
            found += [(column, code, True) for code in column.present]
        else:
            first = int(reading == "skip-first")
            found += [(column, code, False) for code in range(first, len(column.labels))]
    found = [entry for entry in found if entry[0].counts[entry[1]]]
    names = [column.name if bare else _item_name(column.name, column.labels[code]) for column, code, bare in found]
    items = Items(
        names=tuple(names),
        attributes=np.array([column.index for column, _, _ in found], np.int32),
        values=np.array([code for _, code, _ in found], np.int32),
        counts=np.array([column.counts[code] for column, code, _ in found], np.int64),
    )
    return items, _reading_notes(columns, baskets) if reading == "auto" else ()


def items_named(name: str, items: Items, data: Dataset) -> Mask:
    """The item of this name, or else every item of the attribute of this name."""
    if name in items.names:
        return np.array([name == other for other in items.names])
    if name in data.schema and (owned := items.attributes == data.schema.index(name)).any():
        return owned
    raise DataError(tr("No row has the item “{name}”.", name=name) + suggestion(name, items.names))


def _used(data: Dataset) -> list[int]:
    """Rules have no single thing to predict, so the class takes part like any input."""
    roles = (Role.INPUT, Role.CLASS)
    return [index for index, each in enumerate(data.schema) if each.role in roles and each.kind is not Kind.TEXT]


def _is_zero_or_one(data: Dataset, index: int) -> bool:
    column = data.column(index)
    # The first rows settle nearly every real column.
    parts = (column[:100], column)
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in parts)


def _column(data: Dataset, index: int) -> _Column:
    jobs.checkpoint()
    attribute, values = data.schema[index], data.column(index)
    labels = attribute.labels if attribute.is_categorical else ("0", "1")
    if len(labels) <= 2:
        counts = np.array([np.count_nonzero(values == code) for code in range(len(labels))], np.int64)
    else:
        counts = code_totals(values, len(labels))
    words = [label.strip().casefold() for label in labels] if len(labels) <= 2 else []
    present = [code for code, word in enumerate(words) if word in _PRESENT]
    is_flag = bool(words) and len(present) <= 1 and all(word in _PRESENT or word in _ABSENT for word in words)
    return _Column(index, attribute.name, labels, counts, is_flag, present, attribute.role is Role.CLASS)


def _are_baskets(columns: list[_Column], rows: int) -> bool:
    flags = [column for column in columns if column.is_flag]
    if len(flags) < max(2, _MOSTLY * len(columns)):
        return False
    # A column that tells "no" from "unknown" holds answers, not purchases.
    has_unknowns = any(flag.no and flag.yes + flag.no < rows for flag in flags)
    is_plain = len(flags) == len(columns) and not has_unknowns
    is_sparse = sum(flag.yes for flag in flags) < _SPARSE * rows * len(flags)
    return is_plain or is_sparse or not any(flag.no for flag in flags)


def _reading_notes(columns: list[_Column], baskets: bool) -> tuple[Note, ...]:
    """Only where the other reading would give other items."""
    flags = [column for column in columns if column.is_flag and column.no]
    if baskets and flags:
        text = tr("The rows were read as baskets, so only what is present counts. With items=all, absences count too.")
    elif len(flags) > 1:
        text = tr(
            "The rows were read as attribute=value pairs, so “no” is an item as much as “yes”."
            " With items=present, only what is present counts."
        )
    else:
        return ()
    return (Note(text),)
