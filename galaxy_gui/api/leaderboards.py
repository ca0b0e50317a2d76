"""Every suitable learner, tested alike and ranked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.result import Result
from galaxy_gui.api.run_queue import Outcome, RunQueue
from galaxy_gui.api.supervised import evaluate
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, SpecError, Stopped
from galaxy_gui.core.i18n import in_english, tr
from galaxy_gui.core.learner import Learner, LearnerGroup
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.views import Column, TableView
from galaxy_gui.core.wording import aligned
from galaxy_gui.registry import algorithms, resolve
from galaxy_gui.reports.comparison import distinguishing_names, score_table

# The learners that are not quick, in the order in which they are worth the wait. The rest go first.
_SLOWER = (
    *("knn", "logistic", "part", "model-tree", "random-forest", "boosting", "adaboost", "logit-boost", "bagging"),
    *("model-rules", "ripper", "vote", "svm", "simple-logistic", "decision-table", "lasso", "elastic-net", "prism"),
    *("perceptron", "voted-perceptron", "gaussian-process", "stacking", "mlp", "kstar", "auto"),
)
# These compare every pair of rows, so on a large table they go last.
_BY_PAIRS = frozenset({"knn", "vote", "svm", "voted-perceptron", "gaussian-process", "stacking", "kstar"})
_MANY_ROWS = 20_000


def all_learners(rows: int) -> list[Learner]:
    """Each learner that does its own learning, at its defaults, with the quick ones first."""
    classes = (cls for cls in algorithms() if issubclass(cls, Learner))
    learners = [cls() for cls in classes if cls.group is not LearnerGroup.WRAPPERS and cls.name != "hand-tree"]

    def turn(learner: Learner) -> tuple[bool, int]:
        is_last = rows > _MANY_ROWS and learner.name in _BY_PAIRS
        return is_last, _SLOWER.index(learner.name) if learner.name in _SLOWER else -1

    return sorted(learners, key=turn)


def quick_learners(data: Dataset) -> list[Learner]:
    """The course's learners that suit the data, but for those that a hundred fits would make a long wait."""
    learners = (each for each in all_learners(len(data)) if each.in_course and each.refusal(data) is None)
    return [each for each in learners if each.name != "mlp" and (len(data) <= _MANY_ROWS or each.name not in _BY_PAIRS)]


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard:
    """What `leaderboard` gives back. It prints as a table, best first.

    Attributes:
        results: An `Evaluation` for each learner that finished, best first.
        left_out: For each learner that failed or was skipped, by its spec, the reason.

    Example:
        >>> board = gx.leaderboard(gx.sample("iris"), ["zeror", "c45"])
        >>> board.results[0].algorithm.spec
        'c45'
    """

    outcomes: tuple[Outcome, ...] = ()

    @property
    def _ranked(self) -> list[tuple[Evaluation, float]]:
        done = [(result, seconds) for _, result, seconds in self.outcomes if isinstance(result, Evaluation)]
        return [done[place] for place in Evaluation.best_first([result for result, _ in done])] if done else []

    @property
    def results(self) -> list[Evaluation]:
        return [result for result, _ in self._ranked]

    @property
    def left_out(self) -> dict[str, str]:
        return {each.algorithm.spec: str(each.result) for each in self.outcomes if isinstance(each.result, GalaxyError)}

    @property
    def table(self) -> TableView:
        """The scores and times, which `gx.export_view` can save."""
        results, seconds = zip(*self._ranked, strict=True)
        names = distinguishing_names([result.algorithm for result in results])
        table = score_table(names, Evaluation.ranked_figures(results), [{}] * len(results))
        return replace(table, columns=(*table.columns, Column(tr("Seconds"), seconds, ".2f")))

    def __str__(self) -> str:
        reasons = "\n".join(f"{spec}: {reason}" for spec, reason in self.left_out.items())
        if not self.results:
            return reasons
        table = self.table
        return "\n\n".join(filter(None, [aligned(table.texts()), table.caption, reasons]))

    __repr__ = __str__

    @in_english()
    def to_dict(self) -> dict[str, Any]:
        """`ranking` has each result's figures and seconds, without its model."""
        ranking = [result.to_dict() | {"seconds": seconds} for result, seconds in self._ranked]
        for figures in ranking:
            del figures["model"]
        return {"ranking": ranking, "left_out": self.left_out}


def leaderboard(
    data: Source,
    learners: Sequence[str | Learner] = (),
    *,
    filters: Steps = (),
    skip_after: float | None = None,
    watch: Callable[[Leaderboard], object] | None = None,
    **settings: Any,
) -> Leaderboard:
    """Test many learners alike, the quick ones first, and rank them. Stop keeps those that have finished.

    Args:
        data: A data set, a path or a DataFrame.
        learners: Specs, to run in this order. By default, every learner. Those that do not suit the data are left out.
        filters: Steps, as `evaluate` takes them.
        skip_after: Skip a learner once it has taken this many seconds.
        watch: Is called with the leaderboard so far, after each learner.
        settings: `test`, `measure` and the other settings of `evaluate`.

    Returns:
        A `Leaderboard`.

    Example:
        >>> board = gx.leaderboard(gx.sample("iris"), ["zeror", "oner", "c45"], measure="kappa")
        >>> [result.algorithm.name for result in board.results]
        ['c45', 'oner', 'zeror']
    """
    if skip_after is not None and not skip_after > 0:
        raise SpecError(tr("The seconds after which a learner is skipped must be above 0."))
    source, steps = load(data), as_steps(filters)
    given = [resolve(learner, Learner) for learner in ([learners] if isinstance(learners, str) else learners)]
    test = partial(public(evaluate), source, filters=steps, **settings)
    # A fault in the data or the settings would otherwise be reported once for each learner.
    shown = test(learner="zeror").preparation.shown
    work: dict[Algorithm, Callable[[], Result]] = {
        each: partial(test, learner=each) for each in given or all_learners(len(shown))
    }
    refused = (Outcome(learner, reason, 0.0) for learner in given if (reason := learner.refusal(shown)))
    board = Leaderboard(tuple(refused))
    try:
        for outcome in RunQueue(work).run(shown, skip_after or math.inf):
            board = Leaderboard((*board.outcomes, outcome))
            if watch is not None:
                watch(board)
    except Stopped:
        if not board.results:
            raise
    if not board.results:
        raise DataError(tr("No learner finished.") + f"\n{board}")
    return board
