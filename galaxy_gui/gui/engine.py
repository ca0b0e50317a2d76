"""Loads the slow parts of Galaxy behind the window, which is shown first."""

import threading
from importlib import import_module

_lock = threading.Lock()
_SLOW_MODULES = ("galaxy_gui.api.supervised", "galaxy_gui.gui.tabs.main_tabs")


def load_engine() -> None:
    """Safe in a worker, since importing makes no Qt objects. Quick after the first time."""
    from galaxy_gui import registry

    with _lock:
        registry.algorithms()
        for name in _SLOW_MODULES:
            import_module(name)
