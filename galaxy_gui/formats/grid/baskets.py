"""Baskets of items, in any of three layouts, as one 0/1 column an item."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa

from galaxy_gui.core.data.arrays import Array, Mask
from galaxy_gui.core.data.sparse import Values, columns_of
from galaxy_gui.core.data.spelling import NO, YES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, Fix
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.specs.spec_text import quoted
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats import arrow, limits
from galaxy_gui.formats.grid.basket_lines import ITEM, below_titles, items_of
from galaxy_gui.formats.grid.cells import Grid, Slab, encoded
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.labels import read_labels
from galaxy_gui.formats.grid.remarks import remark_on_labels
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request

_RECEIPT = re.compile(
    r"(?i)receipt|trans(a[ck]|\b|_|id|no)|basket|invoice|order|bill(\b|_|no)|member|paragon|koszyk|^tid$"
)
_ITEM_ROLES = (Role.INPUT, Role.CLASS)
_PRESENT, _ABSENT = YES | {"x"}, NO | {"?"}


def suit(like: Schema | None) -> bool:
    """Whether baskets could be what a model with this schema takes."""
    return all(attribute == _item(attribute.name) for attribute in like or () if attribute.role is Role.INPUT)


def read_baskets(grid: Grid, after_gap: Mask, request: Request) -> Dataset:
    grid = below_titles(grid, after_gap, request)
    request.found["layout"] = "baskets"
    if request.options.layout is None:
        text = tr("Each line is read as a basket of items.")
        request.note(text, Fix(tr("Read as a table"), reading={"layout": "table"}), doubt=True)
    if (ticked := _from_ticks(grid, request)) is not None:
        return ticked
    grid, has_header, has_margin = items_of(grid, padded=not request.options.exact_labels)
    if has_margin:
        request.note(tr("The first column holds numbers or dates and no items, so it was passed over."))
    if request.options.header is not None:
        has_header = request.options.header
    elif has_header:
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
    pair = _pair_columns(names) if len(names) == 2 else None
    return pair is not None and len(encoded(body.only([pair[0]]))[0]) < len(body)


def _pair_columns(names: Sequence[str]) -> tuple[int, int] | None:
    if not ITEM.search(" ".join(names).lower()):
        return None
    receipt = next((at for at, name in enumerate(names) if _RECEIPT.search(name)), None)
    item = next((at for at, name in enumerate(names) if ITEM.search(name.lower()) and at != receipt), None)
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
    used = [(attribute, values) for attribute, values in data.items() if attribute.role in _ITEM_ROLES]
    if len(data) and len(used) > 3 and request.found["header"] and all(_is_binary(*column) for column in used):
        text = tr("Every column holds 0 or 1. They are read as labels, in a table with a class.")
        request.note(text, Fix(tr("Read as baskets"), reading={"layout": "baskets"}))
        return Dataset.of(
            (_item(attribute.name, attribute.role) if attribute.role in _ITEM_ROLES else attribute, values)
            for attribute, values in data.items()
        )
    if _may_be_pairs(data):
        text = tr("The rows may be pairs of a receipt and an item.")
        receipt, item = (quoted(data.schema.names[at]) for at in _pair_columns(data.schema.names) or (0, 1))
        request.note(
            text, Fix(tr("Make baskets"), f"baskets receipt={receipt} item={item}", {"layout": "pairs"}), doubt=True
        )
    return data


def _may_be_pairs(data: Dataset) -> bool:
    """Receipts repeat. Where no names tell, they come in runs, and each has an item at most once."""
    if pair := _pair_columns(data.schema.names):
        return len(np.unique(data.columns[pair[0]])) < len(data)
    if len(data.schema) != 2 or len(data.schema[1].labels) < 3:
        return False
    receipts, items = (values[:5000].tolist() for values in data.columns)
    runs = len(list(groupby(receipts)))
    return 2 < runs == len(set(receipts)) <= 0.8 * len(items) and len(
        set(zip(receipts, items, strict=True))
    ) > 0.9 * len(items)


def _is_binary(attribute: Attribute, values: Array) -> bool:
    return attribute.labels == ("0", "1") if attribute.is_coded else bool(np.all((values == 0) | (values == 1)))


def _item(name: str, role: Role = Role.INPUT) -> Attribute:
    return Attribute(name, Kind.NOMINAL, ("0", "1"), role)


def _receipts(name: str, labels: pa.Array, codes: Array) -> tuple[Attribute, Array]:
    return Attribute(name, Kind.TEXT, tuple(arrow.as_list(labels)), Role.IDENTIFIER), codes.ravel()


def _item_columns(rows: Array, cells: Grid, count: int, request: Request) -> list[tuple[Attribute, Values]]:
    """Items go in the order of their names, or of their numbers."""
    from scipy.sparse import csc_array

    (items,) = read_labels(cells, bool(request.options.exact_labels))
    if not request.options.exact_labels:
        items.normalize()
        items.merge_cases()
    remark_on_labels([Column(Attribute(tr("items")), items.codes, labels=items)], request)
    limits.check_sparse_shape(len(items.labels), len(rows))
    if not items.labels:
        raise FileError(tr("It holds no items."))
    known = items.codes >= 0
    cells = csc_array((np.ones(known.sum(), bool), (rows[known], items.codes[known])), (count, len(items.labels)))
    table = columns_of(cells)
    order = sorted(enumerate(items.labels), key=lambda item: (len(item[1]) * item[1].isdecimal(), item[1].casefold()))
    columns = [(_item(name), table[code]) for code, name in order]
    # An item that a model knows, and that none of these baskets holds, is absent rather than unknown.
    held = {item.name for name in items.labels if (item := request.counterpart(name))}
    absent = (item for item in request.like or () if item == _item(item.name) and item.name not in held)
    nowhere = np.zeros(count, np.int32)
    return columns + [(item, nowhere) for item in absent]
