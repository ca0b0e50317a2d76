"""A tree whose splits the user chooses, as with WEKA's UserClassifier."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.classify.trees.by_hand.growing import children, grown
from galaxy_gui.algorithms.classify.trees.by_hand.model import HandTreeModel
from galaxy_gui.algorithms.classify.trees.by_hand.splits import read_splits
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class HandTree(Learner):
    name = "hand-tree"
    title = mark("Tree built by hand")
    summary = mark("A decision tree whose splits you choose, by their gains or on a scatter plot.")
    keywords = ("decision tree", "interactive", "manual", "UserClassifier")
    paper = (
        "Malcolm Ware, Eibe Frank, Geoffrey Holmes, Mark Hall and Ian H. Witten (2001). Interactive machine learning: "
        "letting users build classifiers. International Journal of Human-Computer Studies 55(3)."
    )
    group = LearnerGroup.TREES
    weka = (WekaName("weka.classifiers.trees.UserClassifier"),)

    splits: Annotated[
        tuple[tuple[str, ...], ...],
        Option(
            mark("Splits"),
            mark('Each is the branches that lead to a node, and then its test, as in outlook;sunny,"humidity <= 75".'),
            advanced=True,
        ),
    ] = ()

    @property
    def has_seen_rows(self) -> bool:
        return any(split.names for split in read_splits(self.splits).values())

    def check(self, data: Dataset) -> None:
        super().check(data)
        splits = read_splits(self.splits)
        for split in splits.values():
            split.check(data.schema)
        children(splits, data.schema)

    def _fit(self, data: Dataset) -> HandTreeModel:
        tree, tiny = grown(read_splits(self.splits), data.drop_zero_weight())
        advice = tr("The tree has no splits yet. Make them with “Build the tree…” in the window, or give splits.")
        notes = () if self.splits else (Note(advice),)
        return HandTreeModel(schema=data.schema, table=self.splits, tree=tree, tiny=tiny, notes=notes)
