"""Each row's cluster as a new attribute."""

from dataclasses import dataclass, replace
from typing import Annotated

from galaxy_gui.algorithms.cluster.kmeans import KMeans
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.core.clusterer import Clusterer, ClusterModel, checked_names
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.stored import stored

_FIRST_CLUSTERER = KMeans()


@dataclass(frozen=True, kw_only=True)
class AddCluster(Filter):
    name = "add-cluster"
    title = mark("Add clusters")
    summary = mark("Clusters the rows, and adds each row's cluster as an attribute.")
    keywords = ("AddCluster", "segment", "kmeans", "assignment")
    rank = 44
    effect = Effect.LEARNED

    clusterer: Annotated[
        Clusterer,
        Option(
            mark("Clusterer"),
            mark("The class takes part only with use_class=yes, and then learners ignore the new attribute."),
        ),
    ] = _FIRST_CLUSTERER
    names: Annotated[
        tuple[str, ...], Option(mark("Names"), mark("What to call the clusters, in order."), advanced=True)
    ] = ()

    @property
    def _clusterer(self) -> Clusterer:
        """Clusters that have seen the class would give it away to a learner, so by default they do not see it."""
        return self.clusterer if self.clusterer.use_class == "yes" else replace(self.clusterer, use_class="no")

    def sees_class(self, schema: Schema) -> bool:
        return self.clusterer.use_class == "yes" and schema.class_index is not None

    def check(self, data: Dataset) -> None:
        checked_names(self.names)
        self._clusterer.check(data)

    def fit(self, data: Dataset) -> Transform:
        if not len(data) or not len(self._clusterer.inputs(data).schema):
            return Unchanged()
        model = replace(self._clusterer.fit(data).model, given_names=checked_names(self.names))
        (name,) = free_names(["cluster"], data.schema)
        role = Role.IGNORED if model.saw_class_of(data.schema) else Role.INPUT
        return ClusterColumn(model=model, name=name, role=role)


@stored("cluster-column")
@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterColumn(Transform):
    model: ClusterModel
    name: str
    role: Role

    def apply(self, data: Dataset) -> Dataset:
        attribute, codes = self.model.column(
            self.model.assign(matched(data, self.model.schema, frozenset())), self.name
        )
        return data.with_columns([*data.held_items(), (replace(attribute, role=self.role), codes)])

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return (outputs - {self.name}).union(self.model.schema.names) if self.name in outputs else outputs
