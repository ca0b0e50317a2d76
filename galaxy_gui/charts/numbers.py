"""The numbers behind a chart, as one table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.charts.tree.outline import Outline
from galaxy_gui.core import jobs, views
from galaxy_gui.core.arrays import Array
from galaxy_gui.core.cells import date_texts, exact_numbers
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.parallel import blocks

# Columns by heading: arrays of numbers, _Texts, or lists of texts. A single text stands for every row.
Block = dict[str, Any]
_TEXTS_A_TURN = 10_000


class _Texts(NamedTuple):
    """A million rows name a few classes without a million Python objects."""

    codes: Array
    names: Sequence[str]


def numbers_of(view: views.View) -> views.TableView:
    """Blocks go one under another, and leave empty the columns that they lack."""
    tables = list(_BLOCKS[type(view)](view))
    lengths = [max(map(_length, block.values())) for block in tables]
    headings = dict.fromkeys(heading for block in tables for heading in block)
    columns = (_column(heading, [block.get(heading) for block in tables], lengths) for heading in headings)
    return views.TableView(key=view.key, title=view.title, columns=tuple(columns))


def _length(values: Any) -> int:
    return 0 if isinstance(values, str) else len(values.codes if isinstance(values, _Texts) else values)


def _column(heading: str, parts: list[Any], lengths: list[int]) -> views.Column:
    jobs.checkpoint()
    ends = np.cumsum(lengths).tolist()
    filled = [
        (slice(end - length, end), part)
        for end, length, part in zip(ends, lengths, parts, strict=True)
        if part is not None
    ]
    if all(isinstance(part, np.ndarray) for _, part in filled):
        numbers = np.full(ends[-1], np.nan)
        for rows, part in filled:
            numbers[rows] = part
        return views.Column(heading, numbers)
    codes, names = np.zeros(ends[-1], np.int32), [""]
    for rows, part in filled:
        texts = _as_texts(part)
        codes[rows] = texts.codes + len(names)
        names += texts.names
    return views.Column(heading, codes, describe=lambda row: names[codes[row]], keys_settle_text=True)


def _as_texts(values: Any) -> _Texts:
    if isinstance(values, _Texts):
        return values
    if isinstance(values, str):
        return _Texts(np.zeros(1, int), [values])
    if isinstance(values, np.ndarray):
        values = _texts_of(values, exact_numbers, ~np.isnan(values))
    return _Texts(np.arange(len(values)), values)


def _texts_of(values: Array, show: Callable[[Array], list[str]], known: Array) -> list[str]:
    texts: list[str] = []
    for some in blocks(len(values), _TEXTS_A_TURN):
        jobs.checkpoint()
        texts += show(np.where(known[some], values[some], 0))
    for place in np.flatnonzero(~known).tolist():
        texts[place] = ""
    return texts


def _block(*columns: tuple[str, Any]) -> Block:
    """Leaves out the columns that are None, and numbers a heading that is taken."""
    block: Block = {}
    for heading, values in columns:
        name, count = heading, 1
        while name in block:
            count += 1
            name = f"{heading} ({count})"
        if values is not None:
            block[name] = values
    return block


def _named(codes: Array, names: Sequence[str]) -> _Texts:
    """A code outside the names is left empty."""
    known = np.isfinite(codes) & (codes > -0.5) & (codes < len(names) - 0.5)
    return _Texts(np.rint(np.where(known, codes, len(names))).astype(np.int32), [*names, ""])


def _along(axis: views.Axis, values: Array, fallback: str) -> tuple[str, Any]:
    if axis.labels:
        return axis.title or fallback, _named(values, axis.labels)
    if axis.dates:
        dates, codes = np.unique(values, return_inverse=True)
        return axis.title or fallback, _Texts(codes, _texts_of(dates, date_texts, np.isfinite(dates)))
    return axis.title or fallback, values


def _layer(view: views.PlotView, layer: views.Layer) -> Iterator[Block]:
    def series(name: str, x: Array, y: Array, *more: tuple[str, Any]) -> Block:
        return _block((tr("Series"), name), _along(view.x, x, "x"), _along(view.y, y, "y"), *more)

    if isinstance(layer, views.Line):
        low, high = layer.band or (None, None)
        yield series(layer.name, layer.x, layer.y, (tr("Low"), low), (tr("High"), high))
    elif isinstance(layer, views.Points):
        groups = None if layer.groups is None or not layer.group_names else _named(layer.groups, layer.group_names)
        yield series(
            layer.name, layer.x, layer.y, (tr("Group"), groups), (layer.shade_title or tr("Shade"), layer.shades)
        )
    elif isinstance(layer, views.Bars):
        is_binned = not (view.y if layer.horizontal else view.x).labels
        widths = np.broadcast_to(layer.width, layer.centres.shape) if is_binned else None
        for index, heights in enumerate(np.atleast_2d(layer.heights)):
            x, y = (heights, layer.centres) if layer.horizontal else (layer.centres, heights)
            name = layer.names[index] if layer.names else ""
            yield series(name, x, y, (tr("Bar width"), widths), (tr("Error"), layer.errors))
    elif isinstance(layer, views.Regions):
        limits = (view.x.limits or (0, 1), view.y.limits or (0, 1))
        middles = [
            np.linspace(low, high, 2 * count + 1)[1::2]
            for (low, high), count in zip(limits, layer.values.shape, strict=True)
        ]
        x, y = (grid.ravel() for grid in np.meshgrid(*middles, indexing="ij"))
        values = _named(layer.values.ravel(), layer.names) if layer.names else layer.values.ravel()
        yield series(tr("Regions"), x, y, (tr("Predicted"), values))
    elif layer.name:
        x, y = (np.array([np.nan if value is None else value]) for value in (layer.x, layer.y))
        yield series(layer.name, x, y)


def _plot(view: views.PlotView) -> Iterator[Block]:
    for layer in view.layers:
        yield from _layer(view, layer)
    if curve := view.threshold:
        yield _block(
            (tr("Series"), tr("Thresholds for {name}", name=curve.positive_name)),
            _along(view.x, curve.x, "x"),
            _along(view.y, curve.y, "y"),
            (tr("Threshold"), curve.cutoffs),
            (tr("True positives"), curve.true_positives),
            (tr("False positives"), curve.false_positives),
        )


def _grid(view: views.PlotGrid) -> Iterator[Block]:
    """The plots share their x and y columns, and each row says what those hold."""
    for plot in view.plots:
        names = {tr("Plot"): plot.title, tr("x axis"): plot.x.title, tr("y axis"): plot.y.title}
        untitled = replace(plot, x=replace(plot.x, title=""), y=replace(plot.y, title=""))
        yield from (names | block for block in _plot(untitled))


def _heatmap(view: views.HeatmapView) -> Iterator[Block]:
    rows, columns = (
        axis.labels or tuple(str(at + 1) for at in range(count))
        for axis, count in zip((view.rows, view.columns), view.values.shape, strict=True)
    )
    corner = " / ".join(filter(None, (view.rows.title, view.columns.title))) or tr("Name")
    yield _block((corner, rows), *zip(columns, view.values.T, strict=True))


def _tree(view: views.TreeView) -> Iterator[Block]:
    outline, nodes = Outline(view), range(len(view.parents))
    yield _block(
        (tr("Node"), np.arange(len(nodes))),
        (tr("Parent"), np.append(np.nan, view.parents[1:])),
        (tr("Depth"), np.array(outline.depths)),
        (tr("Condition"), [outline.test(node) if node else "" for node in nodes]),
        (tr("Tests"), [view.labels[node] if outline.descendants[node] else "" for node in nodes]),
        (tr("Answer"), _named(view.answers, view.classes) if view.classes else view.answers),
        (tr("Rows"), np.array(outline.weights)),
        *zip(view.classes, view.counts.T, strict=False),
    )


def unit_names(view: views.NetworkView) -> list[Sequence[str]]:
    """For every layer, the inputs first."""
    hidden = [
        [tr("Hidden {layer}.{unit}", layer=layer + 1, unit=unit + 1) for unit in range(len(biases))]
        for layer, biases in enumerate(view.biases[:-1])
    ]
    outputs = view.outputs if len(view.outputs) == len(view.biases[-1]) else view.outputs[-1:]
    return [view.inputs, *hidden, outputs]


def _network(view: views.NetworkView) -> Iterator[Block]:
    names = unit_names(view)
    for layer, (weights, biases) in enumerate(zip(view.weights, view.biases, strict=True)):
        sources = [*names[layer], tr("bias")]
        targets, starts = np.indices((len(biases), len(sources))).reshape(2, -1)
        yield _block(
            (tr("Layer"), np.full(weights.size + biases.size, layer + 1)),
            (tr("From"), _Texts(starts, sources)),
            (tr("To"), _Texts(targets, names[layer + 1])),
            (tr("Weight"), np.column_stack([weights, biases]).ravel()),
        )


def leaf_name(view: views.DendrogramView, leaf: int) -> str:
    return view.leaf_names[leaf] if len(view.leaf_names) else tr("Row {number}", number=view.row_ids[leaf] + 1)


def _dendrogram(view: views.DendrogramView) -> Iterator[Block]:
    leaves = len(view.row_ids)
    first, second = (
        [leaf_name(view, at) if at < leaves else tr("Merge {number}", number=at - leaves + 1) for at in side.tolist()]
        for side in view.merges[:, :2].astype(int).T
    )
    yield _block(
        (tr("Merge"), np.arange(len(view.merges)) + 1),
        (tr("First"), first),
        (tr("Second"), second),
        (view.height_title, view.merges[:, 2]),
        (tr("Rows"), view.merges[:, 3]),
    )


def _graph(view: views.GraphView) -> Iterator[Block]:
    conditions, conclusions = (
        [", ".join(view.items[item] for item in side) for side in sides]
        for sides in (view.conditions, view.conclusions)
    )
    yield _block(
        (tr("If"), conditions),
        (tr("Then"), conclusions),
        (view.size_title, view.sizes),
        (view.shade_title, view.shades),
    )


_BLOCKS: dict[type, Callable[[Any], Iterator[Block]]] = {
    views.PlotView: _plot,
    views.PlotGrid: _grid,
    views.HeatmapView: _heatmap,
    views.TreeView: _tree,
    views.NetworkView: _network,
    views.DendrogramView: _dendrogram,
    views.GraphView: _graph,
}
