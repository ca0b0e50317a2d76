"""Dates in their common spellings."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Floats, Mask, Rows
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, encoded, one_column
from galaxy_gui.formats.grid.numeric import NO_ROWS, Parsed, are_no_numbers, read_numbers
from galaxy_gui.formats.grid.shapes import Shapes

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
    "(?: ?r[.])?(?:(?:T|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    "(?::(?P<second>[0-9]{2})(?:[.](?P<fraction>[0-9]{1,12})[0-9]*)?)?"
    "[ \u202f]?(?P<half>AM|PM)? ?(?:Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<zone>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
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
)
# Unlike the others, it is a date only with the right digits, which a shape does not show.
_MONTHLY, _MONTHLY_SHAPE = "(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])", "(?P<year>[0-9]{4})-(?P<monthly>[0-9]{2})"
_ANY_DATE = re.compile(re.sub(r"[?]P<\w+>", "?:", f"(?i)(?=.*[0-9])(?:{'|'.join(_DAYS)}|{_MONTHLY}){_TIME}$"))
# On its own it is a number, so it makes no column a column of dates.
_COMPACT = "(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})"
_WORDS = {"name": _MONTHS, "half": {"am": 0, "pm": 12}, "sign": {"-": -1, "+": 1}}
_BLOCK_TEXTS = 50_000


def is_date(text: str) -> bool:
    return bool(_ANY_DATE.match(text))


def are_dates(shapes: Shapes) -> Mask:
    found = shapes.where(is_date)
    if len(unsure := np.flatnonzero(shapes.where(re.compile("9999-[09]9($|[^-/.])").match))):
        found[unsure] = list(map(is_date, arrow.as_list(arrow.taken(shapes.cells, unsure))))
    return found


@dataclass(frozen=True)
class Dates:
    """`day_first` is set only where the column itself does not settle the order; `shown_order` only where it does."""

    parsed: Parsed
    day_first: bool | None
    has_zones: bool
    shown_order: bool | None


def read_dates(column: Grid, given_order: bool | None, usual_order: bool, is_known: bool) -> Dates:
    """In a column that `is_known` to hold dates, a number is a spreadsheet's count of days."""
    if (seconds := _iso_seconds(column)) is not None:
        return Dates(Parsed(seconds, NO_ROWS), None, False, None)
    texts, (codes,) = encoded(column)
    texts = arrow.without(texts, are_no_numbers(texts))
    parts = parallel_map(lambda block: _fields(texts[block]), blocks(len(texts), _BLOCK_TEXTS))
    first, last = (np.concatenate([part[name] for part in parts]) for name in ("first", "last"))
    day_first, unsettled = _order(first, last, usual_order)
    if unsettled and given_order is not None:
        day_first = given_order
    seconds = np.concatenate(parallel_map(lambda part: _seconds(part, day_first), parts))
    if is_known and np.any(np.isnan(seconds) & arrow.is_filled(texts)):
        seconds = np.where(np.isnan(seconds), _from_day_numbers(texts), seconds)
    is_stray = np.append(np.isnan(seconds) & arrow.is_filled(texts), False)
    parsed = Parsed(np.append(seconds, np.nan).take(codes), np.flatnonzero(is_stray.take(codes)))
    shown_order = None if unsettled or not np.any(np.fmax(first, last) > 12) else day_first
    has_zones = any(np.any(part["zone"] > 0) for part in parts if "zone" in part)
    return Dates(parsed, day_first if unsettled else None, has_zones, shown_order)


def _iso_seconds(column: Grid) -> Floats | None:
    """The dates, if Arrow reads every cell as it stands: ISO 8601 with no zone."""
    seconds = np.empty(len(column))
    try:
        for rows, slab in column.placed:
            checkpoint()
            # A cast that fails is slow, so a few cells go first.
            slab.cells[:100].cast(pa.timestamp("us"))
            seconds[rows] = arrow.as_numpy(slab.cells.cast(pa.timestamp("us"))) / 1e6
    except pa.ArrowInvalid:
        return None
    return seconds


