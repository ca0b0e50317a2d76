"""Readers for the values of WEKA's flags, for `WekaName.values`. Each raises ValueError on a value it cannot take."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

FlagReader: TypeAlias = Callable[[str], Mapping[str, object]]


def idle(kind: Callable[[str], object] = str) -> FlagReader:
    """For a flag that changes no result. Its value need only be of this kind."""

    def read(text: str) -> Mapping[str, object]:
        kind(text)
        return {}

    return read


def only(default: float) -> FlagReader:
    """For a flag that WEKA always prints, and that Galaxy takes only at its default."""

    def read(text: str) -> Mapping[str, object]:
        if float(text) != default:
            raise ValueError(text)
        return {}

    return read


def numbered(option: str, *choices: str) -> FlagReader:
    """For a flag that picks one of an option's choices by its number, from 0."""
    numbers = [str(number) for number in range(len(choices))]
    return lambda text: {option: choices[numbers.index(text)]}


def named(option: str, **choices: str) -> FlagReader:
    """For a flag that picks one of an option's choices by a word in capitals, such as AVG."""

    def read(text: str) -> Mapping[str, object]:
        if text.upper() not in choices:
            raise ValueError(text)
        return {option: choices[text.upper()]}

    return read
