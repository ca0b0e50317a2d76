"""Removing attributes."""

from dataclasses import dataclass

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, NamedAttributes, weka_filter
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Remove(AttributeFilter):
    name = "remove"
    title = mark("Remove attributes")
    summary = mark("Takes attributes out of the data.")
    keywords = ("delete", "drop", "column")
    weka = (weka_filter("unsupervised.attribute.Remove"),)
    needs_choice = True
    positions_reach_class = True
    rank = 60

    attributes: NamedAttributes = ()

    @property
    def effect(self) -> Effect:
        return Effect.FIXED

    def _is_default(self, attribute: Attribute) -> bool:
        # Keeping only named attributes spares the class. Keeping by position does not, as in WEKA.
        return attribute.role is not Role.CLASS or bool(self.positions)

    def check(self, data: Dataset) -> None:
        super().check(data)
        if len(self.chosen(data.schema)) == len(data.schema):
            raise DataError(tr("That would remove every attribute."))

    def fit(self, data: Dataset) -> Transform:
        removed = set(self.chosen(data.schema))
        return KeptColumns(names=tuple(name for name in data.schema.names if name not in removed))


@stored("keeping")
@dataclass(frozen=True, kw_only=True, eq=False)
class KeptColumns(Transform):
    """These columns, in this order."""

    names: tuple[str, ...]

    def apply(self, data: Dataset) -> Dataset:
        return data.only(data.schema.positions(self.names))
