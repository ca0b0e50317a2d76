"""Whether ticked runs really differ from the best of them."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, Metric, TableView
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.intervals import LEVEL, Difference
from galaxy_gui.reports.measures import interval_text


def differences_table(
    names: Sequence[str], figures: Sequence[Metric], differences: Sequence[Difference | None]
) -> TableView:
    """The runs come best first. `differences` has one from the best for each other run, or None if rows differ."""
    p = holm(np.array([np.nan if each is None else each.p for each in differences]))
    verdicts = [_verdict(each, adjusted) for each, adjusted in zip(differences, p, strict=True)]
    gaps = np.array([np.nan, *(np.nan if each is None else each.value for each in differences)])
    style = figures[0].style

    def gap(row: int) -> str:
        return "" if np.isnan(gaps[row]) else figure_text(gaps[row], style)

    def chance(row: int) -> str:
        return "" if not row or np.isnan(p[row - 1]) else "< 0.001" if p[row - 1] < 0.001 else f"{p[row - 1]:.3f}"

    columns = (
        Column(tr("Run"), names),
        Column(tr("Against the best"), [tr("best"), *verdicts]),
        Column(tr("Difference"), gaps, describe=gap),
        Column("p", np.r_[np.nan, p], describe=chance, help=tr("The chance of so large a difference between equals.")),
        Column(tr("Score's interval"), list(map(interval_text, figures)), help=tr("95% interval")),
    )
    caption = sentences(
        tr("{measure}, by a paired test on the same rows.", measure=figures[0].label),
        tr("p allows for the number of runs, by Holm's method.") if np.isfinite(p).sum() > 1 else "",
    )
    return TableView(key="differences", title=tr("Do they really differ?"), caption=caption, columns=columns)


def holm(p: Floats) -> Floats:
    """The p-values, raised to allow for making several tests. NaN is no test."""
    order, adjusted = np.argsort(p)[: np.isfinite(p).sum()], np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def _verdict(difference: Difference | None, p: float) -> str:
    if difference is None:
        return tr("not held out on the same rows")
    if np.isnan(p):
        return tr("cannot be told")
    return tr("really worse") if p < 1 - LEVEL else tr("no clear difference")
