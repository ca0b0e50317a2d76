"""The model of a tree built by hand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.trees.by_hand.growing import Regions, children
from galaxy_gui.algorithms.classify.trees.by_hand.node_rows import NodeRows
from galaxy_gui.algorithms.classify.trees.by_hand.splits import Path, Split, SplitTable, read_splits
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.outline import Outline
from galaxy_gui.algorithms.classify.trees.row_working import row_working
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import cached_wording, tr
from galaxy_gui.core.learner import Model, labelled
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working, WorkingStep

_MOST_NODES = 6


@stored("hand-tree")
@dataclass(frozen=True, kw_only=True, eq=False)
class HandTreeModel(Model):
    """`tree` tests the attributes of `regions.schema`. Its methods number nodes as the `outline` does."""

    table: SplitTable
    tree: Tree
    tiny: tuple[int, ...]

    def __post_init__(self) -> None:
        self.tree.check_one_of_classes(self.regions.schema)

    @cached_property
    def splits(self) -> dict[Path, Split]:
        return read_splits(self.table)

    @cached_property
    def regions(self) -> Regions:
        return Regions(self.splits.values(), self.schema)

    @property
    @cached_wording
    def outline(self) -> Outline:
        return Outline(tr("Tree built by hand"), self.tree, Wording(self.regions.schema, self.tiny))

    def scores(self, data: Dataset) -> Floats:
        return self.tree.scores(self.regions.added_to(data))

    def facts(self) -> dict[str, Any]:
        return self.tree.sizes(self.regions.schema)

    def text(self) -> str:
        named = zip(self.regions.schema.names[len(self.schema) :], self.regions.splits, strict=True)
        keys = (f"{name}: {split.text(self.schema)}" for name, split in named)
        return "\n\n".join([self.outline.text(), *keys])

    def views(self, data: Dataset) -> tuple[View, ...]:
        def explain(node: int) -> Working:
            return Working(key="node", title=self.place(node), steps=self._steps(data, node))

        wide = self.regions.added_to(data)
        return self.outline.tree_view(wide, explain), self.outline.rules_view(wide)

    def explain(self, data: Dataset) -> Working:
        tree = self.outline.tree
        tests = np.flatnonzero(tree.attributes != NONE)
        shown = np.union1d(tests[np.argsort(-tree.weights[tests], kind="stable")[:_MOST_NODES]], [0])
        steps = tuple(step for node in shown.tolist() for step in self._steps(data, node))
        return Working(key="working", title=tr("How the tree was grown"), steps=steps)

    def explain_row(self, row: Dataset) -> Working:
        return row_working(self.tree, self.outline.wording, 0.0, self.regions.added_to(row))

    def place(self, node: int) -> str:
        return self.outline.wording.place(self.outline.tree, node)

    def rows_at(self, data: Dataset, node: int) -> NodeRows:
        """`data` holds the training rows."""
        wide = self.regions.added_to(labelled(data).drop_zero_weight())
        return NodeRows(wide, self.outline.wording, *self.outline.tree.router.reaching(wide, node))

    def nearest_split(self, node: int) -> tuple[Path, int]:
        """The last of the user's splits on the way to a node, its own included, and the node that has it."""
        tree, below = self.outline.tree, children(self.splits, self.schema)
        path: Path = ()
        holder = 0
        for step in tree.path(node):
            if (further := below.get((path, int(tree.branches[step])))) is None:
                break
            path, holder = further, step
        return path, holder

    def split_at(self, node: int) -> Split | None:
        """The test of a node, whether the user or C4.5 chose it."""
        tree, (path, holder) = self.outline.tree, self.nearest_split(node)
        if tree.attributes[node] == NONE:
            return None
        if holder == node and self.splits[path].names:
            return self.splits[path]
        return Split((self.schema[int(tree.attributes[node])].name,), float(tree.thresholds[node]))

    def _steps(self, data: Dataset, node: int) -> tuple[WorkingStep, ...]:
        if not self.outline.tree.weights[node]:
            return (WorkingStep(tr("An empty branch"), tr("No training row reaches this node.")),)
        split = self.split_at(node)
        chosen = None if split is None else (split, self.regions.attribute(split))
        return self.rows_at(data, node).steps(self.place(node), chosen)
