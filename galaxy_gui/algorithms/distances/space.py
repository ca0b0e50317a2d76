"""How far apart rows are: which attributes count, how they are scaled, and by which formula."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

import numpy as np

from galaxy_gui.algorithms.distances import kernels
from galaxy_gui.algorithms.distances.lanes import LANES, greatest, larger, least, load, smaller, spread, store
from galaxy_gui.algorithms.distances.points import Points, empty_tile
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

Distance: TypeAlias = Annotated[
    Literal["euclidean", "manhattan"],
    Option(mark("Distance"), mark("Euclidean is the straight line. Manhattan adds up the attributes' differences.")),
]
Normalize: TypeAlias = Annotated[
    bool,
    Option(mark("Scale to 0–1"), mark("Divide each number by its range, so that large units do not drown the rest.")),
]

# Squares of wider ranges would overflow.
_WIDEST = 1e140
# Gaps a task: enough to be worth another thread, and few enough to stop soon.
_LEAST_WORK, _MOST_WORK = 4_000_000, 200_000_000
_CACHED_CELLS = 1 << 15
_WEKA_DISTANCES = {f"{name.title()}Distance": name for name in ("euclidean", "manhattan", "chebyshev")}


def weka_distance(text: str) -> dict[str, object]:
    """Options from WEKA's name for a distance, which may come wrapped in that of a neighbour search."""
    words = [word.rpartition(".")[2] for word in text.replace('"', " ").replace("\\", " ").split()]
    if not words or not set(words) <= {*_WEKA_DISTANCES, "LinearNNSearch", "KDTree", "-A", "-D", "-R", "first-last"}:
        raise ValueError(text)
    distance = next((_WEKA_DISTANCES[word] for word in words if word in _WEKA_DISTANCES), "euclidean")
    return {"distance": distance, "normalize": "-D" not in words}


@stored("distance-space")
@dataclass(frozen=True, kw_only=True, eq=False)
class Space:
    """`lows` and `highs` are the training rows' ranges. Labels differ by 0 or 1."""

    names: tuple[str, ...]
    is_label: Mask
    lows: Floats
    highs: Floats
    euclidean: bool
    scaled: bool
    chebyshev: bool = False

    def __post_init__(self) -> None:
        shapes = {np.shape(part) for part in (self.is_label, self.lows, self.highs)}
        if not self.names or shapes != {(len(self.names),)} or self.is_label.dtype != bool:
            raise ValueError("a space with no attributes, or with parts of different lengths")

    @classmethod
    def fitted(cls, data: Dataset, names: tuple[str, ...], distance: str, scaled: bool) -> tuple["Space", Points]:
        """The space of these rows, and the rows in it."""
        points = Points.read(data, names)
        lows, highs = np.empty((2, len(names)))
        _find_ends(points.blocks, lows, highs)
        lows, highs = np.nan_to_num(lows), np.nan_to_num(highs)
        half_ranges = highs / 2 - lows / 2
        if half_ranges.max(initial=0) > (np.finfo(float).max / 2 if scaled else _WIDEST):
            name = names[half_ranges.argmax()]
            raise DataError(tr("The values of “{name}” lie too far apart to measure distances by.", name=name))
        is_label = data.schema.coded[data.schema.derived(Schema.positions, names)]
        space = cls(
            names=names,
            is_label=is_label,
            lows=lows,
            highs=highs,
            euclidean=distance == "euclidean",
            scaled=scaled,
            chebyshev=distance == "chebyshev",
        )
        return space, space.rescaled(points)

    def points(self, data: Dataset) -> Points:
        return self.rescaled(Points.read(data, self.names))

    def only(self, columns: Array) -> "Space":
        """The space of some of the attributes."""
        names = tuple(self.names[column] for column in columns)
        return replace(
            self, names=names, is_label=self.is_label[columns], lows=self.lows[columns], highs=self.highs[columns]
        )

    def rescaled(self, points: Points) -> Points:
        """Bring points from the data's own units into this space, in place."""
        if self.scaled:
            ranges = frozen(self.highs - self.lows, np.float64)
            _rescale(points.blocks, frozen(self.is_label, np.bool_), frozen(self.lows, np.float64), ranges)
        return points

    def original(self, matrix: Floats) -> Floats:
        """Points, one a row, in the data's own units, without the dust that scaling there and back leaves."""
        if not self.scaled:
            return matrix
        values = matrix * (self.highs - self.lows) + self.lows
        size = np.maximum(np.abs(self.lows), np.abs(self.highs)).clip(1e-200)
        unit = 10.0 ** (14 - np.ceil(np.log10(size)))
        return np.where(self.is_label, matrix, np.round(values * unit) / unit + 0.0)

    def metric(self, *sides: Points) -> kernels.DistanceMetric:
        metric = self._complete_metric
        for side in sides:
            if side.holes.any():
                kinds = np.where(side.holes & ~self.is_label, kernels.NUMBER_WITH_HOLES, metric.kinds)
                metric = metric._replace(kinds=frozen(kinds, np.uint8), plain=False)
        return metric

    @cached_property
    def _complete_metric(self) -> kernels.DistanceMetric:
        kinds = frozen(np.where(self.is_label, kernels.LABEL, kernels.NUMBER), np.uint8)
        lows, highs = (np.zeros(len(kinds)), np.ones(len(kinds))) if self.scaled else (self.lows, self.highs)
        squared, plain = bool(self.euclidean), bool(self.euclidean and not self.is_label.any())
        return kernels.DistanceMetric(
            kinds, frozen(lows, np.float64), frozen(highs, np.float64), squared, plain, bool(self.chebyshev)
        )

    def from_sums(self, sums: Floats) -> Floats:
        return np.sqrt(sums) if self.euclidean else sums

    def totals(self, points: Points, others: Points, groups: Array, count: int, weights: Floats) -> Floats:
        """The weighted sum of distances from each point to each group of the others, indexed [group, point]."""
        out, metric = np.zeros((count, len(points.blocks) * LANES)), self.metric(points, others)
        codes, factors = frozen(groups, np.int32), frozen(weights, np.float64)
        _by_blocks(
            points,
            len(others),
            lambda a, b: kernels.add_distances(
                points.blocks, a, b, others.blocks, codes, factors, metric, empty_tile(), out
            ),
        )
        return out[:, : len(points)]

    def distances(self, points: Points, others: Points) -> Floats:
        """Indexed [other, point]."""
        return self.totals(points, others, np.arange(len(others)), len(others), np.ones(len(others)))

    def gaps(self, points: Points, others: Points, column: int) -> Floats:
        """What one attribute adds to `distances`, before any squaring."""
        part = np.array([column])
        return self.only(part).distances(points.only(part), others.only(part))

    def nearest(self, points: Points, centres: Points) -> tuple[Codes, Floats]:
        """Each point's nearest centre, the first on a tie, and its distance."""
        tracker = NearestCentres(self, points)
        return tracker.assign(centres), tracker.verdicts.distances[: len(points)]


