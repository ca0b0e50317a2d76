"""Exact neighbour search. A k-d tree over blocks of rows prunes what it can, and the rest is scanned."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.distances import kernels, searching
from galaxy_gui.algorithms.distances.lanes import LANES, greatest, larger, least, load, smaller
from galaxy_gui.algorithms.distances.points import Points, empty_tile
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows, frozen
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map

_DEEPEST = 64
_SAMPLED_PAIRS = 24
_FIRST_ROOM = 1 << 16
_LEAST_QUERIES, _MOST_QUERIES = 512, 8192


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Of some queries. Neighbour i is row `rows[i]`, found for query `queries[owners[i]]`."""

    queries: Rows
    owners: Codes
    rows: Rows
    distances: Floats

    def ordered(self, keys: Array | None = None) -> "Neighbours":
        """By query, then by any keys, then by row, so that the order owes nothing to the search."""
        if keys is None:
            order = np.argsort(self.owners.astype(np.int64) << 32 | self.rows)
        else:
            order = np.lexsort((self.rows, keys, self.owners))
        return self.where(order)

    def where(self, kept: Array) -> "Neighbours":
        return Neighbours(self.queries, self.owners[kept], self.rows[kept], self.distances[kept])


class NeighbourIndex:
    def __init__(self, space: Space, points: Points, arranged: bool = True, exact_ties: bool = False) -> None:
        """It takes over `points`. Unless they are `arranged`, in a new order, each query is measured against all.

        With `exact_ties`, distances that only rounding parts are not tied.
        """
        self.space, self._points, self.arranged = space, points, arranged
        count, metric = len(points.blocks), space.metric(points)
        self._order = np.arange(len(points))
        columns, cuts = np.zeros(count, np.int32), np.zeros(count)
        boxes = np.empty((2 * count - 1, 2, points.width if arranged else 0))
        spans = self._spans = np.zeros((len(boxes) if arranged else 0, 2), np.int64)
        if arranged:
            is_label, keys = frozen(space.is_label, np.bool_), np.empty(len(points))
            _arrange(points.blocks, is_label, self._order, keys, spans, columns, cuts, jobs.stop_flag())
            jobs.checkpoint()
            points.reorder(self._order)
            _measure_boxes(points.blocks, spans, metric.lows, metric.highs, boxes)
        self._tree = searching.Tree(
            points.blocks, len(points), boxes, columns, cuts, 1.0 if exact_ties else kernels.TIED
        )

    def rescale(self, space: Space, unscaled: Points) -> None:
        """Go over to a space with other ranges. Scaling keeps each attribute's order, so the tree stands."""
        changed = np.flatnonzero((space.lows != self.space.lows) | (space.highs != self.space.highs))
        self.space = space
        if not len(changed):
            return
        part = space.only(changed)
        points = part.rescaled(unscaled.only(changed).take(self._order))
        self._points.blocks[:, changed] = points.blocks
        if self.arranged:
            boxes, metric = np.empty((len(self._spans), 2, len(changed))), part.metric()
            _measure_boxes(points.blocks, self._spans, metric.lows, metric.highs, boxes)
            self._tree.boxes[:, :, changed] = boxes

    def first(self, found: Neighbours, k: int) -> Neighbours:
        """Of neighbours that are ordered by distance, each query's k nearest and those tied with the last."""
        last = found.distances[np.searchsorted(found.owners, np.arange(len(found.queries))) + k - 1]
        return found.where(found.distances <= last[found.owners] * self.space.from_sums(np.array(self._tree.tied)))

    def nearest(self, queries: Points, k: int, summarise: Callable[[Neighbours], Array]) -> Array:
        """What `summarise` makes of each query's k nearest rows and all those tied with the last."""
        # Equal queries are asked once, so heavy duplicates cost their many ties once too.
        firsts, which = queries.distinct()
        parts = self._search(queries, firsts, min(k, len(self._points)), np.inf, lambda n: (n.queries, summarise(n)))
        answers = np.concatenate([answer for _, answer in parts])
        slots = np.empty(len(firsts), np.int64)
        slots[which[np.concatenate([asked for asked, _ in parts])]] = np.arange(len(firsts))
        return answers[slots[which]]

    def nearest_others(self, rows: Points, k: int, summarise: Callable[[Neighbours], Array]) -> Array:
        """As `nearest`, for the index's own rows, none of which is its own neighbour."""
        k = min(k, len(rows) - 1)

        def without_own(found: Neighbours) -> tuple[Rows, Array]:
            # A row with missing values is some way from itself, so it need not be among its own nearest.
            found = found.where(found.rows != found.queries[found.owners])
            return found.queries, summarise(self.first(found.ordered(found.distances), k))

        asked, answers = zip(*self._search(rows, np.arange(len(rows)), k + 1, np.inf, without_own), strict=True)
        return np.concatenate(answers)[np.argsort(np.concatenate(asked))]

    def within(self, queries: Points, asked: Rows, radius: float, visit: Callable[[Neighbours], object]) -> None:
        """Show `visit`, a part at a time and from any thread, the rows within `radius` of the queries `asked`."""
        self._search(queries, asked, 0, (radius * radius if self.space.euclidean else radius) * kernels.TIED, visit)

    def _search(self, queries: Points, asked: Rows, k: int, limit: float, use: Callable[[Neighbours], object]) -> list:
        homes = np.empty(len(asked), np.int64)
        _find_homes(queries.blocks, frozen(asked, np.int64), self._tree.columns, self._tree.cuts, homes)
        by_home = np.argsort(homes)
        size = min(max(len(asked) // (2 * WORKERS), _LEAST_QUERIES), _MOST_QUERIES) // LANES * LANES

        def run(part: slice) -> list:
            picked = by_home[part]
            return self._search_part(queries.take(asked[picked]), asked[picked], homes[picked], k, limit, use)

        return [answer for answers in parallel_map(run, blocks(len(asked), size)) for answer in answers]

    def _search_part(
        self, queries: Points, asked: Rows, homes: Rows, k: int, limit: float, use: Callable[[Neighbours], object]
    ) -> list:
        metric = self.space.metric(queries, self._points)
        scratch = (np.empty((LANES, k)), np.empty(LANES), np.empty((_DEEPEST, 2), np.int64), empty_tile())
        answers, first, room, step = [], 0, _FIRST_ROOM, len(asked)
        while first < len(asked):
            hits = searching.Hits(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room))
            last = min(first + step, len(asked))
            done, count = searching.search(
                self._tree, queries.blocks, homes, first, last, metric, limit, *scratch, hits, jobs.stop_flag()
            )
            jobs.checkpoint(done / len(asked))
            if done > first:
                distances = self.space.from_sums(hits.sums[:count])
                rows = self._order[hits.rows[:count]]
                answers.append(use(Neighbours(asked[first:done], hits.queries[:count] - first, rows, distances)))
            elif room >= 16 * _FIRST_ROOM and step > 1:
                step = max(min(step, LANES) // 4, 1)
            else:
                room *= 4
            first = done
        return answers


@kernel
def _arrange(
    values: Floats, is_label: Mask, order: Rows, keys: Floats, spans: Rows, columns: Codes, cuts: Floats, stop: Array
) -> None:
    """Order the rows so that each node's blocks part at the median of its widest attribute. Parents come first."""
    spans[0, 1], count = len(values), 1
    for node in range(len(spans)):
        first, last = spans[node, 0], spans[node, 1]
        if last - first < 2 or stop[0]:
            continue
        middle, start, end = (first + last) // 2, first * LANES, min(last * LANES, len(order))
        column = _widest_column(values, is_label, order, start, end)
        for position in range(start, end):
            row = order[np.uint64(position)]
            value = values[np.uint64(row // LANES), np.uint64(column), row % LANES]
            keys[np.uint64(position)] = value if value == value else np.inf
        _select(keys, order, start, end, middle * LANES)
        columns[middle], cuts[middle] = column, keys[middle * LANES]
        spans[count, 0], spans[count, 1], spans[count + 1, 0], spans[count + 1, 1] = first, middle, middle, last
        count += 2


@kernel
def _widest_column(values: Floats, is_label: Mask, order: Rows, start: int, end: int) -> int:
    """By the squared gaps between some pairs of rows."""
    best, widest = 0, -1.0
    half = (end - start) // 2
    for column in range(values.shape[1]):
        total = 0.0
        for position in range(start, start + half, max(half // _SAMPLED_PAIRS, 1)):
            a, b = order[np.uint64(position)], order[np.uint64(position + half)]
            gap = values[np.uint64(a // LANES), column, a % LANES] - values[np.uint64(b // LANES), column, b % LANES]
            total += 0.0 if gap != gap else min(gap * gap, 1.0) if is_label[column] else gap * gap
        if total > widest:
            best, widest = column, total
    return best


@kernel
def _select(keys: Floats, order: Rows, start: int, end: int, wanted: int) -> None:
    """Quickselect. Rows equal to the pivot are set apart too, so that duplicates cost nothing extra."""
    state = 1
    while end - start > 1:
        state = state * 48271 % 2147483647
        pivot = keys[start + state % (end - start)]
        below = _move_ahead(keys, order, start, end, pivot)
        if wanted < below:
            end = below
        else:
            start = _move_ahead(keys, order, below, end, np.nextafter(pivot, np.inf)) if pivot < np.inf else end
            if wanted < start:
                return


@kernel
def _move_ahead(keys: Floats, order: Rows, start: int, end: int, bound: float) -> int:
    free = np.uint64(start)
    for position in range(start, end):
        here = np.uint64(position)
        key, row = keys[here], order[here]
        keys[here], order[here] = keys[free], order[free]
        keys[free], order[free] = key, row
        free += np.uint64(key < bound)
    return int(np.int64(free))


@kernel
def _measure_boxes(values: Floats, spans: Rows, lows: Floats, highs: Floats, boxes: Floats) -> None:
    for position in range(len(spans) - 1, -1, -1):
        first, last = spans[position, 0], spans[position, 1]
        middle = (first + last) // 2
        for column in range(values.shape[1]):
            if last - first > 1:
                left = 2 * ((first + middle) // 2) - (middle - first > 1)
                right = 2 * ((middle + last) // 2) - (last - middle > 1)
                boxes[2 * middle - 1, 0, column] = min(boxes[left, 0, column], boxes[right, 0, column])
                boxes[2 * middle - 1, 1, column] = max(boxes[left, 1, column], boxes[right, 1, column])
                continue
            lanes = load(values, (first * values.shape[1] + column) * LANES)
            low, high = least(smaller(lanes, np.inf)), greatest(larger(lanes, -np.inf))
            # Missing values are no nearer than any value in range, so any box in range will do for them.
            boxes[2 * first, 0, column] = low if low <= high else lows[column]
            boxes[2 * first, 1, column] = high if low <= high else highs[column]


@kernel
def _find_homes(queries: Floats, asked: Rows, columns: Codes, cuts: Floats, homes: Rows) -> None:
    for position in range(len(asked)):
        block, lane = asked[position] // LANES, asked[position] % LANES
        first, last = 0, len(cuts)
        while last - first > 1:
            middle = (first + last) // 2
            is_left = queries[block, columns[middle], lane] < cuts[middle]
            first, last = (first if is_left else middle), (middle if is_left else last)
        homes[position] = first
