"""The centres in the data's own units, and what sets each cluster apart."""

from collections import Counter
from typing import Any

import numpy as np

from galaxy_gui.core.clusterer import Partition
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import MISSING_TEXT, date_text, json_number, short_cell_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.core.views import Axis, Column, HeatmapView, Selection, TableView, View
from galaxy_gui.core.wording import label_test, sentences
from galaxy_gui.reports.clusters.contrasts import Contrast, contrasts

_MOST_COLUMNS = 30
_MOST_SHADED, _MOST_SHADED_LABELS = 12, 3
_LONGEST_LINE = 70
_MOST_TRAITS = 3
# In standard deviations. A smaller difference is not worth a mention.
_NOTABLE = 0.3


def cluster_sizes(partition: Partition, data: Dataset) -> Array:
    """Noise comes last. Weighted rows count by their weights."""
    slots = partition.model.count + 1
    return np.bincount(partition.labels % slots, data.given_weights, slots)


class Profile:
    """Of every attribute that describes rows, whether or not it took part."""

    def __init__(self, partition: Partition, data: Dataset) -> None:
        self._partition, self._data, self._names = partition, data, partition.model.names
        self._inputs = partition.model.schema
        described = [
            position
            for position, each in enumerate(data.schema)
            if each.role not in (Role.IDENTIFIER, Role.GROUP) and each.kind is not Kind.TEXT
        ]
        self._contrasts = contrasts(data, np.array(described, np.int64), partition.labels, len(self._names))
        self._effects = np.reshape([each.effects for each in self._contrasts], (len(self._contrasts), len(self._names)))
        # Labels that hold the same rows, such as "no internet service" under each service, are told once.
        firsts = {each.values.tobytes(): place for place, each in reversed(list(enumerate(self._contrasts)))}
        self._is_repeat = [
            each.code is not None and firsts[each.values.tobytes()] != place
            for place, each in enumerate(self._contrasts)
        ]
        self._is_label = np.array([each.code is not None for each in self._contrasts], bool)

    def traits(self, cluster: int) -> str:
        """A label counts where it is commoner than usual."""
        effects, traits = self._effects[:, cluster], dict[str, str]()
        strengths = np.where(self._is_label, effects, abs(effects)) * np.logical_not(self._is_repeat)
        for place in np.argsort(-strengths, kind="stable"):
            if strengths[place] < _NOTABLE or len(traits) == _MOST_TRAITS:
                break
            contrast = self._contrasts[place]
            name = contrast.attribute.name
            if contrast.code is not None:
                traits.setdefault(name, f"{_title(contrast)} ({_text(contrast, contrast.values[cluster])})")
            else:
                traits[name] = tr("high {name}", name=name) if effects[place] > 0 else tr("low {name}", name=name)
        return ", ".join(traits.values()) or tr("nothing stands out")

    def overview(self, silhouettes: Floats) -> TableView:
        sizes, labels = cluster_sizes(self._partition, self._data), self._partition.labels
        traits = [self.traits(number) for number in range(len(self._names))]
        columns = (
            Column(tr("Cluster"), self._names, is_text=True),
            Column(tr("Rows"), sizes[:-1]),
            Column(tr("Share"), sizes[:-1] / sizes.sum(), ".1%"),
            Column(tr("Silhouette"), silhouettes, ".3f"),
            Column(tr("What sets it apart"), traits, is_text=True, wraps=max(map(len, traits)) > _LONGEST_LINE),
        )
        return TableView(
            key="sizes",
            title=tr("Clusters"),
            columns=columns,
            select=lambda number: Selection(self._names[number], self._data.row_ids[labels == number]),
        )

    def centres(self) -> TableView:
        pairs, commonest = self._partition.centres.items(), sorted(self._contrasts, key=lambda each: each.overall)
        usual = {each.attribute.name: each.overall if each.code is None else each.code for each in commonest}
        columns = (
            Column(tr("Attribute"), [attribute.name for attribute, _ in pairs]),
            Column(tr("All rows"), [short_cell_text(a, usual.get(a.name, np.nan)) for a, _ in pairs], is_text=False),
            *(
                Column(name, [short_cell_text(attribute, values[number]) for attribute, values in pairs], is_text=False)
                for number, name in enumerate(self._names[:_MOST_COLUMNS])
            ),
        )
        title = tr("Centres, in the data's own units")
        return TableView(key="centres", title=title, caption=self._cut_short, columns=columns)

    @property
    def adds_to_centres(self) -> bool:
        """Whether `table` has labels or attributes that `centres` lacks."""
        return bool(self._is_label.any()) or len(self._contrasts) > len(self._inputs)

    def table(self) -> TableView:
        lines = self._contrasts
        columns = (
            Column(tr("Attribute"), list(map(self._marked_title, lines)), is_text=True),
            Column(tr("All rows"), [_text(each, each.overall) for each in lines], is_text=False),
            *(
                Column(name, [_text(each, each.values[number]) for each in lines], is_text=False)
                for number, name in enumerate(self._names[:_MOST_COLUMNS])
            ),
        )
        caption = sentences(self._left_out(lines), self._cut_short)
        return TableView(key="means", title=tr("Means, and the shares of labels"), caption=caption, columns=columns)

    def heatmap(self) -> View:
        effects, labels = self._effects[:, :_MOST_COLUMNS], Counter(each.attribute.name for each in self._contrasts)
        # Of two labels, one says it all.
        room = {name: 1 if count == 2 else _MOST_SHADED_LABELS for name, count in labels.items()}
        places = []
        is_other = [each.attribute.role is not Role.CLASS for each in self._contrasts]
        order = np.lexsort((-effects.max(axis=1), -abs(effects).max(axis=1).round(9), self._is_repeat, is_other))
        for place in order.tolist():
            room[self._contrasts[place].attribute.name] -= 1
            if room[self._contrasts[place].attribute.name] >= 0:
                places.append(place)
        shown = sorted(places[:_MOST_SHADED])
        lines = [self._contrasts[place] for place in shown]
        caption = sentences(
            tr("Means, and the shares of labels. The colour is the distance from all rows, in standard deviations."),
            self._left_out(lines),
            tr("Only what differs most is shown.") * (len(shown) < len(places)),
        )
        return HeatmapView(
            key="profile",
            title=tr("How the clusters differ"),
            caption=caption,
            rows=Axis("", labels=tuple(map(self._marked_title, lines))),
            columns=Axis("", labels=(*self._names[:_MOST_COLUMNS], tr("All rows"))),
            values=np.pad(effects[shown], ((0, 0), (0, 1))),
            texts=[[_text(each, value) for value in (*each.values[:_MOST_COLUMNS], each.overall)] for each in lines],
            shading="diverging",
            style="+z.1f",
        )

    def to_list(self) -> list[dict[str, Any]]:
        return [
            {
                "attribute": each.attribute.name,
                "label": None if each.code is None else each.attribute.labels[each.code],
                "left_out": each.attribute.name not in self._inputs,
                "all": json_number(each.overall),
                "clusters": list(map(json_number, each.values.tolist())),
            }
            for each in self._contrasts
        ]

    def _marked_title(self, contrast: Contrast) -> str:
        return _title(contrast) + " *" * (contrast.attribute.name not in self._inputs)

    def _left_out(self, lines: list[Contrast]) -> str:
        return tr("* took no part in the clustering.") * any(each.attribute.name not in self._inputs for each in lines)

    @property
    def _cut_short(self) -> str:
        return tr("The first {count} clusters are shown.", count=_MOST_COLUMNS) * (len(self._names) > _MOST_COLUMNS)


def _title(contrast: Contrast) -> str:
    attribute = contrast.attribute
    return attribute.name if contrast.code is None else label_test(attribute.name, attribute.labels[contrast.code])


def _text(contrast: Contrast, value: float) -> str:
    """Numbers get the decimals that show how the clusters differ."""
    if np.isnan(value):
        return MISSING_TEXT
    if contrast.code is not None:
        return f"{value:.0%}"
    if contrast.attribute.is_time:
        return short_cell_text(contrast.attribute, value)
    if contrast.attribute.kind is Kind.DATE:
        return date_text(round(value))[: 10 if np.nanmax(abs(contrast.values - contrast.overall)) > 86_400 else None]
    reach = np.nanmax(abs(np.append(contrast.values, contrast.overall) - contrast.overall))
    if not 1e-4 < reach < 1e12:
        return short_number(value)
    return f"{value:z.{max(0, 2 - int(np.floor(np.log10(reach))) - (reach < 10))}f}"
