"""Asking for a file to open or a place to save."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.formats import READABLE, Format
from galaxy_gui.gui.preferences import Preferences
from galaxy_gui.gui.widgets.parts import ask

MODEL_FORMAT = Format(mark("Galaxy model"), (".gxmodel",))
REPORT_FORMATS = (
    Format(mark("PDF document"), (".pdf",)),
    Format(mark("Word document"), (".docx",)),
    Format(mark("Web page"), (".html", ".htm")),
)


def ask_data_file(parent: QWidget, preferences: Preferences, title: str) -> Path | None:
    return ask_to_open(parent, preferences, title, _data_formats())


def ask_data_files(parent: QWidget, preferences: Preferences, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(preferences.folder), _opening_filters(_data_formats()))
    if names:
        preferences.folder = Path(names[0]).parent
    return [Path(name) for name in names]


def ask_to_open(parent: QWidget, preferences: Preferences, title: str, forms: Sequence[Format]) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(preferences.folder), _opening_filters(forms))
    if not name:
        return None
    preferences.folder = Path(name).parent
    return Path(name)


def ask_to_save(
    parent: QWidget, preferences: Preferences, stem: str, forms: Sequence[Format]
) -> tuple[Path, Format] | None:
    """An extension that the user types wins over the chosen type."""
    filters = [_filter_text(form) for form in forms]
    suggested = preferences.folder / file_stem(stem)
    name, chosen = QFileDialog.getSaveFileName(parent, tr("Save as"), str(suggested), ";;".join(filters))
    if not name:
        return None
    path, form = Path(name), forms[filters.index(chosen) if chosen in filters else 0]
    preferences.folder = path.parent
    for candidate in (form, *forms):
        if path.suffix.lower() in candidate.extensions:
            return path, candidate
    path = path.with_name(path.name + form.extensions[0])
    # The dialog asked only about the name as it was typed.
    return (path, form) if may_replace(parent, path) else None


def file_stem(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[:60] or "galaxy"


def may_replace(parent: QWidget, path: Path) -> bool:
    """It asks if there is such a file."""
    buttons = QMessageBox.StandardButton
    question = tr("{name} already exists. Replace it?", name=path.name)
    return not path.exists() or ask(parent, question, buttons.Yes | buttons.No) == buttons.Yes


def _data_formats() -> tuple[Format, ...]:
    everything = Format(mark("Data files"), tuple(extension for form in READABLE for extension in form.extensions))
    return everything, *READABLE


def _opening_filters(forms: Sequence[Format]) -> str:
    return ";;".join([*map(_filter_text, forms), tr("All files") + " (*)"])


def _filter_text(form: Format) -> str:
    return f"{tr(form.label)} ({' '.join('*' + extension for extension in form.extensions)})"
