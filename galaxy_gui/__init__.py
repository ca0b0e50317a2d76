"""Galaxy's Python API. Importing it is quick: each name loads what it needs when first used."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Dataset": "core.dataset",
    "GalaxyError": "core.errors",
    "Job": "core.jobs",
    "apply_filters": "api.data",
    "associate": "api.association",
    "bias_and_variance": "api.studies.simulations",
    "decision_regions": "api.studies.regions",
    "cluster": "api.clustering",
    "compare": "api.compare.running",
    "evaluate": "api.supervised",
    "export_view": "charts.export",
    "generate": "api.shapes",
    "importance": "api.studies.importance",
    "learning_curve": "api.studies.curves",
    "load": "api.data",
    "load_model": "api.trained",
    "neighbourhoods": "api.studies.simulations",
    "load_project": "workspace.project",
    "report": "charts.report",
    "sample": "api.data",
    "save": "api.data",
    "set_language": "api.language",
    "sweep": "api.studies.curves",
    "save_project": "workspace.project",
    "train": "api.supervised",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(f"{__name__}.core.memory").economize()
    import_module(f"{__name__}.core.library_warnings").divert_library_warnings()
    found = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if not isinstance(found, type):
        found = import_module(f"{__name__}.core.public").public(found)
        # Pickle finds a function by its module, as when it is handed to a pool of processes.
        found.__module__ = __name__
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
