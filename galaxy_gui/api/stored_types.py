"""Makes known every type that a model or project file may hold."""

import pkgutil
from importlib import import_module

from galaxy_gui import api, registry


def import_stored_types() -> None:
    """A type is registered when its module is imported, and a new process has imported few of them."""
    registry.algorithms()
    for module in pkgutil.iter_modules(api.__path__, api.__name__ + "."):
        import_module(module.name)
