"""A tree grown on most of the rows, pruned on the rest, and then refilled with both."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import check_room
from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.algorithms.classify.trees.impurity.grower import Grower
from galaxy_gui.algorithms.classify.trees.impurity.layout import ANY_DEPTH, IN_PARTS, ROOT_SORT, Rules
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.options import MIN_VARIANCE, MaxDepth, Seed
from galaxy_gui.algorithms.classify.trees.tree import Tree, majority
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.folds import fold_bounds, stratified
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.weka_flags import only


@dataclass(frozen=True, kw_only=True)
class RepTree(Learner):
    name = "rep-tree"
    title = mark("REP tree")
    summary = mark("A quick tree for classes or numbers. It holds some rows back, and prunes what does not help them.")
    keywords = ("decision tree", "regression tree", "reduced-error pruning")
    paper = "J. R. Quinlan (1987). Simplifying decision trees. Int. J. of Man-Machine Studies 27(3), 221-234."
    group = LearnerGroup.TREES
    weka = (
        WekaName(
            "weka.classifiers.trees.REPTree",
            values={
                "-M": "min_leaf",
                "-V": "min_variance",
                "-N": "folds",
                "-S": "seed",
                "-L": lambda text: {"max_depth": None if int(text) < 0 else int(text)},
                "-I": only(0),
            },
            switches={"-P": {"prune": False}, "-R": {}},
        ),
    )
    capabilities = Capabilities(numeric_class=True)
    rank = 59

    prune: Annotated[bool, Option(mark("Prune"), mark("Without pruning, all rows grow the tree."))] = True
    min_leaf: Annotated[
        float,
        Option(
            mark("Minimum rows in a leaf"), mark("A test needs two branches with at least this many rows."), minimum=0
        ),
    ] = 2.0
    max_depth: MaxDepth = None
    folds: Annotated[
        int,
        Option(
            mark("Pruning folds"),
            mark("The rows are dealt into this many parts. The first prunes the tree that the others grow."),
            minimum=2,
            advanced=True,
            enabled_when={"prune": (True,)},
        ),
    ] = 3
    min_variance: Annotated[float, MIN_VARIANCE] = 0.001
    seed: Seed = 1

    @property
    def uses_row_order(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Model:
        data = data.drop_zero_weight()
        growing, held_out = self._parts(data)
        rules = Rules(IN_PARTS, ROOT_SORT, 0, self.max_depth or ANY_DEPTH, self.min_leaf, self.min_variance)
        tree, gains, _ = Grower(data.take(growing), rules).tree()
        if len(held_out):
            rows = data.take(held_out)
            tree = _backfitted(_pruned(tree, rows), rows)
        return OneTreeModel(schema=data.schema, title=self.title, trees=tree.grown_on(data.schema), gains=gains)

    def _parts(self, data: Dataset) -> tuple[Rows, Rows]:
        """The positions of the rows that grow the tree, and of those held back."""
        random, folds = JavaRandom(self.seed), min(self.folds, len(data))
        order = random.shuffled(np.arange(len(data)))
        if not self.prune or folds < 2:
            return order, order[:0]
        if data.schema.target.is_categorical:
            order = stratified(order, data.target, folds)
        held = fold_bounds(len(data), folds)[1]
        return random.shuffled(order[held:]), order[:held]


def _pruned(tree: Tree, held_out: Dataset) -> Tree:
    as_leaf, as_tree, _ = tree.router.mistakes(held_out, tree.answers)
    is_leaf, is_kept = tree.attributes == NONE, np.ones(len(tree), bool)
    children = np.argsort(-tree.parents[1:], kind="stable") + 1
    _prune(tree.parents, children, as_leaf, as_tree, is_leaf, is_kept)
    return tree.cut(is_kept, is_leaf)


@kernel
def _prune(parents: Array, children: Rows, as_leaf: Floats, as_tree: Floats, is_leaf: Mask, is_kept: Mask) -> None:
    """Make a leaf of each test that errs no less than one. `children` come by families, from the last parent up."""
    for node in children:
        as_tree[parents[node]] += min(as_leaf[node], as_tree[node])
    for node in range(len(parents)):
        is_leaf[node] |= as_tree[node] >= as_leaf[node]
        if node:
            is_kept[node] = is_kept[parents[node]] and not is_leaf[parents[node]]


def _backfitted(tree: Tree, held_out: Dataset) -> Tree:
    """The tree with the held-out rows added to its nodes, also in branches that no growing row took."""
    check_room(tree.sizes(held_out.schema)["size"], tree.counts.shape[1])
    tree, _ = tree.with_empty_branches(held_out.schema)
    assert tree.record is not None
    errors, _, tallies = tree.router.mistakes(held_out, tree.answers)
    grown, missed = tree.record.T
    if tree.values is None:
        counts, values, held = tree.counts + tallies, None, tallies.sum(axis=1)
        missed = grown - tree.counts[np.arange(len(tree)), majority(counts)]
    else:
        held, misses = tallies.T
        counts, errors = tree.counts + held[:, np.newaxis], np.nan_to_num(ratio(errors, held))
        values = tree.values + np.nan_to_num(ratio(misses[:, np.newaxis], counts))
    filled = replace(tree, counts=counts, values=values, record=np.column_stack([grown, missed, held, errors]))
    return filled.cut(filled.weights > 0)
