"""Every algorithm passes the contract suite. Filters need options, so they meet data in test_filters.py."""

import pytest

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.testing import checks, options
from galaxy_gui.testing.stopping import assert_heeds_stop
from tests.helpers import mixed

# What an algorithm rightly refuses, beyond what its capabilities say.
REFUSES = {"simple-linear": ["markup"]}
CHECKS = [
    check
    for cls in registry.algorithms()
    for check in checks(cls, refuses=REFUSES.get(cls.name, ()))
    if cls.family is not Family.FILTER or check.function in options.CHECKS
]


@pytest.mark.parametrize("check", CHECKS, ids=str)
def test_contract(check, qapp):
    check()


def test_nearest_neighbours_heed_stop_while_scoring():
    assert_heeds_stop(registry.parse("knn").fit(mixed()).scores, mixed(seed=1))
