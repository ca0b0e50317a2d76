"""How an attribute's values are spread, and the classes among them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.statistics.cuts import interval_codes
from galaxy_gui.algorithms.statistics.moments import moments
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import cell_text, round_seconds, short_cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.runtime.parallel import each_column
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.core.views import Axis, Bars, PlotGrid, PlotView, Selection
from galaxy_gui.core.wording import listed, sentences
from galaxy_gui.reports.data.summary import date_unit
from galaxy_gui.reports.data.tails import without_long_tails

MOST_COLOURS = 30
_MOST_LABELS, _MOST_BINS, _MOST_WHOLE_NUMBERS = 30, 24, 32
_DOWN_TO = mark("The first bar gathers a long tail, down to {value}.")
_UP_TO = mark("The last bar gathers a long tail, up to {value}.")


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
    return Histograms(data).of(name)


class Histograms:
    """Those of one data set. A `whole` one has a bar for every label, and gathers no long tail into its end bar."""

    def __init__(self, data: Dataset, whole: bool = False) -> None:
        self._data, self._whole, self._weights = data, whole, data.weights
        self._y = Axis(tr("Weight") if data.is_weighted else tr("Rows"))
        self._legend = ""
        self._names: tuple[str, ...] = ()
        self._colours: tuple[int | None, ...] = ()
        self._series: Array | int = 0
        if data.schema.has_classes and len(data.schema.target.labels) <= MOST_COLOURS:
            self._legend, self._names = data.schema.target.name, data.schema.target.labels
            self._colours, self._series = tuple(range(len(self._names))), data.target
            if (data.target < 0).any():
                self._series = np.where(data.target < 0, len(self._names), data.target)
                self._names, self._colours = (*self._names, tr("no class")), (*self._colours, None)

    def of(self, name: str) -> PlotView:
        data, series = self._data, max(len(self._names), 1)
        bins = self._label_bins(name) if data.schema[name].is_coded else self._number_bins(name)
        # Bins are shifted by one, so that missing values have one of their own.
        cells = (bins.of_rows() + 1) * series + self._series
        heights = np.bincount(cells, data.given_weights, (len(bins.centres) + 1) * series)[series:]
        drawn = slice(None if heights.any() else 0)
        bars = Bars(
            centres=bins.centres[drawn],
            heights=heights.reshape(-1, series)[drawn].T.astype(float),
            width=bins.width,
            names=self._names,
            colours=self._colours,
            select=lambda bar: Selection(bins.describe(bar), data.row_ids[bins.of_rows() == bar]),
            describe=bins.describe,
        )
        return PlotView(
            key="histogram",
            title=name,
            caption=bins.caption,
            x=bins.axis,
            y=self._y,
            layers=(bars,),
            legend_title=self._legend,
        )

    def grid(self) -> PlotGrid:
        """Of the inputs and the class."""
        data = self._data
        plots = each_column(self.of, [a.name for a in data.schema if a.is_input or a.role is Role.CLASS], len(data))
        cut = [plot for plot in plots if plot.caption]
        tailed, thinned = ([plot.title for plot in cut if bool(plot.x.labels) == kind] for kind in (False, True))
        caption = sentences(
            tr("An end bar gathers the long tail of {names}.", names=listed(tailed)) if tailed else "",
            tr("Only the most frequent values of {names} are shown.", names=listed(thinned)) if thinned else "",
        )
        title = tr("Histograms of {name}", name=data.name)
        return PlotGrid(key="histograms", title=title, caption=caption, plots=tuple(plots))

    def _label_bins(self, name: str) -> _Bins:
        data, attribute, caption = self._data, self._data.schema[name], ""
        shown = np.arange(len(attribute.labels))
        if len(shown) > _MOST_LABELS and not self._whole:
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

    def _number_bins(self, name: str) -> _Bins:
        attribute, column = self._data.schema[name], self._data.column(name)
        found = moments(column, self._weights)
        low, high = (found.low, found.high) if self._whole else without_long_tails(column, found.low, found.high)
        unit = date_unit(low, high) if attribute.kind is Kind.DATE else 1
        is_whole = unit == 1 and low % 1 == high % 1 == 0 and not (np.floor(column) < column).any()
        wanted = min(max(round(math.sqrt(len(column)) * 1.3), 6), _MOST_BINS)
        edges = _edges(low / unit, high / unit, wanted, is_whole) * unit
        if attribute.is_time and wanted < high - low < 1e8:
            step = round_seconds((high - low) / wanted)
            edges = np.arange(low // step, high // step + 2) * step
        gathers_low, gathers_high = found.low < min(low, edges[0]), found.high > high and found.high >= edges[-1]

        def of_rows() -> Array:
            # Holding on to `column` would keep every sparse one spread out.
            values = self._data.column(name)
            codes = interval_codes(values, edges[1:-1], closed_left=True)
            codes[np.isinf(values)] = -1
            return codes

        def describe(bar: int) -> str:
            if is_whole and edges[0] % 1 and not (gathers_low or gathers_high):
                return f"{name} = {cell_text(attribute, edges[bar] + 0.5)}"
            start = "" if gathers_low and bar == 0 else f"{cell_text(attribute, edges[bar])} ≤ "
            end = "" if gathers_high and bar == len(edges) - 2 else f" < {cell_text(attribute, edges[bar + 1])}"
            return start + name + end

        reaches = [
            tr(text, value=short_cell_text(attribute, end))
            for gathers, text, end in ((gathers_low, _DOWN_TO, found.low), (gathers_high, _UP_TO, found.high))
            if gathers
        ]
        centres = edges[:-1] / 2 + edges[1:] / 2
        return _Bins(Axis.of(attribute), centres, float(edges[1] - edges[0]), of_rows, describe, sentences(*reaches))


def _edges(low: float, high: float, most: int, is_whole: bool) -> Floats:
    """At round numbers, about `most` of them. A few whole numbers get a bar each."""
    if is_whole and high - low < _MOST_WHOLE_NUMBERS and abs(low) < 1e15:
        return np.arange(low - 0.5, high + 1)
    least = max(high / most - low / most or abs(low) / 10, abs(low) * 1e-13, 1e-300)
    power = math.floor(math.log10(least))
    step = next(step for step in (1, 2, 2.5, 5, 10) if step * 10.0**power >= least and not (is_whole and step == 2.5))
    first, last = (math.floor(end / (step * 10.0**power) + 1e-9) for end in (low, high))
    # Dividing gives the 0.3 that a file holds, where multiplying by 0.1 would not.
    multiples = np.arange(first, last + 2) * float(step)
    return multiples * 10.0**power if power >= 0 else multiples / 10.0**-power
