"""A picture of what a file will hold."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from galaxy_gui.core.i18n import tr

_MARGIN = 10


class Preview(QWidget):
    """It shows a sheet of paper as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.picture = QImage()
        self.setAccessibleName(tr("Preview"))
        self.setMinimumSize(240, 200)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture.isNull():
            return
        ratio, room = self.devicePixelRatioF(), self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        shown = self.picture.scaled(
            room.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        sheet = QRectF(room.topLeft(), QSizeF(shown.size()) / ratio).toRect()
        sheet.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.drawImage(sheet, shown)
            painter.setPen(self.palette().color(QPalette.ColorRole.Mid))
            painter.drawRect(sheet.adjusted(-1, -1, 0, 0))
