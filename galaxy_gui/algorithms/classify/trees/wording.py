"""Tests, leaves and whole trees as text. Node lines are laid out as WEKA's are, to be read beside an answer key."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, THIRD_BRANCH, TOLERANCE
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core.data.cells import cell_text, short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Kind, Schema
from galaxy_gui.core.wording import elided, label_test

# Past this depth a line gives its depth as a number: bars would make a chain's text grow with its square.
_DEEPEST_BARS = 100
_LONGEST_RULE = 60
_MOST_LABELS = 8
_FLOAT32_NOISE = 8e-7


@dataclass(frozen=True)
class Wording:
    """`tiny` lists the attributes whose thresholds need more than six decimals.

    If a library grew the tree from an `encoding`, a threshold is shown to the figures that float32 kept of it there.
    """

    schema: Schema
    tiny: tuple[int, ...] = ()
    encoding: Encoding | None = None

    def threshold(self, attribute: int, value: float) -> str:
        span = None if self.encoding is None else self.encoding.spans.get(attribute)
        if self.encoding is not None and span is not None:
            reach = max(abs(value / 2 - self.encoding.centres[span.start] / 2), self.encoding.scales[span.start] / 2)
            value = round(value, -math.ceil(math.log10(reach) + math.log10(_FLOAT32_NOISE))) + 0.0
        if self.schema[attribute].kind is Kind.DATE or self.schema[attribute].is_time:
            return cell_text(self.schema[attribute], value)
        return f"{value:.12g}" if span or attribute in self.tiny else short_number(value, 6)

    def branch(self, attribute: int, threshold: float, branch: int) -> str:
        if self.schema[attribute].is_coded:
            return label_test("", self.schema[attribute].labels[branch])[1:]
        return f"{'>' if branch else '<='} {self.threshold(attribute, threshold)}"

    def condition(self, attribute: int, threshold: float, branch: int) -> str:
        return f"{self.schema[attribute].name} {self.branch(attribute, threshold, branch)}"

    def branch_into(self, tree: Tree, node: int) -> str:
        """What the value that a node's parent tests must be, to lead to the node."""
        parent, branch = int(tree.parents[node]), int(tree.branches[node])
        attribute, threshold, subset = int(tree.attributes[parent]), float(tree.thresholds[parent]), tree.subset(parent)
        is_pair = subset is not None or not math.isnan(threshold)
        if (is_pair and branch == THIRD_BRANCH) or math.isinf(threshold) or (subset is not None and not len(subset)):
            return tr("is missing") if branch else tr("is known")
        if tree.strict and not math.isnan(threshold):
            return f"{'>=' if branch else '<'} {self.threshold(attribute, threshold)}"
        if subset is None:
            return self.branch(attribute, threshold, branch)
        labels = self.schema[attribute].labels
        if len(subset) > 1:
            names = "{" + elided(", ", (labels[code] for code in subset), _MOST_LABELS, len(subset)) + "}"
            return f"{'∈' if branch else '∉'} {names}"
        return self.one_label(attribute, int(subset[0]), bool(branch))

    def one_label(self, attribute: int, label: int, is_it: bool) -> str:
        """A side of a test that sets one label against the rest."""
        if is_it or len(self.schema[attribute].labels) == 2:
            return self.branch(attribute, math.nan, label if is_it else 1 - label)
        return "≠" + self.branch(attribute, math.nan, label)[1:]

    def condition_into(self, tree: Tree, node: int) -> str:
        return f"{self.schema[int(tree.attributes[tree.parents[node]])].name} {self.branch_into(tree, node)}"

    def answer(self, tree: Tree, node: int) -> str:
        answer = tree.answers[node]
        return self.schema.target.labels[answer] if tree.values is None else short_number(answer)

    def leaf(self, tree: Tree, node: int) -> str:
        """A node's answer with its training rows and, of those, how many are of another class."""
        weight = tree.weights[node]
        if tree.record is not None:
            pairs = ["/".join(short_number(figure, 2) for figure in pair) for pair in tree.record[node].reshape(-1, 2)]
            return f"{self.answer(tree, node)} ({pairs[0]})" + "".join(f" [{pair}]" for pair in pairs[1:])
        if tree.values is not None:
            return f"{self.answer(tree, node)} ({short_number(weight)})"
        wrong = weight - tree.counts[node, tree.answers[node]]
        errors = f"/{_hundredths(wrong)}" if wrong > TOLERANCE else ""
        return f"{self.answer(tree, node)} ({_hundredths(weight)}{errors})"

    def rule(self, tree: Tree, node: int) -> str:
        """The conditions that lead to a node. A very long list is cut short at its start."""
        path = tree.path(node, _LONGEST_RULE)
        conditions = [self.condition_into(tree, step) for step in path]
        return all_of(["…", *conditions] if path and tree.parents[tree.parents[path[0]]] != NONE else conditions)

    def place(self, tree: Tree, node: int) -> str:
        return tr("The node where {rule}", rule=self.rule(tree, node)) if node else tr("The root")

    def lines(self, tree: Tree) -> Iterator[str]:
        """The text of one tree."""
        depths = [-1] * len(tree)
        for node, parent in enumerate(tree.parents.tolist()):
            if not node % 4096:
                checkpoint()
            line = ""
            if node:
                depth = depths[node] = depths[parent] + 1
                indent = "|   " * depth if depth <= _DEEPEST_BARS else f"{'|   ' * _DEEPEST_BARS}[{depth}] "
                line = indent + self.condition_into(tree, node)
            if tree.attributes[node] == NONE:
                line += (": " if node or tree.values is None else "") + self.leaf(tree, node)
            if line:
                yield line


def all_of(conditions: list[str]) -> str:
    return f" {tr('and')} ".join(conditions) or tr("every row")


def underlined(heading: str) -> str:
    return f"{heading}\n{'-' * len(heading)}"


def _hundredths(weight: float) -> str:
    return repr(math.floor(weight * 100 + 0.5) / 100)
