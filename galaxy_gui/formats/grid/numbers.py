"""Numbers as people write them, under either decimal mark."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Floats, Rows
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.formats.grid.cells import as_numpy, holds, is_filled, without

_WORDS = ("na", "n/a", "nan", "null", "none", "brak", "brak danych", "b.d.", "bd", "missing")
_EXCEL_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_POLISH_ERRORS = ("#N/D", "#N/D!", "#DZIEL/0!", "#ARG!", "#ADR!", "#NAZWA?", "#LICZBA!", "#ZERO!")
NO_NUMBER = frozenset(
    {spelling for word in _WORDS for spelling in (word, word.upper(), word.capitalize())}
    | {"?", "NaN", "NaT", "<NA>", "\\N", ".", "..", "-", "--", "–", "—", *_EXCEL_ERRORS, *_POLISH_ERRORS}
)
NO_NUMBER_SET = pa.array(sorted(NO_NUMBER))

_GAPS = " \u00a0\u202f\u2009'’"
CURRENCY = "[$€£¥]|zł|PLN|EUR|USD"
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    """Written so that both Python and Arrow read it."""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{_OTHER[mark]}{_GAPS}][0-9]{{3}})+)"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    gap, sign, money = "[ \u00a0\u202f]?", "[-+−–]?", f"(?:{CURRENCY})"
    endings = f"(?:[eE][-+]?[0-9]+|{gap}%|{gap}{money})?"
    # Accountants write (1.50) or 1.50- for a loss. Without a fraction, as in (1) or 4-, it may well be a label.
    amount = f"{money}?{whole}[{mark}][0-9]+"
    accounts = f"[(]{amount}[)]|{amount}-"
    return f"^(?:{sign}(?:{digits}{endings}|{money}{gap}{digits}|(?i:inf|infinity))|{money}{gap}-{digits}|{accounts})$"


_PATTERNS = {mark: re.compile(_pattern(mark), re.ASCII) for mark in _OTHER}


def is_number(text: str, mark: str | None = None) -> bool:
    return bool(_PATTERNS[mark].match(text) if mark else _PATTERNS["."].match(text) or _PATTERNS[","].match(text))


def are_half_numbers(texts: list[str]) -> bool:
    """Whether at least half of them are. It looks no further than it must."""
    half = (len(texts) + 1) // 2
    return len(list(islice(filter(is_number, texts), half))) == half


@dataclass(frozen=True)
class Parsed:
    """A column read as numbers or dates. `strays` are the rows whose cells are neither that nor missing."""

    values: Floats
    strays: Rows

    @property
    def count(self) -> int:
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))

    @property
    def share(self) -> float:
        return self.count / (self.count + len(self.strays)) if len(self.strays) else 1.0


def read_numbers(cells: pa.ChunkedArray, mark: str) -> Parsed:
    values, strays, start = np.empty(len(cells)), [np.empty(0, np.int64)], 0
    for chunk in cells.chunks:
        checkpoint()
        numbers = _plain(chunk, mark)
        if numbers is None:
            chunk = without(chunk, pc.is_in(chunk, NO_NUMBER_SET))
            if (numbers := _plain(chunk, mark)) is None:
                numbers = _dressed(chunk, mark)
                strays.append(start + np.flatnonzero(is_filled(chunk) & ~is_filled(numbers)))
        values[start : start + len(chunk)] = as_numpy(numbers)
        start += len(chunk)
    return Parsed(values, np.concatenate(strays))


def _plain(cells: pa.Array, mark: str) -> pa.Array | None:
    """The numbers, if Arrow reads every cell as it stands."""
    if mark == ",":
        if holds(cells, [b"."]):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        # A cast that fails is slow, so a few cells go first.
        if len(cells) > 1000:
            cells[:100].cast(pa.float64())
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _dressed(cells: pa.Array, mark: str) -> pa.Array:
    cells = without(cells, pc.invert(pc.match_substring_regex(cells, _PATTERNS[mark].pattern)))
    if holds(cells, [b"-"]):
        cells = pc.if_else(
            pc.ends_with(cells, "-"), pc.binary_join_element_wise("-", pc.utf8_rtrim(cells, "-"), ""), cells
        )
    dropped = [_OTHER[mark], *_GAPS, *")$€£¥", "zł", "PLN", "EUR", "USD"]
    for old, new in [*((each, "") for each in dropped), ("−", "-"), ("–", "-"), ("(", "-"), (",", "."), ("%", "e-2")]:
        if holds(cells, [old.encode()]):
            cells = pc.replace_substring(cells, old, new)
    return cells.cast(pa.float64())


def readings(cells: pa.ChunkedArray, sample: list[str], mark: str | None) -> dict[str, Parsed]:
    """The column under each mark that reads it best. A column with no marks in it is listed under ""."""
    if mark is None:
        mark = _plain_mark(sample)
    if mark is not None:
        return {mark: read_numbers(cells, mark)}
    if not any(holds(chunk, [b".", b","]) for chunk in cells.chunks):
        return {"": read_numbers(cells, ".")}
    point, comma = read_numbers(cells, "."), read_numbers(cells, ",")
    if len(point.strays) != len(comma.strays):
        return {".": point} if len(point.strays) < len(comma.strays) else {",": comma}
    return {"": point} if np.array_equal(point.values, comma.values, equal_nan=True) else {".": point, ",": comma}


def _plain_mark(sample: list[str]) -> str | None:
    """The mark, if some of these cells need it and none of them needs the other."""
    joined = "".join(sample)
    needed = [
        mark
        for mark, other in _OTHER.items()
        if mark in joined
        and any(mark in text and not is_number(text, other) and is_number(text, mark) for text in sample)
    ]
    return needed[0] if len(needed) == 1 else None


def likelier_mark(point: Floats, comma: Floats, separator: str | None) -> str:
    """For a column such as 2,146 that reads both ways, in a file that gives no other sign."""
    differs = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
    if separator == "," or not differs.any():
        return "."
    fractions = "." if abs(point[differs][0]) < abs(comma[differs][0]) else ","
    bare = np.abs(point[point == comma])
    small = np.minimum(np.abs(point[differs]), np.abs(comma[differs]))
    # Beside 152, it is more likely two thousand than two. Beside 2146, thousands are evidently not marked.
    marks_thousands = len(bare) and bare.max() < 1000 and np.median(bare) > 20 * np.median(small)
    return _OTHER[fractions] if marks_thousands else fractions


def are_codes(cells: pa.ChunkedArray, values: Floats) -> bool:
    """Whether numbers would lose part of these cells: leading zeros, or digits past what a float holds."""
    if (values[:64] > np.floor(values[:64])).any():
        return False
    padded = cells.filter(pc.and_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 1)))
    if pc.any(pc.ascii_is_decimal(padded)).as_py():
        return True
    huge = np.flatnonzero(np.abs(values) >= 2**53)[:100]
    texts = cells.take(huge).to_pylist() if len(huge) else []
    return any(
        text.isdigit() and text.rstrip("0") != repr(float(text)).split("e")[0].replace(".", "").rstrip("0")
        for text in texts
    )
