"""Ties a kernel's cache to every file that it can call into.

numba compiles what a kernel calls into the kernel, yet watches only the kernel's own file. A cache locator says when
a cache is stale, and CACHE_LOCATOR_CLASSES is numba's setting for choosing others than its own.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numba
from numba.core import caching

_PACKAGE = __name__.partition(".")[0]
# Parsing every file would slow each start.
_IMPORT = re.compile(r"^(?:from|import) ([\w.]+)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_lock = Lock()


def watched_modules(name: str) -> set[str]:
    """The module, and those that it imports, at any remove, which use numba in turn."""
    return {name, *(other for other in _reached(name) if "numba" in _reached(other))}


@contextmanager
def watching_imports() -> Iterator[None]:
    """For making a kernel's cache. Other code's kernels keep numba's locators, and a chosen setting is left alone."""
    config: Any = numba.config
    with _lock:
        chosen = config.CACHE_LOCATOR_CLASSES
        config.CACHE_LOCATOR_CLASSES = chosen or ",".join(f"{__name__}.{each.__name__}" for each in _LOCATORS)
        try:
            yield
        finally:
            config.CACHE_LOCATOR_CLASSES = chosen


@cache
def _place(name: str) -> Path:
    """Found by its place in its package, so that the answer does not depend on what has been imported so far."""
    top, *parts = name.split(".")
    start = Path(getattr(sys.modules.get(top), "__file__", None) or top)
    return start.parent.joinpath(*parts) if parts or start.stem == "__init__" else start


@cache
def _source(name: str) -> str:
    path = _place(name) / "__init__.py" if _place(name).is_dir() else _place(name).with_suffix(".py")
    return path.read_text("utf-8", "replace") if path.is_file() else ""


@cache
def _imports(name: str) -> frozenset[str]:
    """Galaxy's modules and those of the module's own package; and numba."""
    found = set()
    for module, members in _IMPORT.findall(_source(name)):
        top = module.partition(".")[0]
        if top == "numba":
            found.add(top)
        elif top in (_PACKAGE, name.partition(".")[0]):
            found.add(module)
            if _place(module).is_dir():
                found.update(f"{module}.{member}" for member in re.findall(r"\w+", members))
    return frozenset(module for module in found if module == "numba" or _source(module))


@cache
def _reached(name: str) -> frozenset[str]:
    reached, waiting = set[str](), [name]
    while waiting:
        if (module := waiting.pop()) != "numba":
            waiting += _imports(module) - reached
            reached |= _imports(module)
    return frozenset(reached)


@cache
def _stamp(name: str) -> bytes:
    return hashlib.sha256("\0".join(map(_source, sorted(watched_modules(name)))).encode()).digest()


class _WatchingImports:
    def __init__(self, function: Callable[..., Any], path: str) -> None:
        super().__init__(function, path)  # type: ignore[call-arg]
        self._module = function.__module__

    def get_source_stamp(self) -> object:
        return super().get_source_stamp(), _stamp(self._module)  # type: ignore[misc]


class InChosenFolder(_WatchingImports, caching.UserProvidedCacheLocator):
    """Under NUMBA_CACHE_DIR, if that is set."""


class BesideSource(_WatchingImports, caching.InTreeCacheLocator):
    """In `__pycache__`, if that can be written."""


class InUsersCache(_WatchingImports, caching.UserWideCacheLocator):
    """In the user's own cache folder."""


_LOCATORS = (InChosenFolder, BesideSource, InUsersCache)
