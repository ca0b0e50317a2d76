"""A data set's rows as a table that makes each cell's text on demand."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.i18n import mark_as, tr
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.views import Column, OnDemand, RowsView, TableView
from galaxy_gui.reports.data.summary import kind_text, role_text

# The columns that Galaxy adds keep these English words as data. Only what is shown is translated.
_ANSWERS = {
    word: word
    for word in (
        mark_as("answers", "predicted"),
        mark_as("answers", "outcome"),
        mark_as("answers", "right"),
        mark_as("answers", "wrong"),
        mark_as("answers", "residual"),
        mark_as("answers", "fold"),
        mark_as("answers", "cluster"),
    )
}


def column_order(view: RowsView) -> list[int]:
    """Answers come first, after the identifiers and the class that they are read against."""
    schema = view.data.schema
    own = range(len(schema) - view.added)
    if not view.added:
        return list(own)
    leading = [index for role in (Role.IDENTIFIER, Role.CLASS) for index in own if schema[index].role is role]
    return [*leading, *range(len(own), len(schema)), *(index for index in own if index not in leading)]


def rows_table(view: RowsView) -> TableView:
    data, order = view.data, column_order(view)

    @cache
    def column(place: int) -> Column:
        if place == len(order):
            return Column(tr("Row weight"), data.weights)
        index = order[place]
        return _column(data.schema[index], data.column(index), index >= len(order) - view.added)

    columns = OnDemand(len(order) + data.is_weighted, column)
    return TableView(key=view.key, title=view.title, caption=view.caption, columns=columns, row_ids=data.row_ids)


def _column(attribute: Attribute, values: Array, is_answer: bool) -> Column:
    is_number, heading = attribute.kind is Kind.NUMERIC, attribute.name
    if is_answer and heading in _ANSWERS:
        heading = tr(_ANSWERS[heading])
        if attribute.name == "outcome":
            attribute = replace(attribute, labels=tuple(tr(_ANSWERS[label]) for label in attribute.labels))

    answers = Column(heading, values)

    def describe(row: int) -> str:
        if is_number and is_answer and not np.isnan(values[row]):
            return answers.text(row)
        return cell_text(attribute, values[row])

    return Column(
        heading,
        values,
        help=kind_text(attribute) if is_answer else f"{kind_text(attribute)}, {role_text(attribute)}",
        describe=describe,
        sort_keys=partial(_label_ranks, attribute, values) if attribute.is_coded else None,
        is_text=attribute.is_coded,
    )


def _label_ranks(attribute: Attribute, codes: Array) -> Array:
    """Categories sort in their declared order and text by the alphabet. Missing values go last."""
    ranks = np.arange(len(attribute.labels), dtype=float)
    if attribute.kind is Kind.TEXT:
        import pyarrow as pa
        import pyarrow.compute as pc

        ranks = pc.rank(pc.utf8_lower(pa.array(attribute.labels, pa.large_string()))).to_numpy()
    return np.append(ranks, np.nan)[codes]


def sorted_rows(column: Column, descending: bool) -> Array:
    """Ties keep their order, and undefined values go last either way."""
    keys = column.sort_keys() if column.sort_keys else np.asarray(column.values)
    if keys.dtype.kind not in "biuf":
        is_words = any(isinstance(value, str) for value in keys[:100])
        keys = np.unique(np.char.lower(keys.astype(str)), return_inverse=True)[1] if is_words else keys
    numbers = keys.astype(np.float64)
    return np.argsort(-numbers if descending else numbers, kind="stable")


def in_order(view: TableView | RowsView, order: Array) -> TableView | RowsView:
    """These rows alone, in this order, to be read."""
    if isinstance(view, RowsView):
        return replace(view, data=view.data.take(order))

    def column(place: int) -> Column:
        whole = view.columns[place]
        return Column(whole.heading, order, describe=lambda row: whole.text(order[row]), is_text=whole.reads_from_left)

    emphasised = tuple(np.flatnonzero(np.isin(order, view.emphasised)).tolist())
    columns = OnDemand(len(view.columns), column)
    return TableView(key=view.key, title=view.title, caption=view.caption, columns=columns, emphasised=emphasised)


def matching_rows(view: TableView, text: str) -> Array:
    if view.search is not None:
        return view.search(text)
    wanted, found = text.casefold(), []
    for row in range(len(view)):
        jobs.checkpoint()
        if any(wanted in column.text(row).casefold() for column in view.columns):
            found.append(row)
    return np.array(found, np.int64)
