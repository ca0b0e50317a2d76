"""The row that holds a chart's own controls."""

from PySide6.QtWidgets import QHBoxLayout, QLabel, QSpinBox, QWidget

from galaxy_gui.charts.drawing import VIEW_PACKAGES
from galaxy_gui.charts.registry import Registry

# By the type of drawing that each works, and is made from.
CONTROLS = Registry[QWidget](*VIEW_PACKAGES)


class Controls(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(6)

    def add_number(self, name: str, tip: str, at_zero: str = "") -> QSpinBox:
        """A named spin box. With `at_zero`, its lowest value reads as that word."""
        box = QSpinBox()
        box.setSpecialValueText(at_zero)
        box.setKeyboardTracking(False)
        box.setAccessibleName(name)
        box.setToolTip(tip)
        label = QLabel(name)
        label.setBuddy(box)
        self.row.addWidget(label)
        self.row.addWidget(box)
        return box


def show_number(box: QSpinBox, value: int, lowest: int, highest: int) -> None:
    """Follow the chart without telling it back."""
    if (box.value(), box.minimum(), box.maximum()) == (value, lowest, highest):
        return
    box.blockSignals(True)
    box.setRange(lowest, highest)
    box.setValue(value)
    box.blockSignals(False)
