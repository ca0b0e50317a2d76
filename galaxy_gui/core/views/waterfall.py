"""The layer of a plot that adds changes up."""

from dataclasses import dataclass

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.views.plots import Layer


@dataclass(frozen=True, kw_only=True, eq=False)
class Waterfall(Layer):
    """Level bars at y = 1, 2, …, each starting where the last one ended, between a dot at `start` and one at the end.

    `texts` go beside the first dot, the bars and the last dot. `names` are those of a rise and of a fall.
    """

    start: float
    changes: Floats
    texts: tuple[str, ...]
    names: tuple[str, str] = ("", "")
