"""Putting texts together: lists, sentences and columns."""

from collections.abc import Iterable, Sequence
from itertools import islice

from galaxy_gui.core.i18n import joined, tr

_LISTED = 5


def listed(texts: Sequence[str]) -> str:
    """The first few in quotes, and a count of the rest."""
    shown = joined(", ", (tr("“{text}”", text=text) for text in texts[:_LISTED]))
    return shown if len(texts) <= _LISTED else tr("{list} and {count} more", list=shown, count=len(texts) - _LISTED)


def elided(separator: str, terms: Iterable[str], most: int, total: int) -> str:
    """The first `most` of `total` terms, then an ellipsis if that leaves any out."""
    return separator.join([*islice(terms, most), *["…"] * (total > most)])


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def aligned(rows: Sequence[Sequence[str]], flush_left: Iterable[int] = (0,)) -> str:
    """Columns for a font of fixed width. Those that are not `flush_left` are flush right."""
    left, widths = set(flush_left), [max(map(len, column)) for column in zip(*rows, strict=True)]
    pad = [str.ljust if index in left else str.rjust for index in range(len(widths))]
    lines = ("  ".join(pad[i](cell, widths[i]) for i, cell in enumerate(row)).rstrip() for row in rows)
    return "\n".join(lines)
