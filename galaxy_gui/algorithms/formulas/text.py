"""The functions of text. Each works once for a distinct text, not once for a row.

Patterns go to RE2, through pyarrow, which never backtracks: its time grows only with the length of the text.
"""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from galaxy_gui.algorithms.formulas.values import Type, Value, as_text, coded, in_batches
from galaxy_gui.core.data.arrays import numbered
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Kind

MAX_CHARACTERS = 200_000_000


def rewriting(change: Callable[..., str], keeps_kind: bool = False) -> Callable[..., Value]:
    """A function that changes each text. A piece cut from free text is a label, unless it `keeps_kind`."""

    def run(text: Value, *settings: object) -> Value:
        used = text.in_use()
        made = in_batches(lambda batch: [change(each, *settings) for each in batch], used.labels)
        return coded(made, used.cells, Kind.TEXT if keeps_kind and text.kind is Kind.TEXT else Kind.NOMINAL)

    return run


def measuring(measure: Callable[..., float], gives: Type) -> Callable[..., Value]:
    def run(text: Value, *settings: object) -> Value:
        used = text.in_use()
        measured = in_batches(lambda batch: [measure(each, *settings) for each in batch], used.labels)
        return Value(gives, used.by_label(measured))

    return run


def between(text: str, opening: str, closing: str) -> str:
    inside, found, _ = text.partition(opening)[2].partition(closing)
    return inside.strip() if found else ""


def word(text: str, number: int) -> str:
    """Counted from 1, or from -1 at the end."""
    words = text.split()
    return words[number - (number > 0)] if 0 < abs(number) <= len(words) else ""


def replaced(text: Value, old: str, new: str) -> Value:
    used = text.in_use()
    if len(new) > len(old):
        _check_size(sum(len(each) + each.count(old) * (len(new) - len(old)) for each in used.labels))
    return rewriting(str.replace, keeps_kind=True)(used, old, new)


def joined(*parts: Value) -> Value:
    return reduce(_joined, map(as_text, parts))


def _joined(left: Value, right: Value) -> Value:
    width = max(len(right.labels), 1)
    pairs, places = numbered(np.where(left.missing | right.missing, np.nan, left.cells * float(width) + right.cells))
    codes = np.column_stack(np.divmod(pairs.astype(np.int64), width)).tolist()
    _check_size(sum(len(left.labels[one]) + len(right.labels[other]) for one, other in codes))
    texts = in_batches(lambda batch: [left.labels[one] + right.labels[other] for one, other in batch], codes)
    return coded(texts, places, Kind.TEXT if Kind.TEXT in (left.kind, right.kind) else Kind.NOMINAL)


def _check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise DataError(tr("This would make more than {limit:,} characters of text.", limit=MAX_CHARACTERS))
    memory.require(characters)


def matches(text: Value, pattern: str) -> Value:
    used = text.in_use()
    return Value(Type.CONDITION, used.by_label(_search("match_substring_regex", used.labels, pattern)))


def extracted(text: Value, pattern: str) -> Value:
    """What the pattern's first round brackets match, or else all that it matches."""
    used = text.in_use()
    found = _search("match_substring_regex", used.labels, pattern)
    around = f"^(?s:.*?)({pattern})(?s:.*)$"
    has_group = _is_valid("replace_substring_regex", around, replacement=r"\2")
    pieces = _search("replace_substring_regex", used.labels, around, replacement=r"\2" if has_group else r"\1")
    return coded([piece if is_found else None for piece, is_found in zip(pieces, found, strict=True)], used.cells)


def _search(function: str, texts: Sequence[str], pattern: str, **options: str) -> list:
    if not _is_valid(function, pattern, **options):
        raise DataError(tr("This pattern is not a regular expression that Galaxy can use."))
    return in_batches(lambda batch: _with_re2(function, batch, pattern, **options), texts)


def _is_valid(function: str, pattern: str, **options: str) -> bool:
    try:
        _with_re2(function, [""], pattern, **options)
    except ValueError:
        return False
    return True


def _with_re2(function: str, texts: Sequence[str], pattern: str, **options: str) -> list:
    import pyarrow as pa
    import pyarrow.compute as pc

    return list(getattr(pc, function)(pa.array(texts, pa.large_string()), pattern=pattern, **options).to_pylist())
