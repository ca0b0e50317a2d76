"""Reduced-error pruning of a tree that has just been grown, on the rows that were held back."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.trees.impurity.layout import NO_ROOM, SQUARES, STOPPED, SUM, WEIGHT, Growth, Sample
from galaxy_gui.algorithms.classify.trees.kernels.layout import CLASS_MASK, CLASS_SHIFT, NONE, RANK_SHIFT, TOLERANCE
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats
from galaxy_gui.core.spans import int64, plain_loops, span, spans

_SCATTER = 0x9E3779B1


class HeldOut(NamedTuple):
    """What the held-out rows show of each node: their `tallies`, and the `errors` of its answer.

    For a numeric class, tallies sum their differences from the answer. `children` is a hash table of the nodes, by
    parent and branch, in which 0 is no node. The rest is room, but for `kept`, which `prune` fills.
    """

    tallies: Floats
    errors: Floats
    children: Codes
    mask: int
    answers: Codes
    parts: Floats
    waiting: Codes
    kept: Codes
    stop: Array

    @classmethod
    def room(cls, nodes: int, width: int, stop: Array) -> "HeldOut":
        size, (answers, waiting, kept) = 2 << nodes.bit_length(), np.empty((3, nodes), np.int32)
        return cls(
            np.zeros(nodes * width), np.zeros(nodes), np.zeros(size, np.int32), size - 1, answers, np.empty(nodes),
            waiting, kept, stop,
        )  # fmt: skip


@kernel
def prune(table: Sample, trees: Growth, counts: HeldOut, weights: Floats, held: int, count: int) -> int:
    """Make a leaf of each test that errs no less than one on the first `held` rows. The tree has `count` nodes.

    Lists in `kept` the nodes that remain, in the order of the text, and gives their number. Their `parents` are then
    places in that list.
    """
    plain_loops()
    sample, growth, room = spans(table), spans(trees), spans(counts)
    for node in range(count):
        tally, answer = growth.tallies[node * sample.classes :], 0
        for label in range(sample.classes):
            answer = label if tally[label] > tally[answer] + TOLERANCE * min(tally[label], 1.0) else answer
        room.answers[node] = answer
        room.children[_slot(growth, room, int64(growth.parents[node]), int64(growth.branches[node]))] = node
    total = _send_down(sample, growth, room, span(weights), held, count)
    if total < 0:
        return total
    least = room.parts
    for node in range(total - 1, -1, -1):
        summed = 0.0
        for branch in range(_arity(sample, growth, node)):
            child = room.children[_slot(growth, room, node, branch)]
            summed += least[child] if child else 0.0
        if growth.tested[node] == NONE or summed >= room.errors[node]:
            growth.tested[node], growth.thresholds[node], summed = NONE, np.nan, room.errors[node]
        least[node] = summed
    room.waiting[0], depth, kept, places = 0, 1, 0, room.answers
    while depth:
        node, depth = int64(room.waiting[depth - 1]), depth - 1
        room.kept[kept], places[node], kept = node, kept, kept + 1
        for branch in range(_arity(sample, growth, node) - 1, -1, -1):
            child = room.waiting[depth] = room.children[_slot(growth, room, node, branch)]
            depth += child > 0
    for place in range(1, kept):
        growth.parents[room.kept[place]] = places[growth.parents[room.kept[place]]]
    return kept


@kernel
def _send_down(sample: Sample, growth: Growth, room: HeldOut, weights: Floats, held: int, count: int) -> int:
    """Tally the rows at every node. A branch that only they take gets a leaf. Gives the new number of nodes."""
    plain_loops()
    width = sample.classes or 3
    for row in range(held):
        if room.stop[0]:
            return STOPPED
        line, label = sample.items[row] >> RANK_SHIFT, sample.items[row] >> CLASS_SHIFT & CLASS_MASK
        room.waiting[0], room.parts[0], depth = 0, weights[row], 1
        while depth:
            depth -= 1
            node, weight = int64(room.waiting[depth]), room.parts[depth]
            tally, column = room.tallies[node * width :], growth.tested[node]
            if sample.classes:
                tally[label] += weight
                room.errors[node] += weight * (label != room.answers[node])
            else:
                miss = sample.targets[row] - growth.tallies[node * width + SUM]
                tally[SUM], tally[WEIGHT] = tally[SUM] + miss * weight, tally[WEIGHT] + weight
                tally[SQUARES] = room.errors[node] = room.errors[node] + miss * miss * weight
            if column == NONE:
                continue
            taken = int64(sample.ranks[column * sample.lines + line])
            if taken == sample.sizes[column]:
                for branch in range(_arity(sample, growth, node)):
                    child = room.children[_slot(growth, room, node, branch)]
                    room.waiting[depth], room.parts[depth] = child, weight * growth.shares[child]
                    depth += child > 0 and growth.shares[child] > 0
                continue
            if sample.numeric[column]:
                taken = int64(sample.values[sample.offsets[column] + taken] >= growth.thresholds[node])
            slot = _slot(growth, room, node, taken)
            if not room.children[slot]:
                if count + 1 >= growth.most_nodes:
                    return NO_ROOM
                growth.parents[count], growth.branches[count], growth.tested[count] = node, taken, NONE
                growth.shares[count], room.answers[count] = 0.0, room.answers[node]
                for place in range(width):
                    is_mean = place == SUM and not sample.classes
                    growth.tallies[count * width + place] = growth.tallies[node * width + SUM] if is_mean else 0.0
                room.children[slot], count = count, count + 1
            room.waiting[depth], depth = room.children[slot], depth + 1
    return count


@kernel
def _slot(growth: Growth, room: HeldOut, parent: int, branch: int) -> int:
    """Where `children` has this node, or would."""
    slot = (int(parent) * _SCATTER + int(branch) * 7919) & room.mask
    while True:
        node = room.children[slot]
        if not node or (growth.parents[node] == parent and growth.branches[node] == branch):
            return slot
        slot = (slot + 1) & room.mask


@kernel
def _arity(sample: Sample, growth: Growth, node: int) -> int:
    column = growth.tested[node]
    return 0 if column == NONE else 2 if sample.numeric[column] else int(sample.sizes[column])
