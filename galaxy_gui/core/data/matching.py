"""Reading new rows with the columns and labels that a model was trained on."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, code_totals, numbered
from galaxy_gui.core.data.cells import date_texts, exact_numbers
from galaxy_gui.core.data.notation import as_in_training
from galaxy_gui.core.data.sparse import Values, values_in, with_values_of
from galaxy_gui.core.data.spelling import label_positions, plain_number
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.wording import listed, sentences


def matched(data: Dataset, schema: Schema, needed: frozenset[str], growing: frozenset[str] = frozenset()) -> Dataset:
    """`data` with the columns of `schema`, by name, and its labels, by text.

    Columns that are absent and not `needed` come out missing, as do unseen labels, except that the
    `growing` attributes take them on. The rows get negative ids, so edits to training rows pass them by.
    """
    sources = _sources(schema, data.schema)
    absent = [name for name in schema.names if name in needed and sources[name] < 0]
    if absent:
        message = tr_n(
            "The model needs the column {names}, which “{data}” does not have.",
            "The model needs the columns {names}, which “{data}” does not have.",
            len(absent),
            names=listed(absent),
            data=data.name,
        )
        raise DataError(sentences(message, _class_hint(schema, absent, sources, needed)))
    pairs, notes = list[tuple[Attribute, Values]](), list[Note]()
    for attribute in schema:
        jobs.checkpoint()
        source = sources[attribute.name]
        if source < 0 or (attribute.name not in needed and _clash(data.schema[source], attribute)):
            pairs.append((attribute, missing_column(attribute, len(data))))
            continue
        held = data.held(source)
        given, column, remarks = as_in_training(data.schema[source], values_in(held), attribute)
        attribute, values, lost = _converted(given, column, attribute, attribute.name in growing)
        notes += remarks if attribute.name in needed else ()
        pairs.append((attribute, with_values_of(held, values)))
        if lost and attribute.name in needed:
            notes.append(_loss_note(attribute, lost, bool(np.isnan(values).all())))
    row_ids = -1 - np.arange(len(data))
    return Dataset.of(pairs, name=data.name, weights=data.given_weights, row_ids=row_ids, notes=notes)


def row_number(row_id: int) -> int:
    """A row's place in its file, counted from 1, whether or not `matched` gave it its id."""
    return row_id + 1 if row_id >= 0 else -row_id


def _class_hint(schema: Schema, absent: list[str], sources: dict[str, int], needed: frozenset[str]) -> str:
    """Rows that lack one input, yet have the model's class, suggest that it was trained for the wrong column."""
    if len(absent) > 1 or schema.class_index is None or schema.target.name in needed or sources[schema.target.name] < 0:
        return ""
    return tr(
        "“{name}” may be the class, but this model predicts “{target}”. If so, train it again with that class.",
        name=absent[0],
        target=schema.target.name,
    )


def _sources(wanted: Schema, given: Schema) -> dict[str, int]:
    """Each wanted column's position among the given ones, or -1."""
    alike = {wanted.namesake(name): position for position, name in enumerate(given.names)}
    return {name: given.index(name) if name in given else alike.get(name, -1) for name in wanted.names}


def _clash(source: Attribute, wanted: Attribute) -> bool:
    return {source.kind, wanted.kind} == {Kind.NUMERIC, Kind.DATE}


def missing_column(attribute: Attribute, rows: int) -> Array:
    return np.full(rows, MISSING_CODE if attribute.is_coded else np.nan)


def _converted(source: Attribute, column: Array, wanted: Attribute, grows: bool) -> tuple[Attribute, Array, list[str]]:
    """The attribute, its column, and the texts in use that had to count as missing."""
    if not source.is_coded and not wanted.is_coded:
        if _clash(source, wanted) and not np.isnan(column).all():
            raise DataError(tr("“{name}” holds dates in one data set and numbers in the other.", name=wanted.name))
        return wanted, column, []
    texts, codes = _as_labels(source, column)
    if wanted.kind is Kind.TEXT:
        return replace(wanted, labels=texts), codes, []
    in_use = code_totals(codes, len(texts)) > 0
    table: Array
    if wanted.is_coded:
        table = np.array([*label_positions(texts, wanted.labels), MISSING_CODE])
        lost = np.flatnonzero(in_use & (table[:-1] < 0))
    else:
        read = _date if wanted.kind is Kind.DATE else partial(_seconds, wanted) if wanted.is_time else plain_number
        table = np.array([*map(read, texts), np.nan])
        lost = np.flatnonzero(in_use & np.isnan(table[:-1]))
    lost_texts = [texts[code] for code in lost]
    if grows and wanted.is_coded:
        table[lost] = len(wanted.labels) + np.arange(len(lost))
        return replace(wanted, labels=(*wanted.labels, *lost_texts)), table[codes], []
    return wanted, table[codes], lost_texts


def _as_labels(attribute: Attribute, column: Array) -> tuple[tuple[str, ...], Array]:
    if attribute.is_coded:
        return attribute.labels, column
    distinct, codes = numbered(column)
    return tuple((date_texts if attribute.kind is Kind.DATE else exact_numbers)(distinct)), codes


def _seconds(wanted: Attribute, text: str) -> float:
    """Of a time such as 9:58:11, or of a plain number. 8:30 means what it meant in the column's file."""
    if not (clock := re.fullmatch(r"\s*(-?)(\d+):([0-5]\d(?::[0-5]\d)?(?:\.\d+)?)\s*", text)):
        return plain_number(text)
    parts = [float(clock[2]), *map(float, clock[3].split(":"))]
    is_short = len(parts) == 2 and wanted.notation is not None and wanted.notation.unit == "m:ss"
    return (-1 if clock[1] else 1) * float(np.dot(parts, (3600, 60, 1)[is_short:][: len(parts)]))


def _date(text: str) -> float:
    try:
        return float((np.datetime64(text, "us") - np.datetime64(0, "us")) / np.timedelta64(1, "s"))
    except ValueError:
        return math.nan


def _loss_note(attribute: Attribute, lost: list[str], nothing_left: bool) -> Note:
    fields = {"name": attribute.name, "values": listed(lost)}
    if attribute.is_coded:
        return Note(tr("“{name}” has labels that the model never saw, which count as missing: {values}.", **fields))
    if nothing_left:
        raise DataError(tr("The model needs numbers or dates in “{name}”, which holds {values}.", **fields))
    return Note(
        tr("“{name}” has values that cannot be read as in training, which count as missing: {values}.", **fields)
    )
