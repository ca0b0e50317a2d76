"""Pearson's correlation between each pair of attributes."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.blas import one_thread
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.views import Axis, HeatmapView

_MOST_ATTRIBUTES = 200
_BLOCK_CELLS, _TASKS = 100_000, 8


def correlations(data: Dataset) -> HeatmapView:
    suitable = [attribute for attribute in data.schema if _has_order(attribute)]
    if len(suitable) < 2:
        raise DataError(tr("Correlations need two attributes that are numeric, ordinal or have two labels."))
    shown = suitable if len(suitable) <= _MOST_ATTRIBUTES else [*suitable[: _MOST_ATTRIBUTES - 1], suitable[-1]]
    remarks = [tr("Pearson's r, over the rows that have both values.")]
    if any(attribute.is_coded for attribute in shown):
        remarks.append(tr("Labels count as 0, 1, … in their order."))
    if len(shown) < len(suitable):
        remarks.append(tr("Only {shown} of {count} attributes are shown.", shown=len(shown), count=len(suitable)))
    axis = Axis("", labels=tuple(attribute.name for attribute in shown))
    values = _pairwise(data, axis.labels)
    if np.isnan(values).any():
        remarks.append(tr("It is undefined (–) where an attribute does not vary."))
    return HeatmapView(
        key="correlations",
        title=tr("Correlations in {name}", name=data.name),
        caption=" ".join(remarks),
        rows=axis,
        columns=axis,
        values=values,
        shading="diverging",
        style="z.2f",
    )


def _has_order(attribute: Attribute) -> bool:
    is_ordered = attribute.kind is not Kind.TEXT and (attribute.kind is not Kind.NOMINAL or len(attribute.labels) == 2)
    return is_ordered and attribute.role in (Role.INPUT, Role.CLASS)


def _pairwise(data: Dataset, names: Sequence[str]) -> Floats:
    """NaN where either attribute is constant over the rows that the two share."""
    weights, positions = data.weights, np.array([data.schema.index(name) for name in names])
    coded, centres = data.schema.coded[positions], np.zeros((len(names), 1))
    centres[~coded, 0] = column_moments(data, positions[~coded]).mean
    columns = [data.column(name) for name in names]

    def totals(rows: slice) -> Floats:
        """For each pair, over the rows that have both: the weight, and the sums of x, x² and xy."""
        jobs.checkpoint()
        values = np.array([column[rows] for column in columns]) - centres
        known = np.isfinite(values)
        known[coded] = values[coded] >= 0
        if known.all():
            counted = weights[rows, np.newaxis]
        else:
            values[~known], counted = 0, (known * weights[rows]).T
        sums = (
            known.astype(float) @ counted,
            values @ counted,
            values**2 @ counted,
            values @ (values * weights[rows]).T,
        )
        return np.array(np.broadcast_arrays(*sums))

    def task_totals(first: int) -> Floats:
        return sum(map(totals, parts[first::_TASKS]), np.zeros((4, len(names), len(names))))

    parts = blocks(len(data), _BLOCK_CELLS // len(names))
    with one_thread():
        shares = parallel_map(task_totals, range(min(_TASKS, len(parts)) or 1))
    counts, sums, squares, products = np.sum(shares, axis=0)
    with np.errstate(all="ignore"):
        spreads = squares - sums**2 / counts
        deviations = np.sqrt(np.where(spreads > 1e-12 * squares, spreads, np.nan))
        return np.clip((products - sums * sums.T / counts) / deviations / deviations.T, -1, 1)
