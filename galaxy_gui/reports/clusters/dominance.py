"""The note that one attribute, rather than all together, decides the clusters."""

from collections.abc import Iterator

import numpy as np

from galaxy_gui.core.clusterer import NOISE, Clusterer, Partition
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.i18n import joined, tr, tr_n
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.wording import listed

_FEWEST_ROWS, _MOST_ROWS = 30, 5000
_MOST_INPUTS, _MOST_CLUSTERS, _MOST_LABELS = 200, 50, 50
# Shares of an attribute's variation that the clusters account for.
_ALL, _MOST, _LITTLE = 0.95, 0.75, 0.1
# Numbers that the clusters account for this well would give the same clusters without the labels.
_AS_GOOD = 0.85


def dominance_notes(algorithm: Clusterer, partition: Partition, data: Dataset) -> Iterator[Note]:
    """Two labels lie as far apart as a number's two extremes, so labels outweigh numbers. So do large units."""
    model, rows = partition.model, np.flatnonzero(partition.labels != NOISE)
    rows, schema = rows[some_rows(len(rows), _MOST_ROWS)], model.schema
    if len(rows) < _FEWEST_ROWS or not 1 < model.count <= _MOST_CLUSTERS or not 1 < len(schema) <= _MOST_INPUTS:
        return
    sample, clusters = data.take(rows), partition.labels[rows]
    shares = np.array([_accounted(sample.column(name), clusters) for name in schema.names])
    deciding, numbers = schema.coded & (shares >= _ALL), shares[~schema.coded]
    if not (deciding.any() and len(numbers) and numbers.max() < _AS_GOOD):
        second, first = np.sort(shares)[-2:]
        # Of two scaled numbers, one may well hold all the structure.
        is_alone = first >= _MOST and second < _LITTLE and (len(schema) > 2 or not model.scaled)
        deciding = (shares == first) & is_alone
    if not deciding.any():
        return
    names = tuple(schema.names[place] for place in np.flatnonzero(deciding))
    text = tr_n(
        "{names} decides these clusters, and hides what the other attributes show.",
        "{names} decide these clusters, and hide what the other attributes show.",
        len(names),
        names=listed(names),
    )
    label = tr_n("Leave it out", "Leave them out", len(names))
    fixes = [Fix(label, options={"ignore": (*algorithm.ignore, *names)})]
    if algorithm.values().get("normalize") is False and not schema.coded[deciding].any():
        text = joined(" ", [text, tr("The numbers are not scaled, so large units count for more.")])
        fixes.insert(0, Fix(tr("Scale the numbers"), options={"normalize": True}))
    yield Note(text, fixes[0], doubt=True, other_fixes=tuple(fixes[1:]))


def _accounted(values: Array, clusters: Array) -> float:
    """For a number, the share of its variance that lies between clusters.

    For labels, Goodman and Kruskal's tau: how well the cluster gives the label, or the label the cluster.
    """
    known = ~is_missing(values)
    values, clusters = values[known], clusters[known]
    if len(values) < _FEWEST_ROWS or values.min() == values.max():
        return 0.0
    if values.dtype.kind == "f":
        values = values / abs(values).max()
        values -= values.mean()
        return float((np.bincount(clusters, values) ** 2 / np.bincount(clusters).clip(1)).sum() / (values @ values))
    present, codes = np.unique(values, return_inverse=True)
    # Labels that hardly repeat give any cluster, and so does a cluster that all the rows are in.
    if len(present) > min(_MOST_LABELS, len(values) // 10) or clusters.min() == clusters.max():
        return 0.0
    table = np.zeros((clusters.max() + 1, len(present)))
    np.add.at(table, (clusters, codes), 1)
    return max(_tau(table), _tau(table.T))


def _tau(table: Floats) -> float:
    """How much knowing the row lessens the errors in guessing the column."""
    total = table.sum()
    blind = ((table.sum(axis=0) / total) ** 2).sum()
    informed = (table**2 / table.sum(axis=1, keepdims=True).clip(1)).sum() / total
    return float((informed - blind) / (1 - blind))
