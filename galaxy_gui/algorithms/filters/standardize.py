"""Scaling numbers to z-scores."""

from dataclasses import dataclass

from galaxy_gui.algorithms.filters.common.scaling import Scaler
from galaxy_gui.algorithms.statistics.moments import Moments
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import mark


@dataclass(frozen=True, kw_only=True)
class Standardize(Scaler):
    name = "standardize"
    title = mark("Standardize")
    summary = mark("Scales numbers to a mean of 0 and a standard deviation of 1.")
    keywords = ("scale", "z-score", "centre")
    weka = (WekaName("weka.filters.unsupervised.attribute.Standardize"),)
    rank = 31

    def lines(self, columns: Moments[Floats]) -> tuple[Floats | float, ...]:
        return columns.mean, columns.deviation, 1, 0
