"""Gradient boosting of small trees, for classes and numbers."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.class_scores import scored_classes
from galaxy_gui.algorithms.classify.library.adapter import (
    THREADED_ROWS,
    Examples,
    LibraryLearner,
    MaxDepth,
    Problem,
    Seed,
)
from galaxy_gui.algorithms.classify.library.lightgbm_trees import category_matrix, category_spans, read_trees
from galaxy_gui.algorithms.classify.library.model import Coding
from galaxy_gui.algorithms.classify.library.openmp import Pace, may_have_own_team
from galaxy_gui.algorithms.classify.trees.ensemble import BoostedTrees
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.schema import Schema
from galaxy_gui.evaluation.splits import inner_folds

# LightGBM's own limit.
_MOST_LEAVES = 131_072
# Early stopping holds back one part of this many.
_PARTS = 5
# With more labels than this, a test may set several against the rest.
_MOST_SINGLE_LABELS = 16
# A table with fewer cells is quickest on one thread. Labels have few bins, so they count for less.
_THREADED_CELLS, _LABEL_SHARE = 15_000, 0.1
# Row by row is the quicker way through a narrow table, but the last digit of a sum then depends on the threads.
_TALL_ROWS, _NARROW_WIDTH = 100_000, 100
# Stop can wait for a round that is this short.
_BRIEF_ROUND_SECONDS = 0.03


@dataclass(frozen=True, kw_only=True)
class Boosting(LibraryLearner):
    name = "boosting"
    title = mark("Gradient boosting")
    summary = mark("Adds small trees one by one, each correcting those before it. Often the best on large tables.")
    keywords = ("ensemble", "GBM", "XGBoost", "LightGBM")
    group = LearnerGroup.ENSEMBLES
    paper = "G. Ke and others (2017). LightGBM: a highly efficient gradient boosting decision tree. NIPS 30."
    grows_trees = takes_sparse = single_precision = True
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
    patience: Annotated[
        int | None,
        Option(
            mark("Stop early after"),
            mark(
                "Hold back a fifth of the rows, and stop after this many rounds without a better score on them. "
                "The best number of rounds is then fitted on all rows."
            ),
            minimum=1,
        ),
    ] = None
    row_share: Annotated[
        float,
        Option(mark("Share of rows"), mark("Each round sees a random sample."), above=0, maximum=1, advanced=True),
    ] = 1.0
    input_share: Annotated[
        float,
        Option(mark("Share of inputs"), mark("Each tree sees a random sample."), above=0, maximum=1, advanced=True),
    ] = 1.0
    ridge: Annotated[
        float,
        Option(mark("Ridge"), mark("A penalty on the squares of the leaves' answers."), above=0, advanced=True),
    ] = 1.0
    random_cuts: Annotated[
        bool,
        Option(mark("Random cuts"), mark("Try one random cut of each input. The model is smoother."), advanced=True),
    ] = False
    bins: Annotated[
        int,
        Option(
            mark("Bins"),
            mark("The most ranges that an input's numbers are sorted into. Fewer are quicker."),
            minimum=2,
            maximum=65_535,
            advanced=True,
        ),
    ] = 255
    seed: Seed = 1

    def _coded_fit(self, data: Dataset) -> Model:
        if self.patience is None or not (folds := inner_folds(data, _PARTS, self.seed)):
            return super()._coded_fit(data)
        test, train = folds[len(folds) - 1]
        with jobs.stage(0, 0.5):
            settled = self.stopped_early(data, np.sort(train), test)[0]
        with jobs.stage(0.5, 1):
            model = settled._coded_fit(data)
        text = tr("Early stopping kept {kept} of at most {most} rounds.", kept=settled.rounds, most=self.rounds)
        return replace(model, notes=(Note(text),))

    def stopped_early(
        self, data: Dataset, train: Rows, test: Rows, seconds: float = math.inf
    ) -> tuple["Boosting", Model]:
        """The learner with the rounds that do best on the `test` rows, and its model of the `train` rows.

        No round is begun after `seconds`.
        """
        test, train = test[data.weights[test] > 0], train[data.weights[train] > 0]
        fit = partial(self._model, watched=len(test), ends=time.monotonic() + seconds)
        model = self._through_coding(data.take(np.append(train, test)), fit)
        rounds = 1
        if isinstance(model, BoostedTrees):
            rounds = len(model.trees.roots) // (len(scored_classes(model.classes)) or 1)
        return replace(self, rounds=rounds, patience=None), model

    def _width(self, schema: Schema) -> int:
        return len(schema.inputs)

    def _dense_rows(self, encoding: Encoding, data: Dataset, dtype: Any) -> Array:
        return category_matrix(encoding, data, dtype)

    def _model(
        self, problem: Problem, examples: Examples, coding: Coding, watched: int = 0, ends: float = math.inf
    ) -> Model:
        """The last `watched` rows are held back, to stop early by."""
        memory.require(self._bytes(problem))
        columns = np.arange(len(coding.encoding))
        is_dense = isinstance(examples.rows, np.ndarray)
        firsts, sizes = category_spans(coding.encoding) if is_dense else (columns, np.ones_like(columns))
        categories, has_gaps = np.flatnonzero(sizes > 1).tolist(), np.zeros(len(sizes), bool)
        has_gaps[categories] = [(examples.rows[:, column] == sizes[column]).any() for column in categories]
        problem = replace(problem, rows=problem.rows - watched)
        boost = partial(self._boost, problem, examples, categories, watched, ends)
        is_brief = self._seconds(problem) < _BRIEF_ROUND_SECONDS * self.rounds
        text, gains = boost() if is_brief and self._is_paced(problem) and may_have_own_team() else in_thread(boost)
        return BoostedTrees(
            schema=coding.schema,
            title=self.title,
            trees=read_trees(text, coding, firsts, sizes, has_gaps),
            gains=np.bincount(coding.encoding.sources[firsts], gains, len(coding.schema)).astype(np.float64),
            encoding=coding.encoding,
            classes=coding.classes,
        )

    @property
    def _is_sampled(self) -> bool:
        return self.random_cuts or min(self.row_share, self.input_share) < 1

    def _is_paced(self, problem: Problem) -> bool:
        """Whether its threads may change from round to round. That would disturb LightGBM's random numbers."""
        numbers = min(problem.numbers, problem.width)
        cells = problem.rows * (numbers + _LABEL_SHARE * (problem.width - numbers))
        return cells >= _THREADED_CELLS and not self._is_sampled

    def _settings(self, problem: Problem) -> dict[str, Any]:
        min_leaf = self.min_leaf or min(max(problem.rows // 10, 1), 20)
        # With over two classes, LightGBM shortens every step by this factor. It is undone, so that `rate` is the share.
        damping = problem.classes / (problem.classes - 1) if problem.classes > 2 else 1.0
        is_threaded = problem.rows >= THREADED_ROWS or self._is_paced(problem)
        by_columns = problem.width > _NARROW_WIDTH or (is_threaded and problem.rows < _TALL_ROWS)
        return {
            "objective": "multiclass" if problem.classes > 2 else "binary" if problem.classes else "regression",
            "num_class": problem.classes if problem.classes > 2 else 1,
            "learning_rate": self.rate * damping,
            "num_leaves": max(min(self.max_leaves, problem.rows // min_leaf, _MOST_LEAVES), 2),
            "max_depth": self.max_depth or -1,
            "min_data_in_leaf": min_leaf,
            # With many classes, leaves of nearly certain rows would otherwise take huge steps.
            "lambda_l2": self.ridge * damping,
            "bagging_fraction": min(max(self.row_share, 2 / problem.rows), 1),
            "bagging_freq": 1,
            "feature_fraction": self.input_share,
            "extra_trees": self.random_cuts,
            "max_bin": self.bins,
            "min_data_in_bin": 1,
            # With LightGBM's own values, a small table's labels could not be tested at all.
            "max_cat_to_onehot": _MOST_SINGLE_LABELS,
            "min_data_per_group": min_leaf,
            "cat_smooth": min(min_leaf, 10),
            "seed": self.seed % 2**31,
            "deterministic": True,
            "force_col_wise": by_columns,
            "force_row_wise": not by_columns,
            "num_threads": problem.threads,
            "verbosity": -1,
        }

    def _boost(
        self, problem: Problem, examples: Examples, categories: list[int], watched: int, ends: float
    ) -> tuple[str, Floats]:
        """LightGBM's text of the trees, and each column's gain."""
        try:
            import lightgbm
        except OSError as error:
            message = tr(
                "LightGBM, which fits this learner, cannot be loaded: {reason}. On a Mac, run: brew install libomp",
                reason=error,
            )
            raise GalaxyError(message) from error
        settings = self._settings(problem)

        def part(rows: slice, reference: lightgbm.Dataset | None = None) -> lightgbm.Dataset:
            weights = None if examples.weights is None else examples.weights[rows]
            # It is given no column names, since it refuses many.
            return lightgbm.Dataset(
                examples.rows[rows],
                examples.wanted[rows],
                reference,
                weights,
                categorical_feature=categories,
                params=settings,
            )

        try:
            fitted = part(slice(len(examples.wanted) - watched))
            booster = lightgbm.Booster(settings, fitted)
            if watched:
                booster.add_valid(part(slice(-watched, None), fitted), "watched")
            pace = Pace(booster, settings["num_threads"])
            add_round = pace.add_round if self._is_paced(problem) else booster.update
            kept = self._add_rounds(booster, add_round, bool(watched), ends)
        except lightgbm.basic.LightGBMError as error:
            raise ValueError(error) from error
        return booster.model_to_string(kept), booster.feature_importance("gain", kept)

    def _add_rounds(self, booster: Any, add_round: Callable[[], bool], is_watched: bool, ends: float) -> int:
        """Gives the number of rounds to keep."""
        kept, least = 0, np.inf
        for done in range(self.rounds):
            jobs.checkpoint(done / self.rounds)
            has_nothing_to_split = add_round()
            if has_nothing_to_split and not self._is_sampled:
                break
            if is_watched and (loss := booster.eval_valid()[0][2]) < least:
                kept, least = done + 1, loss
            if is_watched and (done + 1 - kept >= (self.patience or self.rounds) or time.monotonic() > ends):
                break
        return kept or self.rounds

    def _seconds(self, problem: Problem) -> float:
        trees, leaves = (
            self.rounds * (problem.classes if problem.classes > 2 else 1),
            min(self.max_leaves, problem.rows / 20),
        )
        return trees * (leaves * (3e-5 + 2e-6 * problem.width) + 3e-9 * problem.rows * (problem.width + 10))

    def _bytes(self, problem: Problem) -> float:
        """Scores and gradients, the binned rows, and a histogram of each column for the open leaves."""
        histograms = min(self.max_leaves, problem.rows / 20) / 2 * problem.width * 20 * min(problem.rows, self.bins)
        return problem.rows * (16 * max(problem.classes, 1) + problem.width) + histograms
