import pytest

from galaxy_gui.algorithms.subset_search import best_first


def hidden_pair(subset):
    """2 and 3 help only together, so one step from the start nothing looks better."""
    return 10 * ({2, 3} <= subset) - len(subset)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_the_search_gets_past_a_dip(direction):
    assert best_first(hidden_pair, range(4), direction, patience=20).best == ({2, 3}, 8)


def test_without_patience_it_stops_at_the_dip():
    found = best_first(hidden_pair, range(4), patience=1)
    assert (found.best.subset, found.evaluated) == (set(), 4)


def test_going_backward_the_smaller_of_equal_subsets_wins():
    found = best_first(lambda subset: 1 in subset, range(3), "backward")
    assert [sorted(step.subset) for step in found.path] == [[0, 1, 2], [1, 2], [1]]
