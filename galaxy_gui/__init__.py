"""Galaxy's Python API. Importing it is quick: each name loads what it needs when first used."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Dataset": "core.dataset",
    "GalaxyError": "core.errors",
    "Job": "core.jobs",
    "apply_filters": "api.data",
    "evaluate": "api.supervised",
    "load": "api.data",
    "load_model": "api.trained",
    "sample": "api.data",
    "save": "api.data",
    "train": "api.supervised",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
