"""What a part of a formula comes to: a column of numbers, dates, conditions or texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain

import numpy as np

from galaxy_gui.algorithms.filters.common.labels import as_numbers
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Mask, numbered
from galaxy_gui.core.data.cells import date_texts, exact_numbers
from galaxy_gui.core.dataset import MISSING_CODE, is_missing
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.schema import Attribute, Kind

TRUTH_LABELS = ("false", "true")
_TRUTHS = {"false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}
_TEXTS_BETWEEN_CHECKPOINTS = 20_000


class Type(StrEnum):
    NUMBER = mark("a number")
    DATE = mark("a date")
    CONDITION = mark("a condition")
    TEXT = mark("text")
    # The constant `missing`, which suits any place.
    ANY = mark("any value")


@dataclass(frozen=True, eq=False)
class Value:
    """`cells` are as a data set holds them, and a condition's are 1, 0 or NaN. A constant has one cell for all rows."""

    type: Type
    cells: Array
    labels: Sequence[str] = ()
    # For text: whether it is nominal, ordinal or free.
    kind: Kind = Kind.NOMINAL
    is_constant: bool = False

    @classmethod
    def of(cls, attribute: Attribute, cells: Array) -> "Value":
        if attribute.is_coded:
            return cls(Type.TEXT, cells, attribute.labels, attribute.kind)
        return cls(Type.DATE if attribute.kind is Kind.DATE else Type.NUMBER, cells)

    @property
    def missing(self) -> Mask:
        return is_missing(self.cells)

    def by_label(self, numbers: Sequence[float] | Array) -> Floats:
        """Each row's number, from one for each label."""
        return np.append(np.asarray(numbers, float), np.nan)[self.cells]

    def in_use(self) -> "Value":
        """Without the labels that no row has. Free text may have a million, of which a preview needs five."""
        is_used = np.zeros(len(self.labels) + 1, bool)
        is_used[self.cells] = True
        used = np.flatnonzero(is_used[:-1])
        if self.is_constant or len(used) == len(self.labels):
            return self
        codes = np.where(self.cells < 0, MISSING_CODE, np.cumsum(is_used)[self.cells] - 1).astype(np.int32)
        return replace(self, cells=codes, labels=[self.labels[code] for code in used.tolist()])

    def to(self, wanted: Type) -> "Value":
        """The value as another type, where that leaves no doubt; or else a DataError."""
        if wanted in (self.type, Type.ANY):
            return self
        if self.type is Type.ANY:
            cells = np.full(len(self.cells), MISSING_CODE, np.int32) if wanted is Type.TEXT else self.cells
            return replace(self, type=wanted, cells=cells)
        if (self.type, wanted) == (Type.CONDITION, Type.NUMBER):
            return replace(self, type=wanted)
        if (self.type, wanted) == (Type.TEXT, Type.CONDITION) and all(each.lower() in _TRUTHS for each in self.labels):
            return Value(wanted, self.by_label([_TRUTHS[label.lower()] for label in self.labels]))
        if (self.type, wanted) == (Type.TEXT, Type.DATE) and self.is_constant:
            if (dates := read_as(self, Type.DATE)).missing.any():
                raise DataError(tr("Write a date as in '2024-12-31' or '2024-12-31 18:30'."))
            return dates
        raise DataError(tr("This is {found}, where {wanted} is needed.", found=tr(self.type), wanted=tr(wanted)))


def read_as(value: Value, wanted: Type) -> Value:
    """As numbers or dates. Text that is neither is missing, and a date's number is its seconds since 1970."""
    if value.type is not Type.TEXT:
        return Value(wanted, value.cells)
    used = value.in_use()
    kind = Kind.DATE if wanted is Type.DATE else Kind.NUMERIC
    return Value(wanted, used.by_label(as_numbers(used.labels, kind) if used.labels else ()))


def as_text(value: Value) -> Value:
    if value.type in (Type.TEXT, Type.ANY):
        return value.to(Type.TEXT)
    if value.type is Type.CONDITION:
        return Value(Type.TEXT, np.nan_to_num(value.cells, nan=MISSING_CODE).astype(np.int32), TRUTH_LABELS)
    distinct, codes = numbered(value.cells)
    return coded(in_batches(date_texts if value.type is Type.DATE else exact_numbers, distinct), codes)


def coded(texts: Sequence[str | None], places: Array, kind: Kind = Kind.NOMINAL) -> Value:
    """Rows that point into `texts`, which may repeat. Empty text is missing, as it is in a file."""
    found: dict[str, int] = {}
    codes = [found.setdefault(text, len(found)) if text else MISSING_CODE for text in texts]
    return Value(Type.TEXT, np.array([*codes, MISSING_CODE], np.int32)[places], tuple(found), kind)


def in_batches(work: Callable[..., Iterable], items: Sequence | Array) -> list:
    """What `work` makes of the items, a batch at a time so that Stop is heeded."""
    made: list = []
    for start in range(0, len(items), _TEXTS_BETWEEN_CHECKPOINTS):
        jobs.checkpoint()
        made += work(items[start : start + _TEXTS_BETWEEN_CHECKPOINTS])
    return made


def alike(*values: Value) -> list[Value]:
    """The values in one type. Texts come to share their labels, so that their codes can be compared or mixed."""
    types = {value.type for value in values}
    shared = next(each for each in (Type.DATE, Type.NUMBER, Type.CONDITION, Type.TEXT, Type.ANY) if each in types)
    typed = [value.to(shared) for value in values]
    if shared is not Type.TEXT:
        return typed
    typed = [value.in_use() if value.kind is Kind.TEXT else value for value in typed]
    # An order comes first, so that it is kept.
    first = max(typed, key=lambda value: value.kind is Kind.ORDINAL)
    labels = tuple(dict.fromkeys(chain(first.labels, *(value.labels for value in typed))))
    kind = first.kind if len(labels) == len(first.labels) else Kind.NOMINAL
    kind = Kind.TEXT if any(value.kind is Kind.TEXT for value in typed) else kind
    codes = {label: code for code, label in enumerate(labels)}
    tables = (np.array([*map(codes.__getitem__, value.labels), MISSING_CODE], np.int32) for value in typed)
    return [Value(shared, table[value.cells], labels, kind) for table, value in zip(tables, typed, strict=True)]


def condition(holds: Array, unknown: Mask) -> Value:
    return Value(Type.CONDITION, np.where(unknown, np.nan, holds))
