"""ROC and related curves, for one run or several."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Floats, code_totals, ratio
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Axis, Choice, Guide, Layer, Line, Page, PlotView, Threshold, View
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.evaluation.curves import Sweep, calibration, sweep
from galaxy_gui.evaluation.predictions import Predictions

_UNIT = (0.0, 1.0)


@dataclass(frozen=True, eq=False)
class _Curve:
    name: str
    colour: int
    scored: Predictions
    code: int
    sweep: Sweep


def curves_page(runs: Sequence[tuple[str, Predictions]]) -> Page:
    """The runs share their classes. One run can show all of them at once; several are compared class by class."""
    target = runs[0][1].target
    classes, alone = target.labels, len(runs) == 1
    options = (*classes, tr("All classes")) if alone else classes
    sizes = code_totals(runs[0][1].actual, len(classes))
    # Of two classes, the rarer is usually the one that matters.
    rarest = int(np.where(sizes > 0, sizes, np.inf).argmin())
    default = len(classes) if alone and len(classes) > 2 else rarest

    def build(code: int) -> tuple[View, ...]:
        scored = [(name, predictions.scored()) for name, predictions in runs]
        if code == len(classes):
            wanted = [(classes[c], int(c), scored[0][1], int(c)) for c in np.flatnonzero(sizes)]
            return _views([_curve(*entry) for entry in wanted], target.name)
        wanted = [
            (classes[code] if alone else name, code if alone else i, p, code) for i, (name, p) in enumerate(scored)
        ]
        return _views([_curve(*entry) for entry in wanted], f"{target.name} = {classes[code]}")

    return Page(key="curves", title=tr("Curves"), build=build, choices=(Choice("code", tr("Class"), options, default),))


def _curve(name: str, colour: int, scored: Predictions, code: int) -> _Curve:
    jobs.checkpoint()
    return _Curve(name, colour, scored, code, sweep(scored, code))


def _views(curves: list[_Curve], subject: str) -> tuple[View, ...]:
    return tuple(draw(curves, subject) for draw in (_roc, _precision_recall, _lift, _calibration))


def _diagonal(name: str) -> Line:
    return Line(x=np.array(_UNIT), y=np.array(_UNIT), name=name, dashed=True)


def _with_area(name: str, area: float) -> str:
    return tr("{name} (area {area})", name=name, area=figure_text(area, ".3f"))


def _roc(curves: list[_Curve], subject: str) -> PlotView:
    lines = (
        Line(x=c.sweep.fp_rate, y=c.sweep.tp_rate, name=_with_area(c.name, c.sweep.roc_area), colour=c.colour)
        for c in curves
    )
    undefined = any(math.isnan(curve.sweep.roc_area) for curve in curves)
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
            x=np.repeat(c.sweep.tp_rate, 2)[1:-1],
            y=np.repeat(c.sweep.precision[1:], 2),
            name=_with_area(c.name, c.sweep.prc_area),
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
    for curve in curves:
        share, lift = _lift_points(curve.sweep)
        # Any part of the top-scoring group has that group's lift.
        layers.append(Line(x=share, y=np.append(lift[1:2], lift[1:]), name=curve.name, colour=curve.colour))
    return PlotView(
        key="lift",
        title=tr("Lift: {subject}", subject=subject),
        x=Axis(tr("Share of rows, highest scores first"), _UNIT),
        y=Axis(tr("Times richer in the class than all rows")),
        layers=tuple(layers),
        threshold=_threshold(curves, _lift_points, first=1),
    )


def _calibration(curves: list[_Curve], subject: str) -> PlotView:
    layers = [_diagonal(tr("perfect"))]
    for curve in curves:
        promised, delivered = calibration(curve.scored, curve.code)
        layers.append(Line(x=promised, y=delivered, name=curve.name, colour=curve.colour, markers=True))
    return PlotView(
        key="calibration",
        title=tr("Calibration: {subject}", subject=subject),
        x=Axis(tr("Predicted probability, in ten bands"), _UNIT),
        y=Axis(tr("Share truly in the class"), _UNIT),
        layers=tuple(layers),
        square=True,
    )


def _threshold(
    curves: list[_Curve], place: Callable[[Sweep], tuple[Floats, Floats]], first: int = 0
) -> Threshold | None:
    if len(curves) != 1 or math.isnan(curves[0].sweep.roc_area):
        return None
    points, code, classes = curves[0].sweep, curves[0].code, curves[0].scored.target.labels
    x, y = place(points)
    called = curves[0].scored.predicted == code
    lowest_called = curves[0].scored.scores[called, code].min(initial=np.inf)
    is_a_cutoff = ((curves[0].scored.scores[:, code] >= lowest_called) == called).all()
    own = int(np.count_nonzero(points.cutoffs > lowest_called)) - first
    return Threshold(
        x=x[first:],
        y=y[first:],
        cutoffs=points.cutoffs[first:],
        true_positives=points.true_positives[first:],
        false_positives=points.false_positives[first:],
        positives=points.positives,
        negatives=points.negatives,
        positive_name=classes[code],
        negative_name=classes[1 - code] if len(classes) == 2 else tr("other"),
        start=own if is_a_cutoff and own >= 0 else None,
    )
