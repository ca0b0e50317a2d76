"""A support vector machine by SMO: one for a numeric class, or one for each pair of classes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.kernel_machines import smo
from galaxy_gui.algorithms.classify.kernel_machines.calibration import logistic_curve
from galaxy_gui.algorithms.classify.kernel_machines.function import KernelFunction
from galaxy_gui.algorithms.classify.kernel_machines.inputs import Inputs
from galaxy_gui.algorithms.classify.library.svm_model import SvmModel
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom


class Settings(NamedTuple):
    function: KernelFunction
    cost: float
    tolerance: float
    epsilon: float
    seed: int
    calibrate: bool


def fit(inputs: Inputs, settings: Settings) -> SvmModel:
    data, count = inputs.data, len(inputs.classes)
    inputs.check_size(settings.function)
    rows, costs = inputs.compressed, settings.cost * data.weights

    def solve(some: Rows, wanted: Floats, epsilon: float | None) -> smo.Solution:
        return smo.solve(rows[some], settings.function.formula, wanted, costs[some], settings.tolerance, epsilon)

    if not count:
        coefficients, intercept, _ = solve(np.arange(len(data)), inputs.wanted, settings.epsilon)
        support = np.flatnonzero(coefficients)
        return _model(inputs, settings, support, coefficients[np.newaxis, support], np.array([intercept]))
    memory.require(16 * count * (len(data) + count * len(inputs.encoding)))
    codes, pairs = np.searchsorted(inputs.classes, data.target), _pairs(inputs, settings.seed)
    # The model's sums speak for the second of two classes, but for the first of each pair of several.
    sign = 1.0 if count == 2 else -1.0
    machines = parallel_map(
        lambda pair: solve(pair.rows, np.where(codes[pair.rows] == pair.second, 1.0, -1.0), None), pairs
    )
    lines = np.zeros((count - 1, len(data)))
    for (first, second, some), machine in zip(pairs, machines, strict=True):
        lines[np.where(codes[some] == first, second - 1, first), some] = sign * machine.coefficients
    support = np.flatnonzero(lines.any(axis=0))
    support = support[codes[support].argsort(kind="stable")]
    model = _model(inputs, settings, support, lines[:, support], sign * np.array([each.intercept for each in machines]))
    if machines[0].weights is not None:
        model = replace(model, weights=np.array([each.weights for each in machines]).T.copy())
    if not settings.calibrate:
        return model
    margins = model.pair_margins(inputs.rows)
    curves = [
        logistic_curve(margins[some, place], codes[some] == second, data.weights[some])
        for place, (_, second, some) in enumerate(pairs)
    ]
    return replace(model, curves=np.array(curves))


class _Pair(NamedTuple):
    first: int
    second: int
    rows: Rows


def _pairs(inputs: Inputs, seed: int) -> list[_Pair]:
    """Each pair of the classes that have rows, with those rows in WEKA's order. Other pairs use up random numbers."""
    random, places = JavaRandom(seed), {label: place for place, label in enumerate(inputs.classes.tolist())}
    members = [np.flatnonzero(inputs.data.target == label) for label in range(len(inputs.data.schema.target.labels))]
    pairs = []
    for first, second in combinations(range(len(members)), 2):
        jobs.checkpoint()
        rows = random.shuffled(np.concatenate([members[first], members[second]]))
        if first in places and second in places:
            pairs.append(_Pair(places[first], places[second], rows))
    return pairs


def _model(inputs: Inputs, settings: Settings, support: Rows, coefficients: Floats, intercepts: Floats) -> SvmModel:
    count, data = len(inputs.classes), inputs.data
    sizes = (
        np.bincount(np.searchsorted(inputs.classes, data.target[support]), minlength=count) if count else [len(support)]
    )
    return SvmModel(
        **inputs.model_fields(settings.function, support),
        sizes=np.array(sizes, np.int64),
        coefficients=coefficients,
        intercepts=intercepts,
        mean=inputs.centre,
        scale=inputs.scale,
        counts_votes=True,
        notes=tuple(map(Note, _differences(settings, count))),
    )


def _differences(settings: Settings, classes: int) -> Iterator[str]:
    """Why a run's figures may not be WEKA's."""
    function = settings.function
    if function.kernel == "rbf" or (function.kernel == "polynomial" and function.degree > 2):
        yield tr(
            "The figures may differ a little from WEKA's. Java rounds this kernel's last digit in its own way, "
            "which can change where the solver stops."
        )
    if settings.calibrate and classes:
        yield tr(
            "The probabilities may differ a little from WEKA's, which stops elsewhere when it fits the logistic "
            "curves and joins the pairs."
        )
