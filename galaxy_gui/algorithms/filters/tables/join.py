"""Adding a second table's columns to the rows that have the same key."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import check_growth
from galaxy_gui.algorithms.filters.tables.aggregate import NUMBERS_HELP, Aggregate, NumberStatistics
from galaxy_gui.algorithms.filters.tables.alignment import check_kinds
from galaxy_gui.algorithms.filters.tables.lookup import Lookup
from galaxy_gui.core.data.keys import key_numbers
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset, held_cells
from galaxy_gui.core.errors import DataError, LimitError, Note, suggestion
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.steps.reshaping import FileStep
from galaxy_gui.core.wording import listed, sentences

# A join may make this many times the rows of both tables, or else this many rows.
MAX_GROWTH, ALWAYS_ALLOWED = 10, 100_000


@dataclass(frozen=True, kw_only=True)
class Join(FileStep):
    name = "join"
    title = mark("Join a table")
    summary = mark("Adds the columns of a second table to the rows that have the same key.")
    keywords = ("merge", "lookup", "vlookup", "combine", "match", "second file")
    table_options = ("to", "columns")
    rank = 70

    on: Annotated[
        tuple[str, ...], Option(mark("Key"), mark("Rows match if they agree in all of these."), picks=Picks.ATTRIBUTE)
    ] = ()
    to: Annotated[
        tuple[str, ...],
        Option(mark("Its key"), mark("The key in the second table, if it has other names."), picks=Picks.ATTRIBUTE),
    ] = ()
    matches: Annotated[
        Literal["all", "first", "summary"],
        Option(
            mark("Several matches"),
            mark("Copy the row for each match, take the first match, or count the matches and sum them up."),
        ),
    ] = "all"
    numbers: Annotated[
        NumberStatistics, Option(mark("Numbers"), NUMBERS_HELP, enabled_when={"matches": ("summary",)})
    ] = ("mean",)
    unmatched: Annotated[
        Literal["keep", "drop"],
        Option(mark("No match"), mark("Keep such rows, with missing values (a left join), or drop them (inner).")),
    ] = "keep"
    columns: Annotated[
        tuple[str, ...],
        Option(mark("Columns"), mark("Those to add. With none chosen, all."), advanced=True, picks=Picks.ATTRIBUTE),
    ] = ()

    @cached_property
    def _their_key(self) -> tuple[str, ...]:
        return tuple(self.second.schema.namesake(name) or name for name in self.to or self.on)

    @cached_property
    def _copies_rows(self) -> bool:
        if self.table is None or not self.on or not all(name in self.table.schema for name in self._their_key):
            return False
        return self.matches == "all" and _repeats(self.table, self._their_key)

    @property
    def effect(self) -> Effect:
        return Effect.TABLE if self._copies_rows or self.unmatched == "drop" else Effect.FIXED

    def suggested(self, data: Dataset) -> "Join":
        """Of the names that both tables have, the key is the one with the most values in the second."""
        shared = self._shared(data.schema)
        if self.on or self.to or not shared:
            return self
        counts = [key_numbers([self.second.column(theirs)])[1] for theirs in shared.values()]
        return replace(self, on=(list(shared)[int(np.argmax(counts))],))

    def _shared(self, schema: Schema) -> dict[str, str]:
        return {name: theirs for name in schema.names if (theirs := self.second.schema.namesake(name))}

    def check(self, data: Dataset) -> None:
        table = self.second
        if not self.on:
            shared = list(self._shared(data.schema))
            hint = tr("Both tables have {names}.", names=listed(shared)) if shared else ""
            raise DataError(sentences(tr("{title}: choose the key.", title=tr(self.title)), hint))
        data.schema.positions(self.on)
        if len(self._their_key) != len(self.on):
            raise DataError(tr("The key must have as many attributes in the second table as in the first."))
        for name in (*self._their_key, *self.columns):
            if name not in table.schema:
                message = tr("“{table}” has no attribute named “{name}”.", table=table.name, name=name)
                raise DataError(message + suggestion(name, table.schema.names))
        for own, other in zip(self.on, self._their_key, strict=True):
            check_kinds(data.schema[own], table.schema[other])

    def preview(self, data: Dataset) -> list[Note]:
        lookup = self.fit(data)
        found = lookup.matches(data)
        matching = int(np.count_nonzero(found.counts))
        text = tr("{matching:,} of {rows:,} rows have a match.", matching=matching, rows=len(data))
        rows = lookup.rows_after(found)
        size = tr_n("The result has {n} row.", "The result has {n} rows.", rows)
        notes = [Note(sentences(text, size)), *lookup.notes(data, found)]
        if unused := found.unused:
            text = tr_n(
                "{n} row of “{table}” matches none, and is left out.",
                "{n} rows of “{table}” match none, and are left out.",
                unused,
                table=self.second.name,
            )
            notes.append(Note(text))
        if clashing := [name for name in self._taken if name in data.schema]:
            text = tr("Both tables have {names}.", names=listed(clashing))
            notes.append(Note(sentences(text, tr("The second one's get “_{table}”.", table=self.second.name))))
        return notes

    def may_add(self, names: tuple[str, ...]) -> bool:
        """Whether any of these columns is named after one of the second table's."""
        return any(name == own or name.startswith(f"{own}_") for name in names for own in self._taken)

    @property
    def _taken(self) -> list[str]:
        return [name for name in dict.fromkeys(self.columns or self.second.schema.names) if name not in self._their_key]

    def fit(self, data: Dataset) -> Lookup:
        keys, counted = tuple(dict.fromkeys(self._their_key)), ""
        table = self.second.only(self.second.schema.positions([*keys, *self._taken]))
        table = table.replace(Schema(tuple(_as_added(each, data.schema) for each in table.schema)), weights=None)
        if self.matches == "summary":
            aggregation = Aggregate(by=keys, numbers=self.numbers).fit(table)
            table, counted = aggregation.apply(table), aggregation.counted
        own = table.schema.names[len(keys) :]
        wanted = (f"{name}_{table.name}" if name in data.schema or name == counted else name for name in own)
        lookup = Lookup(
            on=self.on,
            to=self._their_key,
            table=table.replace(notes=self.second.notes),
            added=free_names(wanted, data.schema),
            has_count=bool(counted),
            copies=self._copies_rows,
            drops=self.unmatched == "drop",
        )
        self._check_size(data, lookup)
        return lookup

    def _check_size(self, data: Dataset, lookup: Lookup) -> None:
        rows = lookup.rows_after(lookup.matches(data)) if lookup.copies else len(data)
        advice = tr("Add attributes to the key, or take the first match or a summary of the matches.")
        if rows > max(MAX_GROWTH * (len(data) + len(self.second)), ALWAYS_ALLOWED):
            message = tr(
                "{names} repeats in both tables, so the join would make {rows:,} rows out of {own:,}.",
                names=listed(self.on),
                rows=rows,
                own=len(data),
            )
            raise LimitError(sentences(message, advice))
        copied = held_cells(data, range(len(data.schema))) * rows // max(len(data), 1) if lookup.copies else 0
        check_growth(len(lookup.added), rows, tr("Choose fewer columns."), rows * len(lookup.added) + copied)

    def for_new_rows(self, transform: Transform) -> Transform:
        """Every new row is owed an answer."""
        assert isinstance(transform, Lookup)
        return replace(transform, drops=False)


def _repeats(table: Dataset, key: tuple[str, ...]) -> bool:
    numbers, count = key_numbers([table.column(name) for name in key])
    return count < int(np.count_nonzero(numbers >= 0))


def _as_added(attribute: Attribute, schema: Schema) -> Attribute:
    """A second copy of the class would give it away."""
    is_class = schema.class_index is not None and schema.namesake(attribute.name) == schema.target.name
    if attribute.role is Role.IDENTIFIER:
        # It names none of the data's rows. As text, it stays out of model files.
        return replace(attribute, kind=Kind.TEXT if attribute.is_coded else attribute.kind, role=Role.IGNORED)
    role = Role.INPUT if attribute.role is Role.CLASS else attribute.role
    return replace(attribute, role=Role.IGNORED if is_class else role)
