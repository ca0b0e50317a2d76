"""TreeSHAP: exact Shapley values of trees, where an attribute that is left out takes every branch by its share.

S. M. Lundberg and others (2020). From local explanations to global understanding with explainable AI for trees.
Nature Machine Intelligence 2, 56-67.

Here a tree is a sum over its nodes of the change in value from the parent, times the part of the row that arrives.
That part is a product with a factor for each attribute tested above: `known` if the attribute is given, and `unknown`
if not. The Shapley value of a product is the integral over t from 0 to 1 of (known − unknown) times the others'
unknown + t × (known − unknown). It is a polynomial, so a few Gauss points give it exactly, in one pass down and one up.
"""

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.traversal import EVERY_BRANCH, Links, branch_taken
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import WORKERS, blocks, parallel_map

_BLOCK_VISITS = 10**7


def tree_shap(trees: Tree, values: Floats, data: Dataset, players: Rows, count: int) -> tuple[float, Floats]:
    """For the sum over the trees of the `values` where a row ends: its average, and the shares by [row, player].

    `players` gives each attribute's place among `count`. Attributes with the same one are given or left out together.
    """
    router, parents = trees.router, frozen(trees.parents, np.int64)
    is_root = parents == NONE
    changes, owners = values - np.where(is_root, 0, values[parents]), players[trees.attributes[parents]]
    earlier, depths, arriving = _trace(parents, owners, router.links.shares)
    points, weights = np.polynomial.legendre.leggauss(depths.max() // 2 + 1)
    layout = np.append(trees.roots, len(trees)), parents, owners, earlier, changes, (points + 1) / 2, weights / 2
    shares = np.zeros((len(data), count))

    def add(block: slice) -> None:
        _add_shares(router.links, router.values(data.part(block)), *layout, shares[block], jobs.stop_flag())
        jobs.checkpoint()

    parallel_map(add, blocks(len(data), max(min(_BLOCK_VISITS // len(trees), -(-len(data) // WORKERS)), 1)))
    return float(arriving @ changes), shares


@kernel
def _trace(parents: Rows, owners: Rows, shares: Floats) -> tuple[Rows, Rows, Floats]:
    """For each node: the last one above that the same player led to, or else the root; how many players lead to it;
    and the share of the training rows that reach it.
    """
    earlier, depths, arriving = parents.copy(), np.zeros(len(parents), np.int64), np.ones(len(parents))
    for node in range(len(parents)):
        parent = above = parents[node]
        if parent != NONE:
            while parents[above] != NONE and owners[above] != owners[node]:
                above = parents[above]
            earlier[node], depths[node] = above, depths[parent] + (parents[above] == NONE)
            arriving[node] = arriving[parent] * shares[node]
    return earlier, depths, arriving


@kernel
def _add_shares(
    links: Links,
    values: Floats,
    bounds: Rows,
    parents: Rows,
    owners: Rows,
    earlier: Rows,
    changes: Floats,
    points: Floats,
    weights: Floats,
    found: Floats,
    stop: Array,
) -> None:
    nodes, labels, children, shares = links
    most, width = 0, len(points)
    for member in range(len(bounds) - 1):
        most = max(most, bounds[member + 1] - bounds[member])
    known, unknown, taken = np.ones(most), np.ones(most), np.zeros(most, np.int64)
    products, inverses, sums = np.ones((most, width)), np.ones((most, width)), np.ones((most, width))
    for member in range(len(bounds) - 1):
        root, size = bounds[member], bounds[member + 1] - bounds[member]
        for row in range(len(found)):
            if stop[0]:
                return
            for own in range(size):
                node = root + own
                if nodes[node].tested != NONE:
                    taken[own] = branch_taken(nodes[node], values[nodes[node].tested, row], labels, children)
                if own:
                    parent, before = parents[node] - root, earlier[node] - root
                    part = shares[node] if taken[parent] == EVERY_BRANCH else 1.0 * (taken[parent] == node)
                    given, left_out = known[before] * part, unknown[before] * shares[node]
                    known[own], unknown[own] = given, left_out
                    for point in range(width):
                        factor = left_out + points[point] * (given - left_out)
                        product = products[parent, point] * inverses[before, point] * factor
                        products[own, point], sums[own, point] = product, product * changes[node]
                        inverses[own, point] = 1 / factor if factor > 1e-300 else 0.0
            for own in range(size - 1, 0, -1):
                parent, before = parents[root + own] - root, earlier[root + own] - root
                gap, earlier_gap, share = known[own] - unknown[own], known[before] - unknown[before], 0.0
                for point in range(width):
                    total = sums[own, point]
                    share += (
                        weights[point] * total * (gap * inverses[own, point] - earlier_gap * inverses[before, point])
                    )
                    sums[parent, point] += total
                found[row, owners[root + own]] += share
