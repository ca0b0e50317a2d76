"""The candidates: settings that are strong on most tables and err in different ways, and variations of them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.bagging import Bagging
from galaxy_gui.algorithms.classify.filtered import Filtered
from galaxy_gui.algorithms.classify.kernel_machines.gaussian_process import GaussianProcess
from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.library.adapter import MOST_LABELS
from galaxy_gui.algorithms.classify.library.boosting import Boosting
from galaxy_gui.algorithms.classify.library.logistic import Logistic
from galaxy_gui.algorithms.classify.library.svm import SupportVectorMachine
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.log_class import LogClass
from galaxy_gui.algorithms.classify.model_trees.learners import M5Tree
from galaxy_gui.algorithms.classify.networks.mlp import MultilayerPerceptron
from galaxy_gui.algorithms.classify.trees.random_forest import RandomForest
from galaxy_gui.algorithms.encoding import width_of
from galaxy_gui.algorithms.filters.discretize import Discretize
from galaxy_gui.algorithms.filters.standardize import Standardize
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.specs.option_paths import reachable_options, with_values

_MOST_ROUNDS, _USUAL_ROUNDS, _PATIENCE = 3000, 200, 25
_HIDDEN = 32
# Where a booster needs this many turns, as it does for many classes, all but the first wait for the other learners.
_DEAR_TURNS = 2
# By learner, the options that a variation changes, each with its factor.
_VARIATIONS: dict[str, tuple[dict[str, float], ...]] = {
    "boosting": ({"rate": 0.4, "rounds": 2.5, "patience": 2}, {"max_leaves": 2, "rate": 0.7}, {"max_leaves": 0.5}),
    "logistic": ({"ridge": 4}, {"ridge": 0.25}),
    "linear": ({"ridge": 10},),
    "svm": ({"cost": 3}, {"cost": 0.3}, {"gamma": 2.5}, {"gamma": 0.4}),
    "gaussian-process": ({"noise": 0.4}, {"noise": 2.5}, {"gamma": 2.5}, {"gamma": 0.4}),
    "mlp": ({"seed": 2}, {"rate": 0.4, "epochs": 2, "seed": 3}),
    "knn": ({"k": 0.4}, {"k": 2.5}),
    "random-forest": ({"trees": 3},),
}


def rounded(value: float) -> float:
    """To three figures, for a spec that people read."""
    return float(f"{value:.3g}")


def boosting_seconds(data: Dataset) -> float:
    """A guess at what an ordinary booster needs."""
    return Boosting(rounds=_USUAL_ROUNDS, max_leaves=16).expected_seconds(data)


def quick_boosting(data: Dataset, seconds: float) -> Boosting:
    """What stands in when there is no time, or there are too few rows, for a search."""
    rounds = int(np.clip(100 * seconds / Boosting().expected_seconds(data), 20, 100))
    return Boosting(rounds=rounds, rate=rounded(min(10 / rounds, 0.4)))


def portfolio(data: Dataset, seconds: float) -> list[Learner]:
    """Those that suit the data and should fit it within `seconds`, the most promising first."""
    listed = _for_classes if data.schema.target.is_categorical else _for_numbers
    suitable = [each for each in listed(data, seconds) if not each.refusal(data) and is_in_reach(each, data, seconds)]
    if boosting_seconds(data) > _DEAR_TURNS * seconds:
        suitable[1:] = sorted(suitable[1:], key=lambda each: isinstance(each, Boosting))
    return suitable


def variations(learner: Learner) -> Iterator[Learner]:
    """The learner with one or two of its options, or of its member's, scaled up or down."""
    options = reachable_options(learner)
    *_, (slots, innermost) = learner.walk()
    for factors in _VARIATIONS.get(innermost.name, ()):
        scaled = [(options[".".join([*map(str, slots), name])], factor) for name, factor in factors.items()]
        values = {each.path: each.field.item(rounded(each.value * by)) for each, by in scaled if each.value}
        if all(options[path].field.option.allows(value) for path, value in values.items()):
            yield with_values(learner, values)


def is_in_reach(learner: Learner, data: Dataset, seconds: float) -> bool:
    """Whether a learner that compares every pair of rows is worth starting. Others are stopped if they run long."""
    if isinstance(learner, GaussianProcess):
        return len(data) ** 2 * (1.5e-8 + 1e-11 * len(data)) < seconds
    if isinstance(learner, SupportVectorMachine):
        # A longer fit by libsvm first starts a process, which takes seconds.
        most = seconds if learner.solver == "smo" else max(min(seconds, 1.5), seconds / 3)
        return replace(learner, cost=1 if learner.solver == "smo" else learner.cost).expected_seconds(data) < most
    return True


