"""A pivot as a chart and a table."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.statistics.by_group import ByGroup
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Axis, Bars, Boxes, Column, Layer, PlotView, Selection, TableView
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.data.pivot.table import OF_ROWS, OF_VALUES, STATISTICS, Pivot

_MOST_BARS, _MOST_COLOURS = 20, 12
# Tukey's whiskers reach this many box lengths.
_REACH = 1.5


def pivot_title(pivot: Pivot) -> str:
    if pivot.statistic in OF_ROWS:
        name, by = pivot.columns.title or tr("Rows"), pivot.rows.title
    else:
        name, by = pivot.value_title, " · ".join(pivot.rows.names + pivot.columns.names)
    return tr("{name} by {groups}", name=name, groups=by)


def pivot_table(pivot: Pivot) -> TableView:
    """Its last line is of all groups together."""
    rows, everything = pivot.rows, pivot.within(np.minimum(pivot.cells, 0), 1)
    keys = zip(*rows.keys, (tr("All"), *[""] * (len(rows.names) - 1)), strict=True)
    columns = [Column(name, labels, is_text=True) for name, labels in zip(rows.names, keys, strict=True)]
    counts = np.vstack([pivot.counts, pivot.counts.sum(axis=0)])
    count_style = "" if pivot.data.is_weighted else ".0f"
    columns.append(Column(tr("Weight") if pivot.data.is_weighted else tr("Rows"), counts.sum(axis=1), count_style))

    style = _style(pivot)

    def summary(statistic: str, groups: ByGroup) -> Column:
        return Column(tr(OF_VALUES[statistic]), np.append(groups.of(statistic), everything.of(statistic)), style)

    if pivot.statistic in OF_ROWS:
        headings = pivot.columns.labels
        figures = [
            Column(h or tr("Share"), each, style) for h, each in zip(headings, pivot.shared_out(counts).T, strict=True)
        ]
        columns += figures if pivot.columns.names or pivot.statistic != "count" else []
    elif pivot.columns.names:
        by_column = pivot.within(pivot.columns.numbers, len(pivot.columns)).of(pivot.statistic)
        lines = np.vstack([pivot.figures, by_column]).T
        columns += [Column(label, each, style) for label, each in zip(pivot.columns.labels, lines, strict=True)]
        columns.append(replace(summary(pivot.statistic, pivot.within(rows.numbers, len(rows))), heading=tr("All")))
    else:
        shown = dict.fromkeys([pivot.statistic, *([] if pivot.is_rate else ["mean", "median", "sd", "min", "max"])])
        columns += [summary(statistic, pivot.in_cells) for statistic in shown]

    def select(line: int) -> Selection:
        is_all = line == len(rows)
        picked = rows.numbers >= 0 if is_all else rows.numbers == line
        return Selection(tr("All") if is_all else rows.condition(line), pivot.data.row_ids[picked])

    return TableView(
        key="pivot-table",
        title=f"{pivot_title(pivot)}: {tr(STATISTICS[pivot.statistic]).lower()}",
        caption=sentences(*pivot.notes),
        columns=columns,
        emphasised=(len(rows),),
        select=select,
    )


def _style(pivot: Pivot) -> str:
    """One for the whole table, so that its figures line up: about four digits of a usual one."""
    if pivot.statistic in OF_ROWS:
        return ".1%" if pivot.statistic != "count" else "" if pivot.data.is_weighted else ".0f"
    sizes = abs(pivot.figures[np.isfinite(pivot.figures) & (pivot.figures != 0)])
    usual = float(np.median(sizes)) if len(sizes) else 1.0
    return f".{max(3 - math.floor(math.log10(usual)), 0)}f" if 1e-4 < usual < 1e15 else ""


def pivot_chart(pivot: Pivot) -> PlotView:
    """Stacked bars of counts and shares, box plots for means and medians, and plain bars for the rest."""
    is_count = pivot.statistic in OF_ROWS
    rows, columns = pivot.rows, pivot.columns
    sizes = pivot.counts.sum(axis=1) if is_count else pivot.counts.ravel()
    shown = _largest(sizes, _MOST_BARS)
    if not is_count and len(shown) < np.count_nonzero(sizes):
        shown = shown[np.argsort(-pivot.figures.ravel()[shown], kind="stable")]
    places = [(int(bar), None) if is_count or not columns.names else divmod(int(bar), len(columns)) for bar in shown]

    def describe(bar: int) -> str:
        row, column = places[bar]
        return rows.condition(row) + ("" if column is None else f", {columns.condition(column)}")

    def select(bar: int) -> Selection:
        return Selection(describe(bar), pivot.data.row_ids[(rows.numbers if is_count else pivot.cells) == shown[bar]])

    labels = [" · ".join(rows.keys[row] + (() if column is None else columns.keys[column])) for row, column in places]
    layer, x, remark = (_stacks if is_count else _of_values)(pivot, shown, describe, select)
    count = np.count_nonzero(sizes)
    cut = tr("The {shown} largest of {count:,} groups.", shown=len(shown), count=count) if count > len(shown) else ""
    return PlotView(
        key="pivot",
        title=pivot_title(pivot),
        caption=sentences(pivot.verdict, cut, remark),
        x=x,
        y=Axis("", labels=tuple(labels), inverted=True),
        layers=(layer,),
        legend_title=columns.title if is_count else "",
    )


def _largest(sizes: Floats, most: int) -> Rows:
    """All that have rows, in their own order. If they are too many, the largest, by size."""
    filled = np.flatnonzero(sizes)
    return filled if len(filled) <= most else np.argsort(-sizes, kind="stable")[:most]


def _stacks(
    pivot: Pivot, shown: Rows, describe: Callable[[int], str], select: Callable[[int], Selection]
) -> tuple[Layer, Axis, str]:
    is_share, series = pivot.statistic != "count", _largest(pivot.counts.sum(axis=0), _MOST_COLOURS)
    figures = pivot.figures[shown].T * (100 if is_share else 1)
    heights, names = figures[series], [pivot.columns.labels[each] for each in series] if pivot.columns.names else []
    # A label has the colour that it has in other charts.
    own = pivot.data.schema[pivot.columns.title].labels if names else ()
    colours: list[int | None] = [*(map(own.index, names) if 0 < len(own) <= _MOST_COLOURS else range(len(names)))]
    if len(series) < len(figures):
        heights = np.vstack([heights, np.delete(figures, series, axis=0).sum(axis=0)])
        names, colours = [*names, tr("Others")], [*colours, None]
    bars = Bars(
        centres=np.arange(len(shown), dtype=float),
        heights=heights,
        names=tuple(names),
        colours=tuple(colours),
        horizontal=True,
        piece_text="{:.1f}%" if is_share else "{:.0f}",
        select=select,
        describe=describe,
    )
    limits = (0, 100) if pivot.statistic == "share" and names else None
    return bars, Axis(f"{tr(STATISTICS[pivot.statistic])}, %" if is_share else tr("Rows"), limits), ""


def _of_values(
    pivot: Pivot, shown: Rows, describe: Callable[[int], str], select: Callable[[int], Selection]
) -> tuple[Layer, Axis, str]:
    centres, cells = np.arange(len(shown), dtype=float), pivot.in_cells
    if pivot.statistic not in ("mean", "median") or pivot.is_rate:
        heights = pivot.figures.ravel()[np.newaxis, shown]
        bars = Bars(centres=centres, heights=heights, horizontal=True, select=select, describe=describe)
        return bars, Axis(f"{pivot.value_title}: {tr(OF_VALUES[pivot.statistic]).lower()}"), ""
    with np.errstate(invalid="ignore"):
        low, middle, high = (cells.quantile(share)[shown] for share in (0.25, 0.5, 0.75))
        fences = np.column_stack([low - _REACH * (high - low), high + _REACH * (high - low)])
    each = cells.each()
    inside = [each[cell][(each[cell] >= a) & (each[cell] <= b)] for cell, (a, b) in zip(shown, fences, strict=True)]
    ends = np.array([values[[0, -1]] if len(values) else (np.nan, np.nan) for values in inside]).T
    quartiles = np.array([np.fmin(ends[0], low), low, middle, high, np.fmax(ends[1], high)])
    boxes = Boxes(centres=centres, quartiles=quartiles, means=cells.of("mean")[shown], select=select, describe=describe)
    beyond = sum(len(each[cell]) - len(values) for cell, values in zip(shown, inside, strict=True))
    remark = tr("Values beyond the whiskers, not drawn: {count:,}.", count=beyond) if beyond else ""
    return boxes, Axis(pivot.value_title), remark
