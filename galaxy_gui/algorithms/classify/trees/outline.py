"""A tree as users see it: with its empty branches, as a diagram and as rules."""

from collections.abc import Callable

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, OnDemand, Selection, TableView, TreeView, Working
from galaxy_gui.core.wording import sentences

MAX_EMPTY_BRANCHES = 100_000
_MAX_EMPTY_COUNTS = 5_000_000


class Outline:
    """`numbers` has each node's number in the fitted tree, which has none so high for an empty branch."""

    def __init__(self, title: str, fitted: Tree, wording: Wording) -> None:
        self.title, self.wording, self.caption = title, wording, ""
        empty = int(fitted.arities(wording.schema).sum()) + 1 - len(fitted)
        self.tree, self.numbers = fitted, np.arange(len(fitted))
        if empty > min(MAX_EMPTY_BRANCHES, _MAX_EMPTY_COUNTS // fitted.counts.shape[1]):
            self.caption = tr(
                "{count} branches that no training row took are left out. Each answers as its parent does.", count=empty
            )
        elif empty:
            self.tree, self.numbers = fitted.with_empty_branches(wording.schema)

    def tree_view(self, data: Dataset, explain: Callable[[int], Working]) -> TreeView:
        tree, schema = self.tree, self.wording.schema

        def label(node: int) -> str:
            attribute = int(tree.attributes[node])
            return schema.target.labels[tree.answers[node]] if attribute == NONE else schema[attribute].name

        return TreeView(
            key="tree",
            title=self.title,
            caption=self.caption,
            parents=tree.parents,
            labels=OnDemand(len(tree), label),
            branches=OnDemand(len(tree), lambda node: self.wording.branch(*tree.test_into(node)) if node else ""),
            counts=tree.counts,
            answers=tree.answers,
            classes=schema.target.labels,
            class_name=schema.target.name,
            select=lambda node: self._selection(data, node),
            explain=explain,
        )

    def rules_view(self, data: Dataset) -> TableView:
        tree = self.tree
        leaves = np.flatnonzero(tree.attributes == NONE)
        answers = tree.answers[leaves]
        return TableView(
            key="rules",
            title=tr("The tree as rules"),
            caption=sentences(tr("One rule for each leaf."), self.caption),
            columns=rule_columns(
                self.wording,
                lambda rule: self.wording.rule(tree, int(leaves[rule])),
                answers,
                tree.weights[leaves],
                tree.counts[leaves, answers],
            ),
            select=lambda rule: self._selection(data, int(leaves[rule])),
        )

    def _selection(self, data: Dataset, node: int) -> Selection:
        return Selection(self.wording.rule(self.tree, node), data.row_ids[self.tree.reaching(data, node)[0]])


def rule_columns(
    wording: Wording, conditions: Callable[[int], str], answers: Array, weights: Floats, rights: Floats
) -> tuple[Column, ...]:
    numbers, labels = np.arange(1, len(answers) + 1), wording.schema.target.labels
    accuracy = np.divide(rights, weights, out=np.full(len(weights), np.nan), where=weights > 0)
    return (
        Column(tr("Rule"), numbers),
        Column(tr("If"), numbers, describe=conditions),
        Column(tr("Then"), answers, describe=lambda rule: labels[answers[rule]]),
        Column(tr("Rows"), weights.round(2), help=tr("Training rows covered. One with missing values counts in part.")),
        Column(tr("Errors"), (weights - rights).round(2), help=tr("Covered rows that are of another class.")),
        Column(tr("Accuracy"), accuracy, ".1%"),
    )
