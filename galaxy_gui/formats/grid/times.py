"""Times of day and durations, read as seconds: 08:10, 1:30 PM, 26:03:11, 2 days 03:00:00, 1h 30m or PT1H30M."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, encoded, tidied
from galaxy_gui.formats.grid.numeric import Parsed, are_no_numbers, parsed_by_text

HOURS_FIRST, MINUTES_FIRST = "h:mm", "m:ss"
_CLOCK = (
    "(?i)^(?P<minus>-)?(?:(?P<days>[0-9]+) ?(?:days?|d),? )?(?P<first>[0-9]{1,3})"
    "(?::(?P<second>[0-9]{2})(?::(?P<third>[0-9]{2}))?(?P<fraction>[.,][0-9]+)?)?"
    "(?:[ \u00a0\u202f]?(?:(?P<am>a)|(?P<pm>p))[.]?m[.]?)?$"
)
_UNITS = {86_400: "days?|d", 3600: "hours?|hrs?|h|godz[.]?", 60: "minutes?|mins?|m", 1: "seconds?|secs?|s"}
_SPELLED = "(?i)^P?{}$".format(
    "".join(f"T?(?:(?P<by{size}>[0-9]+(?:[.][0-9]+)?) ?(?:{names})[, ]*)?" for size, names in _UNITS.items())
)
_CLOCK_MATCH, _SPELLED_MATCH = re.compile(_CLOCK).match, re.compile(_SPELLED).match


def is_time(text: str) -> bool:
    """Whether it can hardly be anything else. 5m and 90s may well be metres and a decade."""
    if clock := _CLOCK_MATCH(text):
        return bool(clock["second"] or clock["am"] or clock["pm"])
    return _spelled_parts(text) > (0 if text.startswith("PT") else 1)


def may_be_time(text: str) -> bool:
    return is_time(text) or _spelled_parts(text) > 0


def _spelled_parts(text: str) -> int:
    return sum(map(bool, match.groups())) if (match := _SPELLED_MATCH(text)) else 0


def read_times(column: Grid, unit: str) -> tuple[Parsed, str]:
    """The seconds, and what 8:30 was taken for. That is `unit`, if it says."""
    texts, (codes,) = encoded(column)
    texts = arrow.without(texts, are_no_numbers(texts))
    clock = _fields(pc.replace_substring_regex(texts, ",([0-9]+)$", r".\1"), _CLOCK)
    first, second, third = clock["first"], clock["second"], clock["third"]
    has_half, has_third = ~np.isnan(np.fmax(clock["am"], clock["pm"])), ~np.isnan(third)
    is_pair = ~np.isnan(second) & ~has_third & ~has_half
    if unit not in (HOURS_FIRST, MINUTES_FIRST):
        # No day has a 25th hour, and races or films that pass an hour do so by little.
        are_short = has_third.any() and first[has_third].max() <= 3 and not has_half.any()
        has_fractions = not np.isnan(clock["fraction"][is_pair]).all()
        unit = MINUTES_FIRST if are_short or has_fractions or np.any(first[is_pair] > 24) else HOURS_FIRST
    hours = np.where(has_half & (first <= 12), first % 12 + 12 * ~np.isnan(clock["pm"]), first)
    seconds = hours * 3600 + np.nan_to_num(second) * 60 + np.nan_to_num(third)
    seconds = np.where(is_pair & (unit == MINUTES_FIRST), first * 60 + second, seconds)
    seconds += np.nan_to_num(clock["fraction"]) + np.nan_to_num(clock["days"]) * 86_400
    seconds *= np.where(np.isnan(clock["minus"]), 1, -1)
    are_ratios = is_pair.sum() > 1 and np.all((first + second)[is_pair] == 100)
    seconds[(np.fmax(second, third) >= 60) | (np.isnan(second) & ~has_half) | are_ratios] = np.nan
    if np.isnan(seconds).any():
        parts = np.array([part * size for part, size in zip(_fields(texts, _SPELLED).values(), _UNITS, strict=True)])
        seconds = np.where(np.isnan(parts).all(axis=0), seconds, np.nansum(parts, axis=0))
    return parsed_by_text(seconds, texts, codes), unit


def _fields(texts: pa.Array, pattern: str) -> dict[str, Floats]:
    """Each group's number, or 1 for a sign or a letter, and NaN where a text lacks it."""
    found, fields = pc.extract_regex(texts, pattern), {}
    for name in re.compile(pattern).groupindex:
        part = tidied(pc.struct_field(found, name))
        is_sign = name in ("minus", "am", "pm")
        fields[name] = (
            np.where(arrow.is_filled(part), 1, np.nan) if is_sign else arrow.as_numpy(part.cast(pa.float64()))
        )
    return fields
