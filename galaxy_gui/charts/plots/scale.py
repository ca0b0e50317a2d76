"""Maps an axis's values to shares of its length, and chooses its ticks."""

import math
import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFont, QFontMetrics

from galaxy_gui.charts.primitives import finite_range
from galaxy_gui.charts.text import SMALL, family
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import date_text, round_seconds, short_number, time_text
from galaxy_gui.core.views import Axis

Tick = tuple[float, str]
_DAY = 86_400
_CALENDAR_IN_USE = threading.Lock()
_FIRST_DATE, _LAST_DATE = -6.2e10, 2.5e11
_LARGEST = 1e300


@dataclass(frozen=True)
class Scale:
    """`start` is at share 0 and `end` at share 1. On a logarithmic axis they are powers of ten."""

    axis: Axis
    start: float
    end: float
    whole_numbers: bool = False

    @classmethod
    def around(cls, axis: Axis, values: list[Array], *, upright: bool, from_zero: bool = False) -> "Scale":
        """Shares run down the screen, so an upright axis starts at its highest value."""
        if axis.limits:
            values = [np.array(axis.limits, float)]
        if axis.labels and not axis.limits:
            low, high = -0.5, len(axis.labels) - 0.5
        else:
            low, high = _padded(axis, finite_range(*(_straighten(axis, part) for part in values)), from_zero)
        whole = not axis.limits and all((part[:200] == np.rint(part[:200])).all() for part in values)
        return cls(axis, high, low, whole) if upright != axis.inverted else cls(axis, low, high, whole)

    def shares(self, values: Array | float) -> Floats:
        """NaN for what has no place on the axis."""
        with np.errstate(all="ignore"):
            shares = np.asarray((_straighten(self.axis, np.asarray(values, float)) - self.start) / self._span)
        shares[np.isinf(shares)] = np.nan
        return shares

    def values(self, shares: Floats) -> Floats:
        straight = self.start + shares * self._span
        return 10**straight if self.axis.logarithmic else straight

    @property
    def _span(self) -> float:
        return self.end - self.start

    def text(self, value: float) -> str:
        if not math.isfinite(value):
            return str(value)
        if self.axis.labels:
            return self.axis.labels[min(max(round(value), 0), len(self.axis.labels) - 1)]
        if self.axis.times:
            return time_text(round(value, 2))
        return date_text(value) if self.axis.dates else short_number(value)

    def ticks(self, first: float, last: float, pixels: float, room: float) -> list[Tick]:
        """Values and their texts between two shares that lie `pixels` apart, about `room` pixels or more each."""
        low, high = sorted(self.start + share * self._span for share in (first, last))
        most = max(pixels / room, 2.0)
        if self.axis.labels:
            begin, end = max(math.ceil(low), 0), min(math.floor(high) + 1, len(self.axis.labels))
            step = max(math.ceil((high - low) * room / pixels), 1)
            return [(at, self.axis.labels[at]) for at in range(begin + -begin % step, end, step)]
        if self.axis.logarithmic:
            return _log_ticks(max(low, -300), min(high, 300), most) if low < 300 and high > -300 else []
        if self.axis.dates and low > _FIRST_DATE and high < _LAST_DATE:
            return _date_ticks(low, high, pixels, most)
        if self.axis.times and 2 < high - low < 1e8:
            step = round_seconds((high - low) / most)
            values = range(math.ceil(low / step) * step, math.floor(high) + 1, step)
            return [(value, time_text(value).removesuffix(":00" if step >= 60 else "")) for value in values]
        ticks = _number_ticks(low, high, most, self.whole_numbers)
        # One tick alone gives no scale.
        return ticks if len(ticks) > 1 else _number_ticks(low, high, 2.2 * most, self.whole_numbers)


def _straighten(axis: Axis, values: Array) -> Array:
    if not axis.logarithmic:
        return values
    with np.errstate(all="ignore"):
        return np.log10(values)


def _padded(axis: Axis, ends: tuple[float, float] | None, from_zero: bool) -> tuple[float, float]:
    low, high = (min(max(end, -_LARGEST), _LARGEST) for end in ends or (0.0, 1.0))
    if high - low <= 1e-14 * abs(low):
        spread = _DAY if axis.dates else abs(low) * 0.1 or 1.0
        return (0.0 if from_zero and low == 0 else low - spread), high + spread
    margin = 0.0 if axis.limits else 0.04 * (high - low)
    return low - (0 if from_zero and low == 0 else margin), high + (0 if from_zero and high == 0 else margin)


def _number_ticks(low: float, high: float, most: float, whole: bool = False) -> list[Tick]:
    least_step = max((high - low) / most, 4 * math.ulp(max(abs(low), abs(high))), 1e-300)
    if whole and high - low >= 1:
        least_step = max(least_step, 1)
    power = math.floor(math.log10(least_step))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= least_step * (1 - 1e-9))
    step, power = factor * 10.0**power, power + (factor == 10)
    values = [count * step for count in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]
    magnitude = math.floor(math.log10(max(abs(low), abs(high), step)))
    if 4 <= magnitude < 9 and power >= magnitude - 2:
        unit, letter = (1e6, "M") if magnitude > 5 else (1e3, "k")
        return [(value, f"{value / unit:g}{letter}" if value else "0") for value in values]
    if magnitude < -4 or (magnitude > 6 and power > 4):
        return [
            (value, f"{value:.{max(magnitude - power, 0)}e}".replace("+", "") if value else "0") for value in values
        ]
    return [(value, f"{value:.{max(-power, 0)}f}") for value in values]


def _log_ticks(low: float, high: float, most: float) -> list[Tick]:
    if high - low < 1:
        return _number_ticks(10**low, 10**high, most)
    factors = (1, 2, 5) if 3 * (high - low) <= most else (1,)
    step = math.ceil((high - low) / most)
    powers = [power for power in range(math.floor(low), math.floor(high + 1e-9) + 1) if power % step == 0]
    values = [factor * 10.0**power for power in powers for factor in factors]
    return [(value, f"{value:g}") for value in values if low - 1e-9 <= math.log10(value) <= high + 1e-9]


@cache
def _calendar() -> pg.DateAxisItem:
    return pg.DateAxisItem(utcOffset=0)


def _date_levels(low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
    """Each spacing with its ticks. The calendar keeps state between its steps, so threads take turns."""
    font = QFont(family())
    font.setPixelSize(SMALL.size)
    with _CALENDAR_IN_USE:
        calendar = _calendar()
        calendar.fontMetrics = QFontMetrics(font)
        try:
            return list(calendar.tickValues(low, high, pixels))
        finally:
            # A font must not outlive its thread.
            calendar.fontMetrics = None


def _date_ticks(low: float, high: float, pixels: float, most: float) -> list[Tick]:
    """pyqtgraph's ticks, from years down, until there are enough."""
    values: list[float] = []
    spacing = 0.0
    for spacing, level in _date_levels(low, high, pixels):  # noqa: B007
        values += [value for value in level if low <= value <= high]
        if len(values) >= 3:
            break
    length = 4 if spacing >= 365 * _DAY else 7 if spacing >= 28 * _DAY else None
    return [(value, date_text(value)[:length]) for value in sorted(values)[:: math.ceil(len(values) / most) or 1]]
