"""Baskets of items, in any of three layouts, as one 0/1 column an item."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.parallel import blocks, column_blocks
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.spelling import NO, YES
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.grid.bounds import COMMENT, is_comment
from galaxy_gui.formats.grid.cells import Grid, Row, Slab, encoded
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.figures import is_figure
from galaxy_gui.formats.grid.labels import read_labels
from galaxy_gui.formats.grid.remarks import remark_on_labels
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request

_MOST_LOOKED_AT = 5000
_RECEIPT = re.compile(r"(?i)receipt|transa[ck]|basket|invoice|order|paragon|koszyk|^tid$")
_ITEM = re.compile(r"item|produ[ck]t|article|description|towar|artyku")
_PRESENT, _ABSENT = YES | {"x"}, NO | {"?"}


def look_like_baskets(grid: Grid, extension: str) -> bool:
    """Lines of differing length, with no gaps or repeats, whose items keep to no one column."""
    if extension == ".basket":
        return True
    head = grid.between(0, max(20_000 // grid.width, 5))
    if _is_plainly_a_table(head, extension):
        return False
    if not (rows := [row for row in head.rows(0, len(head)) if not is_comment(row[0])]):
        return False
    skipped = int(_heads_items(rows))
    if not skipped and _stands_apart(rows):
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
    is_ragged = grid.lengths is not None and len(set(grid.lengths[skipped:_MOST_LOOKED_AT])) > 1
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


def _heads_items(rows: Sequence[Row]) -> bool:
    """Whether the first row is a header such as "Item 1, Item 2"."""
    return _stands_apart(rows) and len({re.sub(r"\d+", "#", name or "") for name in rows[0]}) == 1


def _stands_apart(rows: Sequence[Row]) -> bool:
    """Whether the first row spans every column and shares no cell with the others, as a header does."""
    return len(rows) > 1 and None not in rows[0] and not {cell for row in rows[1:] for cell in row} & set(rows[0])


def read_baskets(grid: Grid, request: Request) -> Dataset:
    request.found["layout"] = "baskets"
    if request.options.layout is None:
        text = tr("Each line is read as a basket of items.")
        request.note(text, Fix(tr("Read as a table"), reading={"layout": "table"}), doubt=True)
    if (ticked := _from_ticks(grid, request)) is not None:
        return ticked
    has_header = request.options.header
    if has_header is None and (has_header := _heads_items(grid.rows(0, 200))):
        request.note(tr("The first row is read as a header."), Fix(tr("Read it as data"), reading={"header": False}))
    request.found["header"] = has_header
    grid = grid.between(1 if has_header else 0)
    slabs, rows = [], [np.empty(0, np.int64)]
    for span, slab in grid.placed:
        checkpoint()
        if len(places := np.flatnonzero(arrow.is_filled(slab.cells))):
            slabs.append(Slab(arrow.taken(slab.cells, places), len(places)))
            rows.append(span.start + places % slab.height)
    baskets = np.concatenate(rows)
    return Dataset.of(_item_columns(baskets, Grid(slabs, 1, baskets), len(grid), request))


def _from_ticks(grid: Grid, request: Request) -> Dataset | None:
    """A table with an item's name over each column of 0 and 1, perhaps after a column that names the baskets."""
    if len(grid) < 2 or grid.width < 2:
        return None
    body, ticks = grid.between(1), list[Array | None]()
    for some in column_blocks(range(grid.width), len(body)):
        texts, codes = encoded(body.only(some))
        words = [*(text.lower() for text in arrow.as_list(texts)), "?"]
        present = np.array([word in _PRESENT for word in words], np.int32).take(codes)
        is_tick = np.array([word in _PRESENT or word in _ABSENT for word in words]).take(codes)
        ticks += [values if fit.all() else None for values, fit in zip(present, is_tick, strict=True)]
        if any(values is None for values in ticks[max(some[0], 1) :]):
            return None
    names = unique_names([name or "" for name in grid.row(0)], request)
    request.found["header"] = True
    return Dataset.of(
        _receipts(name, *encoded(body.only([0]))) if values is None else (_item(name), values)
        for name, values in zip(names, ticks, strict=True)
    )


def look_like_pairs(body: Grid, names: Sequence[str]) -> bool:
    if len(names) != 2 or not _RECEIPT.search(names[0]) or not _ITEM.search(names[1].lower()):
        return False
    return len(encoded(body.only([0]))[0]) < len(body)


