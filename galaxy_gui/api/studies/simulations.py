"""The curse of dimensionality, simulated with Galaxy's own learners."""

from collections.abc import Callable

import numpy as np

from galaxy_gui.api.studies.study import Study
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.core.views import Axis, Column, Line, PlotGrid, PlotView, TableView
from galaxy_gui.registry import resolve

MAX_ROWS, MAX_REPEATS = 1_000_000, 10_000
_DIMENSIONS = np.arange(1.0, 11)
_SHARES = (0.01, 0.1)
_NEAREST = "knn normalize=false"
Truth = Callable[[Floats, np.random.Generator], Floats]


def _random(rows: int, repeats: int, seed: int) -> np.random.Generator:
    if not (2 <= rows <= MAX_ROWS and 2 <= repeats <= MAX_REPEATS and seed >= 0):
        message = tr(
            "A simulation takes 2 to {rows} rows, 2 to {repeats} repeats, and a seed of 0 or more.",
            rows=MAX_ROWS,
            repeats=MAX_REPEATS,
        )
        raise SpecError(message)
    return np.random.default_rng(seed)


def neighbourhoods(rows: int = 1000, repeats: int = 20, seed: int = 1) -> Study:
    """The curse of dimensionality: how far one must reach in a unit cube to gather a share of its rows.

    Args:
        rows: The rows in each made-up data set.
        repeats: How many data sets to average over.
        seed: Settles the random numbers.

    Returns:
        A `Study`, with a chart and its numbers.

    Example:
        >>> gx.neighbourhoods(rows=100, repeats=2).table.columns[0].heading
        'Dimensions'
    """
    random = _random(rows, repeats, seed)
    learners = [resolve(f"{_NEAREST} k={max(1, round(share * rows))}", Learner) for share in (0, *_SHARES)]
    edges, reaches = np.zeros((len(_DIMENSIONS), len(_SHARES))), np.zeros((len(_DIMENSIONS), len(learners)))
    for position, dimension in enumerate(_DIMENSIONS):
        for _ in range(repeats):
            jobs.checkpoint(position / len(_DIMENSIONS))
            points = random.uniform(-0.5, 0.5, (rows, int(dimension)))
            edges[position] += np.quantile(2 * abs(points).max(axis=1), _SHARES) / repeats
            # With each row's distance from the centre as its class, k-NN answers with its neighbours' mean distance.
            reaches[position] += _answers_at_origin(learners, points, np.linalg.norm(points, axis=1)) / repeats
    formulas = np.array(_SHARES) ** (1 / _DIMENSIONS[:, np.newaxis])
    shares = [f"{share:.0%}" for share in _SHARES]
    groups = [tr("nearest row"), *(tr("nearest {share}", share=share) for share in shares)]
    edge_lines = [_line(edges[:, i], groups[i + 1], i + 1) for i in range(len(shares))]
    edge_lines += [
        Line(x=_DIMENSIONS, y=formula, name="r^(1/p)" * (not i), dashed=True) for i, formula in enumerate(formulas.T)
    ]
    plots = (
        _plot(tr("Edge of the cube that holds them"), tr("Edge"), edge_lines),
        _plot(
            tr("Mean distance to k-NN's neighbours"),
            tr("Distance"),
            [_line(reaches[:, i], n, i) for i, n in enumerate(groups)],
        ),
    )
    columns = (
        Column(tr("Dimensions"), _DIMENSIONS),
        *(Column(tr("Edge for {share}: r^(1/p)", share=s), formulas[:, i], ".2f") for i, s in enumerate(shares)),
        *(Column(tr("Edge for {share}: measured", share=s), edges[:, i], ".2f") for i, s in enumerate(shares)),
        *(Column(tr("Distance to the {group}", group=name), reaches[:, i], ".3f") for i, name in enumerate(groups)),
    )
    caption = tr(
        "{rows} rows spread evenly in a unit cube, seen from its centre; the mean of {repeats} draws.",
        rows=rows,
        repeats=repeats,
    )
    return _study("neighbourhoods", tr("Neighbourhood size against dimension"), caption, plots, columns)


