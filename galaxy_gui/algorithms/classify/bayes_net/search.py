"""Choosing each node's parents. The class is the last node, and has none."""

import numpy as np

from galaxy_gui.algorithms.classify.bayes_net.scoring import Scorer
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map

Parents = list[tuple[int, ...]]


def k2(scorer: Scorer, most: int | None, from_class: bool) -> Parents:
    """Each input takes the best parent among the class and the inputs before it, for as long as its score rises."""
    target = len(scorer.sizes) - 1

    def parents_of(node: int) -> tuple[int, ...]:
        parents = [target] if from_class else []
        while most is None or len(parents) < most:
            earlier = np.append(target, np.arange(node))
            earlier = earlier[~np.isin(earlier, parents)]
            scores = scorer.with_each(node, parents, earlier)
            if not len(scores) or scores.max() <= scorer.of(node, parents):
                break
            parents.append(int(earlier[scores.argmax()]))
        return tuple(parents)

    return [*parallel_map(parents_of, range(target)), ()]


def tan(scorer: Scorer) -> Parents:
    """The class is every input's parent, and the links that gain most join the inputs in a tree."""
    target = len(scorer.sizes) - 1
    memory.require(8 * target**2)
    gains = np.full((target, target), -np.inf)

    def find_gains(node: int) -> None:
        others = np.delete(np.arange(target), node)
        gains[node, others] = scorer.with_each(node, [target], others) - scorer.of(node, [target])

    parallel_map(find_gains, range(target))
    parents: Parents = [(target,)] * target
    # WEKA's direction: a link points at the node that was scored as the parent, unless that one has its parent.
    for scored, other in _spanning_links(gains):
        child, parent = (other, scored) if len(parents[other]) == 1 else (scored, other)
        parents[child] = (target, parent)
    return [*parents, ()]


def _spanning_links(gains: Floats) -> list[tuple[int, int]]:
    """Prim's method, from the best link of all. Of equal links, the first in `gains` wins."""
    count, links = len(gains), list[tuple[int, int]]()
    nodes, is_joined = np.arange(count), np.zeros(count, bool)
    # For each node outside the tree, its best link to the tree and that link's place in `gains`.
    best, places = np.full(count, -np.inf), np.zeros(count, np.int64)
    place = int(gains.argmax()) if count else 0
    while count and gains.flat[place] > -np.inf:
        jobs.checkpoint()
        links.append(divmod(place, count))
        for node in links[-1]:
            is_joined[node] = True
            for offered, at in ((gains[node], node * count + nodes), (gains[:, node], nodes * count + node)):
                is_better = (offered > best) | ((offered == best) & (at < places))
                best[is_better], places[is_better] = offered[is_better], at[is_better]
        best[is_joined] = -np.inf
        if best.max() == -np.inf:
            break
        place = int(places[best == best.max()].min())
    return links
