"""The model tree, and the rules that are read off such trees."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.model_trees.equations import Equations
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.outline import Outline
from galaxy_gui.algorithms.classify.trees.row_working import row_working
from galaxy_gui.algorithms.classify.trees.rule_list import RuleList
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, View, Working, WorkingStep
from galaxy_gui.core.wording import sentences


@dataclass(frozen=True)
class _LeafWording(Wording):
    """A leaf goes by the name of its equation."""

    model: "ModelTree" = field(kw_only=True)

    def answer(self, tree: Tree, node: int) -> str:
        return f"LM{self.model.numbers[node] + 1}"

    def leaf(self, tree: Tree, node: int) -> str:
        return (
            f"{self.answer(tree, node)} ({self.model.equations.fit_text(self.model.numbers[node], tree.weights[node])})"
        )


@stored("model-tree")
@dataclass(frozen=True, kw_only=True, eq=False)
class ModelTree(Model):
    """The tree's values are its nodes' means. The leaves answer by the `equations`, in order."""

    tree: Tree
    equations: Equations

    def __post_init__(self) -> None:
        tree = self.tree
        tree.check(self.schema)
        self.equations.check(self.schema, len(self._leaves))
        if len(tree.roots) > 1 or tree.values is None or tree.sizes(self.schema)["size"] != len(tree):
            raise ValueError("not one whole tree of numbers")

    @cached_property
    def _leaves(self) -> Rows:
        return np.flatnonzero(self.tree.attributes == NONE)

    @cached_property
    def numbers(self) -> Rows:
        """Each leaf's equation, by node."""
        return np.cumsum(self.tree.attributes == NONE) - 1

    def scores(self, data: Dataset) -> Floats:
        return self.equations.answers(data, self._reached(data))

    def _reached(self, data: Dataset) -> Rows:
        numbers = self.numbers[:, np.newaxis].astype(np.float64)
        return self.tree.router.sums(data, numbers, np.ones(len(self.tree)))[:, 0].astype(np.int64)

    def facts(self) -> dict[str, Any]:
        return self.tree.sizes(self.schema)

    def text(self) -> str:
        equations = (
            f"LM{number + 1}: " + "\n    ".join(self.equations.lines(self.schema, number))
            for number in range(len(self._leaves))
        )
        return "\n\n".join(filter(None, [self._outline.text(), *equations, self.equations.remarks()]))

    def views(self, data: Dataset) -> tuple[View, ...]:
        caption = tr("Click a leaf to see its equation.")
        rules, own = (
            self._outline.rules_view(data),
            self.equations.columns(self.schema, self.tree.weights[self._leaves]),
        )
        return (
            replace(self._outline.tree_view(data, self._node_working), caption=caption),
            replace(rules, columns=(*rules.columns[:2], *own), caption=self.equations.remarks()),
        )

    def explain(self, data: Dataset) -> Working:
        return self._node_working(0)

    def _node_working(self, node: int) -> Working:
        """The equations of the leaves at or below a node."""
        last = node
        while self.tree.attributes[last] != NONE:
            last = np.flatnonzero(self.tree.parents == last)[-1]
        wording, leaves = self._outline.wording, self._leaves.tolist()
        return self.equations.working(
            self.schema,
            np.flatnonzero((self._leaves >= node) & (self._leaves <= last)),
            lambda number: (wording.leaf(self.tree, leaves[number]), wording.rule(self.tree, leaves[number])),
        )

    def explain_row(self, row: Dataset) -> Working:
        path, answer = row_working(self.tree, self._outline.wording, 0.0, row), float(self.scores(row)[0])
        text = tr("A missing value counts as its training mean or mode.")
        has_gaps = any(row.missing(index)[0] for index in self.tree.attributes[self.tree.router.trail(row).nodes[:-1]])
        steps = (
            replace(path.steps[0], text=text) if has_gaps else path.steps[0],
            self.equations.answer_step(row, self._reached(row)[0], answer),
        )
        return replace(path, steps=steps, answer=(answer,))

    @property
    def _outline(self) -> Outline:
        exact = tuple(self.schema.numeric_inputs.tolist())
        return Outline(tr("M5 model tree"), self.tree, _LeafWording(self.schema, exact, model=self))


@stored("model-rules")
@dataclass(frozen=True, kw_only=True, eq=False)
class ModelRules(RuleList):
    """Each rule answers by one of the `equations`."""

    equations: Equations

    def __post_init__(self) -> None:
        super().__post_init__()
        self.equations.check(self.schema, len(self._leaves))

    def scores(self, data: Dataset) -> Floats:
        return self.equations.answers(data, self._reached(data))

    def _reached(self, data: Dataset) -> Rows:
        return self.rules.router.first_met(data, self._shares)[0][:, 0].astype(np.int64)

    @cached_property
    def _shares(self) -> Floats:
        """A row meets one rule wholly, so it scores that rule's number."""
        return np.arange(float(len(self._leaves)))[:, np.newaxis]

    @property
    def _title(self) -> str:
        return tr("M5 rules")

    @property
    def _caption(self) -> str:
        return sentences(tr("Read from the top: the first rule that a row meets answers."), self.equations.remarks())

    def _line(self, rule: int) -> str:
        fit = self.equations.fit_text(rule, self.rules.weights[self._leaves[rule]])
        heading = f"{tr('Rule {number}', number=rule + 1)}: {self._rule_text(rule)} [{fit}]"
        return "\n    ".join([heading, *self.equations.lines(self.schema, rule)]) + "\n"

    def _outcome_columns(self) -> tuple[Column, ...]:
        return self.equations.columns(self.schema, self.rules.weights[self._leaves])

    def explain(self, data: Dataset) -> Working:
        return self.equations.working(
            self.schema,
            np.arange(len(self._leaves)),
            lambda rule: (tr("Rule {number}", number=rule + 1), self._rule_text(rule)),
        )

    def explain_row(self, row: Dataset) -> Working:
        rule, answer = int(self._reached(row)[0]), float(self.scores(row)[0])
        text = tr("This is the first rule that the row meets.")
        steps = (
            WorkingStep(tr("Rule {number}", number=rule + 1), text, (self._rule_text(rule),)),
            self.equations.answer_step(row, rule, answer),
        )
        return Working(key="row", title=tr("How the rules answer for this row"), steps=steps, answer=(answer,))
