"""What the boosting wrappers share: options, and a learner that is fitted again and again to the same rows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.trees.stump import DecisionStump
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.wrapping import drawn_by_weight, with_class

STUMP = DecisionStump()

Rounds = Annotated[
    int, Option(mark("Rounds"), mark("The most members to fit, one in each round."), minimum=1, maximum=10_000)
]
Shrinkage = Annotated[
    float,
    Option(
        mark("Shrinkage"),
        mark("Multiplies each member's answer. Less needs more rounds, and overfits less."),
        above=0,
        maximum=2,
    ),
]
Percent = Annotated[
    float,
    Option(
        mark("Weight to learn from (%)"),
        mark("A member learns from the heaviest rows, which hold this share of the weight."),
        above=0,
        maximum=100,
        advanced=True,
    ),
]


class MemberRows:
    """The rows that members learn from: those of `data`, with a class and weights that change from round to round.

    Only the heaviest rows are kept, which hold `percent` of the weight. If it `resamples`, they are then drawn by
    weight, with `random`.
    """

    def __init__(self, data: Dataset, percent: float = 100.0, resamples: bool = False, seed: int = 0) -> None:
        self._data, self._percent, self._resamples = data, percent, resamples
        self.random = JavaRandom(seed)

    def rows(self, targets: Array, weights: Floats | None) -> Dataset:
        rows = with_class(self._data, targets).replace(weights=weights)
        if self._percent < 100:
            rows = _heaviest(rows, self._percent)
        return drawn_by_weight(rows, self.random) if self._resamples else rows

    def fit(self, learner: Learner, targets: Array, weights: Floats | None) -> Model:
        """The learner's model of `rows`. Stumps on all of them share one sort."""
        jobs.checkpoint()
        if learner == STUMP and self._percent == 100 and not self._resamples:
            return self._fit_stump(targets, self._data.weights if weights is None else weights)
        return learner.fit(self.rows(targets, weights))

    @cached_property
    def _fit_stump(self) -> Callable[[Array, Floats], Model]:
        return STUMP.fitter(self._data)


@contextmanager
def in_round(number: int, rounds: int) -> Iterator[None]:
    with jobs.stage(number / rounds, (number + 1) / rounds), jobs.without_previews():
        yield


def total_weight(weights: Floats) -> float:
    """Added in order, as WEKA does, because the last digit settles ties between splits."""
    return float(weights.cumsum()[-1])


def _heaviest(data: Dataset, percent: float) -> Dataset:
    """Rows of equal weight are kept or left out together."""
    order = np.argsort(data.weights, kind="stable")[::-1]
    weights = data.weights[order]
    enough = np.searchsorted(np.cumsum(weights), total_weight(data.weights) * (percent / 100), side="right")
    return data.take(order[weights >= weights[min(int(enough), len(order) - 1)]])
