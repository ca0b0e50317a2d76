"""A neural network. A layer too wide for the pane shows its strongest units, and zooming in brings the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from galaxy_gui.charts.controls import CONTROLS, Controls, show_number
from galaxy_gui.charts.csv_table import Block, CodedTexts, block_of
from galaxy_gui.charts.drawing import DRAWINGS, Drawing
from galaxy_gui.charts.legend import LegendEntry, LegendItem
from galaxy_gui.charts.primitives import clipped, faded, pen, rounded, sign_colours, text_on
from galaxy_gui.charts.style import applied_style
from galaxy_gui.charts.text import BODY, CENTRE, LEFT, RIGHT, SMALL, TINY
from galaxy_gui.charts.theme import mix
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import NetworkView

_LEAST_PITCH, _MOST_PITCH, _HEADING, _FOOT = 13.5, 96, 32, 24
_MOST_EDGES, _FEW_EDGES, _MOST_IN_TIP = 250, 9, 8
_STRENGTHS = 10
_BIAS = -1


@dataclass(frozen=True)
class _Column:
    """The units of a layer that are shown, and where."""

    x: float
    units: Array
    y: Floats
    radius: float


def _negative_dashes() -> Qt.PenStyle:
    """A faint dark line would pass for a light one."""
    return Qt.PenStyle.DashLine if applied_style().greyscale else Qt.PenStyle.SolidLine


def _signed(value: float) -> str:
    return short_number(round(value, 2)) if abs(value) < 1e5 else f"{value:.1e}"


def _distances(edges: Floats, at: QPointF) -> Floats:
    x1, y1, x2, y2 = edges[:, :4].T
    gaps = np.abs((x2 - x1) * (at.y() - y1) - (y2 - y1) * (at.x() - x1)) / np.hypot(x2 - x1, y2 - y1)
    return np.where((x1 < at.x()) & (at.x() < x2), gaps, np.inf)


def unit_names(view: NetworkView) -> list[Sequence[str]]:
    """For every layer, the inputs first."""
    hidden = [
        [tr("Hidden {layer}.{unit}", layer=layer + 1, unit=unit + 1) for unit in range(len(biases))]
        for layer, biases in enumerate(view.biases[:-1])
    ]
    outputs = view.outputs if len(view.outputs) == len(view.biases[-1]) else view.outputs[-1:]
    return [view.inputs, *hidden, outputs]


@DRAWINGS.register(NetworkView)
class NetworkDrawing(Drawing):
    view: NetworkView
    zooms = (False, True)
    row: int | None = None
    _hovered: tuple[int, int] | None = None

    def prepare(self) -> None:
        view = self.view
        self._names = unit_names(view)
        # A layer's biases are its last column of weights.
        self._weights = [np.column_stack(pair) for pair in zip(view.weights, view.biases, strict=True)]
        self._sizes = [np.nan_to_num(np.abs(weights), posinf=0) for weights in self._weights]
        self._largest = max(float(sizes.max(initial=0)) for sizes in self._sizes)
        self._activate()

    def _activate(self) -> None:
        view, row = self.view, self.row
        self._outputs = view.activate(row) if view.activate and row is not None and row < view.row_count else None

    def set_row(self, row: int | None) -> None:
        self.row = row
        self._activate()
        self.refresh()

    def take_state(self, shown: Self) -> None:
        self.set_row(shown.row)

    def csv_blocks(self) -> Iterator[Block]:
        view = self.view
        names = unit_names(view)
        for layer, (weights, biases) in enumerate(zip(view.weights, view.biases, strict=True)):
            sources = [*names[layer], tr("bias")]
            targets, starts = np.indices((len(biases), len(sources))).reshape(2, -1)
            yield block_of(
                (tr("Layer"), np.full(weights.size + biases.size, layer + 1)),
                (tr("From"), CodedTexts(starts, sources)),
                (tr("To"), CodedTexts(targets, names[layer + 1])),
                (tr("Weight"), np.column_stack([weights, biases]).ravel()),
            )

    def legend_items(self) -> Sequence[LegendItem]:
        positive, negative = sign_colours()
        keys = [
            LegendEntry(tr("positive weight"), positive, "line"),
            LegendEntry(tr("negative"), negative, "line", _negative_dashes()),
        ]
        keys.append(LegendEntry(tr("widest = {weight}", weight=_signed(self._largest)), shape="none"))
        if any(sizes.size > _MOST_EDGES for sizes in self._sizes):
            keys.append(LegendEntry(tr("weak links left out"), shape="none"))
        if self._outputs and self.row is not None:
            keys.append(LegendEntry(tr("outputs for row {number}", number=self.row + 1), shape="none"))
        return keys

    def paper_body(self) -> QSizeF:
        widest = min(max(map(len, self._names)), 100)
        return QSizeF(max(732, 150 * len(self._names)), max(360, widest * 15 + _HEADING + _FOOT))

    def _margin(self, layer: int) -> float:
        names = self._names[layer]
        values = 38 if self._outputs else 0
        return (
            min(BODY.widest([names[unit] for unit in self._strongest(layer, 200)]), 0.24 * self.body.width())
            + values
            + 30
        )

    def _strongest(self, layer: int, count: int) -> Array:
        sizes = self._sizes
        strengths = sizes[layer][:, :-1].sum(axis=0) if layer < len(sizes) else sizes[-1].sum(axis=1)
        return np.sort(np.argsort(-strengths, kind="stable")[:count])

    def arrange(self) -> None:
        self.area = self.body.adjusted(0, _HEADING, 0, -_FOOT)
        self.area.setHeight(max(self.area.height(), 2 * _LEAST_PITCH))
        self.narrowest = min(self.area.height() / (30 * max(map(len, self._names))), 0.5)
        height, middle = self.area.height() / self.window.height(), self.to_pixels().map(QPointF(0, 0.5)).y()
        places = np.linspace(
            self.body.left() + self._margin(0), self.body.right() - self._margin(len(self._sizes)), len(self._names)
        )
        self.columns = []
        for layer, x in enumerate(places.tolist()):
            units = self._strongest(layer, int(height / _LEAST_PITCH))
            pitch = min(height / max(len(units), 1), _MOST_PITCH)
            y = middle + pitch * (np.arange(len(units)) - (len(units) - 1) / 2)
            self.columns.append(_Column(x, units, y, min(0.41 * pitch, 18, (places[1] - places[0]) / 4)))
        self._edges = [self._edges_into(layer) for layer in range(1, len(places))]

    def _bias_place(self, layer: int) -> QPointF:
        """Of the constant 1 that feeds the layer after this one."""
        column = self.columns[layer]
        x = column.x + 0.14 * (self.columns[layer + 1].x - column.x)
        return QPointF(x, min(column.y.max(initial=0) + 62, self.area.bottom() + _FOOT / 2))

    def _edges_into(self, layer: int) -> Floats:
        """Rows of x1, y1, x2, y2, weight, source and target, the weakest first."""
        before, after, bias = self.columns[layer - 1], self.columns[layer], self._bias_place(layer - 1)
        sources = np.append(before.units, _BIAS)
        x, y = np.append(np.full(len(before.y), before.x), bias.x()), np.append(before.y, bias.y())
        near_source, near_target = (
            np.abs(at - self.area.center().y()) < self.area.height() / 2 + 20 for at in (y, after.y)
        )
        if not near_source[:-1].any() and not near_target.any():
            return np.zeros((0, 7))
        wanted = near_target[:, None] | near_source
        if self._hovered and self._hovered[0] in (layer - 1, layer):
            unit = self._hovered[1]
            wanted &= (after.units == unit)[:, None] if self._hovered[0] == layer else sources == unit
        to, start = np.nonzero(wanted)
        sizes = self._sizes[layer - 1][after.units[to], sources[start]]
        kept = (
            np.arange(len(sizes)) if len(sizes) <= _MOST_EDGES else np.argpartition(sizes, -_MOST_EDGES)[-_MOST_EDGES:]
        )
        kept = kept[np.argsort(sizes[kept], kind="stable")]
        to, start = to[kept], start[kept]
        weights = self._weights[layer - 1][after.units[to], sources[start]]
        ends = (x[start], y[start], np.full(len(to), after.x), after.y[to])
        return np.column_stack([*ends, weights, sources[start], after.units[to]])

    def paint(self, painter: QPainter) -> None:
        for layer in range(len(self.columns)):
            self._paint_heading(painter, layer)
        with clipped(painter, self.body.adjusted(-8, _HEADING - 2, 8, 0)):
            for edges in self._edges:
                self._paint_edges(painter, edges)
            for edges in self._edges:
                if len(edges) <= _FEW_EDGES:
                    self._paint_weights(painter, edges)
            for layer, column in enumerate(self.columns):
                for unit, y in zip(column.units.tolist(), column.y.tolist(), strict=True):
                    if self.area.top() - 20 < y < self.body.bottom() + 20:
                        self._paint_unit(painter, layer, unit, y)
            for layer in range(len(self._edges)):
                at, width = self._bias_place(layer), SMALL.width(tr("bias")) + 12
                box = QRectF(at.x() - width / 2, at.y() - 8, width, 16)
                rounded(painter, box, 4, self.theme.raised, pen(self.theme.muted))
                SMALL.draw_lines(painter, box, (tr("bias"),), self.theme.muted)

    def _paint_heading(self, painter: QPainter, layer: int) -> None:
        column, count, last = self.columns[layer], len(self._names[layer]), len(self.columns) - 1
        name = {0: tr("Inputs"), last: tr("Outputs")}.get(layer) or tr("Hidden {layer}", layer=layer)
        is_cut = len(column.units) < count
        note = tr("strongest {shown} of {count}", shown=len(column.units), count=count) if is_cut else str(count)
        room = self.columns[1].x - self.columns[0].x - 4
        for row, (style, text, colour) in enumerate(((BODY, name, self.theme.text), (TINY, note, self.theme.muted))):
            style.draw(painter, column.x, self.body.top() + 7 + 14 * row, style.elide(text, room), colour, CENTRE)

    def _paint_edges(self, painter: QPainter, edges: Floats) -> None:
        shares = np.nan_to_num(np.abs(edges[:, 4]) / (self._largest or 1), posinf=0)
        strengths = np.ceil(shares * _STRENGTHS).clip(1, _STRENGTHS)
        widest, faintest = (6.0, 0.45) if max(map(len, self._edges)) <= 60 else (3.2, 0.1)
        for strength in np.unique(strengths).tolist():
            share = strength / _STRENGTHS
            signs = (edges[:, 4] >= 0, Qt.PenStyle.SolidLine), (edges[:, 4] < 0, _negative_dashes())
            for colour, (has_sign, dashes) in zip(sign_colours(), signs, strict=True):
                ink = faded(colour, faintest + (0.9 - faintest) * share)
                painter.setPen(pen(ink, max(widest * share, 0.7), dashes))
                painter.drawLines([QLineF(*ends) for ends in edges[has_sign & (strengths == strength), :4].tolist()])

    def _paint_weights(self, painter: QPainter, edges: Floats) -> None:
        """Each number goes to the free place on its edge that is furthest from the other edges."""
        taken: list[QRectF] = []
        for index, (*ends, weight, _, _) in enumerate(edges.tolist()):
            text, others = _signed(weight), np.delete(edges, index, axis=0)
            places = [QLineF(*ends).pointAt(along) for along in (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78)]
            for place in sorted(places, key=lambda at: -_distances(others, at).min(initial=20)):
                box = QRectF(0, 0, SMALL.width(text) + 8, 15)
                box.moveCenter(place)
                if not any(box.intersects(other) for other in taken):
                    taken.append(box)
                    rounded(painter, box, 4, self.theme.surface, pen(sign_colours()[weight < 0], 0.8))
                    SMALL.draw_lines(painter, box, (text,), self.theme.text)
                    break

    def _paint_unit(self, painter: QPainter, layer: int, unit: int, y: float) -> None:
        column, theme = self.columns[layer], self.theme
        fill, value = theme.raised, ""
        if self._outputs:
            outputs = np.nan_to_num(self._outputs[layer])
            share = abs(outputs[unit]) / max(np.abs(outputs).max(), 1)
            fill = mix(theme.surface, sign_colours()[bool(outputs[unit] < 0)], round(float(share), 2))
            value = _signed(self._outputs[layer][unit])
        is_hovered = self._hovered == (layer, unit)
        painter.setPen(pen(theme.accent, 2.4) if is_hovered else pen(theme.muted, 1.2))
        painter.setBrush(QColor(fill))
        painter.drawEllipse(QPointF(column.x, y), column.radius, column.radius)
        fits = TINY.width(value) <= 2 * column.radius - 2 and column.radius > 11
        if value and fits:
            TINY.draw(painter, column.x, y, value, text_on(QColor(fill)), CENTRE)
        if layer in (0, len(self.columns) - 1):
            side, align = (-1, RIGHT) if layer == 0 else (1, LEFT)
            x, style = column.x + side * (column.radius + 6), BODY if column.radius > 7 else SMALL
            if value and not fits:
                TINY.draw(painter, x, y, value, theme.muted, align)
                x += side * max(TINY.width(value) + 6, 30)
            room = x - self.body.left() if layer == 0 else self.body.right() - x
            name = style.elide_name(self._names[layer][unit], room + 4)
            style.draw(painter, x, y, name, theme.text, align)

    def _unit_at(self, at: QPointF) -> tuple[int, int] | None:
        for layer, column in enumerate(self.columns):
            offset = at.x() - column.x
            on_name = (layer == 0 and offset < 0) or (layer == len(self.columns) - 1 and offset > 0)
            near = np.flatnonzero(np.abs(column.y - at.y()) <= column.radius + 1)
            if len(near) and (on_name or abs(offset) <= column.radius + 3):
                return layer, int(column.units[near[0]])
        return None

    def _name(self, layer: int, unit: int) -> str:
        return tr("bias") if unit == _BIAS else self._names[layer][unit]

    def _unit_text(self, layer: int, unit: int) -> str:
        lines = [self._name(layer, unit)]
        if self._outputs:
            lines.append(tr("Output: {value}", value=short_number(self._outputs[layer][unit])))
        if layer:
            lines.append(tr("Bias: {value}", value=short_number(self._weights[layer - 1][unit, _BIAS])))
        weights = self._weights[layer - 1][unit, :-1] if layer else self._weights[0][:, unit]
        for other in np.argsort(-np.abs(weights), kind="stable")[:_MOST_IN_TIP].tolist():
            name = f"{self._name(layer - 1, other)} →" if layer else f"→ {self._name(1, other)}"
            lines.append(f"{name} {short_number(weights[other])}")
        return "\n".join(lines)

    def _hover_unit(self, unit: tuple[int, int] | None) -> None:
        if unit != self._hovered:
            self._hovered = unit
            self.refresh()

    def leave(self) -> None:
        self._hover_unit(None)

    def hover(self, at: QPointF) -> str:
        self._hover_unit(self._unit_at(at))
        if self._hovered:
            return self._unit_text(*self._hovered)
        for layer, edges in enumerate(self._edges):
            if len(near := np.flatnonzero(_distances(edges, at) < 3)):
                weight, source, target = edges[near[-1], 4:]
                ends = f"{self._name(layer, int(source))} → {self._name(layer + 1, int(target))}"
                return ends + "\n" + tr("Weight: {value}", value=short_number(weight))
        return ""

    def press(self, key: int) -> bool:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(key))
        if step and self.view.activate:
            row = min((-1 if self.row is None else self.row) + step, self.view.row_count - 1)
            self.set_row(row if row >= 0 else None)
        return bool(step)


@CONTROLS.register(NetworkDrawing)
class NetworkControls(Controls):
    def __init__(self, network: NetworkDrawing) -> None:
        super().__init__()
        self._network = network
        self.number = self.add_number(tr("Row"), tr("Show every unit's output for this training row"), tr("none"))
        self.number.valueChanged.connect(self._pick)
        self.row.addStretch()
        network.redrawn.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        view, row = self._network.view, self._network.row
        show_number(self.number, 0 if row is None else row + 1, 0, view.row_count if view.activate else 0)
        self.setEnabled(view.activate is not None)

    def _pick(self, number: int) -> None:
        self._network.set_row(number - 1 if number else None)
