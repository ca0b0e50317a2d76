"""How a filter is told which attributes to work on."""

import re
from abc import ABC
from dataclasses import dataclass
from typing import Annotated, ClassVar

from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Role, Schema

_ALL_INPUTS = mark("With none chosen, every input that suits the step, and never the class.")
_TITLE = mark("Attributes")
Attributes = Annotated[tuple[str, ...], Option(_TITLE, _ALL_INPUTS, picks=Picks.ATTRIBUTE)]
NumericAttributes = Annotated[tuple[str, ...], Option(_TITLE, _ALL_INPUTS, picks=Picks.NUMERIC_ATTRIBUTE)]
CategoricalAttributes = Annotated[tuple[str, ...], Option(_TITLE, _ALL_INPUTS, picks=Picks.CATEGORICAL_ATTRIBUTE)]
NamedAttributes = Annotated[tuple[str, ...], Option(_TITLE, mark("The attributes to change."), picks=Picks.ATTRIBUTE)]
OneAttribute = Annotated[str, Option(mark("Attribute"), mark("The attribute's name."), picks=Picks.ATTRIBUTE)]
OneCategorical = Annotated[
    str, Option(mark("Attribute"), mark("The attribute's name."), picks=Picks.CATEGORICAL_ATTRIBUTE)
]

_PLACE = r"\s*(first|last|[1-9][0-9]{0,8})\s*"
_RANGE = re.compile(rf"{_PLACE}(?:-{_PLACE})?")


@dataclass(frozen=True, kw_only=True)
class AttributeFilter(Filter, ABC):
    # Marked text that says what `suits` wants, with the fields {title} and {name}.
    unsuitable: ClassVar[str] = ""
    # For steps that nobody wants done to every input.
    needs_choice: ClassVar[bool] = False
    # As in WEKA, most steps pass over the class when a range of positions covers it.
    positions_reach_class: ClassVar[bool] = False

    attributes: Attributes = ()
    positions: Annotated[
        str, Option(mark("By position"), mark("More attributes, counted from 1, as in 1,3-5,last."), advanced=True)
    ] = ""
    invert: Annotated[
        bool, Option(mark("All the others"), mark("Work on the inputs that were not chosen."), advanced=True)
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        _ranges(self.positions, 0)

    def suits(self, attribute: Attribute) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        if self.needs_choice and not (self.attributes or self.positions):
            raise DataError(tr("{title}: choose at least one attribute.", title=tr(self.title)))
        for name in self.attributes:
            if not self.suits(data.schema[name]) and not self.invert:
                raise DataError(tr(self.unsuitable, title=tr(self.title), name=name))
        check_positions(self.positions, len(data.schema))

    def chosen(self, schema: Schema) -> tuple[str, ...]:
        """In the data's order."""
        return schema.derived(_chosen, self)

    def _choose(self, schema: Schema) -> tuple[str, ...]:
        named = set(self.attributes)
        placed = {a.name for span in _ranges(self.positions, len(schema)) for a in schema.attributes[span]}
        if self.invert or not (self.attributes or self.positions):
            picked = (a for a in schema if self._is_default(a) and a.name not in named and a.name not in placed)
        else:
            reach = self.positions_reach_class
            picked = (a for a in schema if a.name in named or (a.name in placed and (reach or a.role != Role.CLASS)))
        return tuple(attribute.name for attribute in picked if self.suits(attribute))

    def _is_default(self, attribute: Attribute) -> bool:
        return attribute.role is Role.INPUT


@dataclass(frozen=True, kw_only=True)
class OneAttributeFilter(Filter, ABC):
    """For a step on one attribute, which is given by name or by position, and is otherwise the class."""

    attribute: Annotated[
        str, Option(mark("Attribute"), mark("The attribute's name. If empty, the class."), picks=Picks.ATTRIBUTE)
    ] = ""
    position: Annotated[
        str, Option(mark("By position"), mark("In place of a name: first, last or a number from 1."), advanced=True)
    ] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        one_position(self.position)

    def chosen(self, schema: Schema) -> Attribute | None:
        if self.attribute:
            return next((each for each in schema if each.name == self.attribute), None)
        places = listed_positions(self.position, len(schema)) if self.position else [schema.class_index]
        return next((schema[place] for place in places if place is not None), None)

    def checked_attribute(self, data: Dataset) -> Attribute:
        check_positions(self.position, len(data.schema))
        return self.chosen(data.schema) or named_attribute(self, self.attribute, data)

    def sees_class(self, schema: Schema) -> bool:
        return (chosen := self.chosen(schema)) is not None and chosen.role is Role.CLASS


def _chosen(schema: Schema, step: AttributeFilter) -> tuple[str, ...]:
    return step._choose(schema)


def weka_filter(path: str, defaults: dict[str, object] | None = None, **flags: dict) -> WekaName:
    """One of WEKA's filters that take a range of attributes, with any further `values` and `switches`."""
    return WekaName(
        f"weka.filters.{path}",
        defaults or {},
        {"-R": lambda text: {"positions": text}} | flags.get("values", {}),
        {"-V": {"invert": True}} | flags.get("switches", {}),
    )


def named_attribute(step: Filter, name: str, data: Dataset) -> Attribute:
    if not name:
        raise DataError(tr("{title}: choose an attribute.", title=tr(step.title)))
    return data.schema[name]


def listed_positions(text: str, count: int) -> list[int]:
    """The positions below `count` that a text such as 3,last-4 lists, from 0 and in its order."""
    spans = ((min(start, count + 1), min(end, count + 1)) for start, end in _ends(text, count))
    numbers = (n for a, b in spans for n in (range(a, b + 1) if a <= b else range(a, b - 1, -1)))
    return [number - 1 for number in numbers if 0 < number <= count]


def check_positions(text: str, count: int) -> None:
    if any(span.stop > count for span in _ranges(text, count)):
        raise DataError(tr("positions={text} goes past the last attribute, {count}.", text=text, count=count))


def one_position(text: str) -> str:
    """The text, if it is empty or gives one position."""
    if text and not re.fullmatch(_PLACE, text.lower()):
        raise SpecError(tr("A position must be first, last or a number from 1, not “{value}”.", value=text))
    return text


def _ranges(text: str, count: int) -> list[slice]:
    return [slice(min(ends) - 1, max(ends)) for ends in _ends(text, count)]


def _ends(text: str, count: int) -> list[tuple[int, int]]:
    spans = []
    for part in text.lower().split(",") if text else ():
        if not (match := _RANGE.fullmatch(part)):
            raise SpecError(tr("positions must look like 1,3-5,last, not “{value}”.", value=text))
        ends = [1 if end == "first" else count if end == "last" else int(end) for end in match.groups() if end]
        spans.append((ends[0], ends[-1]))
    return spans
