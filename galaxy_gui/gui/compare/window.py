"""Setting up a comparison, running it and reading it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QProgressBar,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from galaxy_gui.api.compare.comparison import EXPORT_FORMATS, Comparison
from galaxy_gui.api.compare.running import MAX_REPEATS, WithSteps, compare
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.goal import Goal
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.evaluation.measures import MEASURES
from galaxy_gui.gui.compare.lists import DataList, LearnerList
from galaxy_gui.gui.file_dialogs import ask_to_save
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.views.pages_widget import PagesWidget
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import (
    STRETCH,
    ask,
    button,
    card,
    column,
    combo_box,
    label,
    offer,
    panel,
    row,
    spin_box,
    splitter,
    tool_button,
    training_share_box,
)
from galaxy_gui.registry import resolve
from galaxy_gui.workspace.work import ComparedData, ComparisonRun

_SIDE_WIDTH = 260
_STEPS = 1000


class CompareWindow(SideWindow):
    """It asks before closing stops the work. Finished comparisons belong to the session, and it shows one."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        learners: Sequence[Algorithm],
        in_form: Callable[[], Algorithm],
        goal: Callable[[], Goal],
    ) -> None:
        super().__init__(parent, session, tr("Compare learners"), parent.window().size())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._running = LatestOnlyTask(session.jobs, self)
        self._goal = goal
        self.result: Comparison | None = None
        self._runs: tuple[ComparisonRun, ...] = ()
        self.data, self.learners = DataList(session), LearnerList(in_form)
        self.data.add_open_data()
        for learner in learners:
            self.learners.add(learner)
        panes = splitter(self._make_side(), self._make_results(), [_SIDE_WIDTH, 700])
        panes.setStretchFactor(1, 1)
        self.set_content(column(panes))
        self.data.changed.connect(self._check)
        self.learners.changed.connect(self._check)
        self.measure.activated.connect(self._choose_measure)
        self.baseline.activated.connect(self._choose_baseline)
        session.jobs.changed.connect(self._show_progress)
        self.add_page_keys(self.pages)
        self.add_key("Ctrl+Return", self.start_button.click)
        self.add_key("Ctrl+S", self.export)
        self.add_undo_keys(session.undo, session.redo)
        self.finished.activated.connect(self._choose_run)
        session.work_changed.connect(self._list_runs)
        self._list_runs()
        self._check()
        self.start_button.setFocus()

    def start(self) -> None:
        if self._running.is_running:
            return
        entries, specs, baseline = self.data.entries, self.learners.specs, self.baseline.currentData()
        work = partial(
            compare,
            [WithSteps(entry.source, entry.steps) for entry in entries],
            specs,
            repeats=self.repeats.value(),
            folds=self.folds.value(),
            test=f"split:{self.share.value()}" if self.method.currentIndex() else None,
            measure=self.measure.currentData(),
            # The Classify tab's costs are for the classes of the open data.
            costs=self._goal().losses if entries[0].source is self.session.state.source else None,
            baseline=baseline if baseline in specs else None,
            scheduler=self.scheduler.text().strip() or None,
        )
        self.notes.dismiss()
        title, done = tr("Comparing learners"), partial(self._finished, entries, specs)
        self._running.start(work, done, title=title, failed=self.notes.show_error, ended=self._ended, makes_work=True)
        self._check()

    def export(self) -> None:
        if (result := self.result) is not None and (
            chosen := ask_to_save(self, self.session.preferences, "comparison", EXPORT_FORMATS)
        ):
            self.session.save(chosen[0], partial(result.save, chosen[0], **dict(chosen[1].options)))

    def escape(self) -> None:
        if self._running.is_running:
            self._running.stop()
        else:
            super().escape()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_stop():
            event.ignore()
            return
        self._running.stop()
        super().closeEvent(event)

    def _may_stop(self) -> bool:
        """The main window has asked already, if it is closed."""
        task, main = self._running.task, self.parentWidget()
        if not self._running.is_running or task is None or task.job.is_stopped or not main or main.window().isHidden():
            return True
        stop, cancel = QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel
        return ask(self, tr("The comparison is still running. Stop it?"), stop | cancel, {stop: tr("Stop it")}) == stop

    def _make_side(self) -> QWidget:
        self.repeats, self.folds = spin_box(tr("Repeats"), 1, MAX_REPEATS, 10), spin_box(tr("Folds"), 2, 1_000_000, 10)
        self.method, self.share = combo_box(tr("Test")), training_share_box()
        self.method.addItems([tr("Cross-validation"), tr("Percentage split")])
        amounts = QStackedWidget()
        amounts.addWidget(panel(row(label(tr("Folds")), self.folds)))
        amounts.addWidget(panel(row(label(tr("Train on")), self.share)))
        amounts.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.method.currentIndexChanged.connect(amounts.setCurrentIndex)
        self.measure = combo_box(tr("Measure"))
        self.measure.addItem(tr("Automatic"), None)
        for name, measure in MEASURES.items():
            self.measure.addItem(tr(measure.title), name)
        self.measure.setCurrentIndex(max(self.measure.findData(self._goal().measure), 0))
        self.scheduler = QLineEdit(placeholderText=tr("none: this computer"))
        self.scheduler.setAccessibleName(tr("Scheduler"))
        self.scheduler.setToolTip(tr("The address of a dask scheduler that you trust, such as tcp://127.0.0.1:8786."))
        form = QFormLayout()
        form.addRow(tr("Test"), self.method)
        form.addRow(tr("Repeats"), row(self.repeats, amounts))
        form.addRow(tr("Measure"), self.measure)
        form.addRow(tr("Scheduler"), self.scheduler)
        self.obstacle = NoticeBar(narrow=True, closable=False)
        self.start_button = button(tr("Start"), self.start, "play-fill", primary=True)
        self.stop_button = button(tr("Stop"), self._running.stop, "stop-fill")
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName(tr("Progress"))
        actions = row(self.start_button, self.progress, self.stop_button)
        side = card(self.data, self.learners, form, self.obstacle, actions)
        side.setMinimumWidth(_SIDE_WIDTH)
        return side

    def _make_results(self) -> QWidget:
        self.baseline, self._title = combo_box(tr("Baseline"), 16), label(look="figure")
        save = button(tr("Save the results…"), self.export, "floppy-disk")
        save.setToolTip(tr("As CSV, an Excel workbook, Markdown or LaTeX"))
        self.finished = combo_box(tr("Finished comparisons"), 30)
        delete = tool_button(tr("Delete the comparison"), "trash", self._delete)
        figures = row(self._title, STRETCH, label(tr("Baseline"), "muted"), self.baseline)
        self._heading = panel(column(row(self.finished, delete, STRETCH, save), figures))
        self._heading.hide()
        self.notes, self.pages = NoticeBar(), PagesWidget(self.session)
        return card(self._heading, self.notes, self.pages, spacing=4, grow=self.pages)

    def _refusal(self) -> str:
        if not self.data.entries or not self.learners.specs:
            return tr("Add at least one data set and one learner.")
        try:
            for spec in self.learners.specs:
                resolve(spec, Learner)
        except SpecError as error:
            return str(error)
        return ""

    def _check(self) -> None:
        refusal, is_running = self._refusal(), self._running.is_running
        if refusal:
            self.obstacle.say(refusal, "warning")
        else:
            self.obstacle.dismiss()
        self.start_button.setEnabled(not refusal)
        leaving, coming = (self.start_button, self.stop_button) if is_running else (self.stop_button, self.start_button)
        coming.show()
        if leaving.hasFocus():
            coming.setFocus()
        leaving.hide()
        self.progress.setVisible(is_running)
        if self.result is None:
            invitation = tr("Add data sets and learners, then press Start.\nAll get the same folds.")
            self.pages.main.show_message(tr("Comparing learners") + "…" if is_running else invitation)

    def _show_progress(self) -> None:
        if self._running.task is not None:
            self.progress.setValue(round(_STEPS * self._running.task.job.fraction))

    def _ended(self) -> None:
        if self._running.task is not None and self._running.task.job.is_stopped:
            self.notes.say(tr("Stopped. Finished cells are kept, so Start goes on from here."))
        self._check()

    def _finished(self, entries: list[ComparedData], specs: list[str], result: Comparison) -> None:
        self._runs = (*self._runs, run := ComparisonRun(result, tuple(entries), tuple(specs)))
        self.session.add_comparison(run)
        self._show_run(run)

    def _delete(self) -> None:
        self.session.delete_comparison(self._runs[self.finished.currentIndex()])

    def _list_runs(self) -> None:
        """Follow the session, after a project is opened or a comparison is deleted or brought back."""
        known, self._runs = self._runs, self.session.work.comparisons
        if self._runs == known:
            return
        if self._runs:
            arrived = [position for position, run in enumerate(self._runs) if run not in known]
            self._choose_run(max(arrived, default=len(self._runs) - 1))
            return
        self.result = None
        self._heading.hide()
        self.notes.dismiss()
        self.pages.show_pages([])
        self._check()

    def _choose_run(self, position: int) -> None:
        """The form shows how it was set up."""
        run = self._runs[position]
        self.data.set_entries(run.data)
        self.learners.set_specs(run.specs)
        self.repeats.setValue(run.result.experiment.repeats)
        split = run.result.experiment.split
        self.method.setCurrentIndex(split is not None)
        if split is None:
            self.folds.setValue(run.result.experiment.folds)
        else:
            self.share.setValue(round(split))
        self._show_run(run)

    def _show_run(self, run: ComparisonRun) -> None:
        names = [", ".join(each.result.experiment.data_sets) for each in self._runs]
        offer(self.finished, [f"{number}. {name}" for number, name in enumerate(names, 1)], self._runs.index(run))
        self.baseline.clear()
        for name, spec in zip(run.result.experiment.learners, run.specs, strict=True):
            self.baseline.addItem(name, spec)
        self.baseline.setCurrentIndex(run.result.experiment.baseline)
        self.notes.show_notes(run.result.notes)
        self._show(run.result)

    def _show(self, result: Comparison) -> None:
        self.result = result
        self._title.setText(tr(MEASURES[result.experiment.measure].title))
        self._heading.show()
        self.pages.show_pages(result.pages())

    def _choose_baseline(self, position: int) -> None:
        if self.result is not None:
            self._show(self.result.read_by(baseline=position))

    def _choose_measure(self) -> None:
        if self.result is None:
            return
        measures = self.result.experiment.measures
        if (name := self.measure.currentData() or self.result.experiment.automatic_measure) in measures:
            self._show(self.result.read_by(measure=name))
        else:
            self.notes.say(tr("Press Start to work out this measure."))
