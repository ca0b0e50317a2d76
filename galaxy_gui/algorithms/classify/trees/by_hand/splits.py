"""The tests that a user puts at a tree's nodes, as text and as branches of rows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.formulas.syntax import Form, FormulaError, Node, column_text, parse, written
from galaxy_gui.core.data.arrays import Codes, Floats, Mask
from galaxy_gui.core.data.cells import date_text, exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Attribute, Kind, Schema

# The names of the branches from the root to a node.
Path: TypeAlias = tuple[str, ...]
# As a spec has them: each line is a path, and then the test at its end.
SplitTable: TypeAlias = tuple[tuple[str, ...], ...]
YES, NO = "yes", "no"
_C45 = "c45"


@dataclass(frozen=True)
class Split:
    """A test on one attribute, or on the region of two that has these `corners`. With no attribute, C4.5 takes over."""

    names: tuple[str, ...] = ()
    threshold: float = math.nan
    label: str | None = None
    corners: tuple[tuple[float, float], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Split":
        try:
            return cls._read(parse(text))
        except FormulaError as error:
            raise SpecError(tr("In the split “{test}”: {problem}", test=text, problem=error.problem)) from None
        except ValueError:
            message = tr(
                "“{test}” is not a split. Write one such as outlook, outlook = 'sunny', humidity <= 75, "
                "inside(x, y, 0, 0, 1, 0, 1, 1) or c45.",
                test=text,
            )
            raise SpecError(message) from None

    @classmethod
    def _read(cls, node: Node) -> "Split":
        match node.form, node.text, node.arguments:
            case Form.WORD, word, _ if word == _C45:
                return cls()
            case Form.CALL, "<=", (name, Node(Form.TEXT, date)) if date[:1].isdigit():
                return cls((_name(name),), float(np.datetime64(date, "us").astype(np.int64)) / 1e6)
            case Form.CALL, "<=", (name, number):
                return cls((_name(name),), _number(number))
            case Form.CALL, "==", (name, Node(Form.TEXT | Form.WORD | Form.NUMBER, label)):
                return cls((_name(name),), label=label)
            case Form.CALL, "inside", (x, y, *rest) if len(rest) >= 6:
                numbers = list(map(_number, rest))
                return cls((_name(x), _name(y)), corners=tuple(zip(numbers[::2], numbers[1::2], strict=True)))
        return cls((_name(node),))

    def text(self, schema: Schema) -> str:
        names = [f"[{name}]" if name == _C45 else column_text(name) for name in self.names]
        if self.corners:
            return f"inside({', '.join([*names, *(exact_number(each) for pair in self.corners for each in pair)])})"
        if self.label is not None:
            return f"{names[0]} = {written(Node(Form.TEXT, self.label))}"
        if not self.has_threshold:
            return names[0] if names else _C45
        is_date = schema[self.names[0]].kind is Kind.DATE
        return f"{names[0]} <= " + (f"'{date_text(self.threshold)}'" if is_date else exact_number(self.threshold))

    @property
    def has_threshold(self) -> bool:
        return not math.isnan(self.threshold)

    def check(self, schema: Schema) -> None:
        for attribute in map(schema.__getitem__, self.names):
            if not attribute.is_input:
                raise DataError(tr("A split can test only inputs, and “{name}” is not one.", name=attribute.name))
            if attribute.is_coded == (self.has_threshold or bool(self.corners)):
                message = (
                    tr("“{name}” holds categories, so it takes no threshold or region.", name=attribute.name)
                    if attribute.is_coded
                    else tr("“{name}” is numeric, so a split on it needs a threshold.", name=attribute.name)
                )
                raise DataError(message)
        self.label_code(schema)

    def label_code(self, schema: Schema) -> int:
        """Of the label that is set against the rest, or NONE."""
        return NONE if self.label is None else _code(self.label, schema[self.names[0]].labels, self.names[0])

    def branch_names(self, schema: Schema) -> tuple[str, ...]:
        """By the branches' numbers in a `Tree`."""
        if self.label is not None:
            return NO, YES
        return (YES, NO) if self.has_threshold or self.corners else schema[self.names[0]].labels

    def branch(self, name: str, schema: Schema) -> int:
        return _code(name, self.branch_names(schema), self.text(schema))

    def branches(self, data: Dataset) -> Codes:
        """The branch that each row takes, or NONE if it misses a value."""
        values = data.column(self.names[0])
        if self.corners:
            heights = data.column(self.names[1])
            taken, unknown = ~_inside(values, heights, self.corners), np.isnan(values) | np.isnan(heights)
        elif self.has_threshold:
            taken, unknown = values > self.threshold, np.isnan(values)
        else:
            taken, unknown = values if self.label is None else values == self.label_code(data.schema), values < 0
        return np.where(unknown, NONE, taken).astype(np.int32)


def read_splits(table: SplitTable) -> dict[Path, Split]:
    splits: dict[Path, Split] = {}
    for line in filter(None, table):
        path = line[:-1]
        if path in splits:
            raise SpecError(tr("The split “{test}” is at a node that has one already.", test=line[-1]))
        if path and not splits.get(path[:-1], Split()).names:
            raise SpecError(tr("The split “{test}” must come after the one that makes its branch.", test=line[-1]))
        splits[path] = Split.parse(line[-1])
    return splits


def split_table(splits: Mapping[Path, Split], schema: Schema) -> SplitTable:
    return tuple((*path, splits[path].text(schema)) for path in sorted(splits))


def label_name(attribute: Attribute, code: int) -> str:
    """Bins go by number, since a step gives them other ends in each fold."""
    is_binned = attribute.kind is Kind.ORDINAL and attribute.labels[0].startswith("<= ")
    return f"#{code + 1}" if is_binned else attribute.labels[code]


def _code(name: str, names: tuple[str, ...], owner: str) -> int:
    """A number past the last, as of a bin that one fold lacks, is a branch that no row takes."""
    if name in names:
        return names.index(name)
    if name[:1] == "#" and name[1:].isdecimal() and len(name) < 10 and int(name[1:]):
        return min(int(name[1:]) - 1, len(names))
    raise DataError(tr("“{test}” has no branch “{name}”.", test=owner, name=name) + suggestion(name, names, 0))


def _name(node: Node) -> str:
    if node.form not in (Form.WORD, Form.COLUMN):
        raise ValueError(node.text)
    return node.text


def _number(node: Node) -> float:
    if not math.isfinite(number := float(written(node))):
        raise ValueError(number)
    return number


def _inside(x: Floats, y: Floats, corners: tuple[tuple[float, float], ...]) -> Mask:
    """A point is inside if a ray from it to the right crosses an odd number of sides."""
    inside = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(corners, (*corners[1:], corners[0]), strict=True):
        checkpoint()
        beside = np.flatnonzero((y < y0) != (y < y1))
        inside[beside] ^= x[beside] < x0 + (y[beside] - y0) / (y1 - y0) * (x1 - x0)
    return inside
