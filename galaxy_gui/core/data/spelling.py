"""What the spelling of a label means, wherever it is read or written."""

import math
import re
import unicodedata
from collections.abc import Sequence

# In lower case.
YES = frozenset({"1", "1.0", "t", "true", "y", "yes", "tak", "prawda"})
NO = frozenset({"0", "0.0", "f", "false", "n", "no", "nie", "fałsz"})
# Text that a spreadsheet would run.
FORMULA = re.compile(r"[=@\t\r]|[+-](?!([\d.,]+([eE][-+]?\d+)?%?|inf)?\Z)")
# In 1,000 it may as well mark thousands.
_DECIMAL_COMMA = re.compile(r",(?!\d{3}\Z)")


def inert(text: str) -> str:
    """In plain text, only a leading space keeps a spreadsheet from running a cell. Galaxy trims it when it reads."""
    return " " + text if FORMULA.match(text) else text


def plain_text(text: str) -> str:
    """With ordinary spaces, and accents joined to their letters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def plain_number(text: str) -> float:
    """NaN if it is none. Python allows 1_000, which would hide a typo."""
    try:
        return float(text) if "_" not in text else math.nan
    except ValueError:
        return math.nan


def label_positions(texts: Sequence[str], among: Sequence[str]) -> list[int]:
    """Each text's position, or -1. Failing an exact match, the only label that is spelled alike will do."""
    exact = {label: position for position, label in enumerate(among)}
    if not among or all(text in exact for text in texts):
        return [exact.get(text, -1) for text in texts]
    alike: dict[str | float, int] = {}
    for position, key in enumerate(map(_likeness, among)):
        alike[key] = -1 if key in alike else position
    return [exact[text] if text in exact else alike.get(_likeness(text), -1) for text in texts]


def _likeness(label: str) -> str | float:
    """Equal for two spellings of one label: 1 and 1.0, or Yes and yes."""
    label = plain_text(label).strip().removesuffix(".")
    if abs(number := plain_number(_DECIMAL_COMMA.sub(".", label))) < 2**53:
        return number
    # Short codes, such as AA and Aa, mean different things.
    return label.casefold() if sum(map(str.isalpha, label)) > 2 or label.lower() in ("no", "ok") else label
