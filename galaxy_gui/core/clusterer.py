"""Clusterers, which group rows with no class to guide them, and the models that they make."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal

import numpy as np

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option, OptionField, Picks
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Page, TableView, Working

NOISE = -1


def cluster_name(number: int, given: Sequence[str] = ()) -> str:
    """The given name, or else one by number. It is data, so it is never translated."""
    return (given[number] if number < len(given) else "") or f"cluster{number + 1}"


def checked_names(given: Sequence[str]) -> tuple[str, ...]:
    """Names that can be the labels of one column. A blank one leaves a cluster its number."""
    names = tuple(" ".join(name.split()) for name in given)
    full = [cluster_name(number, names) for number in range(len(names))]
    for number, name in enumerate(full):
        is_later_number = re.fullmatch(r"cluster[1-9][0-9]{0,8}", name) and int(name[7:]) > len(names)
        if name in full[:number] or name == "noise" or is_later_number:
            raise SpecError(tr("The name “{name}” is taken. Give each cluster its own.", name=name))
    return names


@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterModel(ABC):
    """The base class of what clusterers fit. Write `assign`, `distance_totals` and `scaled`.

    It is immutable, and marked `@stored`. The data that its methods take has at least the columns of `schema`.

    Attributes:
        schema: The attributes that took part.
        count: The number of clusters.
        given_names: The user's names for them, if any.

    Example:
        >>> result = gx.cluster(gx.sample("iris"), "kmeans k=3")
        >>> result.partition.model.assign(gx.sample("iris")).shape
        (150,)
    """

    # Whether it leaves some rows in no cluster.
    finds_noise: ClassVar[bool] = False

    schema: Schema
    count: int
    given_names: tuple[str, ...] = ()

    @abstractmethod
    def assign(self, data: Dataset) -> Codes:
        """Each row's cluster, from 0, or NOISE."""

    @abstractmethod
    def distance_totals(self, data: Dataset, groups: Array, count: int) -> Floats:
        """The weighted sum of distances from each row to the rows of each group, indexed [group, row]."""

    @property
    @abstractmethod
    def scaled(self) -> bool:
        """Whether distances count each number as a share of its range."""

    def memberships(self, data: Dataset) -> Floats | None:
        """Each row's probability of being in each cluster, if the model has such a thing."""
        return None

    def log_likelihoods(self, data: Dataset) -> Floats | None:
        """The logarithm of the model's density at each row, if it has one."""
        return None

    def tables(self) -> tuple[TableView, ...]:
        """The method's own figures, for the Model page and the report."""
        return ()

    def pages(self, data: Dataset) -> tuple[Page, ...]:
        """The method's own pictures. `data` holds the training rows."""
        return ()

    def saw_class_of(self, schema: Schema) -> bool:
        return schema.class_index is not None and schema.target.name in self.schema

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(cluster_name(number, self.given_names) for number in range(self.count))

    def column(self, labels: Codes, name: str = "cluster") -> tuple[Attribute, Array]:
        names = (*self.names, "noise") if self.finds_noise else self.names
        return Attribute(name, Kind.NOMINAL, names), np.where(labels == NOISE, self.count, labels)


@stored("partition")
@dataclass(frozen=True, kw_only=True, eq=False)
class Partition:
    """The clusters of the training rows.

    Attributes:
        model: The `ClusterModel`.
        labels: Each row's cluster, from 0. Noise is -1.
        centres: A `Dataset` with a row for each cluster, in the data's own units.
        sse: The sum of squared Euclidean distances from rows to their centres, scaled as the model scales.
        iterations: How many rounds the method took.
        facts: The method's own figures, by their JSON keys.
        notes: What the user should know about the fit.

    Example:
        >>> result = gx.cluster(gx.sample("iris"), "kmeans k=3")
        >>> len(result.partition.centres)
        3
    """

    model: ClusterModel
    labels: Codes
    centres: Dataset
    sse: float
    iterations: int | None = None
    facts: dict[str, float] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        in_range = self.labels.min(initial=0) >= NOISE and self.labels.max(initial=NOISE) < self.model.count
        if not in_range or self.labels.ndim != 1 or len(self.centres) != self.model.count:
            raise ValueError("rows in clusters that the model lacks")


