"""Every algorithm passes the contract suite. Filters need options to do anything, so test_filters.py gives them data."""

import pytest

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.testing import checks, options

# What an algorithm rightly refuses, beyond what its capabilities say.
REFUSES = {}
CHECKS = [
    check
    for cls in registry.algorithms()
    for check in checks(cls, refuses=REFUSES.get(cls.name, ()))
    if cls.family is not Family.FILTER or check.function in options.CHECKS
]


@pytest.mark.parametrize("check", CHECKS, ids=str)
def test_contract(check, qapp):
    check()
