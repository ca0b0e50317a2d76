"""Working a formula out. `fitted` settles what it takes from the training rows, and `evaluate` runs it on any rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from galaxy_gui.algorithms.filters.common.labels import check_labels
from galaxy_gui.algorithms.formulas.functions import FUNCTIONS, OPERATORS
from galaxy_gui.algorithms.formulas.statistics import POSITIONAL, STATISTICS
from galaxy_gui.algorithms.formulas.syntax import COMPARISONS, Form, FormulaError, Node, parse
from galaxy_gui.algorithms.formulas.values import Type, Value
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Schema

T = TypeVar("T")
# What stands for each attribute in turn.
EACH = "x"
# The years 1 to 9999, in seconds since 1970.
_CALENDAR = (-62_135_596_800, 253_402_300_800)
_CALLABLE = OPERATORS | FUNCTIONS


def usages() -> dict[str, str]:
    """Each function's name, and how it is called."""
    of_columns = {name: "column, percent" if name == "percentile" else "column" for name in STATISTICS}
    arguments = {name: function.usage for name, function in FUNCTIONS.items()} | of_columns
    return {name: f"{name}({text})" for name, text in arguments.items()}


def _is_statistic(node: Node) -> bool:
    """min and max of several values are each row's own."""
    return (
        node.form is Form.CALL and node.text in STATISTICS and (len(node.arguments) < 2 or node.text not in FUNCTIONS)
    )


def has_statistics(tree: Node) -> bool:
    return any(map(_is_statistic, tree.walk()))


def learns_labels(node: Node) -> bool:
    """Whether only the rows can tell which labels the result has."""
    if node.form is not Form.CALL or node.text not in FUNCTIONS:
        return False
    if node.text not in ("if", "fill"):
        return FUNCTIONS[node.text].makes_labels
    results = _results(node)
    is_mixed = any(each.is_reference for each in results) and any(each.form is Form.TEXT for each in results)
    return is_mixed or any(map(learns_labels, results))


def _results(node: Node) -> list[Node]:
    if node.form is Form.CALL and node.text in ("if", "fill"):
        return [result for branch in node.arguments[node.text == "if" :] for result in _results(branch)]
    return [node]


def column_of(node: Node, schema: Schema, each: str | None = None) -> str | None:
    """The column that a reference means, if the data has it."""
    if node.form is not Form.POSITION:
        is_each = each is not None and (node.form, node.text) == (Form.WORD, EACH)
        return each if is_each else schema.namesake(node.text)
    place = schema.class_index if node.text == "#class" else int(node.text[1:]) - 1
    return schema[place].name if place is not None and place < len(schema) else None


def columns_of(tree: Node, schema: Schema, each: str | None = None) -> list[str | None]:
    return list(dict.fromkeys(column_of(node, schema, each) for node in tree.walk() if node.is_reference))


def reads_class(tree: Node, schema: Schema, each: str | None = None) -> bool:
    return schema.class_index is not None and schema.target.name in columns_of(tree, schema, each)


def checked(text: str, data: Dataset, each: str | None = None) -> Value:
    """The formula's value for no rows, which finds every mistake of names and types at once."""
    empty, tree = data.take([]), parse(text)
    value = evaluate_on(fitted(tree, empty, each), empty)
    for node in tree.walk():
        if node.form is Form.CALL and node.text in (*COMPARISONS, "is_in"):
            _check_spelling(node, data.schema, each)
    return value


def _check_spelling(test: Node, schema: Schema, each: str | None) -> None:
    """A label that the column lacks is a slip, which would quietly match no row."""
    names = [column_of(node, schema, each) for node in test.arguments if node.is_reference]
    if len(names) == 1 and names[0] is not None and schema[names[0]].is_categorical:
        for node in test.arguments:
            if node.form is Form.TEXT:
                _at(node, check_labels, schema[names[0]], [node.text])


def fitted(node: Node, data: Dataset, each: str | None = None) -> Node:
    """The tree with its columns named outright, and with each statistic's value on these rows in its place."""
    if node.is_reference:
        if (name := column_of(node, data.schema, each)) is None:
            problem = tr("There is no attribute named “{name}”.", name=node.text)
            raise node.mistake(problem + suggestion(node.text, data.schema.names))
        return replace(node, form=Form.COLUMN, text=name)
    node = replace(node, arguments=tuple([fitted(argument, data, each) for argument in node.arguments]))
    return replace(parse(_statistic(node, data)), start=node.start, end=node.end) if _is_statistic(node) else node


