"""A run of lines below @data, as columns."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.errors import suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats.arff.header import BadLine, Header
from galaxy_gui.formats.arff.tokens import MISSING, ONE_VALUE, split, unquoted


@dataclass
class Block:
    """`columns` holds numbers, codes or, for a string attribute, objects. With `rows`, it holds only those rows."""

    length: int
    columns: dict[int, Array]
    rows: dict[int, Array] | None = None
    weights: Floats | None = None


class BadRow(Exception):
    """`line` counts from 0 within the block."""

    def __init__(self, line: int, problem: BadLine) -> None:
        self.line, self.problem = line, problem


class RowReader:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._attributes = header.attributes

    @cached_property
    def _codes(self) -> list[dict[str, int]]:
        return [{label: code for code, label in enumerate(attribute.labels)} for attribute in self._attributes]

    @cached_property
    def _numbers(self) -> list[int]:
        dated = self._header.patterns
        return [
            index for index, attribute in enumerate(self._attributes) if not attribute.is_coded and index not in dated
        ]

    def plain_rows(self, text: memoryview) -> Block | None:
        """The fast path: one value between each two commas, then perhaps a weight. None if the rows are not so."""
        from galaxy_gui.formats.arff.plain import plain_cells

        width, is_weighted = len(self._attributes), bytes(text[-4:]).rstrip().endswith(b"}")
        if (cells := plain_cells(text, width + is_weighted, self._numbers)) is None:
            return None
        columns, weights = cells.numbers, None
        try:
            for index, (tokens, codes) in cells.others.items():
                if index == width:
                    weights = np.array([*map(_braced_weight, tokens)]).take(codes)
                else:
                    columns[index] = self._decoded(index, tokens, codes)
        except BadLine:
            return None
        return Block(cells.length, columns, weights=weights)

    def sparse_rows(self, text: memoryview) -> Block | None:
        """The fast path for sparse rows with rising positions and no weights. None if the rows are not so."""
        from galaxy_gui.formats.arff.plain import sparse_cells

        if (cells := sparse_cells(text, len(self._attributes), self._numbers)) is None:
            return None
        try:
            others = {index: self._decoded(index, *coded) for index, coded in cells.others.items()}
        except BadLine:
            return None
        return Block(cells.length, cells.numbers | others, cells.rows)

    def any_rows(self, text: memoryview) -> Block:
        dense: list[list[str]] = []
        sparse: dict[int, dict[int, str]] = defaultdict(dict)
        dense_rows, lines, weights = [], list[int](), {}
        for line, written in enumerate(str(text, "utf-8").split("\n")):
            tokens, _ = split(written)
            if not tokens:
                continue
            row = len(lines)
            lines.append(line)
            if not row % 256:
                checkpoint()
            try:
                if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                    weights[row] = _weight(tokens[-2])
                    del tokens[-3:]
                if tokens[0] == "{":
                    for index, token in self._sparse_pairs(tokens).items():
                        sparse[index][row] = token
                else:
                    self._check_width(tokens)
                    dense.append(tokens)
                    dense_rows.append(row)
            except BadLine as problem:
                raise BadRow(line, problem) from None
        cells: dict[int, tuple[Sequence[int], Sequence[str]]]
        cells = {index: (dense_rows, column) for index, column in enumerate(zip(*dense, strict=True))}
        for index, by_row in sparse.items():
            rows, column = cells.get(index, ((), ()))
            cells[index] = ([*rows, *by_row], [*column, *by_row.values()])
        block = Block(len(lines), {index: self._column(index, *cell, lines) for index, cell in cells.items()})
        if len(dense) < len(lines):
            block.rows = {index: np.array(rows, np.int64) for index, (rows, _) in cells.items()}
        if weights:
            block.weights = np.ones(len(lines))
            block.weights[list(weights)] = list(weights.values())
        return block

    def _check_width(self, tokens: list[str]) -> None:
        if len(tokens) != len(self._attributes):
            message = tr(
                "the number of values is {found}, but the number of attributes is {expected}. "
                "Write ? for a missing value, and put quotes around one with spaces.",
                found=len(tokens),
                expected=len(self._attributes),
            )
            raise BadLine(message)

    def _sparse_pairs(self, tokens: list[str]) -> dict[int, str]:
        if tokens[-1] != "}" or len(tokens) % 2:
            raise BadLine(tr("a sparse row holds pairs of a position and a value, between braces."))
        pairs = {}
        for position, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            index = int(position) if position.isdecimal() and len(position) < 10 else -1
            if not 0 <= index < len(self._attributes) or index in pairs:
                raise BadLine(tr("{position} is repeated or is no attribute's position.", position=excerpt(position)))
            pairs[index] = token
        return pairs

    def _column(self, index: int, rows: Sequence[int], tokens: Sequence[str], lines: list[int]) -> Array:
        distinct: dict[str, object] = dict.fromkeys(tokens)
        for token in distinct:
            try:
                distinct[token] = self._value(index, token)
            except BadLine as problem:
                raise BadRow(lines[rows[tokens.index(token)]], problem) from None
        return np.fromiter(map(distinct.__getitem__, tokens), self.dtype(index), len(tokens))

    def _decoded(self, index: int, cells: list[str], codes: Array) -> Array:
        from galaxy_gui.formats.arff.plain import iso_dates

        pattern = self._header.patterns.get(index)
        if pattern and pattern.iso_shape and (seconds := iso_dates(cells, pattern.iso_shape)) is not None:
            return seconds.take(codes)
        values: Array = np.empty(len(cells), self.dtype(index))
        for place, match in enumerate(map(ONE_VALUE.fullmatch, cells)):
            if not place % 4096:
                checkpoint()
            if match is None:
                raise BadLine
            values[place] = self._value(index, match[1])
        return values.take(codes)

    def dtype(self, index: int) -> type:
        attribute = self._attributes[index]
        return object if attribute.kind is Kind.TEXT else np.int32 if attribute.is_coded else np.float64

    def _value(self, index: int, token: str) -> object:
        attribute, text = self._attributes[index], unquoted(token)
        if token in "{}":
            raise BadLine(tr("a brace stands where a value should."))
        if attribute.kind is Kind.TEXT:
            return None if token == MISSING else text
        if attribute.is_categorical:
            if token == MISSING:
                return -1
            if text not in self._codes[index]:
                message = tr("{value} is not a label of {name}.", value=excerpt(text), name=excerpt(attribute.name))
                raise BadLine(message + suggestion(text[:60], attribute.labels[:1000]))
            return self._codes[index][text]
        if token == MISSING:
            return math.nan
        pattern = self._header.patterns.get(index)
        try:
            return pattern.seconds(text) if pattern else _number(text)
        except (ValueError, OverflowError):
            value, name = excerpt(text), excerpt(attribute.name)
            if pattern:
                message = tr("{value} in {name} is not a date as {form}.", value=value, name=name, form=pattern.text)
            else:
                message = tr("{value} in {name} is not a number.", value=value, name=name)
            raise BadLine(message) from None


def _number(text: str) -> float:
    """Java allows 1.5f and 1.5d. Python allows 1_000, which would hide a typo."""
    if "_" in text:
        raise ValueError(text)
    return float(text[:-1] if text[-1:] in "fFdD" and text[-2:-1].isdigit() else text)


def _braced_weight(cell: str) -> float:
    text = cell.strip()
    return _weight(text[1:-1] if len(text) > 2 and text[0] + text[-1] == "{}" else MISSING)


def _weight(token: str) -> float:
    try:
        weight = _number(unquoted(token))
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise BadLine(tr("the weight {value} is not a number from 0 up.", value=excerpt(token)))
    return weight
