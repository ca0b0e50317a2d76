"""Rests a real pointer on a mark of each kind of chart, and prints what the tooltips say. Needs an X display."""

import json
import subprocess
from itertools import product

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from galaxy_gui.charts.catalog import make_chart
from galaxy_gui.charts.theme import LIGHT
from tests.charts import samples


def move(point):
    """In two steps, since Qt drops a move to where it last saw the pointer."""
    for x in (point.x() - 1, point.x()):
        subprocess.run(["xdotool", "mousemove", str(x), str(point.y())], check=True)
        QTest.qWait(50)


def tooltip():
    return QToolTip.text() if QToolTip.isVisible() else ""


def wait_for(condition):
    for _ in range(500):
        if condition():
            return
        QTest.qWait(10)


def rest_on(view):
    """The tooltip on arrival, after a rest, and after leaving."""
    chart = make_chart(view, LIGHT)
    chart.setGeometry(0, 0, 690, 440)
    chart.show()
    chart.activateWindow()
    QTest.qWaitForWindowActive(chart)
    chart.grab()
    spots = (QPoint(x, y) for y, x in product(range(150, 400, 7), range(200, 600, 7)))
    move(chart.mapToGlobal(next(spot for spot in spots if chart.drawing.tip(QPointF(spot)))))
    wait_for(tooltip)
    first = tooltip()
    # Qt asks for a tooltip after 0.7 s, and takes 0.3 s to hide one.
    QTest.qWait(1300)
    rested = tooltip()
    move(QPoint(1000, 700))
    wait_for(lambda: not tooltip())
    left = tooltip()
    chart.close()
    return first, rested, left


if __name__ == "__main__":
    application = QApplication(["pointer", "-platform", "xcb"])
    one_of_each_type = {type(view).__name__: view for view in (make() for make in samples.EVERY_KIND.values())}
    print(json.dumps({name: rest_on(view) for name, view in one_of_each_type.items()}))
