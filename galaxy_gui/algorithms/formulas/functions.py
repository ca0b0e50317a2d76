"""The one table of the operators and functions that a formula may use."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from galaxy_gui.algorithms.filters.date_parts import DateSplit
from galaxy_gui.algorithms.filters.rounding import rounded
from galaxy_gui.algorithms.formulas import text
from galaxy_gui.algorithms.formulas.values import Type, Value, alike, as_text, condition, read_as
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import MISSING_CODE
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind

NUMBER, DATE, CONDITION, TEXT, ANY = Type.NUMBER, Type.DATE, Type.CONDITION, Type.TEXT, Type.ANY
_DAY = 86400


@dataclass(frozen=True)
class Function:
    """`takes` has a Type for an argument that may differ by row, and `int` or `str` for one that is a constant."""

    run: Callable[..., Value]
    takes: tuple[Type | type, ...]
    # Its arguments as the editor shows them.
    usage: str = "a"
    optional: int = 0
    repeats: bool = False
    # Whether it makes texts that neither the formula nor the data's labels list.
    makes_labels: bool = False


def _numeric(work: Callable[..., Array], count: int = 1, usage: str = "a") -> Function:
    return Function(lambda *values: Value(NUMBER, work(*(each.cells for each in values))), (NUMBER,) * count, usage)


def _add(left: Value, right: Value) -> Value:
    """A number that is added to a date counts days."""
    if right.type is DATE:
        left, right = right, left
    if left.type is DATE:
        return Value(DATE, left.cells + right.to(NUMBER).cells * _DAY)
    return Value(NUMBER, left.to(NUMBER).cells + right.to(NUMBER).cells)


def _subtract(left: Value, right: Value | None = None) -> Value:
    if right is None:
        return Value(NUMBER, -left.to(NUMBER).cells)
    if right.type is DATE or (left.type, right.type) == (DATE, TEXT):
        return Value(NUMBER, (left.to(DATE).cells - right.to(DATE).cells) / _DAY)
    return _add(left, _subtract(right))


def _power(base: Array, exponent: Array) -> Array:
    # By the floating-point standard, NaN to the power of 0 is 1.
    return np.where(np.isnan(base) | np.isnan(exponent), np.nan, base**exponent)


def _compare(test: np.ufunc, *values: Value) -> Value:
    left, right = alike(*values)
    if left.type is TEXT and test not in (np.equal, np.not_equal) and left.kind is not Kind.ORDINAL:
        raise DataError(tr("These labels have no order. Order them first."))
    return condition(test(left.cells, right.cells), left.missing | right.missing)


def _connect(decisive: int, left: Value, right: Value) -> Value:
    """`and` is decided by one false side, and `or` by one true side, even if the other is missing."""
    is_decided = (left.cells == decisive) | (right.cells == decisive)
    return condition(is_decided == decisive, ~is_decided & (left.missing | right.missing))


def _choose(test: Value, *branches: Value) -> Value:
    yes, no = alike(*branches)
    gap = MISSING_CODE if yes.type is TEXT else np.nan
    return replace(yes, cells=np.where(test.missing, gap, np.where(test.cells == 1, yes.cells, no.cells)))


def _fill(*values: Value) -> Value:
    return reduce(lambda one, other: replace(one, cells=np.where(one.missing, other.cells, one.cells)), alike(*values))


def _is_in(*values: Value) -> Value:
    value, *others = alike(*values)
    return condition(reduce(np.logical_or, (value.cells == other.cells for other in others)), value.missing)


def _extreme(pick: np.ufunc, *values: Value) -> Value:
    typed = [value if value.type is DATE else value.to(NUMBER) for value in alike(*values)]
    return Value(typed[0].type, reduce(pick, (value.cells for value in typed)))


def _round(value: Value, decimals: int = 0) -> Value:
    return Value(NUMBER, rounded(value.cells, max(-300, min(decimals, 300))))


def _date_part(part: str, dates: Value) -> Value:
    (cells,) = DateSplit(names=(), made=(), parts=(part,)).expand(0, Attribute(part), dates.cells)
    return Value(NUMBER, np.where(cells < 0, np.nan, cells + 1.0) if part == "weekday" else cells)


def _cutting(change: Callable[..., str], usage: str, *settings: type) -> Function:
    return Function(text.rewriting(change), (TEXT, *settings), usage, makes_labels=True)


def _testing(test: Callable[[str, str], bool]) -> Function:
    return Function(text.measuring(test, CONDITION), (TEXT, str), "text, 'part'")


_TESTS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_OF_ONE_NUMBER = "abs sqrt cbrt exp expm1 log log2 log10 log1p floor ceil rint sign sin cos tan sinh cosh tanh"
OPERATORS = {
    "+": Function(_add, (ANY, ANY)),
    "-": Function(_subtract, (ANY, ANY), optional=1),
    "*": _numeric(np.multiply, 2),
    "/": _numeric(np.divide, 2),
    "%": _numeric(np.mod, 2),
    "^": _numeric(_power, 2),
    **{sign: Function(partial(_compare, test), (ANY, ANY)) for sign, test in _TESTS.items()},
    "and": Function(partial(_connect, 0), (CONDITION, CONDITION)),
    "or": Function(partial(_connect, 1), (CONDITION, CONDITION)),
    "not": Function(lambda test: Value(CONDITION, 1 - test.cells), (CONDITION,)),
}
FUNCTIONS = {
    "if": Function(_choose, (CONDITION, ANY, ANY), "condition, then, else"),
    "is_missing": Function(lambda value: Value(CONDITION, value.missing.astype(float)), (ANY,)),
    "fill": Function(_fill, (ANY, ANY), "a, instead", repeats=True),
    "is_in": Function(_is_in, (ANY, ANY), "a, one, other, …", repeats=True),
    **{name: _numeric(getattr(np, name)) for name in [*_OF_ONE_NUMBER.split(), "radians", "degrees"]},
    **{f"a{name}": _numeric(getattr(np, f"arc{name}")) for name in ("sin", "cos", "tan")},
    "ln": _numeric(np.log),
    "pow": _numeric(_power, 2, "a, power"),
    "pi": _numeric(lambda: np.array([np.pi]), 0, ""),
    "round": Function(_round, (NUMBER, int), "a, decimals", optional=1),
    "min": Function(partial(_extreme, np.minimum), (ANY, ANY), "a, b, …", repeats=True),
    "max": Function(partial(_extreme, np.maximum), (ANY, ANY), "a, b, …", repeats=True),
    **{
        part: Function(partial(_date_part, part), (DATE,), "date")
        for part in ("year", "quarter", "month", "day", "weekday", "hour", "minute")
    },
    "number": Function(partial(read_as, wanted=NUMBER), (ANY,), "text"),
    "date": Function(lambda a: a.to(DATE) if a.type is TEXT and a.is_constant else read_as(a, DATE), (ANY,), "text"),
    "text": Function(as_text, (ANY,), makes_labels=True),
    "join": Function(text.joined, (ANY, ANY), "a, b, …", repeats=True, makes_labels=True),
    **{
        name: Function(text.rewriting(change, keeps_kind=True), (TEXT,), "text", makes_labels=True)
        for name, change in (("lower", str.lower), ("upper", str.upper), ("trim", str.strip))
    },
    "replace": Function(text.replaced, (TEXT, str, str), "text, 'old', 'new'", makes_labels=True),
    "before": _cutting(lambda whole, sign: whole.partition(sign)[0].strip(), "text, 'sign'", str),
    "after": _cutting(lambda whole, sign: whole.partition(sign)[2].strip(), "text, 'sign'", str),
    "between": _cutting(text.between, "text, 'from', 'to'", str, str),
    "left": _cutting(lambda whole, count: whole[: max(count, 0)], "text, count", int),
    "right": _cutting(lambda whole, count: whole[max(len(whole) - count, 0) :], "text, count", int),
    "word": _cutting(text.word, "text, number", int),
    "extract": Function(text.extracted, (TEXT, str), "text, 'pattern'", makes_labels=True),
    "matches": Function(text.matches, (TEXT, str), "text, 'pattern'"),
    "contains": _testing(lambda whole, part: part.casefold() in whole.casefold()),
    "starts_with": _testing(lambda whole, part: whole.casefold().startswith(part.casefold())),
    "ends_with": _testing(lambda whole, part: whole.casefold().endswith(part.casefold())),
    "length": Function(text.measuring(len, NUMBER), (TEXT,), "text"),
}
