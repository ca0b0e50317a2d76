"""A dialog that also says where to save, so that no file dialog has to follow it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QLineEdit, QWidget

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import destination
from galaxy_gui.formats import Format
from galaxy_gui.gui.file_dialogs import ask_to_save, file_stem, may_replace
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import button, column, combo_box, label, row


class SavingDialog(QDialog):
    """It ends in a file's name, its format and Save. The name starts as one that is free, in the last folder used.

    The format is remembered under `kind`. A subclass lays its own controls out with `set_content`, and has `write`.
    """

    def __init__(self, parent: QWidget, session: Session, kind: str, stem: str, forms: Sequence[Format]) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session, self._forms, self._key = session, forms, f"export/{kind}-format"
        self._window, self.notice = parent.window(), NoticeBar(closable=False)
        self.file, self.format = QLineEdit(), combo_box(tr("Format"), 12)
        self.file.setAccessibleName(tr("File"))
        self.format.addItems([tr(form.label) for form in forms])
        kinds, last = list(map(_kind, forms)), session.preferences.text(self._key)
        self.format.setCurrentIndex(kinds.index(last) if last in kinds else 0)
        stem = file_stem(stem)
        names = (f"{stem}{f'-{n}' if n > 1 else ''}{self.form.extensions[0]}" for n in count(1))
        self._suggested = next(name for name in names if not (session.preferences.folder / name).exists())
        self.file.setText(str(session.preferences.folder / self._suggested))
        self._agreed: Path | None = None
        self._buttons = QDialogButtonBox()
        self.save = self._buttons.addButton(tr("Save"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setProperty("look", "primary")
        self.save.setDefault(True)
        self._buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self._buttons.accepted.connect(self._save)
        self._buttons.rejected.connect(self.reject)
        self.format.activated.connect(self._follow_format)
        self.file.textChanged.connect(self._follow_name)

    @property
    def form(self) -> Format:
        return self._forms[self.format.currentIndex()]

    def write(self, path: Path, form: Format) -> None:
        """Start the job that writes the file. A GalaxyError keeps the dialog open."""
        raise NotImplementedError

    def set_content(self, content: QLayout) -> None:
        browse = button(tr("Browse…"), self._browse)
        place = row(label(tr("File")), self.file, self.format, browse, self._buttons, grow=self.file)
        self.setLayout(column(content, self.notice, place, margin=12, spacing=10, grow=content))

    def _named_form(self) -> Format | None:
        suffix = Path(self.file.text().strip()).suffix.lower()
        return next((form for form in (self.form, *self._forms) if suffix in form.extensions), None)

    def _follow_name(self) -> None:
        if (form := self._named_form()) is not None:
            self.format.setCurrentIndex(self._forms.index(form))

    def _follow_format(self) -> None:
        name = self.file.text().strip()
        stem = name if self._named_form() is None else name.removesuffix(Path(name).suffix)
        self.file.setText(stem + self.form.extensions[0])

    def _browse(self) -> None:
        forms = sorted(self._forms, key=lambda form: form is not self.form)
        if (chosen := ask_to_save(self, self.session.preferences, Path(self.file.text()).stem, forms)) is not None:
            self._agreed = chosen[0]
            self.format.setCurrentIndex(self._forms.index(chosen[1]))
            self.file.setText(str(chosen[0]))

    def _save(self) -> None:
        preferences, name = self.session.preferences, self.file.text().strip() or self._suggested
        name += "" if self._named_form() or name == self._suggested else self.form.extensions[0]
        try:
            path = destination(name if name.startswith("~") else preferences.folder / name)
            if path != self._agreed and not may_replace(self, path):
                return
            self.write(path, self.form)
        except GalaxyError as error:
            self.notice.show_error(error)
            return
        preferences.folder = path.parent
        preferences.set_text(self._key, _kind(self.form))
        self.accept()
        # The window that is in front says when the file is written.
        self._window.activateWindow()


def _kind(form: Format) -> str:
    """The same in every language."""
    return " ".join([*form.extensions, *(value for _, value in form.options)])
