"""A random forest, for classes and numbers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, MaxDepth, MinLeaf, Seed, Task
from galaxy_gui.algorithms.classify.library.groves import grow_on, tree_seeds
from galaxy_gui.algorithms.classify.library.model import LibraryModel
from galaxy_gui.core import memory
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.i18n import joined, mark, tr, tr_n
from galaxy_gui.core.options import Option
from galaxy_gui.core.parallel import blocks, parallel_map
from galaxy_gui.core.weka_flags import idle, only

# Trees are grown in groves of about this much work, between which Stop is heeded and memory is checked.
_GROVE_SECONDS = 0.2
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

    def _tried(self, task: Task) -> int:
        return min(self.tried or max(int(task.width**0.5 if task.classes else task.width / 3), 1), task.width)

    def _estimator(self, task: Task) -> Any:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        return (RandomForestClassifier if task.classes else RandomForestRegressor)(
            self.trees,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_leaf,
            max_features=self._tried(task),
            random_state=self.seed,
        )

    def _seconds(self, task: Task) -> float:
        return self.trees * (1e-4 + 7e-7 * task.rows * self._tried(task))

    def _bytes(self, task: Task) -> float:
        """For growing a tree. How large the trees are, only the data can tell."""
        return 60 * task.rows

    def _fitted(self, task: Task, examples: Examples) -> Any:
        def grow(part: slice) -> Any:
            grove = replace(self, trees=part.stop - part.start)
            live = grove._stoppably(task, examples, partial(grove._grown, task, examples, part.start))
            nodes = sum(member.tree_.node_count for member in live.estimators_) / grove.trees
            memory.require(nodes * (_NODE_BYTES + 8 * max(task.classes, 1)) * (self.trees - part.stop))
            return live

        size = max(int(self.trees * _GROVE_SECONDS / self._seconds(task)), 1)
        forest, *others = parallel_map(grow, blocks(self.trees, size))
        forest.estimators_ += [member for grove in others for member in grove.estimators_]
        return forest.set_params(n_estimators=self.trees, random_state=self.seed)

    def _grown(self, task: Task, examples: Examples, earlier: int) -> Any:
        """The trees that follow the `earlier` ones in one whole forest, where each draws one seed."""
        seeds = np.random.RandomState(self.seed)
        tree_seeds(seeds, earlier)
        live = self._estimator(task).set_params(n_estimators=1, random_state=seeds)
        live.fit(examples.rows, examples.wanted, sample_weight=examples.weights)
        grow_on(live, self.trees - 1, examples.rows, examples.wanted, examples.weights)
        return live

    def _described(self, model: LibraryModel, live: Any) -> LibraryModel:
        trees = [member.tree_ for member in live.estimators_]
        leaves = sum(tree.node_count + 1 for tree in trees) // 2
        remark = joined(
            " ", [tr_n("{n} tree.", "{n} trees.", self.trees), tr("Leaves in all: {leaves}.", leaves=leaves)]
        )
        gains = np.sum([tree.compute_feature_importances(normalize=False) for tree in trees], axis=0)
        return replace(model, figures={"trees": self.trees, "leaves": leaves}, remark=remark, importances=gains)
