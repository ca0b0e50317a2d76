"""Time every job on every shape by all three routes, and rank the gaps."""

import argparse
import math
import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from benchmarks import driving
from benchmarks.survey import peers, timing
from benchmarks.survey.analyses import all_jobs
from benchmarks.survey.growth import print_growth
from benchmarks.survey.jobs import Routes, clear_window
from benchmarks.survey.tables import SHAPES, table_for
from galaxy_gui.api.warming import warm_kernels
from galaxy_gui.core.errors import GalaxyError

_LISTED = 15
_LONGEST_PAUSE = 0.1


@dataclass
class Cell:
    job: str
    shape: str
    api: float
    peer: float | None = None
    command: float | None = None
    window: float | None = None
    pause: float | None = None

    def row(self) -> str:
        figures = " | ".join(map(_seconds, (self.api, self.command, self.window, self.pause)))
        return f"| {self.job} | {self.shape} | {figures} | {self._against()} |"

    def _against(self) -> str:
        if self.peer is None:
            return "" if self.api == math.inf else f"{self.api / timing.one_pass(table_for('', self.shape)):.0f} passes"
        ratio = f"**{self.peer / self.api:.1f}x** " if math.isfinite(self.peer + self.api) else ""
        return f"{ratio}{peers.peer_name(self.job)} ({_seconds(self.peer)})"

    @property
    def seconds_to_gain(self) -> float:
        """What twice the peer's speed would save, or all of the time where there is no peer."""
        return self.api - (self.peer or 0) / 2 if self.peer != math.inf else 0


def _seconds(value: float | None) -> str:
    return "" if value is None else "stopped" if value == math.inf else f"{value:.3g}"


def _measured(job: str, shape: str, routes: Routes, rivals: timing.PeerProcess, given: argparse.Namespace) -> Cell:
    if timing.by_api(routes.earlier, given.patience) == math.inf:
        return Cell(job, shape, math.inf)
    cell = Cell(job, shape, timing.best(lambda: timing.by_api(routes.api, given.patience)))
    if peers.peer_name(job) and "peer" in given.routes:
        cell.peer = rivals.seconds(job, shape, given.patience)
    if cell.api < math.inf and "command" in given.routes and (words := routes.command()):
        cell.command = timing.by_command(words)
    if cell.api < math.inf and "window" in given.routes and (acts := routes.window()):
        cell.window, cell.pause = timing.by_window(acts)
        clear_window()
    return cell


def _print_worst(title: str, cells: list[Cell], key: Callable[[Cell], float]) -> None:
    print(f"\n{title}\n\n{_HEADER}")
    for cell in sorted(cells, key=key, reverse=True)[:_LISTED]:
        print(cell.row())


_HEADER = "| Job | Shape | API | Command | Window | Longest pause | Times faster than |\n" + "|---" * 7 + "|"


def main() -> None:
    parser = argparse.ArgumentParser(prog="survey", description=__doc__)
    parser.add_argument("--jobs", default="", help="a pattern that the job's name must match")
    parser.add_argument("--shapes", default="", help="the same for the shape's")
    parser.add_argument("--routes", default="peer,command,window", help="what to time besides the API")
    parser.add_argument("--patience", type=float, default=5, help="the seconds after which a job is stopped")
    parser.add_argument("--growth", action="store_true", help="time 100,000 rows against a million instead")
    parser.add_argument("--busy", action="store_true", help="count this process's processor time, on a busy machine")
    given, cells = parser.parse_args(), []
    if given.busy:
        timing.clock, driving.clock = time.process_time, time.thread_time
    warm_kernels()
    if given.growth:
        print_growth(given.jobs, given.patience)
        return
    print(_HEADER)
    with closing(timing.PeerProcess()) as rivals:
        for shape in filter(re.compile(given.shapes).search, SHAPES):
            for job, routes_on in all_jobs():
                if re.search(given.jobs, job):
                    try:
                        cells.append(_measured(job, shape, routes_on(shape), rivals, given))
                        print(cells[-1].row(), flush=True)
                    except GalaxyError as refusal:
                        print(f"| {job} | {shape} | refused: {refusal} | | | | |", flush=True)
    _print_worst("The most seconds to gain", cells, lambda cell: cell.seconds_to_gain)
    paused = [cell for cell in cells if (cell.pause or 0) > _LONGEST_PAUSE]
    _print_worst(f"Pauses over {_LONGEST_PAUSE} s: {len(paused)}", paused, lambda cell: cell.pause or 0)


if __name__ == "__main__":
    main()
