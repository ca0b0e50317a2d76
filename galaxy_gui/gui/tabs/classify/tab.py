"""Training and testing learners, for classes and for numbers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from galaxy_gui import registry
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.leaderboards import all_learners, quick_learners
from galaxy_gui.api.result import Result
from galaxy_gui.api.supervised import evaluate
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import Fix, GalaxyError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.views import Page
from galaxy_gui.gui.compare.window import CompareWindow
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.boundary_page import MOST_SIDE_BY_SIDE, BoundaryPage
from galaxy_gui.gui.tabs.classify.dragged_threshold import DraggedThreshold
from galaxy_gui.gui.tabs.classify.hand_tree.opener import HandTreeOpener
from galaxy_gui.gui.tabs.classify.leaderboard import LeaderboardBar
from galaxy_gui.gui.tabs.classify.memory import PageChoices
from galaxy_gui.gui.tabs.classify.plan_panel import PlanPanel
from galaxy_gui.gui.tabs.classify.studies_page import StudiesPage
from galaxy_gui.gui.tabs.classify.working_page import WorkingPage
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.views.pages_widget import CustomPage
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import button
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState

# Compare repeats each run ten times.
_MOST_COMPARED, _QUICK_SECONDS = 6, 2
_FIRST_FOR_NUMBERS = "linear"
_FIRST_FOR_TEXT = "filtered steps=(word-counts words=5000 presence=true) learner=multinomial-bayes"


class ClassifyTab(LearningTab):
    key = "classify"
    title = mark("Classify")
    icon_name = "tree-structure"
    family = Learner
    first_spec = "c45"
    invitation = mark("Press Start to train the learner and test it.\nIts scores, model and curves will appear here.")

    def __init__(self, session: Session) -> None:
        plan_panel, self.memory = PlanPanel(session), PageChoices()
        super().__init__(session, plan_panel)
        self.plan_panel, self._predicts_classes, self._has_only_text = plan_panel, True, False
        session.opened.connect(self.memory.forget_row)
        self.run_all_button = button(tr("Run all"), self.run_all)
        self.run_all_button.setToolTip(tr("Run every learner that suits the data, quick ones first, and rank them."))
        self.buttons.addWidget(self.run_all_button)
        self.compare_window: CompareWindow | None = None
        self.compare_button = button(tr("Compare…"), self.compare)
        self.compare_button.setToolTip(tr("Compare learners over several data sets, with tests of significance."))
        self.buttons.addWidget(self.compare_button)
        self.hand_tree = HandTreeOpener(self)
        self.editor.add_extra(self.hand_tree)
        self.dragged_threshold = DraggedThreshold(self)
        plan_panel.changed.connect(self.check)
        self.class_question = NoticeBar(session.apply_fix, closable=False)
        self.page_layout.insertWidget(0, self.class_question)
        self.leaderboard = LeaderboardBar(self)
        self.result_pane.set_banner(self.leaderboard)
        self._judging, self._is_newly_opened = LatestOnlyTask(session.jobs, self), True
        plan_panel.goal_row.changed.connect(self._judge_runs)
        session.runs_changed.connect(self._judge_runs)
        session.opened.connect(self._note_opening)

    def job(self, state: DataState, algorithm: Algorithm) -> Callable[[], Result]:
        assert isinstance(algorithm, Learner)
        settings = self.plan_panel.arguments

        def run() -> Result:
            result = evaluate(state.source, algorithm, filters=state.steps, fit_once=state.fit_once, **settings)
            # Its intervals are worked out here, off the window's thread.
            result.headline()
            return result

        return run

    def custom_pages(self, names: Sequence[str], results: Sequence[Result]) -> Sequence[Page | CustomPage]:
        tests = [result for result in results if isinstance(result, Evaluation)]
        pages: list[Page | CustomPage] = [tests[0].explained.whole.page()] if len(tests) == 1 else []
        has_plane = all(len(test.preparation.shown.schema.inputs) > 1 for test in tests)
        if has_plane and len(tests) <= MOST_SIDE_BY_SIDE and len({test.predictions.target for test in tests}) == 1:
            pages.append(
                CustomPage("boundary", tr("Boundary"), partial(BoundaryPage, self.session, names, tests, self.memory))
            )
        if len(tests) == 1:
            pages.append(
                CustomPage("working", tr("Working"), partial(WorkingPage, self.session, tests[0], self.memory))
            )
            pages.append(
                CustomPage("studies", tr("Studies"), partial(StudiesPage, self.session, tests[0], self.memory))
            )
        return pages

    @property
    def test_file(self) -> Path | None:
        test = self.plan_panel.test
        return test.resolve() if isinstance(test, Path) else None

    def refusal(self) -> GalaxyError | None:
        return super().refusal() or self._plan_refusal()

    def check(self) -> None:
        super().check()
        self.run_all_button.setVisible(not self.is_running)
        self.run_all_button.setEnabled(
            self.session.data.schema.class_index is not None and self._plan_refusal() is None
        )

    def apply_fix(self, fix: Fix) -> None:
        if fix.options and fix.options.keys() <= self.editor.algorithm.values().keys():
            self.editor.set_algorithm(replace(self.editor.algorithm, **fix.options))
            self.check()
        elif fix.step is None and not fix.reading:
            self.plan_panel.mend(len(self.session.data))
        else:
            super().apply_fix(fix)

    def apply_run_fix(self, fix: Fix) -> None:
        if "groups" in fix.options:
            self.plan_panel.set_groups(False)
            self.start()
        else:
            super().apply_run_fix(fix)

    def recall(self, run: Run) -> None:
        super().recall(run)
        if isinstance(run.result, Evaluation):
            self.plan_panel.set_plan(run.result.plan)
            self.plan_panel.goal_row.set_goal(run.result.goal)

    def take_over(self, old: Self) -> None:
        vars(self.memory).update(vars(old.memory))
        self.catch_up()
        self.plan_panel.take_over(old.plan_panel)
        super().take_over(old)
        if old.compare_window is not None and old.compare_window.isVisible():
            # It holds results, so it outlives its tab.
            old.compare_window.setParent(self.window(), old.compare_window.windowFlags())
            old.compare_window.show()

    def show_data(self) -> None:
        schema = self.session.data.schema
        if schema.class_index is not None and schema.target.is_coded != self._predicts_classes:
            self._predicts_classes = schema.target.is_coded
            self._switch_task()
        if self._has_only_text != (schema.has_classes and schema.has_only_text):
            self._has_only_text = not self._has_only_text
            self._switch_inputs()
        self.plan_panel.show_data(self.session.data)
        self.class_question.show_notes([note for note in self.session.data.notes if note.asks_for_class])
        if self._is_newly_opened:
            self._is_newly_opened = False
            self._resume()
            self._judge_runs()
        super().show_data()

    def run_all(self) -> None:
        self.catch_up()
        if not self.run_all_button.isEnabled() or self.is_running:
            return
        self.leaderboard.start(all_learners(len(self.session.data)))

    def compare(self) -> None:
        if self.compare_window is None:
            self.compare_window = CompareWindow(
                self, self.session, self._worth_comparing(), lambda: self.editor.algorithm, lambda: self.plan_panel.goal
            )
        self.compare_window.bring_to_front()

    def _worth_comparing(self) -> list[Algorithm]:
        """The learners that have been run and suit the data, or else the course's. Of many, the best quick ones."""
        data = self.session.data
        runs = {run.result.algorithm: run for run in reversed(self.run_list.runs)}
        tried = [learner for learner in runs if learner.refusal(data) is None]
        if len(tried) > _MOST_COMPARED:
            patience = max(_QUICK_SECONDS, sorted(runs[each].seconds for each in tried)[_MOST_COMPARED - 1])
            quick = [self.session.judged(runs[each]) for each in tried if runs[each].seconds <= patience]
            tests = [result for result in quick if isinstance(result, Evaluation)]
            return [tests[place].algorithm for place in Evaluation.best_first(tests)[:_MOST_COMPARED]]
        return tried if len(tried) > 1 else list(dict.fromkeys([*quick_learners(data), *tried]))

    def _note_opening(self) -> None:
        self._is_newly_opened = True

    def _resume(self) -> None:
        """Data that comes with runs, as a project's does, goes on with the settings of its newest."""
        runs = [run for run in self.session.runs.all if run.state and run.state.source is self.session.state.source]
        for run in [run for run in runs if isinstance(run.result, Evaluation)][-1:]:
            if run.test_file is not None:
                self.plan_panel.file_button.set_path(run.test_file)
            self.recall(run)

    def _judge_runs(self) -> None:
        """The runs of this class follow the chosen measure, once a worker has found their intervals."""
        chooser, results = self.plan_panel.goal_row, (run.result for run in self.session.runs.all)
        goal = chooser.goal
        tests = [each for each in results if isinstance(each, Evaluation) and chooser.is_for(each.predictions.target)]

        def follow(_: object) -> None:
            self.session.goals.update(dict.fromkeys(tests, goal))
            self.show_scores()

        self._judging.stop()
        if not self._is_newly_opened and any(self.session.goals.get(test, test.goal) != goal for test in tests):
            self._judging.start(lambda: [test.judged_by(goal).headline() for test in tests], follow)

    def _plan_refusal(self) -> GalaxyError | None:
        try:
            self.plan_panel.check(len(self.session.data))
        except GalaxyError as error:
            return error
        return None

    def _switch_inputs(self) -> None:
        """Most learners pass free text by. Where there is nothing else, an untouched form offers one that reads it."""
        usual, for_text = map(registry.parse, (self.first_spec, _FIRST_FOR_TEXT))
        if self.editor.algorithm == (usual if self._has_only_text else for_text):
            self.editor.set_algorithm(for_text if self._has_only_text else usual)

    def _switch_task(self) -> None:
        """The class has changed between categories and numbers, so the learner follows unless it can do both."""
        is_stand_in = self.editor.algorithm.spec == _FIRST_FOR_NUMBERS
        if is_stand_in or self.editor.algorithm.refusal(self.session.data) is not None:
            self.editor.set_algorithm(registry.parse(self.first_spec if self._predicts_classes else _FIRST_FOR_NUMBERS))