def _pair_columns(names: Sequence[str]) -> tuple[int, int] | None:
    if not _ITEM.search(" ".join(names).lower()):
        return None
    receipt = next((at for at, name in enumerate(names) if _RECEIPT.search(name)), None)
    item = next((at for at, name in enumerate(names) if _ITEM.search(name.lower()) and at != receipt), None)
    return None if receipt is None or item is None else (receipt, item)


def read_pairs(body: Grid, names: Sequence[str], request: Request) -> Dataset:
    if len(names) < 2:
        raise FileError(tr("Pairs of a receipt and an item need two columns."))
    request.found["layout"] = "pairs"
    receipt, item = _pair_columns(names) or (0, 1)
    text = tr(
        "Rows with the same {receipt} are read as one basket of {item}.",
        receipt=excerpt(names[receipt]),
        item=excerpt(names[item]),
    )
    request.note(text, Fix(tr("Read as a table"), reading={"layout": "table"}), doubt=request.options.layout is None)
    receipts, (rows,) = encoded(body.only([receipt]))
    if np.any(rows < 0):
        raise FileError(tr("Row {row} has an item but no receipt.", row=body.lines[np.argmax(rows < 0)]))
    columns = _item_columns(rows, body.only([item]), len(receipts), request)
    name = unique_names([*(attribute.name for attribute, _ in columns), names[receipt]], request)[-1]
    return Dataset.of([_receipts(name, receipts, np.arange(len(receipts))), *columns])


def with_other_layouts(data: Dataset, request: Request) -> Dataset:
    """Offer to read a table as baskets. A table of 0 and 1 gets labels, so that it serves rules and learners alike."""
    used = [(attribute, values) for attribute, values in data.items() if attribute.role is not Role.IDENTIFIER]
    if len(data) and len(used) > 3 and request.found["header"] and all(_is_binary(*column) for column in used):
        text = tr("Every column holds 0 or 1. They are read as labels, in a table with a class.")
        request.note(text, Fix(tr("Read as baskets"), reading={"layout": "baskets"}))
        return Dataset.of(
            (attribute if attribute.role is Role.IDENTIFIER else _item(attribute.name, attribute.role), values)
            for attribute, values in data.items()
        )
    if (pair := _pair_columns(data.schema.names)) and data.schema[pair[0]].role is not Role.IDENTIFIER:
        text = tr("The rows may be pairs of a receipt and an item.")
        request.note(text, Fix(tr("Read as baskets"), reading={"layout": "pairs"}))
    return data


def _is_binary(attribute: Attribute, values: Array) -> bool:
    return attribute.labels == ("0", "1") if attribute.is_coded else bool(np.all((values == 0) | (values == 1)))


def _item(name: str, role: Role = Role.INPUT) -> Attribute:
    return Attribute(name, Kind.NOMINAL, ("0", "1"), role)


def _receipts(name: str, labels: pa.Array, codes: Array) -> tuple[Attribute, Array]:
    return Attribute(name, Kind.TEXT, tuple(arrow.as_list(labels)), Role.IDENTIFIER), codes.ravel()


def _item_columns(rows: Array, cells: Grid, count: int, request: Request) -> list[tuple[Attribute, Array]]:
    """Items go in the order of their names, or of their numbers."""
    (items,) = read_labels(cells, bool(request.options.exact_labels))
    if not request.options.exact_labels:
        items.normalize()
        items.merge_cases()
    remark_on_labels([Column(Attribute(tr("items")), items.codes, labels=items)], request)
    limits.check_shape(count, len(items.labels), cell_bytes=4)
    if not items.labels:
        raise FileError(tr("It holds no items."))
    table = np.zeros((len(items.labels), count), np.int32)
    for block in blocks(len(rows), 50_000):
        checkpoint()
        known = items.codes[block] >= 0
        table[items.codes[block][known], rows[block][known]] = 1
    order = sorted(enumerate(items.labels), key=lambda item: (len(item[1]) * item[1].isdecimal(), item[1].casefold()))
    columns = [(_item(name), table[code]) for code, name in order]
    # An item that a model knows, and that none of these baskets holds, is absent rather than unknown.
    held = {item.name for name in items.labels if (item := request.counterpart(name))}
    absent = (item for item in request.like or () if item == _item(item.name) and item.name not in held)
    nowhere = np.zeros(count, np.int32)
    return columns + [(item, nowhere) for item in absent]
