"""A trained or loaded model, and its answers for new files."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from galaxy_gui.api.explaining.table import ExplainedRows
from galaxy_gui.api.trained import Predictor, TrainedModel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Page, RowsView, TextView
from galaxy_gui.gui.file_dialogs import MODEL_FORMAT, ask_data_file, ask_to_save
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.views.pages_widget import PagesWidget
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import ElidedLabel, button, card, column, row

# The rows with their answers, how many columns those take, and their reasons.
_Answers: TypeAlias = tuple[Dataset, int, ExplainedRows | None]


def predict_file(parent: QWidget, session: Session, model: Predictor) -> None:
    if (path := ask_data_file(parent, session.preferences, tr("Choose the file to predict"))) is not None:
        ModelWindow(parent.window(), session, model).predict(path)


def save_model(parent: QWidget, session: Session, model: Predictor) -> None:
    if (chosen := ask_to_save(parent, session.preferences, model.algorithm.name, (MODEL_FORMAT,))) is not None:
        session.save(chosen[0], lambda: model.save(chosen[0]))


class ModelWindow(SideWindow):
    def __init__(self, parent: QWidget, session: Session, model: Predictor) -> None:
        super().__init__(parent, session, tr("Predict with {name}", name=model.algorithm.name), QSize(900, 560))
        self._model, self._predicting = model, LatestOnlyTask(session.jobs, self)
        self.notes, self.pages = NoticeBar(self._read_otherwise), PagesWidget(session)
        self._path, self._options = Path(), dict[str, object]()
        self.choose = button(tr("Predict a file…"), self._choose_file, "magic-wand", primary=True)
        name = ElidedLabel(" → ".join(part.spec for part in (*model.steps, model.algorithm)), "heading")
        pages = card(self.pages)
        self.set_content(column(row(name, self.choose, grow=name), self.notes, pages, grow=pages))
        self.add_page_keys(self.pages)
        self.add_key("Ctrl+O", self._choose_file)
        self._model_page = Page(
            key="model", title=tr("Model"), build=lambda: (TextView(key="model", title=tr("Model"), text=str(model)),)
        )
        self.pages.show_pages([self._model_page])
        self.show()

    def predict(self, path: Path, **options: object) -> None:
        """`options` say how to read the file."""
        model, self._path, self._options = self._model, path, options

        def work() -> _Answers:
            given = model.read(path, **options)
            rows = model.predict_rows(given)
            explained = ExplainedRows.of(model, given.data) if isinstance(model, TrainedModel) else None
            return rows, len(rows.schema) - len(given.data.schema), explained

        title = tr("Predicting {name}", name=path.name)
        self.pages.show_pages([self._model_page])
        self.notes.say(title + "…", offers=[(tr("Stop"), self._stop)])
        self._predicting.start(work, self._show_answers, title=title, failed=self.notes.show_error)

    def escape(self) -> None:
        if self._predicting.is_running:
            self._stop()
        else:
            super().escape()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._predicting.stop()
        super().closeEvent(event)

    def _read_otherwise(self, fix: Fix) -> None:
        self.predict(self._path, **{**self._options, **fix.reading})

    def _stop(self) -> None:
        self._predicting.stop()
        self.notes.dismiss()

    def _choose_file(self) -> None:
        if (path := ask_data_file(self, self.session.preferences, tr("Choose the file to predict"))) is not None:
            self.predict(path)

    def _show_answers(self, answers: _Answers) -> None:
        rows, added, explained = answers
        view = RowsView(key="predictions", title=tr("Predictions"), data=rows, added=added)
        reasons = [] if explained is None else [explained.page()]
        if explained is not None:
            view = replace(view, explain=lambda row_id: explained.row_views(row_id, row_id + 1))
        # The model has settled the columns' types, so only a doubt about the reading can be mended here.
        self.notes.show_notes(
            [note if note.doubt and note.fix and note.fix.reading else Note(note.text) for note in rows.notes]
        )
        title = tr("Predictions for {name}", name=rows.name)
        self.pages.show_pages([Page(key="predictions", title=title, build=lambda: (view,)), *reasons, self._model_page])
        self.pages.turn_to("predictions")
