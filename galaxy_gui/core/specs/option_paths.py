"""Options at any depth of an algorithm, named by paths such as `k`, `learner.k` and `learners.2.k`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from galaxy_gui.core.algorithm import Algorithm, Slot
from galaxy_gui.core.errors import SpecError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField

Changed = TypeVar("Changed", bound=Algorithm)
_FACTORS = (0.25, 0.5, 1, 2, 4, 8, 16)


@dataclass(frozen=True)
class NestedOption:
    """An option of `owner`, which `slots` lead to from the outermost algorithm."""

    slots: tuple[Slot, ...]
    owner: Algorithm
    field: OptionField

    @property
    def path(self) -> str:
        return ".".join([*map(str, self.slots), self.field.name])

    @property
    def label(self) -> str:
        """As in "Neighbours (2. knn)". The option comes first, since a narrow box cuts the end off."""
        numbers = "".join(f"{slot.number}." for slot in self.slots if slot.number)
        owner = f"{numbers} {self.owner.name}".strip()
        return tr(self.field.option.label) + (f" ({owner})" if self.slots else "")

    @property
    def value(self) -> Any:
        return getattr(self.owner, self.field.name)

    @property
    def is_enabled(self) -> bool:
        return self.field.is_enabled(self.owner.values())

    @property
    def is_number(self) -> bool:
        return self.field.item in (int, float) and not self.field.depth

    def usual_values(self) -> list[Any]:
        """Values worth trying: every choice, or multiples of a number."""
        if self.is_number:
            multiples = dict.fromkeys(self.field.item((self.value or 1) * factor) for factor in _FACTORS)
            return [value for value in multiples if self.field.option.allows(value)]
        if self.field.depth:
            return []
        return [True, False] if self.field.item is bool else list(self.field.choices)


def reachable_options(algorithm: Algorithm) -> dict[str, NestedOption]:
    """By path, the options of an algorithm and then those of its members, except the ones that hold members."""
    found = (
        NestedOption(slots, owner, field)
        for slots, owner in algorithm.walk()
        for field in owner.options()
        if not field.holds_algorithms
    )
    return {option.path: option for option in found}


def full_path(options: Mapping[str, NestedOption], path: str) -> str:
    """The path as `options` has it. A bare name will do for a member's option if no other option has that name."""
    wanted = path.replace("-", "_")
    namesakes = [wanted] if wanted in options else [each for each in options if options[each].field.name == wanted]
    if len(namesakes) > 1:
        message = tr("Several members have the option “{option}”.", option=path)
        raise SpecError(message + " " + tr("Choose from: {names}.", names=", ".join(namesakes)))
    return namesakes[0] if namesakes else path


def find_option(algorithm: Algorithm, path: str) -> NestedOption:
    """The option at a path, or a SpecError that offers the nearest."""
    options = reachable_options(algorithm)
    if (found := options.get(full_path(options, path))) is not None:
        return found
    message = tr("{algorithm} has no option “{option}” to tune.", algorithm=algorithm.name, option=path)
    raise SpecError(message + suggestion(path, options))


def with_values(algorithm: Changed, values: Mapping[str, object]) -> Changed:
    """A copy with other values at these paths, as in `with_values(bagging, {"learner.k": 3})`."""
    changes: dict[str, Any] = {path: value for path, value in values.items() if "." not in path}
    for slot, member in algorithm.members():
        prefix, name = f"{slot}.", slot.field.name
        if inside := {path.removeprefix(prefix): value for path, value in values.items() if path.startswith(prefix)}:
            changed = with_values(member, inside)
            if slot.number is None:
                changes[name] = changed
            else:
                changes.setdefault(name, list(getattr(algorithm, name)))[slot.number - 1] = changed
    return replace(algorithm, **changes)
