"""Write resources/samples: `python packaging/make_samples.py [FOLDER]`.

FOLDER holds the classic data sets. By default it is where Debian's weka package puts them.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from galaxy_gui import formats
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role
from galaxy_gui.formats.samples import COURSE, samples


def labels(name: str, cells: str, order: str = "", role: Role = Role.INPUT) -> Pair:
    known = tuple(order.split() or dict.fromkeys(cells.split()))
    return Attribute(name, Kind.NOMINAL, known, role), np.array([known.index(cell) for cell in cells.split()])


def numbers(name: str, values: Sequence[float] | Array) -> Pair:
    return Attribute(name), np.array(values)


def gate(outputs: str) -> list[Pair]:
    return [numbers("x1", [0, 0, 1, 1]), numbers("x2", [0, 1, 0, 1]), labels("y", outputs, "0 1", Role.CLASS)]


def two_clouds() -> list[Pair]:
    # The stream of RandomState is fixed for good, unlike that of default_rng.
    points = np.random.RandomState(1).normal(size=(200, 2)) + np.repeat([[1.0, 0.0], [-0.3, 1.3]], 100, axis=0)
    x, y = points.round(2).T
    return [numbers("x", x), numbers("y", y), labels("class", "blue " * 100 + "orange " * 100, role=Role.CLASS)]


def course_tables() -> dict[str, list[Pair]]:
    baskets = ("CD", "ABC", "D", "ACD", "ABC")
    return {
        "play-tennis": [
            labels("Day", "D1 D2 D3 D4 D5 D6 D7", role=Role.IDENTIFIER),
            labels("Outlook", "sunny sunny overcast overcast sunny rain rain"),
            labels("Temperature", "hot hot hot hot hot mild mild"),
            labels("Humidity", "high high high normal low high normal"),
            labels("PlayTennis", "NO NO YES YES YES NO NO", "YES NO", Role.CLASS),
        ],
        "students": [
            labels("Uczeń", "A B C D E F", role=Role.IDENTIFIER),
            labels("Matematyka", "4 4 3 5 4 3", "3 4 5"),
            labels("Biologia", "4 5 4 3 4 5", "3 4 5"),
            labels("Polski", "5 4 4 5 4 3", "3 4 5"),
            labels("Decyzja", "TAK TAK NIE NIE NIE NIE", role=Role.CLASS),
        ],
        "knn-points": [numbers("x", [1, 2, 4, 6, 8, 12]), labels("class", "YES NO YES NO NO NO", role=Role.CLASS)],
        "kmeans-points": [
            labels("Point", "A B C D E F G", role=Role.IDENTIFIER),
            numbers("x", [0, 0, 2, 2, 4, 5, 6]),
            numbers("y", [0, 1, 2, 3, 4, 5, 6]),
        ],
        "baskets": [labels(item, " ".join(str(int(item in each)) for each in baskets), "0 1") for item in "ABCD"],
        "temperatures": [
            numbers(name, [-3, 10.2, 14.9, 15, 25.5, 29.9, 30]) for name in ("measured", "rounded", "band")
        ],
        "screening": [labels("patient", "healthy " * 99 + "ill", role=Role.CLASS)],
        "two-points": [*map(numbers, "xyz", ([0, 3], [-2, 2], [6, 5])), labels("class", "A B", role=Role.CLASS)],
        "neuron": [
            *map(numbers, ("x1", "x2", "x3"), ([8, 1], [-2, 0], [1, 2])),
            (Attribute("y", role=Role.CLASS), np.array([3, 0])),
        ],
        "and": gate("0 0 0 1"),
        "or": gate("0 1 1 1"),
        "xor": gate("0 1 1 0"),
        "two-clouds": two_clouds(),
    }


def main(folder: str = "/usr/share/doc/weka/examples") -> None:
    course = course_tables()
    for sample in samples():
        if sample.group == COURSE:
            data = Dataset.of(course[sample.name], name=sample.name)
        else:
            data = formats.read(Path(folder) / f"{sample.name}.arff").data
        formats.write(data, sample.path)


if __name__ == "__main__":
    main(*sys.argv[1:])
