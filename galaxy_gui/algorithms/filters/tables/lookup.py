"""A fitted join: which rows match, and the table that they make."""

from dataclasses import dataclass, replace

import numpy as np

from galaxy_gui.algorithms.filters.tables.alignment import shared_keys
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Rows, code_totals
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.data.keys import first_rows, values_at
from galaxy_gui.core.data.matching import missing_column
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import joined, tr, tr_n
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import excerpt

_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class Matches:
    """`own` and `theirs` number the keys of the two tables' rows, with -1 for none. `sizes` counts theirs by key."""

    own: Rows
    theirs: Rows
    sizes: Rows

    @property
    def counts(self) -> Rows:
        """How many matches each of the data's rows has."""
        return np.append(self.sizes, 0)[self.own]

    @property
    def unused(self) -> int:
        return len(self.theirs) - int(self.sizes[code_totals(self.own, len(self.sizes)) > 0].sum())


@stored("lookup")
@dataclass(frozen=True, kw_only=True, eq=False)
class Lookup(Transform):
    """`table` has the key `to`, and then the columns that are `added` under these names.

    With `has_count`, the first of those counts the matches. Unless it `copies` rows, it takes the first match.
    """

    on: tuple[str, ...]
    to: tuple[str, ...]
    table: Dataset
    added: tuple[str, ...]
    has_count: bool = False
    copies: bool = False
    drops: bool = False

    def made_from(self, output: str) -> frozenset[str]:
        return frozenset([output]).difference(self.added)

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        own = outputs.difference(self.added)
        return own.union(self.on) if self.copies or own != outputs else own

    def only_for(self, outputs: frozenset[str]) -> "Lookup":
        is_used = self.copies or not outputs.isdisjoint(self.added)
        table = self.table if is_used else self.table.take([])
        wanted = [is_used] * len(set(self.to)) + [name in outputs for name in self.added]
        pairs = []
        for (attribute, column), is_wanted in zip(table.held_items(), wanted, strict=True):
            if not is_wanted:
                is_unseen = attribute.kind is Kind.TEXT or attribute.role is not Role.INPUT or attribute.name in self.to
                attribute = replace(attribute, labels=()) if is_unseen else attribute
                column = missing_column(attribute, len(table))
            pairs.append((attribute, column))
        return replace(self, table=Dataset.of(pairs, name=table.name))

    def matches(self, data: Dataset) -> Matches:
        own, theirs, count = shared_keys(data, self.table, self.on, self.to)
        return Matches(own, theirs, code_totals(theirs, count))

    def _repeats(self, found: Matches) -> Rows:
        return found.counts.clip(0 if self.drops else 1, None if self.copies else 1)

    def rows_after(self, found: Matches) -> int:
        return int(self._repeats(found).sum())

    def apply(self, data: Dataset) -> Dataset:
        # A fold may lack a key that an earlier step chooses.
        has_key = all(name in data.schema for name in self.on)
        found = self.matches(data) if has_key else Matches(np.full(len(data), -1), *np.zeros((2, 0), int))
        notes = self.notes(data, found) if has_key and len(self.table) else []
        if self.copies or self.drops:
            data, rows = self._pairs(data, found)
        else:
            rows = np.append(first_rows(found.theirs, len(found.sizes)), -1)[found.own]
        pairs = data.held_items()
        for position, name in enumerate(self.added, start=len(self.table.schema) - len(self.added)):
            jobs.checkpoint()
            column = values_at(self.table.column(position), rows)
            is_count = self.has_count and name == self.added[0]
            pairs.append(
                (replace(self.table.schema[position], name=name), np.nan_to_num(column) if is_count else column)
            )
        return data.with_columns(pairs).with_notes(*notes)

    def _pairs(self, data: Dataset, found: Matches) -> tuple[Dataset, Rows]:
        """The data's rows, once for each match, and the table's row for each. Copies share a group."""
        repeats = self._repeats(found)
        own = np.repeat(np.arange(len(data)), repeats)
        turn = np.arange(len(own)) - (repeats.cumsum() - repeats)[own]
        by_key = np.argsort(found.theirs, kind="stable")[np.count_nonzero(found.theirs < 0) :]
        starts = np.append(found.sizes.cumsum() - found.sizes, 0)
        rows = np.append(by_key, -1)[np.where(found.counts[own] > 0, starts[found.own[own]] + turn, -1)]
        taken = data.take(own)
        return taken.replace(groups=own) if data.groups is None and turn.any() else taken, rows

    def notes(self, data: Dataset, found: Matches) -> list[Note]:
        counts, name = found.counts, self.table.name
        notes = list[Note]()
        if len(unmatched := np.flatnonzero(counts == 0)):
            text = tr_n(
                "{n} row has no match in “{table}”: {keys}.",
                "{n} rows have no match in “{table}”, such as {keys}.",
                len(unmatched),
                table=name,
                keys=self._examples(data, unmatched),
            )
            notes.append(Note(text, doubt=2 * len(unmatched) > len(data)))
        if several := int((counts > 1).sum()):
            text = tr_n(
                "{n} row has several matches in “{table}”, up to {most:,}.",
                "{n} rows have several matches in “{table}”, up to {most:,}.",
                several,
                table=name,
                most=int(counts.max()),
            )
            then = tr("Tests keep a row's copies together.") if self.copies else tr("The first one is taken.")
            notes.append(Note(joined(" ", [text, then]), doubt=self.copies))
        return [*notes, *self.table.notes]

    def _examples(self, data: Dataset, rows: Rows) -> str:
        some = data.take(rows[:1000])
        cells = ([cell_text(some.schema[name], value) for value in some.column(name).tolist()] for name in self.on)
        keys = dict.fromkeys(map(", ".join, zip(*cells, strict=True)))
        return joined(", ", map(excerpt, list(keys)[:_EXAMPLES]))
