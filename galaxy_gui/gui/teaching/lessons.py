"""Putting a lesson's data and settings in place."""

from functools import partial

from galaxy_gui import registry
from galaxy_gui.api.data import as_steps, sample
from galaxy_gui.core.i18n import tr
from galaxy_gui.evaluation.splits import TestPlan
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.tabs.classify.tab import ClassifyTab
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.teaching.tool_window import ToolWindow
from galaxy_gui.workspace.lessons import Lesson
from galaxy_gui.workspace.state import DataState


def open_lesson(window: Frame, lesson: Lesson) -> None:
    if lesson.tool:
        ToolWindow(window, window.session, lesson)
        return
    title = tr("Opening {name}", name=tr(lesson.title))
    session, running = window.session, window.session.jobs.making_work
    # The lesson's own runs would stop one of the user's.
    if running:
        session.said.emit(tr("The lesson will open when the running work ends."))
    session.jobs.after(
        running, partial(session.open, title, partial(_state, lesson), partial(_arrange, window, lesson))
    )


def _state(lesson: Lesson) -> DataState:
    return DataState(source=sample(lesson.sample), sample=lesson.sample).with_steps(as_steps(lesson.steps))


def _arrange(window: Frame, lesson: Lesson) -> None:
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
