"""The settings that a search tries."""

import math
import re
from itertools import product
from typing import Any

import numpy as np

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.specs.option_paths import find_option, reachable_options
from galaxy_gui.core.specs.spec_text import parse_value, split_outside_quotes, words

MAX_SETTINGS = 1000
_SPREAD = re.compile(r".+\.\.(rows|attributes)/([1-9][0-9]{0,2})")


def settings_of(learner: Learner, search: str, data: Dataset | None = None) -> list[dict[str, Any]]:
    """Every combination of the values in a text such as "k=1,3,5 normalize=true,false". The last varies fastest.

    1..rows/5 and 1..attributes/5 are five evenly spaced values up to the size of `data`.
    """
    grid = dict(_searched(learner, word, data) for word in words(search)) or _suggested(learner)
    if math.prod(map(len, grid.values())) > MAX_SETTINGS:
        raise _too_many()
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def _searched(learner: Learner, word: str, data: Dataset | None) -> tuple[str, list[Any]]:
    name, _, listing = word.partition("=")
    found = find_option(learner, name)
    option = found.field
    if not listing:
        raise SpecError(tr("Give the values to try, as in {option}=1,2,3.", option=name))
    values: list[Any] = []
    for text in split_outside_quotes(listing, ",".__eq__):
        low, dots, high = text.partition("..")
        if (spread := _SPREAD.fullmatch(text)) and found.is_number:
            start = parse_value(option, low, str) or 0
            size = start if data is None else len(data) if spread[1] == "rows" else len(data.schema.inputs) + 1
            spaced = np.linspace(start, max(start, size), int(spread[2]))
            values += (option.checked(int(value + 0.5) if option.item is int else value) for value in spaced)
        elif dots and option.item is int and not option.depth:
            first, last = (parse_value(option, end, str) for end in (low, high))
            if first is None or last is None or last < first:
                raise option.refusal(text)
            if last - first >= MAX_SETTINGS:
                raise _too_many()
            values += range(first, last + 1)
        else:
            values.append(parse_value(option, text, str))
    return found.path, list(dict.fromkeys(values))


def _suggested(learner: Learner) -> dict[str, list[Any]]:
    """Multiples of the first numeric option that is in use."""
    for path, option in reachable_options(learner).items():
        if option.is_number and option.value and option.is_enabled and not option.field.option.advanced:
            return {path: option.usual_values()}
    raise SpecError(
        tr('Say which options of {algorithm} to tune, as in search="OPTION=1,2,3".', algorithm=learner.name)
    )


def _too_many() -> LimitError:
    return LimitError(tr("A search may try at most {limit} settings. Give fewer values.", limit=MAX_SETTINGS))
