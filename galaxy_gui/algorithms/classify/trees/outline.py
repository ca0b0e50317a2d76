"""A tree as users see it: with its empty branches, as a diagram and as rules."""

from collections.abc import Callable

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording, underlined
from galaxy_gui.core.data.arrays import Rows, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, OnDemand, Selection, TableView, TreeView, Working
from galaxy_gui.core.wording import sentences

MAX_EMPTY_BRANCHES = 100_000
_MAX_EMPTY_COUNTS = 5_000_000


class Outline:
    """`numbers` has each node's number in the fitted tree, which has none so high for an empty branch.

    `output` names what the leaves hold, if that is not the class.
    """

    def __init__(self, title: str, fitted: Tree, wording: Wording, output: str = "") -> None:
        self._output = output or wording.schema.target.name
        self.title, self.wording, self.caption = title, wording, ""
        empty = int(fitted.arities(wording.schema).sum()) + 1 - len(fitted)
        self.tree, self.numbers = fitted, np.arange(len(fitted))
        if empty > min(MAX_EMPTY_BRANCHES, _MAX_EMPTY_COUNTS // fitted.counts.shape[1]):
            self.caption = tr(
                "{count} branches that no training row took are left out. Each answers as its parent does.", count=empty
            )
        elif empty:
            self.tree, self.numbers = fitted.with_empty_branches(wording.schema)

    def text(self) -> str:
        sizes = tr("Number of leaves: {leaves}\nSize of the tree: {size}", **self.tree.sizes(self.wording.schema))
        parts = (underlined(self.title), "\n".join(self.wording.lines(self.tree)), self.caption, sizes)
        return "\n\n".join(part for part in parts if part)

    def tree_view(self, data: Dataset, explain: Callable[[int], Working] | None = None) -> TreeView:
        tree, schema = self.tree, self.wording.schema

        def label(node: int) -> str:
            attribute = int(tree.attributes[node])
            return self.wording.answer(tree, node) if attribute == NONE else schema[attribute].name

        return TreeView(
            key="tree",
            title=self.title,
            caption=self.caption,
            parents=tree.parents,
            labels=OnDemand(len(tree), label),
            branches=OnDemand(len(tree), lambda node: self.wording.branch_into(tree, node) if node else ""),
            counts=tree.counts,
            answers=tree.answers,
            classes=schema.target.labels if tree.values is None else (),
            class_name=self._output,
            select=lambda node: self._selection(data, node),
            explain=explain,
        )

    def rules_view(self, data: Dataset) -> TableView:
        tree = self.tree
        leaves = np.flatnonzero(tree.attributes == NONE)
        return TableView(
            key="rules",
            title=tr("The tree as rules"),
            caption=sentences(tr("One rule for each leaf."), self.caption),
            columns=rule_columns(self.wording, tree, leaves, lambda rule: self.wording.rule(tree, int(leaves[rule]))),
            select=lambda rule: self._selection(data, int(leaves[rule])),
        )

    def _selection(self, data: Dataset, node: int) -> Selection:
        return Selection(self.wording.rule(self.tree, node), data.row_ids[self.tree.router.reaching(data, node)[0]])


def rule_columns(wording: Wording, tree: Tree, leaves: Rows, conditions: Callable[[int], str]) -> tuple[Column, ...]:
    """The table of the rules that end in these leaves."""
    numbers, answers, weights = np.arange(1, len(leaves) + 1), tree.answers[leaves], tree.weights[leaves]
    columns = (
        Column(tr("Rule"), numbers),
        Column(tr("If"), numbers, describe=conditions),
        Column(tr("Then"), answers, describe=lambda rule: wording.answer(tree, leaves[rule])),
        Column(tr("Rows"), weights.round(2), help=tr("Training rows covered. One with missing values counts in part.")),
    )
    if tree.values is not None:
        return columns
    rights = tree.counts[leaves, answers]
    return (
        *columns,
        Column(tr("Errors"), (weights - rights).round(2), help=tr("Covered rows that are of another class.")),
        Column(tr("Accuracy"), ratio(rights, weights), ".1%"),
    )
