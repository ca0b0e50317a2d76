"""A tree grown on most of the rows, pruned on the rest, and then refilled with both."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.algorithms.classify.trees.impurity.grower import Grower
from galaxy_gui.algorithms.classify.trees.impurity.layout import ANY_DEPTH, IN_PARTS, ROOT_SORT, Rules
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.options import MIN_VARIANCE, MaxDepth, Seed
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.folds import stratified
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
        order, held = self._dealt(data)
        rules = Rules(IN_PARTS, ROOT_SORT, 0, self.max_depth or ANY_DEPTH, self.min_leaf, self.min_variance)
        tree, gains, _ = Grower(data, rules, order=order).tree(held=held)
        notes = _tie_notes(tree) if data.is_weighted else ()
        return OneTreeModel(schema=data.schema, notes=notes, title=self.title, trees=tree, gains=gains)

    def _dealt(self, data: Dataset) -> tuple[Rows, int]:
        """The positions of the rows that are held back and then of those that grow the tree; and how many are held."""
        random, folds = JavaRandom(self.seed), min(self.folds, len(data))
        order = random.shuffled(np.arange(len(data)))
        if not self.prune or folds < 2:
            return order, 0
        if data.schema.target.is_categorical:
            order = stratified(order, data.target, folds)
        held = -(-len(data) // folds)
        order[held:] = random.shuffled(order[held:])
        return order, held


def _tie_notes(tree: Tree) -> tuple[Note, ...]:
    """What to tell if only rounding parts a leaf's two heaviest classes."""
    counts = tree.counts[tree.attributes == NONE]
    most = counts.max(axis=1, keepdims=True)
    if not ((counts < most) & (counts > most * (1 - 1e-12))).any():
        return ()
    text = tr("Two classes weigh the same in a leaf. WEKA lets rounding choose, so its figures may differ.")
    return (Note(text),)
