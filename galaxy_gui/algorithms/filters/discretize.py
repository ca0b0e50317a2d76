"""Cutting numbers into intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import weka_filter
from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.algorithms.filters.common.cuts import entropy_cuts, equal_frequency_cuts, interval_codes
from galaxy_gui.algorithms.filters.common.moments import Moments, moments
from galaxy_gui.algorithms.filters.common.scaling import NumericFilter
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.cells import date_text, exact_number, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.parallel import each_column
from galaxy_gui.core.schema import Attribute, Kind, Pair
from galaxy_gui.core.stored import stored
from galaxy_gui.core.weka_flags import idle

_TYPED = {"method": ("cuts",)}
# WEKA writes this flag into every configuration line. It only shapes WEKA's labels.
_PRECISION: dict[str, object] = {"-precision": idle()}


@dataclass(frozen=True, kw_only=True)
class Discretize(NumericFilter):
    name = "discretize"
    title = mark("Discretize")
    summary = mark("Cuts numbers into intervals, which become ordered labels.")
    keywords = ("bins", "intervals", "categories", "entropy", "mdl")
    # Both are Discretize for short, which means the later one.
    weka = (
        weka_filter("supervised.attribute.Discretize", {"method": "fayyad-irani"}, values=_PRECISION),
        weka_filter(
            "unsupervised.attribute.Discretize",
            {"method": "equal-width", "bins": 10},
            values={"-B": "bins", "-M": lambda text: _no_desired_weight(float(text)), **_PRECISION},
            switches={"-F": {"method": "equal-frequency"}},
        ),
    )
    rank = 10

    method: Annotated[
        Literal["equal-frequency", "equal-width", "fayyad-irani", "cuts"],
        Option(
            mark("Method"),
            mark("Intervals with as many rows each, equally wide, where the class changes, or at cuts that you type."),
        ),
    ] = "equal-frequency"
    bins: Annotated[
        int,
        Option(
            mark("Intervals"),
            mark("How many to make. Repeated values may leave fewer."),
            minimum=1,
            maximum=1000,
            enabled_when={"method": ("equal-frequency", "equal-width")},
        ),
    ] = 3
    cuts: Annotated[tuple[float, ...], Option(mark("Cuts"), mark("Rising, as in 15,30."), enabled_when=_TYPED)] = ()
    names: Annotated[
        tuple[str, ...],
        Option(mark("Names"), mark("One more than the cuts, as in cold,mild,hot. May be empty."), enabled_when=_TYPED),
    ] = ()
    closed: Annotated[
        Literal["left", "right"],
        Option(
            mark("Closed on the"),
            mark("Closed on the left, a value on a cut goes to the higher interval."),
            enabled_when=_TYPED,
        ),
    ] = "left"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cuts and self.method == "equal-frequency":
            # Whoever types cuts and leaves the method alone means them to be used.
            object.__setattr__(self, "method", "cuts")

    @property
    def effect(self) -> Effect:
        return Effect.FIXED if self.method == "cuts" else Effect.LEARNED

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.method == "fayyad-irani":
            check_classes(tr("Fayyad and Irani's method"), data)
        if self.method != "cuts":
            return
        if not self.cuts or any(lower >= upper for lower, upper in pairwise(self.cuts)):
            raise DataError(tr("Give the cuts in rising order, as in cuts=15,30."))
        if self.names and not len(self.names) == len(set(self.names)) == len(self.cuts) + 1:
            raise DataError(tr("These cuts make {count} intervals. Give each its own name.", count=len(self.cuts) + 1))

    def fit(self, data: Dataset) -> Transform:
        names, typed = self.chosen(data.schema), self.method == "cuts"
        cuts, closed_left = self._cuts(data, names), typed and self.closed == "left"
        labels = tuple(
            (typed and self.names) or _labels(_cut_texts(own, data.schema[name].kind, typed), closed_left)
            for name, own in zip(names, cuts, strict=True)
        )
        return Intervals(names=names, cuts=tuple(cuts), labels=labels, closed_left=closed_left)

    def _cuts(self, data: Dataset, names: Sequence[str]) -> list[tuple[float, ...]]:
        if self.method == "cuts":
            return [self.cuts] * len(names)
        if self.method == "equal-width":
            weights = data.weights
            return each_column(lambda name: _spaced(moments(data.column(name), weights), self.bins), names, len(data))
        found: list[Floats]
        if self.method == "fayyad-irani" and data.schema.has_classes:
            found = [own.cuts for own in entropy_cuts(data, names)]
        else:
            found = equal_frequency_cuts(data, names, self.bins)
        return [tuple(own.tolist()) for own in found]


def _no_desired_weight(weight: float) -> dict[str, object]:
    if weight > 0:
        raise ValueError("intervals are set by their number")
    return {}


def _spaced(column: Moments, bins: int) -> tuple[float, ...]:
    width = (column.high - column.low) / bins
    cuts = (column.low + width * step for step in range(1, bins))
    return tuple(dict.fromkeys(cut for cut in cuts if cut < column.high))


def _cut_texts(cuts: Sequence[float], kind: Kind, exact: bool) -> list[str]:
    """As short as keeps them apart."""
    if kind is Kind.DATE:
        texts = [date_text(math.floor(cut)) if abs(cut) < 1e12 else exact_number(cut) for cut in cuts]
    else:
        texts = [] if exact else [short_number(cut, 6 if abs(cut) < 0.1 else 4) for cut in cuts]
    return texts if len(set(texts)) == len(cuts) else [exact_number(cut) for cut in cuts]


def _labels(cuts: list[str], closed_left: bool) -> tuple[str, ...]:
    if not cuts:
        return ("all",)
    if closed_left:
        return (f"< {cuts[0]}", *(f"[{a}, {b})" for a, b in pairwise(cuts)), f">= {cuts[-1]}")
    return (f"<= {cuts[0]}", *(f"({a}, {b}]" for a, b in pairwise(cuts)), f"> {cuts[-1]}")


@stored("intervals")
@dataclass(frozen=True, kw_only=True, eq=False)
class Intervals(Rewriting):
    cuts: tuple[tuple[float, ...], ...]
    labels: tuple[tuple[str, ...], ...]
    closed_left: bool

    def __post_init__(self) -> None:
        if any(len(labels) != len(cuts) + 1 for cuts, labels in zip(self.cuts, self.labels, strict=True)):
            raise ValueError("an interval has no label")

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        codes = interval_codes(column, np.array(self.cuts[number], float), self.closed_left)
        return Attribute(attribute.name, Kind.ORDINAL, self.labels[number], attribute.role), codes
