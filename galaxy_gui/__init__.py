"""Galaxy's Python API. Importing it is quick: each name loads what it needs when first used."""

import ast
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from typing import Any

__version__ = "0.1.0"

_STUB = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
_HOMES = {each.name: line.module for line in _STUB.body if isinstance(line, ast.ImportFrom) for each in line.names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(f"{__name__}.core.runtime.memory").economize()
    import_module(f"{__name__}.core.runtime.library_warnings").divert_library_warnings()
    found = getattr(__import__(str(_HOMES[name]), fromlist=[name]), name)
    if isfunction(found):
        found = import_module(f"{__name__}.core.runtime.public").public(found)
        # Pickle finds a function by its module, as when it is handed to a pool of processes.
        found.__module__ = __name__
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
