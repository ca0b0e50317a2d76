"""Run all: each result joins the ranking as it comes, under a bar that says what is running and can skip it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from galaxy_gui.api.result import Result
from galaxy_gui.api.run_queue import Outcome, RunQueue
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError, Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import Job
from galaxy_gui.core.learner import Learner
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import ElidedLabel, button, column, panel, row
from galaxy_gui.workspace.state import DataState


@dataclass
class _Batch:
    """One press of Run all. `numbers` are those of the runs that it has made."""

    queue: RunQueue
    state: DataState
    test_file: Path | None
    job: Job = field(default_factory=Job)
    arrivals: SimpleQueue[Outcome] = field(default_factory=SimpleQueue)
    numbers: set[int] = field(default_factory=set)
    left_out: list[Note] = field(default_factory=list)


class LeaderboardBar(QWidget):
    """Afterwards it lists the learners that failed or were skipped, if any were."""

    def __init__(self, tab: LearningTab) -> None:
        super().__init__()
        self._tab, self._session = tab, tab.session
        self._batch: _Batch | None = None
        self.activity, self.notes = ElidedLabel(), NoticeBar()
        self.skip_button = button(tr("Skip"), self.skip, "skip-forward")
        self.skip_button.setToolTip(tr("Give up on the learner that is running, and go on to the next."))
        line = row(self.activity, self.skip_button, grow=self.activity)
        line.setContentsMargins(8, 4, 4, 4)
        self._running = panel(line, "info")
        self._running.hide()
        self.setLayout(column(self._running, self.notes, spacing=0))
        self._session.jobs.changed.connect(self._take_arrivals)
        self._session.opened.connect(self.notes.dismiss)

    def start(self, learners: Sequence[Learner]) -> None:
        tab, state = self._tab, self._session.state
        queue = RunQueue({learner: tab.job(state, learner) for learner in learners})
        batch = _Batch(queue, replace(state, stages=()), tab.test_file)
        self.notes.dismiss()
        tab.turn_to("summary")
        work = partial(_run, queue, self._session.data, batch.arrivals)
        batch.job, self._batch = tab.begin(tr("Running all learners"), work, self._ended).job, batch
        self.activity.setText(tr("Running all learners") + "…")
        self._running.show()

    def skip(self) -> None:
        if self._batch is not None:
            self._batch.queue.skip()

    def _take_arrivals(self) -> None:
        if (batch := self._batch) is None:
            if self._tab.is_running:
                self.notes.dismiss()
            return
        if batch.job.activity:
            self.activity.setText(tr("Running {name}", name=batch.job.activity) + "…")
        runs, run_list, earlier = self._session.runs, self._tab.run_list, set(batch.numbers)
        while not batch.arrivals.empty():
            algorithm, result, seconds = batch.arrivals.get()
            if isinstance(result, Result):
                runs.add(result, seconds, batch.state, batch.test_file)
                batch.numbers.add(runs.all[-1].number)
            else:
                batch.left_out.append(Note(f"{algorithm.name}: {result}"))
        if batch.numbers == earlier:
            return
        chosen = run_list.selected_runs
        # The list would select the newcomers. A run that the user has turned to stays in view.
        with QSignalBlocker(run_list):
            self._session.runs_changed.emit()
            run_list.select(chosen)
        if not earlier or set(chosen) == {run for run in runs.all if run.number in earlier}:
            run_list.select([run for run in runs.all if run.number in batch.numbers])

    def _ended(self) -> None:
        self._take_arrivals()
        if self._batch is not None:
            self.notes.show_notes(self._batch.left_out)
        self._batch = None
        self._running.hide()


def _run(queue: RunQueue, data: Dataset, arrivals: SimpleQueue[Outcome]) -> None:
    outcome = None
    for outcome in queue.run(data):
        arrivals.put(outcome)
    if outcome is None:
        raise GalaxyError(tr("No learner suits this data."))
