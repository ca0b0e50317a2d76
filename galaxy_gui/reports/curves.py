"""ROC and related curves, for one run or several."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Mask, code_totals, ratio
from galaxy_gui.core.data.cells import readable_number
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.views import Axis, Choice, Guide, Layer, Line, Page, PlotView, Threshold, View
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.evaluation.curves import Sweep, calibration, confusions_by_cutoff, sweep
from galaxy_gui.evaluation.measures import rarest
from galaxy_gui.evaluation.predictions import Predictions

_UNIT = (0.0, 1.0)
# Of more classes than the first number, "all" are the largest few: more curves could not be told apart.
_MOST_CLASSES, _LARGEST_CLASSES = 30, 12
_POINTS_ON_A_BEND, _POINTS_ON_A_LINE = 300, 2000
_WIDE_LIFT = 30


@dataclass(frozen=True, eq=False)
class _Curve:
    """One class of one run. `drawn` has the points of `sweep` that a line needs."""

    name: str
    colour: int
    scored: Predictions
    code: int
    sweep: Sweep
    drawn: Sweep
    calibration: tuple[Floats, Floats]

    def own_point(self, cutoffs: Floats) -> int | None:
        """The place among these falling cutoffs at which the model itself decides, if its answers go by a threshold."""
        places = np.flatnonzero(cutoffs == self._own_cutoff)
        return int(places[0]) if len(places) else None

    @cached_property
    def _own_cutoff(self) -> float:
        called, scores = self.scored.predicted == self.code, self.scored.scores[:, self.code]
        lowest_called = float(scores.min(initial=np.inf, where=called))
        return lowest_called if ((scores >= lowest_called) == called).all() else np.nan


def curves_page(runs: Sequence[tuple[str, Predictions]], label: str = "", losses: Losses = ()) -> Page:
    """The runs share their classes. One run can show all of them at once; several are compared class by class.

    The page opens on the class `label`. With `losses` it has a cost curve too.
    """
    target = runs[0][1].target
    classes, alone = target.labels, len(runs) == 1
    sizes = code_totals(runs[0][1].actual, len(classes))
    together, their_name, their_subject = np.flatnonzero(sizes), tr("All classes"), target.name
    if len(together) > _MOST_CLASSES:
        together = np.sort(np.argsort(-sizes, kind="stable")[:_LARGEST_CLASSES])
        their_name = tr("{count} largest", count=_LARGEST_CLASSES)
        their_subject = tr(
            "{name}, the {count} largest of {total} classes",
            name=target.name,
            count=_LARGEST_CLASSES,
            total=len(classes),
        )
    # Of two classes, the rarer is usually the one that matters.
    default = rarest(sizes) if len(classes) <= 2 else len(classes) if alone else int(sizes.argmax())
    default = classes.index(label) if label in classes else default

    def build(code: int) -> tuple[View, ...]:
        scored = [(name, predictions.scored()) for name, predictions in runs]
        codes = together.tolist() if code == len(classes) else [code]
        subject = their_subject if code == len(classes) else f"{target.name} = {classes[code]}"
        wanted = [
            (classes[each], each, predictions, each) if alone else (name, number, predictions, each)
            for number, (name, predictions) in enumerate(scored)
            for each in codes
        ]
        curves = parallel_map(lambda entry: _curve(*entry), wanted)
        views = tuple(draw(curves, subject) for draw in (_roc, _precision_recall, _lift, _calibration))
        return (*views, _cost(curves, subject, np.array(losses))) if len(losses) == len(classes) > 1 else views

    choice = Choice("code", tr("Class"), (*classes, their_name) if alone else classes, default)
    return Page(key="curves", title=tr("Curves"), build=build, choices=(choice,))


def _curve(name: str, colour: int, scored: Predictions, code: int) -> _Curve:
    points = sweep(scored, code)
    # Between two rows of the class, only lift's line bends.
    kept = _ends_of_runs(points.true_positives)
    kept[np.geomspace(1, len(kept), _POINTS_ON_A_BEND).astype(int) - 1] = True
    return _Curve(name, colour, scored, code, points, _only(points, kept), calibration(scored, code))


def _ends_of_runs(counts: Floats) -> Mask:
    """All points but those inside a run of equal counts."""
    changes = np.concatenate([[True], counts[1:] != counts[:-1], [True]])
    ends: Mask = changes[:-1] | changes[1:]
    return ends


def _only(points: Sweep, kept: Mask) -> Sweep:
    at = np.flatnonzero(kept)
    return Sweep(points.cutoffs[at], points.true_positives[at], points.false_positives[at])


def _diagonal(name: str) -> Line:
    return Line(x=np.array(_UNIT), y=np.array(_UNIT), name=name, dashed=True)


def _with_area(name: str, area: float) -> str:
    return tr("{name} (area {area})", name=name, area=figure_text(area, ".3f"))


def _roc(curves: list[_Curve], subject: str) -> PlotView:
    corners = [
        _only(c.drawn, _ends_of_runs(c.drawn.true_positives) & _ends_of_runs(c.drawn.false_positives)) for c in curves
    ]
    lines = (
        Line(x=points.fp_rate, y=points.tp_rate, name=_with_area(curve.name, points.roc_area), colour=curve.colour)
        for curve, points in zip(curves, corners, strict=True)
    )
    undefined = any(math.isnan(points.roc_area) for points in corners)
    return PlotView(
        key="roc",
        title=tr("ROC curve: {subject}", subject=subject),
        caption=tr("A curve needs test rows both in the class and outside it.") if undefined else "",
        x=Axis(tr("False positive rate"), _UNIT),
        y=Axis(tr("True positive rate"), _UNIT),
        layers=(_diagonal(tr("chance")), *lines),
        square=True,
        threshold=_threshold(curves, lambda points: (points.fp_rate, points.tp_rate)),
    )


def _precision_recall(curves: list[_Curve], subject: str) -> PlotView:
    # Steps, because precision does not run straight between points, and so that the area is the one reported.
    lines = (
        Line(
            x=np.repeat(c.drawn.tp_rate, 2)[1:-1],
            y=np.repeat(c.drawn.precision[1:], 2),
            name=_with_area(c.name, c.drawn.prc_area),
            colour=c.colour,
        )
        for c in curves
    )
    return PlotView(
        key="precision-recall",
        title=tr("Precision and recall: {subject}", subject=subject),
        x=Axis(tr("Recall"), _UNIT),
        y=Axis(tr("Precision"), _UNIT),
        layers=tuple(lines),
        square=True,
        threshold=_threshold(curves, lambda points: (points.tp_rate, points.precision), first=1),
    )


def _lift_points(points: Sweep) -> tuple[Floats, Floats]:
    return points.share_called, ratio(points.tp_rate, points.share_called)


def _lift(curves: list[_Curve], subject: str) -> PlotView:
    layers: list[Layer] = [Guide(y=1, name=tr("chance"))]
    # A rare class can be hundreds of times richer at the top, which would flatten all else.
    is_wide = any(curve.drawn.negatives > _WIDE_LIFT * curve.drawn.positives for curve in curves)
    for curve in curves:
        share, lift = _lift_points(curve.drawn)
        # Any part of the top-scoring group has that group's lift.
        layers.append(Line(x=share, y=np.append(lift[1:2], lift[1:]), name=curve.name, colour=curve.colour))
    return PlotView(
        key="lift",
        title=tr("Lift: {subject}", subject=subject),
        x=Axis(tr("Share of rows, highest scores first"), _UNIT),
        y=Axis(tr("Times richer in the class than all rows"), logarithmic=is_wide),
        layers=tuple(layers),
        threshold=_threshold(curves, _lift_points, first=1),
    )


def _calibration(curves: list[_Curve], subject: str) -> PlotView:
    layers = [_diagonal(tr("perfect"))]
    for curve in curves:
        promised, delivered = curve.calibration
        layers.append(Line(x=promised, y=delivered, name=curve.name, colour=curve.colour, markers=True))
    return PlotView(
        key="calibration",
        title=tr("Calibration: {subject}", subject=subject),
        x=Axis(tr("Predicted probability, in ten bands"), _UNIT),
        y=Axis(tr("Share truly in the class"), _UNIT),
        layers=tuple(layers),
        square=True,
    )


def _cost(curves: list[_Curve], subject: str, losses: Floats) -> PlotView:
    layers: list[Layer] = []
    for curve in curves:
        cutoffs, matrices = confusions_by_cutoff(curve.scored, curve.code)
        points = Sweep(cutoffs, matrices.tp[:, curve.code], matrices.fp[:, curve.code])
        # Several runs may have tested different numbers of rows.
        share, costs = points.share_called, matrices.cost(losses) if len(curves) == 1 else matrices.mean_cost(losses)
        least = int(costs.argmin())
        drawn = np.union1d(np.linspace(0, len(costs) - 1, _POINTS_ON_A_LINE).astype(int), [least])
        name = tr("{name} (least {cost})", name=curve.name, cost=readable_number(costs[least]))
        layers.append(Line(x=share[drawn], y=costs[drawn], name=name, colour=curve.colour))
    handle = None
    if len(curves) == 1:
        layers.insert(0, Line(x=share[[0, -1]], y=costs[[0, -1]], name=tr("chance"), dashed=True))
        handle = _handle(curve, points, share, costs, curve.own_point(cutoffs), costs)
    return PlotView(
        key="cost",
        title=tr("Cost and benefit: {subject}", subject=subject),
        caption=tr("The benefit is the cost saved against putting no row in the class. Each least is by hindsight."),
        x=Axis(tr("Share of rows put in the class, highest scores first"), _UNIT),
        y=Axis(tr("Total cost") if len(curves) == 1 else tr("Mean cost")),
        layers=tuple(layers),
        threshold=handle,
    )


def _threshold(
    curves: list[_Curve], place: Callable[[Sweep], tuple[Floats, Floats]], first: int = 0
) -> Threshold | None:
    if len(curves) != 1 or math.isnan(curves[0].drawn.roc_area):
        return None
    whole = curves[0].sweep
    points = Sweep(whole.cutoffs[first:], whole.true_positives[first:], whole.false_positives[first:])
    return _handle(curves[0], points, *place(points), curves[0].own_point(points.cutoffs))


def _handle(
    curve: _Curve, points: Sweep, x: Floats, y: Floats, own: int | None, costs: Floats | None = None
) -> Threshold:
    classes = curve.scored.target.labels
    return Threshold(
        x=x,
        y=y,
        cutoffs=points.cutoffs,
        true_positives=points.true_positives,
        false_positives=points.false_positives,
        positives=points.positives,
        negatives=points.negatives,
        positive_name=classes[curve.code],
        negative_name=classes[1 - curve.code] if len(classes) == 2 else tr("other"),
        own=own,
        costs=costs,
    )
