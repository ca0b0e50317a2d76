"""A fitted tree as arrays, and the way that rows take through it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, TOLERANCE
from galaxy_gui.core.arrays import Array, Codes, Floats, Mask, Rows, frozen
from galaxy_gui.core.compiled import entry_point, helper
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.parallel import blocks
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

_BLOCK_CELLS = 1 << 19


class _Links(NamedTuple):
    """Node n's children are `children[starts[n]:starts[n + 1]]`, and it tests row `tested[n]` of a block."""

    starts: Rows
    children: Rows
    branches: Codes
    tested: Codes
    thresholds: Floats
    weights: Floats


class Trail(NamedTuple):
    """The nodes that a row visits, the part of it that reaches each, and whether that part goes no further."""

    nodes: Rows
    parts: Floats
    ends: Mask


@stored("tree")
@dataclass(frozen=True, eq=False)
class Tree:
    """One entry a node, in the order of the tree's text. A branch that no training row took needs no node.

    A leaf's attribute is NONE. A test by label has NaN for a threshold, and its branches are the labels' codes; with a
    threshold, branch 0 takes the values up to it and branch 1 the rest. `counts` has the weight of each class.
    """

    parents: Codes
    branches: Codes
    attributes: Codes
    thresholds: Floats
    counts: Floats

    def check(self, schema: Schema) -> None:
        """The kernels trust a tree, and this one may come from a file."""
        count, below = len(self.parents), self.parents[1:]
        shapes = {part.shape for part in (self.parents, self.branches, self.attributes, self.thresholds)}
        if not (
            shapes == {(count,)}
            and self.counts.shape == (count, len(schema.target.labels))
            and np.array_equal(self.parents[:1], [NONE])
            and ((below >= 0) & (below < np.arange(1, count))).all()
            and ((self.attributes >= NONE) & (self.attributes < len(schema))).all()
            and ((self.branches[1:] >= 0) & (self.branches[1:] < self.arities(schema)[below])).all()
        ):
            raise ValueError("the arrays do not make a tree")

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def weights(self) -> Floats:
        return frozen(self.counts.sum(axis=1), np.float64)

    @cached_property
    def answers(self) -> Codes:
        """Each node's class. An empty node has its parent's."""
        own = majority(self.counts)
        return np.where(self.counts.any(axis=1), own, own[self.parents])

    def arities(self, schema: Schema) -> Rows:
        """How many branches each node has, empty ones included."""
        return schema.derived(_arities)[self.attributes]

    def path(self, node: int, longest: float = np.inf) -> list[int]:
        """The nodes from below the root down to this one, or the last of them."""
        nodes: list[int] = []
        while node and len(nodes) < longest:
            nodes.append(node)
            node = int(self.parents[node])
        return nodes[::-1]

    def test_into(self, node: int) -> tuple[int, float, int]:
        """The attribute, threshold and branch that lead into a node."""
        parent = self.parents[node]
        return int(self.attributes[parent]), float(self.thresholds[parent]), int(self.branches[node])

    def with_empty_branches(self, schema: Schema) -> tuple["Tree", Rows]:
        """The tree with a leaf for each empty branch, and each node's number here (`len(self)` or more, if new)."""
        arities = self.arities(schema)
        starts = np.cumsum(arities) - arities
        empty = np.ones(arities.sum(), bool)
        empty[starts[self.parents[1:]] + self.branches[1:]] = False
        owners = np.repeat(np.arange(len(self)), arities)[empty]
        branches = np.concatenate([self.branches, np.flatnonzero(empty) - starts[owners]]).astype(np.int32)
        attributes = np.pad(self.attributes, (0, len(owners)), constant_values=NONE)
        order, parents = preorder(np.concatenate([self.parents, owners]), branches, attributes != NONE)
        thresholds = np.pad(self.thresholds, (0, len(owners)), constant_values=np.nan)
        counts = np.zeros((len(order), self.counts.shape[1]))
        counts[order < len(self)] = self.counts
        return Tree(parents, branches[order], attributes[order], thresholds[order], counts), order

    def reaching(self, data: Dataset, node: int) -> tuple[Rows, Floats]:
        """The positions of the rows that reach a node, and the part of each that does."""
        rows, parts = np.arange(len(data)), np.ones(len(data))
        for step in self.path(node):
            checkpoint()
            share = self.weights[step] / self.weights[self.parents[step]]
            parts = parts * parts_passing(data, rows, *self.test_into(step), share)
            rows, parts = rows[parts > 0], parts[parts > 0]
        return rows, parts

    def scores(self, data: Dataset, prior: float) -> Floats:
        """Class shares, with `prior` added to each count, of the nodes where each row ends."""
        scores, trail, counts = np.zeros((len(data), self.counts.shape[1])), self._trail(), self._counts
        for block, values in value_blocks(data, self._used):
            _add_scores(self._links, values, trail, counts, prior, scores[block], stop_flag())
            without_noise(scores[block])
        return scores

    def mistakes(self, data: Dataset) -> tuple[Floats, Floats]:
        """The weight that each node's class gets wrong: of the rows that reach it, and of those that end there."""
        wrong, trail = np.zeros((2, len(self))), self._trail()
        for block, values in value_blocks(data, self._used):
            classes, weights = data.target[block], data.weights[block]
            _add_mistakes(self._links, values, trail, self.answers, classes, weights, wrong, stop_flag())
        return wrong[0], wrong[1]

    def trail(self, row: Dataset) -> Trail:
        trail = self._trail()
        ((_, values),) = value_blocks(row.take([0]), self._used)
        count = _follow(self._links, values, 0, trail)
        order = np.argsort(trail.nodes[:count])
        return Trail(trail.nodes[order], trail.parts[order], trail.ends[order])

    def _trail(self) -> Trail:
        return Trail(np.empty(len(self), np.int64), np.empty(len(self)), np.empty(len(self), bool))

    @cached_property
    def _counts(self) -> Floats:
        return frozen(self.counts, np.float64)

    @cached_property
    def _used(self) -> Array:
        return np.unique(self.attributes[self.attributes != NONE])

    @cached_property
    def _links(self) -> _Links:
        tested = np.where(self.attributes == NONE, NONE, np.searchsorted(self._used, self.attributes))
        starts, children = _families(self.parents, self.branches)
        branches, thresholds = frozen(self.branches[children], np.int32), frozen(self.thresholds, np.float64)
        return _Links(starts, children, branches, frozen(tested, np.int32), thresholds, self.weights)


