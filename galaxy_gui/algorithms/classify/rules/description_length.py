"""The bits that it takes to send a class's rules and their exceptions, by which RIPPER stops and chooses.

`tallies` has a line for each rule, and a last one for the uncovered rows: the weight of the rows of the class that
it is the first to cover, the weight of all such rows, and its number of conditions.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Mask

_LN2 = math.log(2)
_TOLERANCE = 1e-6
# Many lists of conditions mean the same, so Cohen charges half of their bits.
_REDUNDANCY = 0.5

# The covered rows and the false positives among them; the uncovered rows and the false negatives.
_Confusion: TypeAlias = tuple[float, float, float, float]


class Code(NamedTuple):
    """`share` is the part of the errors that are expected to be false positives."""

    possible_conditions: float
    share: float
    checks_errors: bool


def added_bits(code: Code, place: int, with_it: Floats, without_it: Floats) -> float:
    """What the rule at `place` adds to the description, if later rules are dropped wherever that pays."""
    kept = np.ones(len(with_it), bool)
    own = _rule_bits(code.possible_conditions, with_it[place, 2])
    return drop_rules(*code, with_it, place + 1, 1, kept) + own - drop_rules(*code, without_it, place, 1, kept)


def bits_without_rules(code: Code, tallies: Floats) -> float:
    return drop_rules(*code, tallies, 0, 1, np.ones(1, bool))


def worth_keeping(code: Code, tallies: Floats) -> Mask:
    """The rules that are left after trying to drop each, the last first."""
    kept = np.ones(len(tallies) - 1, bool)
    drop_rules(*code, tallies, len(kept) - 1, -1, kept)
    return kept


@kernel
def is_half_wrong(right: float, covered: float) -> bool:
    return covered > 0 and (covered - right) / covered >= 0.5 - _TOLERANCE


@kernel
def drop_rules(
    possible: float, share: float, checks_errors: bool, tallies: Floats, start: int, step: int, kept: Mask
) -> float:
    """Unmark the rules that do not pay, from `start` on. Gives the bits of the exceptions, less the bits saved."""
    count, covered, wrong, saved = len(tallies) - 1, 0.0, 0.0, 0.0
    for rule in range(count):
        covered, wrong = covered + tallies[rule, 1], wrong + tallies[rule, 1] - tallies[rule, 0]
    now = (covered, wrong, tallies[count, 1], tallies[count, 0])
    for rule in range(start, count if step > 0 else -1, step):
        right, rows = tallies[rule, 0], tallies[rule, 1]
        smaller = (now[0] - rows, now[1] - (rows - right), now[2] + rows, now[3] + right)
        saving = _exception_bits(share, now) + _rule_bits(possible, tallies[rule, 2]) - _exception_bits(share, smaller)
        if saving > -_TOLERANCE or (checks_errors and is_half_wrong(right, rows)):
            now, saved, kept[rule] = smaller, saved + saving, False
    return _exception_bits(share, now) - saved


@kernel
def _rule_bits(possible: float, conditions: float) -> float:
    if not conditions:
        return 0.0
    bits = math.log(conditions) / _LN2
    bits += 2 * math.log(bits) / _LN2 if conditions > 1 else 0
    return _REDUNDANCY * (bits + _subset_bits(possible, conditions, conditions))


@kernel
def _exception_bits(share: float, confusion: _Confusion) -> float:
    """Quinlan's code: the larger side is sent first, at the error rate that is expected of it."""
    covered, positives, uncovered, negatives = confusion
    errors, is_mostly_covered = positives + negatives, covered > uncovered + _TOLERANCE
    return (
        math.log(covered + uncovered + 1) / _LN2
        + _subset_bits(covered, positives, share * errors if is_mostly_covered else positives)
        + _subset_bits(uncovered, negatives, negatives if is_mostly_covered else (1 - share) * errors)
    )


@kernel
def _subset_bits(count: float, chosen: float, expected: float) -> float:
    """To say which of `count` things are chosen. As in WEKA it is NaN if all are, and then decides nothing."""
    if count <= _TOLERANCE:
        return 0.0
    chance = expected / count
    bits = -chosen * (math.log(chance) / _LN2) if chance > _TOLERANCE else 0.0
    return float(bits - (count - chosen) * (np.log(1 - chance) / _LN2))
