"""The closed list of types that a model or project file may hold."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T", bound=type)

STORED_TYPES: dict[str, type] = {}
STORED_NAMES: dict[type, str] = {}


def stored(name: str) -> Callable[[T], T]:
    """A decorator that lets model and project files hold a dataclass or an enum.

    Fields may hold None, numbers, text, numeric arrays, tuples, dicts, data sets and other stored types.

    Args:
        name: The type's name in files. It and the field names become part of the format.

    Returns:
        The decorator.

    Example:
        >>> from dataclasses import dataclass
        >>> @gx.stored("example-cut")
        ... @dataclass(frozen=True)
        ... class Cut:
        ...     at: float
    """

    def register(cls: T) -> T:
        if name in STORED_TYPES:
            raise TypeError(f"{name} is already the stored name of {STORED_TYPES[name]}")
        STORED_TYPES[name] = cls
        STORED_NAMES[cls] = name
        return cls

    return register
