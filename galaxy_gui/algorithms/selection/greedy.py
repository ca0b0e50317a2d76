"""Stepwise search for a subset, which never goes back."""

from collections.abc import Callable, Sequence

from galaxy_gui.algorithms.subset_search import Direction, Found, Scored, Subset
from galaxy_gui.core import jobs


def greedy(merit: Callable[[Subset], float], attributes: Sequence[int], direction: Direction = "forward") -> Found:
    """Add the attribute that raises the merit most, while one does; or drop one, while that does no harm.

    >>> sorted(greedy(lambda subset: len(subset & {1, 3}), range(5), "backward").best.subset)
    [1, 3]
    """
    first = frozenset(attributes if direction == "backward" else ())
    path, evaluated = [Scored(first, merit(first))], 1
    while True:
        parent = best = path[-1]
        for attribute in attributes:
            drops = attribute in parent.subset
            if direction in ("both", "backward" if drops else "forward"):
                jobs.checkpoint()
                subset = parent.subset ^ {attribute}
                tried, evaluated = Scored(subset, merit(subset)), evaluated + 1
                if tried.merit >= best.merit if drops else tried.merit > best.merit:
                    best = tried
        if best is parent:
            return Found(tuple(path), evaluated)
        path.append(best)
