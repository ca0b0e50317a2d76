"""Places a graph's nodes on a grid, so that no labels overlap and linked nodes lie close together."""

import math
from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.data.arrays import Rows

# Spare cells let a node with many links gather them round itself.
_CELLS_A_NODE = 1.25
_MOVES_A_NODE, _MOST_MOVES = 120, 8000
_HOTTEST, _COLDEST = 4.0, 0.05


def grid_places(count: int, links: Sequence[tuple[int, int]], shape: float) -> Rows:
    """Each node's column and row, by simulated annealing. `shape` is the wanted ratio of columns to rows."""
    wanted = count * (_CELLS_A_NODE if links else 1)
    columns = math.ceil(math.sqrt(wanted * shape))
    cells = np.column_stack(np.divmod(np.arange(columns * math.ceil(wanted / columns)), columns)[::-1])
    if not links:
        return cells[:count]
    across, down = abs(cells[:, np.newaxis] - cells).transpose(2, 0, 1)
    # A link that reaches past the next cell has to cross or go round others.
    costs = np.hypot(across, down) ** 1.5 + 1.5 * (np.maximum(across, down) > 1)
    # Spare cells hold nodes with no links, so that every move is a swap.
    linked = np.zeros((len(cells), len(cells)))
    linked[tuple(np.transpose(links))] = 1
    linked += linked.T
    random, places, everyone = np.random.default_rng(0), np.arange(len(cells)), np.arange(len(cells))
    # By [node, cell]: what the node's links would cost if it stood there.
    totals = linked @ costs
    for move, heat in enumerate(np.geomspace(_HOTTEST, _COLDEST, min(_MOVES_A_NODE * count, _MOST_MOVES))):
        node = move % count
        own = places[node]
        changes = totals[node, places] - totals[node, own] + totals[:, own] - totals[everyone, places]
        changes += 2 * linked[node] * costs[own, places]
        other = (changes - heat * random.gumbel(size=len(cells))).argmin()
        pulls = linked[node] - linked[other]
        moved = np.flatnonzero(pulls)
        totals[moved] += pulls[moved, np.newaxis] * (costs[places[other]] - costs[own])
        places[node], places[other] = places[other], own
    found: Rows = cells[places[:count]] - cells[places[:count]].min(axis=0)
    return found
