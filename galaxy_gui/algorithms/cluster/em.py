"""EM: a mixture of Gaussians, started from k-means."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np

from galaxy_gui.algorithms.cluster.densities import Values, empty_cluster_notes
from galaxy_gui.algorithms.cluster.density_em import DensityEM, DensityEMModel
from galaxy_gui.algorithms.cluster.em_working import Estimate, em_working
from galaxy_gui.algorithms.cluster.imputed_space import TrainingPoints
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
from galaxy_gui.algorithms.cluster.mixture_model import MixtureModel
from galaxy_gui.algorithms.cluster.options import MIN_DEVIATION, MaxIterations, Seed, check_rows, or_none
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
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.views import Working

MAX_FULL_COLUMNS = 500
# Rows times the sum of columns and clusters.
MAX_CELLS = 60_000_000
_MOST_CHOSEN, _MOST_CLUSTERS = 10, 100
_IF_INDEPENDENT: dict[str, tuple[object, ...]] = {"covariance": ("independent",)}
_IF_CROSS_VALIDATED = _IF_INDEPENDENT | {"k": (None,)}
_TRIAL_ROWS = 25_000
_FULL_COLUMNS, _FULL_ROWS_A_COLUMN = 25, 10


@dataclass(frozen=True, kw_only=True)
class ExpectationMaximisation(Clusterer):
    name = "em"
    title = mark("EM (Gaussian mixture)")
    summary = mark("Fits bell-shaped clusters of any size, and gives each row its probability of being in each.")
    keywords = ("gmm", "mixture", "gaussian", "expectation", "soft")
    weka = (
        WekaName(
            "weka.clusterers.EM",
            defaults={"k": None, "covariance": "independent", "seed": 100},
            values={
                "-N": or_none("k", int),
                "-I": "max_iterations",
                "-S": "seed",
                "-X": "folds",
                "-K": "restarts",
                "-M": "min_deviation",
                "-max": or_none("most_clusters", int),
                "-ll-cv": "least_gain",
                "-ll-iter": "tolerance",
                "-num-slots": idle(int),
            },
            switches={"-O": {}, "-V": {}},
        ),
    )
    paper = (
        "Dempster, Laird and Rubin (1977). Maximum likelihood from incomplete data via the EM algorithm. "
        "Journal of the Royal Statistical Society B 39(1), 1-38."
    )
    capabilities = Capabilities(needs_inputs=True, row_weights=False)
    rank = 30

    k: Annotated[
        int | None,
        Option(
            mark("Clusters"),
            mark(
                "How many clusters to find. With none, the number from 1 to 10 with the best BIC is taken, or for "
                "the independent shape the number that cross-validation chooses."
            ),
            automatic=True,
            minimum=1,
            maximum=_MOST_CLUSTERS,
        ),
    ] = 3
    covariance: Annotated[
        Literal["auto", "full", "diagonal", "independent"],
        Option(
            mark("Shape"),
            mark(
                "Full clusters can tilt, and diagonal ones lie along the axes. Auto is full if there are enough rows. "
                "Independent is WEKA's: along the axes, with labels counted as in naive Bayes."
            ),
        ),
    ] = "auto"
    max_iterations: MaxIterations = 100
    seed: Seed = 10
    restarts: Annotated[
        int,
        Option(
            mark("Starts"),
            mark("EM starts from the tightest of this many runs of k-means."),
            minimum=1,
            maximum=1000,
            advanced=True,
            enabled_when=_IF_INDEPENDENT,
        ),
    ] = 10
    min_deviation: Annotated[float, replace(MIN_DEVIATION, enabled_when=_IF_INDEPENDENT)] = 1e-6
    tolerance: Annotated[
        float,
        Option(
            mark("Tolerance"),
            mark("Stop when an iteration adds less than this to the log-likelihood a row."),
            minimum=0,
            advanced=True,
            enabled_when=_IF_INDEPENDENT,
        ),
    ] = 1e-6
    folds: Annotated[
        int,
        Option(
            mark("Folds"),
            mark("The folds of the cross-validation that chooses the number of clusters."),
            minimum=2,
            maximum=100,
            advanced=True,
            enabled_when=_IF_CROSS_VALIDATED,
        ),
    ] = 10
    least_gain: Annotated[
        float,
        Option(
            mark("Least gain"),
            mark("Another cluster must add more than this to the log-likelihood of a row that was held out."),
            minimum=0,
            advanced=True,
            enabled_when=_IF_CROSS_VALIDATED,
        ),
    ] = 1e-6
    most_clusters: Annotated[
        int | None,
        Option(
            mark("Most clusters"),
            mark("Cross-validation tries no more than this. With none, it goes up to 100."),
            minimum=1,
            maximum=_MOST_CLUSTERS,
            advanced=True,
            enabled_when=_IF_CROSS_VALIDATED,
        ),
    ] = None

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
        if self.covariance == "independent":
            return in_thread(lambda: self._fit_independent(training, data))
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
            schema=data.schema,
            count=count,
            ground=training.ground,
            encoding=encoding,
            mixture=fit.mixture,
            start=fit.start,
        )
        notes += rare_label_notes(data.schema, MOST_LABELS)
        return _partition(training, model, model.assign(data), fit.in_own_units(encoding), list(notes))

    @property
    def _density_em(self) -> DensityEM:
        return DensityEM(self.seed, self.restarts, self.max_iterations, self.min_deviation, self.tolerance)

    def _fit_independent(self, training: TrainingPoints, data: Dataset) -> Partition:
        run, values, trials = self._density_em, Values.of(data, training.ground), tuple[float, ...]()
        count, notes = training.possible(self.k or self.most_clusters or _MOST_CLUSTERS)
        if not self.k:
            with jobs.stage(0, 0.9):
                count, trials = run.cross_validated(training, values, self.folds, count, self.least_gain)
            notes = (Note(tr("The number of clusters, {count}, was chosen by cross-validation.", count=count)),)
        with jobs.stage(0 if self.k else 0.9, 1):
            start = run.start(training, values, count)
            iterations, (densities, _) = run.fit(values, start)
        model = DensityEMModel(
            schema=data.schema,
            count=len(start.shares),
            ground=training.ground,
            densities=densities,
            start=start,
            trials=trials,
        )
        if densities.may_be_rounding(values):
            notes += (
                Note(
                    tr("A number does not vary in one cluster. Rounding then sways WEKA, so its clusters may differ.")
                ),
            )
        return model.partition(
            training, data, [*notes, *_unsettled_notes(iterations < self.max_iterations)], iterations
        )

    def explain(self, partition: Partition, data: Dataset) -> Working:
        model = partition.model
        assert isinstance(model, DensityEMModel | MixtureModel)
        filled = model.ground.rows(model.ground.points(data).matrix()).replace(row_ids=data.row_ids)
        if isinstance(model, MixtureModel):
            return em_working(filled, model.estimates(data, partition.iterations or 0), model.names)
        values, names = Values.of(data, model.ground), model.names
        estimates = (
            Estimate(each.shares, likelihood, partial(each.table, model.schema, names), partial(each.judged, values))
            for each, likelihood in self._density_em.iterations(values, model.start)
        )
        return in_thread(lambda: em_working(filled, estimates, names))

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
    notes += _unsettled_notes(fit.settled) + empty_cluster_notes(labels, model.count)
    facts = {"log_likelihood": fit.log_likelihood, "bic": fit.bic}
    return training.partition(
        model, labels, _centres(training, model, labels), notes, iterations=fit.iterations, facts=facts
    )


def _unsettled_notes(settled: bool) -> list[Note]:
    return [] if settled else [Note(tr("The fit was still improving at the last iteration. Raise max_iterations."))]


def _centres(training: TrainingPoints, model: MixtureModel, labels: Codes) -> Floats:
    """The Gaussians' means, scaled as the space scales, and the most frequent labels of each cluster's rows."""
    centres, encoding, space = training.tally(model.count).recount(labels).centres(), model.encoding, training.space
    numbers = np.flatnonzero(encoding.codes == NUMBER)
    sources = encoding.sources[numbers]
    gaps = model.mixture.means[:, numbers] * encoding.scales[numbers]
    centres[:, sources] = training.ground.fills[sources] + gaps / (space.highs - space.lows)[sources]
    return centres
