"""EM: a mixture of Gaussians over the numbers, and of frequency tables over the labels."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np

from galaxy_gui.algorithms.cluster.ground import Cloud, GroundedModel, MaxIterations, Seed, check_rows
from galaxy_gui.algorithms.cluster.kmeans import KMeans
from galaxy_gui.algorithms.cluster.mixture import Mixture, MixtureFit, fit_mixture
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.arrays import Codes, Floats
from galaxy_gui.core.clusterer import Clusterer, Partition
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling import some_rows
from galaxy_gui.core.stored import stored

MAX_FULL_NUMBERS = 500
MAX_MEMBERSHIPS = 200_000_000
_MOST_CHOSEN = 10
_TRIAL_ROWS = 25_000
_FULL_NUMBERS, _FULL_ROWS_A_NUMBER = 25, 10


@stored("cluster-mixture")
@dataclass(frozen=True, kw_only=True, eq=False)
class MixtureModel(GroundedModel):
    mixture: Mixture

    def __post_init__(self) -> None:
        super().__post_init__()
        self.mixture.check(self.schema, self.count)

    def memberships(self, data: Dataset) -> Floats:
        return self.mixture.memberships(self.cloud(data))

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
    rank = 30

    k: Annotated[
        int | None,
        Option(
            mark("Clusters"),
            mark("How many clusters to find. With none, the number from 1 to 10 with the best BIC is taken."),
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
        numbers = sum(not data.schema[index].is_coded for index in data.schema.inputs)
        if self.covariance == "full" and numbers > MAX_FULL_NUMBERS:
            message = tr(
                "Full clusters can have at most {limit} numeric attributes, and there are {count}. Choose diagonal.",
                limit=MAX_FULL_NUMBERS,
                count=numbers,
            )
            raise LimitError(message)
        check_rows(tr(self.title), data, MAX_MEMBERSHIPS // (self.k or _MOST_CHOSEN))

    def _fit(self, data: Dataset) -> Partition:
        cloud = Cloud.of(data)
        trial = cloud.take(some_rows(len(cloud), _TRIAL_ROWS, self.seed)) if len(cloud) > 2 * _TRIAL_ROWS else cloud
        most, notes = cloud.possible(self.k or _MOST_CHOSEN)
        if trial.possible(most)[0] < most:
            trial = cloud
        counts, fits = [most] if self.k else range(1, most + 1), []
        with jobs.stage(0, 1 if trial is cloud else 0.4):
            for position, count in enumerate(counts):
                with jobs.stage(position / len(counts), (position + 1) / len(counts)):
                    fits.append(self._from_kmeans(trial, count))
        best = min(fits, key=lambda fit: fit.bic)
        if trial is not cloud:
            with jobs.stage(0.4, 1):
                best = fit_mixture(cloud, best.mixture, self.max_iterations)
        if not self.k:
            text = tr("Of 1 to {most} clusters, {count} had the best BIC.", most=most, count=len(best.mixture.shares))
            notes = (Note(text),)
        return self._partition(cloud, best, list(notes))

    def _from_kmeans(self, cloud: Cloud, count: int) -> MixtureFit:
        numbers = int((~cloud.space.is_label).sum())
        # Counts that compete must all get the same shape.
        has_rows = numbers <= _FULL_NUMBERS and len(cloud) >= _FULL_ROWS_A_NUMBER * numbers * (self.k or 3)
        is_full = self.covariance == "full" or (self.covariance == "auto" and has_rows)
        with jobs.stage(0, 0.3):
            labels = KMeans(seed=self.seed).search(cloud, count).labels
        with jobs.stage(0.3, 1):
            return fit_mixture(cloud, Mixture.of_clusters(cloud, labels, is_full), self.max_iterations)

    def _partition(self, cloud: Cloud, fit: MixtureFit, notes: list[Note]) -> Partition:
        mixture, ground = fit.mixture, cloud.ground
        model = MixtureModel(schema=ground.schema, count=len(mixture.shares), ground=ground, mixture=mixture)
        labels = mixture.memberships(cloud).argmax(axis=1)
        if not fit.settled:
            notes.append(Note(tr("The fit was still improving at the last iteration. Raise max_iterations.")))
        if not np.bincount(labels, minlength=model.count).all():
            notes.append(Note(tr("Some clusters are the likeliest for no row, so they are empty. Try fewer.")))
        facts = {"log_likelihood": fit.log_likelihood, "bic": fit.bic}
        centres = mixture.centres(cloud.space.is_label)
        return cloud.partition(model, labels, centres, notes, iterations=fit.iterations, facts=facts)
