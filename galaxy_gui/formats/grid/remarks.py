"""Tells the user what reading the columns guessed, changed or left out."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.errors import Fix
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats.grid import doubts
from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.columns import Column, names_of
from galaxy_gui.formats.grid.dates import Dates
from galaxy_gui.formats.grid.numbers import NO_NUMBER
from galaxy_gui.formats.grid.shapes import Sample
from galaxy_gui.formats.grid.times import HOURS_FIRST, MINUTES_FIRST
from galaxy_gui.formats.settings import Request

_DATE_NAME = re.compile(r"(?i)date|^data\b|born|birth|urodz")
_DAY_NUMBER = re.compile(r"[1-5]\d{4}([.,]\d+)?|(19|20)\d\d[01]\d[0-3]\d")
_MOST_NOTES = 20
_MOST_STRAYS = 30


def remark_on(columns: Sequence[Column], grid: Grid, sample: Sample, request: Request) -> None:
    is_numeric = np.array([not column.labels and not column.dates for column in columns], bool)
    _decimal_marks(list(compress(columns, is_numeric.tolist())), request)
    _units(columns, request)
    _times(columns, request)
    doubts.doubt_missing_codes(columns, request)
    doubts.doubt_none(columns, request)
    doubts.doubt_padding(columns, request)
    doubts.doubt_versions(columns, grid, sample, request)
    _date_orders(columns, request)
    _day_numbers(columns, is_numeric, sample, request)
    dated = {column.name: column.dates for column in columns if column.dates}
    _short_years(dated, request)
    remark_on_zones([name for name, dates in dated.items() if dates.has_zones], request)
    remark_on_labels(columns, request)
    with_strays = [at for at, column in enumerate(columns) if len(column.strays)]
    for at in with_strays[:_MOST_NOTES]:
        _strays(columns[at], grid.only([at]), request)
    if rest := [columns[at] for at in with_strays[_MOST_NOTES:]]:
        request.note(tr("These columns also have cells that do not fit them: {names}.", names=names_of(rest)))


def _decimal_marks(numeric: Sequence[Column], request: Request) -> None:
    marks = Counter(column.mark for column in numeric if column.mark)
    mark = request.options.decimal or ("," if marks[","] > marks["."] else ".")
    if numeric or request.options.decimal:
        request.found["decimal"] = mark
    if doubtful := [column for column in numeric if column.mark_is_doubtful]:
        if doubtful[0].mark == ".":
            text = tr("In {names}, 1,234 is read as 1234 and 1.234 as a fraction.", names=names_of(doubtful))
            fix = Fix(tr("Use a decimal comma"), reading={"decimal": ","})
        else:
            text = tr("In {names}, 1.234 is read as 1234 and 1,234 as a fraction.", names=names_of(doubtful))
            fix = Fix(tr("Use a decimal point"), reading={"decimal": "."})
        request.note(text, fix, doubt=True)
    elif others := [column for column in numeric if column.mark not in ("", mark)]:
        text = tr("The decimal mark in {names} is not that of the other columns.", names=names_of(others))
        fix = request.retyping(tr("Read as labels"), Kind.NOMINAL, *(column.name for column in others))
        request.note(text, fix, doubt=True)


def _units(columns: Sequence[Column], request: Request) -> None:
    if shares := [column for column in columns if "%" in column.units]:
        request.note(tr("Percentages in {names} are read as fractions: 12% is 0.12.", names=names_of(shares)))
    if unsigned := [column for column in columns if column.lacks_signs]:
        request.note(tr("In {names}, numbers with no percent sign are percentages too.", names=names_of(unsigned)))
    if flagged := [column for column in columns if column.has_flags]:
        text = tr("Flags and footnote marks after the numbers in {names} were left out.", names=names_of(flagged))
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *(c.name for c in flagged)))
    if money := [column for column in columns if column.units not in ((), ("%",))]:
        request.note(tr("Currency signs in {names} were left out.", names=names_of(money)))
    if mixed := [column for column in columns if len(column.units) > 1 and column.is_guessed]:
        text = tr("The numbers in {names} are in more than one unit, and were not converted.", names=names_of(mixed))
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *(c.name for c in mixed)), doubt=True)


def _times(columns: Sequence[Column], request: Request) -> None:
    for unit, seconds in ((HOURS_FIRST, 30_600), (MINUTES_FIRST, 510)):
        if timed := [column for column in columns if column.time_unit == unit]:
            text = tr(
                "Times in {names} are read as seconds: 8:30 is {seconds}.", names=names_of(timed), seconds=seconds
            )
            request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *(c.name for c in timed)))


def _short_years(dated: dict[str, Dates], request: Request) -> None:
    if names := [name for name, dates in dated.items() if dates.may_be_year_first]:
        text = tr(
            "Dates in {names} are read with the year last, but may start with it. If so, save it with four digits.",
            names=some_of(names, excerpt),
        )
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, *names), doubt=True)
    for first in sorted({dates.first_year for dates in dated.values() if dates.first_year}):
        request.found["first_year"] = first
        if names := [name for name, dates in dated.items() if dates.lacks_century and dates.first_year == first]:
            text = tr(
                "In {names}, years of two digits are read as {first} to {last}.",
                names=some_of(names, excerpt),
                first=first,
                last=first + 99,
            )
            request.note(text)


def remark_on_zones(names: Sequence[str], request: Request) -> None:
    if names:
        request.note(tr("Times in {names} were converted to UTC.", names=some_of(names, excerpt)))


def _date_orders(columns: Sequence[Column], request: Request) -> None:
    for day_first in (True, False):
        if guessed := [column for column in columns if column.dates and column.dates.day_first is day_first]:
            request.found["day_first"] = day_first
            if request.options.day_first is not None:
                continue
            if day_first:
                text = tr("Dates in {names} fit either order. They are read day first.", names=names_of(guessed))
            else:
                text = tr("Dates in {names} fit either order. They are read month first.", names=names_of(guessed))
            label = tr("Read month first") if day_first else tr("Read day first")
            request.note(text, Fix(label, reading={"day_first": not day_first}), doubt=True)


def _day_numbers(columns: Sequence[Column], is_numeric: Mask, sample: Sample, request: Request) -> None:
    """Excel's count of days, or 20240131, under a name that speaks of a date."""
    serials = []
    for at in np.flatnonzero(is_numeric & sample.having(re.compile("9{5}").match)).tolist():
        if columns[at].is_guessed and _DATE_NAME.search(columns[at].name):
            known = (text for text in sample.texts(at) if text not in NO_NUMBER)
            serials += [columns[at]] * all(map(_DAY_NUMBER.fullmatch, known))
    if serials:
        text = tr("{names} may hold dates that a spreadsheet saved as numbers.", names=names_of(serials))
        request.note(text, request.retyping(tr("Read as dates"), Kind.DATE, *(c.name for c in serials)), doubt=True)


