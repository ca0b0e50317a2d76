"""Gradient boosting of small trees, for classes and numbers."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.library.adapter import Examples, LibraryLearner, MaxDepth, Problem, Seed
from galaxy_gui.algorithms.classify.library.binary_trees import BinaryTree, attribute_gains, boosted_trees
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.trees.ensemble import BoostedTrees
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.stoppable import in_thread

# LightGBM's own limit.
_MOST_LEAVES = 131_072
# The bits of a test's `decision_type`.
_MISSING_GOES_LEFT, _SAW_MISSING = 2, 12


@dataclass(frozen=True, kw_only=True)
class Boosting(LibraryLearner):
    name = "boosting"
    title = mark("Gradient boosting")
    summary = mark("Adds small trees one by one, each correcting those before it. Often the best on large tables.")
    keywords = ("ensemble", "GBM", "XGBoost", "LightGBM")
    group = LearnerGroup.ENSEMBLES
    paper = "G. Ke and others (2017). LightGBM: a highly efficient gradient boosting decision tree. NIPS 30."
    grows_trees = takes_sparse = True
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

    def _model(self, problem: Problem, examples: Examples, coding: Coding) -> Model:
        memory.require(self._bytes(problem))
        text, gains = in_thread(partial(self._boost, self._settings(problem), examples))
        members = [_member(part) for part in text.partition("\nend of trees")[0].split("\nTree=")[1:]]
        return BoostedTrees(
            schema=coding.schema,
            title=self.title,
            trees=boosted_trees(members, coding),
            gains=attribute_gains(gains, coding),
            encoding=coding.encoding,
            classes=coding.classes,
        )

    def _settings(self, problem: Problem) -> dict[str, Any]:
        min_leaf = self.min_leaf or min(max(problem.rows // 10, 1), 20)
        # With over two classes, LightGBM shortens every step by this factor. It is undone, so that `rate` is the share.
        damping = problem.classes / (problem.classes - 1) if problem.classes > 2 else 1.0
        return {
            "objective": "multiclass" if problem.classes > 2 else "binary" if problem.classes else "regression",
            "num_class": problem.classes if problem.classes > 2 else 1,
            "learning_rate": self.rate * damping,
            "num_leaves": max(min(self.max_leaves, problem.rows // min_leaf, _MOST_LEAVES), 2),
            "max_depth": self.max_depth or -1,
            "min_data_in_leaf": min_leaf,
            # With many classes, leaves of nearly certain rows would otherwise take huge steps.
            "lambda_l2": damping,
            "min_data_in_bin": 1,
            "seed": self.seed % 2**31,
            # The same trees on any number of threads.
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": problem.threads,
            "metric": "none",
            "verbosity": -1,
        }

    def _boost(self, settings: dict[str, Any], examples: Examples) -> tuple[str, Floats]:
        """LightGBM's text of the trees, and each column's gain."""
        try:
            import lightgbm
        except OSError as error:
            message = tr(
                "LightGBM, which fits this learner, cannot be loaded: {reason}. On a Mac, run: brew install libomp",
                reason=error,
            )
            raise GalaxyError(message) from error
        try:
            # It is given no column names, since it refuses many.
            data = lightgbm.Dataset(examples.rows, examples.wanted, weight=examples.weights, params=settings)
            booster = lightgbm.Booster(settings, data)
            for done in range(self.rounds):
                jobs.checkpoint(done / self.rounds)
                has_nothing_to_split = booster.update()
                if has_nothing_to_split:
                    break
        except lightgbm.basic.LightGBMError as error:
            raise ValueError(error) from error
        return booster.model_to_string(), booster.feature_importance("gain")

    def _seconds(self, problem: Problem) -> float:
        trees, leaves = (
            self.rounds * (problem.classes if problem.classes > 2 else 1),
            min(self.max_leaves, problem.rows / 20),
        )
        return trees * (leaves * (3e-5 + 2e-6 * problem.width) + 3e-9 * problem.rows * problem.width)

    def _bytes(self, problem: Problem) -> float:
        """Scores and gradients, the binned rows, and a histogram of each column for the open leaves."""
        histograms = min(self.max_leaves, problem.rows / 20) / 2 * problem.width * 20 * min(problem.rows, 255)
        return problem.rows * (16 * max(problem.classes, 1) + problem.width) + histograms


def _member(text: str) -> BinaryTree:
    """From LightGBM's text of a tree. It lists the tests apart from the leaves, and calls leaf n child ~n."""
    lines = dict(line.split("=", 1) for line in text.splitlines() if "=" in line)

    def numbers(name: str, kind: type = int) -> Array:
        return np.array(lines[name].split(), kind)

    values = np.append(numbers("internal_value", float), numbers("leaf_value", float))
    counts = np.append(numbers("internal_count"), numbers("leaf_count"))
    kinds = numbers("decision_type")
    left, right = (np.where(side < 0, len(kinds) + ~side, side) for side in map(numbers, ("left_child", "right_child")))
    # Where training had no missing value, LightGBM would take one as 0. The larger branch is a better guess.
    missing_left = np.where(kinds & _SAW_MISSING, kinds & _MISSING_GOES_LEFT, counts[left] > counts[right])
    tests = left, right, numbers("split_feature"), numbers("threshold", float), missing_left
    leaves = np.full(len(kinds) + 1, -1)
    return BinaryTree._make([*(np.concatenate([part, leaves]) for part in tests), counts, values[:, np.newaxis]])
