"""Lets a test's specs name the contract suite's holder."""

from galaxy_gui import registry
from galaxy_gui.testing.holder import Holder


def register(monkeypatch):
    known = {cls.name: cls for cls in (*registry.algorithms(), Holder)}
    monkeypatch.setattr(registry, "_by_name", lambda: known)
