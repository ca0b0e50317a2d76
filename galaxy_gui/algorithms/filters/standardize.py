"""Scaling numbers to z-scores."""

from dataclasses import dataclass

from galaxy_gui.algorithms.filters.common.moments import Moments
from galaxy_gui.algorithms.filters.common.scaling import Scaler
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.i18n import mark


@dataclass(frozen=True, kw_only=True)
class Standardize(Scaler):
    name = "standardize"
    title = mark("Standardize")
    summary = mark("Scales numbers to a mean of 0 and a standard deviation of 1.")
    keywords = ("scale", "z-score", "centre")
    weka = (WekaName("weka.filters.unsupervised.attribute.Standardize"),)
    rank = 31

    def line(self, column: Moments) -> tuple[float, float, float, float]:
        return column.mean, column.deviation or 1, 1, 0
