"""An algorithm's options. Forms, specs, help and tests are all made from these declarations."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from enum import Enum, auto
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.errors import LimitError, SpecError, suggestion
from galaxy_gui.core.i18n import tr

# How many levels of algorithms one may hold inside it, and how many algorithms in all.
MAX_DEPTH = 20
MAX_MEMBERS = 1000


class NestingError(SpecError, LimitError):
    """Algorithms are nested past a limit. It is a SpecError so that forms show it as they show any bad spec."""


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise NestingError(tr("Algorithms may be nested at most {limit} deep.", limit=MAX_DEPTH))


class Picks(Enum):
    """What an option names, so that the form can offer the open data's own."""

    ATTRIBUTE = auto()
    NUMERIC_ATTRIBUTE = auto()
    CATEGORICAL_ATTRIBUTE = auto()
    CLASS_LABEL = auto()
    # A table with a row and a column for each class.
    CLASS_PAIRS = auto()
    # Options of the algorithm's member, each with the values to try.
    MEMBER_OPTIONS = auto()
    # A formula over the attributes.
    FORMULA = auto()
    # The path of a data file.
    FILE = auto()


@dataclass(frozen=True)
class Option:
    """The declaration of an algorithm's option. It goes in the annotation of a field that has a default.

    The field's type may be bool, int, float, str, a Literal of choices or another algorithm; a tuple of numbers,
    texts or algorithms; a tuple of tuples of numbers or texts; and any of these `| None`. Bounds apply to every
    number.

    Attributes:
        label: Its name in the form.
        help: A sentence on what it does.
        minimum: The least value. `above` is a bound that is itself ruled out.
        maximum: The greatest value. `below` is a bound that is itself ruled out.
        advanced: Whether the form folds it away.
        enabled_when: The values that other options must have for it to count.

    Example:
        >>> from typing import Annotated
        >>> k: Annotated[int, gx.Option("Neighbours", "How many rows vote.", minimum=1)] = 1
    """

    label: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    above: float | None = None
    below: float | None = None
    advanced: bool = False
    # Whether None leaves the value to the algorithm, rather than doing without one.
    automatic: bool = False
    enabled_when: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    picks: Picks | None = None

    def allows(self, number: float) -> bool:
        return (
            math.isfinite(number)
            and (self.minimum is None or number >= self.minimum)
            and (self.maximum is None or number <= self.maximum)
            and (self.above is None or number > self.above)
            and (self.below is None or number < self.below)
        )

    def range_text(self) -> str:
        bounds = (("≥", self.minimum), (">", self.above), ("≤", self.maximum), ("<", self.below))
        return ", ".join(f"{sign} {exact_number(bound)}" for sign, bound in bounds if bound is not None)


@dataclass(frozen=True)
class OptionField:
    """An option with what its annotation says. `depth` is 0 for one value, 1 for a list, 2 for a table."""

    name: str
    option: Option
    default: Any
    item: type
    depth: int
    choices: tuple[str, ...]
    optional: bool

    @property
    def key(self) -> str:
        """Its name in a spec. A field such as `name_` ends in an underscore because algorithms use the plain word."""
        return self.name.removesuffix("_")

    @property
    def holds_algorithms(self) -> bool:
        return self.item not in (bool, int, float, str)

    def is_enabled(self, values: Mapping[str, object]) -> bool:
        return all(values[other] in allowed for other, allowed in self.option.enabled_when.items())

    def expectation(self) -> str:
        if self.choices:
            text = tr("one of {choices}", choices=", ".join(self.choices))
        else:
            names = {
                bool: tr("true or false"),
                int: tr("a whole number"),
                float: tr("a number"),
                str: tr("text"),
            }
            text = f"{names.get(self.item, tr('an algorithm'))} {self.option.range_text()}".strip()
        if self.depth == 1:
            text = tr("a list with commas between the items, each {item}", item=text)
        elif self.depth == 2:
            text = tr("a table with commas between cells and semicolons between rows, each {item}", item=text)
        return tr("{value}, or none", value=text) if self.optional else text

    def refusal(self, value: object) -> SpecError:
        message = tr(
            "{option} must be {expected}, not “{value}”.",
            option=self.key,
            expected=self.expectation(),
            value=value,
        )
        return SpecError(message + suggestion(str(value), self.choices))

    def checked(self, value: object) -> Any:
        """The value in its declared type, or a SpecError."""
        return None if value is None and self.optional else self._checked(value, self.depth)

    def _checked(self, value: Any, depth: int) -> Any:
        if depth:
            if not isinstance(value, tuple | list):
                raise self.refusal(value)
            return tuple(self._checked(part, depth - 1) for part in value)
        if self.item in (int, float):
            is_number = isinstance(value, Integral if self.item is int else Real) and not isinstance(value, bool)
            if not (is_number and abs(value) < _LARGEST[self.item] and self.option.allows(value)):
                raise self.refusal(value)
            return self.item(value)
        if not isinstance(value, self.item) or (self.choices and value not in self.choices):
            raise self.refusal(value)
        return value


# Kernels hold whole numbers in 64 bits.
_LARGEST: dict[type, float] = {int: 2**63, float: 1e308}


@cache
def option_fields(owner: type) -> tuple[OptionField, ...]:
    hints = get_type_hints(owner, include_extras=True)
    return tuple(
        _described(declared.name, hints[declared.name], declared.default)
        for declared in fields(owner)
        if get_origin(hints[declared.name]) is Annotated
    )


def _described(name: str, hint: Any, default: Any) -> OptionField:
    if default is MISSING:
        raise TypeError(f"option {name} needs a default")
    item, option = get_args(hint)
    optional = get_origin(item) in (Union, UnionType)
    if optional:
        (item,) = (member for member in get_args(item) if member is not NoneType)
    depth = 0
    while get_origin(item) is tuple:
        item, depth = get_args(item)[0], depth + 1
    choices = get_args(item) if get_origin(item) is Literal else ()
    return OptionField(name, option, default, str if choices else item, depth, choices, optional)