def _statistic(node: Node, data: Dataset) -> str:
    if len(node.arguments) != 1 + (node.text == "percentile"):
        raise _misuse(node)
    column, *rest = node.arguments
    if any(each.form is not Form.NUMBER or float(each.text) > 100 for each in rest):
        raise rest[0].mistake(tr("Give a number from 0 to 100."))
    value = evaluate_on(column, data)
    is_date = value.type is Type.DATE and node.text in POSITIONAL
    if not is_date and node.text != "count":
        value = _at(column, value.to, Type.NUMBER)
    known, weights = ~value.missing & np.isfinite(value.cells) & (data.weights > 0), data.weights
    number = 0.0 if node.text in ("sum", "count") else np.nan
    if known.any():
        with np.errstate(all="ignore"):
            number = STATISTICS[node.text](value.cells[known], weights[known], *(float(each.text) for each in rest))
    text = exact_number(number) if np.isfinite(number) else "missing"
    return f"date({text})" if is_date else text if np.isfinite(number) else "number(missing)"


def evaluate_on(tree: Node, data: Dataset) -> Value:
    return evaluate(tree, lambda name: Value.of(data.schema[name], data.column(name)), len(data))


def evaluate(tree: Node, read: Callable[[str], Value], rows: int) -> Value:
    """The value of a `fitted` tree. What has no finite answer, such as 1 / 0, is missing."""
    with np.errstate(all="ignore"):
        value = _value(tree, read)
    return replace(value, cells=np.broadcast_to(value.cells, rows))


def _value(node: Node, read: Callable[[str], Value]) -> Value:
    if node.is_reference:
        return read(node.text)
    if node.form is not Form.CALL:
        return _constant(node)
    if (function := _CALLABLE.get(node.text)) is None:
        problem = tr("There is no function named “{name}”.", name=node.text)
        raise node.mistake(problem + suggestion(node.text, usages()))
    extra = len(node.arguments) - len(function.takes)
    if extra < -function.optional or (extra > 0 and not function.repeats):
        raise _misuse(node)
    values, arguments = [], []
    for argument, wanted in zip(node.arguments, function.takes + function.takes[-1:] * extra, strict=False):
        values.append(_value(argument, read))
        # Only what replaces other text may be empty.
        may_be_empty = node.text == "replace" and len(values) == 3
        arguments.append(_at(argument, _argument, values[-1], wanted, may_be_empty))
    jobs.checkpoint()
    made = _at(node, function.run, *arguments)
    cells = made.cells if made.type is Type.TEXT else _finite(made.cells)
    if made.type is Type.DATE:
        cells = np.where((cells >= _CALENDAR[0]) & (cells < _CALENDAR[1]), cells, np.nan)
    return replace(made, cells=cells, is_constant=all(value.is_constant for value in values))


def _finite(cells: Array) -> Array:
    return np.where(infinite, np.nan, cells) if (infinite := np.isinf(cells)).any() else cells


def _constant(node: Node) -> Value:
    if node.form is Form.TEXT:
        return Value(Type.TEXT, np.zeros(1, np.int32), (node.text,), is_constant=True)
    if node.form is Form.NUMBER:
        return Value(Type.NUMBER, _finite(np.array([float(node.text)])), is_constant=True)
    if node.text == "missing":
        return Value(Type.ANY, np.array([np.nan]), is_constant=True)
    return Value(Type.CONDITION, np.array([float(node.text == "true")]), is_constant=True)


def _argument(value: Value, wanted: Type | type, may_be_empty: bool) -> Value | int | str:
    if isinstance(wanted, Type):
        return value.to(wanted)
    is_given = value.is_constant and not value.missing[0]
    if wanted is int:
        if not (is_given and value.type is Type.NUMBER and value.cells[0].is_integer()):
            raise DataError(tr("Give a whole number here, the same for all rows."))
        return int(value.cells[0])
    if not (is_given and value.type is Type.TEXT and (value.labels[value.cells[0]] or may_be_empty)):
        raise DataError(tr("Give some text in quotes here, the same for all rows."))
    return str(value.labels[value.cells[0]])


def _misuse(node: Node) -> FormulaError:
    return node.mistake(tr("Write it as {usage}.", usage=usages()[node.text]))


def _at(node: Node, work: Callable[..., T], *arguments: object) -> T:
    """What the work gives. If it refuses, the mistake is placed at the node."""
    try:
        return work(*arguments)
    except DataError as error:
        raise node.mistake(error.message) from None
