"""Cells that are numbers only among other numbers: 21.5 b with a statistician's flag, or an accountant's (500).

Alone, such a cell may as well be a label, like the house number 12 b.
"""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.formats.grid.cells import Grid
from galaxy_gui.formats.grid.numbers import CURRENCY, NO_NUMBER, is_number
from galaxy_gui.formats.grid.numeric import Parsed

_LETTERS = " [bcdefnprsuz]{1,3}"
_FLAG = rf"^(.*[0-9%)]|:)(?:{_LETTERS}| ?(?:[*]{{1,3}}|[†‡]|[(][a-z]{{1,2}}[)]|\[[a-z0-9]{{1,2}}\]))$"
_PLAIN_FORMS = {_FLAG: r"\1", "^[(]([0-9]+)[)]$": r"-\1", f"^(?:(?:{CURRENCY}) *-|- *(?:{CURRENCY}))$": "0"}
_COMPILED = [(re.compile(pattern), plain) for pattern, plain in _PLAIN_FORMS.items()]
_LETTER_FLAG = re.compile(f"{_LETTERS}$")


def is_flagged(text: str) -> bool:
    plain = next((match.expand(form) for pattern, form in _COMPILED if (match := pattern.match(text))), None)
    return plain is not None and (plain in NO_NUMBER or is_number(plain))


def has_flag(text: str) -> bool:
    """Whether reading it as a number leaves something out."""
    return bool(_COMPILED[0][0].match(text))


def without_flags(grid: Grid) -> Grid:
    slabs = grid.slabs
    for pattern, plain in _PLAIN_FORMS.items():
        slabs = [replace(slab, cells=pc.replace_substring_regex(slab.cells, pattern, plain)) for slab in slabs]
    return replace(grid, slabs=slabs)


def flags_are_likely(flagged: list[str], bare: Parsed, is_statistical: bool) -> bool:
    """`bare` is the column without its flagged cells. A table `is_statistical` if other columns show it."""
    if is_statistical:
        return True
    if bare.strays.tolist() == [0] and flagged[0].startswith("("):
        # Tables in print number their columns so.
        return False
    are_letters = any(map(_LETTER_FLAG.search, flagged))
    has_fractions = bool(np.any(bare.values > np.floor(bare.values))) or any("." in text for text in flagged)
    return bare.count > 0 and (has_fractions or not are_letters)
