"""What differs on Windows and macOS. Each test runs on every system."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pypdfium2
import pytest
from PySide6.QtGui import QFontDatabase

import galaxy_gui as gx
from galaxy_gui.charts import application
from galaxy_gui.cli.app import run_command
from galaxy_gui.core.runtime import files, shell
from galaxy_gui.gui import style
from tests.system import held_open, split_by_the_shell

GALAXY = [sys.executable, "-m", "galaxy_gui"]
FROM_THE_FINDER = """
import os, sys
from PySide6.QtCore import QCoreApplication, QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from galaxy_gui.gui import app

def start_and_send(running, preferences, start=app.start):
    window = start(running, preferences)
    window.session.failed.connect(lambda error: os._exit(1))
    window.projects.changed.connect(lambda: window.session.state and os._exit(len(window.session.state.data)))
    QTimer.singleShot(0, lambda: QCoreApplication.sendEvent(running, QFileOpenEvent(sys.argv[1])))
    return window

QStandardPaths.setTestModeEnabled(True)
app.start, app.WarmUp.start = start_and_send, lambda self: None
app.QSettings = lambda make=app.QSettings: make("settings.ini", make.Format.IniFormat)
app.run_window(None)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)


def test_a_command_finds_fonts_and_writes_utf_8_whatever_the_code_page():
    Path("d.csv").write_text("log₂,żółć\n1,a\n2,b\n3,a\n", encoding="utf-8")
    bare = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
    words = ["info", "d.csv", "--attribute", "żółć", "--chart", "histogram=h.pdf"]
    printed = subprocess.check_output([*GALAXY, *words], env=bare | {"PYTHONIOENCODING": "cp1252"})
    assert "log₂" in printed.decode()
    assert "żółć" in pypdfium2.PdfDocument(Path("h.pdf").read_bytes())[0].get_textpage().get_text_bounded()


def test_without_fonts_a_chart_is_refused(qapp, monkeypatch, capsys):
    monkeypatch.setattr(application, "QFontDatabase", SimpleNamespace(families=list))
    assert run_command(["info", "sample:iris", "--attribute", "class", "--chart", "histogram=h.png"]) == 1
    assert ("No font is installed" in capsys.readouterr().err, Path("h.png").exists()) == (True, False)


def test_icons_bring_one_font_and_install_none(qapp, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    style._phosphor.cache_clear()
    assert not style.icon.__wrapped__("folder-open").pixmap(16).isNull()
    assert list(tmp_path.iterdir()) == []
    loaded = {family for number in range(12) for family in QFontDatabase.applicationFontFamilies(number)}
    assert loaded == {"Phosphor"}


def test_a_closed_pipe_is_no_error_and_costs_no_file():
    reader, writer = os.pipe()
    os.close(reader)
    # The text is longer than any buffer, and is printed before the chart is drawn.
    Path("wide.csv").write_text("\n".join(",".join(f"{row}{column}" for column in range(400)) for row in ("a", 1, 2)))
    words = ["info", "wide.csv", "--json", "--attribute", "a1", "--chart", "histogram=h.csv"]
    done = subprocess.run([*GALAXY, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr, Path("h.csv").exists()) == (0, b"", True)


def test_wildcards_are_expanded(capsys):
    Path("lab [1]").mkdir()
    for name in ("labor", "iris"):
        gx.save(gx.sample(name), f"lab [1]/{name}.arff")
    assert run_command(["compare", "lab [1]/*.arff", "--learner", "zeror", "--repeats", "2", "--no-cache"]) == 0
    printed = capsys.readouterr().out
    assert 0 < printed.index("iris") < printed.index("labor")
    assert run_command(["info", "lab [1]/i?is.*", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 150
    for pattern, message in (("lab [1]/*.arff", "Name one file"), ("*.csv", "*.csv")):
        assert run_command(["info", pattern]) == 1
        assert message in capsys.readouterr().err


@pytest.mark.parametrize("word", ['remove attributes="a b"', "a&b|c<d>^e", "C:\\my data\\", 'x\\"y', "it's 5%", ""])
def test_a_quoted_word_comes_through_the_shell(word):
    assert split_by_the_shell(f"{shell.shell_word(word)} next") == [word, "next"]


def test_hints_on_windows_have_double_quotes(monkeypatch, capsys):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    Path("d.csv").write_text("same,x,y\n" + "".join(f"1,{row % 7},{'ab'[row % 2]}\n" for row in range(40)))
    run_command(["info", "d.csv"])
    assert '--filter "remove attributes=same"' in capsys.readouterr().out
    assert run_command(["classify", "d.csv", "--learner", "'c45", "min_leaf=5'"]) == 1
    assert "Use double quotes" in capsys.readouterr().err


def test_saving_over_a_file_that_is_open_says_so_and_leaves_it():
    (path := Path("marks.xlsx")).write_text("old")
    with held_open(path), pytest.raises(gx.GalaxyError, match=r"marks\.xlsx: another program, such as Excel"):
        gx.save(gx.sample("iris"), path)
    assert (path.read_text(), list(Path().iterdir())) == ("old", [path])


def test_a_file_that_is_held_for_a_moment_is_waited_for(monkeypatch):
    (path := Path("notes.txt")).write_text("old")
    (hold := held_open(path)).__enter__()
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: hold.__exit__(None, None, None)))
    files.write_text(path, "new")
    assert path.read_text() == "new"


def test_a_file_from_the_finder_opens_in_the_running_window(tmp_path):
    gx.save(gx.sample("labor"), "labor.arff")
    home = {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", FROM_THE_FINDER, "labor.arff"], env=os.environ | home, timeout=300)
    assert done.returncode == 57
