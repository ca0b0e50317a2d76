"""Joining or renaming labels."""

from dataclasses import dataclass, replace
from typing import Annotated

from galaxy_gui.algorithms.filters.common.choosing import OneCategorical, named_attribute
from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.algorithms.filters.common.labels import check_labels, codes_among
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Pair
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class MergeLabels(Filter):
    name = "merge-labels"
    title = mark("Merge labels")
    summary = mark("Joins several labels into one, or renames a label.")
    keywords = ("recode", "join", "rename", "values")
    rank = 65
    effect = Effect.FIXED

    attribute: OneCategorical = ""
    labels: Annotated[tuple[str, ...], Option(mark("Labels"), mark("The labels to replace."))] = ()
    into: Annotated[str, Option(mark("New label"), mark("If empty, their names joined by a plus."))] = ""

    def check(self, data: Dataset) -> None:
        check_labels(named_attribute(self, self.attribute, data), self.labels)
        if not self.labels:
            raise DataError(tr("Choose the labels of “{name}” to merge.", name=self.attribute))

    def fit(self, data: Dataset) -> Transform:
        names = tuple(a.name for a in data.schema if a.name == self.attribute and a.is_coded)
        return LabelMerge(names=names, merged=self.labels, into=self.into or "+".join(self.labels))


@stored("label-merge")
@dataclass(frozen=True, kw_only=True, eq=False)
class LabelMerge(Rewriting):
    merged: tuple[str, ...]
    into: str

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        merged = set(self.merged)
        texts = [self.into if label in merged else label for label in attribute.labels]
        labels = tuple(dict.fromkeys(texts))
        return replace(attribute, labels=labels), codes_among(texts, labels)[column]
