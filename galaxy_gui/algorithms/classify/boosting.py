"""What the boosting wrappers share: options, and a learner that is fitted again and again to the same rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.trees.stump import DecisionStump
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.wrapping import Wrapper, drawn_by_weight, needs_sample, with_class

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
Seed = Annotated[int, Option(mark("Seed"), mark("Settles the samples and the members' seeds."), advanced=True)]

# WEKA's flags for the options of a `Booster`.
FLAGS = {"-W": "learner", "-I": "rounds", "-P": "percent", "-S": "seed"}
SWITCHES: dict[str, dict[str, object]] = {"-Q": {"resample": "always"}, "-resume": {}}


class Booster(Wrapper):
    """The base of classifiers that weight their rows anew in each round.

    It is no dataclass, so that each declares the options below among its own, in the order of its form.
    """

    group = LearnerGroup.ENSEMBLES
    capabilities = Capabilities(infinite_inputs=True)
    spare_members = (STUMP,)

    learner: Learner
    percent: float
    resample: str
    seed: int

    @property
    def resamples(self) -> bool:
        return needs_sample(self.learner, self.resample)

    @property
    def uses_row_order(self) -> bool:
        return True

    @property
    def boosts_stumps(self) -> bool:
        """Whether its members are stumps on all the rows, which `stump_boosting` grows in one go."""
        return self.learner == STUMP and self.percent == 100 and not self.resamples

    def member_rows(self, data: Dataset) -> "MemberRows":
        return MemberRows(self._member_data(data), self.percent, self.resamples, self.seed)


class MemberRows:
    """The rows that members learn from: those of `data`, with a class and weights that change from round to round.

    Only the heaviest rows are kept, which hold `percent` of the weight. If it `resamples`, they are then drawn by
    weight, with `random`.
    """

    def __init__(self, data: Dataset, percent: float, resamples: bool, seed: int) -> None:
        self._data, self._percent, self._resamples = data, percent, resamples
        self.random = JavaRandom(seed)

    def rows(self, targets: Array, weights: Floats | None) -> Dataset:
        rows = with_class(self._data, targets).reweighted(weights)
        if self._percent < 100:
            rows = _heaviest(rows, self._percent)
        return drawn_by_weight(rows, self.random) if self._resamples else rows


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
