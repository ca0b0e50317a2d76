"""A tree's structure and wording, without any geometry.

An item is what one card stands for: a node, all the empty branches of a node, or those left out of a wide split.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import readable_number, short_number
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import TreeView

# How many branches each unfolded node shows.
Opened = dict[int, int]
ALL = 1 << 30
_MOST_TESTS_IN_TIP, _MOST_CLASSES_IN_TIP, _MOST_BRANCHES_IN_TIP = 16, 6, 24
_SIGNS = {"= ": "", "<= ": "≤ ", ">= ": "≥ ", "!= ": "≠ "}


class Item(NamedTuple):
    """With `members`, the item stands for those children of `node`."""

    node: int
    members: tuple[int, ...] = ()


def rows_text(weight: float) -> str:
    return f"{weight:.2g}" if weight < 1 else short_number(round(weight, 1 if weight < 100 else 0))


def _depths_and_sizes(parents: Array) -> tuple[Array, Array]:
    """Each round looks twice as many levels up as the last. One more node stands above the root."""
    top = len(parents)
    above = np.concatenate([[top], parents[1:], [top]])
    depths, sizes = (above < top).astype(np.int64), np.ones(top + 1, np.int64)
    while above.min() < top:
        depths += depths[above]
        sizes[:top] += np.bincount(above[:top], sizes[:top], top)[:top].astype(np.int64)
        above = above[above]
    return depths[:top], sizes[:top]


@dataclass(eq=False)
class Outline:
    view: TreeView
    # For a name. On screen the rest is a hover away; on paper it would be lost.
    most_lines: int = 3

    def __post_init__(self) -> None:
        self.parents: list[int] = [-1, *self.view.parents[1:].tolist()]
        self.weights: list[float] = self.view.counts.sum(axis=1).tolist()
        depths, sizes = _depths_and_sizes(self.view.parents)
        self.depths: list[int] = depths.tolist()
        self.descendants: list[int] = (sizes - 1).tolist()
        self._by_parent = 1 + np.argsort(self.view.parents[1:], kind="stable")
        self._first_children = np.append(0, np.bincount(self.view.parents[1:], minlength=len(depths)).cumsum())
        self.depth = int(depths.max())
        # Fitting a split of thousands of ways asks for its branches again and again.
        self._sorted: dict[int, tuple[list[int], tuple[int, ...]]] = {}

    def children(self, node: int) -> list[int]:
        children: list[int] = self._by_parent[self._first_children[node] : self._first_children[node + 1]].tolist()
        return children

    def is_empty(self, node: int) -> bool:
        return self.weights[node] <= 0 and not self.descendants[node]

    def is_other_branches(self, item: Item) -> bool:
        return bool(item.members) and not self.is_empty(item.members[0])

    def branches(self, node: int, most: int) -> list[Item]:
        """The heaviest `most` children in their own order, then the rest as one, then the empty ones as one."""
        if node not in self._sorted:
            children = self.children(node)
            empty = tuple(filter(self.is_empty, children))
            empty = empty if len(empty) > 1 else ()
            others = sorted(set(children).difference(empty))
            self._sorted[node] = sorted(others, key=self.weights.__getitem__, reverse=True), empty
        heaviest, empty = self._sorted[node]
        shown = most if len(heaviest) > most + 1 else len(heaviest)
        gathered = (Item(node, members) for members in (tuple(heaviest[shown:]), empty) if members)
        return [*map(Item, sorted(heaviest[:shown])), *gathered]

    def to_depth(self, depth: int, most: int = ALL) -> Opened:
        return {node: most for node, below in enumerate(self.descendants) if below and self.depths[node] < depth}

    def path(self, node: int) -> list[int]:
        """From the root down to the node."""
        path = []
        while node >= 0:
            path.append(node)
            node = self.parents[node]
        return path[::-1]

    def counts(self, item: Item) -> Floats:
        counts: Floats = (
            self.view.counts[list(item.members)].sum(axis=0) if item.members else self.view.counts[item.node]
        )
        return counts

    def weight(self, item: Item) -> float:
        return sum(map(self.weights.__getitem__, item.members)) if item.members else self.weights[item.node]

    def heading(self, item: Item) -> str:
        if self.is_other_branches(item):
            return tr("{count} more", count=len(item.members))
        if item.members:
            return ", ".join(dict.fromkeys(self.view.labels[node] for node in item.members))
        return self.view.labels[item.node]

    def note(self, item: Item) -> str:
        if item.members and not self.is_other_branches(item):
            return tr("{count} empty", count=len(item.members))
        return tr("empty") if self.is_empty(item.node) else rows_text(self.weight(item))

    def edge_text(self, item: Item) -> str:
        if self.is_other_branches(item) or (item.node == 0 and not item.members):
            return ""
        return self._listed(item.members or (item.node,))

    def _listed(self, nodes: tuple[int, ...]) -> str:
        names = [self._branch_text(node) for node in nodes[:_MOST_BRANCHES_IN_TIP]]
        return ", ".join([*names, "…"] if len(nodes) > len(names) else names)

    def _branch_text(self, node: int) -> str:
        text = self.view.branches[node]
        return next((sign + text[len(typed) :] for typed, sign in _SIGNS.items() if text.startswith(typed)), text)

    def test(self, node: int) -> str:
        return f"{self.view.labels[self.parents[node]]} {self.view.branches[node]}"

    def answer(self, node: int) -> str:
        answer = self.view.answers[node]
        return self.view.classes[int(answer)] if self.view.classes else readable_number(answer)

    def rule(self, item: Item) -> str:
        """The path as a rule, and the rows that it covers."""
        tests = [self.test(node) for node in self.path(item.node)[1:]]
        if item.members:
            listed = self._listed(item.members)
            tests.append(tr("{name} is one of {values}", name=self.view.labels[item.node], values=listed))
        if len(tests) > _MOST_TESTS_IN_TIP:
            tests[2 : 2 - _MOST_TESTS_IN_TIP] = ["…"]
        lines = [tr("and {test}", test=test) if at else tr("If {test}", test=test) for at, test in enumerate(tests)]
        if not item.members and self.descendants[item.node]:
            lines.append(tr("Tests {name}", name=self.view.labels[item.node]))
        elif not self.is_other_branches(item):
            outcome = f"{self.view.class_name} = {self.heading(item)}"
            lines.append(tr("then {outcome}", outcome=outcome) if tests else outcome)
        return "\n".join([*lines, "", *self._coverage(item)])

    def _coverage(self, item: Item) -> list[str]:
        counts, weight = self.counts(item), self.weight(item)
        if weight <= 0:
            return [tr("No training rows came this way.")]
        lines = [tr("Rows: {count} ({share} of all)", count=rows_text(weight), share=f"{weight / self.weights[0]:.1%}")]
        if not self.view.classes:
            return lines if item.members else [*lines, tr("Mean: {value}", value=self.answer(item.node))]
        present = [code for code in np.argsort(-counts, kind="stable").tolist() if counts[code] > 0]
        for code in present[:_MOST_CLASSES_IN_TIP]:
            lines.append(f"{self.view.classes[code]}: {rows_text(counts[code])} ({counts[code] / weight:.0%})")
        if others := len(present[_MOST_CLASSES_IN_TIP:]):
            lines.append(tr_n("and {n} more class", "and {n} more classes", others))
        return lines

    @cached_property
    def _searched(self) -> list[str]:
        return [
            f"{label}\n{branch}".casefold() for label, branch in zip(self.view.labels, self.view.branches, strict=True)
        ]

    def find(self, text: str) -> list[int]:
        """The nodes whose name or branch holds the text, those near the root first."""
        text = text.strip().casefold()
        found = [node for node, words in enumerate(self._searched) if text in words] if text else []
        return sorted(found, key=self.depths.__getitem__)