def remark_on_labels(columns: Sequence[Column], request: Request) -> None:
    keep = Fix(tr("Keep labels as written"), reading={"exact_labels": True})
    if gapped := [column for column in columns if column.labels and column.labels.dropped]:
        words = sorted({word for column in gapped if column.labels for word in column.labels.dropped})
        text = tr("In {names}, {words} is read as missing.", names=names_of(gapped), words=some_of(words, excerpt))
        request.note(text, keep)
    merged = [
        tr(
            "{spelling} as {label} in {name}",
            spelling=excerpt(spelling),
            label=excerpt(label),
            name=excerpt(column.name),
        )
        for column in columns
        if column.labels
        for spelling, label in column.labels.merged
    ]
    if merged:
        request.note(tr("Labels that differ only in case are read as one: {labels}.", labels=some_of(merged)), keep)


def _strays(column: Column, grid: Grid, request: Request) -> None:
    def cell(row: int) -> str:
        return tr("{text} in row {row}", text=excerpt(grid.cell(int(row), 0) or ""), row=grid.lines[row])

    count, name = len(column.strays), excerpt(column.name)
    if column.attribute.is_coded:
        is_doubt = 5 * count <= len(column.values)
        text = tr(
            "{name} is mostly numbers, but is read as labels because of {cells}.",
            name=name,
            cells=some_of(column.strays, cell, most=3),
        )
        request.note(text, request.retyping(tr("Read as numbers"), Kind.NUMERIC, column.name), is_doubt)
        return
    cells = some_of(column.strays, cell, _MOST_STRAYS)
    if column.attribute.kind is Kind.DATE:
        text = tr_n(
            "In {name}, {n} cell is not a date and is read as missing: {cells}.",
            "In {name}, {n} cells are not dates and are read as missing: {cells}.",
            count,
            name=name,
            cells=cells,
        )
    else:
        text = tr_n(
            "In {name}, {n} cell is not a number and is read as missing: {cells}.",
            "In {name}, {n} cells are not numbers and are read as missing: {cells}.",
            count,
            name=name,
            cells=cells,
        )
    request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, column.name))
