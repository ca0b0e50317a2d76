"""What k-means and k-medoids have in common: starts, restarts, and a model that is its centres."""

from abc import abstractmethod
from collections import deque
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from galaxy_gui.algorithms.cluster.centre_working import MethodWording, centre_working
from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpaceModel, TrainingPoints
from galaxy_gui.algorithms.cluster.options import COUNT, MAX_CLUSTERS, MaxIterations, Seed
from galaxy_gui.algorithms.cluster.rounds import Mover, rounds
from galaxy_gui.algorithms.cluster.starts import distant_rows, random_rows, spread_rows, typed_points, typed_rows
from galaxy_gui.algorithms.distances.points import Points
from galaxy_gui.algorithms.distances.space import Distance, Normalize
from galaxy_gui.core import jobs
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError, Note
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Working

_UNLESS_TYPED: dict[str, tuple[object, ...]] = {"centres": ((),)}
# A task takes as many starts as come to this many rows in k-means++, or gaps in a round.
_TEAM_ROWS, _TEAM_GAPS = 8192, 200_000


@dataclass(frozen=True, eq=False)
class Outcome:
    """`cost` is what the method makes small: the sum of distances, or of their squares."""

    start: Floats
    centres: Floats
    labels: Codes
    cost: float
    iterations: int
    settled: bool
    sampled: int = 0


@stored("cluster-centres")
@dataclass(frozen=True, kw_only=True, eq=False)
class CentreModel(ImputedSpaceModel):
    """`start` lets the working go through the winning run again. It came from a sample of `sampled` rows, if any."""

    centres: Floats
    start: Floats
    sampled: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.ground.check_points(self.centres)
        self.ground.check_points(self.start)
        if not 0 < self.count == len(self.centres) <= len(self.start):
            raise ValueError("a cluster lacks its centre")

    def assign(self, data: Dataset) -> Codes:
        return self.ground.space.nearest(self.ground.points(data), Points.of(self.centres))[0]


