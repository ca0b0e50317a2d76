"""k-NN's answers for a fold's test rows with any subset of the inputs, by a plain scan that builds no index."""

import numpy as np

from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours, NeighbourModel
from galaxy_gui.algorithms.classify.knn.widening import widened_spaces
from galaxy_gui.algorithms.distances.kernels import NUMBER, TIED, ZERO, DistanceMetric, with_gaps
from galaxy_gui.algorithms.distances.lanes import LANES, at_most, load, lowest_bit, spread, store
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.dataset import Dataset


class NeighbourFold:
    """For a learner whose inputs are scaled, whose votes are equal, and whose k is given."""

    def __init__(self, learner: NearestNeighbours, train: Dataset, test: Dataset) -> None:
        model = learner.fit(train)
        assert isinstance(model, NeighbourModel)
        rows, names = model.rows, model.input_names
        space = Space.fitted(rows, names, learner.distance, scaled=True)[0]
        known, asked = Points.read(rows, names), Points.read(test, names)
        runs = list(widened_spaces(space, known, asked)) if learner.widen_ranges else [(slice(0, len(test)), space)]
        self._known, self._asked, self._metric = known.blocks, asked.blocks, space.metric(known, asked)
        # A label is taken to run from 0 to 1, which leaves its code as it is.
        ends = np.array([(each.lows, each.highs - each.lows) for _, each in runs])
        self._ends, self._stops = np.where(space.is_label, [[0], [1]], ends), np.array([run.stop for run, _ in runs])
        tied = TIED if learner.procedure == "galaxy" else 1.0
        self._ballot = min(learner.k, len(rows)), tied, rows.target.astype(np.float64), np.array(rows.weights)
        self._shape = len(test), len(rows.schema.target.labels)

    def answers(self, places: Rows) -> Array:
        metric, (count, classes) = self._metric, self._shape
        kinds, tallies = metric.kinds[places], np.zeros((count, classes or 2))
        metric = metric._replace(kinds=kinds, plain=metric.squared and bool((kinds == NUMBER).all()))
        _tally(
            self._known,
            self._asked,
            places,
            self._ends,
            self._stops,
            metric,
            *self._ballot,
            not classes,
            tallies,
            jobs.stop_flag(),
        )
        jobs.checkpoint()
        return tallies.argmax(axis=1) if classes else tallies[:, 0] / tallies[:, 1]


@kernel
def _tally(
    known: Floats, asked: Floats, places: Rows, ends: Floats, stops: Rows, metric: DistanceMetric, k: int, tied: float,
    targets: Floats, weights: Floats, is_numeric: bool, tallies: Floats, stop: Array,
) -> None:  # fmt: skip
    """Add up each class's votes, or the neighbours' numbers and their weights.

    The rows up to each of `stops` have their own `ends`: the inputs' lowest values, and their ranges.
    """
    width, sums, nearest = len(places), np.empty(len(known) * LANES), np.empty(k)
    rows, queries = np.empty((len(known), width, LANES)), np.empty((len(asked), width, LANES))
    for run in range(len(stops)):
        for column in range(width):
            place = places[column]
            low, size = ends[run, 0, place], ends[run, 1, place]
            if not run or low != ends[run - 1, 0, place] or size != ends[run - 1, 1, place]:
                _scale(known, place, low, size, rows, column)
                _scale(asked, place, low, size, queries, column)
        for query in range(stops[run - 1] if run else 0, stops[run]):
            if stop[0]:
                return
            for rank in range(k):
                nearest[rank] = np.inf
            for block in range(len(rows)):
                found = with_gaps(spread(0.0), rows, block, queries, query, ZERO, width, metric)
                store(sums, block * LANES, found)
                bits = _among(len(targets), block) & ~at_most(nearest[k - 1], found)
                while bits:
                    total, rank, bits = sums[block * LANES + lowest_bit(bits)], k - 1, bits & (bits - 1)
                    while rank and nearest[rank - 1] > total:
                        nearest[rank], rank = nearest[rank - 1], rank - 1
                    nearest[rank] = min(total, nearest[rank])
            for block in range(len(rows)):
                bits = _among(len(targets), block) & at_most(load(sums, block * LANES), nearest[k - 1] * tied)
                while bits:
                    row, bits = block * LANES + lowest_bit(bits), bits & (bits - 1)
                    tallies[query, 1 if is_numeric else int(targets[row])] += weights[row]
                    if is_numeric:
                        tallies[query, 0] += weights[row] * targets[row]


@kernel(inline="always")
def _among(count: int, block: int) -> int:
    """A bit for each of a block's lanes that holds one of so many rows."""
    return (1 << min(count - block * LANES, LANES)) - 1


@kernel
def _scale(blocks: Floats, place: int, low: float, size: float, scaled: Floats, column: int) -> None:
    for block in range(len(blocks)):
        for lane in range(LANES):
            value = blocks[block, place, lane] - low
            scaled[block, column, lane] = value / size if size > 0 else value * 0
