"""Where the centres begin."""

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud, Ground
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.java_random import JavaRandom
from galaxy_gui.core.matching import matched
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.wording import listed


def random_rows(cloud: Cloud, count: int, random: JavaRandom) -> Floats:
    """Different rows, drawn as WEKA draws them."""
    order, taken = np.arange(len(cloud)), {}
    for last in range(len(cloud) - 1, -1, -1):
        jobs.checkpoint()
        drawn = random.next_int(last + 1)
        point = cloud.points.matrix(order[drawn])
        taken[point.tobytes()] = point
        order[drawn] = order[last]
        if len(taken) == count:
            break
    return np.array(list(taken.values()))


def spread_rows(cloud: Cloud, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few rows drawn by their squared distance from the centres so far, the most useful."""
    points, trials = cloud.points, 2 + int(np.log(count))
    chosen: list[int] = []
    errors, chances = np.full(len(cloud), np.inf), cloud.weights
    while len(chosen) < count and (reached := np.cumsum(chances))[-1] > 0:
        draws = random.random(trials if chosen else 1) * reached[-1]
        candidates = np.searchsorted(reached[:-1], draws, side="right")
        with jobs.stage(len(chosen) / count, (len(chosen) + 1) / count):
            tried = np.minimum(np.square(cloud.space.distances(points, points.take(candidates))), errors)
        best = np.einsum("ij,j->i", tried, cloud.weights).argmin()
        chosen.append(candidates[best])
        errors, chances = tried[best], tried[best] * cloud.weights
    return points.matrix(np.array(chosen))


def typed_rows(cells: tuple[tuple[str, ...], ...], schema: Schema) -> Dataset:
    """Centres as the user wrote them: a value for each input, in the data's own units."""
    if any(len(centre) != len(schema) for centre in cells):
        message = tr(
            "Each of the centres needs {count} values, for {names}. Put commas between values, and semicolons "
            "between centres.",
            count=len(schema),
            names=listed(schema.names),
        )
        raise SpecError(message)
    columns = []
    for attribute, texts in zip(schema, zip(*cells, strict=True), strict=True):
        # With a text that can always be read, `matched` leaves the others missing instead of refusing them all.
        readable = "1970-01-01" if attribute.kind is Kind.DATE else "0"
        written = Dataset([Attribute(attribute.name, Kind.TEXT, (*texts, readable))], [np.arange(len(texts) + 1)])
        read = matched(written, Schema((attribute,)), frozenset())
        if (unread := (read.missing(0) | np.isinf(read.column(0)))[:-1]).any():
            message = tr(
                "One of the centres has “{text}”, which is no value of “{name}”.",
                text=texts[unread.argmax()],
                name=attribute.name,
            )
            raise SpecError(message)
        columns.append(read.column(0)[:-1])
    return Dataset(schema, columns)


def typed_points(cells: tuple[tuple[str, ...], ...], ground: Ground) -> Floats:
    return ground.points(typed_rows(cells, ground.schema)).matrix()
