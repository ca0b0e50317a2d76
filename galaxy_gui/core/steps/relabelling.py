"""Gives a fold's intervals and clusters the labels that are on screen, so that later steps can name them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.core.data.arrays import Codes
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.filter import Filter, Transform
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.stored import stored


def columns_with_named_labels(before: Schema, after: Schema, later: Iterable[Filter]) -> list[int]:
    """The positions in `after` of the columns that a step gave labels, one of which a later step names."""
    texts = "\0".join(text for step in later for text in _texts(tuple(step.values().values())))
    return [
        position
        for position, made in enumerate(after if texts else ())
        if made.is_categorical
        and (made.name not in before or before[made.name].labels != made.labels)
        and any(label in texts for label in made.labels)
    ]


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, tuple):
        yield from (text for part in value for text in _texts(part))
    elif isinstance(value, str):
        yield value


@stored("relabelling")
@dataclass(frozen=True, kw_only=True, eq=False)
class Relabelling(Transform):
    """Each of `attributes` takes the place of its namesake, whose label i becomes its label `codes[i]`."""

    attributes: tuple[Attribute, ...]
    codes: tuple[Codes, ...]

    def __post_init__(self) -> None:
        for attribute, codes in zip(self.attributes, self.codes, strict=True):
            if ((codes < 0) | (codes >= len(attribute.labels))).any():
                raise ValueError("codes outside the labels")

    def apply(self, data: Dataset) -> Dataset:
        pairs = data.held_items()
        for shown, codes in zip(self.attributes, self.codes, strict=True):
            own, column = data.schema[shown.name], data.column(shown.name)
            # A class may have gained labels that training lacked.
            gained = own.labels[len(codes) :]
            table = np.r_[codes, len(shown.labels) + np.arange(len(gained)), MISSING_CODE]
            pairs[data.schema.index(shown.name)] = replace(own, labels=shown.labels + gained), table[column]
        return data.with_columns(pairs)


def relabelling(fold: Dataset, screen: Dataset) -> Relabelling:
    """`screen` has columns as a step made them on all rows, and `fold` is what it made of a fold's training rows."""
    places = screen.positions_of(fold.row_ids)
    attributes, tables = [], []
    for shown, column in screen.items():
        if shown.name in fold.schema and fold.schema[shown.name].is_categorical:
            theirs = np.where(places < 0, MISSING_CODE, column[places])
            attributes.append(shown)
            tables.append(_counterparts(fold.schema[shown.name], fold.column(shown.name), shown, theirs))
    return Relabelling(attributes=tuple(attributes), codes=tuple(tables))


def _counterparts(own: Attribute, codes: Codes, shown: Attribute, shown_codes: Codes) -> Codes:
    """As many intervals pair off in order. Otherwise a label takes the name that most of its rows have on screen."""
    if own.kind is Kind.ORDINAL and len(own.labels) == len(shown.labels):
        return np.arange(len(own.labels), dtype=np.int32)
    known = (codes >= 0) & (shown_codes >= 0)
    pairs, counts = np.unique(codes[known] * np.int64(len(shown.labels)) + shown_codes[known], return_counts=True)
    owners, names = np.divmod(pairs[np.argsort(counts, kind="stable")], len(shown.labels))
    commonest = dict(zip(owners.tolist(), names.tolist(), strict=True))
    table = [0]
    for code in range(len(own.labels)):
        # A label with no rows joins the one before it.
        table.append(commonest.get(code, table[-1]))
    return np.array(table[1:], np.int32)