def _arities(schema: Schema) -> Rows:
    """Of a test on each attribute, and then of a leaf."""
    return np.array([*(len(item.labels) if item.is_coded else 2 for item in schema), 0])


def majority(counts: Floats) -> Codes:
    """The first class that no other outweighs, for each row of counts."""
    most = counts.max(axis=-1, keepdims=True)
    return (counts >= most - TOLERANCE * np.minimum(most, 1)).argmax(axis=-1).astype(np.int32)


def without_noise(scores: Floats) -> None:
    """Scores that are equal on paper must be equal here, or rounding would break ties and bend ROC curves."""
    scores.round(14, out=scores)


def branches_taken(values: Array, threshold: float) -> Array:
    """The branch of a test that each value takes, or NONE if it is missing."""
    return values if np.isnan(threshold) else np.where(np.isnan(values), NONE, values > threshold)


def parts_passing(data: Dataset, rows: Rows, attribute: int, threshold: float, branch: int, share: float) -> Floats:
    """For each row, 1 if it takes the branch, 0 if another, and the branch's share if its value is missing."""
    taken = branches_taken(data.column(attribute)[rows], threshold)
    return np.where(taken == NONE, share, taken == branch)


def value_blocks(data: Dataset, attributes: Array) -> Iterator[tuple[slice, Floats]]:
    """Blocks of rows with these attributes' values, one attribute a row. A missing label is NaN too."""
    coded = data.schema.coded[attributes]
    for block in blocks(len(data), max(256, _BLOCK_CELLS // max(len(attributes), 8))):
        part, values = data.part(block), np.empty((len(attributes), block.stop - block.start))
        if coded.any():
            codes = part.block(attributes[coded])
            values[coded] = np.where(codes < 0, np.nan, codes)
        if not coded.all():
            values[~coded] = part.block(attributes[~coded])
        yield block, values
        checkpoint()


def preorder(parents: Array, branches: Array, is_test: Mask) -> tuple[Rows, Codes]:
    """The nodes that node 0 leads to, each before its branches, and the place of each one's parent in that order."""
    order, places = np.empty((2, len(parents)), np.int64)
    order = order[: _list_nodes(*_families(parents, branches), is_test, order, places)]
    places[order] = np.arange(len(order))
    return order, np.append(NONE, places[parents[order[1:]]]).astype(np.int32)


def _families(parents: Array, branches: Array) -> tuple[Rows, Rows]:
    children = np.argsort((parents.astype(np.int64) << 32) + np.maximum(branches, 0))
    return np.cumsum(np.bincount(parents + 1, minlength=len(parents) + 1)), children


@entry_point
def _list_nodes(starts: Rows, children: Rows, is_test: Mask, order: Rows, waiting: Rows) -> int:
    waiting[0], depth, count = 0, 1, 0
    while depth:
        depth -= 1
        node = order[count] = waiting[depth]
        count += 1
        if is_test[node]:
            for place in range(starts[node + 1] - 1, starts[node] - 1, -1):
                waiting[depth] = children[place]
                depth += 1
    return count


@helper
def branch_of(value: float, threshold: float) -> int:
    return int(value) if np.isnan(threshold) else int(value > threshold)


@entry_point
def _follow(links: _Links, values: Floats, row: int, trail: Trail) -> int:
    """Fill in a row's trail, and give its length."""
    trail.nodes[0], trail.parts[0], count, done = 0, 1.0, 1, 0
    while done < count:
        node, part, before = trail.nodes[done], trail.parts[done], count
        if links.tested[node] != NONE:
            value, low, high = values[links.tested[node], row], links.starts[node], links.starts[node + 1]
            if np.isnan(value):
                for place in range(low, high):
                    child = trail.nodes[count] = links.children[place]
                    trail.parts[count] = links.weights[child] / links.weights[node] * part
                    count += 1
            elif low < high:
                branch = branch_of(value, links.thresholds[node])
                while high - low > 1:
                    middle = (low + high) >> 1
                    low, high = (middle, high) if links.branches[middle] <= branch else (low, middle)
                if links.branches[low] == branch:
                    trail.nodes[count], trail.parts[count] = links.children[low], part
                    count += 1
        trail.ends[done] = count == before
        done += 1
    return count


@entry_point
def _add_scores(
    links: _Links, values: Floats, trail: Trail, counts: Floats, prior: float, scores: Floats, stop: Array
) -> None:
    for row in range(len(scores)):
        if stop[0]:
            return
        for place in range(_follow(links, values, row, trail)):
            if trail.ends[place]:
                node = trail.nodes[place]
                total = links.weights[node] + prior * counts.shape[1]
                for label in range(counts.shape[1]):
                    scores[row, label] += trail.parts[place] * ((counts[node, label] + prior) / total)


@entry_point
def _add_mistakes(
    links: _Links,
    values: Floats,
    trail: Trail,
    answers: Codes,
    classes: Codes,
    weights: Floats,
    wrong: Floats,
    stop: Array,
) -> None:
    for row in range(len(classes)):
        if stop[0]:
            return
        for place in range(_follow(links, values, row, trail)):
            node = trail.nodes[place]
            if answers[node] != classes[row]:
                wrong[0, node] += trail.parts[place] * weights[row]
                wrong[1, node] += trail.parts[place] * weights[row] * trail.ends[place]
