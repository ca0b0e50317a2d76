"""The bits that it takes to send a class's rules and their exceptions, by which RIPPER stops and chooses.

`tallies` has a line for each rule, and a last one for the uncovered rows: the weight of the rows of the class that
it is the first to cover, the weight of all such rows, and its number of conditions.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows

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


def bits_without_rules(code: Code, tallies: Floats) -> float:
    return drop_rules(*code, tallies, 0, 1, np.ones(1, bool))


def worth_keeping(code: Code, tallies: Floats) -> Mask:
    """The rules that are left after trying to drop each, the last first."""
    kept = np.ones(len(tallies) - 1, bool)
    drop_rules(*code, tallies, len(kept) - 1, -1, kept)
    return kept


@kernel
def tallies_of(covers: Mask, sizes: Floats, rows: Rows, amounts: Floats) -> Floats:
    """Those of rules that cover these rows and have so many conditions. `amounts` is as in `RuleGrower`."""
    tallies = np.zeros((len(covers) + 1, 3))
    _tally(_firsts(covers), rows, amounts, tallies)
    for rule in range(len(covers)):
        tallies[rule, 2] = sizes[rule]
    return tallies


@kernel
def added_bits(
    possible: float, share: float, checks_errors: bool, covers: Mask, sizes: Floats, rivals: int, place: int,
    rows: Rows, amounts: Floats,
) -> Floats:  # fmt: skip
    """What each of the last `rivals` rules would add to the description of the others, if it stood at `place`.

    Later rules are dropped wherever that pays.
    """
    count, bits = len(covers) - rivals, np.empty(rivals)
    firsts, slots, kept = _firsts(covers[:count]), np.empty(covers.shape[1], np.uint32), np.empty(count + 1, np.bool_)
    without = tallies_of(covers[:count], sizes, rows, amounts)
    before = drop_rules(possible, share, checks_errors, without, place, 1, kept)
    for rival in range(count, len(covers)):
        tallies, own = np.zeros((count + 2, 3)), covers[rival]
        for row in range(len(slots)):
            slots[row] = firsts[row] if firsts[row] < place else place if own[row] else firsts[row] + 1
        _tally(slots, rows, amounts, tallies)
        for rule in range(count + 1):
            tallies[rule, 2] = sizes[rival if rule == place else rule - (rule > place)]
        with_it = drop_rules(possible, share, checks_errors, tallies, place + 1, 1, kept)
        bits[rival - count] = with_it + _rule_bits(possible, sizes[rival]) - before
    return bits


@kernel
def _firsts(covers: Mask) -> Array:
    """The first rule that covers each row, or else the number of rules."""
    firsts = np.empty(covers.shape[1], np.uint32)
    for row in range(len(firsts)):
        firsts[row] = len(covers)
    for rule in range(len(covers) - 1, -1, -1):
        own = covers[rule]
        for row in range(len(firsts)):
            firsts[row] = np.uint32(rule) if own[row] else firsts[row]
    return firsts


@kernel
def _tally(slots: Array, rows: Rows, amounts: Floats, tallies: Floats) -> None:
    for row in rows:
        tallies[slots[np.uint64(row)], 0] += amounts[np.uint64(row), 0]
        tallies[slots[np.uint64(row)], 1] += amounts[np.uint64(row), 1]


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
