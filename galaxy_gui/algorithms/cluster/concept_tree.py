"""Cobweb's tree of concepts, and the category utility that shapes it.

A concept is a line of sums over its rows: their number, then for each numeric attribute the number of known values,
their sum and their sum of squares, and then the count of each label.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from galaxy_gui.algorithms.cluster.densities import label_starts
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.schema import Schema

# The integral of the square of the standard normal curve, 1 / (2 sqrt(pi)).
_NORMAL = 0.28209479177387814
# Utilities nearer than this differ by rounding alone.
_TIED = 1e-11


class Utility:
    """Category utility over the lines of one schema. No deviation counts as less than `acuity`."""

    def __init__(self, schema: Schema, acuity: float) -> None:
        self._coded, self._numbers, self._acuity = schema.coded, int((~schema.coded).sum()), float(acuity)
        self._starts = label_starts(schema) + 1 + 3 * self._numbers
        self.width = int(self._starts[-1])

    def line(self, row: Floats) -> Floats:
        """The concept of one row, in which NaN is missing."""
        numbers, labels, line = row[~self._coded], row[self._coded], np.zeros(self.width)
        known, values = numbers == numbers, np.where(numbers == numbers, numbers, 0)
        line[: self._starts[0]] = np.concatenate([[1], known, values, values * values])
        line[(self._starts[:-1] + labels)[labels == labels].astype(np.int64)] = 1
        return line

    def of_placing(self, row: Floats, children: Floats, parent: Floats) -> Floats:
        """The utility with the row in each child, and last in a new one. `parent` has the row already."""
        utilities = np.empty(len(children) + 1)
        _place(row, children, parent, self._numbers, self._starts, self._acuity, utilities)
        return utilities


@dataclass(eq=False)
class Concept:
    sums: Floats
    children: list["Concept"] = field(default_factory=list)

    def walk(self) -> Iterator[tuple["Concept", int]]:
        """Each concept before its children, with its parent's number in that order."""
        waiting, number = [(self, -1)], 0
        while waiting:
            concept, parent = waiting.pop()
            yield concept, parent
            waiting += [(child, number) for child in reversed(concept.children)]
            number += 1


def first_best(utilities: Floats) -> int:
    return int((utilities >= utilities.max() - _TIED).argmax())


class ConceptTree:
    """Grows a row at a time. `had_ties` says whether two ways to place a row were ever equally good."""

    def __init__(self, utility: Utility, cutoff: float, first: Floats) -> None:
        self._utility, self._cutoff, self.root = utility, cutoff, Concept(first)
        self.merges, self.splits, self.had_ties = 0, 0, False

    def add(self, row: Floats) -> None:
        concept: Concept | None = self.root
        while concept is not None:
            before, concept.sums = concept.sums, concept.sums + row
            if not concept.children:
                if self._placings(row, [Concept(before)], concept)[-1] >= self._cutoff:
                    concept.children = [Concept(before), Concept(row)]
                return
            concept = self._host(concept, row)

    def _host(self, parent: Concept, row: Floats) -> Concept | None:
        """The child that takes the row, after any splits and a merge; or None if the row goes no deeper."""
        while True:
            utilities, pair, merged = self._choices(row, parent.children, parent)
            best, others = pair[0], [child for child in parent.children if child not in pair]
            utility = max(utilities.max(), merged)
            if len(pair) > 1:
                parent.children = [*others, *pair]
            if not best.children:
                break
            raised = [child for child in parent.children if child is not best] + best.children
            after, _, merged_after = self._choices(row, raised, parent)
            gain = max(after.max(), merged_after) - utility
            self.had_ties |= bool(abs(gain) <= _TIED)
            if gain <= _TIED:
                break
            parent.children, self.splits = raised, self.splits + 1
        merges = merged > utilities.max() + _TIED
        self.merges += int(merges)
        if utility < self._cutoff:
            parent.children = []
        elif merges:
            parent.children = [*others, host := Concept(pair[0].sums + pair[1].sums, pair)]
            return host
        elif utilities[-1] >= utility - _TIED:
            parent.children.append(Concept(row))
        else:
            return best
        return None

    def _choices(self, row: Floats, children: list[Concept], parent: Concept) -> tuple[Floats, list[Concept], float]:
        """The utility of each placing, the two best hosts, and the utility of merging those."""
        utilities = self._placings(row, children, parent)
        hosts = utilities[:-1].copy()
        best = first_best(hosts)
        hosts[best] = -np.inf
        second = first_best(hosts)
        self.had_ties |= bool(utilities[best] - hosts[second] <= _TIED)
        # WEKA's trees show no merge when the best host is the first child.
        if best == 0:
            return utilities, children[:1], -np.inf
        pair = [children[best], children[second]]
        merged = [*(child for child in children if child not in pair), Concept(pair[0].sums + pair[1].sums)]
        return utilities, pair, float(self._placings(row, merged, parent)[-2])

    def _placings(self, row: Floats, children: list[Concept], parent: Concept) -> Floats:
        return self._utility.of_placing(row, np.array([child.sums for child in children]), parent.sums)


@kernel
def _guesses(sums: Floats, row: Floats, times: float, numbers: int, starts: Rows, acuity: float) -> float:
    """How many values of a concept's rows one expects to guess right, with the row added so many times."""
    right = 0.0
    for place in range(1, numbers + 1):
        known = sums[place] + times * row[place]
        total = sums[place + numbers] + times * row[place + numbers]
        squares = sums[place + 2 * numbers] + times * row[place + 2 * numbers]
        variance = (squares - total * total / known) / (known - 1) if known > 1 else 0.0
        right += _NORMAL / (np.sqrt(variance) if variance > acuity * acuity else acuity)
    for column in range(len(starts) - 1):
        known, squares = 0.0, 0.0
        for place in range(starts[column], starts[column + 1]):
            count = sums[place] + times * row[place]
            known, squares = known + count, squares + count * count
        right += squares / (known * known) if known else 0.0
    return (sums[0] + times) * right


@kernel
def _place(
    row: Floats, children: Floats, parent: Floats, numbers: int, starts: Rows, acuity: float, out: Floats
) -> None:
    count, gain = len(children), -_guesses(parent, row, 0.0, numbers, starts, acuity)
    for child in range(count):
        without = _guesses(children[child], row, 0.0, numbers, starts, acuity)
        out[child] = _guesses(children[child], row, 1.0, numbers, starts, acuity) - without
        gain += without
    out[count] = _guesses(row, row, 0.0, numbers, starts, acuity)
    for child in range(count + 1):
        out[child] = (gain + out[child]) / parent[0] / (count + (child == count))
