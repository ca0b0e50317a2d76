"""Pearson's correlation between each pair of attributes."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.algorithms.filters.common.moments import moments
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.parallel import blocks
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.views import Axis, HeatmapView

_MOST_ATTRIBUTES = 200
_BLOCK_CELLS = 200_000


def correlations(data: Dataset) -> HeatmapView:
    suitable = [attribute for attribute in data.schema if _has_order(attribute)]
    if len(suitable) < 2:
        raise DataError(tr("Correlations need two attributes that are numeric, ordinal or have two labels."))
    shown = suitable if len(suitable) <= _MOST_ATTRIBUTES else [*suitable[: _MOST_ATTRIBUTES - 1], suitable[-1]]
    sentences = [tr("Pearson's r, over the rows that have both values.")]
    if any(attribute.is_coded for attribute in shown):
        sentences.append(tr("Labels count as 0, 1, … in their order."))
    if len(shown) < len(suitable):
        sentences.append(tr("Only {shown} of {count} attributes are shown.", shown=len(shown), count=len(suitable)))
    axis = Axis("", labels=tuple(attribute.name for attribute in shown))
    return HeatmapView(
        key="correlations",
        title=tr("Correlations in {name}", name=data.name),
        caption=" ".join(sentences),
        rows=axis,
        columns=axis,
        values=_pairwise(data, axis.labels),
        shading="diverging",
        style=".2f",
    )


def _has_order(attribute: Attribute) -> bool:
    is_ordered = attribute.kind is not Kind.TEXT and (attribute.kind is not Kind.NOMINAL or len(attribute.labels) == 2)
    return is_ordered and attribute.role in (Role.INPUT, Role.CLASS)


def _pairwise(data: Dataset, names: Sequence[str]) -> Floats:
    """NaN where either attribute is constant over the rows that the two share."""
    weights = data.weights
    coded = np.array([data.schema[name].is_coded for name in names])[:, None]
    centres = np.array(
        [0 if data.schema[name].is_coded else moments(data.column(name), weights).mean for name in names]
    )
    counts, sums, squares, products = np.zeros((4, len(names), len(names)))
    for rows in blocks(len(data), _BLOCK_CELLS // len(names)):
        jobs.checkpoint(rows.start / len(data))
        values = np.array([data.column(name)[rows] for name in names], float) - centres[:, None]
        known = np.isfinite(values) & ~(coded & (values < 0))
        values, counted = np.where(known, values, 0), (known * weights[rows]).T
        counts += known @ counted
        sums += values @ counted
        squares += values**2 @ counted
        products += values @ (values * weights[rows]).T
    with np.errstate(all="ignore"):
        spreads = squares - sums**2 / counts
        deviations = np.sqrt(np.where(spreads > 1e-12 * squares, spreads, np.nan))
        return np.clip((products - sums * sums.T / counts) / deviations / deviations.T, -1, 1)
