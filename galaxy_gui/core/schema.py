"""What each column of a data set is, and what it is for."""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np

from galaxy_gui.core.data.arrays import Array, Mask, Rows, frozen
from galaxy_gui.core.errors import DataError, suggestion
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.stored import stored

T = TypeVar("T")


@stored("kind")
class Kind(StrEnum):
    """The type of an attribute: `NUMERIC`, `NOMINAL`, `ORDINAL`, `DATE` or `TEXT`.

    Example:
        >>> gx.sample("iris").schema["class"].kind is gx.Kind.NOMINAL
        True
    """

    NUMERIC = mark("numeric")
    NOMINAL = mark("nominal")
    ORDINAL = mark("ordinal")
    DATE = mark("date")
    TEXT = mark("text")


@stored("role")
class Role(StrEnum):
    """What an attribute is for: `INPUT`, `CLASS`, `IDENTIFIER`, `GROUP` or `IGNORED`.

    Example:
        >>> gx.sample("iris").with_role("sepalwidth", gx.Role.IGNORED).schema.inputs
        (0, 2, 3)
    """

    INPUT = mark("input")
    CLASS = mark("class")
    IDENTIFIER = mark("identifier")
    # Names the subject that a row is of, such as a patient. A subject's rows stay on one side of every test.
    GROUP = mark("group")
    IGNORED = mark("ignored")


@stored("scale")
class Scale(StrEnum):
    INTERVAL = mark("interval")
    RATIO = mark("ratio")


# Looking up an enum's member is slow, and wide data asks about every column in every fold.
_CATEGORICAL = (Kind.NOMINAL, Kind.ORDINAL)
_CODED = (*_CATEGORICAL, Kind.TEXT)
_INPUT, _CLASS, _TEXT = Role.INPUT, Role.CLASS, Kind.TEXT


@stored("notation")
@dataclass(frozen=True)
class Notation:
    """How a column's file wrote its values. A model keeps it, and reads new files the same way."""

    # The decimal mark, if the file showed one. The other mark parts thousands.
    decimal: str = ""
    # "%", or for times the meaning of 8:30, which is "h:mm" or "m:ss".
    unit: str = ""
    # Roughly the largest size of its numbers. It tells whether a later 12 means 12%.
    largest: float = 0.0
    # The codes that stood for a missing value.
    missing: tuple[str, ...] = ()
    # The earliest year that two digits stood for.
    first_year: int | None = None
    # The cells are to be written back unchanged. Text that has a `decimal` then holds plain numbers.
    is_as_typed: bool = False


@stored("attribute")
@dataclass(frozen=True)
class Attribute:
    """What one column is, and what it is for.

    Numbers and dates (seconds since 1970, no zone) are float64, with NaN for missing. Labels and text are int32
    positions in `labels`, with -1 for missing.

    Attributes:
        name: The column's heading.
        kind: Its `Kind`.
        labels: The texts that its codes stand for.
        role: Its `Role`.

    Example:
        >>> gx.Attribute("windy", gx.Kind.NOMINAL, ("no", "yes")).is_categorical
        True
    """

    name: str
    kind: Kind = Kind.NUMERIC
    labels: tuple[str, ...] = ()
    role: Role = Role.INPUT
    scale: Scale | None = None
    # How its file wrote dates, so that a model reads 01/06/2024 in a new file the same way.
    day_first: bool | None = field(default=None, compare=False)
    # For a column that steps made: the columns, of the data as it was opened, that its values come from.
    sources: tuple[str, ...] = field(default=(), compare=False)
    notation: Notation | None = field(default=None, compare=False)

    @property
    def is_coded(self) -> bool:
        return self.kind in _CODED

    @property
    def is_categorical(self) -> bool:
        return self.kind in _CATEGORICAL

    @property
    def is_time(self) -> bool:
        """Whether its numbers are the seconds of times of day or of durations, such as 9:58:11."""
        return self.kind is Kind.NUMERIC and self.notation is not None and ":" in self.notation.unit

    @property
    def is_input(self) -> bool:
        """Whether learners see it. Free text takes no part until a step turns it into counts."""
        return self.role is _INPUT and self.kind is not _TEXT


# A column: what it is, and its values.
Pair: TypeAlias = tuple[Attribute, Array]


