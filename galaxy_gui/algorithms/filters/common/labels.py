"""Going between labels, numbers and typed values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import DataError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind, Pair, Schema

_MOST_SUGGESTED = 2000


def converted(attribute: Attribute, column: Array, wanted: Attribute, grows: bool = False) -> Pair:
    """The column as `wanted`, of the same name, holds it. What does not fit is missing, unless it `grows`."""
    growing = frozenset([wanted.name] if grows else [])
    return matched(Dataset([attribute], [column]), Schema((wanted,)), frozenset(), growing).items()[0]


def as_numbers(texts: Sequence[str], like: Kind | Attribute) -> Array:
    """Numbers, times or dates, with NaN for the texts that are none."""
    wanted = Attribute("", like) if isinstance(like, Kind) else Attribute("", like.kind, notation=like.notation)
    return converted(Attribute("", Kind.TEXT, tuple(texts)), np.arange(len(texts)), wanted)[1]


def check_number(attribute: Attribute, text: str) -> None:
    if np.isnan(as_numbers([text], attribute)[0]):
        fields = {"name": attribute.name, "value": text}
        if attribute.kind is Kind.DATE:
            raise DataError(tr("“{name}” holds dates such as 2024-12-31 18:30, and “{value}” is not one.", **fields))
        raise DataError(tr("“{name}” holds numbers such as 12.5, and “{value}” is not one.", **fields))


def check_labels(attribute: Attribute, labels: Sequence[str]) -> None:
    if not attribute.is_coded:
        raise DataError(tr("“{name}” has no labels: it holds numbers or dates.", name=attribute.name))
    # Free text can have a million labels, which are quicker to scan once than to put in a set.
    known = set(attribute.labels) if len(labels) > 3 else attribute.labels
    for label in labels:
        if label not in known:
            message = tr("“{name}” has no label “{label}”.", name=attribute.name, label=label)
            raise DataError(message + suggestion(label, attribute.labels[:_MOST_SUGGESTED]))


def codes_among(labels: Sequence[str], others: Sequence[str]) -> Array:
    """Each label's position among the others, or -1. One more -1 at the end takes the code of a missing value."""
    positions = {label: code for code, label in enumerate(others)}
    return np.array([*(positions.get(label, MISSING_CODE) for label in labels), MISSING_CODE], np.int32)


def with_label(attribute: Attribute, label: str) -> tuple[Attribute, int]:
    """The attribute with this label added if it is new, and the label's code."""
    if label in attribute.labels:
        return attribute, attribute.labels.index(label)
    return replace(attribute, labels=(*attribute.labels, label)), len(attribute.labels)
