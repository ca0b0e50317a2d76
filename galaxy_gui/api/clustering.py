"""Finding clusters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.filters.add_cluster import AddCluster
from galaxy_gui.api.cluster_test import ClusterTest
from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.result import Result
from galaxy_gui.api.trained import Predictor, read_like
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import MAX_CLASSES
from galaxy_gui.core.clusterer import Clusterer, ClusterModel, Partition, checked_names
from galaxy_gui.core.data.arrays import Array, Codes, Floats
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import cached_wording, tr, tr_n
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.steps.preparation import Preparation, prepare
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Choice, Metric, Page, RowsView, TableView, View, Working
from galaxy_gui.core.wording import aligned, listed
from galaxy_gui.evaluation.agreement import Agreement, agreement
from galaxy_gui.evaluation.silhouette import Silhouettes, silhouettes
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.registry import resolve
from galaxy_gui.reports.clusters import quality
from galaxy_gui.reports.clusters.dominance import dominance_notes
from galaxy_gui.reports.clusters.figures import cluster_figures
from galaxy_gui.reports.clusters.plot import ClusterPlane
from galaxy_gui.reports.clusters.profile import Profile, cluster_sizes
from galaxy_gui.reports.plain import view_text
from galaxy_gui.reports.rows import with_added


def cluster(
    data: Source,
    clusterer: str | Clusterer = "kmeans",
    *,
    filters: Steps = (),
    test: "Source | None" = None,
    names: Sequence[str] = (),
) -> "Clustering":
    """Find groups of similar rows.

    A class of labels is left out and compared with the clusters. A numeric class takes part.

    Args:
        data: A data set, a path or a DataFrame.
        clusterer: A spec, such as "kmeans k=3".
        filters: Steps to run first, as specs, in order.
        test: Other rows to put into the clusters; or "split:66", to find clusters anew on 66% and place the rest.
        names: What to call the clusters, in order. `Clustering.named` names them afterwards.

    Returns:
        A `Clustering`.

    Example:
        >>> sorted(gx.cluster(gx.sample("iris"), "kmeans k=2").to_dict()["sizes"])
        [50, 100]
    """
    algorithm, steps = resolve(clusterer, Clusterer), as_steps(filters)
    with jobs.stage(0, 0.05, tr("Preparing the data")):
        source = load(data)
    if test is None:
        return _clustered(algorithm, source, steps).named(names)
    if isinstance(test, str) and test.partition(":")[0] == "split":
        plan = TestPlan.parse(test)
        fold = plan.folds(source, in_weka_order=True)[0]
        with jobs.stage(0, 0.6):
            result = _clustered(algorithm, source, steps)
        with jobs.stage(0.6, 1):
            model, rows = _clustered(algorithm, source.take(fold.train), steps).model, source.take(fold.test)
    else:
        plan, rows = TestPlan("file"), read_like(test, source.schema).data
        result = _clustered(algorithm, source, steps)
        model = result.model
    rows = model._prepared(rows)
    notes = tuple(dict.fromkeys((*result.notes, *rows.notes)))
    return replace(result, test=ClusterTest.of(plan, model.model, rows), notes=notes).named(names)


def _clustered(algorithm: Clusterer, source: Dataset, steps: tuple[Filter, ...]) -> "Clustering":
    with jobs.stage(0, 0.05, tr("Preparing the data")):
        # No test rows are among these, so there are none for a step to leak.
        preparation = replace(prepare(source, steps, fit_once=True), fit_once=False)
    algorithm.check(preparation.shown)
    with jobs.stage(0.05, 0.95, tr("Clustering")):
        partition = algorithm.fit(preparation.shown)
    with jobs.stage(0.95, 1, tr("Scoring")):
        return _scored(algorithm, preparation, partition)


def _scored(algorithm: Clusterer, preparation: Preparation, partition: Partition) -> "Clustering":
    data, model = preparation.shown, partition.model
    found, compared, notes = silhouettes(model, data, partition.labels), None, [*data.notes, *partition.notes]
    if model.saw_class_of(data.schema):
        if algorithm.use_class != "yes":
            text = tr(
                "The class, “{name}”, is numeric, so it is an input. use_class=no leaves it out.",
                name=data.schema.target.name,
            )
            notes.insert(0, Note(text))
    elif data.schema.has_classes and max(len(data.schema.target.labels), model.count) <= MAX_CLASSES:
        compared = agreement(data, partition.labels, model.count)
    notes += dominance_notes(algorithm, partition, data)
    if found.is_sampled:
        notes.append(Note(tr("Silhouettes were worked out on a sample of {count} rows.", count=len(found.rows))))
    return Clustering(
        algorithm=algorithm,
        preparation=preparation,
        notes=tuple(notes),
        partition=partition,
        silhouettes=found,
        agreement=compared,
    )


def _answer_columns(model: ClusterModel, rows: Dataset, labels: Codes) -> list[tuple[Attribute, Array]]:
    columns = [model.column(labels)]
    if (memberships := model.memberships(rows)) is not None:
        columns += [(Attribute(f"p({name})"), memberships[:, number]) for number, name in enumerate(model.names)]
    return columns


@stored("trained-clusterer")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TrainedClusterer(Predictor):
    """A fitted clusterer with its steps. It has `predict` and `save`, as a `TrainedModel` has.

    It answers with `cluster`, then p(cluster) for each if the method has probabilities.

    Attributes:
        model: The clusterer's own `ClusterModel`.

    Example:
        >>> result = gx.cluster(gx.sample("iris"), "kmeans k=3")
        >>> result.model.predict(gx.sample("iris"))["cluster"].nunique()
        3
    """

    model: ClusterModel

    def __str__(self) -> str:
        return tr_n(
            "{method}: {n} cluster, by {names}.",
            "{method}: {n} clusters, by {names}.",
            self.model.count,
            method=tr(self.algorithm.title),
            names=listed(self.model.schema.names),
        )

    def _needs(self) -> frozenset[str]:
        return frozenset(self.model.schema.names)

    def _answers(self, rows: Dataset) -> Iterable[tuple[Attribute, Array]]:
        return _answer_columns(self.model, rows, self.model.assign(rows))


@stored("clustering")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Clustering(Result):
    """The `Result` of finding clusters.

    Attributes:
        labels: Each row's cluster, from 0. Noise is -1.
        names: What the clusters are called.
        outlier_scores: How unusual each row is, from 0 to 1, by an isolation forest.
        model: The `TrainedClusterer`, which places new rows.
        partition: The `Partition`, with the centres.
        test: The sizes of the clusters among test rows, if there were any.

    Example:
        >>> result = gx.cluster(gx.sample("iris"), "kmeans k=3")
        >>> sorted(set(result.labels.tolist()))
        [0, 1, 2]
    """

    algorithm: Clusterer
    partition: Partition
    silhouettes: Silhouettes
    agreement: Agreement | None
    test: ClusterTest | None = None

    @property
    def labels(self) -> Codes:
        """Each row's cluster, from 0; -1 is noise."""
        return self.partition.labels

    @property
    def names(self) -> tuple[str, ...]:
        return self.partition.model.names

    @public
    def named(self, names: Sequence[str]) -> "Clustering":
        """The same run with these names for its clusters, in order. A blank name leaves a cluster its number."""
        model = self.partition.model
        if isinstance(names, str) or len(names) > model.count:
            message = tr_n("Give a list of at most {n} name.", "Give a list of at most {n} names.", model.count)
            raise SpecError(message)
        given = checked_names(names)
        model = replace(model, given_names=given if any(given) else ())
        return replace(self, partition=replace(self.partition, model=model))

    @property
    def outlier_scores(self) -> Floats:
        return self._plane.outlier_scores

    @cached_property
    def _plane(self) -> ClusterPlane:
        return ClusterPlane(self.partition, self._data)

    @public
    def view(self, key: str) -> View:
        """Also "tsne" and "outliers", which take further work."""
        if key == "tsne":
            return self._plane.map("clusters")
        return self._plane.plot(key) if key == "outliers" else super().view(key)

    @property
    def model(self) -> TrainedClusterer:
        preparation = self.preparation
        return TrainedClusterer(
            algorithm=self.algorithm,
            steps=preparation.steps,
            source=preparation.source,
            transforms=preparation.settled,
            reshaping=preparation.reshaping,
            model=self.partition.model,
        )

    @property
    def predictor(self) -> Predictor:
        return self.model

    @property
    def _data(self) -> Dataset:
        return self.preparation.shown

    def with_count(self, count: int) -> "Clustering":
        """The same run with another number of clusters. A hierarchy is only cut anew."""
        algorithm = self.algorithm.with_count(count)
        if algorithm is None:
            raise SpecError(tr("{title} finds the number of clusters itself.", title=tr(self.algorithm.title)))
        partition = algorithm.regroup(self.partition, self._data) or algorithm.fit(self._data)
        return _scored(algorithm, self.preparation, partition)

    def setting(self) -> dict[str, str]:
        return super().setting() | ({tr("Test"): self.test.plan.description} if self.test else {})

    def as_step(self) -> Filter:
        """The step that adds these clusters to the data as a column."""
        used_class = self.partition.model.saw_class_of(self._data.schema)
        clusterer = replace(self.algorithm, use_class="yes") if used_class else self.algorithm
        return AddCluster(clusterer=clusterer, names=self.partition.model.given_names)

    @property
    @cached_wording
    def _all_figures(self) -> tuple[tuple[Metric, ...], tuple[Metric, ...]]:
        return cluster_figures(self.partition, self.silhouettes, self.agreement)

    def headline(self) -> tuple[Metric, ...]:
        return self._all_figures[0]

    def compared_figures(self) -> tuple[Metric, ...]:
        return (*self._all_figures[0], *self._all_figures[1], *(self.test.figures() if self.test else ()))

    def rows(self) -> RowsView:
        added = _answer_columns(self.partition.model, self._data, self.labels)
        return RowsView(key="rows", title=tr("Rows"), data=with_added(self._data, added), added=len(added))

    def _row_views(self, outliers: int) -> tuple[View, ...]:
        """With outlier scores, the most unusual rows come first."""
        view = self.rows()
        if not outliers:
            return (view,)
        data = with_added(view.data, [(Attribute("outlier_score"), self.outlier_scores)])
        return (replace(view, data=data.take(np.argsort(-self.outlier_scores, kind="stable")), added=view.added + 1),)

    def working(self) -> tuple[Working, ...]:
        working = self.algorithm.explain(self.partition, self._data)
        return () if working is None else (working,)

    def _pages(self) -> Sequence[Page]:
        partition, data, compared = self.partition, self._data, self.agreement
        pages = [self._plane.page(compared is not None), *partition.model.pages(data)]
        if partition.model.count:
            pages.append(Page(key="centres", title=tr("Centres"), build=self._centre_views, stacked=True))
        if type(partition.model).tables is not ClusterModel.tables:
            pages.append(Page(key="model", title=tr("Model"), build=partition.model.tables, stacked=True))
        if (test := self.test) is not None:
            pages.append(Page(key="test", title=tr("Test"), build=lambda: (test.table(self.names),)))
        if compared is not None:
            table = quality.classes_table
            pages.append(Page(key="classes", title=tr("Classes"), build=lambda: (table(compared, partition, data),)))
        if self.silhouettes.mean is not None:
            plot, names = quality.silhouette_plot, partition.model.names
            pages.append(
                Page(key="silhouettes", title=tr("Silhouettes"), build=lambda: (plot(self.silhouettes, names),))
            )
        if self.algorithm.with_count(1) is not None:
            sweep = quality.sweep_views
            pages.append(Page(key="sweep", title=tr("Choose k"), build=lambda: sweep(self.algorithm, partition, data)))
        if self.algorithm.shows_working:
            pages.append(Page(key="working", title=tr("Working"), build=self.working))
        scored = Choice("outliers", tr("Outliers first, with their scores"))
        return (*pages, Page(key="rows", title=tr("Rows"), build=self._row_views, choices=(scored,)))

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self.partition, self._data)

    def overview(self) -> TableView:
        """Each cluster's size, silhouette and what sets it apart."""
        return self._profile.overview(self.silhouettes.by_cluster(self.partition.model.count))

    def _centre_views(self) -> tuple[View, ...]:
        profile = self._profile
        means = [profile.table()] if profile.adds_to_centres else []
        return self.overview(), profile.heatmap(), profile.centres(), *means

    def _sections(self) -> Sequence[tuple[str, str]]:
        parts = [(tr("Summary"), aligned([(figure.label, figure.text) for figure in self.compared_figures()]))]
        views = [view for view in self._centre_views() if not view.is_picture] if self.partition.model.count else []
        views += [*self.partition.model.tables(), *([self.test.table(self.names)] if self.test else [])]
        if self.agreement is not None:
            views.append(quality.classes_table(self.agreement, self.partition, self._data))
        return parts + [(view.title, f"{view_text(view)}\n\n{view.caption}".rstrip()) for view in views]

    def _figures(self) -> dict[str, Any]:
        partition, (*sizes, noise) = self.partition, cluster_sizes(self.partition, self._data).tolist()
        columns = [
            values.tolist() if attribute.kind is Kind.NUMERIC else [cell_text(attribute, value) for value in values]
            for attribute, values in partition.centres.items()
        ]
        figures = {
            "attributes": list(partition.model.schema.names),
            "names": list(self.names),
            "sizes": sizes,
            "noise": noise,
            "centres": [list(centre) for centre in zip(*columns, strict=True)],
            "profile": self._profile.to_list(),
            "sse": partition.sse,
            "iterations": partition.iterations,
            "silhouette": self.silhouettes.mean,
            **partition.facts,
        }
        if (test := self.test) is not None:
            *tested, outside = test.sizes.tolist()
            figures["test"] = {"sizes": tested, "noise": outside, "log_likelihood": test.log_likelihood}
        if (compared := self.agreement) is not None:
            labels = self._data.schema.target.labels
            figures["classes_to_clusters"] = {
                "classes": list(labels),
                "counts": compared.counts[:, : len(sizes)].tolist(),
                "paired": [labels[code] if code >= 0 else None for code in compared.classes],
                "accuracy": compared.right / compared.total,
            }
        return figures
