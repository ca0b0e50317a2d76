"""What learners, filters, clusterers and rule miners have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import OptionField, option_fields
from galaxy_gui.core.spec_text import field_text
from galaxy_gui.core.weka_flags import FlagReader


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
    """

    path: str
    defaults: Mapping[str, object] = field(default_factory=dict)
    values: Mapping[str, str | FlagReader] = field(default_factory=dict)
    switches: Mapping[str, Mapping[str, object]] = field(default_factory=dict)

    @property
    def short(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """A frozen dataclass of annotated options. The registry lists every subclass that sets `name`."""

    name: ClassVar[str]
    family: ClassVar[Family]
    title: ClassVar[str]
    summary: ClassVar[str]
    keywords: ClassVar[tuple[str, ...]] = ()
    weka: ClassVar[tuple[WekaName, ...]] = ()
    # Lists show algorithms by rank, simplest first.
    rank: ClassVar[int] = 100

    def __post_init__(self) -> None:
        for option in self.options():
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))

    def __str__(self) -> str:
        return self.spec

    @classmethod
    def options(cls) -> tuple[OptionField, ...]:
        owner: type = cls
        return option_fields(owner)

    def values(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in self.options()}

    def settings(self) -> dict[str, str]:
        """The options that are not at their defaults, as a spec writes them."""
        values = self.values()
        changed = (option for option in self.options() if values[option.name] != option.default)
        return {option.name: field_text(option, values[option.name]) for option in changed}

    @property
    def spec(self) -> str:
        return " ".join([self.name, *(f"{name}={text}" for name, text in self.settings().items())])

    @property
    def full_spec(self) -> str:
        """With every option, so that it keeps its meaning if a default changes."""
        texts = (f"{option.name}={_full_text(option, getattr(self, option.name))}" for option in self.options())
        return " ".join([self.name, *texts])

    def check(self, data: Dataset) -> None:
        """Raise a GalaxyError, with a Fix if there is one, if the data is unsuitable. Must be quick."""

    def refusal(self, data: Dataset) -> GalaxyError | None:
        try:
            self.check(data)
        except GalaxyError as error:
            return error
        return None


def _full_text(option: OptionField, value: object) -> str:
    return field_text(option, value.full_spec if isinstance(value, Algorithm) else value)