class NearestCentres:
    """Assigns the same points again and again, passing over those that the centres' moves cannot have changed."""

    def __init__(self, space: Space, points: Points) -> None:
        self._space, self._points, self._metric = space, points, space.metric(points)
        self._centres: Points | None = None
        self.verdicts = _verdicts(len(points.blocks) * LANES)

    def assign(self, centres: Points) -> Codes:
        """There are as many centres each time, with nothing missing. The answer is overwritten by the next call."""
        blocks, count = self._points.blocks, len(centres)
        # A lead can shrink by no more than the two longest moves.
        shrink = (
            0.0
            if self._centres is None
            else np.sort(self._space.distances(centres, self._centres).diagonal())[-2:].sum()
        )

        # The first call measures whole blocks, and it may be the only one.
        source = np.empty((0, 0)) if self._centres is None else self._points.by_row

        def run(first: int, last: int) -> None:
            tray = kernels.PendingBatch(
                source, np.empty(LANES, np.int64), np.zeros((1, *blocks.shape[1:])), _verdicts(LANES)
            )
            kernels.find_nearest(
                blocks, first, last, centres.blocks, count, self._metric, shrink * kernels.TIED, self.verdicts, tray
            )

        _by_blocks(self._points, count, run)
        self._centres = centres
        return self.verdicts.nearest[: len(self._points)]


def _verdicts(count: int) -> kernels.Assignments:
    return kernels.Assignments(np.zeros(count, np.int32), np.empty(count), np.zeros(count))


def _by_blocks(points: Points, others: int, run: Callable[[int, int], None]) -> None:
    work = points.blocks.size * others
    tasks = min(work // _LEAST_WORK, max(2 * WORKERS, work // _MOST_WORK))
    if tasks < 2:
        jobs.checkpoint()
        run(0, len(points.blocks))
    else:
        parallel_map(
            lambda part: run(part.start, part.stop), blocks(len(points.blocks), -(-len(points.blocks) // tasks))
        )


@kernel
def _find_ends(blocks: Floats, lows: Floats, highs: Floats) -> None:
    """Both are 0 for an attribute with no value."""
    width = len(lows)
    # A stretch of blocks stays in the cache while each of its attributes is read.
    stretch = max(_CACHED_CELLS // (width * LANES), 8)
    for column in range(width):
        lows[column], highs[column] = np.inf, -np.inf
    for first in range(0, len(blocks), stretch):
        for column in range(width):
            low, high = spread(lows[column]), spread(highs[column])
            for block in range(first, min(first + stretch, len(blocks))):
                values = load(blocks, (block * width + column) * LANES)
                low, high = smaller(values, low), larger(values, high)
            lows[column], highs[column] = least(low), greatest(high)
    for column in range(width):
        if lows[column] > highs[column]:
            lows[column] = highs[column] = 0.0


@kernel
def _rescale(blocks: Floats, is_label: Mask, lows: Floats, ranges: Floats) -> None:
    for block in range(len(blocks)):
        for column in range(len(lows)):
            if not is_label[column]:
                position = (block * len(lows) + column) * LANES
                values = load(blocks, position)
                if ranges[column] > 0:
                    store(blocks, position, (values - lows[column]) / ranges[column])
                else:
                    # A constant attribute tells no rows apart, so every known value of it becomes 0.
                    store(blocks, position, smaller(0.0, larger(0.0, values)) + 0.0)
