"""Attributes against each other, a point for each row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.views import Axis, PlotGrid, PlotView, Points
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.data.histograms import Histograms

# Drawing more points would hold the window.
_SCATTER_ROWS, _MATRIX_ROWS = 1_000_000, 2000
_REACH, _SAMPLED_FOR_STEP = 0.3, 10_000


def scatter(data: Dataset, x: str, y: str, colour: str | None, jitter: bool = False) -> PlotView:
    """Rows with one label are always spread about it. `jitter` does the same for repeated numbers."""
    data, caption = _at_most(data, _SCATTER_ROWS)
    random = np.random.default_rng(0)
    across, up = (_places(data, name, jitter, random) for name in (x, y))
    points = Points(x=across, y=up, row_ids=data.row_ids, describe=lambda row: _row_text(data, row, (x, y, colour)))
    if colour is not None and data.schema[colour].is_coded:
        points = replace(points, groups=data.column(colour), group_names=data.schema[colour].labels)
    elif colour is not None:
        points = replace(points, shades=data.column(colour), shade_title=colour)
    if hidden := len(data) - int(np.count_nonzero(np.isfinite(across) & np.isfinite(up))):
        caption = sentences(caption, tr_n("{n} row has no value to draw.", "{n} rows have no value to draw.", hidden))
    title = tr("{y} against {x}", x=x, y=y)
    legend = colour if colour is not None and points.group_names else ""
    return PlotView(
        key="scatter",
        title=title,
        caption=caption,
        x=Axis.of(data.schema[x]),
        y=Axis.of(data.schema[y]),
        layers=(points,),
        legend_title=legend,
    )


def scatter_matrix(data: Dataset, names: Sequence[str], colour: str | None, jitter: bool = False) -> PlotGrid:
    """An attribute against itself would say nothing, so the diagonal has histograms."""
    shown, caption = _at_most(data, _MATRIX_ROWS)
    bars = Histograms(shown, whole=True)
    plots = tuple(bars.of(x) if x == y else scatter(shown, x, y, colour, jitter) for y in names for x in names)
    title = tr("Scatter matrix of {name}", name=data.name)
    return PlotGrid(key="matrix", title=title, caption=caption, plots=plots, columns=len(names))


def _at_most(data: Dataset, rows: int) -> tuple[Dataset, str]:
    if len(data) <= rows:
        return data, ""
    caption = tr("A random {shown} of the {count} rows.", shown=rows, count=len(data))
    return data.take(some_rows(len(data), rows)), caption


def _places(data: Dataset, name: str, jitter: bool, random: np.random.Generator) -> Floats:
    column = data.column(name)
    if data.schema[name].is_coded:
        return np.where(column < 0, np.nan, column + random.uniform(-_REACH, _REACH, len(column)))
    if not jitter:
        return column
    some = column[:: len(column) // _SAMPLED_FOR_STEP + 1]
    gaps = np.diff(np.unique(some[np.isfinite(some)]))
    step = max(np.median(gaps), gaps.sum() / 100) if len(gaps) else 1
    return column + step * random.uniform(-_REACH, _REACH, len(column))


def _row_text(data: Dataset, row: int, names: Sequence[str | None]) -> str:
    """The row's own values, which jitter has not moved."""
    shown = (name for name in dict.fromkeys(names) if name is not None)
    lines = (f"{name}: {cell_text(data.schema[name], data.column(name)[row])}" for name in shown)
    return "\n".join([tr("Row {number}", number=data.row_ids[row] + 1), *lines])
