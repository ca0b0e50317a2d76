"""PART: a rule list read off partial C4.5 trees."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import pruning_at
from galaxy_gui.algorithms.classify.trees.induction import Induction, TreeSettings
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, TOLERANCE
from galaxy_gui.algorithms.classify.trees.model import TreeModel
from galaxy_gui.algorithms.classify.trees.options import IDLE_SEED, Confidence, MdlCorrection, MinLeaf
from galaxy_gui.algorithms.classify.trees.rule_list import RuleList
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option

# A batch of rules covers this share of the rows that are left.
_BATCH_SHARE = 0.3
# Once there are batches, they go on until the rows are this many times fewer than `batch_above`.
_LAST_PART = 10


@dataclass(frozen=True, kw_only=True)
class Part(Learner):
    name = "part"
    title = mark("PART rules")
    summary = mark("A list of rules, each the best leaf of a C4.5 tree on the rows that earlier rules left.")
    keywords = ("rules", "decision list", "covering")
    paper = (
        "Eibe Frank, Ian H. Witten (1998). Generating Accurate Rule Sets Without Global Optimization. "
        "15th International Conference on Machine Learning, 144-151."
    )
    group = LearnerGroup.RULES
    weka = (
        WekaName(
            "weka.classifiers.rules.PART",
            defaults={"batch_above": None},
            values={"-C": "confidence", "-M": "min_leaf", "-Q": IDLE_SEED},
            switches={"-U": {"pruning": "none"}, "-J": {"mdl_correction": False}},
        ),
    )
    rank = 110

    pruning: Annotated[
        Literal["error-based", "none"],
        Option(mark("Pruning"), mark("Error-based pruning gives fewer and shorter rules.")),
    ] = "error-based"
    confidence: Confidence = 0.25
    min_leaf: MinLeaf = 2
    mdl_correction: MdlCorrection = True
    batch_above: Annotated[
        int | None,
        Option(
            mark("Take rules in batches above"),
            mark("With more rows than this, each tree gives many rules, which is far quicker. WEKA never does that."),
            minimum=100,
            advanced=True,
        ),
    ] = 50_000

    def _fit(self, data: Dataset) -> Model:
        data, prunes = data.drop_zero_weight(), self.pruning != "none"
        settings = TreeSettings(
            min_leaf=self.min_leaf,
            by_ratio=True,
            mdl_correction=self.mdl_correction,
            pruning=self.pruning,
            confidence=self.confidence,
        )
        batches: list[Tree] = []
        if self.batch_above is not None and len(data) > self.batch_above:
            with stage(0, 0.9):
                batches, data = _batches(settings, data, self.batch_above // _LAST_PART)
        builder = Induction(settings, data).builder
        with stage(0.9 if batches else 0, 1):
            builder.cover(pruning_at(self.confidence, raising=False), prunes)
        text = tr("There are many rows, so most rules were taken in batches from whole trees. WEKA's rules differ.")
        return RuleList(
            schema=data.schema,
            rules=Tree.joined([*batches, builder.rules()]),
            tiny=builder.tiny_attributes(),
            notes=(Note(text),) if batches else (),
        )


def _batches(settings: TreeSettings, data: Dataset, fewest: int) -> tuple[list[Tree], Dataset]:
    """The largest leaves of tree after tree as rules, until few rows are left; and those rows.

    A tree for each rule would take time by the square of the rows.
    """
    batches: list[Tree] = []
    total = data.weights.sum()
    while len(data) > fewest:
        left = data.weights.sum() / total
        with stage(1 - left, 1 - left * (1 - _BATCH_SHARE)):
            tree = TreeModel.grown(settings, data).tree
        if len(tree) == 1:
            break
        leaves = np.flatnonzero(tree.attributes == NONE)
        leaves = leaves[np.argsort(-tree.weights[leaves], kind="stable")]
        enough = np.searchsorted(tree.weights[leaves].cumsum(), _BATCH_SHARE * tree.weights[0]) + 1
        leaves = leaves[: min(enough, len(leaves) - 1)]
        batches.append(_paths(tree, leaves))
        is_taken = np.isin(np.arange(len(tree)), leaves)[:, np.newaxis]
        uncovered = 1 - tree.router.sums(data, is_taken.astype(float), np.ones(len(tree)))[:, 0]
        kept = np.flatnonzero(uncovered > TOLERANCE)
        data = data.take(kept).reweighted(data.weights[kept] * uncovered[kept])
    return batches, data


def _paths(tree: Tree, leaves: Rows) -> Tree:
    """A tree of one path for each of these leaves."""
    nodes = np.concatenate([[0, *tree.path(leaf)] for leaf in leaves.tolist()])
    parents = np.where(nodes == 0, NONE, np.arange(len(nodes)) - 1).astype(np.int32)
    return Tree(parents, tree.branches[nodes], tree.attributes[nodes], tree.thresholds[nodes], tree.counts[nodes])
