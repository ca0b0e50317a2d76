"""Runs the kernels: gives them the rows and room, and makes a `Tree` of what they grew."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.quicksort import equal_orders
from galaxy_gui.algorithms.classify.trees.builder import check_room
from galaxy_gui.algorithms.classify.trees.impurity import layout
from galaxy_gui.algorithms.classify.trees.impurity.binning import binned
from galaxy_gui.algorithms.classify.trees.impurity.choosing import MOST_CELLS, SPARE_LABELS
from galaxy_gui.algorithms.classify.trees.impurity.growing import grow
from galaxy_gui.algorithms.classify.trees.impurity.layout import (
    SQUARES,
    SUM,
    WEIGHT,
    Growth,
    Rules,
    Sample,
    Scoring,
    Sorting,
)
from galaxy_gui.algorithms.classify.trees.impurity.pruning import HeldOut, prune
from galaxy_gui.algorithms.classify.trees.impurity.tallies import fill_xlnx
from galaxy_gui.algorithms.classify.trees.impurity.vectors import KEYS
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_SHIFT, NONE, RANK_SHIFT
from galaxy_gui.algorithms.classify.trees.training import input_positions, ranked_rows, tested_attributes
from galaxy_gui.algorithms.classify.trees.tree import Tree, majority, single_labels
from galaxy_gui.algorithms.encoding import number_scaling
from galaxy_gui.core.data.arrays import Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.sampling.java_random import JavaRandom

_FIRST_TALLY_CELLS = 1 << 24
# WEKA's sums of raw squares serve for a numeric class whose deviation is within these bounds, and not lost in its mean.
_LEAST_DEVIATION, _GREATEST_DEVIATION, _GREATEST_OFFSET = 1e-2, 1e100, 1e5
_EXACT_SUMS = 2.0**53
# Many trees on a table that outgrows the processor's cache are worth a copy by rows, unless rows are long.
_CACHE_BYTES, _MOST_TURNED = 1 << 18, 128
_ALL = slice(None)


class Grown(NamedTuple):
    """Trees end to end. `gains` and `decreases` are as in a `Forest`."""

    trees: Tree
    gains: Floats
    decreases: Floats


class Grower:
    """Grows trees by one set of rules on the rows of `data`, each of which has a class. Threads may share it."""

    def __init__(
        self, data: Dataset, rules: Rules, most_weight: float | None = None, order: Rows | slice = _ALL
    ) -> None:
        """With `most_weight`, each tree will have whole weights of its own that add up to no more.

        The rows are taken in this `order`.
        """
        ranked, lines = ranked_rows(data)
        self._schema, self._weights, lines, truth = data.schema, data.weights[order], lines[order], data.target[order]
        columns, classes = ranked.columns, len(data.schema.target.labels)
        self._centre, self._scale = (0.0, 1.0) if classes else class_scaling(truth, self._weights)
        targets = np.empty(0) if classes else (truth - self._centre) / self._scale
        total = most_weight or float(self._weights.sum())
        is_order_free = (
            ranked.is_complete
            and (most_weight is not None or _are_whole(self._weights))
            and _are_whole(targets)
            and total * (targets**2).max(initial=1) < _EXACT_SUMS
        )
        self._rules = rules._replace(
            order=layout.ANY_ORDER if is_order_free else rules.order,
            tried=min(rules.tried, len(columns)),
            min_leaf=float(rules.min_leaf),
            min_variance=float(rules.min_variance),
            recounts=rules.recounts and not classes,
        )
        items = lines.astype(np.int64) << RANK_SHIFT | np.arange(len(data))
        is_turned = most_weight is not None and len(columns) <= _MOST_TURNED and ranked.ranks.nbytes > _CACHE_BYTES
        by_row = ranked.ranks.T[lines if is_turned else lines[:0]]
        self._sample = Sample(
            ranks=ranked.ranks.view(np.int32).reshape(-1),
            ranks_by_row=by_row.view(np.int32).reshape(-1),
            bins=binned(ranked, lines) if rules.missing == layout.BETTER_SIDE else np.empty(0, np.uint8),
            sizes=columns["distinct"].copy(),
            numeric=columns["numeric"].astype(np.uint8),
            offsets=columns["offset"].copy(),
            values=ranked.values,
            items=items | truth.astype(np.int64) << CLASS_SHIFT if classes else items,
            targets=targets,
            columns=len(columns),
            lines=ranked.ranks.shape[1],
            rows=len(data),
            few_rows=_CACHE_BYTES // (4 * len(columns)) if is_turned else 0,
            classes=classes,
        )
        self._labels = int(self._sample.sizes[~columns["numeric"]].max(initial=0))
        self._xlnx = _xlnx_table(int(min(total, 16 * len(data))).bit_length() if classes else 0)
        # Rows that go down in parts need more room than others. What one batch needed is kept for the next.
        self._stretch = 1 if ranked.is_complete or rules.missing != layout.IN_PARTS else 4

    def tree(self, random: JavaRandom | None = None, held: int = 0) -> Grown:
        """One tree on the rows' own weights, with its `record`. The first `held` rows prune it, and are then added."""
        weights = self._weights.copy()
        weights[:held] = 0
        if self._rules.order == layout.ANY_ORDER:
            # One of a row's copies in a bag stands for them all.
            lines, chosen = self._sample.items >> RANK_SHIFT, np.empty(self._sample.lines, np.int64)
            chosen[lines] = np.arange(len(lines))
            weights = np.bincount(chosen.take(lines), weights, len(lines)).astype(np.float64)
        growth, nodes, held_out = self._grow(weights[np.newaxis], (random or JavaRandom(0)).state, held)
        parts, tallies = self._parts(growth, nodes)
        # The tallies of the rows that grew each node, and then of those held back.
        both = [tallies]
        if held_out is not None:
            both.append(held_out.tallies.reshape(growth.most_nodes, -1).take(nodes, axis=0))
        record = np.empty((len(nodes), 2 * len(both)))
        if self._sample.classes:
            parts["counts"] = sum(both)
            answers = np.arange(len(nodes)), majority(parts["counts"])
            for place, each in enumerate(both):
                record[:, 2 * place] = weights = each.sum(axis=1)
                record[:, 2 * place + 1] = weights - each[answers]
        else:
            parts["counts"] = sum(each[:, WEIGHT:] for each in both)
            for place, each in enumerate(both):
                record[:, 2 * place] = weights = each[:, WEIGHT]
                record[:, 2 * place + 1] = each[:, SQUARES].clip(0) * self._scale**2 / np.where(weights, weights, 1)
            if held_out is not None:
                parts["values"] += self._scale * both[1][:, SUM, np.newaxis] / parts["counts"]
        return self._grown(growth, Tree(**parts, record=record))

    def trees(self, bags: Floats, states: Rows) -> Grown:
        """A tree for each line of weights, and each generator's state. A cut is halfway between two values."""
        growth, nodes, _ = self._grow(bags, states, 0)
        return self._grown(growth, Tree(**self._parts(growth, nodes)[0]))

    def _grow(self, bags: Floats, states: Rows, held: int) -> tuple[Growth, Rows, HeldOut | None]:
        """Also gives the nodes that are kept."""
        sample, width = self._sample, self._sample.classes or 3
        ways, cells = min(self._labels, sample.rows + SPARE_LABELS) + 3, sample.rows + min(3 * sample.rows, MOST_CELLS)
        scoring = Scoring.room(np.empty(cells), np.empty(cells), sample.classes, ways, self._xlnx)
        sorting, bags = self._sorting_room(), frozen(bags, np.float64)
        variant = (True, None) if self._rules.missing == layout.IN_PARTS else (None, True)
        while True:
            stretch, seeds = self._stretch, states.copy()
            nodes = stretch * (min(2 * bags.size, _FIRST_TALLY_CELLS // width) + ways)
            growth = self._growth_room(nodes, stretch * (sample.rows + 1), width, ways)
            count = grow(sample, sorting, scoring, growth, self._rules, bags, seeds, *variant)
            held_out = HeldOut.room(nodes, width, sorting.stop) if held else None
            if held_out is not None and count > 0:
                count = prune(sample, growth, held_out, frozen(self._weights, np.float64), int(held), count)
            checkpoint()
            if count != layout.NO_ROOM:
                return (
                    growth,
                    np.arange(count) if held_out is None else held_out.kept[:count].astype(np.int64),
                    held_out,
                )
            check_room(nodes // len(bags), width)
            memory.require(32 * growth.most_items)
            self._stretch = 2 * stretch

    def _sorting_room(self) -> Sorting:
        sample = self._sample
        # Each line has room for a node's rows, and for what `sort` reads past them.
        wide, narrow = np.empty((5, sample.rows + KEYS), np.int64), np.empty((4, sample.rows + KEYS), np.int32)
        places = sample.columns * sample.rows if self._rules.order == layout.ROOT_SORT else 0
        return Sorting(
            items=wide[0],
            listed=wide[1],
            entries=wide[2],
            spare=wide[3],
            bits=wide[4],
            keys=narrow[0],
            starts=narrow[1],
            ups=narrow[2],
            downs=narrow[3],
            equal_orders=equal_orders(),
            root_places=np.empty(places, np.int32),
            stop=stop_flag(),
        )

    def _growth_room(self, nodes: int, items: int, width: int, ways: int) -> Growth:
        return Growth(
            parents=np.empty(nodes, np.int32),
            branches=np.empty(nodes, np.int32),
            tested=np.empty(nodes, np.int32),
            missing=np.empty(nodes, np.int32),
            labels=np.empty(nodes, np.int32),
            highs=np.empty(nodes, np.int32),
            thresholds=np.empty(nodes),
            shares=np.empty(nodes),
            tallies=np.empty(nodes * width),
            gains=np.zeros(2 * self._sample.columns),
            pending=np.empty(min(items, nodes) + 1, layout.PENDING),
            items=np.empty(items, np.int64),
            weights=np.empty(items),
            columns=np.empty(self._sample.columns, np.int64),
            path=np.empty(nodes, np.int64),
            spent=np.full(self._sample.columns, NONE, np.int64),
            best=np.zeros(ways, layout.BRANCH),
            numbers=np.zeros(max(self._labels + 1, width), np.int64),
            most_nodes=nodes,
            most_items=items,
        )

    def _parts(self, growth: Growth, nodes: Rows) -> tuple[dict[str, Any], Floats]:
        """The fields of these nodes' `Tree`, and their tallies."""
        is_strict, inputs = self._rules.missing == layout.IN_PARTS, self._schema.derived(tested_attributes)
        names = ("parents", "branches", "thresholds", "shares" if is_strict else "missing")
        tallies = growth.tallies.reshape(-1, self._sample.classes or 3).take(nodes, axis=0)
        parts = {name: getattr(growth, name).take(nodes) for name in names}
        parts |= {"attributes": inputs.take(growth.tested.take(nodes)), "counts": tallies, "strict": is_strict}
        if not self._sample.classes:
            parts["counts"] = tallies[:, WEIGHT:].copy()
            parts["values"] = self._centre + self._scale * tallies[:, SUM, np.newaxis]
        if self._labels and not is_strict:
            parts |= single_labels(np.minimum(growth.labels[nodes], self._labels), self._labels)
        return parts, tallies

    def _grown(self, growth: Growth, tree: Tree) -> Grown:
        gains = np.zeros((2, len(self._schema)))
        gains[:, self._schema.derived(input_positions)] = np.maximum(growth.gains.reshape(-1, 2).T, 0)
        return Grown(tree.grown_on(self._schema), gains[0], gains[1] * self._scale**2)


def class_scaling(targets: Floats, weights: Floats) -> tuple[float, float]:
    """The centre and the unit in which to sum a numeric class: 0 and 1, as in WEKA, wherever that serves."""
    shares = weights / weights.sum()
    mean = shares @ targets
    deviation = math.sqrt(shares @ (targets - mean) ** 2)
    if _LEAST_DEVIATION < deviation < _GREATEST_DEVIATION and abs(mean) < _GREATEST_OFFSET * deviation:
        return 0.0, 1.0
    mean, _, deviation = number_scaling(targets, weights, "standard")
    return mean, deviation or 1.0


def _are_whole(values: Floats) -> bool:
    return bool((values == np.floor(values)).all())


@lru_cache(maxsize=4)
def _xlnx_table(bits: int) -> Floats:
    table = np.zeros(1 << bits)
    fill_xlnx(table)
    return table
