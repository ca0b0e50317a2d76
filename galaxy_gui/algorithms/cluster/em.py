"""EM: a mixture of Gaussians, started from k-means."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np

from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpaceModel, TrainingPoints
from galaxy_gui.algorithms.cluster.kmeans import KMeans
from galaxy_gui.algorithms.cluster.mixture import (
    MOST_LABELS,
    Block,
    Mixture,
    MixtureFit,
    block_parts,
    fit_mixture,
    mixture_encoding,
)
from galaxy_gui.algorithms.cluster.options import MaxIterations, Seed, check_rows
from galaxy_gui.algorithms.encoding import NUMBER, Encoding, rare_label_notes, width_of
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import blas, memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.stored import stored

MAX_FULL_COLUMNS = 500
# Rows times the sum of columns and clusters.
MAX_CELLS = 60_000_000
_MOST_CHOSEN = 10
_TRIAL_ROWS = 25_000
_FULL_COLUMNS, _FULL_ROWS_A_COLUMN = 25, 10


@stored("cluster-mixture")
@dataclass(frozen=True, kw_only=True, eq=False)
class MixtureModel(ImputedSpaceModel):
    encoding: Encoding
    mixture: Mixture

    def __post_init__(self) -> None:
        super().__post_init__()
        self.encoding.check(self.schema)
        self.mixture.check(self.count, len(self.encoding) or 1)

    def memberships(self, data: Dataset) -> Floats:
        # The ground refuses infinite values.
        self.ground.points(data)
        inputs, ones = Dataset(self.schema, map(data.column, self.schema.names)), np.ones(len(data))
        memory.require(8 * len(data) * self.count)
        answers = np.empty((len(data), self.count))

        def judge(part: slice) -> None:
            answers[part] = self.mixture.judged(Block.of(self.encoding, inputs, part, ones))[0].T

        with blas.one_thread():
            in_thread(lambda: parallel_map(judge, block_parts(len(data), len(self.encoding), self.count)))
        return answers

    def assign(self, data: Dataset) -> Codes:
        return self.memberships(data).argmax(axis=1).astype(np.int32)


@dataclass(frozen=True, kw_only=True)
class ExpectationMaximisation(Clusterer):
    name = "em"
    title = mark("EM (Gaussian mixture)")
    summary = mark("Fits bell-shaped clusters of any size, and gives each row its probability of being in each.")
    keywords = ("gmm", "mixture", "gaussian", "expectation", "soft")
    weka = (
        WekaName(
            "weka.clusterers.EM",
            defaults={"k": None, "covariance": "diagonal", "seed": 100},
            values={"-N": lambda n: {"k": None if int(n) == -1 else int(n)}, "-I": "max_iterations", "-S": "seed"},
        ),
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 30

    k: Annotated[
        int | None,
        Option(
            mark("Clusters"),
            mark("How many clusters to find. With none, the number from 1 to 10 with the best BIC is taken."),
            automatic=True,
            minimum=1,
            maximum=100,
        ),
    ] = 3
    covariance: Annotated[
        Literal["auto", "full", "diagonal"],
        Option(
            mark("Shape"),
            mark(
                "Full clusters can tilt, and diagonal ones lie along the axes. Auto is full if there are enough rows."
            ),
        ),
    ] = "auto"
    max_iterations: MaxIterations = 100
    seed: Seed = 10

    def with_count(self, count: int) -> Self:
        return replace(self, k=count)

    def _check_inputs(self, data: Dataset) -> None:
        super()._check_inputs(data)
        width = width_of(data.schema, MOST_LABELS)
        if self.covariance == "full" and width > MAX_FULL_COLUMNS:
            message = tr(
                "Full clusters can have at most {limit} numbers and labels, and there are {count}. Choose diagonal.",
                limit=MAX_FULL_COLUMNS,
                count=width,
            )
            raise LimitError(message)
        check_rows(tr(self.title), data, MAX_CELLS // (width + (self.k or _MOST_CHOSEN)))

    def _fit(self, data: Dataset) -> Partition:
        training = TrainingPoints.of(data)
        encoding = mixture_encoding(data, training.ground)
        most, notes = training.possible(self.k or _MOST_CHOSEN)
        sample = some_rows(len(training), _TRIAL_ROWS, self.seed)
        if len(training) > 2 * _TRIAL_ROWS and (trial := training.take(sample)).possible(most)[0] == most:
            with jobs.stage(0, 0.4):
                start = self._best_count(trial, data.take(sample), encoding, most).mixture
            with jobs.stage(0.4, 1):
                fit = fit_mixture(_distinct_blocks(training, data, encoding, most)[0], start, self.max_iterations)
        else:
            fit = self._best_count(training, data, encoding, most)
        count = len(fit.mixture.shares)
        if not self.k:
            notes = (Note(tr("Of 1 to {most} clusters, {count} had the best BIC.", most=most, count=count)),)
        model = MixtureModel(
            schema=data.schema, count=count, ground=training.ground, encoding=encoding, mixture=fit.mixture
        )
        notes += rare_label_notes(data.schema, MOST_LABELS)
        return _partition(training, model, model.assign(data), fit.in_own_units(encoding), list(notes))

    def _best_count(self, training: TrainingPoints, data: Dataset, encoding: Encoding, most: int) -> MixtureFit:
        width, (rows, firsts) = len(encoding) or 1, _distinct_blocks(training, data, encoding, most)
        # Counts that compete must all get the same shape.
        has_rows = width <= _FULL_COLUMNS and len(data) >= _FULL_ROWS_A_COLUMN * width * (self.k or 3)
        is_full = self.covariance == "full" or (self.covariance == "auto" and has_rows)
        counts, fits = [most] if self.k else range(1, most + 1), []
        for position, count in enumerate(counts):
            with jobs.stage(position / len(counts), (position + 0.3) / len(counts)):
                labels = KMeans(seed=self.seed).search(training, count).labels[firsts]
            with jobs.stage((position + 0.3) / len(counts), (position + 1) / len(counts)):
                fits.append(fit_mixture(rows, Mixture.of_clusters(rows, labels, is_full), self.max_iterations))
        return min(fits, key=lambda fit: fit.bic)


def _distinct_blocks(
    training: TrainingPoints, data: Dataset, encoding: Encoding, count: int
) -> tuple[list[Block], Rows]:
    """Each set of equal rows once, and where those rows stand."""
    firsts, which = training.points.distinct()
    memory.require(8 * len(firsts) * len(encoding))
    rows, counts = data if len(firsts) == len(data) else data.take(firsts), np.bincount(which).astype(float)
    with jobs.stage(0, 0):
        parts = block_parts(len(rows), len(encoding), count)
        return parallel_map(lambda part: Block.of(encoding, rows, part, counts), parts), firsts


def _partition(
    training: TrainingPoints, model: MixtureModel, labels: Codes, fit: MixtureFit, notes: list[Note]
) -> Partition:
    if not fit.settled:
        notes.append(Note(tr("The fit was still improving at the last iteration. Raise max_iterations.")))
    if not np.bincount(labels, minlength=model.count).all():
        notes.append(Note(tr("Some clusters are the likeliest for no row, so they are empty. Try fewer.")))
    facts = {"log_likelihood": fit.log_likelihood, "bic": fit.bic}
    return training.partition(
        model, labels, _centres(training, model, labels), notes, iterations=fit.iterations, facts=facts
    )


def _centres(training: TrainingPoints, model: MixtureModel, labels: Codes) -> Floats:
    """The Gaussians' means, scaled as the space scales, and the most frequent labels of each cluster's rows."""
    centres, encoding, space = training.tally(model.count).recount(labels).centres(), model.encoding, training.space
    numbers = np.flatnonzero(encoding.codes == NUMBER)
    sources = encoding.sources[numbers]
    gaps = model.mixture.means[:, numbers] * encoding.scales[numbers]
    centres[:, sources] = training.ground.fills[sources] + gaps / (space.highs - space.lows)[sources]
    return centres
