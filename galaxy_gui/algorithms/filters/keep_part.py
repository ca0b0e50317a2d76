"""One part of the rows, as for making a training file and a test file."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.rows import ChosenRows
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.folds import fold_bounds, stratified
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.specs.weka_flags import FlagReader

_FOLD = {"part": ("fold",)}
_INVERT = {"-V": {"invert": True}}
_FOLD_FLAGS: dict[str, str | FlagReader] = {
    "-N": "folds",
    "-F": "fold",
    "-S": lambda text: {"shuffle_seed": int(text) if int(text) > 0 else None},
}


@dataclass(frozen=True, kw_only=True)
class KeepPart(Filter):
    name = "keep-part"
    title = mark("Keep a part of the rows")
    summary = mark("Keeps the rows after the first so many percent, or one fold. Another run can keep the others.")
    keywords = ("split", "holdout", "fold", "percentage", "training", "test")
    weka = (
        WekaName("weka.filters.unsupervised.instance.RemovePercentage", {}, {"-P": "percent"}, _INVERT),
        WekaName("weka.filters.supervised.instance.StratifiedRemoveFolds", {"part": "fold"}, _FOLD_FLAGS, _INVERT),
        WekaName(
            "weka.filters.unsupervised.instance.RemoveFolds", {"part": "fold", "by_class": False}, _FOLD_FLAGS, _INVERT
        ),
    )
    rank = 56
    effect = Effect.ROWS

    part: Annotated[
        Literal["end", "fold"], Option(mark("Part"), mark("The rows at the end, or one of several equal folds."))
    ] = "end"
    percent: Annotated[
        float,
        Option(
            mark("Percent to drop"),
            mark("The share of rows before the part."),
            minimum=0,
            maximum=100,
            enabled_when={"part": ("end",)},
        ),
    ] = 50.0
    folds: Annotated[
        int, Option(mark("Folds"), mark("How many to deal the rows into."), minimum=2, enabled_when=_FOLD)
    ] = 10
    fold: Annotated[int, Option(mark("Fold"), mark("Which one to keep, from 1."), minimum=1, enabled_when=_FOLD)] = 1
    by_class: Annotated[
        bool, Option(mark("Stratified"), mark("Each fold has its share of every class."), enabled_when=_FOLD)
    ] = True
    invert: Annotated[bool, Option(mark("The other rows"), mark("Keep the rows that were not chosen."))] = False
    shuffle_seed: Annotated[
        int | None, Option(mark("Shuffle with seed"), mark("With none, the rows are not shuffled first."))
    ] = None

    def sees_class(self, schema: Schema) -> bool:
        return self.part == "fold" and self.by_class and schema.has_classes

    def check(self, data: Dataset) -> None:
        if self.part == "fold" and self.fold > self.folds:
            raise DataError(tr("There is no fold {fold} among {folds}.", fold=self.fold, folds=self.folds))
        if self.part == "fold" and self.folds > len(data):
            raise DataError(tr("The data has too few rows for {folds} folds.", folds=self.folds))

    def fit(self, data: Dataset) -> Transform:
        order = np.arange(len(data))
        if self.shuffle_seed is not None:
            order = JavaRandom(self.shuffle_seed).shuffled(order)
        if self.sees_class(data.schema):
            order = stratified(order, data.target, self.folds)
        if self.part == "fold":
            part = slice(*fold_bounds(len(data), self.folds)[self.fold - 1 : self.fold + 1])
        else:
            part = slice(math.floor(len(data) * self.percent / 100 + 0.5), None)
        return ChosenRows(rows=np.delete(order, part) if self.invert else order[part])
