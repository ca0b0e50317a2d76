"""Recognises a grid that has one basket a line, and strips it down to the items."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.errors import Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.wording import some_of
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.grid.bounds import COMMENT, is_comment, note_start
from galaxy_gui.formats.grid.cells import Grid, Row, Slab, tidied
from galaxy_gui.formats.grid.date_spellings import is_date
from galaxy_gui.formats.grid.figures import is_figure, is_word
from galaxy_gui.formats.settings import Request

ITEM = re.compile(r"item|produ[ck]t|article|description|towar|artyku")
_MOST_LOOKED_AT = 5000
_MOST_COMMENTS = 100
_PADDING = arrow.from_texts(["nan", "NaN", "NA", "<NA>", "None", "null", "NULL", "?"])


class Items(NamedTuple):
    """`has_margin` says that a first column of the baskets' numbers, dates or sizes was left out."""

    grid: Grid
    has_header: bool
    has_margin: bool


def items_of(grid: Grid, padded: bool = True) -> Items:
    """The cells that hold items. Words such as nan are taken for padding if `padded`."""
    if padded:
        slabs = [
            replace(slab, cells=arrow.without(slab.cells, arrow.as_numpy(pc.is_in(slab.cells, _PADDING))))
            for slab in grid.slabs
        ]
        grid = replace(grid, slabs=slabs)
    rows = grid.rows(0, min(max(2000 // grid.width, 5), 200))
    has_margin = grid.width > 1 and _has_margin(rows[1:])
    has_header = has_margin and not re.search(r"\d", rows[0][0] or "")
    if has_margin:
        grid, rows = grid.only(range(1, grid.width)), [row[1:] for row in rows]
    if grid.width == 1 and (mark := _list_mark([row[0] or "" for row in rows])):
        has_header |= mark not in (name := rows[0][0] or "") and bool(ITEM.search(name.lower()))
        return Items(_split(grid, mark), has_header, has_margin)
    # Names such as "Item 1, Item 2".
    is_numbered = _stands_apart(rows) and len({re.sub(r"\d+", "#", name or "") for name in rows[0]}) == 1
    return Items(grid, has_header or is_numbered, has_margin)


def _has_margin(rows: Sequence[Row]) -> bool:
    firsts = [row[0] or "" for row in rows]
    if len(rows) > 2 and all(map(is_date, firsts)):
        return not any(is_figure(cell) for row in rows for cell in row[1:])
    if len(rows) < 3 or not all(re.fullmatch(r"\D{0,4}\d+", first) for first in firsts):
        return False
    counts = [str(len(row) - row.count(None) - 1) for row in rows]
    others = {cell for row in rows for cell in row[1:]}
    if all(map(is_figure, others - {None})):
        return firsts == counts and len(set(counts)) > 2
    return firsts == counts or (len(set(firsts)) == len(firsts) and others.isdisjoint(firsts))


def _list_mark(cells: list[str]) -> str | None:
    return next(
        (mark for mark in ",;|" if 2 * sum(mark in cell and is_word(cell) for cell in cells) >= len(cells)), None
    )


def _split(grid: Grid, mark: str) -> Grid:
    """A column of cells such as "tea,jam" as a column for each place in the list."""
    slabs = []
    for slab in grid.slabs:
        lists = pc.split_pattern(slab.cells, mark)
        sizes = arrow.as_numpy(pc.list_value_length(lists), 0)
        limits.check_shape(len(grid), int(sizes.max()), cell_bytes=16)
        places = np.arange(max(sizes.max(), 1))[:, None]
        cells = lists.flatten().take(arrow.from_numpy(places + sizes.cumsum() - sizes, places < sizes))
        slabs.append(Slab(tidied(cells), slab.height))
    return Grid(slabs, max(slab.width for slab in slabs), grid.lines)


def below_titles(grid: Grid, after_gap: Mask, request: Request) -> Grid:
    """A basket may be as short as a title, so only comments and a line that stands apart are taken for titles."""
    start = 0
    if request.options.first_row is None:
        start = _count_comments(grid)
        if start == 0 and after_gap[1:2].any() and not after_gap[2:].any():
            start = int(not grid.repeats([next(filter(None, grid.row(0)))] * grid.width)[:, 1:].any())
    note_start(grid, start, request)
    grid = grid.between(start)
    if request.options.first_row is not None:
        return grid
    asides = _starts_with(grid, "(# |```)") | _section_titles(grid, after_gap[start:])
    if not asides.any() or asides.all():
        return grid
    text = tr("Titles or comments were passed over in these rows: {rows}.", rows=some_of(grid.lines[asides]))
    request.note(text, Fix(tr("Read them as baskets"), reading={"first_row": int(grid.lines[0])}))
    return grid.where(~asides)


def _starts_with(grid: Grid, pattern: str) -> Mask:
    return arrow.as_numpy(arrow.whole(pc.match_substring_regex(grid.column(0), "^" + pattern)))


def _section_titles(grid: Grid, after_gap: Mask) -> Mask:
    """Lone words that no basket holds, and that follow a rare blank line or are dressed as a heading."""
    is_set_off = after_gap & (3 * np.count_nonzero(after_gap) < len(grid))
    is_set_off[0] = is_set_off.any()
    titles: Mask = (grid.filled == 1) & (is_set_off | _starts_with(grid, r"([-=*]{2}.*\pL|.*\pL.*:$)"))
    titles[-1] = False
    if not titles.any():
        return titles
    texts = arrow.as_list(arrow.taken(grid.column(0), np.flatnonzero(titles)))
    wanted, held = arrow.from_texts([text or "" for text in texts]), set[str]()
    for slab in grid.where(~titles).slabs:
        held.update(pc.unique(slab.cells.filter(pc.is_in(slab.cells, wanted))).to_pylist())
    titles[titles] = [is_word(text) and text not in held for text in texts]
    # Only another title makes one of a first line that does not stand apart.
    titles[0] &= titles[1:].any() or _starts_with(grid.between(0, 1), ".*[-=*:]$")[0]
    return titles


def _count_comments(grid: Grid) -> int:
    return len(list(takewhile(is_comment, grid.column(0)[: min(_MOST_COMMENTS, len(grid) - 1)].to_pylist())))


def look_like_baskets(grid: Grid, extension: str) -> bool:
    """Lines of differing length, with no gaps or repeats, whose items keep to no one column."""
    if extension == ".basket":
        return True
    head = grid.between(0, max(20_000 // grid.width, 5))
    head, has_header, _ = items_of(head.between(_count_comments(head)))
    if _is_plainly_a_table(head, extension):
        return False
    if not (rows := [row for row in head.rows(0, len(head)) if not is_comment(row[0])]):
        return False
    # Columns with names of their own make a table.
    skipped, names = int(has_header), {re.sub(r"\d+", "", name or "") for name in rows[0]}
    if _stands_apart(rows) and len(names) > 1:
        return False
    rows = rows[skipped:]
    lines = [[cell for cell in row if cell is not None] for row in rows]
    is_set = [
        None not in row[: len(line)] and len(set(line)) == len(line) for row, line in zip(rows, lines, strict=True)
    ]
    if len(lines) < 2 or np.mean(is_set) < 0.9:
        return False
    places = defaultdict(set)
    for line in lines:
        for place, item in enumerate(line):
            places[item].add(place)
    sizes = Counter(map(len, lines))
    lengths = () if grid.lengths is None or head.lengths is None else grid.lengths[skipped:_MOST_LOOKED_AT]
    is_ragged = len(set(lengths)) > 1
    if all(item.isdecimal() for item in places):
        is_sorted = all(line == sorted(line, key=lambda item: (len(item), item)) for line in lines)
        if extension == ".dat" and is_sorted and len(lines) > 10 and min(sizes) > 4:
            return True
        if not is_ragged:
            return False
    elif 5 * sum(is_figure(item) for line in lines[:50] for item in line) > sum(map(len, lines[:50])):
        return False
    if max(sizes.values()) > 0.8 * len(lines) or (len(places) <= max(sizes) < 4 and not is_ragged):
        return False
    wandering = np.mean([len(places[item]) > 1 for line in lines for item in line])
    # In a few baskets, or among very many items, few have the chance to come twice.
    may_not_wander = len(lines) < 20 or wandering > 0.05
    return bool(
        wandering >= 0.3 or (is_ragged and may_not_wander and len(sizes) > 2 and max(sizes.values()) < 0.5 * len(lines))
    )


def _is_plainly_a_table(head: Grid, extension: str) -> bool:
    """Whether its rows are too even, or too gappy, to be baskets whichever of them are a header or comments."""
    is_filled = head.is_filled()
    if is_filled.all() and extension != ".dat":
        return True
    spared = 1 + sum(
        arrow.as_numpy(pc.match_substring_regex(slab.cells, COMMENT)).sum() for slab in head.only([0]).slabs
    )
    is_even = extension != ".dat" and np.bincount(head.filled).max() - spared > 0.8 * len(head)
    return bool(is_even or (is_filled[1:] > is_filled[:-1]).any(axis=0).sum() - spared > 0.1 * len(head))


def _stands_apart(rows: Sequence[Row]) -> bool:
    """Whether the first row spans every column and shares no cell with the others, as a header does."""
    return len(rows) > 1 and None not in rows[0] and not {cell for row in rows[1:] for cell in row} & set(rows[0])
