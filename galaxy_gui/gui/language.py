"""The window's language: the system's unless the user chose one, for Qt's own dialogs too."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, Qt, QTimer, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from galaxy_gui.core.i18n import LANGUAGES, language, language_of, set_language, tr
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.session import Session

_PREFERENCE, _SYSTEM = "language", "system"


def apply_language(preferences: Preferences) -> None:
    """For whatever is built from now on."""
    set_language(_wanted(preferences))
    app = QCoreApplication.instance()
    assert app is not None
    translator = app.findChild(QTranslator, "qtbase", Qt.FindChildOption.FindDirectChildrenOnly)
    if translator is None:
        translator = QTranslator(app)
        translator.setObjectName("qtbase")
    app.removeTranslator(translator)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)


def _wanted(preferences: Preferences) -> str:
    chosen = preferences.text(_PREFERENCE)
    if chosen in LANGUAGES:
        return chosen
    return language_of(os.environ.get("GALAXY_LANGUAGE") or next(iter(QLocale.system().uiLanguages()), ""))


class LanguageSwitch(QObject):
    """Rebuilding the window would drop the results of running jobs, so a switch waits for them."""

    def __init__(self, session: Session, rebuild: Callable[[], object]) -> None:
        super().__init__(session)
        self._session, self._rebuild = session, rebuild
        # The timer also lets the menu finish with its click before it is deleted.
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._switch_if_idle)

    def menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(tr("Language"), parent)
        group = QActionGroup(menu)
        for code, title in {_SYSTEM: tr("As the system"), **LANGUAGES}.items():
            action = group.addAction(menu.addAction(title, partial(self._choose, code)))
            action.setCheckable(True)
            action.setChecked(code == self._session.preferences.text(_PREFERENCE, _SYSTEM))
        return menu

    def _choose(self, code: str) -> None:
        self._session.preferences.set_text(_PREFERENCE, code)
        if self._session.jobs.titled:
            self._session.said.emit(tr("The language will change when the running work ends."))
        self._timer.start()

    def _switch_if_idle(self) -> None:
        if self._session.jobs.titled:
            return
        self._timer.stop()
        if _wanted(self._session.preferences) != language():
            apply_language(self._session.preferences)
            self._rebuild()
