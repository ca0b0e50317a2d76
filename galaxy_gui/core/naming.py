"""Names that clash with no other."""

from collections.abc import Container, Iterable
from itertools import chain, count


def free_names(
    wanted: Iterable[str], taken: Container[str] = (), numbered: str = "{}_{}", first: int = 2
) -> tuple[str, ...]:
    """The names, with a number from `first` up after any that is in use."""
    given: dict[str, None] = {}
    for name in wanted:
        candidates = chain([name], (numbered.format(name, number) for number in count(first)))
        given[next(other for other in candidates if other not in taken and other not in given)] = None
    return tuple(given)
