"""Scaling numbers to a range."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.filters.common.scaling import Scaler
from galaxy_gui.algorithms.statistics.moments import Moments
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class Normalize(Scaler):
    name = "normalize"
    title = mark("Normalize")
    summary = mark("Scales numbers so that they run from 0 to 1, or over another range.")
    keywords = ("scale", "min-max", "range")
    weka = (WekaName("weka.filters.unsupervised.attribute.Normalize", values={"-S": "width", "-T": "low"}),)
    rank = 30

    low: Annotated[float, Option(mark("Lowest value"), mark("Where the smallest value goes."))] = 0.0
    width: Annotated[float, Option(mark("Width"), mark("From -1 with a width of 2 gives -1 to 1."), above=0)] = 1.0

    def lines(self, columns: Moments[Floats]) -> tuple[Floats | float, ...]:
        return columns.low, columns.high - columns.low, self.width, self.low
