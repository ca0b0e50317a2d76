"""Points in a plane, made up to show what a learner can and cannot do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError, suggestion
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.schema import Attribute, Kind, Role

# The first colours of the class palette. These are data, so they are not translated.
CLASS_NAMES = ("blue", "orange", "green", "pink")
MAX_ROWS = 1_000_000
_CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


@dataclass(frozen=True)
class Shape:
    """`draw` gives noiseless points in the unit square, and their classes; or no classes, if y is to be predicted."""

    title: str
    draw: Callable[[int, np.random.Generator], tuple[Floats, Array | None]]
    noise: float


def _gate(*outputs: int) -> Callable[[int, np.random.Generator], tuple[Floats, Array]]:
    return lambda rows, _: (_CORNERS[np.arange(rows) % 4], np.array(outputs)[np.arange(rows) % 4])


def _clouds(rows: int, random: np.random.Generator) -> tuple[Floats, Array]:
    classes = np.arange(rows) % 2
    return np.array([[0.65, 0.35], [0.35, 0.65]])[classes], classes


def _rings(rows: int, random: np.random.Generator) -> tuple[Floats, Array]:
    classes, angles = np.arange(rows) % 2, random.uniform(0, 2 * np.pi, rows)
    return 0.5 + np.c_[np.cos(angles), np.sin(angles)] * np.array([[0.25], [0.55]])[classes], classes


def _line(rows: int, random: np.random.Generator) -> tuple[Floats, None]:
    x = random.random(rows)
    return np.c_[x, 0.15 + 0.7 * x], None


SHAPES = {
    "clouds": Shape(mark("Two clouds"), _clouds, 0.2),
    "xor": Shape(mark("XOR"), _gate(0, 1, 1, 0), 0.12),
    "and": Shape(mark("AND"), _gate(0, 0, 0, 1), 0.12),
    "or": Shape(mark("OR"), _gate(0, 1, 1, 1), 0.12),
    "rings": Shape(mark("Rings"), _rings, 0.05),
    "line": Shape(mark("Noisy line"), _line, 0.08),
}


def generate(shape: str, rows: int = 200, noise: float | None = None, seed: int = 1) -> Dataset:
    """Make up points in a plane, to show what a learner can and cannot do.

    Args:
        shape: "clouds", "xor", "and", "or", "rings" or "line".
        rows: How many points to make.
        noise: The standard deviation that is added to each point. Each shape has its own default.
        seed: Settles the random numbers.

    Returns:
        A `Dataset`.

    Example:
        >>> gx.generate("xor", rows=40).schema.names
        ('x', 'y', 'class')
    """
    if shape not in SHAPES:
        raise SpecError(tr("There is no shape named “{name}”.", name=shape) + suggestion(shape, SHAPES))
    spread = SHAPES[shape].noise if noise is None else noise
    if not (1 <= rows <= MAX_ROWS and 0 <= spread < np.inf and seed >= 0):
        raise SpecError(tr("A shape takes 1 to {limit} rows, and a noise and a seed of 0 or more.", limit=MAX_ROWS))
    random = np.random.default_rng(seed)
    points, classes = SHAPES[shape].draw(rows, random)
    moved = (0, 1) if classes is None else (1, 1)
    return plane_data(points + random.normal(0, spread, points.shape) * moved, classes, shape)


def plane_data(points: Floats, classes: Array | None, name: str) -> Dataset:
    """Without classes, y is the thing to predict."""
    x, y = points.round(3).T
    if classes is None:
        return Dataset([Attribute("x"), Attribute("y", role=Role.CLASS)], [x, y], name=name)
    target = Attribute("class", Kind.NOMINAL, CLASS_NAMES[: int(classes.max(initial=0)) + 1], Role.CLASS)
    return Dataset([Attribute("x"), Attribute("y"), target], [x, y, classes], name=name)
