"""What learners, filters, clusterers and rule miners have in common."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Self

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import MAX_MEMBERS, NestingError, OptionField, check_depth, option_fields
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.specs.weka_flags import FlagReader


class Family(StrEnum):
    LEARNER = mark("learner")
    FILTER = mark("filter")
    CLUSTERER = mark("clusterer")
    RULE_MINER = mark("rule miner")


@dataclass(frozen=True)
class WekaName:
    """How WEKA spells an algorithm. Used in a spec, the name brings `defaults` with it.

    `values` maps a flag that takes a value to an option's name, or to a function from the value's text to
    options (which may raise SpecError or ValueError). `switches` maps a bare flag to the options that it sets.
    The flag of a list of algorithms may be repeated. `absent_defaults` maps a flag that must be given to the name of
    the algorithm that WEKA would use without it, and Galaxy does not have. `rewrite` first turns the words after the
    name into others, for flags that must be read together or that hold a learner deep inside.
    """

    path: str
    defaults: Mapping[str, object] = field(default_factory=dict)
    values: Mapping[str, str | FlagReader] = field(default_factory=dict)
    switches: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    absent_defaults: Mapping[str, str] = field(default_factory=dict)
    rewrite: Callable[[list[str]], list[str]] = list

    @property
    def short(self) -> str:
        return self.path.rpartition(".")[2]


class Slot(NamedTuple):
    """Where a member sits in the algorithm that holds it: an option, and its number from 1 if that is a list."""

    field: OptionField
    number: int | None

    def __str__(self) -> str:
        return self.field.name if self.number is None else f"{self.field.name}.{self.number}"


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """A frozen dataclass of annotated options. The registry lists every subclass that sets `name`."""

    name: ClassVar[str]
    family: ClassVar[Family]
    title: ClassVar[str]
    summary: ClassVar[str]
    keywords: ClassVar[tuple[str, ...]] = ()
    weka: ClassVar[tuple[WekaName, ...]] = ()
    # Where the method was published, in English.
    paper: ClassVar[str] = ""
    # Lists show algorithms by rank, simplest first.
    rank: ClassVar[int] = 100
    # If its defaults take seconds on any table: the options with which checks and warming run it.
    brief_options: ClassVar[tuple[tuple[str, Any], ...]] = ()

    def __post_init__(self) -> None:
        for option in self.options():
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))
        for count, (path, _) in enumerate(self.walk()):
            check_depth(len(path))
            if count > MAX_MEMBERS:
                raise NestingError(tr("An algorithm may hold at most {limit} others.", limit=MAX_MEMBERS))

    def __str__(self) -> str:
        return self.spec

    @classmethod
    def briefly(cls) -> Self:
        return cls(**dict(cls.brief_options))

    @classmethod
    def options(cls) -> tuple[OptionField, ...]:
        owner: type = cls
        return option_fields(owner)

    def values(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in self.options()}

    def members(self) -> Iterator[tuple[Slot, "Algorithm"]]:
        """The algorithms that its options hold, each with its place."""
        for option in self.options():
            if option.holds_algorithms and (value := getattr(self, option.name)) is not None:
                for number, member in enumerate(value, start=1) if option.depth else [(None, value)]:
                    yield Slot(option, number), member

    def walk(self, path: tuple[Slot, ...] = ()) -> Iterator[tuple[tuple[Slot, ...], "Algorithm"]]:
        """This algorithm and then all those inside it, at any depth, each with the path that leads to it."""
        yield path, self
        for slot, member in self.members():
            yield from member.walk((*path, slot))

    def searched_paths(self) -> tuple[str, ...]:
        """The paths of its members' options whose values it chooses itself."""
        return ()

    def settings(self) -> dict[str, str]:
        """The options that are not at their defaults, as a spec writes them."""
        values = self.values()
        changed = (option for option in self.options() if values[option.name] != option.default)
        return {option.key: field_text(option, values[option.name]) for option in changed}

    @property
    def spec(self) -> str:
        return " ".join([self.name, *(f"{name}={text}" for name, text in self.settings().items())])

    @property
    def full_spec(self) -> str:
        """With every option, so that it keeps its meaning if a default changes."""
        texts = (f"{each.key}={field_text(each, getattr(self, each.name), full=True)}" for each in self.options())
        return " ".join([self.name, *texts])

    def check(self, data: Dataset) -> None:
        """Raise a GalaxyError, with a Fix if there is one, if the data is unsuitable. Must be quick."""

    def refusal(self, data: Dataset) -> GalaxyError | None:
        try:
            self.check(data)
        except GalaxyError as error:
            return error
        return None
