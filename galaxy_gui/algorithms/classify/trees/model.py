"""The model that ID3 and C4.5 make."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.trees.history import History
from galaxy_gui.algorithms.classify.trees.induction import Induction, Recipe
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.outline import Outline
from galaxy_gui.algorithms.classify.trees.row_working import row_working
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording, underlined
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import cached_wording, tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working


@stored("decision-tree")
@dataclass(frozen=True, kw_only=True, eq=False)
class TreeModel(Model):
    """`prior` is added to each of a leaf's class counts."""

    tree: Tree
    recipe: Recipe
    tiny: tuple[int, ...]
    prior: float

    def __post_init__(self) -> None:
        self.tree.check(self.schema)

    @classmethod
    def grown(cls, recipe: Recipe, data: Dataset, prior: float = 0.0) -> "TreeModel":
        induction = Induction(recipe, data)
        induction.grow()
        induction.cut_back()
        tree, tiny = induction.builder.snapshot().tree, induction.builder.tiny_attributes()
        return cls(schema=data.schema, tree=tree, recipe=recipe, tiny=tiny, prior=prior)

    def scores(self, data: Dataset) -> Floats:
        return self.tree.scores(data, float(self.prior))

    def facts(self) -> dict[str, Any]:
        size = 1 + int(self.tree.arities(self.schema).sum())
        return {"leaves": size - int(np.count_nonzero(self.tree.attributes != NONE)), "size": size}

    def text(self) -> str:
        facts = self.facts()
        parts = (
            underlined(self._outline.title),
            "\n".join(self._outline.wording.lines(self._outline.tree)),
            self._outline.caption,
            tr("Number of leaves: {leaves}\nSize of the tree: {size}", leaves=facts["leaves"], size=facts["size"]),
        )
        return "\n\n".join(part for part in parts if part)

    def views(self, data: Dataset) -> tuple[View, ...]:
        return self._outline.tree_view(data, self._history(data).of_node), self._outline.rules_view(data)

    def explain(self, data: Dataset) -> Working:
        return self._history(data).of_tree()

    def explain_row(self, row: Dataset) -> Working:
        return row_working(self.tree, Wording(self.schema, self.tiny), float(self.prior), row)

    def _history(self, data: Dataset) -> History:
        return History(self.recipe, self.tree, self._outline, data)

    @property
    @cached_wording
    def _outline(self) -> Outline:
        if not self.recipe.by_ratio:
            title = tr("ID3 tree")
        else:
            title = tr("C4.5 unpruned tree") if self.recipe.pruning == "none" else tr("C4.5 pruned tree")
        return Outline(title, self.tree, Wording(self.schema, self.tiny))
