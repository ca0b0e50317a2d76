"""A form, Start, the run history and the selected run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, Self

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from galaxy_gui import registry
from galaxy_gui.api.result import Result
from galaxy_gui.api.run_queue import Outcome, attempt
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import Fix, GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Page
from galaxy_gui.gui.forms.algorithm_editor import AlgorithmEditor
from galaxy_gui.gui.jobs import BackgroundTask, LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.learning.result_pane import ResultPane
from galaxy_gui.gui.tabs.learning.run_list import RunList
from galaxy_gui.gui.tabs.tab import Tab
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.pages_widget import CustomPage
from galaxy_gui.gui.widgets.notice import ActionableError, NoticeBar
from galaxy_gui.gui.widgets.parts import button, card, column, row, splitter
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState

_SIDE_WIDTH = 290


class LearningTab(Tab):
    """A subclass names its family and first algorithm, and says how to run one. `extras` go above Start."""

    family: ClassVar[type[Algorithm]]
    first_spec: ClassVar[str]
    # Shown while there is no run.
    invitation: ClassVar[str]

    def __init__(self, session: Session, *extras: QWidget) -> None:
        super().__init__(session)
        self._running = LatestOnlyTask(session.jobs, self)
        self.editor = AlgorithmEditor(self.family, registry.resolve(self.first_spec, self.family))
        self.obstacle = NoticeBar(self.apply_fix, narrow=True, closable=False)
        self.start_button = button(tr("Start"), self.start, "play-fill", primary=True)
        self.stop_button = button(tr("Stop"), self._running.interrupt, "stop-fill")
        self.buttons = row(self.start_button, self.stop_button, grow=self.start_button)
        self.run_list, self.result_pane = (
            RunList(session, self.family.family),
            ResultPane(session, self.custom_pages, self.apply_run_fix),
        )
        form = card(self.editor, *extras, self.obstacle, self.buttons)
        side = splitter(form, card(self.run_list, margin=4), [400, 150], vertical=True)
        side.setMinimumWidth(_SIDE_WIDTH)
        self.splitter = splitter(side, self.result_pane, [_SIDE_WIDTH, 700])
        self.splitter.setStretchFactor(1, 1)
        self.page_layout = column(self.splitter, margin=8, grow=self.splitter)
        self.setLayout(self.page_layout)
        self.stop_button.hide()
        self.editor.changed.connect(self.check)
        self.run_list.chosen.connect(self._show_selection)
        self.run_list.recalled.connect(self.recall)
        session.jobs.changed.connect(self._show_preview)
        self.result_pane.show_message(tr(self.invitation))

    def job(self, state: DataState, algorithm: Algorithm) -> Callable[[], Result]:
        """The work for a thread. Read the widgets now: what is returned must not touch them."""
        raise NotImplementedError

    def custom_pages(self, names: Sequence[str], results: Sequence[Result]) -> Sequence[Page | CustomPage]:
        return ()

    def show_scores(self) -> None:
        """Call this when `session.goals` have changed."""
        self.run_list.show_scores()
        if self.result_pane.results:
            self._show_selection()

    def refusal(self) -> GalaxyError | None:
        """Why Start is disabled."""
        return self.editor.error or self.editor.algorithm.refusal(self.session.data)

    def apply_fix(self, fix: Fix) -> None:
        """The one that came with the refusal."""
        self.session.apply_fix(fix)

    def apply_run_fix(self, fix: Fix) -> None:
        """The one that came with a note on the selected run."""
        self.session.apply_fix(fix)

    def recall(self, run: Run) -> None:
        self.editor.set_algorithm(run.result.algorithm)

    @property
    def display(self) -> Display | None:
        return self.result_pane.pages.display

    @property
    def test_file(self) -> Path | None:
        """A result keeps a test file's rows but not its path, which a script of the run needs."""
        return None

    @property
    def is_running(self) -> bool:
        return self._running.is_running

    def turn_to(self, page: str) -> None:
        self.result_pane.pages.turn_to(page)

    def turn_by(self, step: int) -> None:
        self.result_pane.pages.turn_by(step)

    def take_over(self, old: Self) -> None:
        self.catch_up()
        self.editor.set_algorithm(old.editor.algorithm)
        self.turn_to(old.result_pane.pages.key)
        self.run_list.select(old.run_list.selected_runs)

    def show_data(self) -> None:
        self.editor.set_data(self.session.data)
        self._mark_other_data()
        self.check()

    def showEvent(self, event: QShowEvent) -> None:
        """Runs that arrived while the tab was out of sight are drawn only now."""
        super().showEvent(event)
        if self.run_list.selected_runs and not (self.result_pane.results or self.result_pane.is_previewing):
            self._show_selection()

    def check(self) -> None:
        refusal = self.refusal()
        if refusal is None:
            self.obstacle.dismiss()
        elif str(refusal) != self.obstacle.text:
            self.obstacle.show_error(refusal, "warning")
        if self.is_running:
            self.stop_button.show()
            if self.start_button.hasFocus():
                self.stop_button.setFocus()
        self.start_button.setEnabled(refusal is None and not self.is_running)
        self.stop_button.setVisible(self.is_running)

    def start(self) -> None:
        self.catch_up()
        if self.start_button.isEnabled():
            self.run([self.editor.algorithm])
        else:
            self.obstacle.focus_offer()

    def run(self, algorithms: Sequence[Algorithm]) -> None:
        """One after another. If one fails, the others still run, and Stop keeps those that have finished."""
        work = [(algorithm, self.job(self.session.state, algorithm)) for algorithm in algorithms]
        title = tr("Running {name}", name=", ".join(algorithm.name for algorithm in algorithms))
        outcomes: list[Outcome] = []
        ended = partial(self._finished, replace(self.session.state, stages=()), self.test_file, outcomes)
        self.begin(title, partial(_run_each, work, outcomes), ended)

    def begin(self, title: str, work: Callable[[], None], ended: Callable[[], object]) -> BackgroundTask:
        """Start the tab's one running job. `ended` is called however it ends."""
        self._running.start(work, lambda _: None, title=title, ended=partial(self._ended, ended), makes_work=True)
        self.check()
        if not self.result_pane.results:
            self.result_pane.show_message(title + "…")
        assert self._running.task is not None
        return self._running.task

    def _finished(self, state: DataState, test_file: Path | None, outcomes: list[Outcome]) -> None:
        for algorithm, result, seconds in outcomes.copy():
            if isinstance(result, Result):
                self.session.runs.add(result, seconds, state, test_file)
            else:
                self.session.failed.emit(self._with_retry(algorithm, result))
        if outcomes:
            self.session.runs_changed.emit()

    def _with_retry(self, algorithm: Algorithm, error: GalaxyError) -> GalaxyError:
        """A fix may name options that would work."""
        if error.fix is None or not error.fix.options:
            return error
        if not error.fix.options.keys() <= algorithm.values().keys():
            return ActionableError(str(error), (error.fix.label, partial(self.apply_run_fix, error.fix)))
        return ActionableError(
            str(error), (error.fix.label, partial(self._retry, replace(algorithm, **error.fix.options)))
        )

    def _retry(self, algorithm: Algorithm) -> None:
        self.editor.set_algorithm(algorithm)
        self.start()

    def _ended(self, tell: Callable[[], object]) -> None:
        tell()
        self.check()
        if not self.result_pane.results:
            self._show_selection()

    def _show_selection(self) -> None:
        if (runs := self.run_list.selected_runs) and self.isVisible():
            names = [self.run_list.names[run] for run in runs]
            self.result_pane.show_results(names, [self.session.judged(run) for run in runs])
        else:
            self.result_pane.show_message(tr("Select a run to see it.") if self.run_list.runs else tr(self.invitation))
        self._mark_other_data()

    def _mark_other_data(self) -> None:
        shown = self.run_list.selected_runs if self.result_pane.results else []
        # While a project opens, the list still has the runs that it replaces.
        runs = [run for run in shown if run in self.session.runs.all]
        remarks = (run.difference_from(self.session.state) for run in runs)
        is_all_stale = len(runs) > 1 and all(remarks)
        several = tr("None of these runs was made on the data as it is now.") if is_all_stale else ""
        self.result_pane.set_remark(next(remarks) if len(runs) == 1 else several)

    def _show_preview(self) -> None:
        task = self._running.task
        if task is not None and self.is_running and isinstance(task.job.preview, tuple | list) and self.isVisible():
            views, task.job.preview = task.job.preview, None
            self.result_pane.show_preview(views)


def _run_each(work: list[tuple[Algorithm, Callable[[], Result]]], outcomes: list[Outcome]) -> None:
    for position, (algorithm, run) in enumerate(work):
        with jobs.stage(position / len(work), (position + 1) / len(work)):
            outcomes.append(attempt(algorithm, run))
