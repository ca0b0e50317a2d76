"""The model of a Gaussian mixture."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from galaxy_gui.algorithms.cluster.densities import Densities
from galaxy_gui.algorithms.cluster.em_working import Estimate
from galaxy_gui.algorithms.cluster.imputed_space import ImputedSpaceModel
from galaxy_gui.algorithms.cluster.mixture import Block, Mixture, block_parts
from galaxy_gui.algorithms.encoding import NUMBER, Encoding
from galaxy_gui.core.data.arrays import Codes, Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import blas, memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import TableView


@stored("cluster-mixture")
@dataclass(frozen=True, kw_only=True, eq=False)
class MixtureModel(ImputedSpaceModel):
    """`start` lets the working run again."""

    encoding: Encoding
    mixture: Mixture
    start: Mixture | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.encoding.check(self.schema)
        for mixture in (self.mixture, self.start or self.mixture):
            mixture.check(self.count, len(self.encoding) or 1)

    def memberships(self, data: Dataset) -> Floats:
        return self._judged(self.mixture, data)[0].T

    def log_likelihoods(self, data: Dataset) -> Floats:
        return self._judged(self.mixture, data)[1]

    def assign(self, data: Dataset) -> Codes:
        return self.memberships(data).argmax(axis=1).astype(np.int32)

    def tables(self) -> tuple[TableView, ...]:
        return (self._table(self.mixture),)

    def estimates(self, data: Dataset, iterations: int) -> Iterator[Estimate]:
        """The fit once more. A model that was saved without its start has only its end to show."""
        inputs, ones = self._inputs(data), np.ones(len(data))
        memory.require(8 * len(data) * len(self.encoding))
        parts = block_parts(len(data), len(self.encoding), self.count)
        rows = parallel_map(lambda part: Block.of(self.encoding, inputs, part, ones), parts)
        with blas.one_thread():
            mixture = self.mixture if self.start is None else self.start.improved(rows)[0]
            for _ in range(1 if self.start is None else iterations + 1):
                improved, total = in_thread(partial(mixture.improved, rows))
                table, judged = partial(self._table, mixture), partial(self._judged, mixture, data)
                yield Estimate(mixture.shares, total / len(data) - self._log_scale, table, judged)
                mixture = improved

    @property
    def _log_scale(self) -> float:
        return float(np.log(self.encoding.scales).sum())

    def _inputs(self, data: Dataset) -> Dataset:
        # The ground refuses infinite values.
        self.ground.points(data)
        return Dataset(self.schema, map(data.column, self.schema.names))

    def _judged(self, mixture: Mixture, data: Dataset) -> tuple[Floats, Floats]:
        """The memberships, indexed [cluster, row], and the log-likelihoods in the data's own units."""
        inputs, ones = self._inputs(data), np.ones(len(data))
        memory.require(8 * len(data) * self.count)
        memberships, likelihoods = np.empty((self.count, len(data))), np.empty(len(data))

        def judge(part: slice) -> None:
            memberships[:, part], likelihoods[part] = mixture.judged(Block.of(self.encoding, inputs, part, ones))

        with blas.one_thread():
            in_thread(lambda: parallel_map(judge, block_parts(len(data), len(self.encoding), self.count)))
        return memberships, likelihoods - self._log_scale

    def _table(self, mixture: Mixture) -> TableView:
        encoding, numbers = self.encoding, np.flatnonzero(self.encoding.codes == NUMBER)
        shown = Densities(
            shares=mixture.shares,
            means=encoding.means[numbers] + mixture.means[:, numbers] * encoding.scales[numbers],
            deviations=mixture.deviations[:, numbers] * encoding.scales[numbers],
            counts=np.empty((self.count, 0)),
        )
        schema = Schema(tuple(self.schema.attributes[source] for source in encoding.sources[numbers]))
        return shown.table(schema, self.names)
