"""Reading columns of cells as numbers, many at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.numbers import CURRENCY, GAPS, MULTIPLES, NO_NUMBER, OTHER_MARK, is_number
from galaxy_gui.formats.grid.shapes import Sample, Shapes

NO_ROWS = np.empty(0, np.int64)
_NO_NUMBER = arrow.from_texts(list(NO_NUMBER))
_NONE = arrow.from_texts(["None", "none", "NONE"])
_PLAINER = dict.fromkeys((*GAPS, ")"), "") | {"−": "-", "–": "-", "(": "-", ",": ".", "%": "e-2"} | MULTIPLES
_UNIT = re.compile(f"%|{CURRENCY}")
_TRIED = 251
_SAFE_DIGITS = 15


@dataclass(slots=True)
class Parsed:
    """A column read as numbers or dates. `strays` are the rows whose cells are neither that nor missing.

    It holds codes if numbers would lose part of its cells: leading zeros, or digits past what a float holds.
    `units` are the percent and currency signs that its numbers have. It `has_none` if that word is in it.
    """

    values: Floats
    strays: Rows
    holds_codes: bool = False
    units: tuple[str, ...] = ()
    has_none: bool = False

    @property
    def count(self) -> int:
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))

    @property
    def share(self) -> float:
        return self.count / (self.count + len(self.strays)) if len(self.strays) else 1.0


def parsed_by_text(values: Floats, texts: pa.Array, codes: Array) -> Parsed:
    """A column, given the value of each of its distinct `texts`, and each row's place among them or -1."""
    is_stray = np.append(np.isnan(values) & arrow.is_filled(texts), False)
    return Parsed(np.append(values, np.nan).take(codes), np.flatnonzero(is_stray.take(codes)))


