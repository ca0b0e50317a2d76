import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from tests.charts import samples


@pytest.mark.skipif(not (shutil.which("xvfb-run") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
@pytest.mark.thorough
def test_a_tooltip_stays_while_a_real_pointer_rests_on_the_mark():
    command = ["xvfb-run", "-a", "-s", "-screen 0 1024x768x24", sys.executable, "-m", "tests.charts.pointer"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True, timeout=200)
    seen = json.loads(done.stdout)
    assert len(seen) >= 7
    kept = {name: (bool(first), rested == first, left) for name, (first, rested, left) in seen.items()}
    assert kept == dict.fromkeys(seen, (True, True, ""))


def test_the_event_that_a_resting_pointer_sends_shows_the_mark_under_it(use):
    user = use(samples.histogram())
    at = user.point(7.5, 1).toPoint()
    QApplication.sendEvent(user.surface, QHelpEvent(QEvent.Type.ToolTip, at, at))
    assert "width: 7.5" in QToolTip.text()
    QToolTip.hideText()
