"""Agglomeration by nearest-neighbour chains. scipy's would hold the GIL, and could not be stopped."""

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Floats, Rows
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.parallel import blocks

LINKAGES = ("ward", "average", "complete", "single")
_WARD, _AVERAGE, _COMPLETE = range(3)
_ROWS_A_STRIP = 128
_MERGES_A_CALL = 128


def merges_of(cloud: Cloud, linkage: str) -> Floats:
    """As scipy has them: a row for each merge, lowest first, with the two parts' numbers, the height and the size."""
    count = len(cloud)
    rows = np.arange(count)
    # The distance between rows a < b is at starts[a] + b.
    starts = rows * (2 * count - rows - 3) // 2 - 1
    with jobs.stage(0, 0.4):
        distances = _all_distances(cloud, starts)
    merges, sizes, alive, chain = np.empty((count - 1, 4)), np.ones(count), rows.copy(), np.zeros(count + 1, np.int64)
    for part in blocks(count - 1, _MERGES_A_CALL):
        jobs.checkpoint(0.4 + 0.6 * part.start / count)
        _merge(distances, starts, sizes, alive, chain, LINKAGES.index(linkage), part.start, part.stop, merges)
    return _numbered(merges[np.argsort(merges[:, 2], kind="stable")])


def _all_distances(cloud: Cloud, starts: Rows) -> Floats:
    count = len(cloud)
    distances = np.empty(count * (count - 1) // 2)
    for strip in blocks(count, _ROWS_A_STRIP):
        with jobs.stage(strip.start / count, strip.stop / count):
            later = cloud.points.take(np.arange(strip.start, count))
            found = cloud.space.distances(later, cloud.points.take(np.arange(strip.start, strip.stop)))
        for offset, row in enumerate(range(strip.start, strip.stop)):
            distances[starts[row] + row + 1 : starts[row] + count] = found[offset, offset + 1 :]
    return distances


def _numbered(merges: Floats) -> Floats:
    """The kernel names each part by one of its rows, and scipy by the merge that made it."""
    count = len(merges) + 1
    parents, sizes = list(range(2 * count - 1)), [1] * count

    def top(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for position, pair in enumerate(merges[:, :2].astype(int).tolist()):
        a, b = sorted(map(top, pair))
        parents[a] = parents[b] = count + position
        sizes.append(sizes[a] + sizes[b])
        merges[position] = a, b, merges[position, 2], sizes[-1]
    return merges


@kernel
def _merge(
    distances: Floats,
    starts: Rows,
    sizes: Floats,
    alive: Rows,
    chain: Rows,
    linkage: int,
    first: int,
    last: int,
    merges: Floats,
) -> None:
    """`alive` lists the clusters left, in order. The last entry of `chain` is its length."""
    length = chain[-1]
    for merge in range(first, last):
        left = len(sizes) - merge
        if length == 0:
            chain[0], length = alive[0], 1
        while True:
            a, b, least = chain[length - 1], -1, np.inf
            # On a tie the chain turns back, or it could go round for ever.
            if length > 1:
                b = chain[length - 2]
                least = distances[starts[min(a, b)] + max(a, b)]
            for position in range(left):
                other = alive[position]
                if other != a:
                    distance = distances[np.uint64(starts[np.uint64(min(a, other))] + max(a, other))]
                    if distance < least:
                        b, least = other, distance
            if length > 1 and b == chain[length - 2]:
                break
            chain[length] = b
            length += 1
        length -= 2
        a, b, kept = min(a, b), max(a, b), 0
        for position in range(left):
            other = alive[position]
            alive[kept] = other
            kept += other != a
            if other != a and other != b:
                slot = np.uint64(starts[np.uint64(min(b, other))] + max(b, other))
                to_a = distances[np.uint64(starts[np.uint64(min(a, other))] + max(a, other))]
                distances[slot] = _linked(linkage, to_a, distances[slot], least, sizes[a], sizes[b], sizes[other])
        merges[merge, 0], merges[merge, 1], merges[merge, 2] = a, b, least
        sizes[b] += sizes[a]
    chain[-1] = length


@kernel
def _linked(linkage: int, to_a: float, to_b: float, between: float, a: float, b: float, other: float) -> float:
    """Lance and Williams' distance to the union of two clusters, from the three's sizes."""
    if linkage == _WARD:
        squares = (a + other) * to_a * to_a + (b + other) * to_b * to_b - other * between * between
        return np.sqrt(max(squares, 0.0) / (a + b + other))
    if linkage == _AVERAGE:
        return (a * to_a + b * to_b) / (a + b)
    return max(to_a, to_b) if linkage == _COMPLETE else min(to_a, to_b)
