"""Finds the column that is most likely the one to predict, and its rivals."""

import re
from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.capabilities import MAX_CLASSES
from galaxy_gui.core.data.arrays import code_totals
from galaxy_gui.core.dataset import is_missing
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.naming import FEW_ROWS, few_values, name_words

# How surely a name marks the class, and the names.
_CLASS, _OUTCOME, _OFTEN = 3, 2, 1
_NAMES = {
    _CLASS: re.compile(
        r"(class|target|label|decision|klasa|etykieta|decyzja|klasse|classe|clase)"
        r"( ?(label|class|name|variable|value|attribute|id|decyzyjna))?"
    ),
    _OUTCOME: re.compile(
        r"(is |has )?(outcome|survived|churn|churned|exited|attrition|diagnosis|fraud|spam|defaulted|readmitted|y)"
        r"( flag| label)?"
    ),
    _OFTEN: re.compile(
        r"(.* )?(price|salary|income|charges|quality|result|response|status|species|category|sentiment|disease|"
        r"survival|sales|mpg|purchase|default|approved|purchased|play|cena|wynik|gatunek)"
    ),
}
_NEARLY_EMPTY = 0.2
_FEW_LABELS = 30
_MOST_OFFERED = 4


def likely_classes(columns: Sequence[Column], has_header: bool) -> list[str]:
    """The best guess first. If there are more, it is in doubt."""
    inputs = [each for each in columns if each.attribute.is_input]
    words = {each.name: name_words(each.name) for each in columns}
    names = set(words.values())
    sureness = {each.name: _sureness(words[each.name], names) for each in inputs}
    last = next(filter(_could_be_class, reversed(inputs)), None) or next(filter(_is_filled, reversed(inputs)), None)
    # A named class may have few rows labelled so far.
    named = [each for each in reversed(inputs) if sureness[each.name] == _CLASS and not is_missing(each.values).all()]
    named += [each for each in reversed(inputs) if 0 < sureness[each.name] < _CLASS and _could_be_class(each)]
    named.sort(key=lambda each: -sureness[each.name])
    if named and (top := sureness[named[0].name]) >= _OUTCOME:
        # Beside a column named as the class, only another such or a well-known outcome is as likely.
        likely = [each for each in named if sureness[each.name] >= _OUTCOME]
        if named[0] is last:
            likely = [each for each in likely if sureness[each.name] == top]
        elif top == _OUTCOME and last is not None:
            likely.append(last)
    elif last is None:
        likely = []
    elif _value_count(last) == 2 or len(last.values) <= FEW_ROWS:
        likely = [last]
    elif sureness[last.name]:
        # An income or a price may be an input too, where a yes or no such as “default” opens the table.
        likely = [last, *(each for each in named if each is inputs[0] and _value_count(each) == 2)]
    else:
        likely = [last, *_leading_class(columns, inputs, has_header), *named]
    return list(dict.fromkeys(each.name for each in likely))[:_MOST_OFFERED]


def _sureness(words: str, names: set[str]) -> int:
    if words == "y" and ("x" in names or "z" in names):
        return 0
    for sureness, pattern in _NAMES.items():
        if pattern.fullmatch(words):
            return sureness
    return 0


def _is_filled(column: Column) -> bool:
    return int(np.count_nonzero(~is_missing(column.values))) > _NEARLY_EMPTY * len(column.values)


def _could_be_class(column: Column) -> bool:
    attribute = column.attribute
    if attribute.kind is Kind.DATE or len(attribute.labels) > MAX_CLASSES or not _is_filled(column):
        return False
    return len(column.values) <= FEW_ROWS or _value_count(column) != 1


def _value_count(column: Column) -> int:
    """0 if there are many."""
    values = code_totals(column.values, 0).nonzero()[0].astype(float) if column.attribute.is_coded else column.values
    return len(few_values(values, _FEW_LABELS))


def _leading_class(columns: Sequence[Column], inputs: Sequence[Column], has_header: bool) -> list[Column]:
    """Competitions put a yes or no right after the id, and UCI's bare files often start with the class."""
    first = inputs[0]
    count = _value_count(first)
    if not _could_be_class(first) or not 2 <= count <= len(first.values) / 3:
        return []
    follows_id = count == 2 and columns[0].attribute.role is Role.IDENTIFIER and first.attribute.kind is Kind.NUMERIC
    stands_out = (
        first.attribute.is_coded and len(inputs) > 8 and not any(each.attribute.is_coded for each in inputs[1:])
    )
    return [first] if follows_id or stands_out or (not has_header and _value_count(inputs[-1]) != count) else []