def read_numbers(grid: Grid, mark: str) -> list[Parsed]:
    values = np.empty((grid.width, len(grid)))
    is_stray, units = np.zeros(values.shape, bool), list[tuple[str, ...]]([()] * grid.width)
    has_none, was_plain = np.zeros(grid.width, bool), False
    for rows, slab in grid.only(range(grid.width)).placed:
        checkpoint()
        numbers = _cast(slab.cells, mark) if was_plain else _plain(slab.cells, mark)
        was_plain = numbers is not None
        if numbers is None:
            cells = arrow.without(slab.cells, are_words := are_no_numbers(slab.cells))
            words = np.flatnonzero(are_words)
            has_none[words[arrow.as_numpy(pc.is_in(arrow.taken(slab.cells, words), _NONE))] // slab.height] = True
            if cells is slab.cells or (numbers := _plain(cells, mark)) is None:
                shapes = Shapes(cells)
                numbers = _dressed(shapes, mark)
                for unit, column in _units(shapes, mark, slab.height):
                    units[column] = tuple(dict.fromkeys((*units[column], unit)))
                is_stray[:, rows] = (arrow.is_filled(cells) & ~arrow.is_filled(numbers)).reshape(-1, slab.height)
        values[:, rows] = arrow.as_numpy(numbers).reshape(-1, slab.height)
    strays = [NO_ROWS] * grid.width
    for column in np.flatnonzero(is_stray.any(axis=1)).tolist():
        strays[column] = np.flatnonzero(is_stray[column])
    values.setflags(write=False)
    return list(map(Parsed, values, strays, _hold_codes(grid, values).tolist(), units, has_none.tolist()))


def are_no_numbers(cells: pa.Array) -> Mask:
    """The cells that say a number is missing. None of those ends in a digit, which spares looking the rest up."""
    content, bounds = arrow.bytes_of(cells)
    if not len(content):
        return np.zeros(len(cells), bool)
    found: Mask = content.take(bounds[1:] - 1) - np.uint8(ord("0")) > 9
    places = np.flatnonzero(found)
    found[places] = arrow.as_numpy(pc.is_in(arrow.taken(cells, places), _NO_NUMBER))
    return found


def _plain(cells: pa.Array, mark: str) -> pa.Array | None:
    """The numbers, if Arrow reads every cell as it stands."""
    # A cast that fails is slow, so a few cells go first.
    if len(cells) > 4 * _TRIED and _cast(arrow.taken(cells, np.arange(_TRIED) * len(cells) // _TRIED), mark) is None:
        return None
    return _cast(cells, mark)


def _cast(cells: pa.Array, mark: str) -> pa.Array | None:
    if mark == ",":
        if arrow.holds(cells, "."):
            return None
        cells = arrow.swapped(cells, ",", ".")
    try:
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _dressed(shapes: Shapes, mark: str) -> pa.Array:
    """Numbers with thousands marks, units or an accountant's signs. Other cells become null."""
    cells = arrow.without(shapes.cells, ~shapes.where(partial(is_number, mark=mark)))
    written = "\n".join(shape for shape in shapes.distinct if is_number(shape, mark))
    if has_minus_last := re.search("-$", written, re.MULTILINE):
        cells = pc.utf8_rtrim(cells, "-")
    currencies = sorted(set(re.findall(CURRENCY, written)), key=len, reverse=True)
    for old, new in [*((unwanted, "") for unwanted in (*currencies, OTHER_MARK[mark])), *_PLAINER.items()]:
        if old in written:
            is_bytewise = len(old.encode()) == 1 >= len(new)
            cells = arrow.swapped(cells, old, new) if is_bytewise else pc.replace_substring(cells, old, new)
    numbers = cells.cast(pa.float64())
    if has_minus_last:
        signs = np.where(shapes.where(lambda shape: shape.endswith("-")), -1.0, 1.0)
        return pc.multiply(numbers, arrow.from_numpy(signs))
    return numbers


def _units(shapes: Shapes, mark: str, height: int) -> Iterator[tuple[str, int]]:
    """Each sign with each column that has it."""
    by_shape = {shape: sign[0] for shape in shapes.distinct if (sign := _UNIT.search(shape)) and is_number(shape, mark)}
    for unit in dict.fromkeys(by_shape.values()):
        alike = {shape for shape, own in by_shape.items() if own == unit}
        for column in np.flatnonzero(shapes.where(alike.__contains__).reshape(-1, height).any(axis=1)).tolist():
            yield unit, column


def _hold_codes(grid: Grid, values: Floats) -> Mask:
    found = np.zeros(grid.width, bool)
    whole = np.flatnonzero(~(values[:, :64] > np.floor(values[:, :64])).any(axis=1))
    if not len(whole) or not len(grid):
        return found
    longest = 0
    for slab in grid.only(whole).slabs:
        content, bounds = arrow.bytes_of(slab.cells)
        if len(content):
            sizes = bounds[1:] - bounds[:-1]
            padded = np.flatnonzero((content.take(bounds[:-1], mode="clip") == ord("0")) & (sizes > 1))
            are_digits = arrow.as_numpy(pc.ascii_is_decimal(arrow.taken(slab.cells, padded)))
            found[whole[padded[are_digits] // slab.height]] = True
            longest = max(longest, sizes.max())
    for column in whole.tolist() if longest > _SAFE_DIGITS else ():
        huge = np.flatnonzero(np.abs(values[column]) >= 2**53)[:100].tolist()
        found[column] |= any(_loses_digits(grid.cell(row, column) or "") for row in huge)
    return found


def _loses_digits(text: str) -> bool:
    return text.isdigit() and text.rstrip("0") != repr(float(text)).split("e")[0].replace(".", "").rstrip("0")


def plain_marks(sample: Sample) -> list[str | None]:
    """Each column's mark, if some of its cells need it and none of them needs the other."""
    point, comma = (sample.having(partial(_needs, mark)).tolist() for mark in ".,")
    return [None if dot == other else "." if dot else "," for dot, other in zip(point, comma, strict=True)]


def _needs(mark: str, text: str) -> bool:
    return mark in text and is_number(text, mark) and not is_number(text, OTHER_MARK[mark])


def readings(grid: Grid, mark: str | None) -> list[dict[str, Parsed]]:
    """Each column under each mark that reads it best. One that reads the same under both is listed under ""."""
    found = [{mark or "": parsed} for parsed in read_numbers(grid, mark or ".")]
    if mark is None and len(marked := np.flatnonzero(_have_marks(grid))):
        for column, comma in zip(marked.tolist(), read_numbers(grid.only(marked), ","), strict=True):
            point = found[column][""]
            if len(point.strays) != len(comma.strays):
                found[column] = {".": point} if len(point.strays) < len(comma.strays) else {",": comma}
            elif not np.array_equal(point.values, comma.values, equal_nan=True):
                found[column] = {".": point, ",": comma}
    return found


def _have_marks(grid: Grid) -> Mask:
    found = np.zeros(grid.width, bool)
    for slab in grid.slabs:
        if arrow.holds(slab.cells, ".,"):
            content, bounds = arrow.bytes_of(slab.cells)
            marks = np.flatnonzero((content == ord(".")) | (content == ord(",")))
            found[: slab.width] |= np.diff(np.searchsorted(marks, bounds[:: slab.height])) > 0
    return found


def likelier_mark(point: Floats, comma: Floats, separator: str | None) -> str:
    """For a column such as 2,146 that reads both ways, in a file that gives no other sign."""
    differs = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
    if separator == "," or not differs.any():
        return "."
    fractions = "." if abs(point[differs][0]) < abs(comma[differs][0]) else ","
    bare = np.abs(point[point == comma])
    small = np.minimum(np.abs(point[differs]), np.abs(comma[differs]))
    if separator is None:
        # A workbook's stored numbers show no marks, so only their size tells which reading belongs among them.
        if not bare.any():
            return "."
        is_large = np.median(bare[bare > 0]) > np.sqrt(1000) * np.median(small)
        return OTHER_MARK[fractions] if is_large else fractions
    # Beside 152, it is more likely two thousand than two. Beside 2146, thousands are evidently not marked.
    marks_thousands = len(bare) and bare.max() < 1000 and np.median(bare) > 20 * np.median(small)
    return OTHER_MARK[fractions] if marks_thousands else fractions
