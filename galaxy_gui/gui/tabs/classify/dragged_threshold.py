"""Turns the threshold that was dragged on a curve into a run, and keeps Predict from passing it over."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QMessageBox

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.thresholds import with_threshold
from galaxy_gui.api.trained import Predictor
from galaxy_gui.charts.plots.threshold import ThresholdPick
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.widgets.parts import ask
from galaxy_gui.workspace.runs import Run

_Button = QMessageBox.StandardButton


class DraggedThreshold:
    def __init__(self, tab: LearningTab) -> None:
        self._tab = tab
        # By a run's number, for as long as its own model does not go by it.
        self._moved: dict[int, ThresholdPick] = {}
        tab.result_pane.pages.changed.connect(self._follow_pick)
        tab.result_pane.with_model = self._with_model
        tab.session.opened.connect(self._moved.clear)

    def _follow_pick(self, pick: object) -> None:
        if not isinstance(pick, ThresholdPick) or len(runs := self._tab.run_list.selected_runs) != 1:
            return
        self._moved.pop(runs[0].number, None)
        if pick.to_use:
            self._use(runs[0], pick)
        elif not pick.is_own:
            self._moved[runs[0].number] = pick

    def _with_model(self, model: Predictor, act: Callable[[Predictor], object]) -> None:
        (run,) = self._tab.run_list.selected_runs
        if (pick := self._moved.get(run.number)) is None:
            act(model)
            return
        question = tr(
            "You moved the threshold for “{label}” to {threshold}. Should the answers go by it?",
            label=pick.label,
            threshold=short_number(pick.at),
        )
        texts = {_Button.Yes: tr("Use this threshold"), _Button.No: tr("Use the model as it is")}
        answer = ask(self._tab, question, _Button.Yes | _Button.No | _Button.Cancel, texts)
        if answer == _Button.Yes:
            self._use(run, self._moved.pop(run.number), act)
        elif answer == _Button.No:
            del self._moved[run.number]
            act(model)

    def _use(self, run: Run, pick: ThresholdPick, act: Callable[[Predictor], object] = lambda model: None) -> None:
        session, result = self._tab.session, run.result
        assert isinstance(result, Evaluation)

        def make() -> tuple[Evaluation, float]:
            started, made = time.perf_counter(), with_threshold(result, pick.label, pick.at)
            made.headline()
            return made, time.perf_counter() - started

        def add(outcome: tuple[Evaluation, float]) -> None:
            session.runs.add(outcome[0], run.seconds + outcome[1], run.state, run.test_file)
            session.runs_changed.emit()
            act(outcome[0].model)

        session.jobs.start(self._tab, make, add, title=tr("Threshold"), makes_work=True)
