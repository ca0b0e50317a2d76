"""How good the clusters are: silhouettes, a sweep over their number, and a class to compare with."""

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.clusterer import NOISE, Clusterer, Partition
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.views import (
    Axis,
    Column,
    Guide,
    HeatmapView,
    Layer,
    Line,
    PlotGrid,
    PlotView,
    Selection,
    TableView,
    View,
)
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.agreement import Agreement
from galaxy_gui.evaluation.silhouette import Silhouettes, sample_size, silhouettes

_MOST_DRAWN_CLUSTERS = 50
_USUAL_SWEEP, _LARGEST_SWEPT, _MOST_SWEPT = 10, 100, 15


def sample_text(count: int) -> str:
    return tr("Worked out on a sample of {count} rows.", count=count)


def silhouette_plot(found: Silhouettes, names: tuple[str, ...]) -> View:
    layers: list[Layer] = []
    start, sizes = 0, np.bincount(found.labels)
    drawn = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_DRAWN_CLUSTERS)])
    for cluster in drawn.tolist():
        values = -np.sort(-found.values[found.labels == cluster])
        # Each row is a step one wide.
        x, y = start + np.repeat(np.arange(len(values) + 1.0), 2)[1:-1], np.repeat(values, 2)
        layers.append(Line(x=x, y=y, name=names[cluster], colour=cluster, band=(np.minimum(y, 0), np.maximum(y, 0))))
        start += len(values)
    captions = [tr("Near 1, a row sits well in its cluster. Below 0, it is nearer to another.")]
    if found.is_sampled:
        captions.append(sample_text(len(found.rows)))
    if len(drawn) < np.count_nonzero(sizes):
        captions.append(tr("The {count} largest clusters are shown.", count=len(drawn)))
    return PlotView(
        key="silhouettes",
        title=tr("Silhouettes"),
        caption=" ".join(captions),
        x=Axis(tr("Rows, by cluster and then best first")),
        y=Axis(tr("Silhouette"), limits=(min(found.values.min() - 0.05, 0), 1)),
        layers=(*layers, Guide(y=found.mean, name=tr("mean {value}", value=f"{found.mean:.3f}"))),
    )


def sweep_views(algorithm: Clusterer, partition: Partition, data: Dataset) -> tuple[View, ...]:
    """The same method for each number of clusters."""
    sample, present = data.take(some_rows(len(data), sample_size(partition.model))), partition.model.count
    steps = np.linspace(1, np.clip(present + 3, _USUAL_SWEEP, _LARGEST_SWEPT), _MOST_SWEPT).round().astype(int)
    wanted = np.union1d(steps, [min(present, _LARGEST_SWEPT)])

    def fitted(count: int, like: Partition | None) -> Partition:
        other = algorithm.with_count(count)
        assert other is not None
        return (like and other.regroup(like, sample)) or other.fit(sample)

    with jobs.stage(0, 0.1):
        first = fitted(1, partition if len(sample) == len(data) else None)

    def scored(count: int) -> tuple[float, ...]:
        with jobs.stage(0, 0.9):
            found = fitted(count, first)
        with jobs.stage(0.9, 1):
            mean = silhouettes(found.model, sample, found.labels).mean
        return found.model.count, found.sse, np.nan if mean is None else mean

    with jobs.stage(0.1, 1):
        table = np.array(parallel_map(scored, wanted[wanted <= len(sample)].tolist()))
    counts, errors, means = table[np.unique(table[:, 0], return_index=True)[1]].T
    return _sweep_views(counts, errors, means, present, sample_text(len(sample)) * (len(sample) < len(data)))


def _sweep_views(counts: Floats, errors: Floats, means: Floats, present: int, sampled: str) -> tuple[View, ...]:
    def plot(key: str, title: str, measure: str, values: Floats) -> PlotView:
        layers = (Line(x=counts, y=values, colour=0, markers=True), Guide(x=present, name=tr("this run")))
        return PlotView(key=key, title=title, x=Axis(tr("Number of clusters")), y=Axis(measure), layers=layers)

    best = () if np.isnan(means).all() else (int(np.nanargmax(means)),)
    captions = [tr("Look for the elbow, after which more clusters lower the error only a little.")]
    captions += [tr("The silhouette is highest with {count} clusters.", count=int(counts[row])) for row in best]
    plots = (
        plot("elbow", tr("Elbow"), tr("Sum of squared errors"), errors),
        plot("sweep-silhouette", tr("Silhouette"), tr("Mean silhouette"), means),
    )
    columns = (
        Column(tr("Clusters"), counts),
        Column(tr("Squared error"), errors),
        Column(tr("Silhouette"), means, ".3f"),
    )
    caption = sentences(*captions, sampled)
    return (
        PlotGrid(key="elbow", title=tr("Sweep: how many clusters?"), caption=caption, plots=plots, columns=2),
        TableView(key="sweep", title=tr("As a table"), caption=sampled, columns=columns, emphasised=best),
    )


def classes_table(found: Agreement, partition: Partition, data: Dataset) -> HeatmapView:
    target, count = data.schema.target, partition.model.count
    names = [*partition.model.names, *[tr("noise")] * partition.model.finds_noise]
    classes = list(target.labels)
    for cluster in np.flatnonzero(found.classes >= 0):
        classes[found.classes[cluster]] += f" ← {names[cluster]}"

    def select(code: int, cluster: int) -> Selection:
        chosen = (data.target == code) & (partition.labels == (cluster if cluster < count else NOISE))
        return Selection(f"{target.labels[code]}, {names[cluster]}", data.row_ids[chosen])

    return HeatmapView(
        key="classes",
        title=tr("Classes to clusters"),
        caption=disagreement_text(found),
        rows=Axis(target.name, labels=tuple(classes)),
        columns=Axis(tr("Cluster"), labels=tuple(names)),
        values=found.counts[:, : len(names)],
        shading="sequential",
        select=select,
    )


def disagreement_text(found: Agreement) -> str:
    wrong = found.total - found.right
    return tr(
        "Rows outside the cluster paired with their class: {count} ({share}).",
        count=short_number(wrong),
        share=f"{wrong / found.total:.2%}",
    )
