"""Adding a second table's rows below the data's."""

from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import check_growth
from galaxy_gui.algorithms.filters.common.labels import converted
from galaxy_gui.algorithms.filters.tables.alignment import check_kinds, in_date_order_of
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.data.matching import missing_column
from galaxy_gui.core.data.notation import as_in_training
from galaxy_gui.core.data.sparse import SparseColumn, Values, dense, sparse_form
from galaxy_gui.core.dataset import Dataset, held_cells, is_missing
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role, Schema
from galaxy_gui.core.steps.reshaping import FileStep
from galaxy_gui.core.wording import excerpt, listed, sentences


@dataclass(frozen=True, kw_only=True)
class Append(FileStep):
    name = "append"
    title = mark("Append a table")
    summary = mark("Adds the rows of a second table below these. Columns are matched by name.")
    keywords = ("concatenate", "stack", "union", "combine", "add rows", "second file")
    rank = 71

    def check(self, data: Dataset) -> None:
        table = self.second
        if not (shared := _shared(data.schema, table.schema)):
            raise DataError(tr("“{table}” has none of the data's attributes.", table=table.name))
        for own, other in shared.items():
            check_kinds(data.schema[own], table.schema[other])

    def preview(self, data: Dataset) -> list[Note]:
        made = self.fit(data)
        added = tr_n("{n} row is added.", "{n} rows are added.", len(self.second))
        size = tr_n("The result has {n} row.", "The result has {n} rows.", len(data) + len(self.second))
        return [Note(sentences(added, size)), *made.rows.notes]

    def fit(self, data: Dataset) -> "Appending":
        table, schema = self.second, data.schema
        shared = _shared(schema, table.schema)
        extra = [each for each in table.schema if each.name not in set(shared.values())]
        cells = sum(held_cells(each, range(len(each.schema))) for each in (data, table))
        cells += len(extra) * len(data) + (len(schema) - len(shared)) * len(table)
        check_growth(len(schema) + len(extra), len(data) + len(table), tr("Choose fewer columns."), cells)
        pairs: list[tuple[Attribute, Values]] = []
        for own in schema:
            jobs.checkpoint()
            other = shared.get(own.name)
            column = missing_column(own, len(table)) if other is None else table.column(other)
            attribute, column = (own, column) if other is None else _as_own(own, table.schema[other], column)
            pairs.append((attribute, sparse_form(column) if data.is_sparse[schema.index(own.name)] else column))
        pairs += [(replace(a, role=Role.INPUT) if a.role is Role.CLASS else a, table.held(a.name)) for a in extra]
        notes = list[Note]()
        if lacking := [name for name in schema.names if name not in shared]:
            text = tr("“{table}” lacks {names}, so its rows have gaps there.", table=table.name, names=listed(lacking))
            notes.append(Note(text, doubt=True))
        if extra:
            names = listed([each.name for each in extra])
            text = tr("Only “{table}” has {names}, so the other rows have gaps there.", table=table.name, names=names)
            notes.append(Note(text, doubt=True))
        return Appending(rows=Dataset.of(pairs, weights=table.given_weights, notes=[*notes, *table.notes]))

    def for_new_rows(self, transform: Transform) -> None:
        return None


def _shared(schema: Schema, other: Schema) -> dict[str, str]:
    """Each attribute's name in the other table, if it is there."""
    alike = {own: name for name in other.names if (own := schema.namesake(name))}
    return alike | {name: name for name in schema.names if name in other}


def _as_own(own: Attribute, other: Attribute, column: Array) -> Pair:
    """The other table's column as the data holds it, with any new labels. No value may be lost."""
    other, column, _ = as_in_training(other, in_date_order_of(own, other, column), own)
    other = replace(other, name=own.name, notation=own.notation)
    if own.kind is Kind.TEXT:
        other, column = converted(other, column, own)
        codes = {label: code for code, label in enumerate(own.labels)}
        table = np.array([*(codes.setdefault(label, len(codes)) for label in other.labels), -1], np.int32)
        return replace(own, labels=tuple(codes)), table[column]
    try:
        attribute, values = converted(other, column, own, grows=True)
    except DataError:
        attribute, values = own, missing_column(own, len(column))
    if len(lost := np.flatnonzero(is_missing(values) & ~is_missing(column))):
        message = tr(
            "“{name}” is {kind} here, but the second table has {value} in it. Make it nominal first, or mend the file.",
            name=own.name,
            kind=tr(own.kind),
            value=excerpt(cell_text(other, column[lost[0]])),
        )
        raise DataError(message)
    return attribute, values


@dataclass(frozen=True, kw_only=True, eq=False)
class Appending(Transform):
    """`rows` has the attributes of the result: first the data's own, with any new labels."""

    rows: Dataset

    def apply(self, data: Dataset) -> Dataset:
        rows, columns = self.rows, []
        for position, attribute in enumerate(rows.schema):
            jobs.checkpoint()
            own = data.held(position) if position < len(data.schema) else missing_column(attribute, len(data))
            column = np.concatenate([dense(own), rows.column(position)])
            columns.append(sparse_form(column, own.fill) if isinstance(own, SparseColumn) else column)
        alone = 1 + np.arange(len(rows))
        return Dataset(
            rows.schema,
            columns,
            name=data.name,
            weights=np.append(data.weights, rows.weights) if data.is_weighted or rows.is_weighted else None,
            groups=None if data.groups is None else np.append(data.groups, data.groups.max(initial=0) + alone),
            notes=data.notes + rows.notes,
        )
