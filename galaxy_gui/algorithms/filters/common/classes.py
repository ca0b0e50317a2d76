"""For steps that need a class of categories."""

from abc import ABC
from dataclasses import dataclass

from galaxy_gui.core.capabilities import MAX_CLASSES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Schema


def check_classes(title: str, data: Dataset) -> None:
    target = data.schema.target
    fields = {"title": title, "name": target.name, "limit": MAX_CLASSES}
    if not target.is_categorical:
        raise DataError(tr("{title} needs a class of categories, and “{name}” is not one.", **fields))
    if len(target.labels) > MAX_CLASSES:
        raise LimitError(tr("{title} takes up to {limit} classes, and “{name}” has more.", **fields))


@dataclass(frozen=True, kw_only=True)
class Balancing(Filter, ABC):
    """The base of the steps that change the sizes of the classes in the training rows."""

    effect = Effect.TRAINING

    def sees_class(self, schema: Schema) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        check_classes(tr(self.title), data)
