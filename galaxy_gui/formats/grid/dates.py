"""Reading a column of dates, which settles the order of their parts and their century."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import as_datetimes
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, encoded, one_column
from galaxy_gui.formats.grid.date_spellings import date_fields
from galaxy_gui.formats.grid.numeric import NO_ROWS, Parsed, are_no_numbers, parsed_by_text, read_numbers

# The day that Excel counts from, in days since 1970.
EXCEL_DAY_ZERO = -25_569
_BLOCK_TEXTS = 50_000
USUAL_FIRST_YEAR = 1950


@dataclass(frozen=True)
class Dates:
    """`day_first` is set only where the column itself does not settle the order; `shown_order` only where it does.

    Years of two digits, if it has any, count from `first_year`. It `lacks_century` if other programs may differ.
    """

    parsed: Parsed
    day_first: bool | None = None
    has_zones: bool = False
    shown_order: bool | None = None
    may_be_year_first: bool = False
    lacks_century: bool = False
    first_year: int | None = None


def read_dates(
    column: Grid, given_order: bool | None, usual_order: bool, is_known: bool, first_year: int | None
) -> Dates:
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
    years = np.unique(short[~np.isnan(short)])
    start = first_year or _first_year(years)
    seconds = np.concatenate(parallel_map(lambda part: _seconds(part, day_first, start), parts))
    if is_known and np.any(np.isnan(seconds) & arrow.is_filled(texts)):
        seconds = np.where(np.isnan(seconds), _from_day_numbers(texts), seconds)
    parsed = parsed_by_text(seconds, texts, codes)
    shown_order = None if unsettled or not np.any(np.fmax(first, last) > 12) else day_first
    has_zones = any(np.any(np.abs(part[name]) > 0) for part in parts for name in ("zone", "zone_name") if name in part)
    return Dates(
        parsed,
        day_first if unsettled else None,
        has_zones,
        shown_order,
        _is_year_first(first, short),
        lacks_century=bool(np.any((years > 31) & (years < 69))) or (not first_year and start != USUAL_FIRST_YEAR),
        first_year=start if len(years) else None,
    )


def _first_year(years: Floats) -> int:
    """The usual start, unless it would part these years of two digits: 48, 49 and 75 belong to one century."""
    if not len(years):
        return USUAL_FIRST_YEAR
    gaps = np.diff(years, prepend=years[-1] - 100)
    widest, usual = int(gaps.argmax()), int(np.searchsorted(years, USUAL_FIRST_YEAR % 100)) % len(years)
    if gaps[widest] <= 2 * gaps[usual]:
        return USUAL_FIRST_YEAR
    return int(1900 + years[widest] - gaps[widest] // 2)


def first_year_around(seconds: Floats) -> int | None:
    """The start of the hundred years that have these dates in their middle."""
    ends = as_datetimes(np.array([np.fmin.reduce(seconds, initial=np.nan), np.fmax.reduce(seconds, initial=np.nan)]))
    if np.isnat(ends).any():
        return None
    earliest, latest = (ends.astype("datetime64[Y]").astype(np.int64) + 1970).tolist()
    return max((earliest + latest) // 2 - 49, latest - 99)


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


def _seconds(fields: dict[str, Floats], day_first: bool, first_year: int) -> Floats:
    short = fields["short_year"]
    year = np.where(np.isnan(short), fields["year"], first_year + (short - first_year) % 100)
    day, month = (fields["first"], fields["last"]) if day_first else (fields["last"], fields["first"])
    if "monthly" in fields:
        month = np.fmax(month, np.where((year >= 1900) & (year < 2100), fields["monthly"], np.nan))
    month, day = np.fmax(month, np.fmax(fields["month"], fields["name"])), np.fmax(day, fields["day"])
    day[np.isnan(day)] = 1
    hour, minute, second, fraction, sign, zone, zone_minute, named_zone = (
        np.nan_to_num(fields.get(name, 0.0))
        for name in ("hour", "minute", "second", "fraction", "sign", "zone", "zone_minute", "zone_name")
    )
    if "half" in fields:
        hour = np.where(np.isnan(fields["half"]) | (hour > 12), hour, hour % 12 + fields["half"])
    start, length = _month_days(np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= length) & (hour < 25) & (minute < 60) & (second < 61)
    east = np.where(sign, sign * (zone * 60 + zone_minute), named_zone * 60)
    whole = ((start + day - 1) * 24 + hour) * 3600 + (minute - east) * 60
    return np.where(valid, (whole * 1e6 + np.round((second + fraction) * 1e6)) / 1e6, np.nan)


def _month_days(months: Rows) -> tuple[Rows, Rows]:
    """The day that each month since 1970 starts on, and its length."""
    earliest = months.min()
    starts = np.arange(earliest, months.max() + 2).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return starts.take(months - earliest), np.diff(starts).take(months - earliest)
