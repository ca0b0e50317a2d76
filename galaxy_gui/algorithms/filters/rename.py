"""Renaming an attribute."""

from dataclasses import dataclass, replace
from typing import Annotated

from galaxy_gui.algorithms.filters.common.choosing import OneAttribute, named_attribute
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Rename(Filter):
    name = "rename"
    title = mark("Rename")
    summary = mark("Gives an attribute another name.")
    rank = 61
    effect = Effect.FIXED

    attribute: OneAttribute = ""
    to: Annotated[str, Option(mark("New name"), mark("No other attribute may have it."))] = ""

    def check(self, data: Dataset) -> None:
        named_attribute(self, self.attribute, data)
        if not self.to.strip() or self.to == self.attribute:
            raise DataError(tr("Give “{name}” a new name.", name=self.attribute))
        if self.to in data.schema:
            raise DataError(tr("There is already an attribute named “{name}”.", name=self.to))

    def fit(self, data: Dataset) -> Transform:
        if self.attribute not in data.schema:
            return Unchanged()
        # A fold may have kept a column of that name which all the rows together did not.
        displaced = {self.to: free_names([self.to], data.schema)[0]} if self.to in data.schema else {}
        return Renaming(new_names={self.attribute: self.to} | displaced)


@stored("renaming")
@dataclass(frozen=True, kw_only=True, eq=False)
class Renaming(Transform):
    new_names: dict[str, str]

    def apply(self, data: Dataset) -> Dataset:
        new = self.new_names
        return data.replace(Schema(tuple(replace(a, name=new[a.name]) if a.name in new else a for a in data.schema)))

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        old_names = {new: old for old, new in self.new_names.items()}
        return frozenset(old_names.get(output, output) for output in outputs)
