"""The open data at one moment. Each change makes a new state, so undo is only a step back in a list."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from galaxy_gui import formats
from galaxy_gui.api.data import as_steps, steps_for_two_valued_class
from galaxy_gui.core.data.sparse import parts_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, Stopped
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Role
from galaxy_gui.core.specs.spec_text import quoted
from galaxy_gui.core.steps.preparation import Stage, run_steps


@dataclass(frozen=True, eq=False)
class Origin:
    """Where the data came from, so that it can be read again with other settings: a file, or pasted text."""

    path: Path | None = None
    text: str | None = None
    overrides: Mapping[str, object] = field(default_factory=dict)

    def read(self) -> formats.Reading:
        options: dict[str, Any] = dict(self.overrides)
        if self.path is not None:
            return formats.read(self.path, **options)
        return formats.read_text(self.text or "", "clipboard", **options)


@dataclass(frozen=True, kw_only=True, eq=False)
class DataState:
    """`source` is the data before any step. Samples and made-up data have no `origin` or `reading`."""

    source: Dataset
    origin: Origin | None = None
    reading: formats.Reading | None = None
    sample: str = ""
    stages: tuple[Stage, ...] = ()
    fit_once: bool = False

    @classmethod
    def opened(cls, origin: Origin) -> "DataState":
        reading = origin.read()
        return cls(source=reading.data, origin=origin, reading=reading)

    @property
    def has_file(self) -> bool:
        """Whether the source can be opened again, as pasted or painted data cannot."""
        return bool(self.sample) or (self.origin is not None and self.origin.path is not None)

    @property
    def data(self) -> Dataset:
        """After every step, each fitted on all rows. This is for showing: runs take `source` and `steps`."""
        return self.before(len(self.stages))

    @property
    def steps(self) -> tuple[Filter, ...]:
        return tuple(stage.step for stage in self.stages)

    @property
    def tables(self) -> list[Dataset]:
        """The data before the first step and after each."""
        return [self.source, *(stage.data for stage in self.stages)]

    def before(self, position: int) -> Dataset:
        return self.stages[position - 1].data if position else self.source

    def with_steps(self, steps: tuple[Filter, ...]) -> "DataState":
        """Only the steps from the first changed one on are worked out again."""
        kept = 0
        while kept < min(len(steps), len(self.stages)) and steps[kept] == self.stages[kept].step:
            kept += 1
        return replace(self, stages=self.stages[:kept] + run_steps(steps[kept:], self.before(kept)))

    def with_step(self, step: str | Filter) -> "DataState":
        return self.with_steps(self.steps + as_steps(step))

    def with_class(self, name: str | None) -> "DataState":
        """If it can be, the class is set before the steps, so that they treat it as the class and leave it alone."""
        if name is None:
            return self._with_role(self.data.schema.target.name, Role.INPUT)
        state = self._with_role(name, Role.CLASS)
        # A type that the file or the user has stated is left as it is.
        is_guessed = self.reading is not None and self.reading.settings.header is not None
        is_typed = self.reading is not None and any(pair[0] == name for pair in self.reading.settings.types or ())
        if is_guessed and not is_typed:
            return state.with_steps(state.steps + steps_for_two_valued_class(state.data))
        return state

    def _with_role(self, name: str, role: Role) -> "DataState":
        try:
            early = self._from_source(self.source.with_role(name, role))
            if early.data.schema[name] == replace(self.data.schema[name], role=role):
                return early
        except Stopped:
            raise
        except GalaxyError:
            pass  # The attribute is made by a step, or a step needs the old class.
        notes = [note for note in self.source.notes if not note.asks_for_class]
        answered = self if len(notes) == len(self.source.notes) else self._from_source(self.source.replace(notes=notes))
        return answered.with_step(f"set-role attributes={quoted(name)} role={role.value}")

    def reread(self, overrides: Mapping[str, object]) -> "DataState":
        """With the same steps and class. Steps may name rows by number, so the rows must stay the same."""
        if self.origin is None:
            return self
        if self.steps and not same_values(self.origin.read().data, self.source):
            raise DataError(tr("The file has changed since it was opened, so the steps may not fit. Open it again."))
        fresh = DataState.opened(replace(self.origin, overrides=overrides))
        source, chosen = fresh.source, self.source.schema
        detected = None if self.reading is None else self.reading.data.schema.class_index
        if chosen.class_index not in (None, detected) and chosen.target.name in source.schema:
            source = source.with_role(chosen.target.name, Role.CLASS)
        if self.steps and len(source) != len(self.source):
            raise DataError(
                tr("Read that way, the file has other rows than the steps were made for. Remove the steps first.")
            )
        return replace(fresh, source=source, fit_once=self.fit_once).with_steps(self.steps)

    def _from_source(self, source: Dataset) -> "DataState":
        return replace(self, source=source, stages=()).with_steps(self.steps)


def same_values(one: Dataset, other: Dataset) -> bool:
    """Whatever the attributes' roles."""
    if one is other:
        return True
    described = [[(a.name, a.kind, a.labels, a.scale) for a in data.schema] for data in (one, other)]
    arrays = ([part for each in (*data.held_columns, data.weights) for part in parts_of(each)] for data in (one, other))
    pairs = zip(*arrays, strict=False)
    # As whole numbers, gaps equal each other.
    return described[0] == described[1] and all(
        a is b or np.array_equal(a.view(np.int32), b.view(np.int32)) for a, b in pairs
    )
