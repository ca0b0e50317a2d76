"""Installs Galaxy as users do, outside the checkout, and runs its main job there. It takes a few minutes.

python packaging/check_install.py [wheel] [git]     both unless one is named; git installs the last commit
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# WEKA's figure for J48 on iris, by 10-fold cross-validation.
ACCURACY = 0.96
WINDOW_JOB = """
import sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
import galaxy_gui
from galaxy_gui.gui.app import start
from galaxy_gui.gui.preferences import Preferences

def wait():
    while not window.session.jobs.is_idle:
        app.processEvents()

assert galaxy_gui.__file__.startswith(sys.prefix), "not the installed copy"
app = QApplication(["galaxy", "-platform", "offscreen"])
window, errors = start(app, Preferences(QSettings("settings.ini", QSettings.Format.IniFormat))), []
sys.excepthook = sys.__excepthook__
window.session.failed.connect(errors.append)
window.session.open_sample("iris")
wait()
window.classify_tab().start()
wait()
assert not errors, errors
for icon in (window.windowIcon(), window.bars.actions["open"].icon()):
    assert not icon.pixmap(32).isNull(), "an icon is missing"
print(window.session.runs.all[0].result.to_dict()["accuracy"])
"""


def main(ways: list[str]) -> None:
    for way in ways or ["wheel", "git"]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            check_main_job(install(way, folder), folder)
        print(f"{way}: installed, and the main job runs")


def install(way: str, folder: Path) -> Path:
    """Returns the folder of the installed programs."""
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip: list[str | Path] = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if way == "wheel":
        output([*pip, "wheel", "--no-deps", ROOT], folder)
    source = {"wheel": next(folder.glob("*.whl"), ""), "git": f"git+{ROOT.as_uri()}"}[way]
    output([*pip, "install", "--no-compile", str(source)], folder)
    return scripts


def check_main_job(scripts: Path, folder: Path) -> None:
    words = ["classify", "sample:iris", "--learner", "c45", "--json", "--chart", "tree=tree.png", "--report", "r.html"]
    by_command = json.loads(output([scripts / "galaxy", *words], folder))["accuracy"]
    by_window = float(output([scripts / "python", "-c", WINDOW_JOB], folder))
    if not by_command == by_window == ACCURACY:
        sys.exit(f"The command gave {by_command} and the window {by_window}, not {ACCURACY}.")
    if not all((folder / name).stat().st_size for name in ("tree.png", "r.html")):
        sys.exit("The chart or the report is empty.")


def output(command: list[str | Path], folder: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    main(sys.argv[1:])
