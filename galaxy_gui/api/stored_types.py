"""Makes known every type that a model or project file may hold."""

from importlib import import_module

from galaxy_gui import registry

# The modules of `api` that have stored types.
_RESULTS = ("association", "clustering", "compare.comparison", "evaluation", "trained")


def import_stored_types() -> None:
    """A type is registered when its module is imported, and a new process has imported few of them."""
    registry.algorithms()
    for name in _RESULTS:
        import_module(f"{__package__}.{name}")
