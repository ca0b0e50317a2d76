"""Cutting numbers into intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import weka_filter
from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.columns import BlockRewriting, Expanding, check_growth, new_attributes
from galaxy_gui.algorithms.filters.common.scaling import NumericFilter
from galaxy_gui.algorithms.statistics.cuts import cut_table, interval_codes
from galaxy_gui.algorithms.statistics.entropy_cuts import entropy_cuts
from galaxy_gui.algorithms.statistics.even_cuts import equal_frequency_cuts
from galaxy_gui.algorithms.statistics.moments import usable_moments
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import cell_text, date_text, exact_number, short_cell_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored

_DATE, _ORDINAL = Kind.DATE, Kind.ORDINAL
_DAY = 86_400
_TYPED = {"method": ("cuts",)}
# WEKA writes this flag into every configuration line. It only shapes WEKA's labels.
_PRECISION: dict[str, object] = {"-precision": idle()}
_BINARY: dict[str, object] = {"-D": {"binary": True}}


def _without_whole_range(words: list[str]) -> list[str]:
    """WEKA prints its default range, which is every input."""
    at = next((at for at, pair in enumerate(pairwise(words)) if pair == ("-R", "first-last")), None)
    return words if at is None or "-V" in words else words[:at] + words[at + 2 :]


@dataclass(frozen=True, kw_only=True)
class Discretize(NumericFilter):
    name = "discretize"
    title = mark("Discretize")
    summary = mark("Cuts numbers into intervals, which become ordered labels.")
    keywords = ("bins", "intervals", "categories", "entropy", "mdl")
    # Both are Discretize for short, which means the later one.
    weka = (
        weka_filter(
            "supervised.attribute.Discretize",
            {"method": "fayyad-irani", "positions": "first-last"},
            values=_PRECISION,
            switches=_BINARY,
        ),
        replace(
            weka_filter(
                "unsupervised.attribute.Discretize",
                {"method": "equal-width", "bins": 10},
                values={"-B": "bins", "-M": lambda text: _no_desired_weight(float(text)), **_PRECISION},
                switches={"-F": {"method": "equal-frequency"}, **_BINARY},
            ),
            rewrite=_without_whole_range,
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
    binary: Annotated[
        bool,
        Option(
            mark("An attribute for each cut"),
            mark("Each says on which side of its cut a value lies, so any learner can use the order."),
            advanced=True,
        ),
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cuts and self.method == "equal-frequency":
            # Whoever types cuts and leaves the method alone means them to be used.
            object.__setattr__(self, "method", "cuts")

    @property
    def effect(self) -> Effect:
        return Effect.FIXED if self.method == "cuts" else Effect.LEARNED

    def sees_class(self, schema: Schema) -> bool:
        return self.method == "fayyad-irani"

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
        positions = data.schema.positions(names)
        cuts, closed_left = self._cuts(data, positions), typed and self.closed == "left"
        texts = [_cut_texts(own, data, at, typed) for own, at in zip(cuts, positions.tolist(), strict=True)]
        if self.binary:
            check_growth(sum(map(len, cuts)), len(data), tr("Make fewer intervals."))
            groups = [_sides(data.schema[name], own, closed_left) for name, own in zip(names, texts, strict=True)]
            # An attribute with no cut keeps its name.
            renamed = iter(new_attributes(list(compress(groups, cuts)), data))
            made = tuple(next(renamed) if own else group for group, own in zip(groups, cuts, strict=True))
            return CutSides(names=names, made=made, cuts=tuple(cuts), closed_left=closed_left)
        labels = tuple((typed and self.names) or _labels(own, closed_left) for own in texts)
        return Intervals(names=names, cuts=tuple(cuts), labels=labels, closed_left=closed_left)

    def _cuts(self, data: Dataset, positions: Rows) -> list[tuple[float, ...]]:
        if self.method == "cuts":
            return [self.cuts] * len(positions)
        if self.method == "equal-width":
            found = usable_moments(data, positions)
            return [_spaced(*ends, self.bins) for ends in zip(found.low.tolist(), found.high.tolist(), strict=True)]
        if self.method == "fayyad-irani" and data.schema.has_classes:
            return entropy_cuts(data, positions).listed()
        return equal_frequency_cuts(data, positions, self.bins).listed()


def _no_desired_weight(weight: float) -> dict[str, object]:
    if weight > 0:
        raise ValueError("intervals are set by their number")
    return {}


def _spaced(low: float, high: float, bins: int) -> tuple[float, ...]:
    width = (high - low) / bins
    return tuple(dict.fromkeys([cut for step in range(1, bins) if (cut := low + width * step) < high]))


def _cut_texts(cuts: Sequence[float], data: Dataset, position: int, exact: bool) -> list[str]:
    """As short as keeps them apart. Dates that have no time are cut at a day."""
    attribute = data.schema.attributes[position]
    if attribute.kind is _DATE:
        unit = 1 if exact or (data.column(position) % _DAY > 0).any() else _DAY
        texts = [date_text(cut // unit * unit) if abs(cut) < 1e12 else exact_number(cut) for cut in cuts]
    elif attribute.is_time:
        texts = [(cell_text if exact else short_cell_text)(attribute, cut) for cut in cuts]
    else:
        texts = [] if exact else [short_number(cut, 6 if abs(cut) < 0.1 else 4) for cut in cuts]
    return texts if len(set(texts)) == len(cuts) else [exact_number(cut) for cut in cuts]


def _labels(cuts: list[str], closed_left: bool) -> tuple[str, ...]:
    if not cuts:
        return ("all",)
    if closed_left:
        return (f"< {cuts[0]}", *[f"[{a}, {b})" for a, b in pairwise(cuts)], f">= {cuts[-1]}")
    return (f"<= {cuts[0]}", *[f"({a}, {b}]" for a, b in pairwise(cuts)], f"> {cuts[-1]}")


def _sides(attribute: Attribute, cuts: list[str], closed_left: bool) -> tuple[Attribute, ...]:
    if not cuts:
        return (Attribute(attribute.name, _ORDINAL, _labels(cuts, closed_left), attribute.role),)
    role = Role.INPUT if attribute.role is Role.CLASS else attribute.role
    return tuple(
        Attribute(f"{attribute.name}_{number}", _ORDINAL, _labels([cut], closed_left), role)
        for number, cut in enumerate(cuts, start=1)
    )


@stored("cut-sides")
@dataclass(frozen=True, kw_only=True, eq=False)
class CutSides(Expanding):
    cuts: tuple[tuple[float, ...], ...]
    closed_left: bool

    def expand(self, number: int, attribute: Attribute, column: Array) -> Iterator[Array]:
        (intervals,) = interval_codes(column[None], cut_table([self.cuts[number]]), self.closed_left)
        return (np.where(intervals < 0, intervals, intervals > place) for place in range(len(self.made[number])))


@stored("intervals")
@dataclass(frozen=True, kw_only=True, eq=False)
class Intervals(BlockRewriting):
    cuts: tuple[tuple[float, ...], ...]
    labels: tuple[tuple[str, ...], ...]
    closed_left: bool

    def __post_init__(self) -> None:
        if any(len(labels) != len(cuts) + 1 for cuts, labels in zip(self.cuts, self.labels, strict=True)):
            raise ValueError("an interval has no label")

    @cached_property
    def _table(self) -> Floats:
        return cut_table(self.cuts)

    def schema_after(self, schema: Schema, positions: Rows) -> Schema:
        before = map(schema.attributes.__getitem__, positions.tolist())
        after = [Attribute(a.name, _ORDINAL, labels, a.role) for a, labels in zip(before, self.labels, strict=True)]
        return schema.with_attributes(positions.tolist(), after)

    def rewrite(self, numbers: Rows, block: Array, schema: Schema) -> Array:
        return interval_codes(block, self._table[numbers], self.closed_left)
