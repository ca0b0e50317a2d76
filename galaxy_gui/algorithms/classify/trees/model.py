"""The model that ID3 and C4.5 make."""

from dataclasses import dataclass
from typing import Any

from galaxy_gui.algorithms.classify.trees.history import History
from galaxy_gui.algorithms.classify.trees.induction import Induction, TreeSettings
from galaxy_gui.algorithms.classify.trees.outline import Outline
from galaxy_gui.algorithms.classify.trees.row_working import row_working
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.data.arrays import Floats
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
    recipe: TreeSettings
    tiny: tuple[int, ...]
    prior: float

    def __post_init__(self) -> None:
        self.tree.check_one_of_classes(self.schema)

    @classmethod
    def grown(cls, recipe: TreeSettings, data: Dataset, prior: float = 0.0) -> "TreeModel":
        induction = Induction(recipe, data)
        induction.grow()
        induction.cut_back()
        tree, tiny = induction.builder.snapshot().tree.grown_on(data.schema), induction.builder.tiny_attributes()
        return cls(schema=data.schema, tree=tree, recipe=recipe, tiny=tiny, prior=prior)

    def scores(self, data: Dataset) -> Floats:
        return self.tree.scores(data, float(self.prior))

    def facts(self) -> dict[str, Any]:
        return self.tree.sizes(self.schema)

    def text(self) -> str:
        return self._outline.text()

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
