"""How an attribute's values are spread, and the classes among them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.filters.common.cuts import interval_codes
from galaxy_gui.algorithms.filters.common.moments import moments
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.cells import cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.parallel import each_column
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.core.views import Axis, Bars, PlotGrid, PlotView, Selection
from galaxy_gui.reports.data.summary import date_unit

MOST_COLOURS = 30
_MOST_LABELS, _MOST_BINS = 30, 24


@dataclass(frozen=True, eq=False)
class _Bins:
    """`of_rows` gives each row's bin, or -1. It is worked out anew when asked, so no plot holds a column."""

    axis: Axis
    centres: Floats
    width: float
    of_rows: Callable[[], Array]
    describe: Callable[[int], str]
    caption: str = ""


def histogram(data: Dataset, name: str) -> PlotView:
    bins = _label_bins(data, name) if data.schema[name].is_coded else _number_bins(data, name)
    is_coloured = data.schema.has_classes and len(data.schema.target.labels) <= MOST_COLOURS
    names = data.schema.target.labels if is_coloured else ()
    # Both codes are shifted by one, so that missing values have a line and a column of their own.
    count = len(bins.centres) + 1
    cells = bins.of_rows() + 1 + ((data.target + 1) * count if is_coloured else 0)
    heights = np.bincount(cells, data.given_weights, count * (len(names) + 1)).reshape(-1, count)[:, 1:].astype(float)
    colours: tuple[int | None, ...] = tuple(range(len(names)))
    if is_coloured and heights[0].any():
        heights, names, colours = np.roll(heights, -1, axis=0), (*names, tr("no class")), (*colours, None)
    elif is_coloured:
        heights = heights[1:]
    bars = Bars(
        centres=bins.centres,
        heights=heights,
        width=bins.width,
        names=names,
        colours=colours,
        select=lambda bar: Selection(bins.describe(bar), data.row_ids[bins.of_rows() == bar]),
    )
    y = Axis(tr("Weight") if data.is_weighted else tr("Rows"))
    legend = data.schema.target.name if is_coloured else ""
    return PlotView(
        key="histogram", title=name, caption=bins.caption, x=bins.axis, y=y, layers=(bars,), legend_title=legend
    )


def histograms(data: Dataset) -> PlotGrid:
    """Of the inputs and the class."""
    names = [a.name for a in data.schema if a.is_input or a.role is Role.CLASS]
    plots = each_column(lambda name: histogram(data, name), names, len(data))
    return PlotGrid(key="histograms", title=tr("Histograms of {name}", name=data.name), plots=tuple(plots))


def _label_bins(data: Dataset, name: str) -> _Bins:
    attribute, caption = data.schema[name], ""
    shown = np.arange(len(attribute.labels))
    if len(shown) > _MOST_LABELS:
        shown = np.argsort(-data.label_weights(name), kind="stable")[:_MOST_LABELS]
        shown = np.sort(shown) if attribute.kind is Kind.ORDINAL else shown
        caption = tr("The {shown} most frequent of {count} values.", shown=len(shown), count=len(attribute.labels))
    labels = tuple(attribute.labels[code] for code in shown)

    def of_rows() -> Array:
        places = np.full(len(attribute.labels) + 1, -1, np.int32)
        places[shown] = np.arange(len(shown))
        return places.take(data.column(name))

    axis, centres = Axis(name, labels=labels), np.arange(len(shown), dtype=float)
    return _Bins(axis, centres, 0.8, of_rows, lambda bar: f"{name} = {labels[bar]}", caption)


def _number_bins(data: Dataset, name: str) -> _Bins:
    attribute, column = data.schema[name], data.column(name)
    found = moments(column, data.weights)
    is_whole = np.array_equal(column, np.floor(column), equal_nan=True)
    wanted = min(max(round(math.sqrt(len(data)) * 1.3), 6), _MOST_BINS)
    unit = date_unit(found.low, found.high) if attribute.kind is Kind.DATE else 1
    edges = _edges(found.low / unit, found.high / unit, wanted, is_whole and unit == 1) * unit

    def of_rows() -> Array:
        return np.where(np.isinf(column), -1, interval_codes(column, edges[1:-1], closed_left=True))

    def describe(bar: int) -> str:
        return f"{cell_text(attribute, edges[bar])} ≤ {name} < {cell_text(attribute, edges[bar + 1])}"

    return _Bins(Axis.of(attribute), edges[:-1] / 2 + edges[1:] / 2, float(edges[1] - edges[0]), of_rows, describe)


def _edges(low: float, high: float, most: int, is_whole: bool) -> Floats:
    """At round numbers, about `most` of them. A few whole numbers get a bar each."""
    if is_whole and high - low < _MOST_BINS and abs(low) < 1e15:
        return np.arange(low - 0.5, high + 1)
    least = max(high / most - low / most or abs(low) / 10, abs(low) * 1e-13, 1e-300)
    power = math.floor(math.log10(least))
    step = next(step for step in (1, 2, 2.5, 5, 10) if step * 10.0**power >= least and not (is_whole and step == 2.5))
    first, last = (math.floor(end / (step * 10.0**power) + 1e-9) for end in (low, high))
    # Dividing gives the 0.3 that a file holds, where multiplying by 0.1 would not.
    multiples = np.arange(first, last + 2) * float(step)
    return multiples * 10.0**power if power >= 0 else multiples / 10.0**-power
