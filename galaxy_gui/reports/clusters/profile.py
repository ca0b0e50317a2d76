"""The centres in the data's own units, and what sets each cluster apart."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from galaxy_gui.algorithms.statistics.moments import Moments, column_moments
from galaxy_gui.core.clusterer import Partition
from galaxy_gui.core.data.arrays import Array, Floats, Rows, ratio
from galaxy_gui.core.data.cells import short_cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Axis, Column, HeatmapView, Selection, TableView, View

_MOST_COLUMNS = 30
_MOST_SHADED_ATTRIBUTES = 20
_MOST_TRAITS = 3
# In standard deviations. A smaller difference is not worth a mention.
_NOTABLE = 0.3


@dataclass(frozen=True, eq=False)
class _Contrast:
    """One attribute: its mean or mode over all rows, and each cluster's departure in standard deviations.

    For labels, that is the departure in the share of the cluster's most over-represented label, `marks`.
    """

    attribute: Attribute
    overall: float
    effects: Floats
    marks: Array | None = None

    def trait(self, cluster: int) -> str:
        name = self.attribute.name
        if self.marks is not None:
            return f"{name} = {self.attribute.labels[self.marks[cluster]]}"
        return tr("high {name}", name=name) if self.effects[cluster] > 0 else tr("low {name}", name=name)


def cluster_sizes(partition: Partition, data: Dataset) -> Array:
    """Noise comes last. Weighted rows count by their weights."""
    slots = partition.model.count + 1
    return np.bincount(partition.labels % slots, data.given_weights, slots)


class Profile:
    def __init__(self, partition: Partition, data: Dataset) -> None:
        self._partition, self._data, self._names = partition, data, partition.model.names
        schema, groups, slots = partition.model.schema, partition.labels + np.int64(1), len(self._names) + 1
        positions, weights = np.array([data.schema.index(name) for name in schema.names]), data.weights

        def contrasts(places: Rows) -> list[_Contrast]:
            attributes, block = [schema[place] for place in places.tolist()], data.block(positions[places])
            if attributes[0].is_coded:
                return [_label_contrast(*pair, groups, weights, slots) for pair in zip(attributes, block, strict=True)]
            spreads = column_moments(data, positions[places])
            means = np.where(spreads.weight > 0, spreads.mean, np.nan).tolist()
            return list(map(_Contrast, attributes, means, _number_effects(block, spreads, groups, weights, slots)))

        found = chain.from_iterable(parallel_map(contrasts, data.batches(positions)))
        self._contrasts = sorted(found, key=lambda contrast: schema.index(contrast.attribute.name))
        self._effects = np.array([contrast.effects for contrast in self._contrasts])

    def traits(self, cluster: int) -> str:
        strengths = np.abs(self._effects[:, cluster])
        strongest = np.argsort(-strengths, kind="stable")[:_MOST_TRAITS]
        traits = [self._contrasts[position].trait(cluster) for position in strongest if strengths[position] >= _NOTABLE]
        return ", ".join(traits) or tr("nothing stands out")

    def overview(self, silhouettes: Floats) -> TableView:
        sizes, labels = cluster_sizes(self._partition, self._data), self._partition.labels
        columns = (
            Column(tr("Cluster"), self._names),
            Column(tr("Rows"), sizes[:-1]),
            Column(tr("Share"), sizes[:-1] / sizes.sum(), ".1%"),
            Column(tr("Silhouette"), silhouettes, ".3f"),
            Column(tr("What sets it apart"), [self.traits(number) for number in range(len(self._names))], is_text=True),
        )
        return TableView(
            key="sizes",
            title=tr("Clusters"),
            columns=columns,
            select=lambda number: Selection(self._names[number], self._data.row_ids[labels == number]),
        )

    def centres(self) -> TableView:
        pairs = self._partition.centres.items()
        columns = (
            Column(tr("Attribute"), [attribute.name for attribute, _ in pairs]),
            Column(tr("All rows"), [short_cell_text(c.attribute, c.overall) for c in self._contrasts], is_text=False),
            *(
                Column(name, [short_cell_text(attribute, values[number]) for attribute, values in pairs], is_text=False)
                for number, name in enumerate(self._names[:_MOST_COLUMNS])
            ),
        )
        caption = tr("The first {count} clusters are shown.", count=_MOST_COLUMNS) * (len(self._names) > _MOST_COLUMNS)
        return TableView(key="centres", title=tr("Centres, in the data's own units"), caption=caption, columns=columns)

    def heatmap(self) -> View:
        effects = self._effects[:, :_MOST_COLUMNS]
        shown = np.sort(np.argsort(-np.abs(effects).max(axis=1), kind="stable")[:_MOST_SHADED_ATTRIBUTES])
        caption = tr("How far each cluster's mean lies from that of all rows, in standard deviations.")
        if any(self._contrasts[position].marks is not None for position in shown):
            caption += " " + tr("For labels it is the share of the label that stands out most.")
        if len(shown) < len(effects):
            caption += " " + tr("The {count} attributes that differ most are shown.", count=len(shown))
        return HeatmapView(
            key="profile",
            title=tr("How the clusters differ"),
            caption=caption,
            rows=Axis(tr("Attribute"), labels=tuple(self._contrasts[position].attribute.name for position in shown)),
            columns=Axis(tr("Cluster"), labels=self._names[:_MOST_COLUMNS]),
            values=effects[shown],
            shading="diverging",
            style="+z.1f",
        )


def _number_effects(block: Floats, spreads: Moments[Floats], groups: Array, weights: Floats, slots: int) -> Floats:
    """How far each cluster's mean is from the overall one, for each line of the block."""
    known = np.isfinite(block)
    cells = (groups + slots * np.arange(len(block))[:, np.newaxis]).ravel()
    sizes, sums = (
        np.bincount(cells, (values * weights).ravel(), slots * len(block)).reshape(-1, slots)[:, 1:]
        for values in (known, np.where(known, block - spreads.mean[:, np.newaxis], 0))
    )
    # The deviation of all rows, where `spreads` has that of a sample.
    deviations = spreads.deviation * np.sqrt(np.where(spreads.weight > 1, ratio(spreads.weight - 1, spreads.weight), 1))
    return np.nan_to_num(ratio(sums, sizes * deviations[:, np.newaxis]))


def _label_contrast(attribute: Attribute, codes: Array, groups: Array, weights: Floats, slots: int) -> _Contrast:
    count = len(attribute.labels)
    table = np.bincount(groups * (count + 1) + codes + 1, weights, slots * (count + 1)).reshape(slots, -1)[:, 1:]
    if not table.any():
        return _Contrast(attribute, -1, np.zeros(slots - 1))
    overall, sizes = table.sum(axis=0) / table.sum(), table[1:].sum(axis=1, keepdims=True)
    excess = np.where(sizes > 0, table[1:] / np.where(sizes > 0, sizes, 1.0) - overall, 0.0)
    marks = excess.argmax(axis=1)
    deviations = np.sqrt((overall * (1 - overall)).clip(0))[marks]
    return _Contrast(attribute, overall.argmax(), excess.max(axis=1) / np.where(deviations > 0, deviations, 1.0), marks)
