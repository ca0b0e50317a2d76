"""The history of finished runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from galaxy_gui.core.algorithm import Family

if TYPE_CHECKING:
    from galaxy_gui.api.result import Result


@dataclass(eq=False)
class Run:
    """`title` is the user's own name for it, if any."""

    number: int
    result: "Result"
    seconds: float
    title: str = ""


class Runs:
    def __init__(self) -> None:
        self.all: list[Run] = []
        self._last_number = 0

    def of(self, family: Family) -> list[Run]:
        return [run for run in self.all if run.result.algorithm.family is family]

    def add(self, result: "Result", seconds: float, title: str = "") -> Run:
        self._last_number += 1
        self.all.append(Run(self._last_number, result, seconds, title))
        return self.all[-1]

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
        for namesakes in _namesakes(names):
            names |= {run: f"{names[run]} #{run.number}" for run in namesakes}
        return names


def _namesakes(names: dict[Run, str]) -> list[list[Run]]:
    groups: dict[str, list[Run]] = {}
    for run, name in names.items():
        groups.setdefault(name, []).append(run)
    return [group for group in groups.values() if len(group) > 1]
