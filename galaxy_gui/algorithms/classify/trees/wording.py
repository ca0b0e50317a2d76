"""Tests, leaves and whole trees as text. Node lines are laid out as WEKA's are, to be read beside an answer key."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, TOLERANCE
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.cells import date_text, short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Kind, Schema
from galaxy_gui.core.wording import label_test

# Past this depth a line gives its depth as a number: bars would make a chain's text grow with its square.
_DEEPEST_BARS = 100
_LONGEST_RULE = 60


@dataclass(frozen=True)
class Wording:
    """`tiny` lists the attributes whose thresholds need more than six decimals."""

    schema: Schema
    tiny: tuple[int, ...]

    def threshold(self, attribute: int, value: float) -> str:
        if self.schema[attribute].kind is Kind.DATE:
            return date_text(value)
        return f"{value:.12g}" if attribute in self.tiny else short_number(value, 6)

    def branch(self, attribute: int, threshold: float, branch: int) -> str:
        if self.schema[attribute].is_coded:
            return label_test("", self.schema[attribute].labels[branch])[1:]
        return f"{'>' if branch else '<='} {self.threshold(attribute, threshold)}"

    def condition(self, attribute: int, threshold: float, branch: int) -> str:
        return f"{self.schema[attribute].name} {self.branch(attribute, threshold, branch)}"

    def leaf(self, answer: int, weight: float, right: float) -> str:
        errors = f"/{_hundredths(weight - right)}" if weight - right > TOLERANCE else ""
        return f"{self.schema.target.labels[answer]} ({_hundredths(weight)}{errors})"

    def rule(self, tree: Tree, node: int) -> str:
        """The conditions that lead to a node. A very long list is cut short at its start."""
        path = tree.path(node, _LONGEST_RULE)
        conditions = [self.condition(*tree.test_into(step)) for step in path]
        return all_of(["…", *conditions] if path and tree.parents[path[0]] else conditions)

    def lines(self, tree: Tree) -> Iterator[str]:
        rights = tree.counts[np.arange(len(tree)), tree.answers]
        depths = [-1] * len(tree)
        for node, parent in enumerate(tree.parents.tolist()):
            if not node % 4096:
                checkpoint()
            line = ""
            if node:
                depth = depths[node] = depths[parent] + 1
                indent = "|   " * depth if depth <= _DEEPEST_BARS else f"{'|   ' * _DEEPEST_BARS}[{depth}] "
                line = indent + self.condition(*tree.test_into(node))
            if tree.attributes[node] == NONE:
                line += ": " + self.leaf(tree.answers[node], tree.weights[node], rights[node])
            if line:
                yield line


def all_of(conditions: list[str]) -> str:
    return f" {tr('and')} ".join(conditions) or tr("every row")


def underlined(heading: str) -> str:
    return f"{heading}\n{'-' * len(heading)}"


def _hundredths(weight: float) -> str:
    return repr(math.floor(weight * 100 + 0.5) / 100)
