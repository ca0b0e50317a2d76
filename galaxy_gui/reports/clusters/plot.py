"""The rows on a plane, coloured by cluster, class or outlier score."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.distances.projection import Projection
from galaxy_gui.algorithms.distances.tsne import MOST_ROWS, tsne
from galaxy_gui.algorithms.filters.outlier_score import outlier_scores
from galaxy_gui.core.clusterer import NOISE, Partition
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.views import Axis, Choice, Layer, Page, PlotView, Points, View
from galaxy_gui.core.wording import sentences

_MOST_CENTRES = 100
_RINGED = 10
_COLOURS = {"clusters": mark("Cluster"), "outliers": mark("Outlier score"), "classes": mark("Class")}


class ClusterPlane:
    """The outlier scores and the t-SNE map are worked out when first wanted, and kept."""

    def __init__(self, partition: Partition, data: Dataset) -> None:
        self._partition, self._model, self._data = partition, partition.model, data
        self._projection = Projection(data, self._model.schema.names, self._model.scaled)

    @cached_property
    def outlier_scores(self) -> Floats:
        schema = self._model.schema
        return outlier_scores(self._data.only(self._data.schema.positions(schema.names), schema))

    def page(self, compared_with_class: bool) -> Page:
        colours = list(_COLOURS)[: 2 + compared_with_class]

        def build(x: int, y: int, colour: int, as_map: int) -> tuple[View, ...]:
            return (self.map(colours[colour]) if as_map else self.plot(colours[colour], (x, y)),)

        (across, up), titles = self._projection.best, self._projection.titles
        choices = (
            Choice("x", tr("X"), titles, across),
            Choice("y", tr("Y"), titles, up),
            Choice("colour", tr("Colour"), [tr(_COLOURS[key]) for key in colours]),
            Choice("as_map", "t-SNE", replaces=("x", "y")),
        )
        return Page(key="clusters", title=tr("Clusters"), build=build, choices=choices)

    def plot(self, colour: str, directions: tuple[int, int] | None = None) -> PlotView:
        projection = self._projection
        x, y = directions or projection.best
        view = self._coloured(colour, slice(None), *projection.scatter(self._data, x, y))
        layers = view.layers
        # Shapes found by density can wind round their own means, so those would mislead.
        if colour != "outliers" and not self._model.finds_noise and self._model.count <= _MOST_CENTRES:
            layers = (*layers, self._centres(x, y, coloured=colour == "clusters"))
        caption = sentences(view.caption, projection.caption(x, y))
        return replace(view, x=projection.axis(x), y=projection.axis(y), layers=layers, caption=caption)

    def map(self, colour: str) -> PlotView:
        rows, places = self._tsne
        view = self._coloured(colour, rows, *places.T)
        meaning = tr("t-SNE keeps similar rows together. The groups' sizes and the gaps between them mean little.")
        sample = tr("A random {shown} of the {count} rows.", shown=len(rows), count=len(self._data))
        return replace(
            view, key="tsne", caption=sentences(view.caption, meaning, sample * (len(rows) < len(self._data)))
        )

    @cached_property
    def _tsne(self) -> tuple[Rows, Floats]:
        rows = some_rows(len(self._data), MOST_ROWS)
        sample = self._data.take(rows).replace(weights=None)
        distances = self._model.distance_totals(sample, np.arange(len(rows)), len(rows))
        return rows, tsne(distances, np.column_stack(self._projection.place(sample, 0, 1)))

    def _coloured(self, colour: str, rows: Rows | slice, x: Floats, y: Floats) -> PlotView:
        points, labels = Points(x=x, y=y, row_ids=self._data.row_ids[rows]), self._partition.labels[rows]
        layers: list[Layer] = []
        title, caption = tr("Clusters"), ""
        if colour == "classes":
            title = tr("Classes")
            layers.append(replace(points, groups=self._data.target[rows], group_names=self._data.schema.target.labels))
        elif colour == "outliers":
            scores = self.outlier_scores[rows]
            title, caption = tr("Outliers"), tr("Rows that a few random cuts isolate score high (isolation forest).")
            layers.append(replace(points, shades=scores, shade_title=tr("Outlier score")))
            highest = np.argsort(-scores, kind="stable")[: min(_RINGED, len(scores) // _RINGED + 1)]
            layers.append(Points(x=x[highest], y=y[highest], name=tr("most unusual"), hollow=True))
        else:
            if (noise := labels == NOISE).any():
                row_ids = self._data.row_ids[rows]
                layers.append(Points(x=x[noise], y=y[noise], name=tr("noise"), row_ids=row_ids[noise]))
                points, labels = Points(x=x[~noise], y=y[~noise], row_ids=row_ids[~noise]), labels[~noise]
            layers.append(replace(points, groups=labels, group_names=self._model.names))
        axes = Axis("t-SNE 1"), Axis("t-SNE 2")
        return PlotView(key=colour, title=title, caption=caption, x=axes[0], y=axes[1], layers=tuple(layers))

    def _centres(self, x: int, y: int, coloured: bool) -> Points:
        (across, up), names = self._projection.place(self._partition.centres, x, y), self._model.names
        return Points(
            x=across,
            y=up,
            name=tr("centres"),
            groups=np.arange(len(names)) if coloured else None,
            group_names=names if coloured else (),
            prominent=True,
            describe=lambda number: tr("The centre of {cluster}", cluster=names[number]),
        )
