"""The history of finished runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.i18n import tr
from galaxy_gui.workspace.state import DataState, same_values

if TYPE_CHECKING:
    from galaxy_gui.api.result import Result


@dataclass(eq=False)
class Run:
    """`title` is the user's own name for it, if any. `state` and `test_file` say where its rows came from."""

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
        is_prepared_alike = (made.source, made.steps) == (state.source.schema, state.steps)
        if is_prepared_alike and (self.state is None or same_values(self.state.source, state.source)):
            return ""
        return tr("The data, its class or its steps have changed since this run.")


class Runs:
    def __init__(self) -> None:
        self.all: list[Run] = []
        self.restored: frozenset[int] = frozenset()
        self._last_number = 0

    def of(self, family: Family) -> list[Run]:
        return [run for run in self.all if run.result.algorithm.family is family]

    def add(self, result: "Result", seconds: float, state: DataState, test_file: Path | None) -> None:
        self._last_number += 1
        self.all.append(Run(self._last_number, result, seconds, state=state, test_file=test_file))

    def restore(self, runs: Iterable[Run]) -> None:
        """A project's runs take the place of the present ones."""
        self.all = list(runs)
        self.restored = frozenset(run.number for run in self.all)
        self._last_number = max(self.restored, default=0)

    def remove(self, runs: Iterable[Run]) -> None:
        gone = set(runs)
        self.all = [run for run in self.all if run not in gone]

    def names(self, family: Family) -> dict[Run, str]:
        """All different: by the options that differ, then by the data, steps or test that do, then by number."""
        from galaxy_gui.reports.comparison import distinguishing_names

        runs = self.of(family)
        names = dict(zip(runs, distinguishing_names([run.result.algorithm for run in runs]), strict=True))
        for namesakes in _namesakes(names):
            labels = {run: run.result.short_setting() for run in namesakes}
            differing = [key for key in labels[namesakes[0]] if len({label.get(key) for label in labels.values()}) > 1]
            for run in namesakes:
                names[run] = ", ".join([names[run], *filter(None, (labels[run].get(key) for key in differing))])
        names |= {run: run.title for run in runs if run.title}
        return _numbered(names)

    def all_names(self) -> dict[Run, str]:
        """Family by family."""
        return _numbered({run: name for family in Family for run, name in self.names(family).items()})


def _numbered(names: dict[Run, str]) -> dict[Run, str]:
    return names | {run: f"{names[run]} #{run.number}" for namesakes in _namesakes(names) for run in namesakes}


def _namesakes(names: dict[Run, str]) -> list[list[Run]]:
    groups: dict[str, list[Run]] = {}
    for run, name in names.items():
        groups.setdefault(name, []).append(run)
    return [group for group in groups.values() if len(group) > 1]
