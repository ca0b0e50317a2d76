"""Reading the second table of a join or an append, and taking new rows through such steps."""

import math
from dataclasses import replace
from typing import TypeVar

from galaxy_gui import formats
from galaxy_gui.algorithms.filters.set_type import SetType
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.data.spelling import plain_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.steps.preparation import needed_by, replayed
from galaxy_gui.core.steps.reshaping import FileStep, Reshaping

Step = TypeVar("Step", bound=Filter)


def with_table(step: Step) -> Step:
    """The step, holding the rows of its file if it names one. Nothing else reads that file."""
    if not isinstance(step, FileStep) or step.table is not None or not step.file:
        return step
    reading = formats.read(step.file, layout="table", sheet=step.sheet or None)
    table = reading.data if reading.settings.header is None else _without_guessed_labels(reading.data)
    # Its roles and its class do not matter here, but how its values were read does.
    kept = (note for note in table.notes if (note.fix.reading if note.fix else note.doubt))
    notes = [Note(tr("In “{table}”: {note}", table=table.name, note=note.text), doubt=note.doubt) for note in kept]
    return replace(step, table=table.replace(notes=notes))


def _without_guessed_labels(table: Dataset) -> Dataset:
    """The reader takes a last column of two numbers for a class. Here they are numbers, unless they are 0 and 1."""
    labels = table.schema.target.labels if table.schema.has_classes else ()
    if len(labels) != 2 or set(labels) == {"0", "1"} or any(math.isnan(plain_number(each)) for each in labels):
        return table
    return SetType(attributes=(table.schema.target.name,), type="numeric").fit(table).apply(table)


def reshaped(given: Dataset, reshaping: Reshaping | None, needed: frozenset[str]) -> Dataset:
    """New rows as a table with the `needed` columns. Rows that are such a table already stay as they are."""
    if reshaping is None:
        return given
    raw, made = needed_by(reshaping.transforms, needed), needed.difference(reshaping.source.names)
    is_done = bool(made) and all(map(given.schema.namesake, made))
    if is_done and not (reshaping.keeps_rows and all(map(given.schema.namesake, raw))):
        return given
    return replayed(reshaping.transforms, matched(given, reshaping.source, raw, frozenset(reshaping.open_labels)))
