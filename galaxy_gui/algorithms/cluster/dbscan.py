"""DBSCAN: clusters are chains of rows in dense places, and the rest is noise."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.cluster.auto_radius import above_bend, better_core_share, rounded_up, trial_rows
from galaxy_gui.algorithms.cluster.density_links import chained
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.nearest_row import NearestRowModel
from galaxy_gui.algorithms.cluster.options import check_rows
from galaxy_gui.algorithms.distances.kernels import TIED
from galaxy_gui.algorithms.distances.neighbours import Neighbours
from galaxy_gui.algorithms.distances.space import Distance, Normalize, weka_distance
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import NOISE, Clusterer, Partition
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Guide, Line, Page, PlotView, View

# In a few dimensions the search skips nearly all pairs of rows. In more, it may have to measure them all.
FEW_INPUTS, MAX_FLAT_ROWS, MAX_GAPS = 5, 5_000_000, 10**12
_CURVE_POINTS = 2000
# Among many rows, chance makes hundreds of crumbs at the edges of the true clusters.
_ROWS_FOR_A_CORE = 1000


@stored("cluster-density")
@dataclass(frozen=True, kw_only=True, eq=False)
class DensityModel(NearestRowModel):
    """`members` are the core rows. `curve` has the k-distances at even steps from the shortest to the longest."""

    finds_noise = True

    min_points: int
    curve: Floats

    def pages(self, data: Dataset) -> tuple[Page, ...]:
        return (Page(key="k-distance", title=tr("k-distance"), build=lambda: (self._k_distance_plot(),)),)

    def _k_distance_plot(self) -> View:
        return PlotView(
            key="k-distance",
            title=tr("How far each row must reach to hold {count} rows", count=self.min_points),
            caption=tr("Rows under the line are the cores of clusters. A good radius lies just past the bend."),
            x=Axis(tr("Rows, from the most crowded to the loneliest (%)")),
            y=Axis(tr("Distance")),
            layers=(
                Line(x=np.linspace(0, 100, len(self.curve)), y=self.curve, colour=0, name=tr("k-distance")),
                Guide(y=self.reach, name=tr("radius {value}", value=short_number(self.reach))),
            ),
        )


@dataclass(frozen=True, kw_only=True)
class Dbscan(Clusterer):
    name = "dbscan"
    title = mark("DBSCAN")
    summary = mark("Follows dense regions of any shape, finds their number itself, and leaves lone rows as noise.")
    keywords = ("density", "noise", "outliers")
    weka = (
        WekaName(
            "weka.clusterers.DBSCAN",
            defaults={"eps": 0.9, "min_points": 6},
            values={"-E": "eps", "-M": "min_points", "-A": weka_distance},
        ),
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 50

    eps: Annotated[
        float | None,
        Option(
            mark("Radius"),
            mark("Rows this near are neighbours. With none, several are tried, from the k-distance plot."),
            automatic=True,
            minimum=0,
        ),
    ] = None
    min_points: Annotated[
        int,
        Option(
            mark("Rows in a core"),
            mark("A row with this many within the radius, itself included, is a core of a cluster."),
            minimum=1,
            maximum=1000,
        ),
    ] = 5
    min_cores: Annotated[
        int | None,
        Option(
            mark("Cores in a cluster"),
            mark("A cluster with fewer core rows counts as noise. With an automatic radius, it is one row in 1,000."),
            automatic=True,
            minimum=1,
            advanced=True,
        ),
    ] = None
    distance: Distance = "euclidean"
    normalize: Normalize = True

    def _check_inputs(self, data: Dataset) -> None:
        inputs = len(data.schema.inputs)
        check_rows(tr(self.title), data, MAX_FLAT_ROWS if inputs <= FEW_INPUTS else int((MAX_GAPS / inputs) ** 0.5))
        super()._check_inputs(data)

    def _fit(self, data: Dataset) -> Partition:
        training = TrainingPoints.of(data, self.distance, self.normalize)
        with jobs.stage(0, 0.5):
            reaches = _k_distances(training, self.min_points)
        curve = np.sort(reaches)[
            np.linspace(0, len(training) - 1, min(len(training), _CURVE_POINTS)).round().astype(int)
        ]
        radius, notes = self.eps, []
        if radius is None:
            with jobs.stage(0.5, 0.5):
                radius, note = self._automatic_radius(training, reaches, curve)
            notes.append(note)
        least = self.min_cores or (len(training) // _ROWS_FOR_A_CORE if self.eps is None else 1)
        model, labels, crumbs = self._clustered(training, reaches, radius, curve, least)
        if crumbs:
            text = tr("Tiny clusters that count as noise: {count}. To see them, set min_cores=1.", count=crumbs)
            notes.append(Note(text))
        return training.partition(model, labels, notes=notes + self._remarks(model), facts={"eps": radius})

    def _automatic_radius(self, training: TrainingPoints, reaches: Floats, curve: Floats) -> tuple[float, Note]:
        """On large data a sample says what share of the rows should be cores, which gives the radius for all."""
        share = None
        if (rows := trial_rows(training)) is not None:
            own = reaches if len(rows) == len(training) else _k_distances(rows, self.min_points)
            share = better_core_share(rows, own, lambda radius: self._clustered(rows, own, radius, curve)[1])
        if share is None:
            radius = above_bend(curve, training.points.width)
            text = mark("The radius, {value}, was set a little above the bend of the k-distance plot.")
        else:
            radius = rounded_up(float(np.quantile(reaches, share)))
            text = mark("Of the radii tried, {value} parts the rows most clearly. A larger one leaves less noise.")
        return radius, Note(tr(text, value=short_number(radius)))

    def _clustered(
        self, training: TrainingPoints, reaches: Floats, radius: float, curve: Floats, min_cores: int = 1
    ) -> tuple[DensityModel, Codes, int]:
        """With the number of clusters that were too small."""
        is_core = (reaches <= radius * TIED) & (len(training) >= self.min_points)
        cores = training.take(np.flatnonzero(is_core))
        firsts, which = cores.points.distinct()
        cores = cores.take(firsts)
        with jobs.stage(0.5, 0.9):
            core_labels = chained(cores, radius)
        is_large = np.bincount(core_labels[which]) >= min_cores
        # Where all are small, as among many equal clusters, none is a crumb beside the others.
        is_large |= self.min_cores is None and not is_large.any()
        core_labels = np.where(is_large, np.cumsum(is_large) - 1, NOISE).astype(np.int32)[core_labels]
        kept = np.flatnonzero(core_labels != NOISE)
        model = DensityModel(
            schema=training.ground.schema,
            count=int(core_labels.max(initial=-1)) + 1,
            ground=training.ground,
            members=cores.points.take(kept).matrix(),
            labels=core_labels[kept],
            reach=radius,
            min_points=self.min_points,
            curve=curve,
        )
        labels = np.empty(len(training), np.int32)
        labels[is_core] = core_labels[which]
        with jobs.stage(0.9, 1):
            labels[~is_core] = model.nearest_labels(training.points.take(np.flatnonzero(~is_core)))
        return model, labels, int((~is_large).sum())

    def _remarks(self, model: DensityModel) -> list[Note]:
        texts = []
        if not model.count:
            texts.append(tr("No row has enough neighbours, so all are noise. Raise eps, or lower min_points."))
        elif model.count == 1:
            texts.append(tr("The dense rows form one cluster. A smaller radius may part them."))
        return [Note(text) for text in texts]


def _k_distances(training: TrainingPoints, k: int) -> Floats:
    def farthest(found: Neighbours) -> Floats:
        distances = np.zeros(len(found.queries))
        np.maximum.at(distances, found.owners, found.distances)
        return distances

    return training.index().nearest(training.points, k, farthest)
