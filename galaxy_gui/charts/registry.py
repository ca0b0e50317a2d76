"""Finds the class that handles a type, so that a new layer or view needs no line in any list."""

import pkgutil
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Generic, TypeVar

T = TypeVar("T")
Handler = TypeVar("Handler", bound=type)


class Registry(Generic[T]):
    """Classes by the type that each handles. The first look-up imports the modules of `packages`, which register."""

    def __init__(self, *packages: str) -> None:
        self._packages = packages
        self._handlers: dict[type, type[T]] = {}

    def register(self, handled: type) -> Callable[[Handler], Handler]:
        """A decorator for the class that handles this type."""

        def add(handler: Handler) -> Handler:
            self._handlers[handled] = handler
            return handler

        return add

    @cached_property
    def by_type(self) -> dict[type, type[T]]:
        for package in self._packages:
            for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
                import_module(module.name)
        return self._handlers
