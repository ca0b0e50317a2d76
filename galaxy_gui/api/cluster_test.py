"""How rows that a clusterer did not see fall into its clusters."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.clusterer import ClusterModel, cluster_name
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Metric, TableView
from galaxy_gui.evaluation.splits import TestPlan


@stored("cluster-test")
@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterTest:
    """`sizes` has the weight of test rows in each cluster, and last in none. `log_likelihood` is the mean for a row."""

    plan: TestPlan
    sizes: Floats
    log_likelihood: float | None

    @classmethod
    def of(cls, plan: TestPlan, model: ClusterModel, rows: Dataset) -> "ClusterTest":
        if not rows.weights.any():
            raise DataError(tr("There are no rows to test on."))
        sizes = np.bincount(model.assign(rows) % (model.count + 1), rows.weights, model.count + 1)
        likelihoods = model.log_likelihoods(rows)
        mean = None if likelihoods is None else float(np.average(likelihoods, weights=rows.weights))
        return cls(plan=plan, sizes=sizes.astype(float), log_likelihood=mean)

    def figures(self) -> tuple[Metric, ...]:
        return () if self.log_likelihood is None else (Metric(tr("Log-likelihood a test row"), self.log_likelihood),)

    def table(self, given: tuple[str, ...]) -> TableView:
        """`given` are the run's names. A split finds other clusters, which go by number."""
        given = () if self.plan.method == "split" else given
        names = [cluster_name(number, given) for number in range(len(self.sizes) - 1)]
        names += [tr("Noise")] * bool(self.sizes[-1])
        sizes, captions = self.sizes[: len(names)], [f"{figure.label}: {figure.text}." for figure in self.figures()]
        if self.plan.method == "split":
            captions.append(tr("These clusters were found anew on the training part. The other pages show all rows."))
        columns = (
            Column(tr("Cluster"), names),
            Column(tr("Rows"), sizes, ".10g"),
            Column(tr("Share"), sizes / sizes.sum(), ".1%"),
        )
        return TableView(key="test", title=tr("Clusters of the test rows"), caption=" ".join(captions), columns=columns)
