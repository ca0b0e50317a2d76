"""A random forest, for classes and numbers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, MaxDepth, MinLeaf, Problem, Seed
from galaxy_gui.algorithms.classify.library.binary_trees import BinaryTree, attribute_gains, cart_trees, read_cart
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.trees.ensemble import Forest
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.specs.weka_flags import idle, only

# Trees are grown in batches of about this much work, between which Stop is heeded and memory is checked.
_BATCH_SECONDS = 0.2
_NODE_BYTES = 64


@dataclass(frozen=True, kw_only=True)
class RandomForest(LibraryLearner):
    name = "random-forest"
    title = mark("Random forest")
    summary = mark("Averages many trees, each grown on its own sample of rows and attributes. Strong without tuning.")
    keywords = ("ensemble", "bagging", "trees")
    weka = (
        WekaName(
            "weka.classifiers.trees.RandomForest",
            values={
                "-I": "trees",
                "-S": "seed",
                "-K": lambda text: {"tried": int(text) or None},
                "-M": lambda text: {"min_leaf": round(float(text))},
                "-depth": lambda text: {"max_depth": int(text) or None},
                "-num-slots": idle(),
                "-P": only(100),
                "-V": only(0.001),
            },
        ),
    )
    grows_trees = single_precision = True
    rank = 80

    trees: Annotated[int, Option(mark("Trees"), mark("More are steadier, and slower."), minimum=1, maximum=100_000)] = (
        100
    )
    max_depth: MaxDepth = None
    min_leaf: MinLeaf = 1
    tried: Annotated[
        int | None,
        Option(
            mark("Columns tried at a node"),
            mark("With none, the square root of their number for classes, and a third for a numeric class."),
            automatic=True,
            minimum=1,
            advanced=True,
        ),
    ] = None
    seed: Seed = 1

    def _tried(self, problem: Problem) -> int:
        return min(
            self.tried or max(int(problem.width**0.5 if problem.classes else problem.width / 3), 1), problem.width
        )

    def _seconds(self, problem: Problem) -> float:
        return self.trees * (1e-4 + 7e-7 * problem.rows * self._tried(problem))

    def _bytes(self, problem: Problem) -> float:
        """For growing a tree. How large the trees are, only the data can tell."""
        return 60 * problem.rows

    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        seeds = np.random.RandomState(self.seed).randint(np.iinfo(np.int32).max, size=self.trees)

        def grow(part: slice) -> tuple[Tree, Floats]:
            batch = replace(self, trees=part.stop - part.start)
            members, gains = batch._stoppably(problem, examples, partial(self._grow, problem, examples, seeds[part]))
            trees = cart_trees(members, coding)
            # The rest are still to grow, and joining them all makes a copy.
            size = len(trees) / batch.trees * (_NODE_BYTES + 8 * trees.counts.shape[1])
            memory.require(size * (2 * self.trees - part.stop))
            return trees, gains

        size = max(int(self.trees * _BATCH_SECONDS / self._seconds(problem)), 1)
        batches, gains = zip(*parallel_map(grow, blocks(self.trees, size)), strict=True)
        return Forest(
            schema=coding.schema,
            title=self.title,
            trees=Tree.joined(batches),
            gains=attribute_gains(np.sum(gains, axis=0), coding),
            encoding=coding.encoding,
        )

    def _grow(self, problem: Problem, examples: Examples, seeds: Rows) -> tuple[list[BinaryTree], Floats]:
        """The trees that scikit-learn's forest grows from these seeds, without its checks of every tree."""
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        random, members, gains = np.random.RandomState(), [], np.zeros(problem.width)
        tree = (DecisionTreeClassifier if problem.classes else DecisionTreeRegressor)(
            max_depth=self.max_depth,
            min_samples_leaf=self.min_leaf,
            max_features=self._tried(problem),
            random_state=random,
        )
        chances = None if examples.weights is None else examples.weights / examples.weights.sum()
        # It is in checking its input that a tree finds the missing values.
        has_missing = bool(np.isnan(examples.rows.min()))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for seed in seeds.tolist():
                random.seed(seed)
                draws = np.bincount(random.choice(problem.rows, problem.rows, p=chances), minlength=problem.rows)
                random.seed(seed)
                member, gained = read_cart(tree.fit(examples.rows, examples.wanted, draws, check_input=has_missing))
                members.append(member)
                gains += gained
        return members, gains
