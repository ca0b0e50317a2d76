"""IBk's scaling, in which each row asked about widens the ranges for itself and for all that follow."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import Space


def widened_spaces(space: Space, rows: Points, asked: Points) -> Iterator[tuple[slice, Space]]:
    """The runs of `asked` that share their ranges, each with its space. It and the training `rows` are not scaled."""
    numbers = np.flatnonzero(~space.is_label)
    values = asked.columns(numbers) if len(numbers) else np.empty((0, len(asked)))
    values[np.isinf(values)] = np.nan
    ends = np.array([space.lows[numbers], space.highs[numbers]])
    for place in np.flatnonzero(rows.holes[numbers] & ~ends.any(axis=0)):
        if np.isnan(rows.blocks[:, numbers[place]]).all():
            ends[:, place] = np.nan
    lows, highs = (
        np.nan_to_num(end.accumulate(np.column_stack([start, values]), axis=1)[:, 1:])
        for end, start in zip((np.fmin, np.fmax), ends, strict=True)
    )
    changes = ((lows[:, 1:] != lows[:, :-1]) | (highs[:, 1:] != highs[:, :-1])).any(axis=0)
    starts = [0, *(np.flatnonzero(changes) + 1)]
    for start, stop in zip(starts, [*starts[1:], len(asked)], strict=True):
        wider = replace(space, lows=space.lows.copy(), highs=space.highs.copy())
        wider.lows[numbers], wider.highs[numbers] = lows[:, start], highs[:, start]
        yield slice(start, stop), wider
