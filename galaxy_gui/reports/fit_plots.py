"""How near a regression's answers come."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.views import Axis, Guide, Line, PlotView, Points, View
from galaxy_gui.evaluation.predictions import Predictions


def fit_plots(runs: Sequence[tuple[str, Predictions]], row_ids: Rows | None = None) -> tuple[View, ...]:
    """`row_ids`, for a single run, has an entry for each prediction."""
    target = runs[0][1].target
    dates = target.kind is Kind.DATE
    actual, answers = (np.concatenate(parts) for parts in zip(*((p.actual, p.predicted) for _, p in runs), strict=True))
    against = Points(x=actual, y=answers, colour=0, row_ids=row_ids)
    if len(runs) > 1:
        # As groups of one layer, no run is painted over another.
        groups = np.repeat(np.arange(len(runs), dtype=np.int32), [len(p) for _, p in runs])
        against = replace(against, groups=groups, group_names=tuple(name for name, _ in runs))
    residuals = replace(against, x=answers, y=actual - answers)
    span = np.array([np.nanmin(actual), np.nanmax(actual)])
    predicted = Axis(tr("Predicted {name}", name=target.name), dates=dates)
    return (
        PlotView(
            key="predicted",
            title=tr("Predicted against actual"),
            x=Axis(tr("Actual {name}", name=target.name), dates=dates),
            y=predicted,
            layers=(Line(x=span, y=span, name=tr("perfect"), dashed=True), against),
        ),
        PlotView(
            key="residuals",
            title=tr("Residuals"),
            x=predicted,
            y=Axis(tr("Actual less predicted")),
            layers=(Guide(y=0, name=tr("no error")), residuals),
        ),
    )
