"""Putting texts together: lists, sentences and columns."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.i18n import joined, retranslated, tr

_LISTED = 5


def some_of(items: Sequence[Any] | Array, show: Callable[[Any], object] = retranslated, most: int = 12) -> str:
    """The first few, and a count of the rest."""
    text, rest = joined(", ", map(show, items[:most])), len(items) - most
    return tr("{items} and {count:,} more", items=text, count=rest) if rest > 0 else text


def listed(texts: Sequence[str]) -> str:
    """Names or labels, for a message."""
    return some_of(texts, lambda text: tr("“{text}”", text=text), _LISTED)


def excerpt(text: str) -> str:
    """In quotes, and cut short if it is long, as a file's cell may be."""
    return tr("“{text}”", text=text if len(text) <= 60 else text[:59] + "…")


def label_test(name: str, label: str, equals: str = " = ") -> str:
    """That an attribute has a label. One that names an interval, such as `<= 28.5`, brings its own sign."""
    return f"{name} {label}" if label.startswith(("< ", "<= ", "> ", ">= ")) else f"{name}{equals}{label}"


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
