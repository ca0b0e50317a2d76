"""Names that clash with no other."""

from collections.abc import Container, Iterable


def free_names(
    wanted: Iterable[str], taken: Container[str] = (), numbered: str = "{}_{}", first: int = 2
) -> tuple[str, ...]:
    """The names, with a number from `first` up after any that is in use."""
    given: dict[str, None] = {}
    for name in wanted:
        free, number = name, first
        while free in taken or free in given:
            free, number = numbered.format(name, number), number + 1
        given[free] = None
    return tuple(given)
