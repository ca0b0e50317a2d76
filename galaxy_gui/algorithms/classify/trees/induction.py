"""From rows to a tree: grow, collapse, prune."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import Builder, pruning_at
from galaxy_gui.algorithms.classify.trees.kernels.layout import DECISION, Criteria
from galaxy_gui.algorithms.classify.trees.training import training
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.sampling.folds import fold_bounds, stratified
from galaxy_gui.core.stored import stored

_GROWING_SHARE = 0.75


@stored("tree-recipe")
@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    """Everything that decides a tree. A model keeps it, so as to grow the tree again when asked for its working."""

    min_leaf: float
    by_ratio: bool = False
    mdl_correction: bool = False
    collapse: bool = False
    pruning: str = "none"
    confidence: float = 0.25
    subtree_raising: bool = False
    folds: int = 3
    binary: bool = False

    @property
    def criteria(self) -> Criteria:
        return Criteria(float(self.min_leaf), self.by_ratio, self.mdl_correction)


class Induction:
    def __init__(self, recipe: TreeSettings, data: Dataset) -> None:
        self.recipe, self.data = recipe, data.drop_zero_weight()
        self.training = training(self.data, recipe.binary)
        self._growing, self.held_out = self._parts()
        rows, weights = self.training.rows[self._growing], self.training.weights[self._growing]
        self.builder = Builder(data.schema, self.training, recipe.criteria, rows, weights)

    @property
    def growing(self) -> Array:
        return np.arange(len(self.data))[self._growing]

    def _parts(self) -> tuple[Array | slice, Array]:
        """The positions of the rows that grow the tree, and of those that reduced-error pruning holds back."""
        if self.recipe.pruning != "reduced-error":
            return slice(None), np.empty(0, np.int64)
        rows = np.arange(len(self.data))
        folds = min(self.recipe.folds, len(rows) + 1)
        order, last = stratified(rows, self.data.target, folds), fold_bounds(len(rows), folds)[-2]
        return np.sort(order[:last]), order[last:]

    def grow(self) -> None:
        with stage(0, _GROWING_SHARE):
            self.builder.grow()

    def cut_back(self) -> list[Array]:
        """Collapse and prune, and give the decisions of each."""
        recipe, builder = self.recipe, self.builder
        with stage(_GROWING_SHARE, 1):
            if recipe.pruning == "reduced-error":
                return [builder.prune_against(self.data.take(self.held_out))]
            decisions = [builder.collapse() if recipe.collapse else np.empty(0, DECISION)]
            if recipe.pruning == "error-based":
                decisions.append(builder.prune_by_estimate(pruning_at(recipe.confidence, recipe.subtree_raising)))
            return decisions
