"""Gradient boosting of small trees, for classes and numbers."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.library.adapter import LibraryLearner, MaxDepth, Seed, Task
from galaxy_gui.algorithms.classify.library.model import LibraryModel
from galaxy_gui.core.i18n import mark, tr_n
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class Boosting(LibraryLearner):
    name = "boosting"
    title = mark("Gradient boosting")
    summary = mark("Adds small trees one by one, each correcting those before it. Often the best on large tables.")
    keywords = ("ensemble", "GBM", "XGBoost", "LightGBM", "AdaBoostM1", "LogitBoost")
    grows_trees = holds_gil = True
    rank = 85

    rounds: Annotated[
        int, Option(mark("Rounds"), mark("Each adds a tree, or one for each class."), minimum=1, maximum=100_000)
    ] = 100
    rate: Annotated[
        float,
        Option(mark("Learning rate"), mark("The share of each tree's correction that is used."), above=0, maximum=1),
    ] = 0.1
    max_leaves: Annotated[
        int, Option(mark("Most leaves"), mark("The size of each tree."), minimum=2, maximum=10**6)
    ] = 31
    max_depth: MaxDepth = None
    min_leaf: Annotated[
        int | None,
        Option(
            mark("Least rows in a leaf"),
            mark("With none, a tenth of the rows, up to 20."),
            automatic=True,
            minimum=1,
            maximum=10**9,
            advanced=True,
        ),
    ] = None
    seed: Seed = 1

    def _estimator(self, task: Task) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        return (HistGradientBoostingClassifier if task.classes else HistGradientBoostingRegressor)(
            learning_rate=self.rate,
            max_iter=self.rounds,
            max_leaf_nodes=self.max_leaves,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_leaf or min(max(task.rows // 10, 1), 20),
            # With many classes, leaves of nearly certain rows would otherwise take huge steps.
            l2_regularization=1.0,
            early_stopping=False,
            # Few rows leave the other bins empty, and they would still cost time.
            max_bins=min(task.rows, 255),
            random_state=self.seed,
        )

    def _seconds(self, task: Task) -> float:
        trees, leaves = self.rounds * (task.classes if task.classes > 2 else 1), min(self.max_leaves, task.rows / 20)
        return trees * (leaves * (3e-5 + 2e-6 * task.width) + 3e-9 * task.rows * task.width)

    def _bytes(self, task: Task) -> float:
        """Scores and gradients, the binned rows, and a histogram of each column for the open leaves."""
        histograms = min(self.max_leaves, task.rows / 20) / 2 * task.width * 20 * min(task.rows, 255)
        return task.rows * (16 * max(task.classes, 1) + task.width) + histograms

    def _described(self, model: LibraryModel, live: Any) -> LibraryModel:
        trees = [predictor.nodes for stage in live._predictors for predictor in stage]
        tests = np.concatenate([nodes[nodes["is_leaf"] == 0] for nodes in trees])
        gains = np.bincount(tests["feature_idx"], tests["gain"], len(model.encoding)).astype(np.float64)
        remark = tr_n("{n} tree.", "{n} trees.", len(trees))
        return replace(model, figures={"trees": len(trees)}, remark=remark, importances=gains)
