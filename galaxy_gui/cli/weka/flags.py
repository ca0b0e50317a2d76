"""The flags that WEKA's command line keeps for itself, and the files that they name."""

from collections.abc import Sequence
from dataclasses import dataclass

from galaxy_gui.api.data import load
from galaxy_gui.cli.inputs import source_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Role, Schema

Printed = tuple[str, Sequence[Note]]


def split_flags(words: list[str], valued: list[str], switches: list[str]) -> tuple[dict[str, str], list[str]]:
    """The command's flags, and the words left for the scheme. Whatever follows `--` is the scheme's."""
    given, own, remaining = {}, [], iter(words)
    for word in remaining:
        if word == "--":
            own += [word, *remaining]
        elif word in switches:
            given[word] = ""
        elif word not in valued:
            own.append(word)
        elif (value := next(remaining, None)) is None:
            raise SpecError(tr("The flag {flag} needs a value after it.", flag=word))
        else:
            given[word] = value
    return given, own


@dataclass(frozen=True)
class Flags:
    given: dict[str, str]

    def text(self, flag: str) -> str:
        if flag not in self.given:
            raise SpecError(tr("Name a file after {flag}.", flag=flag))
        return self.given[flag]

    def refusal(self, flag: str) -> SpecError:
        return SpecError(tr("The flag {flag} cannot take “{value}”.", flag=flag, value=self.given[flag]))

    def whole_number(self, flag: str, default: int) -> int:
        try:
            return int(self.given.get(flag, default))
        except ValueError:
            raise self.refusal(flag) from None

    def place(self, flag: str, text: str, schema: Schema) -> int:
        """An attribute's position, from WEKA's `first`, `last` or number."""
        number = {"first": "1", "last": str(len(schema))}.get(text, text)
        if not (number.isdecimal() and 1 <= int(number) <= len(schema)):
            raise self.refusal(flag)
        return int(number) - 1

    def data(self, flag: str, usual_class: str | None = None) -> Dataset:
        """The class is the one that -c names. Without it, or `usual_class`, there is none."""
        data, place = load(source_of(self.text(flag))), self.given.get("-c", usual_class)
        if place is not None:
            return load(data, target=data.schema.names[self.place("-c", place, data.schema)])
        return data if data.schema.class_index is None else data.with_role(data.schema.target.name, Role.INPUT)
