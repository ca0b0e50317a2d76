"""Searches for the subset of attributes with the highest merit, whatever measures that."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from galaxy_gui.core import jobs

Subset: TypeAlias = frozenset[int]
Direction: TypeAlias = Literal["backward", "forward", "both"]

# A larger subset must be better by more than this.
_LEAST_GAIN = 1e-5


class Scored(NamedTuple):
    subset: Subset
    merit: float


class Found(NamedTuple):
    """`path` has the start and then each subset that was the best so far. `evaluated` is counted as WEKA counts."""

    path: tuple[Scored, ...]
    evaluated: int

    @property
    def best(self) -> Scored:
        return self.path[-1]


def best_first(
    merit: Callable[[Subset], float],
    attributes: Sequence[int],
    direction: Direction = "forward",
    patience: int = 5,
    start: Iterable[int] | None = None,
    remembered: int | None = None,
    prepare: Callable[[Iterable[Subset]], object] = iter,
) -> Found:
    """Try each neighbour of the best subset not yet expanded, until `patience` expansions in a row find no better.

    A neighbour has one attribute more or less. Neighbours of one subset are scored in a row, so `merit` can share
    work among them. Merits are forgotten once there are more than `remembered`, which changes only `evaluated`; it
    is WEKA's number of columns if left out. `prepare` is shown the neighbours before they are scored.

    >>> sorted(best_first(lambda subset: len(subset & {1, 3}) - len(subset) / 10, range(5)).best.subset)
    [1, 3]
    """
    first = frozenset(start if start is not None else attributes if direction == "backward" else ())
    path = [Scored(first, merit(first))]
    waiting, known = path.copy(), {first: path[0].merit}
    room = len(attributes) + 1 if remembered is None else remembered
    evaluated, stale, added = int(direction == "backward" or start is not None), 0, 0
    while waiting and stale < patience:
        parent, stale = waiting.pop(0).subset, stale + 1
        prepare(_neighbours(parent, attributes, direction))
        for subset in _neighbours(parent, attributes, direction):
            if subset not in known:
                jobs.checkpoint()
                if added > room:
                    known, added = {}, 0
                known[subset], evaluated, added = merit(subset), evaluated + 1, added + 1
            scored = Scored(subset, known[subset])
            insort(waiting, scored, key=lambda each: -each.merit)
            del waiting[patience:]
            if _is_better(scored, path[-1], has_grown=len(subset) > len(parent)):
                path.append(scored)
                stale = 0
    return Found(tuple(path), evaluated)


def greedy(
    merit: Callable[[Subset], float],
    attributes: Sequence[int],
    direction: Direction = "forward",
    prepare: Callable[[Iterable[Subset]], object] = iter,
) -> Found:
    """Add the attribute that raises the merit most, while one does; or drop one, while that does no harm.

    >>> sorted(greedy(lambda subset: len(subset & {1, 3}), range(5), "backward").best.subset)
    [1, 3]
    """
    first = frozenset(attributes if direction == "backward" else ())
    path, evaluated = [Scored(first, merit(first))], 1
    while True:
        parent = best = path[-1]
        prepare(_neighbours(parent.subset, attributes, direction))
        for subset in _neighbours(parent.subset, attributes, direction):
            jobs.checkpoint()
            tried, evaluated = Scored(subset, merit(subset)), evaluated + 1
            if tried.merit >= best.merit if subset < parent.subset else tried.merit > best.merit:
                best = tried
        if best is parent:
            return Found(tuple(path), evaluated)
        path.append(best)


def _neighbours(subset: Subset, attributes: Sequence[int], direction: Direction) -> Iterator[Subset]:
    if direction != "backward":
        yield from (subset | {attribute} for attribute in attributes if attribute not in subset)
    if direction != "forward":
        yield from (subset - {attribute} for attribute in attributes if attribute in subset)


def _is_better(new: Scored, best: Scored, has_grown: bool) -> bool:
    if has_grown:
        return new.merit - best.merit > _LEAST_GAIN
    return (new.merit, -len(new.subset)) > (best.merit, -len(best.subset))
