"""For steps that need a class of categories."""

from galaxy_gui.core.capabilities import MAX_CLASSES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError
from galaxy_gui.core.i18n import tr


def check_classes(title: str, data: Dataset) -> None:
    target = data.schema.target
    fields = {"title": title, "name": target.name, "limit": MAX_CLASSES}
    if not target.is_categorical:
        raise DataError(tr("{title} needs a class of categories, and “{name}” is not one.", **fields))
    if len(target.labels) > MAX_CLASSES:
        raise LimitError(tr("{title} takes up to {limit} classes, and “{name}” has more.", **fields))
