"""The common spellings of dates, and the parts that a date so spelled has."""

import re
from collections import defaultdict
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from galaxy_gui.core.data.arrays import Floats, Mask
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.shapes import Shapes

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
# Hours east of UTC. IST is left out, as three countries claim it.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "akst": -9}
_ZONES |= {
    "akdt": -8,
    "hst": -10,
    "jst": 9,
    "kst": 9,
    "sgt": 8,
    "hkt": 8,
    "aest": 10,
    "aedt": 11,
    "nzst": 12,
    "nzdt": 13,
}
_CLOCK = (
    "(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]{1,12})[0-9]*)?)?"
    f"[ \u00a0\u202f]?(?:(?P<half>[AP])[.]?M[.]?)? ?(?P<zone_name>{'|'.join(_ZONES)})?"
    "(?:(?P<sign>[-+])(?P<zone>[0-9]{1,2})(?::?(?P<zone_minute>[0-9]{2}))?(?: [(][a-z ]+[)])?)?"
)
_TIME = f"(?: ?r[.])?(?:(?:T|:|,? +(?:at )?){_CLOCK})?"
# As Unix, Java and Twitter write it.
_YEAR_LAST = f"{_WEEKDAY}{_NAME} +{_DAY} {_CLOCK} (?P<year>[0-9]{{4}})"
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
_ANY_DATE = re.compile(
    re.sub(r"[?]P<\w+>", "?:", f"(?i)(?=.*[0-9])(?:(?:{'|'.join(_DAYS)}|{_MONTHLY}){_TIME}|{_YEAR_LAST})$")
)
# On its own it is a number, so it makes no column a column of dates.
_COMPACT = "(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?P<day>[0-9]{2})"
_WORDS = {"name": _MONTHS, "half": {"a": 0, "p": 12}, "zone_name": _ZONES, "sign": {"-": -1, "+": 1}}


def is_date(text: str) -> bool:
    return bool(_ANY_DATE.match(text))


def are_dates(shapes: Shapes) -> Mask:
    found = shapes.where(is_date)
    if len(unsure := np.flatnonzero(shapes.where(re.compile("9999-[09]9($|[^-/.])").match))):
        found[unsure] = list(map(is_date, arrow.as_list(arrow.taken(shapes.cells, unsure))))
    return found


def date_fields(texts: pa.Array) -> dict[str, Floats]:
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
            fields["short_year"] = np.where(sizes == 2, number, np.nan)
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
    dates = [*(day + _TIME for day in (*_DAYS, _MONTHLY_SHAPE, _COMPACT)), _YEAR_LAST]
    return [re.compile(f"(?i){date}$") for date in dates]
