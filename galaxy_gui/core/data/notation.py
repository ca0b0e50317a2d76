"""Applying what is known of how a column is written: its missing-value codes and its percent signs."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import date_text
from galaxy_gui.core.data.spelling import plain_number
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind, Notation, Pair
from galaxy_gui.core.wording import excerpt

_ISO_DAY = re.compile(r"\d{4}-(0[1-9]|1[0-2])-\d\d")


def without_codes(attribute: Attribute, values: Array, codes: Sequence[str]) -> Pair:
    """The column with these missing-value codes made missing. The code -200 also stands for -200.0."""
    numbers = [number for code in codes if not math.isnan(number := plain_number(code.replace(",", ".")))]
    if attribute.is_coded:
        is_kept = np.array([label not in codes and plain_number(label) not in numbers for label in attribute.labels])
        if is_kept.all():
            return attribute, values
        table = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1)
        return replace(attribute, labels=tuple(compress(attribute.labels, is_kept))), table[values]
    if attribute.kind is Kind.DATE:
        numbers = [_seconds(code) for code in codes if _ISO_DAY.fullmatch(code)]
    is_code = np.isin(values, numbers)
    return attribute, np.where(is_code, np.nan, values) if is_code.any() else values


def _seconds(day: str) -> float:
    seconds = float(np.datetime64(day[:7], "s").astype(np.int64) + (int(day[8:]) - 1) * 86_400)
    return seconds if date_text(seconds) == day else np.nan


def largest_of(values: Floats) -> float:
    """The largest size among some of the numbers, from all along them."""
    return float(np.fmax.reduce(np.abs(values[:: len(values) // 10_000 + 1]), initial=0))


def are_percentages(bare: Floats, largest: float) -> bool:
    """Whether numbers with no percent sign are percentages, as 12, or fractions, as 0.12.

    They stand for the same thing as a column of percentages whose `largest`, as a fraction, is given.
    """
    sizes = np.abs(bare[np.isfinite(bare)])
    if not sizes.any():
        return False
    is_whole = bool(np.all(sizes == np.floor(sizes)))
    are_too_large = sizes[sizes > 0] > (min(2 * largest, 1) if largest <= 1 else 2 * largest)
    # An odd one, such as a total, must not change how the rest are read.
    return bool(are_too_large.mean() > 0.3) or (is_whole and largest < 1)


def as_in_training(source: Attribute, values: Array, wanted: Attribute) -> tuple[Attribute, Array, list[Note]]:
    """A new column with the training column's codes made missing, and its percentages on the same scale."""
    if wanted.notation is None or wanted.notation == source.notation:
        return source, values, []
    own, trained = source.notation or Notation(), wanted.notation
    if codes := [code for code in trained.missing if code not in own.missing]:
        source, values = without_codes(source, values, codes)
    if not (source.kind is wanted.kind is Kind.NUMERIC) or np.isnan(values).all():
        return source, values, []
    name = excerpt(wanted.name)
    if trained.unit == "%" and own.unit != "%":
        if are_percentages(values, trained.largest):
            text = tr("{name} had percent signs in training, so 12 is read as 12%.", name=name)
            return source, values / 100, [Note(text)]
        return source, values, [Note(tr("{name} had percent signs in training. 0.12 is read as 12%.", name=name))]
    if own.unit == "%" and not trained.unit and trained.largest > max(2 * own.largest, 1):
        text = tr("{name} had no percent signs in training, so 12% is read as 12.", name=name)
        return source, np.round(values * 100, 12), [Note(text)]
    return source, values, []