@dataclass(frozen=True, kw_only=True)
class Clusterer(Algorithm, ABC):
    """The base class of clusterers: a frozen dataclass of options, whose `_fit` returns a `Partition`.

    Attributes:
        name: Its name in specs.
        title: Its name in the window.
        summary: One sentence on what it does.
        ignore: Attributes that take no part.
        use_class: Whether the class is an input.

    Example:
        >>> result = gx.cluster(gx.sample("iris"), "kmeans k=3")
        >>> result.algorithm.fit(gx.sample("iris")).model.count
        3
    """

    family = Family.CLUSTERER
    capabilities: ClassVar[Capabilities] = Capabilities(needs_inputs=True)

    ignore: Annotated[
        tuple[str, ...],
        Option(mark("Leave out"), mark("Attributes that take no part."), picks=Picks.ATTRIBUTE),
    ] = ()
    use_class: Annotated[
        Literal["if-numeric", "yes", "no"],
        Option(
            mark("Class as an input"),
            mark("A class of labels that is left out is compared with the clusters afterwards."),
            advanced=True,
        ),
    ] = "if-numeric"

    @classmethod
    def options(cls) -> tuple[OptionField, ...]:
        """The method's own come first, in forms and in the names of runs."""
        return tuple(sorted(super().options(), key=lambda option: option.name in Clusterer.__dataclass_fields__))

    def inputs(self, data: Dataset) -> Dataset:
        """Only the columns that take part."""
        return data.only(*data.schema.derived(_taking_part, self.ignore, self.use_class))

    def check(self, data: Dataset) -> None:
        for name in self.ignore:
            data.schema.index(name)
        # Asked of the data itself, since the answer is remembered there; `fit` also looks at a class that takes part.
        if self.ignore or not data.schema.inputs:
            data = self.inputs(data)
        self._check_inputs(data)

    def _check_inputs(self, data: Dataset) -> None:
        self.capabilities.check_inputs(tr(self.title), data)
        if data.is_weighted and not data.weights.any():
            raise DataError(tr("Every row has a weight of 0."))

    def fit(self, data: Dataset) -> Partition:
        inputs = self.inputs(data)
        self._check_inputs(inputs)
        rows = inputs.drop_zero_weight()
        memory.keep_reserve()
        partition = self._fit(rows)
        return partition if rows is inputs else replace(partition, labels=partition.model.assign(inputs))

    @abstractmethod
    def _fit(self, data: Dataset) -> Partition:
        """Every column of `data` is an input, it has at least one row, and no weight is 0."""

    def with_count(self, count: int) -> "Clusterer | None":
        """The same method, asked for this many clusters; or None if it cannot be asked."""
        return None

    def regroup(self, partition: Partition, data: Dataset) -> Partition | None:
        """What `fit` would give, if that can be had cheaply from a partition of `data` into another count."""
        return None

    def explain(self, partition: Partition, data: Dataset) -> Working | None:
        """How the partition came from `data`."""
        return None

    @property
    def shows_working(self) -> bool:
        return type(self).explain is not Clusterer.explain


def _taking_part(schema: Schema, ignore: tuple[str, ...], use_class: str) -> tuple[Rows, Schema]:
    """The columns' positions, and their schema, in which all are inputs."""
    chosen = {position: schema.attributes[position] for position in schema.inputs}
    if schema.class_index is not None:
        target = schema.target
        if (use_class == "yes" and target.kind is not Kind.TEXT) or (use_class == "if-numeric" and not target.is_coded):
            chosen[schema.class_index] = replace(target, role=Role.INPUT)
    positions = sorted(chosen.keys() - {schema.index(name) for name in ignore if name in schema})
    return np.array(positions, np.int64), Schema(tuple(map(chosen.__getitem__, positions)))
