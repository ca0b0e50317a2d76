"""Reading a column of dates, which settles the order of their parts and their century."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Floats, Rows
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, encoded, one_column
from galaxy_gui.formats.grid.date_spellings import date_fields
from galaxy_gui.formats.grid.numeric import NO_ROWS, Parsed, are_no_numbers, read_numbers

# The day that Excel counts from, in days since 1970.
EXCEL_DAY_ZERO = -25_569
_BLOCK_TEXTS = 50_000
# Two digits mean 1950 to 2049, whatever else the column holds, so that a row reads the same alone as among others.
_CENTURY_CUT = 50


@dataclass(frozen=True)
class Dates:
    """`day_first` is set only where the column itself does not settle the order; `shown_order` only where it does.

    It `lacks_century` if it has years of two digits that other programs put in another century.
    """

    parsed: Parsed
    day_first: bool | None = None
    has_zones: bool = False
    shown_order: bool | None = None
    may_be_year_first: bool = False
    lacks_century: bool = False


def read_dates(column: Grid, given_order: bool | None, usual_order: bool, is_known: bool) -> Dates:
    """In a column that `is_known` to hold dates, a number is a spreadsheet's count of days."""
    if (seconds := _iso_seconds(column)) is not None:
        return Dates(Parsed(seconds, NO_ROWS))
    texts, (codes,) = encoded(column)
    texts = arrow.without(texts, are_no_numbers(texts))
    parts = parallel_map(lambda block: date_fields(texts[block]), blocks(len(texts), _BLOCK_TEXTS))
    first, last, short = (np.concatenate([part[name] for part in parts]) for name in ("first", "last", "short_year"))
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
    lacks_century = bool(np.any((short > 31) & (short < 69)))
    return Dates(
        parsed, day_first if unsettled else None, has_zones, shown_order, _is_year_first(first, short), lacks_century
    )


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


def _is_year_first(first: Floats, short_years: Floats) -> bool:
    """As in 24-03-15: what would be the years goes through the days of a month, while the days hardly change."""
    known = ~np.isnan(first + short_years)
    days, years = np.unique(short_years[known]), np.unique(first[known])
    return len(days) >= 20 and 2 * len(years) < len(days) and bool(days[0] >= 1 and days[-1] <= 31 and years[0] > 12)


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
    short = fields["short_year"]
    year = np.where(np.isnan(short), fields["year"], short + np.where(short < _CENTURY_CUT, 2000, 1900))
    day, month = (fields["first"], fields["last"]) if day_first else (fields["last"], fields["first"])
    if "monthly" in fields:
        month = np.fmax(month, np.where((year >= 1900) & (year < 2100), fields["monthly"], np.nan))
    month, day = np.fmax(month, np.fmax(fields["month"], fields["name"])), np.fmax(day, fields["day"])
    day[np.isnan(day)] = 1
    hour, minute, second, fraction, sign, zone, zone_minute = (
        np.nan_to_num(fields.get(name, 0.0))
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
