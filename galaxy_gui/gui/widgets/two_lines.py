"""List items with a title and a line about it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetrics, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from galaxy_gui.gui.models.table import Index

SECOND_LINE, ASIDE, IS_MUTED = (Qt.ItemDataRole.UserRole + offset for offset in (2, 3, 4))


class TwoLineDelegate(QStyledItemDelegate):
    """A title with a remark at its right, over a muted second line. An item that cannot be picked is a heading."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, (1 if _is_heading(index) else 2) * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if _is_heading(index):
            _paint_heading(painter, option, index.data())
        else:
            self._paint_item(painter, option, index)
        painter.restore()

    def _paint_item(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_selected = option.state & QStyle.StateFlag.State_Selected
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(option.palette.highlight() if is_selected else option.palette.window())
            painter.drawRoundedRect(option.rect, 6, 6)
        area, align = option.rect.adjusted(8, 5, -8, -5), Qt.AlignmentFlag
        painter.setPen(option.palette.color(QPalette.ColorRole.PlaceholderText))
        painter.drawText(area, align.AlignRight | align.AlignTop, index.data(ASIDE) or "")
        second = option.fontMetrics.elidedText(index.data(SECOND_LINE) or "", Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, align.AlignLeft | align.AlignBottom, second)
        if not index.data(IS_MUTED):
            painter.setPen(option.palette.color(QPalette.ColorRole.Text))
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        room = area.width() - option.fontMetrics.horizontalAdvance(index.data(ASIDE) or "") - 6
        painter.drawText(
            area, align.AlignTop, QFontMetrics(bold).elidedText(index.data(), Qt.TextElideMode.ElideRight, room)
        )


def _is_heading(index: Index) -> bool:
    return index.flags() == Qt.ItemFlag.NoItemFlags


def _paint_heading(painter: QPainter, option: QStyleOptionViewItem, text: str) -> None:
    font, area = QFont(option.font), option.rect.adjusted(8, 0, -8, -3)
    font.setCapitalization(QFont.Capitalization.AllUppercase)
    font.setWeight(QFont.Weight.DemiBold)
    font.setPointSizeF(0.85 * QFontInfo(option.font).pointSizeF())
    painter.setFont(font)
    painter.setPen(option.palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Link))
    painter.drawText(area, Qt.AlignmentFlag.AlignBottom, text)
