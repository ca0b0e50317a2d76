"""The Lessons menu. It is part of the frame, so what it opens is imported only once the engine has loaded."""

from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu

from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.frame import Frame
from galaxy_gui.gui.widgets.parts import literal
from galaxy_gui.workspace.lessons import LESSONS, Lesson


def topic_menus(window: Frame) -> list[QMenu]:
    menus = []
    for topic, lessons in groupby(LESSONS, key=lambda lesson: lesson.topic):
        menus.append(QMenu(literal(tr(topic)), window))
        for lesson in lessons:
            menus[-1].addAction(literal(tr(lesson.title)), partial(window.when_ready, partial(_open, window, lesson)))
    return menus


def paint(window: Frame) -> None:
    from galaxy_gui.gui.teaching.paint_window import PaintWindow

    PaintWindow(window, window.session)


def _open(window: Frame, lesson: Lesson) -> None:
    from galaxy_gui.gui.teaching.lessons import open_lesson

    open_lesson(window, lesson)
