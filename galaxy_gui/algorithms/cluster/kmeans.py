"""k-means: each centre is the mean of its rows, or their median under the Manhattan distance."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.cluster.centre_working import Members, MethodWording
from galaxy_gui.algorithms.cluster.centres import CentreClusterer
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
from galaxy_gui.algorithms.cluster.rounds import Change, Mover
from galaxy_gui.algorithms.distances.space import weka_distance
from galaxy_gui.algorithms.distances.wording import MOST_TERMS
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_cell_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.specs.weka_flags import idle, named
from galaxy_gui.core.wording import elided

_ALWAYS_RECOUNTED = 4096
_SHOWN_ATTRIBUTES = 4


# The Explorer writes these into every line. They set threads and canopies, which leave the clusters as they are.
_IDLE_FLAGS = ("-num-slots", "-max-candidates", "-periodic-pruning", "-min-density", "-t1", "-t2")


@dataclass(frozen=True, kw_only=True)
class KMeans(CentreClusterer):
    name = "kmeans"
    title = mark("k-means")
    summary = mark("Moves k centres to the means of the rows nearest to them, until nothing changes.")
    keywords = ("centroid", "lloyd", "k-medians")
    weka = (
        WekaName(
            "weka.clusterers.SimpleKMeans",
            defaults={"k": 2, "init": "random", "restarts": 1},
            values={
                "-N": "k",
                "-S": "seed",
                "-I": "max_iterations",
                "-A": weka_distance,
                "-init": named("init", **{"0": "random", "1": "by-distance", "3": "farthest-first"}),
                **dict.fromkeys(_IDLE_FLAGS, idle(float)),
            },
            switches={"-O": {}, "-V": {}, "-fast": {}},
        ),
    )
    paper = (
        "Lloyd (1982). Least squares quantization in PCM. IEEE Transactions on Information Theory 28(2), 129-137. "
        "Arthur and Vassilvitskii (2007). k-means++: the advantages of careful seeding. SODA 2007, 1027-1035."
    )
    rank = 10
    trial_rows = 25_000

    @property
    def _squares(self) -> bool:
        return self.distance == "euclidean"

    def _check_inputs(self, data: Dataset) -> None:
        super()._check_inputs(data)
        if data.is_weighted and not self._squares:
            raise DataError(tr("k-means cannot use row weights with the Manhattan distance, and this data has them."))

    def _mover(self, training: TrainingPoints, count: int) -> Mover:
        return _to_means(training, count) if self._squares else _to_medians(training, count)

    @property
    def _commentary(self) -> MethodWording:
        rule = tr("Each centre moves to the mean of its rows.")
        if not self._squares:
            rule = tr("Each centre moves to the median of its rows.")
        return MethodWording(tr("How k-means found the clusters"), rule, self._centre_formulas)

    def _centre_formulas(self, members: Members) -> list[str]:
        formulas = []
        shown = members.training.ground.rows(members.training.points.matrix(members.rows[:MOST_TERMS]))
        weights = members.training.weights[members.rows]
        for attribute in shown.schema.attributes[:_SHOWN_ATTRIBUTES]:
            values = [short_cell_text(attribute, value) for value in shown.column(attribute.name)]
            if (weights != 1).any():
                values = [f"{short_number(w)} × {value}" for w, value in zip(weights, values, strict=False)]
            listing, summed = (elided(sign, values, MOST_TERMS, len(weights)) for sign in (", ", " + "))
            if attribute.is_coded:
                worked = tr("most frequent of {values}", values=listing)
            elif not self._squares:
                worked = tr("median of {values}", values=listing)
            elif attribute.kind is Kind.DATE:
                worked = tr("mean of {values}", values=listing)
            else:
                worked = f"({summed}) / {short_number(weights.sum())}".replace("+ -", "− ")
            result = short_cell_text(attribute, members.centre.column(attribute.name)[0])
            formulas.append(f"{members.name}, {attribute.name}: {worked} = {result}")
        return formulas


def _to_means(training: TrainingPoints, count: int) -> Mover:
    tally = training.tally(count)

    def move(centres: Floats, change: Change) -> Floats:
        # Adding and taking away leaves rounding behind, so few rows, and the last round, are counted afresh.
        if len(training) <= _ALWAYS_RECOUNTED or not 0 < len(change.rows) < len(training) // 4:
            tally.recount(change.labels)
        else:
            tally.add(change.rows, change.left, -1.0)
            tally.add(change.rows, change.labels.take(change.rows))
        return tally.centres()

    return move


def _to_medians(training: TrainingPoints, count: int) -> Mover:
    to_modes, numbers = _to_means(training, count), np.flatnonzero(~training.space.is_label)

    def move(centres: Floats, change: Change) -> Floats:
        moved = np.where(training.space.is_label, to_modes(centres, change), centres)

        def find(cluster: int) -> None:
            members = training.points.take(np.flatnonzero(change.labels == cluster))
            for first in range(0, len(numbers), step := max((1 << 20) // len(members), 1)):
                part = numbers[first : first + step]
                moved[cluster, part] = np.median(members.columns(part), axis=1)

        parallel_map(find, change.touched())
        return moved

    return move
