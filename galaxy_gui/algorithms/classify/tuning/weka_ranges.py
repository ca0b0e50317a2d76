"""WEKA's way to say what a search tries: -P "M 1 10 4" is four values of the member's -M, from 1 to 10."""

import math

from galaxy_gui.algorithms.classify.tuning.settings import MAX_SETTINGS
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.specs.spec_text import value_text, words

_SIZES = {"A": "attributes", "I": "rows"}


def read_range(text: str) -> dict[str, object]:
    """The search for the text after -P, with the option still named by its flag. A last word R rounds the values."""
    flag, low, high, steps, *rest = text.split()
    if rest not in ([], ["R"]) or not 1 <= float(steps) <= MAX_SETTINGS:
        raise ValueError(text)
    if high in _SIZES:
        return {"search": f"-{flag}={float(low):.12g}..{_SIZES[high]}/{float(steps):.0f}"}
    values, last = [float(low)], float(high)
    if not -math.inf < values[0] <= last < math.inf:
        raise ValueError(text)
    # WEKA adds up its steps, so rounding can take the last value past the end, where it is not tried.
    step = (last - values[0]) / (float(steps) - 1) if float(steps) > 1 else math.inf
    while len(values) < float(steps) and values[-1] + step <= last:
        values.append(values[-1] + step)
    return {"search": f"-{flag}=" + ",".join(f"{math.floor(each + 0.5) if rest else each:.12g}" for each in values)}


def with_option_names(learner: Learner, search: str) -> str:
    """The search with each of the learner's WEKA flags replaced by the option that it sets."""
    if not any(word.startswith("-") for word in search.split()):
        return search
    return " ".join(_translated(learner, word) if word.startswith("-") else word for word in words(search))


def _translated(learner: Learner, word: str) -> str:
    flag, _, listing = word.partition("=")
    meaning = next((weka.values[flag] for weka in learner.weka if flag in weka.values), None)
    if isinstance(meaning, str):
        return f"{meaning}={listing}"
    try:
        settings = [meaning(text) for text in listing.split(",")] if meaning else []
    except ValueError:
        raise SpecError(tr("The flag {flag} cannot take “{value}”.", flag=flag, value=listing)) from None
    if len(names := {name for setting in settings for name in setting}) != 1 or not all(settings):
        raise SpecError(tr("{algorithm} has no option “{option}” to tune.", algorithm=learner.name, option=flag))
    (name,) = names
    return f"{name}=" + ",".join(value_text(setting[name]) for setting in settings)
