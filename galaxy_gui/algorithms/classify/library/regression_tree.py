"""A tree whose leaves answer with a mean."""

import math
from dataclasses import dataclass
from functools import partial

from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, MaxDepth, MinLeaf, Problem
from galaxy_gui.algorithms.classify.library.binary_trees import BinaryTree, attribute_gains, cart_trees, read_cart
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.trees.ensemble import OneTreeModel
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import LearnerGroup, Model


@dataclass(frozen=True, kw_only=True)
class RegressionTree(LibraryLearner):
    name = "regression-tree"
    title = mark("Regression tree")
    summary = mark("A decision tree for a numeric class. Each leaf answers with the mean of its rows.")
    keywords = ("CART", "decision tree")
    paper = "L. Breiman, J. Friedman, R. Olshen and C. Stone (1984). Classification and Regression Trees. Wadsworth."
    group = LearnerGroup.TREES
    capabilities = Capabilities(categorical_class=False, numeric_class=True)
    grows_trees = single_precision = True
    rank = 58

    max_depth: MaxDepth = 8
    min_leaf: MinLeaf = 5

    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        tree, gains = self._stoppably(problem, examples, partial(self._grow, examples))
        return OneTreeModel(
            schema=coding.schema,
            title=self.title,
            trees=cart_trees([tree], coding),
            gains=attribute_gains(gains, coding),
            encoding=coding.encoding,
        )

    def _grow(self, examples: Examples) -> tuple[BinaryTree, Floats]:
        from sklearn.tree import DecisionTreeRegressor

        tree = DecisionTreeRegressor(max_depth=self.max_depth, min_samples_leaf=self.min_leaf, random_state=0)
        return read_cart(tree.fit(examples.rows, examples.wanted, sample_weight=examples.weights))

    def _seconds(self, problem: Problem) -> float:
        # A label's column sorts in one pass, so it costs little unless the tree is deep.
        label_cost = min((self.max_depth or math.inf) / 100, 1)
        return 1e-6 * problem.rows * (problem.numbers + label_cost * (problem.width - problem.numbers))

    def _bytes(self, problem: Problem) -> float:
        return 40 * problem.rows
