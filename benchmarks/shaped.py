"""Data of awkward shapes. In each, the class depends on the first inputs."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role


def _labels(name: str, count: int, role: Role = Role.INPUT) -> Attribute:
    return Attribute(name, Kind.NOMINAL, tuple(f"{name}{number}" for number in range(count)), role)


def _table(name: str, columns: Iterable[Array], classes: Array, *more: tuple[Attribute, Array]) -> Dataset:
    numbers = [(Attribute(f"x{number}"), column) for number, column in enumerate(columns)]
    target = _labels("class", int(classes.max()) + 1, Role.CLASS)
    return Dataset.of([*numbers, *more, (target, classes)], name=f"{name}-{len(classes)}")


def _blobs(rows: int, width: int, class_count: int = 3) -> tuple[Array, Array]:
    """Columns with 4 decimals, of which ten have a mean for each class."""
    random = np.random.default_rng(0)
    classes, columns = random.integers(class_count, size=rows), random.normal(size=(width, rows))
    columns[:10] += random.normal(size=(min(width, 10), class_count))[:, classes]
    return columns.round(4), classes


@cache
def plain(rows: int, width: int = 20) -> Dataset:
    return _table(f"plain-{width}", *_blobs(rows, width))


def noisy(rows: int) -> Dataset:
    """24 columns and 4 classes. A fifth of the rows have a class drawn at random."""
    random, (columns, classes) = np.random.default_rng(1), _blobs(rows, 24, 4)
    return _table("noisy", columns, np.where(random.random(rows) < 0.2, random.integers(4, size=rows), classes))


@cache
def many_labels(rows: int) -> Dataset:
    """One input has 10,000 labels, and settles the class of half the rows."""
    random, (columns, classes) = np.random.default_rng(1), _blobs(rows, 5)
    codes = random.integers(10_000, size=rows)
    classes = np.where(random.random(rows) < 0.5, codes % 3, classes)
    return _table("labels", columns, classes, (_labels("shop", 10_000), codes))


@cache
def many_classes(rows: int) -> Dataset:
    return _table("classes", *_blobs(rows, 20, 100))


@cache
def gappy(rows: int) -> Dataset:
    """30% of the inputs' values are missing."""
    columns, classes = _blobs(rows, 20)
    return _table("gappy", np.where(np.random.default_rng(1).random(columns.shape) < 0.3, np.nan, columns), classes)


@cache
def duplicated(rows: int) -> Dataset:
    """Copies of 100 rows, a tenth of them with another class."""
    random, (columns, classes) = np.random.default_rng(1), _blobs(100, 20)
    picked = random.integers(100, size=rows)
    return _table("copies", columns[:, picked], (classes[picked] + (random.random(rows) < 0.1)) % 3)


@cache
def mixed(rows: int, numbers: int, labels: int, classes: int, gaps: float = 0.0, seed: int = 0) -> Dataset:
    """Noisy rows of related numbers and of labels. The class is not linear in them. With 0 `classes` it is a number."""
    random, count = np.random.default_rng(seed), max(classes, 1)
    hidden = random.normal(size=(6, rows))
    features = np.vstack([hidden, hidden[:3] * hidden[3:], hidden[:2] > 0.5])
    scores = random.normal(size=(count, len(features))) @ features + random.normal(size=(count, rows))
    mixing = random.normal(size=(numbers + labels, 6)) * (random.random((numbers + labels, 6)) < 0.3)
    values = mixing @ hidden + 0.5 * random.normal(size=(numbers + labels, rows))
    is_gap = random.random(values.shape) < gaps
    pairs = [
        (Attribute(f"x{at}"), np.where(is_gap[at], np.nan, (10 + 3 * values[at]).round(1 + at % 3)))
        for at in range(numbers)
    ]
    for at in range(numbers, numbers + labels):
        codes = np.digitize(values[at], np.quantile(values[at], np.sort(random.random(1 + at % 5))))
        pairs.append((_labels(f"c{at}-", 2 + at % 5), np.where(is_gap[at], -1, codes)))
    target = _labels("class", classes, Role.CLASS) if classes else Attribute("y", role=Role.CLASS)
    answers = scores.argmax(axis=0) if classes else scores[0].round(3)
    return Dataset.of([*pairs, (target, answers)], name=f"mixed-{rows}-{numbers}-{labels}-{classes}-{gaps}-{seed}")
