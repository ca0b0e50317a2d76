"""The finished runs: adding, renaming and deleting them, and the names that tell them apart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from galaxy_gui.core.algorithm import Family
from galaxy_gui.workspace.history import History
from galaxy_gui.workspace.state import DataState
from galaxy_gui.workspace.work import Run

if TYPE_CHECKING:
    from galaxy_gui.api.result import Result

__all__ = ["Run", "Runs", "data_file", "run_names"]


class Runs:
    """The runs of a history's work. Deleting or changing one can be undone. `restored` numbers a project's own."""

    def __init__(self, history: History) -> None:
        self._history = history
        self.restored = frozenset(run.number for run in self.all)
        self._last_number = max(self.restored, default=0)

    @property
    def all(self) -> list[Run]:
        return list(self._history.work.runs)

    def add(self, result: "Result", seconds: float, state: DataState | None, test_file: Path | None) -> None:
        self._last_number += 1
        run = Run(self._last_number, result, seconds, state=state, test_file=test_file)
        self._history.amend(lambda work: replace(work, runs=(*work.runs, run)))

    def remove(self, runs: Iterable[Run]) -> None:
        gone = set(runs)
        self._edit([run for run in self.all if run not in gone])

    def replace(self, old: Run, new: Run) -> None:
        self._edit([new if run is old else run for run in self.all])

    def names(self, family: Family) -> dict[Run, str]:
        return _family_names(self.all, family)

    def groups(self, family: Family) -> list[dict[Run, str]]:
        """The runs by data set, each named only by what sets it apart there. The latest group and run come first."""
        groups: dict[object, list[Run]] = {}
        for run in reversed(self.all):
            if run.result.algorithm.family is family:
                groups.setdefault((run.result.preparation.shown.name, data_file(run)), []).append(run)
        return [_family_names(runs, family) for runs in groups.values()]

    def _edit(self, runs: list[Run]) -> None:
        if runs != self.all:
            self._history.edit(runs=tuple(runs))


def data_file(run: Run) -> Path | None:
    return None if run.state is None or run.state.origin is None else run.state.origin.path


def run_names(runs: Sequence[Run]) -> dict[Run, str]:
    """A different name for each run, family by family."""
    return _numbered({run: name for family in Family for run, name in _family_names(runs, family).items()})


def _family_names(runs: Sequence[Run], family: Family) -> dict[Run, str]:
    """All different: by the options that differ, then by the data, steps or test that do, then by number."""
    from galaxy_gui.reports.comparison import distinguishing_names

    runs = [run for run in runs if run.result.algorithm.family is family]
    names = dict(zip(runs, distinguishing_names([run.result.algorithm for run in runs]), strict=True))
    for namesakes in _namesakes(names):
        labels = {run: run.result.short_setting() for run in namesakes}
        differing = [key for key in labels[namesakes[0]] if len({label.get(key) for label in labels.values()}) > 1]
        for run in namesakes:
            names[run] = ", ".join([names[run], *filter(None, (labels[run].get(key) for key in differing))])
    names |= {run: run.title for run in runs if run.title}
    return _numbered(names)


def _numbered(names: dict[Run, str]) -> dict[Run, str]:
    return names | {run: f"{names[run]} #{run.number}" for namesakes in _namesakes(names) for run in namesakes}


def _namesakes(names: dict[Run, str]) -> list[list[Run]]:
    groups: dict[str, list[Run]] = {}
    for run, name in names.items():
        groups.setdefault(name, []).append(run)
    return [group for group in groups.values() if len(group) > 1]