def bias_and_variance(rows: int = 1000, repeats: int = 100, seed: int = 1) -> Study:
    """The error at one point of 1-NN and least squares, over many training sets spread evenly from -1 to 1.

    Args:
        rows: The rows in each made-up data set.
        repeats: How many data sets to average over.
        seed: Settles the random numbers.

    Returns:
        A `Study`, with a chart and its numbers.

    Example:
        >>> gx.bias_and_variance(rows=50, repeats=2).table.columns[0].heading
        'Dimensions'
    """
    random = _random(rows, repeats, seed)
    learners = {tr("1-NN"): resolve(f"{_NEAREST} k=1", Learner), tr("Least squares"): resolve("linear", Learner)}
    # Each with the point's place on every axis, and the true value there. At the rows' centre, a line's slopes
    # would not matter, so the linear truth is asked about elsewhere.
    truths: dict[str, tuple[Truth, float, float]] = {
        "y = exp(−8|x|²)": (lambda points, _: np.exp(-8 * (points**2).sum(axis=1)), 0.0, 1.0),
        tr("y = x₁ + noise"): (lambda points, noise: points[:, 0] + noise.normal(0, 0.3, len(points)), 0.5, 0.5),
    }
    plots, columns = [], [Column(tr("Dimensions"), _DIMENSIONS)]
    for number, (formula, (truth, place, true_value)) in enumerate(truths.items()):
        answers = np.empty((len(_DIMENSIONS), repeats, len(learners)))
        for position, repeat in np.ndindex(answers.shape[:2]):
            jobs.checkpoint((number + position / len(_DIMENSIONS)) / len(truths))
            points = random.uniform(-1, 1, (rows, int(_DIMENSIONS[position])))
            answers[position, repeat] = _answers_at_origin(
                list(learners.values()), points - place, truth(points, random)
            )
        for name, misses in zip(learners, np.moveaxis(answers - true_value, 2, 0), strict=True):
            parts = {tr("Variance"): misses.var(axis=1), tr("Squared bias"): misses.mean(axis=1) ** 2}
            lines = [_line(values, part, colour) for colour, (part, values) in enumerate(parts.items())]
            parts[tr("Mean squared error")] = total = (misses**2).mean(axis=1)
            lines.append(Line(x=_DIMENSIONS, y=total, name=tr("Mean squared error"), dashed=True))
            plots.append(_plot(f"{name}, {formula}", tr("Error at x = {place}", place=exact_number(place)), lines))
            columns += [Column(f"{name}, {formula}: {part}", values) for part, values in parts.items()]
    caption = tr(
        "{repeats} training sets of {rows} rows for each dimension. Each plot has its own scale.",
        rows=rows,
        repeats=repeats,
    )
    return _study("bias-variance", tr("Bias and variance against dimension"), caption, tuple(plots), tuple(columns))


def _answers_at_origin(learners: list[Learner], points: Floats, classes: Floats) -> Floats:
    attributes = [*(Attribute(f"x{number}") for number in range(points.shape[1])), Attribute("y", role=Role.CLASS)]
    data, origin = Dataset(attributes, [*points.T, classes]), Dataset(attributes, np.zeros((len(attributes), 1)))
    return np.array([learner.fit(data).scores(origin)[0] for learner in learners])


def _line(values: Floats, name: str, colour: int) -> Line:
    return Line(x=_DIMENSIONS, y=values, name=name, colour=colour, markers=True)


def _plot(title: str, measure: str, lines: list[Line]) -> PlotView:
    return PlotView(key="simulation", title=title, x=Axis(tr("Dimensions")), y=Axis(measure), layers=tuple(lines))


def _study(key: str, title: str, caption: str, plots: tuple[PlotView, ...], columns: tuple[Column, ...]) -> Study:
    return Study(
        PlotGrid(key=key, title=title, caption=caption, plots=plots, columns=2),
        TableView(key=f"{key}-table", title=tr("As a table"), caption=caption, columns=columns),
    )
