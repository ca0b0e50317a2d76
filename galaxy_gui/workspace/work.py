"""All that the user has made, as one immutable value. Undo, Save and crash recovery each take it whole."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import ref

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.reports.document.composed import Report
from galaxy_gui.workspace.state import DataState, same_values

if TYPE_CHECKING:
    from galaxy_gui.api.compare.comparison import Comparison
    from galaxy_gui.api.result import Result

# Tells one part of the work from another, without keeping its data or model in memory.
Key = tuple[object, ...]


@dataclass(eq=False)
class Run:
    """A finished run. `title` is the user's own name for it. `state` and `test_file` say where its rows came from."""

    number: int
    result: "Result"
    seconds: float
    title: str = ""
    state: DataState | None = None
    test_file: Path | None = None

    def difference_from(self, state: DataState) -> str:
        """A sentence, if the run was not made on this data as it now stands."""
        made = self.result.preparation
        if made.shown.name != state.source.name:
            return tr("This run was made on “{name}”, not on the data that is open now.", name=made.shown.name)
        opened = (
            made.source.attributes
            if made.reshaping is None
            else made.reshaping.source.attributes[: len(state.source.schema)]
        )
        is_prepared_alike = (opened, made.steps) == (state.source.schema.attributes, state.steps)
        if is_prepared_alike and (self.state is None or same_values(self.state.source, state.source)):
            return ""
        return tr("The data, its class or its steps have changed since this run.")


@stored("project-compared-data")
@dataclass(frozen=True, eq=False)
class ComparedData:
    """A data set in a comparison: the rows themselves, or the path of a file."""

    name: str
    source: Dataset | str
    steps: tuple[Filter, ...] = ()


@stored("project-comparison")
@dataclass(frozen=True, eq=False)
class ComparisonRun:
    """A finished comparison, with the data sets and the learners' specs that it was set up with."""

    result: "Comparison"
    data: tuple[ComparedData, ...]
    specs: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Work:
    """`state` is the open data. `set_aside` is data that the user made or changed, and that is not open now.

    `as_opened` is the open data as its file, sample or lesson gave it, which the user did not make.
    """

    state: DataState | None = None
    as_opened: DataState | None = None
    set_aside: tuple[DataState, ...] = ()
    runs: tuple[Run, ...] = ()
    comparisons: tuple[ComparisonRun, ...] = ()
    report: Report = field(default_factory=Report)

    @property
    def states(self) -> tuple[DataState, ...]:
        """The open data comes last."""
        return self.set_aside if self.state is None else (*self.set_aside, self.state)

    @property
    def keys(self) -> list[Key]:
        """One for each part that a project file would hold."""
        made = (*self.runs, *self.comparisons, *filter(None, [self.report]))
        return [*map(_key, self.states), *((ref(part),) for part in made)]

    def unsaved(self, saved: list[Key]) -> list[Key]:
        """The parts that exist nowhere else: neither among the `saved` ones, nor in the file that was opened."""
        elsewhere = saved if self.as_opened is None else [*saved, _key(self.as_opened)]
        return [key for key in self.keys if key not in elsewhere]

    def with_opened(self, state: DataState, saved: list[Key]) -> "Work":
        """The data that was open is set aside if it exists nowhere else."""
        is_only_copy = self.state is not None and _key(self.state) in self.unsaved(saved)
        set_aside = self.states if is_only_copy else self.set_aside
        return replace(self, state=state, as_opened=state if state.has_file else None, set_aside=set_aside)

    def with_reopened(self, state: DataState) -> "Work":
        """Data that was set aside changes places with the open data."""
        others = tuple(other for other in self.states if other is not state)
        return replace(self, state=state, set_aside=others)

    def with_set_aside(self, state: DataState | None, instead_of: DataState | None) -> "Work":
        others = tuple(other for other in self.set_aside if other is not instead_of)
        return replace(self, set_aside=others if state is None else (*others, state))


def _key(state: DataState) -> Key:
    return ref(state.source), state.steps, state.fit_once
