"""Scaling numbers to z-scores."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.filters.common.scaling import Scaler
from galaxy_gui.algorithms.statistics.moments import Moments
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class Standardize(Scaler):
    name = "standardize"
    title = mark("Standardize")
    summary = mark("Scales numbers to a mean of 0 and a standard deviation of 1.")
    keywords = ("scale", "z-score", "centre")
    weka = (
        WekaName("weka.filters.unsupervised.attribute.Standardize"),
        WekaName("weka.filters.unsupervised.attribute.Center", {"scale": False}),
    )
    rank = 31

    scale: Annotated[
        bool, Option(mark("Divide by the deviation"), mark("If off, numbers are only centred: the mean is taken off."))
    ] = True

    def lines(self, columns: Moments[Floats]) -> tuple[Floats | float, ...]:
        return columns.mean, columns.deviation if self.scale else 1, 1, 0
