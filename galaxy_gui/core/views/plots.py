"""Charts with axes. A `colour` is a position in the class palette, so a class's code is its colour."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.views.base import Selection, View


@dataclass(frozen=True)
class Axis:
    """With `labels`, position i is the i-th label. With `dates`, positions are seconds since 1970."""

    title: str
    limits: tuple[float, float] | None = None
    labels: tuple[str, ...] = ()
    dates: bool = False
    logarithmic: bool = False
    inverted: bool = False
    times: bool = False

    @classmethod
    def of(cls, attribute: Attribute) -> "Axis":
        return cls(attribute.name, labels=attribute.labels, dates=attribute.kind is Kind.DATE, times=attribute.is_time)


class Layer:
    """One set of marks on a plot's axes. Each subclass has a file in `charts/plots/layers` that draws it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Line(Layer):
    """Unnamed layers stay out of the legend. No colour means the neutral one. NaN breaks the line."""

    x: Floats
    y: Floats
    name: str = ""
    colour: int | None = None
    dashed: bool = False
    markers: bool = False
    band: tuple[Floats, Floats] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Points(Layer):
    """Coloured by `groups` (codes into `group_names`, -1 for none), by `shades` on a scale, or by `colour`."""

    x: Floats
    y: Floats
    name: str = ""
    colour: int | None = None
    groups: Array | None = None
    group_names: tuple[str, ...] = ()
    shades: Floats | None = None
    shade_title: str = ""
    row_ids: Rows | None = None
    # Centres and query points are drawn large, above the rest.
    prominent: bool = False
    # Rings, which single out some points of another layer.
    hollow: bool = False
    describe: Callable[[int], str] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Bars(Layer):
    """`heights` has a row for each of `names`, stacked. `select` and `describe` take a bar's position.

    With `piece_text`, a template such as "{:.1f}%", each piece that has room shows its height.
    """

    centres: Floats
    heights: Floats
    width: float | Floats = 0.8
    names: tuple[str, ...] = ()
    colours: tuple[int | None, ...] = ()
    horizontal: bool = False
    errors: Floats | None = None
    piece_text: str = ""
    select: Callable[[int], Selection] | None = None
    describe: Callable[[int], str] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Boxes(Layer):
    """Level box plots at `centres`. `quartiles` has five rows: a whisker's end, the three quartiles, and the other."""

    centres: Floats
    quartiles: Floats
    means: Floats
    name: str = ""
    select: Callable[[int], Selection] | None = None
    describe: Callable[[int], str] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Regions(Layer):
    """A backdrop over the axes' limits, indexed [x, y]: class codes with their `strength`, or numbers."""

    values: Array
    names: tuple[str, ...] = ()
    strength: Floats | None = None


@dataclass(frozen=True, kw_only=True)
class Guide(Layer):
    """A reference line across the plot: upright at `x`, or level at `y`."""

    x: float | None = None
    y: float | None = None
    name: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Threshold:
    """A handle that slides along (x, y). At point i, rows that score at least `cutoffs[i]` are called positive."""

    x: Floats
    y: Floats
    cutoffs: Floats
    true_positives: Floats
    false_positives: Floats
    positives: float
    negatives: float
    positive_name: str
    negative_name: str
    # The point at which the model itself decides, if one is.
    own: int | None = None
    # The total cost at each point, the first of which calls no row positive.
    costs: Floats | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class PlotView(View):
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    # What the colours stand for.
    legend_title: str = ""
    square: bool = False
    threshold: Threshold | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class PlotGrid(View):
    """Small plots with one legend, row by row. Without `columns` they flow to fit the width."""

    plots: tuple[PlotView, ...]
    columns: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class HeatmapView(View):
    """`values` is indexed [row, column], as are `select` and the `texts` that stand in the cells instead."""

    rows: Axis
    columns: Axis
    values: Floats
    shading: Literal["confusion", "diverging", "sequential"]
    style: str = ""
    texts: Sequence[Sequence[str]] | None = None
    select: Callable[[int, int], Selection] | None = None
