"""Values that are worked out once, however many threads ask."""

from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._lock = RLock()

    def get(self, build: Callable[..., T], owner: object, *details: Hashable) -> T:
        """`build(owner, *details)`. The owner is the same in every call."""
        key = (build, *details)
        if key not in self._values:
            with self._lock:
                if key not in self._values:
                    self._values[key] = build(owner, *details)
        value: T = self._values[key]
        return value
