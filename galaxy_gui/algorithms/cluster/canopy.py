"""Canopies: in one pass, a row joins the first canopy that is near enough, or else starts one."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.cluster.centres import CentreModel
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.options import MAX_CLUSTERS, Seed, or_none
from galaxy_gui.algorithms.cluster.starts import random_rows
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView


@stored("cluster-canopies")
@dataclass(frozen=True, kw_only=True, eq=False)
class CanopyModel(CentreModel):
    """`densities` has the number of rows that joined each canopy during the pass."""

    densities: Rows

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.densities.shape != (self.count,):
            raise ValueError("a canopy lacks its density")

    def tables(self) -> tuple[TableView, ...]:
        caption = tr("A canopy's centre is the mean of these rows. In the end every row goes to its nearest centre.")
        columns = Column(tr("Cluster"), self.names), Column(tr("Rows within the radius"), self.densities)
        return (TableView(key="canopies", title=tr("Canopies"), caption=caption, columns=columns),)


@dataclass(frozen=True, kw_only=True)
class Canopy(Clusterer):
    name = "canopy"
    title = mark("Canopy")
    summary = mark("Gathers the rows within a radius of a few leading rows, in one quick pass.")
    keywords = ("leader", "t2")
    weka = (
        WekaName(
            "weka.clusterers.Canopy",
            values={
                "-N": or_none("k", int),
                "-t2": or_none("radius", float),
                # The loose radius says which canopies overlap, and changes no cluster.
                "-t1": idle(float),
                "-max-candidates": "most_candidates",
                "-periodic-pruning": "prune_every",
                "-min-density": "min_density",
                "-S": "seed",
            },
        ),
    )
    paper = (
        "McCallum, Nigam and Ungar (2000). Efficient clustering of high-dimensional data sets with application to "
        "reference matching. KDD 2000, 169-178."
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 70

    k: Annotated[
        int | None,
        Option(
            mark("Clusters"),
            mark("Keep the densest canopies, or add random rows, to make this many."),
            automatic=True,
            minimum=1,
            maximum=MAX_CLUSTERS,
        ),
    ] = None
    radius: Annotated[
        float | None,
        Option(
            mark("Radius"),
            mark("T2: a row joins a canopy whose first row is nearer than this. With none, it comes from the spread."),
            automatic=True,
            above=0,
        ),
    ] = None
    most_candidates: Annotated[
        int,
        Option(
            mark("Most canopies"),
            mark("While there are this many, no row starts another."),
            minimum=1,
            maximum=MAX_CLUSTERS,
            advanced=True,
        ),
    ] = 100
    min_density: Annotated[
        float, Option(mark("Fewest rows"), mark("Pruning drops a canopy with fewer rows."), minimum=0, advanced=True)
    ] = 2.0
    prune_every: Annotated[
        int, Option(mark("Prune every"), mark("The number of rows between prunings."), minimum=1, advanced=True)
    ] = 10_000
    seed: Seed = 1

    def _fit(self, data: Dataset) -> Partition:
        training, random = TrainingPoints.of(data), JavaRandom(self.seed)
        # WEKA shuffles after ten other draws.
        random.doubles(5)
        shuffled = training.take(random.copy().shuffled(np.arange(len(data))))
        radius = self.radius or _usual_radius(training)
        joined, count = self._one_pass(shuffled, radius)
        densities, notes = np.bincount(joined + 1, minlength=count + 1)[1:], []
        kept = np.array(_pruned(list(range(count)), densities, min(self.min_density, densities.max())))
        if self.k and self.k < len(kept):
            *chosen, first_dropped = kept[np.argsort(densities[kept], kind="stable")[::-1][: self.k + 1]]
            kept = np.array(chosen)
            if densities[first_dropped] == densities[kept[-1]]:
                notes.append(
                    Note(tr("A canopy was dropped that is as dense as one that was kept. WEKA may swap them."))
                )
        centres = shuffled.tally(count).recount(joined).centres()[kept]
        if self.k and self.k > len(kept):
            centres = _with_random_rows(centres, shuffled, self.k, random)
            notes.append(Note(tr("The pass found too few canopies, so random rows were added as centres.")))
        model = CanopyModel(
            schema=data.schema,
            count=len(centres),
            ground=training.ground,
            centres=centres,
            start=centres,
            densities=np.pad(densities[kept], (0, len(centres) - len(kept))),
        )
        return training.partition(model, model.assign(data), centres, notes, facts={"eps": radius})

    def _one_pass(self, training: TrainingPoints, radius: float) -> tuple[Codes, int]:
        """Each row's canopy or -1, and their number. Between two prunings, each canopy takes its rows at once."""
        leaders: list[int] = []
        # A row's canopy goes by its leader. The last density is that of rows in none.
        joined, densities = np.full(len(training), -1), np.zeros(len(training) + 1, np.int64)
        for part in blocks(len(training), self.prune_every):
            leaders = _pruned(leaders, densities, self.min_density)
            free, place = np.arange(part.start, part.stop), 0
            while len(free) and place < self.most_candidates:
                jobs.checkpoint(part.start / len(training))
                if place == len(leaders):
                    leaders.append(free[0])
                leader, points = leaders[place], training.points
                is_near = training.space.distances(points.take(free), points.take(np.array([leader])))[0] < radius
                joined[free[is_near]] = leader
                densities[leader] += is_near.sum()
                free, place = free[~is_near], place + 1
        numbers = np.full(len(densities), -1, np.int32)
        numbers[leaders] = np.arange(len(leaders))
        return numbers[joined], len(leaders)


def _pruned(canopies: list[int], densities: Rows, least: float) -> list[int]:
    """The last canopy takes the place of one that is dropped, which gives WEKA's order."""
    kept = canopies.copy()
    for place in reversed(range(len(kept))):
        if densities[kept[place]] < least:
            kept[place] = kept[-1]
            kept.pop()
    return kept


def _usual_radius(training: TrainingPoints) -> float:
    """WEKA's rule: each number adds half its scaled deviation to the square, and each attribute of labels a quarter."""
    is_label, lost = training.space.is_label, min(len(training) - 1, 1)
    deviations = training.points.columns(np.flatnonzero(~is_label)).std(axis=1, ddof=lost) if not is_label.all() else 0
    return float(np.sqrt(np.sum(deviations) / 2 + is_label.sum() / 4)) or 1.0


def _with_random_rows(centres: Floats, training: TrainingPoints, count: int, random: JavaRandom) -> Floats:
    distinct = {point.tobytes(): point for point in (*centres, *random_rows(training, count, random))}
    return np.array(list(distinct.values())[:count])
