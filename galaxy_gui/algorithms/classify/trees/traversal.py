"""The way that rows take through a `Tree`."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, TOLERANCE
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Record, Rows, frozen, ratio, record_type
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map

T = TypeVar("T")

_BLOCK_CELLS = 1 << 19
_FEWEST_BLOCK_ROWS = 256
# Fewer passes of a row through a tree are not worth another thread.
_FEWEST_BLOCK_PASSES = 50_000
# Where a step leads, if not to a node or to NONE.
EVERY_BRANCH, _BY_LABEL = -2, -3
# This many rows go down a tree together.
_ABREAST = 1024

# All that a step from a node needs, side by side in memory. It tests line `tested` of a block of values, and leads to
# `above` if the value is over `threshold` or equals `label`, to `missing` if there is none, and else to `below`. With
# NaN for a threshold, it looks among `labels[low:high]`.
_LINK = record_type(threshold="f8", label="f8", tested="i4", below="i4", above="i4", missing="i4", low="i4", high="i4")


class Links(NamedTuple):
    """`children` has the node that each of `labels` leads to, where a test has a branch for each label."""

    nodes: Array
    labels: Codes
    children: Codes
    shares: Floats


class Trail(NamedTuple):
    """The nodes that a row visits, the part of it that reaches each, and whether that part goes no further."""

    nodes: Rows
    parts: Floats
    ends: Mask


class Router:
    """A checked `Tree`, laid out for the kernels that follow rows through it."""

    def __init__(self, tree: Any) -> None:
        self._roots = tree.roots
        is_used = np.bincount(tree.attributes + 1)[1:] > 0
        self._attributes = np.flatnonzero(is_used)
        self.links = _linked(tree, np.append(np.cumsum(is_used) - 1, NONE)[tree.attributes])

    def sums(self, data: Dataset, amounts: Floats, totals: Floats, prior: float = 0.0, outputs: int = 1) -> Floats:
        """For each row, the sum of (amounts + prior) / total over the nodes where it ends.

        Each of the `outputs` has as many columns as `amounts`, and tree t adds to output t % outputs.
        """
        sums = np.zeros((len(data), outputs * amounts.shape[1]))
        answers = frozen(amounts, np.float64), frozen(totals, np.float64), float(prior)

        def add(block: slice, values: Floats) -> None:
            _add_answers(self.links, self._roots, values, self._trail(), *answers, sums[block], stop_flag())

        self._each_block(data, add)
        return sums

    def mistakes(self, data: Dataset, answers: Array) -> tuple[Floats, Floats]:
        """The weight of the rows not of a node's class: of those that reach it, and of those that end there."""
        answers, sums = frozen(answers, np.float64), np.zeros((2, len(answers)))
        for block in blocks(len(data), max(_BLOCK_CELLS // max(len(self._attributes), 8), _FEWEST_BLOCK_ROWS)):
            rows = data.part(block)
            truth = frozen(rows.target, np.float64), rows.weights
            _add_mistakes(self.links, self.values(rows), self._trail(), answers, *truth, sums, stop_flag())
            checkpoint()
        return sums[0], sums[1]

    def reaching(self, data: Dataset, node: int) -> tuple[Rows, Floats]:
        """The positions of the rows that reach a node, and the part of each that does."""
        parts, root = np.zeros(len(data)), int(self._roots[self._roots <= node][-1])

        def find(block: slice, values: Floats) -> None:
            _find_parts(self.links, root, int(node), values, self._trail(), parts[block], stop_flag())

        self._each_block(data, find)
        return np.flatnonzero(parts > 0), parts[parts > 0]

    def trail(self, row: Dataset, member: int = 0) -> Trail:
        """That of the first row, through one of the trees."""
        trail = self._trail()
        count = _follow(self.links, int(self._roots[member]), self.values(row.take([0])), 0, trail)
        order = np.argsort(trail.nodes[:count])
        return Trail(trail.nodes[order], trail.parts[order], trail.ends[order])

    def first_met(self, data: Dataset, answers: Floats, rules: slice = slice(0, 0)) -> tuple[Floats, Floats]:
        """Takes each tree as a rule of one path, which passes on to the next what part of a row does not meet it.

        Gives each row's mean of the rules' `answers`, and the part of it that each of `rules` took.
        """
        scores, parts = np.zeros((len(data), answers.shape[1])), np.zeros((len(data), rules.stop - rules.start))
        answers, first = frozen(answers, np.float64), int(rules.start)

        def apply(block: slice, values: Floats) -> None:
            _apply_rules(self.links, self._roots, values, answers, scores[block], first, parts[block], stop_flag())

        self._each_block(data, apply)
        return scores, parts

    def _trail(self) -> Trail:
        count = len(self.links.nodes)
        return Trail(np.empty(count, np.int64), np.empty(count), np.empty(count, bool))

    def _each_block(self, data: Dataset, work: Callable[[slice, Floats], T]) -> list[T]:
        share = max(-(-len(data) // WORKERS), _FEWEST_BLOCK_PASSES // len(self._roots))
        size = max(min(_BLOCK_CELLS // max(len(self._attributes), 8), share), _FEWEST_BLOCK_ROWS)
        return parallel_map(lambda block: work(block, self.values(data.part(block))), blocks(len(data), size))

    def values(self, data: Dataset) -> Floats:
        """Those of the tested attributes, indexed [attribute, row]. A missing label is NaN too."""
        values, coded = np.empty((len(self._attributes), len(data))), data.schema.coded[self._attributes]
        if coded.any():
            codes = data.block(self._attributes[coded])
            values[coded] = np.where(codes < 0, np.nan, codes)
        if not coded.all():
            values[~coded] = data.block(self._attributes[~coded])
        return values


def _linked(tree: Any, tested: Array) -> Links:
    count, unset = len(tested), np.full(len(tested), NONE, np.int32)
    nodes, listed = np.empty(count, _LINK), unset[:0] if tree.subsets is None else tree.subset_labels
    labels, children = np.full((2, len(listed) + count), NONE, np.int32)
    labels[: len(listed)], nodes["tested"] = listed, tested
    nodes["threshold"] = np.nextafter(tree.thresholds, -np.inf) if tree.strict else tree.thresholds
    lines = (tree.parents, tree.branches, tree.missing, tree.subsets, tree.subset_starts)
    _link(nodes, labels, children, len(listed), *(frozen(unset if line is None else line, np.int32) for line in lines))
    shares = ratio(tree.weights, tree.weights[tree.parents]) if tree.shares is None else tree.shares
    return Links(nodes, frozen(labels, np.int32), frozen(children, np.int32), frozen(shares, np.float64))


@kernel
def _link(
    nodes: Array, labels: Codes, children: Codes, free: int, parents: Codes, branches: Codes, missing: Codes,
    subsets: Codes, subset_starts: Codes,
) -> None:  # fmt: skip
    """Fill in where each step leads. Tests with a branch for each label list theirs in `labels` from `free` on."""
    for node in range(len(nodes)):
        link, parent = nodes[node], parents[node]
        link.label, link.below, link.above, link.low, link.high = np.nan, NONE, NONE, 0, 0
        link.missing = EVERY_BRANCH if missing[node] == NONE else NONE
        if parent == NONE:
            continue
        link, branch = nodes[parent], branches[node]
        link.missing = node if branch == missing[parent] else link.missing
        if np.isnan(link.threshold) and subsets[parent] == NONE:
            link.high += 1
        else:
            link.below, link.above = node if branch == 0 else link.below, node if branch == 1 else link.above
    for node in range(len(nodes)):
        link, subset, parent = nodes[node], subsets[node], parents[node]
        link.low, link.high, free = free, free, free + link.high
        if subset != NONE:
            link.low, link.high = subset_starts[subset], subset_starts[subset + 1]
        if parent != NONE and np.isnan(nodes[parent].threshold) and subsets[parent] == NONE:
            link = nodes[parent]
            place, link.high = link.high, link.high + 1
            while place > link.low and labels[place - 1] > branches[node]:
                labels[place], children[place], place = labels[place - 1], children[place - 1], place - 1
            labels[place], children[place] = branches[node], node
    # One label needs no search.
    for link in nodes:
        if link.high - link.low == 1:
            link.threshold, link.label, link.above = np.inf, labels[link.low], max(link.above, children[link.low])


def preorder(parents: Array, branches: Array, is_test: Mask, roots: Rows | None = None) -> tuple[Rows, Codes]:
    """The nodes that the roots (or node 0) lead to, each before its branches, and each one's parent in that order."""
    order, places = np.empty(len(parents), np.int64), np.empty(len(parents) + 1, np.int64)
    roots = frozen([0] if roots is None else roots, np.int64)
    order = order[: _list_nodes(*_families(parents, branches, len(parents)), is_test, roots, order, places)]
    places[order], places[NONE] = np.arange(len(order)), NONE
    return order, places[parents[order]].astype(np.int32)


def _families(parents: Array, branches: Array, count: int) -> tuple[Rows, Rows]:
    """Of `count` nodes, node n's children are `order[starts[n]:starts[n + 1]]`, by their branches."""
    order = np.argsort((parents.astype(np.int64) << 32) + np.maximum(branches, 0))
    return np.cumsum(np.bincount(parents + 1, minlength=count + 1)), order


@kernel
def _list_nodes(starts: Rows, children: Rows, is_test: Mask, roots: Rows, order: Rows, waiting: Rows) -> int:
    count = 0
    for root in roots:
        waiting[0], depth = root, 1
        while depth:
            depth -= 1
            node = order[count] = waiting[depth]
            count += 1
            if is_test[node]:
                for place in range(starts[node + 1] - 1, starts[node] - 1, -1):
                    waiting[depth] = children[place]
                    depth += 1
    return count


@kernel
def _child(link: Record, value: float) -> int:
    """Where a value leads from a test. It takes no array, as counting references to one would cost more than this."""
    below, above = link.below, link.above
    child: int = above if (value > link.threshold) | (value == link.label) else below
    child = _BY_LABEL if np.isnan(link.threshold) else child
    return link.missing if np.isnan(value) else child


@kernel(inline="always")
def _label_child(link: Record, value: float, labels: Codes, children: Codes) -> int:
    low, high = link.low, link.high
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if labels[middle] <= value else (low, middle)
    child: int = link.below
    if low < high and labels[low] == value:
        child = children[low] if link.above == NONE else link.above
    return child


@kernel(inline="always")
def branch_taken(link: Record, value: float, labels: Codes, children: Codes) -> int:
    """The node that a value leads to from a test, or NONE, or EVERY_BRANCH."""
    child = _child(link, value)
    return _label_child(link, value, labels, children) if child == _BY_LABEL else child


@kernel
def _descend(links: Links, root: int, values: Floats, start: int, reached: Array, moving: Array, asking: Array) -> None:
    """Take the rows from `start` on as far as each has one way to go, and note the nodes that they have `reached`.

    They take a step each in turn, so that the processor works on several at once and has no turning to guess.
    """
    nodes, labels, children, _ = links
    count = len(reached) if nodes[root].tested != NONE else 0
    for row in range(len(reached)):
        reached[row], moving[row] = root, row
    while count:
        going = asked = 0
        for place in range(count):
            # Unsigned indices spare the tests for negative ones, which would double the time.
            own = moving[place]
            link = nodes[reached[own]]
            child = _child(link, values[np.uint32(link.tested), np.uint32(start + own)])
            if child >= 0:
                reached[own], moving[np.uint32(going)] = child, own
                going += nodes[np.uint32(child)].tested != NONE
            elif child == _BY_LABEL:
                asking[np.uint32(asked)] = own
                asked += 1
        # A search among labels would slow the loop above, even where no row needs one.
        for place in range(asked):
            own = asking[place]
            link = nodes[reached[own]]
            child = _label_child(link, values[link.tested, start + own], labels, children)
            if child >= 0:
                reached[own], moving[going] = child, own
                going += nodes[child].tested != NONE
        count = going


@kernel
def _follow(links: Links, start: int | np.int64, values: Floats, row: int, trail: Trail) -> int:
    """Fill in a row's trail from a node down, and give its length."""
    nodes, labels, children, shares = links
    visited, parts, ends = trail
    visited[0], parts[0], count, done = start, 1.0, 1, 0
    while done < count:
        node, before = visited[done], count
        link = nodes[node]
        child = NONE if link.tested == NONE else branch_taken(link, values[link.tested, row], labels, children)
        if child >= 0:
            visited[count], parts[count] = child, parts[done]
            count += 1
        elif child == EVERY_BRANCH:
            is_pair = link.below != NONE or link.above != NONE
            for place in range(2 if is_pair else link.high - link.low):
                child = (link.above if place else link.below) if is_pair else children[link.low + place]
                if child != NONE and shares[child] > 0:
                    visited[count], parts[count] = child, shares[child] * parts[done]
                    count += 1
        ends[done] = count == before
        done += 1
    return count


@kernel
def _add_answers(
    links: Links,
    roots: Rows,
    values: Floats,
    trail: Trail,
    amounts: Floats,
    totals: Floats,
    prior: float,
    sums: Floats,
    stop: Array,
) -> None:
    nodes, width = links.nodes, np.uint32(amounts.shape[1])
    visited, parts, ends = trail
    reached, moving, asking = (
        np.empty(_ABREAST, np.uint32),
        np.empty(_ABREAST, np.uint32),
        np.empty(_ABREAST, np.uint32),
    )
    # A tree at a time, so that it stays in the cache.
    for member in range(len(roots)):
        first = np.uint32(member * amounts.shape[1] % sums.shape[1])
        for start in range(0, len(sums), _ABREAST):
            count = min(_ABREAST, len(sums) - start)
            _descend(links, roots[member], values, start, reached[:count], moving, asking)
            unfinished = 0
            for own in range(count):
                node, row = reached[own], np.uint32(start + own)
                if nodes[node].tested == NONE:
                    total = totals[node]
                    for column in range(width):
                        sums[row, first + column] += (amounts[node, column] + prior) / total
                else:
                    moving[unfinished] = own
                    unfinished += 1
            for own in moving[:unfinished]:
                if stop[0]:
                    return
                for place in range(_follow(links, np.int64(reached[own]), values, start + own, trail)):
                    if ends[place]:
                        end, part = visited[place], parts[place]
                        for column in range(width):
                            sums[start + own, first + column] += part * ((amounts[end, column] + prior) / totals[end])
            if stop[0]:
                return


@kernel
def _add_mistakes(
    links: Links,
    values: Floats,
    trail: Trail,
    answers: Floats,
    targets: Floats,
    weights: Floats,
    sums: Floats,
    stop: Array,
) -> None:
    for row in range(len(targets)):
        if stop[0]:
            return
        for place in range(_follow(links, np.int64(0), values, row, trail)):
            node = trail.nodes[place]
            error = trail.parts[place] * weights[row] * (targets[row] != answers[node])
            sums[0, node] += error
            sums[1, node] += error * trail.ends[place]


@kernel
def _find_parts(links: Links, root: int, node: int, values: Floats, trail: Trail, parts: Floats, stop: Array) -> None:
    for row in range(len(parts)):
        if stop[0]:
            return
        for place in range(_follow(links, root, values, row, trail)):
            if trail.nodes[place] == node:
                parts[row] = trail.parts[place]


@kernel
def _apply_rules(
    links: Links, roots: Rows, values: Floats, answers: Floats, scores: Floats, first: int, parts: Floats, stop: Array
) -> None:
    nodes, labels, children, shares = links
    for row in range(len(scores)):
        if stop[0]:
            return
        left, taken = 1.0, 0.0
        for rule in range(len(roots)):
            node, met = roots[rule], 1.0
            while met > 0 and nodes[node].tested != NONE:
                link = nodes[node]
                child = branch_taken(link, values[link.tested, row], labels, children)
                if child == NONE:
                    met = 0.0
                elif child == EVERY_BRANCH:
                    met *= shares[node + 1]
                node += 1
            if met > TOLERANCE:
                part = left * met
                if 0 <= rule - first < parts.shape[1]:
                    parts[row, rule - first] = part
                for label in range(answers.shape[1]):
                    scores[row, label] += part * answers[rule, label]
                left, taken = left * (1 - met), taken + part
                if left <= TOLERANCE:
                    break
        for label in range(answers.shape[1]):
            scores[row, label] /= taken
