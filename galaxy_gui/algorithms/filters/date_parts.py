"""Taking dates apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter
from galaxy_gui.algorithms.filters.common.columns import Expanding, new_attributes
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, numbered
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.stored import stored

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_DAY = 86400
# The seconds in a unit, and in the whole that it is a part of.
_CLOCK = {"hour": (3600, _DAY), "minute": (60, 3600)}
_WEEKDAY_OF_1970 = _WEEKDAYS.index("Thu")


@dataclass(frozen=True, kw_only=True)
class DateParts(AttributeFilter):
    name = "date-parts"
    title = mark("Parts of a date")
    summary = mark("Replaces a date with its year, month, day, day of the week or time of day.")
    keywords = ("time", "year", "month", "weekday", "hour")
    unsuitable = mark("{title} works on dates other than the class, and “{name}” is not one.")
    rank = 44
    effect = Effect.FIXED

    parts: Annotated[
        tuple[Literal["year", "quarter", "month", "day", "weekday", "hour", "minute"], ...],
        Option(mark("Parts"), mark("Any of year, quarter, month, day, weekday, hour and minute.")),
    ] = ("year", "month", "day", "weekday")

    def suits(self, attribute: Attribute) -> bool:
        return attribute.kind is Kind.DATE and attribute.role is not Role.CLASS

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not self.parts:
            raise DataError(tr("Choose at least one part of the date."))

    def fit(self, data: Dataset) -> Transform:
        names, parts = self.chosen(data.schema), tuple(dict.fromkeys(self.parts))
        groups = [[_attribute(f"{name}_{part}", part) for part in parts] for name in names]
        return DateSplit(names=names, made=new_attributes(groups, data), parts=parts)


def _attribute(name: str, part: str) -> Attribute:
    return Attribute(name, Kind.ORDINAL, _WEEKDAYS) if part == "weekday" else Attribute(name)


@stored("date-split")
@dataclass(frozen=True, kw_only=True, eq=False)
class DateSplit(Expanding):
    parts: tuple[str, ...]

    def expand(self, number: int, attribute: Attribute, column: Array) -> Iterator[Array]:
        """A column has far fewer days than rows, as a rule, so the calendar is asked once for each day."""
        seconds = np.where(np.abs(column) < 1e15, column, np.nan)
        distinct, lines = numbered(np.floor(seconds / _DAY))
        days = distinct.astype(np.int64)
        months = days.view("datetime64[D]").astype("datetime64[M]")
        by_day = {
            "year": lambda: months.view(np.int64) // 12 + 1970,
            "quarter": lambda: months.view(np.int64) % 12 // 3 + 1,
            "month": lambda: months.view(np.int64) % 12 + 1,
            "day": lambda: days - months.astype("datetime64[D]").view(np.int64) + 1,
        }
        for part in self.parts:
            jobs.checkpoint()
            if part in by_day:
                yield np.append(by_day[part](), np.nan).take(lines)
            elif part == "weekday":
                yield np.append((days + _WEEKDAY_OF_1970) % 7, MISSING_CODE).astype(np.int32).take(lines)
            else:
                unit, whole = _CLOCK[part]
                yield np.floor(seconds / unit) - np.floor(seconds / whole) * (whole // unit)
