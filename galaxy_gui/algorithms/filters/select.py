"""Keeping the inputs that say most about the class."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.algorithms.filters.remove import KeptColumns
from galaxy_gui.algorithms.statistics.ranking import check_measure, rank
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Schema

_EVALUATORS = {
    "InfoGainAttributeEval": "gain",
    "GainRatioAttributeEval": "gain-ratio",
    "ChiSquaredAttributeEval": "chi-square",
    "CorrelationAttributeEval": "correlation",
}
_ALL = 2**31 - 1


def _evaluator(text: str) -> dict[str, object]:
    name = text.strip().removeprefix("weka.attributeSelection.")
    if name not in _EVALUATORS:
        raise ValueError("not a measure of one attribute")
    return {"measure": _EVALUATORS[name]}


def _ranker(text: str) -> dict[str, object]:
    name, *words = text.split()
    flags = dict(zip(words[::2], words[1::2], strict=True))
    # WEKA writes the lowest double as -T when there is no threshold.
    if name.rpartition(".")[2] != "Ranker" or flags.keys() - {"-N", "-T"} or float(flags.get("-T", -2)) > -1:
        raise ValueError("not a ranking cut by count")
    top = int(flags.get("-N", -1))
    return {"top": _ALL if top < 0 else top}


@dataclass(frozen=True, kw_only=True)
class Select(Filter):
    name = "select"
    title = mark("Keep the best attributes")
    summary = mark("Ranks the inputs by how much each says about the class, and keeps the best, in that order.")
    keywords = ("rank", "feature selection", "information gain", "chi-square", "correlation")
    weka = (WekaName("weka.filters.supervised.attribute.AttributeSelection", values={"-E": _evaluator, "-S": _ranker}),)
    rank = 42

    top: Annotated[int, Option(mark("Keep"), mark("How many inputs to keep."), minimum=1)] = 10
    measure: Annotated[
        Literal["auto", "gain", "gain-ratio", "chi-square", "correlation"],
        Option(mark("Rank by"), mark("Auto is information gain, or correlation if the class is numeric.")),
    ] = "auto"

    @property
    def effect(self) -> Effect:
        return Effect.LEARNED

    def sees_class(self, schema: Schema) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        check_measure(self.measure, data)

    def fit(self, data: Dataset) -> Transform:
        if data.schema.class_index is None:
            return Unchanged()
        best = rank(data, self.measure).names[: self.top]
        schema, kept = data.schema, np.ones(len(data.schema), bool)
        kept[list(schema.inputs)], places = False, np.sort(schema.positions(best))
        kept[places] = True
        # The best go into the places that they leave free, so identifiers and the class stay where they were.
        moved = dict(zip(places.tolist(), best, strict=True))
        return KeptColumns(
            names=tuple(moved.get(place, schema.names[place]) for place in np.flatnonzero(kept).tolist())
        )
