"""C4.5, with the results of WEKA's J48."""

from dataclasses import dataclass
from typing import Annotated, Literal

from galaxy_gui.algorithms.classify.trees.induction import TreeSettings
from galaxy_gui.algorithms.classify.trees.model import TreeModel
from galaxy_gui.algorithms.classify.trees.options import IDLE_SEED, Confidence, MdlCorrection, MinLeaf
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class C45(Learner):
    name = "c45"
    title = mark("C4.5 tree")
    summary = mark("A decision tree that takes numbers, categories and missing values, and prunes itself.")
    keywords = ("decision tree", "J48", "C4.5", "gain ratio", "rules")
    paper = "Ross Quinlan (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann."
    group = LearnerGroup.TREES
    weka = (
        WekaName(
            "weka.classifiers.trees.J48",
            values={"-C": "confidence", "-M": "min_leaf", "-N": "folds", "-Q": IDLE_SEED},
            switches={
                "-U": {"pruning": "none"},
                "-R": {"pruning": "reduced-error"},
                "-O": {"collapse": False},
                "-S": {"subtree_raising": False},
                "-A": {"laplace": True},
                "-J": {"mdl_correction": False},
                "-B": {"binary": True},
                "-L": {},
            },
        ),
    )
    in_course = True
    rank = 35

    pruning: Annotated[
        Literal["error-based", "reduced-error", "none"],
        Option(
            mark("Pruning"),
            mark("Error-based pruning estimates errors from the training rows; reduced-error holds rows back for it."),
        ),
    ] = "error-based"
    confidence: Confidence = 0.25
    min_leaf: MinLeaf = 2
    subtree_raising: Annotated[
        bool,
        Option(
            mark("Subtree raising"),
            mark("Let pruning put a node's largest branch in its place."),
            advanced=True,
            enabled_when={"pruning": ("error-based",)},
        ),
    ] = True
    collapse: Annotated[
        bool,
        Option(
            mark("Collapse"),
            mark("Remove tests that correct no training row, even when not pruning."),
            advanced=True,
            enabled_when={"pruning": ("error-based", "none")},
        ),
    ] = True
    folds: Annotated[
        int,
        Option(
            mark("Pruning folds"),
            mark("The rows are dealt into this many parts. The last prunes the tree that the others grow."),
            minimum=2,
            advanced=True,
            enabled_when={"pruning": ("reduced-error",)},
        ),
    ] = 3
    laplace: Annotated[
        bool,
        Option(
            mark("Laplace smoothing"), mark("Add 1 to each class's count in a leaf's probabilities."), advanced=True
        ),
    ] = False
    mdl_correction: MdlCorrection = True
    binary: Annotated[
        bool,
        Option(mark("Binary splits"), mark("Set one label against the rest, not a branch for each."), advanced=True),
    ] = False

    @property
    def uses_row_order(self) -> bool:
        return self.pruning == "reduced-error"

    def _fit(self, data: Dataset) -> Model:
        options = self.values()
        prior = float(options.pop("laplace"))
        return TreeModel.grown(TreeSettings(by_ratio=True, **options), data, prior)