@stored("schema")
@dataclass(frozen=True)
class Schema:
    """The attributes of a data set, in order. Index it by name or by position.

    Attributes:
        attributes: Each `Attribute`.
        names: Their names.
        inputs: The positions of those that learners see.
        target: The class.

    Example:
        >>> schema = gx.sample("iris").schema
        >>> schema.target.name, schema.inputs
        ('class', (0, 1, 2, 3))
    """

    attributes: tuple[Attribute, ...]

    def __post_init__(self) -> None:
        if len(self._positions) < len(self.attributes):
            name = next(a.name for position, a in enumerate(self.attributes) if self._positions[a.name] != position)
            raise DataError(tr("Two attributes are named “{name}”.", name=name))
        if [attribute.role for attribute in self.attributes].count(Role.CLASS) > 1:
            raise DataError(tr("Only one attribute can be the class."))

    def __len__(self) -> int:
        return len(self.attributes)

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __getitem__(self, key: int | str) -> Attribute:
        return self.attributes[self.index(key) if isinstance(key, str) else key]

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {attribute.name: position for position, attribute in enumerate(self.attributes)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self._positions)

    def index(self, name: str) -> int:
        if name not in self._positions:
            message = tr("There is no attribute named “{name}”.", name=name)
            raise DataError(message + suggestion(name, self._positions))
        return self._positions[name]

    def positions(self, names: Sequence[str]) -> Rows:
        try:
            return np.fromiter(map(self._positions.__getitem__, names), np.int64, len(names))
        except KeyError:
            return np.array([self.index(name) for name in names])

    def namesake(self, name: str) -> str | None:
        """The attribute that another file means by this name: itself, or the only one but for case and spaces."""
        return name if name in self else self._by_folded.get(_folded(name))

    @cached_property
    def _by_folded(self) -> dict[str, str | None]:
        names: dict[str, str | None] = {}
        for name in self._positions:
            names[_folded(name)] = None if _folded(name) in names else name
        return names

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        return tuple([position for position, attribute in enumerate(self.attributes) if attribute.is_input])

    @cached_property
    def coded(self) -> Mask:
        """Which attributes hold labels or text."""
        return frozen([attribute.kind in _CODED for attribute in self.attributes], np.bool_)

    @cached_property
    def numeric_inputs(self) -> Rows:
        """The positions of the inputs that are numbers or dates."""
        return frozen(np.compress(~self.coded[list(self.inputs)], self.inputs), np.int64)

    @cached_property
    def categorical_inputs(self) -> Rows:
        return frozen(np.compress(self.coded[list(self.inputs)], self.inputs), np.int64)

    def derived(self, build: Callable[..., T], *details: Hashable) -> T:
        """`build(self, *details)`, kept. Folds share their schema, and so need not each walk thousands of columns."""
        key = (build, *details)
        if key not in self._derived:
            self._derived[key] = build(self, *details)
        result: T = self._derived[key]
        return result

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def __reduce__(self) -> tuple[type["Schema"], tuple[tuple[Attribute, ...]]]:
        """Worker processes get the attributes, not the caches."""
        return Schema, (self.attributes,)

    @cached_property
    def class_index(self) -> int | None:
        return next((i for i, attribute in enumerate(self.attributes) if attribute.role is _CLASS), None)

    @property
    def target(self) -> Attribute:
        if self.class_index is None:
            raise DataError(tr("The data has no class attribute. Choose the attribute to predict."))
        return self.attributes[self.class_index]

    @property
    def has_only_text(self) -> bool:
        """Whether free text is all that there is to learn from."""
        return not self.inputs and any(each.kind is Kind.TEXT and each.role is Role.INPUT for each in self)

    @property
    def has_classes(self) -> bool:
        """Whether there is a class, and it holds categories."""
        return self.class_index is not None and self.target.is_categorical

    @property
    def identifier(self) -> Attribute | None:
        """The attribute that rows are called by."""
        return next((attribute for attribute in self.attributes if attribute.role is Role.IDENTIFIER), None)

    def with_attributes(self, positions: Iterable[int], attributes: Iterable[Attribute]) -> "Schema":
        changed = list(self.attributes)
        for position, attribute in zip(positions, attributes, strict=True):
            changed[position] = attribute
        return self if all(map(operator.is_, changed, self.attributes)) else Schema(tuple(changed))

    def with_role(self, name: str, role: Role) -> "Schema":
        """A new class turns the old one into an input."""
        attributes = list(self.attributes)
        if role is Role.CLASS and self.class_index is not None:
            attributes[self.class_index] = replace(self.target, role=Role.INPUT)
        attributes[self.index(name)] = replace(self[name], role=role)
        return Schema(tuple(attributes))


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()