def _boosters(data: Dataset, seconds: float) -> list[Boosting]:
    """More rows get larger trees. Where time is short, the steps are longer and the bins fewer."""
    size, haste = np.clip(math.sqrt(len(data) / 2500), 1, 6), np.clip(boosting_seconds(data) / seconds, 1, 3)

    def booster(rate: float, leaves: int, min_leaf: int, **others: Any) -> Boosting:
        shape: dict[str, Any] = {
            "max_leaves": round(leaves * size) if leaves > 4 else leaves,
            "min_leaf": max(min(min_leaf, len(data) // 20), 1),
            "bins": 255 if haste == 1 else 63,
        }
        return Boosting(rounds=_MOST_ROUNDS, patience=_PATIENCE, rate=rounded(rate * haste), **shape, **others)

    return [
        booster(0.1, 12, 10, ridge=0.1, input_share=0.6, row_share=0.8),
        booster(0.12, 24, 3, random_cuts=True, input_share=0.8),
        booster(0.15, 3, 8),
        booster(0.07, 8, 4, row_share=0.7, input_share=0.4),
        booster(0.2, 6, 8, random_cuts=True, ridge=5),
        booster(0.06, 48, 2, input_share=0.5, row_share=0.6, ridge=3),
        booster(0.08, 20, 20),
    ]


def _networks(data: Dataset, seconds: float) -> tuple[Learner, Learner]:
    """One on inputs scaled by their range, and one on standardised inputs."""
    weights = _HIDDEN * (data.schema.derived(width_of, MOST_LABELS) + len(data.schema.target.labels) + 20)
    epochs = int(np.clip(seconds / (2e-9 * len(data) * weights), 10, 300))
    network = MultilayerPerceptron(hidden=str(_HIDDEN), epochs=epochs, rate=0.05, momentum=0.8, validation=15, seed=1)
    standard = replace(network, rate=0.03, normalize=False, scale_class=True)
    return network, Filtered(steps=(Standardize(),), learner=standard, seed=None)


def _processes(data: Dataset) -> tuple[GaussianProcess, GaussianProcess]:
    """One that weighs the inputs, and one that does not."""
    gamma = rounded(0.125 / (data.schema.derived(width_of, MOST_LABELS) or 1))
    plain = GaussianProcess(kernel="exponential", noise=0.05, gamma=gamma)
    return replace(plain, relevance=2), plain


def _for_classes(data: Dataset, seconds: float) -> list[Learner]:
    boosters, networks = _boosters(data, seconds), _networks(data, seconds)
    # A label's columns vary about half as much as a standardised number.
    gamma = 1 / (len(data.schema.numeric_inputs) + len(data.schema.categorical_inputs) / 2 or 1)
    smo = SupportVectorMachine(solver="smo", calibrate=True, cost=10)
    return [
        *(boosters[0], Logistic(), boosters[1], RandomForest(), smo, boosters[2], networks[0]),
        SupportVectorMachine(cost=10, gamma=rounded(0.4 * gamma)),
        NearestNeighbours(k=10, weighting="inverse", distance="manhattan"),
        *_processes(data),
        *(boosters[3], Logistic(ridge=8), Filtered(steps=(Discretize(),), learner=Logistic(ridge=3))),
        *(Logistic(ridge=0.02), boosters[4], networks[1], SupportVectorMachine(gamma=rounded(gamma)), boosters[5]),
        *(replace(smo, cost=3, scaling="standardize"), boosters[6], RandomForest(min_leaf=5)),
    ]


def _for_numbers(data: Dataset, seconds: float) -> list[Learner]:
    boosters, networks = _boosters(data, seconds), _networks(data, seconds)
    gamma, linear = 1 / (data.schema.derived(width_of, MOST_LABELS) or 1), LeastSquares(ridge=1)
    logged = []
    if data.target.min() > 0 and np.mean(data.target) > 1.05 * np.median(data.target):
        logged = [LogClass(learner=replace(boosters[3], rounds=300, patience=None), aim="median"), LogClass()]
    return [
        *(boosters[0], linear, boosters[1], networks[0], boosters[2], RandomForest(), boosters[3]),
        *(GaussianProcess(gamma=rounded(0.3 * gamma)), M5Tree(min_split=20), *logged, *_processes(data), boosters[4]),
        NearestNeighbours(k=10, weighting="inverse", distance="manhattan"),
        *(GaussianProcess(scaling="normalize", noise=0.05, gamma=rounded(4 * gamma)), networks[1], boosters[5]),
        *(Bagging(learner=M5Tree(min_split=10)), boosters[6], RandomForest(min_leaf=5), LeastSquares(ridge=100)),
        SupportVectorMachine(gamma=rounded(gamma)),
    ]
