"""A tree that looks at a few attributes, drawn at random, at each node."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.classify.row_seed import row_random, seed_notes
from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.algorithms.classify.trees.impurity.grower import Grower
from galaxy_gui.algorithms.classify.trees.impurity.layout import ANY_DEPTH, IN_PARTS, LAST_SORT, Rules
from galaxy_gui.algorithms.classify.trees.options import MIN_VARIANCE, RANDOM_TIES, RANDOM_TREE_FLAGS, MaxDepth, Seed
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option

RECOUNT = Option(
    mark("Count as WEKA does"),
    mark("For a numeric class: a test of labels counts twice every row after the first one that has no label."),
    advanced=True,
)


@dataclass(frozen=True, kw_only=True)
class RandomTree(Learner):
    name = "random-tree"
    title = mark("Random tree")
    summary = mark("An unpruned tree that chooses each test among a few random attributes. A forest has many of them.")
    keywords = ("decision tree", "random subspace")
    paper = "Leo Breiman (2001). Random Forests. Machine Learning 45(1), 5-32."
    group = LearnerGroup.TREES
    weka = (
        WekaName(
            "weka.classifiers.trees.RandomTree",
            defaults={"recount": True},
            values=RANDOM_TREE_FLAGS,
            switches={"-B": {"random_ties": True}},
        ),
    )
    capabilities = Capabilities(numeric_class=True)
    rank = 79

    tried: Annotated[
        int | None,
        Option(
            mark("Attributes tried at a node"),
            mark("With none, 1 more than the base-2 logarithm of their number."),
            automatic=True,
            minimum=1,
        ),
    ] = None
    max_depth: MaxDepth = None
    min_leaf: Annotated[
        float,
        Option(mark("Least rows in a leaf"), mark("A node with less than twice this many is not split."), minimum=0),
    ] = 1.0
    min_variance: Annotated[float, MIN_VARIANCE] = 0.001
    random_ties: Annotated[bool, RANDOM_TIES] = False
    seed: Seed = 1
    recount: Annotated[bool, RECOUNT] = False

    @property
    def uses_row_order(self) -> bool:
        return True

    def rules(self, data: Dataset) -> Rules:
        return Rules(
            missing=IN_PARTS,
            order=LAST_SORT,
            tried=self.tried or len(data.schema.inputs).bit_length(),
            max_depth=self.max_depth or ANY_DEPTH,
            min_leaf=self.min_leaf,
            min_variance=self.min_variance,
            random_ties=self.random_ties,
            recounts=self.recount,
        )

    def _fit(self, data: Dataset) -> Model:
        tree, gains, _ = Grower(data, self.rules(data)).tree(row_random(data, self.seed, data.weights))
        return OneTreeModel(schema=data.schema, notes=seed_notes(data), title=self.title, trees=tree, gains=gains)
