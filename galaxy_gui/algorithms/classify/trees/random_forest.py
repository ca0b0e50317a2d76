"""A random forest, for classes and numbers."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.bags import Bags, BagSize, OutOfBag, noting_unlabelled
from galaxy_gui.algorithms.classify.ensemble import held_out_error
from galaxy_gui.algorithms.classify.row_seed import row_seeds, seed_notes
from galaxy_gui.algorithms.classify.trees.ensemble import Forest
from galaxy_gui.algorithms.classify.trees.impurity.grower import Grower, Grown
from galaxy_gui.algorithms.classify.trees.impurity.layout import ANY_DEPTH, BETTER_SIDE, Rules
from galaxy_gui.algorithms.classify.trees.options import MIN_VARIANCE, RANDOM_TIES, RANDOM_TREE_FLAGS, MaxDepth, Seed
from galaxy_gui.algorithms.classify.trees.random_tree import RECOUNT, RandomTree
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom, states_of
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.wrapping import sample_source

# Trees are grown in batches of about this many rows in all, after each of which memory is checked.
_BATCH_ROWS = 20_000
_NODE_BYTES = 64


@dataclass(frozen=True, kw_only=True)
class RandomForest(Learner):
    name = "random-forest"
    title = mark("Random forest")
    summary = mark("Averages many trees, each grown on its own sample of rows and attributes. Strong without tuning.")
    keywords = ("ensemble", "bagging", "trees")
    paper = RandomTree.paper
    group = LearnerGroup.ENSEMBLES
    weka = (
        WekaName(
            "weka.classifiers.trees.RandomForest",
            defaults={"kind": "random-tree", "recount": True},
            values=RANDOM_TREE_FLAGS | {"-I": "trees", "-P": "percent", "-num-slots": idle(int)},
            switches={
                "-O": {"out_of_bag": True},
                "-B": {"random_ties": True},
                "-attribute-importance": {},
                "-store-out-of-bag-predictions": {},
                "-print": {},
            },
        ),
    )
    capabilities = Capabilities(numeric_class=True)
    rank = 80

    trees: Annotated[int, Option(mark("Trees"), mark("More are steadier, and slower."), minimum=1, maximum=100_000)] = (
        100
    )
    max_depth: MaxDepth = None
    min_leaf: Annotated[
        float,
        Option(mark("Least rows in a leaf"), mark("Larger leaves give a smoother model."), minimum=1, maximum=10**9),
    ] = 1.0
    tried: Annotated[
        int | None,
        Option(
            mark("Attributes tried at a node"),
            mark(
                "With none, binary trees try the square root of their number, or a third for a numeric class. "
                "Random trees try 1 more than its base-2 logarithm."
            ),
            automatic=True,
            minimum=1,
            advanced=True,
        ),
    ] = None
    seed: Seed = 1
    kind: Annotated[
        Literal["binary", "random-tree"],
        Option(
            mark("Kind of tree"),
            mark(
                "A binary tree sets one label against the rest, and sends missing values to the better side. "
                "A random tree, as in WEKA, has a branch for each label, and sends them down all."
            ),
            advanced=True,
        ),
    ] = "binary"
    out_of_bag: OutOfBag = False
    percent: BagSize = 100.0
    min_variance: Annotated[float, replace(MIN_VARIANCE, enabled_when={"kind": ("random-tree",)})] = 1e-3
    random_ties: Annotated[bool, replace(RANDOM_TIES, enabled_when={"kind": ("random-tree",)})] = False
    recount: Annotated[bool, replace(RECOUNT, enabled_when={"kind": ("random-tree",)})] = False

    @property
    def uses_row_order(self) -> bool:
        return True

    def _rules(self, data: Dataset) -> Rules:
        if self.kind == "random-tree":
            return RandomTree(**{each.name: getattr(self, each.name) for each in RandomTree.options()}).rules(data)
        inputs = len(data.schema.inputs)
        tried = self.tried or max(math.isqrt(inputs) if data.schema.target.is_categorical else inputs // 3, 1)
        return Rules(
            missing=BETTER_SIDE,
            tried=tried,
            max_depth=self.max_depth or ANY_DEPTH,
            min_leaf=self.min_leaf,
            random_ties=True,
        )

    def fit(self, data: Dataset) -> Model:
        model = super().fit(data)
        return model if self.kind == "binary" else noting_unlabelled(model, data)

    def _fit(self, data: Dataset) -> Model:
        bags, random = Bags(self.seed, self.percent), JavaRandom(self.seed)
        grower = Grower(data, self._rules(data), bags.size(len(data)))
        seeds, is_binary = [random.next_signed() for _ in range(self.trees)], self.kind == "binary"

        def grow(part: slice) -> Grown:
            copies = bags.copies(range(self.trees)[part], data)
            grown = grower.trees(copies, states_of(seeds[part] if is_binary else row_seeds(data, copies, seeds[part])))
            # The rest are still to grow, and joining them all makes a copy.
            size = len(grown.trees) / len(copies) * (_NODE_BYTES + 8 * grown.trees.counts.shape[1])
            memory.require(size * (2 * self.trees - part.stop))
            return grown

        trees, gains, decreases = zip(
            *parallel_map(grow, blocks(self.trees, -(-_BATCH_ROWS // len(data)))), strict=True
        )
        forest = Forest(
            schema=data.schema,
            notes=() if is_binary else seed_notes(data),
            title=self.title,
            trees=Tree.joined(trees).grown_on(data.schema),
            gains=np.sum(gains, axis=0),
            decreases=np.sum(decreases, axis=0),
            bags=bags,
        )
        if not self.out_of_bag:
            return forest
        source = sample_source(data)
        samples = (source.take(bags.rows(number, data)) for number in range(self.trees))
        error = held_out_error([member.model for member in forest.members()], samples, data)
        return replace(forest, out_of_bag_error=error)
