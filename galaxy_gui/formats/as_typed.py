"""A file's columns as its author typed them, to hand back beside a model's answers."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.sparse import Values, dense
from galaxy_gui.core.data.spelling import plain_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Attribute, Kind, Notation, Pair, Schema
from galaxy_gui.formats import arrow
from galaxy_gui.formats.grid.cells import Grid, encoded
from galaxy_gui.formats.grid.numbers import NO_NUMBER
from galaxy_gui.formats.lines import LabelSpelling, date_texts, date_unit, number_texts
from galaxy_gui.formats.settings import Reading

if TYPE_CHECKING:
    import pandas as pd

_AS_TYPED = Notation(is_as_typed=True)
# No leading zero, and no more whole digits than a float holds.
_PLAIN_NUMBER = "[-+]?(?:(?:0|[1-9][0-9]{0,14})(?:[MARK][0-9]*)?|[MARK][0-9]+)(?:[eE][-+]?[0-9]{1,2})?"


def as_typed(reading: Reading, like: Schema) -> Dataset:
    """The data with nothing respelled, rescaled or made missing. `reading` was made with `like`.

    A column keeps its type if writing it gives its cells back. Any other becomes text.
    """
    pairs: list[tuple[Attribute, Values]] = []
    for attribute, values in reading.data.held_items():
        checkpoint()
        original = reading.originals.get(attribute.name, (attribute, values))
        if callable(original):
            is_wanted = attribute.kind is Kind.NUMERIC and like.namesake(attribute.name) is not None
            pairs.append(_from_cells(original(), attribute, dense(values), is_wanted))
        else:
            pairs.append((replace(original[0], role=attribute.role, notation=_AS_TYPED), original[1]))
    return reading.data.with_columns(pairs)


def _from_cells(column: Grid, attribute: Attribute, values: Array, is_wanted_as_numbers: bool) -> Pair:
    if not len(column) or _spelled(attribute, values).equals(arrow.whole(column.column(0))):
        return replace(attribute, notation=_AS_TYPED), values
    texts, (codes,) = encoded(column)
    notation = _AS_TYPED
    if is_wanted_as_numbers:
        mark = (attribute.notation and attribute.notation.decimal) or "."
        pattern = "|".join([_PLAIN_NUMBER.replace("MARK", mark), *map(re.escape, NO_NUMBER)])
        if arrow.as_numpy(pc.match_substring_regex(texts, f"^(?:{pattern})$")).all():
            notation = replace(notation, decimal=mark)
    kind = Kind.NOMINAL if attribute.is_categorical else Kind.TEXT
    return Attribute(attribute.name, kind, tuple(arrow.as_list(texts)), attribute.role, notation=notation), codes


def _spelled(attribute: Attribute, values: Array) -> pa.Array:
    if attribute.is_coded:
        return LabelSpelling([attribute.labels])(values[np.newaxis]) if attribute.labels else pa.nulls(len(values))
    return date_texts(values, date_unit(values)) if attribute.kind is Kind.DATE else number_texts(values)


def is_as_typed(attribute: Attribute) -> bool:
    return attribute.notation is not None and attribute.notation.is_as_typed


def holds_integers(attribute: Attribute, values: Array) -> bool:
    """Whether it was typed as whole numbers, which a format with types must not turn into 5000.0."""
    is_plain = attribute.kind is Kind.NUMERIC and attribute.notation == _AS_TYPED
    return is_plain and not np.any((values > np.floor(values)) | (np.abs(values) >= 2**53))


def as_frame(data: Dataset) -> "pd.DataFrame":
    """With plain numbers as numbers, and whole ones as integers."""
    frame = (data := with_numbers(data)).to_pandas()
    whole = ((attribute.name, values) for attribute, values in data.items() if holds_integers(attribute, values))
    types = {name: "Int64" if np.isnan(values).any() else "int64" for name, values in whole}
    return frame.astype(types) if types else frame


def with_numbers(data: Dataset) -> Dataset:
    """For a format that has types: plain numbers that were kept as typed, such as 1.50, are numbers again."""
    if not any(map(_holds_numbers, data.schema)):
        return data
    pairs = data.held_items()
    return data.with_columns(_as_numbers(a, dense(values)) if _holds_numbers(a) else (a, values) for a, values in pairs)


def _holds_numbers(attribute: Attribute) -> bool:
    return attribute.is_coded and is_as_typed(attribute) and attribute.notation != _AS_TYPED


def _as_numbers(attribute: Attribute, codes: Array) -> Pair:
    numbers = np.array([*(plain_number(label.replace(",", ".")) for label in attribute.labels), np.nan])
    return Attribute(attribute.name, role=attribute.role, notation=attribute.notation), numbers[codes]
