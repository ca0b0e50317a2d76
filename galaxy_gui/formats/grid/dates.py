"""Dates in their common spellings."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.formats.grid.cells import as_numpy, encoded, is_filled, without
from galaxy_gui.formats.grid.numbers import NO_NUMBER_SET, Parsed, read_numbers

# The day that Excel counts from, in days since 1970.
EXCEL_DAY_ZERO = -25_569
_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
)
_MONTHS = {"sept": 9} | {
    spelling: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for spelling in (name, name[:3])
}
_NAME = f"(?P<name>{'|'.join(_MONTHS)})[.]?"
_WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _YEAR = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", "(?P<year>[0-9]{4}|[0-9]{2})"
_TIME = (
    "(?: ?r[.])?(?:(?:T|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}(?:[.][0-9]+)?))?"
    "[ \u202f]?(?P<half>AM|PM)? ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+][0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
)
# `first` and `last` are the day and the month, in an order that is still to be settled.
_DAYS = (
    "(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})",
    f"(?P<first>[0-9]{{1,2}})[-/](?P<last>[0-9]{{1,2}})[-/]{_YEAR}",
    "(?P<first>[0-9]{1,2})[.] ?(?P<last>[0-9]{1,2})[.] ?(?P<year>[0-9]{4})",
    "(?P<first>[0-9]{2})[.](?P<last>[0-9]{2})[.](?P<year>[0-9]{2})",
    f"{_WEEKDAY}{_DAY}[.]?[- /]{_NAME},?[- /]{_YEAR}",
    f"{_WEEKDAY}{_NAME}[- ]{_DAY},?[- ]{_YEAR}",
    f"{_NAME}[- ](?P<year>[0-9]{{4}})",
    "(?P<year>(?:19|20)[0-9]{2})-(?P<month>0[1-9]|1[0-2])",
)
_ANY_DATE = re.compile(re.sub(r"[?]P<\w+>", "?:", f"(?i)^(?:{'|'.join(_DAYS)}){_TIME}$"))
# On its own it is a number, so it makes no column a column of dates.
_COMPACT = "(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})"
_FIELDS = ("year", "month", "day", "first", "last", "hour", "minute", "second", "half", "zone", "zone_minute")


def is_date(text: str) -> bool:
    return bool(_ANY_DATE.match(text))


@dataclass(frozen=True)
class Dates:
    """`day_first` is set only where the column itself does not settle the order; `shown_order` only where it does."""

    parsed: Parsed
    day_first: bool | None
    has_zones: bool
    shown_order: bool | None


def read_dates(cells: pa.ChunkedArray, given_order: bool | None, usual_order: bool, is_known: bool) -> Dates:
    """In a column that `is_known` to hold dates, a number is a spreadsheet's count of days."""
    if (seconds := _iso_seconds(cells)) is not None:
        return Dates(Parsed(seconds, np.empty(0, np.int64)), None, False, None)
    texts, codes = encoded(cells)
    texts = without(texts, pc.is_in(texts, NO_NUMBER_SET))
    parts = {name: np.full(len(texts), np.nan) for name in _FIELDS}
    parallel_map(
        lambda block: _extract(texts[block], {name: values[block] for name, values in parts.items()}),
        blocks(len(texts), 20_000),
    )
    first, last = parts["first"], parts["last"]
    day_first, unsettled = _order(first, last, usual_order)
    if unsettled and given_order is not None:
        day_first = given_order
    day, month = (first, last) if day_first else (last, first)
    seconds = _seconds(parts, np.fmax(parts["month"], month), np.nan_to_num(np.fmax(parts["day"], day), nan=1))
    if np.any(np.isnan(seconds) & is_filled(texts)) and is_known:
        seconds = np.where(np.isnan(seconds), _from_day_numbers(texts), seconds)
    is_stray = np.append(np.isnan(seconds) & is_filled(texts), False)
    parsed = Parsed(np.append(seconds, np.nan)[codes], np.flatnonzero(is_stray[codes]))
    shown_order = None if unsettled or not np.any(np.fmax(first, last) > 12) else day_first
    return Dates(parsed, day_first if unsettled else None, bool(np.nan_to_num(parts["zone"]).any()), shown_order)


def _iso_seconds(cells: pa.ChunkedArray) -> Floats | None:
    """The dates, if Arrow reads every cell as it stands: ISO 8601 with no zone."""
    try:
        # A cast that fails is slow, so a few cells go first.
        cells[:100].cast(pa.timestamp("us"))
        moments = cells.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None
    return as_numpy(moments.cast(pa.int64())) / 1e6


def _from_day_numbers(texts: pa.Array) -> Floats:
    days = read_numbers(pa.chunked_array([pc.replace_substring(texts, ",", ".")]), ".").values
    return np.round((np.where((days >= 10_000) & (days < 100_000), days, np.nan) + EXCEL_DAY_ZERO) * 86_400)


def _extract(texts: pa.Array, parts: dict[str, Floats]) -> None:
    rows = np.flatnonzero(is_filled(texts))
    for day in (*_DAYS, _COMPACT):
        if not len(rows):
            return
        found = pc.extract_regex(texts.take(rows), f"(?i)^{day}{_TIME}$")
        matched, found = is_filled(found), found.drop_null()
        for group in found.type.names if len(found) else ():
            parts["month" if group == "name" else group][rows[matched]] = _numbers(group, found.field(group))
        rows = rows[~matched]


def _numbers(group: str, texts: pa.Array) -> Array:
    if group in ("name", "half"):
        words = _MONTHS if group == "name" else {"am": 0, "pm": 12}
        return as_numpy(pc.take(list(words.values()), pc.index_in(pc.utf8_lower(texts), pa.array(list(words)))))
    numbers = as_numpy(without(texts, pc.equal(texts, "")).cast(pa.float64()))
    if group == "year":
        # Two digits mean what they mean to POSIX.
        return numbers + (as_numpy(pc.binary_length(texts)) == 2) * np.where(numbers < 69, 2000, 1900)
    return numbers


def _order(first: Floats, last: Floats, usual: bool) -> tuple[bool, bool]:
    """Whether the day comes first, and whether that is only a guess."""
    days_first, days_last = np.sum(first > 12), np.sum(last > 12)
    if days_first != days_last:
        return bool(days_first > days_last), False
    known = ~np.isnan(first)
    if np.array_equal(first[known], last[known]):
        return usual, False
    # Monthly figures are dated the first of each month.
    always_one = [bool(np.all(part[known] == 1)) and known.sum() > 11 for part in (first, last)]
    return always_one[0] if any(always_one) else usual, True


def _seconds(parts: dict[str, Floats], month: Floats, day: Floats) -> Floats:
    hour, minute, second, zone, zone_minute = (
        np.nan_to_num(parts[name]) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    hour = np.where(np.isnan(parts["half"]) | (hour > 12), hour, hour % 12 + parts["half"])
    months = np.nan_to_num((parts["year"] - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    start, end = (moment.astype("datetime64[D]").astype(np.int64) for moment in (months, months + 1))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start) & (hour < 25) & (minute < 60)
    whole = ((start + day - 1) * 24 + hour - zone) * 3600 + (minute - np.copysign(zone_minute, zone)) * 60
    return np.where(valid & (second < 61), (whole * 1e6 + np.round(second * 1e6)) / 1e6, np.nan)
