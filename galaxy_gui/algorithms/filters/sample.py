"""A random part of the rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.draws import draw_any, draw_falling, swap_with
from galaxy_gui.algorithms.filters.common.rows import ChosenRows, Seed, check_added_rows, numpy_random, rows_by_class
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Schema

_WEKA = {"percent": 100.0, "replace": True, "as_weka": True}
_VALUES = {"-S": "seed", "-Z": "percent"}
_SWITCHES = {"-no-replacement": {"replace": False}, "-V": {"invert": True}}


@dataclass(frozen=True, kw_only=True)
class Sample(Filter):
    name = "sample"
    title = mark("Sample rows")
    summary = mark(
        "Keeps a random part of the rows. If it repeats rows or favours a class, test rows stay as they are."
    )
    keywords = ("random", "subset", "resample", "subsample", "bootstrap", "stratified")
    # Both are Resample for short, which means the later one.
    weka = (
        WekaName(
            "weka.filters.supervised.instance.Resample", _WEKA | {"by_class": True}, _VALUES | {"-B": "bias"}, _SWITCHES
        ),
        WekaName("weka.filters.unsupervised.instance.Resample", _WEKA, _VALUES, _SWITCHES),
    )
    rank = 52

    percent: Annotated[
        float,
        Option(
            mark("Percent"), mark("The share of rows to keep."), above=0, maximum=1e6, enabled_when={"rows": (None,)}
        ),
    ] = 50.0
    rows: Annotated[int | None, Option(mark("Rows"), mark("A number of rows, in place of a share."), minimum=1)] = None
    replace: Annotated[bool, Option(mark("With replacement"), mark("A row may be drawn more than once."))] = False
    by_class: Annotated[
        bool, Option(mark("Stratified"), mark("Each class is drawn by itself, and keeps its share."))
    ] = False
    bias: Annotated[
        float,
        Option(
            mark("Bias to equal classes"),
            mark("0 keeps the shares of the classes, and 1 makes them equal."),
            minimum=0,
            maximum=1,
            enabled_when={"by_class": (True,)},
        ),
    ] = 0.0
    invert: Annotated[
        bool,
        Option(
            mark("The other rows"),
            mark("Keep the rows that were not chosen."),
            advanced=True,
            enabled_when={"replace": (False,)},
        ),
    ] = False
    as_weka: Annotated[
        bool,
        Option(mark("As WEKA"), mark("Draws WEKA's rows, in its order, and rounds their number down."), advanced=True),
    ] = False
    seed: Seed = 1

    @property
    def effect(self) -> Effect:
        return Effect.TRAINING if self.replace or (self.by_class and self.bias) else Effect.ROWS

    def sees_class(self, schema: Schema) -> bool:
        return self.by_class

    def check(self, data: Dataset) -> None:
        if self.by_class:
            check_classes(tr(self.title), data)
        if self.replace:
            size = self.rows or int(len(data) * self.percent / 100)
            check_added_rows(data, size - len(data), tr("Draw fewer rows."))
        elif self.percent > 100 and not (self.rows or self.by_class):
            raise DataError(tr("Only a sample with replacement can have more than 100 percent of the rows."))

    def fit(self, data: Dataset) -> Transform:
        if self.by_class and data.schema.has_classes:
            unlabelled, groups = rows_by_class(data)
        else:
            unlabelled, groups = np.arange(0), [np.arange(len(data))] if len(data) else []
        sized = zip(groups, self._sizes(list(map(len, groups))), strict=True)
        parts = self._drawn_as_weka(sized) if self.as_weka else self._drawn(sized)
        # Rows without a class are in no stratum, and stay.
        rows = np.concatenate([*parts, unlabelled[:0] if self.invert and not self.replace else unlabelled])
        return ChosenRows(rows=rows if self.as_weka else np.sort(rows))

    def _sizes(self, counts: list[int]) -> list[int]:
        total, bias = sum(counts), self.bias if self.by_class else 0
        shares = [(1 - bias) * count + bias * total / len(counts) for count in counts]
        if self.as_weka and not self.rows:
            sizes = [int(self.percent / 100 * share) for share in shares]
        else:
            wanted = self.rows or max(math.floor(total * self.percent / 100 + 0.5), 1)
            # Rounding the running total makes the sizes add up.
            sizes = np.diff(np.round(np.cumsum([0, *shares]) / max(total, 1) * min(wanted, 2**53))).astype(int).tolist()
        return sizes if self.replace else list(map(min, sizes, counts))

    def _drawn(self, sized: Iterator[tuple[Rows, int]]) -> Iterator[Rows]:
        random = numpy_random(self.seed)
        for group, size in sized:
            drawn = random.choice(len(group), size, self.replace, shuffle=False)
            yield np.delete(group, drawn) if self.invert and not self.replace else group[drawn]

    def _drawn_as_weka(self, sized: Iterator[tuple[Rows, int]]) -> Iterator[Rows]:
        state = JavaRandom(self.seed).state
        for group, size in sized:
            drawn, rest = np.empty(size, np.int64), len(group) - size
            if self.replace:
                draw_any(state, len(group), drawn, np.empty((size, 0)))
                yield group[drawn]
            else:
                draw_falling(state, len(group), drawn)
                swap_with(group, drawn)
                yield group[:rest] if self.invert else group[rest:]


@dataclass(frozen=True, kw_only=True)
class Shuffle(Filter):
    name = "shuffle"
    title = mark("Shuffle rows")
    summary = mark("Puts the rows in a random order.")
    keywords = ("random", "order", "permute")
    weka = (WekaName("weka.filters.unsupervised.instance.Randomize", {"seed": 42}, {"-S": "seed"}),)
    rank = 55
    effect = Effect.ROWS

    seed: Seed = 1

    def fit(self, data: Dataset) -> Transform:
        return ChosenRows(rows=JavaRandom(self.seed).shuffled(np.arange(len(data))))
