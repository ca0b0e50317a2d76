"""The rows on a plane, coloured by cluster, with the centres."""

import numpy as np

from galaxy_gui.algorithms.distances.projection import Projection
from galaxy_gui.core.clusterer import NOISE, Partition
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Choice, Layer, Page, PlotView, Points, View

_MOST_CENTRES = 100


def cluster_page(partition: Partition, data: Dataset, compared_with_class: bool) -> Page:
    model = partition.model
    projection = Projection(data, model.schema.names, model.scaled)

    def build(x: int, y: int, by_class: int = 0) -> tuple[View, ...]:
        across, up = projection.scatter(data, x, y)
        layers: list[Layer] = []
        if by_class:
            target = data.schema.target
            layers.append(Points(x=across, y=up, groups=data.target, group_names=target.labels, row_ids=data.row_ids))
        else:
            noise = partition.labels == NOISE
            rows = ~noise if noise.any() else slice(None)
            if noise.any():
                layers.append(Points(x=across[noise], y=up[noise], name=tr("noise"), row_ids=data.row_ids[noise]))
            groups, row_ids = partition.labels[rows], data.row_ids[rows]
            layers.append(Points(x=across[rows], y=up[rows], groups=groups, group_names=model.names, row_ids=row_ids))
        # Shapes found by density can wind round their own means, so those would mislead.
        if not model.finds_noise and model.count <= _MOST_CENTRES:
            layers.append(_centres(partition, projection, x, y, coloured=not by_class))
        title = tr("Classes, and the clusters' centres") if by_class else tr("Clusters")
        across_axis, up_axis = projection.axis(x), projection.axis(y)
        caption = projection.caption(x, y)
        return (PlotView(key="clusters", title=title, caption=caption, x=across_axis, y=up_axis, layers=tuple(layers)),)

    across, up = projection.best
    choices = [Choice("x", tr("X"), projection.titles, across), Choice("y", tr("Y"), projection.titles, up)]
    if compared_with_class:
        choices.append(Choice("by_class", tr("Colour by class")))
    return Page(key="clusters", title=tr("Clusters"), build=build, choices=tuple(choices))


def _centres(partition: Partition, projection: Projection, x: int, y: int, coloured: bool) -> Points:
    (across, up), names = projection.place(partition.centres, x, y), partition.model.names
    return Points(
        x=across,
        y=up,
        name=tr("centres"),
        groups=np.arange(len(names)) if coloured else None,
        group_names=names if coloured else (),
        prominent=True,
        describe=lambda number: tr("The centre of {cluster}", cluster=names[number]),
    )
