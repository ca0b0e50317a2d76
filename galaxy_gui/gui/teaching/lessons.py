"""Putting a lesson's data and settings in place."""

from functools import partial
from typing import TYPE_CHECKING

from galaxy_gui import registry
from galaxy_gui.api.data import as_steps, sample
from galaxy_gui.core.i18n import tr
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.gui.tabs.classify.tab import ClassifyTab
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.teaching.tool_window import ToolWindow
from galaxy_gui.workspace.lessons import Lesson
from galaxy_gui.workspace.state import DataState

if TYPE_CHECKING:
    from galaxy_gui.gui.window import MainWindow


def open_lesson(window: "MainWindow", lesson: Lesson) -> None:
    if lesson.tool:
        ToolWindow(window, window.session, lesson)
        return
    title = tr("Opening {name}", name=tr(lesson.title))
    window.session.open(title, partial(_state, lesson), then=partial(_arrange, window, lesson))


def _state(lesson: Lesson) -> DataState:
    return DataState(source=sample(lesson.sample), sample=lesson.sample).with_steps(as_steps(lesson.steps))


def _arrange(window: "MainWindow", lesson: Lesson) -> None:
    assert window.tabs is not None
    tab = window.tabs.turn_to(lesson.tab)
    tab.catch_up()
    window.lesson_bar.say(f"{tr(lesson.title)}. {tr(lesson.text)}")
    if isinstance(tab, ClassifyTab):
        tab.plan_panel.set_plan(TestPlan.parse(lesson.test))
        tab.memory.subject, tab.memory.study, tab.memory.typed = lesson.subject, lesson.study, dict(lesson.typed)
    if isinstance(tab, LearningTab):
        algorithms = [registry.parse(spec) for spec in lesson.specs]
        tab.run_list.select([])
        tab.editor.set_algorithm(algorithms[-1])
        tab.run(algorithms)
    tab.turn_to(lesson.page)
