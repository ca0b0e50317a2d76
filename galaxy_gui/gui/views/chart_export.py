"""The dialog that exports a chart, with a preview."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from galaxy_gui.charts import saving
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.paper import Paper
from galaxy_gui.charts.style import LIMITS, ChartStyle, wording
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.formats import Format
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.parts import STRETCH, button, column, label, panel, row, size_within_screen
from galaxy_gui.gui.widgets.preview import Preview
from galaxy_gui.gui.widgets.saving_dialog import SavingDialog

_TEXTS = {"title": mark("Title"), "x_title": mark("x axis"), "y_title": mark("y axis"), "caption": mark("Caption")}
# Each size's label, unit, step, and the value that the arrows go to from Auto.
_SIZES = {
    "width_mm": (mark("Width"), "mm", 5, 160),
    "height_mm": (mark("Height"), "mm", 5, 100),
    "font_pt": (mark("Font size"), "pt", 0.5, 8),
}
_PAUSE_MILLISECONDS, _PREVIEW_PIXELS = 150, 1300


class _SizeBox(QDoubleSpinBox):
    """Its 0 is Auto."""

    def __init__(self, name: str) -> None:
        title, unit, step, self._usual = _SIZES[name]
        self._least, most, _ = LIMITS[name]
        super().__init__(decimals=1, maximum=most, singleStep=step, suffix=f" {unit}")
        self.setSpecialValueText(tr("Auto"))
        self.setAccessibleName(tr(title))

    def stepBy(self, steps: int) -> None:
        following = self.value() + steps * self.singleStep() if self.value() else self._usual
        self.setValue(following if following >= self._least else 0)


class ChartExportDialog(SavingDialog):
    """The sizes and greyscale carry over to the next chart. The texts are each chart's own."""

    def __init__(self, parent: QWidget, session: Session, drawing: Drawing) -> None:
        forms = [Format(name, (extension,)) for name, extension in saving.formats(drawing)]
        super().__init__(parent, session, "chart", drawing.view.key, forms)
        self.setWindowTitle(tr("Export the chart"))
        self._drawing, self._previewing = drawing, LatestOnlyTask(session.jobs, self)
        self.texts = {name: QLineEdit() for name in wording(drawing.view)}
        self.sizes = {name: _SizeBox(name) for name in _SIZES}
        self.greyscale = QCheckBox(tr("Greyscale"))
        self.preview, self.measures = Preview(), label(look="muted")
        self._reset()
        self._recall()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._draw)
        form = QFormLayout()
        for name, line in self.texts.items():
            line.setAccessibleName(tr(_TEXTS[name]))
            line.textChanged.connect(lambda: self._pause.start())
        for box in self.sizes.values():
            box.valueChanged.connect(lambda: self._pause.start())
        self.greyscale.toggled.connect(self._draw)
        for field in (*self.texts.values(), *self.sizes.values()):
            form.addRow(label(field.accessibleName()), field)
        form.addRow("", self.greyscale)
        self._side = panel(column(form, row(STRETCH, button(tr("Reset"), self._reset)), STRETCH))
        self._side.setFixedWidth(300)
        self.set_content(row(self._side, column(self.preview, row(STRETCH, self.measures, STRETCH)), spacing=12))
        self.format.currentIndexChanged.connect(self._enable)
        self.resize(size_within_screen(self, QSize(940, 560)))
        self._enable()
        self._draw()

    def chart_style(self) -> ChartStyle:
        own = wording(self._drawing.view)
        chosen: dict[str, Any] = {name: line.text() for name, line in self.texts.items() if line.text() != own[name]}
        chosen |= {name: box.value() or None for name, box in self.sizes.items()}
        return ChartStyle(**chosen, greyscale=self.greyscale.isChecked())

    def write(self, path: Path, form: Format) -> None:
        style = self.chart_style() if self._is_picture else ChartStyle()
        self.session.save(path, partial(saving.save, self._drawing.for_paper(style), path))
        for name, box in self.sizes.items():
            self.session.preferences.set_text(f"export/{name}", str(box.value()))
        self.session.preferences.set_text("export/greyscale", "on" * self.greyscale.isChecked())

    @property
    def _is_picture(self) -> bool:
        return self.form.extensions[0] in saving.PICTURES

    def _enable(self) -> None:
        self._side.setEnabled(self._is_picture)
        self.save.setEnabled(not (self._is_picture and self.preview.picture.isNull() and self.notice.text))

    def _reset(self) -> None:
        for name, text in wording(self._drawing.view).items():
            self.texts[name].setText(text)
            self.texts[name].setCursorPosition(0)
        for box in self.sizes.values():
            box.setValue(0)
        self.greyscale.setChecked(False)

    def _recall(self) -> None:
        for name, box in self.sizes.items():
            with suppress(ValueError):
                box.setValue(float(self.session.preferences.text(f"export/{name}")))
        self.greyscale.setChecked(bool(self.session.preferences.text("export/greyscale")))

    def _draw(self) -> None:
        try:
            drawing = self._drawing.for_paper(self.chart_style())
        except GalaxyError as error:
            self._previewing.stop()
            self._refuse(error)
        else:
            self._previewing.start(partial(saving.preview, drawing, _PREVIEW_PIXELS), self._show, failed=self._refuse)

    def _show(self, drawn: tuple[QImage, Paper]) -> None:
        picture, paper = drawn
        width, height = (f"{side:.0f}" for side in paper.millimetres.toTuple())
        self.preview.show_picture(picture)
        self.measures.setText(
            tr("{width} × {height} mm, with text of {size} pt", width=width, height=height, size=f"{paper.font_pt:.3g}")
        )
        self.notice.dismiss()
        self._enable()

    def _refuse(self, error: GalaxyError) -> None:
        self.preview.show_picture(QImage())
        self.measures.clear()
        self.notice.show_error(error, "warning")
        self._enable()
