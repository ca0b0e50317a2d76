"""A tree of one test."""

import math
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.algorithms.classify.trees.impurity.stumps import StumpGrower, grow
from galaxy_gui.algorithms.classify.trees.kernels.layout import THIRD_BRANCH
from galaxy_gui.algorithms.classify.trees.tree import without_noise
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView


@dataclass(frozen=True, kw_only=True)
class DecisionStump(Learner):
    name = "decision-stump"
    title = mark("Decision stump")
    summary = mark("A tree of one test, with a branch of its own for missing values. The usual learner to boost.")
    keywords = ("weak learner", "one-level tree")
    paper = "W. Iba and P. Langley (1992). Induction of one-level decision trees. Proceedings of ICML, 233-240."
    group = LearnerGroup.TREES
    weka = (WekaName("weka.classifiers.trees.DecisionStump"),)
    capabilities = Capabilities(numeric_class=True)
    rank = 34

    @property
    def uses_row_order(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Model:
        grower, targets = StumpGrower(data), data.target.astype(np.float64)
        grow(*grower.arrays, 0, targets, data.weights.copy(), np.empty(len(data)), jobs.stop_flag())
        jobs.checkpoint()
        return self.models(data.schema, grower, 1)[0]

    def models(self, schema: Schema, grower: StumpGrower, count: int) -> list[Model]:
        """Of the first so many stumps that were grown."""
        return [
            StumpModel(schema=schema, title=self.title, trees=tree, gains=gains) for tree, gains in grower.stumps(count)
        ]


@stored("stump")
@dataclass(frozen=True, kw_only=True, eq=False)
class StumpModel(OneTreeModel):
    """Its text also has each branch's class shares."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if (tree := self.trees).is_grown_on(self.schema):
            return
        label = tree.subset(0)
        is_two_way = not math.isnan(tree.thresholds[0]) if label is None else len(label) == 1
        if len(tree) > 1 and (tree.parents[1:].any() or not is_two_way):
            raise ValueError("not a stump")

    def scores(self, data: Dataset) -> Floats:
        """One comparison, as boosting asks hundreds of stumps and a `Router` takes far longer to set up."""
        tree, nodes = self.trees, np.zeros(THIRD_BRANCH + 1, np.int64)
        answers = tree.values[:, 0] if tree.values is not None else without_noise(tree.counts / tree.weights[:, None])
        if len(tree) == 1:
            return answers.repeat(len(data), axis=0)
        # A row whose branch has no node ends at the root.
        nodes[tree.branches[1:]] = range(1, len(tree))
        values, label = data.column(int(tree.attributes[0])), tree.subset(0)
        is_second = values > tree.thresholds[0] if label is None else values == label[0]
        return answers[nodes].take(is_second + THIRD_BRANCH * is_missing(values), axis=0)

    def text(self) -> str:
        tree, labels = self.member(0).tree, self.schema.target.labels
        if not labels or len(tree) == 1:
            return super().text()
        counts = np.where(tree.weights[1:, np.newaxis] > 0, tree.counts[1:], tree.counts[0])
        shares = counts / counts.sum(axis=1, keepdims=True)
        branches = (Column(self._wording.condition_into(tree, node), each) for node, each in enumerate(shares, 1))
        table = TableView(key="shares", title=tr("Class distributions"), columns=(Column("", labels), *branches))
        return f"{super().text()}\n\n{table.title}\n{showing.table_text(table)}"
