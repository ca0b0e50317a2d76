"""Single values as text, the same under every locale and language."""

import math

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.schema import Attribute, Kind

MISSING_TEXT = "?"


def exact_number(value: float) -> str:
    """The shortest text that reads back as this number; whole numbers have no point."""
    return repr(float(value) + 0.0).removesuffix(".0")


def short_number(value: float, digits: int = 4) -> str:
    """For people: `digits` decimals without trailing zeros, or that many figures of a tiny or huge number."""
    if value != 0 and not 10.0 ** (1 - digits) <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    text = f"{value + 0.0:.{digits}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def readable_number(value: float, spread: float = math.inf) -> str:
    """For the eye: five figures, but every whole digit and at most four decimals, as in 30406, 12.346 and 0.1235.

    Numbers that lie within a small `spread` of each other keep the decimals that tell them apart.
    """
    if not 1 <= abs(value) < 1e15:
        return short_number(value)
    for_spread = 2 - math.floor(math.log10(spread)) if 0 < spread < math.inf else 0
    return short_number(round(float(value), max(4 - math.floor(math.log10(abs(value))), for_spread, 0)))


def as_datetimes(seconds: Floats) -> Array:
    return np.round(seconds * 1e6).astype("datetime64[us]")


def date_text(seconds: float) -> str:
    return date_texts(np.array([seconds]))[0]


def date_texts(seconds: Floats) -> list[str]:
    written = np.datetime_as_string(as_datetimes(seconds)).tolist()
    return [text.replace("T", " ").rstrip("0").removesuffix(".").removesuffix(" 00:00:00") for text in written]


def time_text(seconds: float) -> str:
    """Hours, minutes and seconds, as in 9:58:11 or 26:00:00.5."""
    if not abs(seconds) < 1e9:
        return exact_number(seconds)
    minutes, micros = divmod(round(abs(seconds) * 1e6), 60_000_000)
    rest = f"{micros / 1e6:09.6f}".rstrip("0").removesuffix(".")
    return f"{'-' * int(seconds < 0)}{minutes // 60}:{minutes % 60:02}:{rest}"


def round_seconds(least: float) -> int:
    """The first step of a clock, such as 15 minutes or 2 hours, that is at least so long."""
    steps = (count * unit for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30))
    return next((step for step in steps if step >= least), 3600 * math.ceil(least / 3600))


def exact_numbers(values: Floats) -> list[str]:
    return list(map(exact_number, values.tolist()))


def cell_text(attribute: Attribute, value: float) -> str:
    if attribute.is_coded:
        return attribute.labels[int(value)] if value >= 0 else MISSING_TEXT
    if math.isnan(value):
        return MISSING_TEXT
    if attribute.is_time:
        return time_text(value)
    return date_text(value) if attribute.kind is Kind.DATE else exact_number(value)


def short_cell_text(attribute: Attribute, value: float) -> str:
    """For a value that was worked out, such as a mean: numbers are cut short, and dates go to the second."""
    if math.isnan(value):
        return MISSING_TEXT
    if attribute.is_time:
        return time_text(round(value, 0 if abs(value) >= 600 else 2))
    return short_number(value) if attribute.kind is Kind.NUMERIC else cell_text(attribute, round(value))


def json_number(value: float) -> float | None:
    """JSON has neither NaN nor infinity, so they are null."""
    return float(value) if math.isfinite(value) else None
