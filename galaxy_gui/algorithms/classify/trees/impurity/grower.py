"""Runs the kernels: gives them the rows and room, and makes a `Tree` of what they grew."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import quicksort_order
from galaxy_gui.algorithms.classify.trees.builder import check_room
from galaxy_gui.algorithms.classify.trees.impurity import layout
from galaxy_gui.algorithms.classify.trees.impurity.growing import grow
from galaxy_gui.algorithms.classify.trees.impurity.layout import SQUARES, SUM, WEIGHT, Growth, Node, Rules, Sample
from galaxy_gui.algorithms.classify.trees.impurity.scoring import SUMS
from galaxy_gui.algorithms.classify.trees.impurity.sorting import KEYS
from galaxy_gui.algorithms.classify.trees.impurity.tallies import fill_xlnx
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, RADIX_BITS
from galaxy_gui.algorithms.classify.trees.training import input_positions, ranked_rows
from galaxy_gui.algorithms.classify.trees.tree import Tree, single_labels
from galaxy_gui.algorithms.encoding import number_scaling
from galaxy_gui.core.data.arrays import Array, Codes, Floats, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.sampling.java_random import JavaRandom

_MOST_CELLS = 1 << 16
_FIRST_TALLY_CELLS = 1 << 24
# WEKA's sums of raw squares serve for a numeric class whose deviation is within these bounds, and not lost in its mean.
_LEAST_DEVIATION, _GREATEST_DEVIATION, _GREATEST_OFFSET = 1e-2, 1e100, 1e5
_EXACT_SUMS = 2.0**53
_NO_DEPTH = 1 << 62


@dataclass(frozen=True, kw_only=True)
class Style:
    """What decides a tree besides its rows. `missing` and `order` are constants of `layout`."""

    missing: int
    order: int = layout.ANY_ORDER
    tried: int = 0
    max_depth: int | None = None
    min_leaf: float = 0.0
    min_variance: float = 0.0
    random_ties: bool = False


class Grown(NamedTuple):
    """One tree's part of the arrays of `Growth`."""

    nodes: Codes
    tallies: Floats
    shares: Floats
    gains: Floats


