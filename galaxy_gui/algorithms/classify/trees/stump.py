"""A tree of one test."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.algorithms.classify.trees.impurity.grower import Grower, Style
from galaxy_gui.algorithms.classify.trees.impurity.layout import OWN_BRANCH
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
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

    def _fit(self, data: Dataset) -> Model:
        grower = Grower(data, Style(missing=OWN_BRANCH, max_depth=1))
        grown = [grower.grow()]
        return StumpModel(schema=data.schema, title=self.title, trees=grower.trees(grown), gains=grower.gains(grown)[0])


@stored("stump")
@dataclass(frozen=True, kw_only=True, eq=False)
class StumpModel(OneTreeModel):
    """Its text also has each branch's class shares."""

    def text(self) -> str:
        tree, labels = self.member(0).tree, self.schema.target.labels
        if not labels or len(tree) == 1:
            return super().text()
        counts = np.where(tree.weights[1:, np.newaxis] > 0, tree.counts[1:], tree.counts[0])
        shares = counts / counts.sum(axis=1, keepdims=True)
        branches = (Column(self._wording.condition_into(tree, node), each) for node, each in enumerate(shares, 1))
        table = TableView(key="shares", title=tr("Class distributions"), columns=(Column("", labels), *branches))
        return f"{super().text()}\n\n{table.title}\n{showing.table_text(table)}"
