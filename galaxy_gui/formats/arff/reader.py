"""An ARFF file as a data set."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.sparse import Values, compact, dense
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, each_column, parallel_map
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.formats import limits
from galaxy_gui.formats.arff.header import Header, read_header
from galaxy_gui.formats.arff.rows import BadRow, Block, RowReader
from galaxy_gui.formats.naming import unique_names, with_roles
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import Buffer, block_size, let_go, line_blocks, line_number

# A smaller file is read before pyarrow could be imported. Once it is, far smaller ones gain from it.
FAST_PATH_BYTES = 1 << 19
BLOCK_BYTES = 1 << 22
_SMALLEST_BLOCK = 1 << 19


def read_arff(text: Buffer, request: Request) -> Dataset:
    return read_rows(text, read_header(text), request)


def read_rows(text: Buffer, header: Header, request: Request, source_lines: Sequence[int] = ()) -> Dataset:
    """The rows from `header.end` on. If they were made from another format, `source_lines` has each one's line."""
    reader, view = RowReader(header), memoryview(text)
    is_large = len(text) * (32 if "pyarrow" in sys.modules else 1) > FAST_PATH_BYTES

    def read_block(lines: slice, size: int) -> list[Block]:
        checkpoint()
        if is_large and (plain := reader.plain_rows(view[lines]) or reader.sparse_rows(view[lines])):
            return [plain]
        if size > _SMALLEST_BLOCK:
            # Often it is only a comment that is not plain, so the lines around it get another chance.
            return [part for some in line_blocks(text, lines, size // 8) for part in read_block(some, size // 8)]
        try:
            return [reader.any_rows(view[lines])]
        except BadRow as bad:
            line = line_number(text, lines.start) + bad.line
            raise bad.problem.at(source_lines[line - 1] if source_lines else line) from None

    with stage(0, 0.9):
        spans = line_blocks(text, slice(header.end, len(text)), block_size(len(text) - header.end, BLOCK_BYTES))
        parts = [part for found in parallel_map(partial(read_block, size=BLOCK_BYTES), spans) for part in found]
    let_go(text, len(text))
    length = sum(part.length for part in parts)
    if all(part.rows is not None for part in parts):
        limits.check_sparse_shape(len(header.attributes), sum(len(each) for p in parts for each in p.columns.values()))
    else:
        limits.check_shape(length, len(header.attributes))
        memory.require(length * sum(4 if attribute.is_coded else 8 for attribute in header.attributes))
    names = unique_names([attribute.name for attribute in header.attributes], request)

    def joined(index: int) -> tuple[Attribute, Values]:
        attribute, values = header.attributes[index], _joined(parts, index, reader.dtype(index), length)
        attribute = attribute if attribute.name == names[index] else replace(attribute, name=names[index])
        return _coded(attribute, dense(values)) if attribute.kind is Kind.TEXT else (attribute, values)

    with stage(0.9, 1):
        attributes, columns = zip(*each_column(joined, range(len(names)), length), strict=True)
    if request.like is not None or request.types:
        from galaxy_gui.formats.typed import as_expected

        pairs = [as_expected(*pair, request) for pair in zip(attributes, columns, strict=True)]
        attributes, columns = zip(*pairs, strict=True)
    weights = None
    if any(part.weights is not None for part in parts):
        weights = np.concatenate([np.ones(part.length) if part.weights is None else part.weights for part in parts])
    return Dataset(with_roles(attributes, request, header.states_roles), columns, weights=weights)


def _joined(parts: list[Block], index: int, dtype: type, length: int) -> Values:
    """What a sparse row leaves out is 0, the first label or an empty string."""
    starts = accumulate((part.length for part in parts), initial=0)
    held = [(start, part) for start, part in zip(starts, parts, strict=False) if index in part.columns]
    if dtype is not object and all(part.rows is not None for _, part in held) and length:
        rows = np.concatenate([np.empty(0, np.int64), *(start + part.rows[index] for start, part in held if part.rows)])
        values = np.concatenate([np.empty(0, dtype), *(part.columns.pop(index) for _, part in held)])
        order = rows.argsort(kind="stable")
        return compact(length, rows[order], values[order])
    column: Array = np.full(length, "", object) if dtype is object else np.zeros(length, dtype)
    for start, part in held:
        places = slice(start, start + part.length) if part.rows is None else start + part.rows[index]
        column[places] = part.columns.pop(index)
    return column


def _coded(attribute: Attribute, texts: Array) -> tuple[Attribute, Array]:
    known: dict[str | None, int] = {None: -1}
    codes = np.empty(len(texts), np.int32)
    for block in blocks(len(texts), 50_000):
        checkpoint()
        codes[block] = [known.setdefault(text, len(known) - 1) for text in texts[block]]
    return replace(attribute, labels=tuple(text for text in known if text is not None)), codes