class Grower:
    """Grows trees in one style on the rows of `data`, each of which has a class. Threads may share it."""

    def __init__(self, data: Dataset, style: Style, most_weight: float | None = None) -> None:
        """With `most_weight`, each tree will have whole weights of its own that add up to no more."""
        self.schema, self.style, self._weights = data.schema, style, data.weights
        self._ranked, lines = ranked_rows(data)
        columns, classes = self._ranked.columns, len(data.schema.target.labels)
        self._centre, self._scale = (0.0, 1.0) if classes else class_scaling(data.target, self._weights)
        targets = frozen((data.target - self._centre) / self._scale, np.float64)
        total = most_weight or float(self._weights.sum())
        is_whole = most_weight is not None or _are_whole(self._weights)
        sums_are_exact = is_whole and (classes or (_are_whole(targets) and total * (targets**2).max() < _EXACT_SUMS))
        order = layout.ANY_ORDER if sums_are_exact and self._ranked.is_complete else style.order
        self._rules = Rules(
            min(style.tried, len(columns)),
            _NO_DEPTH if style.max_depth is None else style.max_depth,
            float(style.min_leaf),
            float(style.min_variance),
            style.missing,
            order,
            style.random_ties,
        )
        self._sample = Sample(
            self._ranked.ranks,
            columns["distinct"].copy(),
            columns["numeric"].copy(),
            lines,
            targets,
            classes,
            _xlnx_table(int(min(total, 16 * len(data))).bit_length() if classes else 0),
            self._root_places(lines) if order == layout.ROOT_SORT else np.empty((0, 0), np.uint32),
        )
        self._labels = int(columns["distinct"][~columns["numeric"]].max(initial=0))

    def _root_places(self, lines: Array) -> Array:
        """Where each row stands when all are sorted by each numeric column."""
        places, rows = np.empty((len(self._ranked.columns), len(lines)), np.uint32), np.arange(len(lines))
        for column in np.flatnonzero(self._ranked.columns["numeric"]):
            places[column][quicksort_order(self._ranked.ranks[column][lines])] = rows
        return places

    def grow(self, weights: Floats | None = None, random: JavaRandom | None = None) -> Grown:
        """One tree, on the rows that have weight."""
        weights = self._weights if weights is None else weights
        rows = (weights > 0).nonzero()[0]
        width, ways = self._sample.classes or 3, min(self._labels, len(rows)) + 3
        node = self._node_room(len(rows), width, ways)
        nodes, stack = min(2 * len(rows), _FIRST_TALLY_CELLS // width) + ways, 2 * len(rows)
        while True:
            growth = self._growth_room(nodes, stack, width, ways, random or JavaRandom(0))
            growth.rows[: len(rows)], growth.weights[: len(rows)] = rows, weights[rows]
            count = grow(self._sample, node, growth, self._rules, len(rows))
            checkpoint()
            if count != layout.NO_ROOM:
                parts = (growth.nodes, growth.tallies, growth.node_shares)
                return Grown._make([*(part[:count].copy() for part in parts), growth.gains])
            check_room(nodes, width)
            nodes, stack = 2 * nodes, 4 * stack
            memory.require(stack * 12)

    def _node_room(self, count: int, width: int, ways: int) -> Node:
        return Node(
            rows=np.empty(count, np.uint32),
            lines=np.empty(count, np.uint32),
            weights=np.empty(count),
            targets=np.empty(0 if self._sample.classes else count),
            kinds=np.empty(count, np.uint16),
            kind_of_class=np.empty(width, np.uint16),
            every_kind=np.arange(width, dtype=np.uint16),
            order=np.empty(count, np.int64),
            entries=np.empty(count + 1, np.int64),
            spare=np.empty(count, np.int64),
            places=np.empty((2, count + 1), np.uint32),
            keys=np.empty(KEYS, np.int32),
            digits=np.empty(1 << RADIX_BITS, np.uint32),
            costs=np.empty(count + 2),
            cells=np.empty(min(count, _MOST_CELLS)),
            sums=np.empty((SUMS, width + 1)),
            table=np.empty((ways, width)),
            labels=np.empty(ways, np.int64),
            tests=np.zeros(2, layout.TEST),
            stop=stop_flag(),
        )

    def _growth_room(self, nodes: int, stack: int, width: int, ways: int, random: JavaRandom) -> Growth:
        columns = len(self._sample.sizes)
        return Growth(
            nodes=np.empty((nodes, layout.MISSING + 1), np.int32),
            tallies=np.empty((nodes, width)),
            node_shares=np.empty(nodes),
            gains=np.zeros((columns, 2)),
            pending=np.empty(nodes + 1, layout.PENDING),
            rows=np.empty(stack, np.uint32),
            weights=np.empty(stack),
            columns=np.arange(columns),
            random=random.state.copy(),
            labels=np.empty(ways, np.int64),
            shares=np.empty(ways),
            branch_weights=np.empty(ways),
            ways_of_labels=np.empty(self._labels + 1, np.int64),
            ends=np.empty(ways + 1, np.int64),
        )

    def trees(self, grown: Sequence[Grown]) -> Tree:
        """All of them, end to end. A cut is halfway between two values."""
        nodes, tallies, shares, _ = grown[0] if len(grown) == 1 else map(np.concatenate, zip(*grown, strict=True))
        sizes, sample = np.array([len(each.nodes) for each in grown]), self._sample
        parents, branches, columns, lows, highs, missing = nodes.T.copy()
        parents += np.repeat(np.cumsum(sizes) - sizes, sizes) * (parents != NONE)
        is_strict, is_cut = self.style.missing == layout.IN_PARTS, np.append(sample.numeric, False)[columns]
        thresholds, cuts = np.full(len(nodes), np.nan), np.flatnonzero(is_cut)
        thresholds[cuts] = self._midpoints(columns[cuts], lows[cuts], highs[cuts], is_strict)
        parts = {"shares": shares} if is_strict else {"missing": missing}
        if not is_strict and self._labels:
            labels = np.where(lows == np.append(sample.sizes, 0)[columns], self._labels, lows)
            parts |= single_labels(np.where(is_cut | (columns == NONE), NONE, labels), self._labels)
        if not sample.classes:
            parts["values"] = self._centre + self._scale * (tallies[:, [SUM]] / tallies[:, [WEIGHT]])
            tallies = tallies[:, [WEIGHT]]
        if self.style.missing == layout.BETTER_SIDE:
            _side_with_larger(missing, parents, branches, tallies.sum(axis=1))
        attributes = np.append(self.schema.derived(input_positions), NONE).astype(np.int32)[columns]
        return Tree(parents, branches, attributes, thresholds, tallies, strict=is_strict, **parts)

    def _midpoints(self, columns: Codes, lows: Codes, highs: Codes, is_strict: bool) -> Floats:
        values, starts = self._ranked.values, self._ranked.columns["offset"][columns]
        low = values[starts + lows]
        high = np.where(highs == self._sample.sizes[columns], np.inf, values.take(starts + highs, mode="clip"))
        return midpoints(low, high, is_strict)

    def recorded(self, grown: Grown) -> Tree:
        """One tree, with its `record`."""
        tree = self.trees([grown])
        if tree.values is None:
            errors = tree.weights - tree.counts.max(axis=1)
        else:
            errors = grown.tallies[:, SQUARES] / tree.weights - (grown.tallies[:, SUM] / tree.weights) ** 2
        return replace(tree, record=np.column_stack([tree.weights, np.maximum(errors, 0) * self._scale**2]))

    def gains(self, grown: Sequence[Grown]) -> Floats:
        """`Growth.gains`, summed over the trees, in two lines with an entry for each of the schema's attributes."""
        gains = np.zeros((2, len(self.schema)))
        gains[:, self.schema.derived(input_positions)] = np.maximum(np.sum([each.gains for each in grown], axis=0).T, 0)
        gains[1] *= self._scale**2
        return gains


def class_scaling(targets: Floats, weights: Floats) -> tuple[float, float]:
    """The centre and the unit in which to sum a numeric class: 0 and 1, as in WEKA, wherever that serves."""
    shares = weights / weights.sum()
    mean = shares @ targets
    deviation = math.sqrt(shares @ (targets - mean) ** 2)
    if _LEAST_DEVIATION < deviation < _GREATEST_DEVIATION and abs(mean) < _GREATEST_OFFSET * deviation:
        return 0.0, 1.0
    mean, _, deviation = number_scaling(targets, weights, "standard")
    return mean, deviation or 1.0


def midpoints(low: Floats, high: Floats, is_strict: bool) -> Floats:
    """Thresholds that part these values. Neighbouring ones have nothing between them."""
    middle = low / 2 + high / 2
    if is_strict:
        return np.where(middle > low, middle, high)
    return np.where((middle == high) & (high < np.inf), low, middle)


def _side_with_larger(missing: Codes, parents: Codes, branches: Codes, weights: Floats) -> None:
    """Where no training row missed a test's value, let missing values take its larger branch."""
    firsts = np.flatnonzero((branches == 0) & (missing[parents] == NONE))
    missing[parents[firsts]] = 2 * weights[firsts] <= weights[parents[firsts]]


def _are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


@lru_cache(maxsize=4)
def _xlnx_table(bits: int) -> Floats:
    table = np.zeros(1 << bits)
    fill_xlnx(table)
    return table
