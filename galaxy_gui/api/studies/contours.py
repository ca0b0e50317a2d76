"""The lines along which values on a grid cross a level."""

from collections import defaultdict

import numpy as np

from galaxy_gui.core.data.arrays import Floats


@np.errstate(invalid="ignore", divide="ignore", over="ignore")
def contour(x: Floats, y: Floats, values: Floats, level: float) -> Floats:
    """The x and y of the lines' points, with NaN after each line. Squares with a NaN at a corner are left out."""
    nodes, heights = np.arange(values.size).reshape(values.shape), values.ravel() - level
    # Each square's corners, going round it.
    corners = np.stack([nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]], axis=-1).reshape(-1, 4)
    following = np.roll(corners, -1, axis=1)
    is_known = np.isfinite(heights[corners]).all(axis=1, keepdims=True)
    crossed = is_known & ((heights[corners] > 0) != (heights[following] > 0))
    # A square has two or four crossed sides, so they pair up in order.
    sides = list(map(tuple, np.sort(np.column_stack([corners[crossed], following[crossed]]), axis=1).tolist()))
    links = defaultdict(list)
    for one, other in zip(sides[::2], sides[1::2], strict=True):
        links[one].append(other)
        links[other].append(one)
    places, points = np.array([x.ravel(), y.ravel()]), [np.empty((2, 0))]
    # Open lines are followed from an end; what is left is loops.
    for start in sorted(links, key=lambda side: len(links[side])):
        path = [start]
        while links[path[-1]]:
            path.append(links[path[-1]].pop())
            links[path[-1]].remove(path[-2])
        if len(path) > 1:
            near, far = np.transpose(path)
            share = heights[near] / (heights[near] - heights[far])
            points += [places[:, near] + share * (places[:, far] - places[:, near]), np.full((2, 1), np.nan)]
    return np.hstack(points)
