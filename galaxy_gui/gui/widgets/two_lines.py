"""List items with a title and a line about it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from galaxy_gui.gui.models.table import Index

SECOND_LINE, ASIDE, IS_MUTED = (Qt.ItemDataRole.UserRole + offset for offset in (2, 3, 4))


class TwoLineDelegate(QStyledItemDelegate):
    """A title with a remark at its right, over a muted second line."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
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
        painter.restore()