def _from_day_numbers(texts: pa.Array) -> Floats:
    days = read_numbers(one_column(pc.replace_substring(texts, ",", ".")), ".")[0].values
    return np.round((np.where((days >= 10_000) & (days < 100_000), days, np.nan) + EXCEL_DAY_ZERO) * 86_400)


def _fields(texts: pa.Array) -> dict[str, Floats]:
    """The parts of each date, NaN where it has none. Its shape tells where their digits stand."""
    shapes, (content, bounds) = Shapes(texts), arrow.bytes_of(texts)
    layouts = [*map(_layout, shapes.distinct), {}]
    fields = defaultdict[str, Floats](partial(np.full, len(texts), np.nan))
    for name in set().union(*layouts):
        if name in _WORDS:
            fields[name] = np.array([layout.get(name, np.nan) for layout in layouts]).take(shapes.codes)
            continue
        spans = np.array([layout.get(name, (0, 0)) for layout in layouts])
        ends, sizes = bounds[:-1] + spans[:, 0].take(shapes.codes), spans[:, 1].take(shapes.codes)
        number = np.zeros(len(texts))
        for place in range(spans[:, 1].max()):
            ends -= 1
            number += (content.take(ends, mode="clip") - ord("0")) * (place < sizes) * 10.0**place
        if name == "year":
            # Two digits mean what they mean to POSIX.
            number += (sizes == 2) * np.where(number < 69, 2000, 1900)
        fields[name] = np.where(sizes > 0, number / 10.0**sizes if name == "fraction" else number, np.nan)
    return fields


def _layout(shape: str) -> dict[str, Any]:
    """For each part that is a word, its value. For each of digits, the byte where they end, and how many they are."""
    match = next(filter(None, (spelling.match(shape) for spelling in _spellings())), None)
    return {
        name: _WORDS[name].get(text.lower(), np.nan)
        if name in _WORDS
        else (len(shape[: match.end(name)].encode()), len(text))
        for name, text in (match.groupdict() if match else {}).items()
        if match and text
    }


@cache
def _spellings() -> list[re.Pattern[str]]:
    return [re.compile(f"(?i){day}{_TIME}$") for day in (*_DAYS, _MONTHLY_SHAPE, _COMPACT)]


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


def _seconds(fields: dict[str, Floats], day_first: bool) -> Floats:
    year, day, month = fields["year"], *(fields[name] for name in ("first", "last")[:: 1 if day_first else -1])
    if "monthly" in fields:
        month = np.fmax(month, np.where((year >= 1900) & (year < 2100), fields["monthly"], np.nan))
    month, day = np.fmax(month, np.fmax(fields["month"], fields["name"])), np.fmax(day, fields["day"])
    day[np.isnan(day)] = 1
    hour, minute, second, fraction, sign, zone, zone_minute = (
        np.fmax(fields[name], -1 if name == "sign" else 0) if name in fields else np.zeros(1)
        for name in ("hour", "minute", "second", "fraction", "sign", "zone", "zone_minute")
    )
    if "half" in fields:
        hour = np.where(np.isnan(fields["half"]) | (hour > 12), hour, hour % 12 + fields["half"])
    start, length = _month_days(np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= length) & (hour < 25) & (minute < 60) & (second < 61)
    whole = ((start + day - 1) * 24 + hour) * 3600 + (minute - sign * (zone * 60 + zone_minute)) * 60
    return np.where(valid, (whole * 1e6 + np.round((second + fraction) * 1e6)) / 1e6, np.nan)


def _month_days(months: Rows) -> tuple[Rows, Rows]:
    """The day that each month since 1970 starts on, and its length."""
    earliest = months.min()
    starts = np.arange(earliest, months.max() + 2).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return starts.take(months - earliest), np.diff(starts).take(months - earliest)