@dataclass(frozen=True, kw_only=True)
class CentreClusterer(Clusterer):
    # With more than twice as many rows, the restarts compete on a sample of this size.
    trial_rows: ClassVar[int]

    k: Annotated[int, replace(COUNT, enabled_when=_UNLESS_TYPED)] = 3
    distance: Distance = "euclidean"
    normalize: Normalize = True
    init: Annotated[
        Literal["k-means++", "random", "by-distance", "farthest-first"],
        Option(
            mark("Start from"),
            mark(
                "k-means++ picks rows that lie far apart. The others are WEKA's: any different rows, its own "
                "k-means++ (by-distance), and the farthest rows, which do not depend on the seed."
            ),
            advanced=True,
            enabled_when=_UNLESS_TYPED,
        ),
    ] = "k-means++"
    centres: Annotated[
        tuple[tuple[str, ...], ...],
        Option(
            mark("Typed centres"),
            mark("Start from these, in the data's own units, as in 1,1;2.5,2.5. Their number takes the place of k."),
            advanced=True,
        ),
    ] = ()
    restarts: Annotated[
        int,
        Option(
            mark("Starts"),
            mark("Start this many times, and keep the tightest clusters."),
            minimum=1,
            maximum=1000,
            advanced=True,
            enabled_when=_UNLESS_TYPED,
        ),
    ] = 10
    max_iterations: MaxIterations = 500
    seed: Seed = 10

    @abstractmethod
    def _mover(self, training: TrainingPoints, count: int) -> Mover: ...

    @property
    @abstractmethod
    def _commentary(self) -> MethodWording: ...

    @property
    def _squares(self) -> bool:
        """Whether the method makes squared distances small, rather than plain ones."""
        return False

    def _remarks(self, labels: Codes) -> tuple[Note, ...]:
        return ()

    def with_count(self, count: int) -> Self:
        return replace(self, k=count, centres=())

    def check(self, data: Dataset) -> None:
        super().check(data)
        if len(self.centres) > MAX_CLUSTERS:
            raise LimitError(tr("There can be at most {limit} centres.", limit=MAX_CLUSTERS))
        if self.centres:
            typed_rows(self.centres, self.inputs(data).schema)

    def _fit(self, data: Dataset) -> Partition:
        with jobs.stage(0, 0.1):
            training = TrainingPoints.of(data, self.distance, self.normalize)
        count, notes = (len(self.centres), ()) if self.centres else training.possible(self.k)
        with jobs.stage(0.1, 1):
            found = self.search(training, count)
        model = CentreModel(
            schema=data.schema,
            count=len(found.centres),
            ground=training.ground,
            centres=found.centres,
            start=found.start,
            sampled=found.sampled,
        )
        return training.partition(
            model,
            found.labels,
            found.centres,
            notes=(*notes, *_outcome_notes(found), *self._remarks(found.labels)),
            iterations=found.iterations,
            facts={} if self._squares else {"total_distance": found.cost},
        )

    def search(self, training: TrainingPoints, count: int) -> Outcome:
        """The best of the starts."""
        if self.centres:
            return self._run(training, typed_points(self.centres, training.ground))
        trial_rows = max(self.trial_rows, 100 * count)
        if len(training) > 2 * trial_rows and (self.restarts > 1 or self.init == "k-means++"):
            with jobs.stage(0, 0.4):
                trial = self._best_start(training.take(some_rows(len(training), trial_rows, self.seed)), count)
            if len(trial.centres) == count:
                with jobs.stage(0.4, 1):
                    return replace(self._run(training, trial.centres), sampled=trial_rows)
        return self._best_start(training, count)

    def _best_start(self, training: TrainingPoints, count: int) -> Outcome:
        with jobs.stage(0, 0.2):
            starts = self._starts(training, count)
        # Short runs are mostly Python, and threads would only take turns.
        teams = blocks(self.restarts, _TEAM_GAPS // (training.points.blocks.size * count) + 1)
        with jobs.stage(0.2, 1):
            runs = parallel_map(lambda team: [self._run(training, start) for start in starts[team]], teams)
        outcomes = list(chain.from_iterable(runs))
        # Starts that reach the same clusters differ in cost by rounding alone.
        least = min(outcome.cost for outcome in outcomes) * (1 + 1e-12)
        return next(outcome for outcome in outcomes if outcome.cost <= least)

    def _starts(self, training: TrainingPoints, count: int) -> list[Floats]:
        is_farthest = self.init == "farthest-first"
        random = JavaRandom(1 if is_farthest else self.seed)
        if self.init == "random":
            return [random_rows(training, count, random) for _ in range(self.restarts)]
        if self.init != "k-means++":
            return [distant_rows(training, count, random, is_farthest) for _ in range(self.restarts)]
        randoms = [np.random.default_rng([self.seed, number]) for number in range(self.restarts)]
        teams = blocks(self.restarts, _TEAM_ROWS // len(training) + 1)
        return list(chain.from_iterable(parallel_map(lambda team: spread_rows(training, count, randoms[team]), teams)))

    def _run(self, training: TrainingPoints, start: Floats) -> Outcome:
        iterations, last = deque(enumerate(rounds(training, start, self._mover, self.max_iterations), 1), maxlen=1)[0]
        with jobs.stage(1, 1):
            labels, distances = training.space.nearest(training.points, Points.of(last.after))
        cost = float((training.weights * (distances * distances if self._squares else distances)).sum())
        return Outcome(start, last.after, labels, cost, iterations, settled=np.array_equal(labels, last.labels))

    def explain(self, partition: Partition, data: Dataset) -> Working:
        model, rows = partition.model, data.drop_zero_weight()
        assert isinstance(model, CentreModel)
        training = model.training(rows)
        steps = rounds(training, model.start, self._mover, self.max_iterations)
        return centre_working(rows, training, steps, self._commentary, self._start_text(model), model.names)

    def _start_text(self, model: CentreModel) -> str:
        if self.centres:
            return tr("The centres start where you put them.")
        if model.sampled:
            return tr("The centres start where they ended on a sample of {count} rows.", count=model.sampled)
        text = {
            "random": tr("The centres start at rows picked at random."),
            "farthest-first": tr("The centres start at rows that lie farthest from those picked before them."),
        }.get(self.init, tr("The centres start at rows that k-means++ picked to lie far apart."))
        return text + (" " + tr("This is the best of {count} starts.", count=self.restarts)) * (self.restarts > 1)


def _outcome_notes(found: Outcome) -> list[Note]:
    texts = []
    if found.sampled:
        texts.append(
            tr("The start was chosen on a sample of {count} rows, and then refined on all.", count=found.sampled)
        )
    if dropped := len(found.start) - len(found.centres):
        texts.append(
            tr_n(
                "{n} centre was left with no rows and was dropped. Another start may keep it.",
                "{n} centres were left with no rows and were dropped. Another start may keep them.",
                dropped,
            )
        )
    if not found.settled:
        texts.append(
            tr_n(
                "Rows were still changing cluster after {n} iteration. Raise max_iterations to let them settle.",
                "Rows were still changing cluster after {n} iterations. Raise max_iterations to let them settle.",
                found.iterations,
            )
        )
    return [Note(text) for text in texts]
