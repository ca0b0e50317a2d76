"""k-NN's model is its rows, so its picture is the rows and who is next to whom."""

import numpy as np

from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.algorithms.distances.projection import Projection
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.views import Layer, Line, PlotView, Points
from galaxy_gui.core.wording import sentences

_MOST_LINKS = 1000


def neighbourhood_plot(index: NeighbourIndex, rows: Dataset) -> PlotView:
    projection, target = Projection(rows, index.space.names, index.space.scaled), rows.schema.target
    across, up = projection.best
    x, y = projection.scatter(rows, across, up)
    starts = some_rows(len(rows), _MOST_LINKS)
    ends = _nearest_others(index, rows, starts)

    def links(chosen: Rows | slice, name: str, dashed: bool = False) -> Line:
        a, b = starts[chosen], ends[chosen]
        return Line(x=_segments(x[a], x[b]), y=_segments(y[a], y[b]), name=name, dashed=dashed)

    layers: tuple[Layer, ...]
    caption = tr("A line joins each row to its nearest neighbour, by all the attributes.")
    if target.is_categorical:
        agree = rows.target[starts] == rows.target[ends]
        layers = (
            links(np.flatnonzero(agree), tr("neighbour of the same class")),
            links(np.flatnonzero(~agree), tr("neighbour of another class"), dashed=True),
            Points(x=x, y=y, groups=rows.target, group_names=target.labels, row_ids=rows.row_ids),
        )
        caption += " " + tr("For {share} of them it has the same class.", share=f"{agree.mean():.1%}")
    else:
        points = Points(x=x, y=y, shades=rows.target, shade_title=target.name, row_ids=rows.row_ids)
        layers = (links(slice(None), tr("nearest neighbour")), points)
    if len(starts) < len(rows):
        caption += " " + tr("Lines are drawn for a sample of {count} rows.", count=len(starts))
    return PlotView(
        key="neighbours",
        title=tr("Neighbours: each training row and the one nearest to it"),
        caption=sentences(caption, projection.caption(across, up)),
        x=projection.axis(across),
        y=projection.axis(up),
        layers=layers,
    )


def _nearest_others(index: NeighbourIndex, rows: Dataset, starts: Rows) -> Rows:
    def nearest_two(found: Neighbours) -> Rows:
        found = found.ordered(found.distances)
        firsts = np.searchsorted(found.owners, np.arange(len(found.queries)))
        return np.column_stack([found.rows[firsts], found.rows[firsts + (len(rows) > 1)]])

    first, second = index.nearest(index.space.points(rows.take(starts)), 2, nearest_two).T
    return np.where(first == starts, second, first)


def _segments(starts: Floats, ends: Floats) -> Floats:
    return np.column_stack([starts, ends, np.full(len(starts), np.nan)]).ravel()
