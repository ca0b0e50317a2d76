"""Where the centres begin."""

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpace, TrainingPoints
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.wording import listed


def random_rows(training: TrainingPoints, count: int, random: JavaRandom) -> Floats:
    """Different rows, drawn as WEKA draws them."""
    order, taken = np.arange(len(training)), {}
    for last in range(len(training) - 1, -1, -1):
        jobs.checkpoint()
        drawn = random.next_int(last + 1)
        point = training.points.matrix(order[drawn])
        taken[point.tobytes()] = point
        order[drawn] = order[last]
        if len(taken) == count:
            break
    return np.array(list(taken.values()))


def distant_rows(training: TrainingPoints, count: int, random: JavaRandom, farthest: bool) -> Floats:
    """A random row, and then each time the farthest from those so far, or else one drawn by that distance.

    The second is WEKA's k-means++, which does not square the distances.
    """
    points, chosen, gaps = training.points, [random.next_int(len(training))], np.full(len(training), np.inf)
    while len(chosen) < count:
        with jobs.stage(len(chosen) / count, (len(chosen) + 1) / count):
            gaps = np.minimum(gaps, training.space.distances(points, points.take(np.array(chosen[-1:])))[0])
        if not (reached := np.cumsum(gaps))[-1]:
            break
        drawn = gaps.argmax() if farthest else reached[:-1].searchsorted(random.doubles(1)[0] * reached[-1], "right")
        chosen.append(int(drawn))
    return points.matrix(np.array(chosen))


def spread_rows(training: TrainingPoints, count: int, randoms: list[np.random.Generator]) -> Floats:
    """Greedy k-means++: of a few rows drawn by their squared distance from the centres so far, the most useful.

    There is a start for each generator. They go in step, and so share each pass over the rows.
    """
    points, trials, starts = training.points, 2 + int(np.log(count)), np.arange(len(randoms))
    chosen: list[Rows] = []
    errors, chances = np.full((len(starts), len(training)), np.inf), np.tile(training.weights, (len(starts), 1))
    while len(chosen) < count and (reached := np.cumsum(chances, axis=1))[:, -1].all():
        candidates = np.array(
            [
                line[:-1].searchsorted(random.random(trials if chosen else 1) * line[-1], side="right")
                for line, random in zip(reached, randoms, strict=True)
            ]
        )
        with jobs.stage(len(chosen) / count, (len(chosen) + 1) / count):
            tried = training.space.distances(points, points.take(candidates.ravel())).reshape(*candidates.shape, -1)
        np.minimum(np.square(tried, out=tried), errors[:, np.newaxis], out=tried)
        best = np.einsum("sij,j->si", tried, training.weights).argmin(axis=1)
        chosen.append(candidates[starts, best])
        errors = tried[starts, best]
        chances = errors * training.weights
    return points.matrix(np.transpose(chosen))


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


def typed_points(cells: tuple[tuple[str, ...], ...], ground: ImputedSpace) -> Floats:
    return ground.points(typed_rows(cells, ground.schema)).matrix()
