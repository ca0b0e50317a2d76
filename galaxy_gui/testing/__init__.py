"""The contract suite: what every algorithm owes its users, as checks that any package can run on its own."""

from galaxy_gui.testing.suite import Check, check_algorithm, checks

__all__ = ["Check", "check_algorithm", "checks"]
