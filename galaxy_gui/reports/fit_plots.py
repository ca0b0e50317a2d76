"""How near a regression's answers come."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.arrays import Rows
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.views import Axis, Guide, Line, PlotView, Points, View
from galaxy_gui.evaluation.predictions import Predictions


def fit_plots(runs: Sequence[tuple[str, Predictions]], row_ids: Rows | None = None) -> tuple[View, ...]:
    """`row_ids`, for a single run, has an entry for each prediction."""
    target = runs[0][1].target
    dates = target.kind is Kind.DATE
    against, residuals = [], []
    for colour, (name, p) in enumerate(runs):
        against.append(Points(x=p.actual, y=p.predicted, name=name, colour=colour, row_ids=row_ids))
        residuals.append(Points(x=p.predicted, y=p.actual - p.predicted, name=name, colour=colour, row_ids=row_ids))
    span = np.array([min(np.nanmin(p.actual) for _, p in runs), max(np.nanmax(p.actual) for _, p in runs)])
    predicted = Axis(tr("Predicted {name}", name=target.name), dates=dates)
    return (
        PlotView(
            key="predicted",
            title=tr("Predicted against actual"),
            x=Axis(tr("Actual {name}", name=target.name), dates=dates),
            y=predicted,
            layers=(Line(x=span, y=span, name=tr("perfect"), dashed=True), *against),
        ),
        PlotView(
            key="residuals",
            title=tr("Residuals"),
            x=predicted,
            y=Axis(tr("Actual less predicted")),
            layers=(Guide(y=0, name=tr("no error")), *residuals),
        ),
    )
