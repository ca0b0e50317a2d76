"""Exports from a script's threads. Each script has a fresh process, since the first export starts Qt."""

import os
import subprocess
import sys
from pathlib import Path

import pypdfium2
import pytest

from galaxy_gui.charts.export import export_view, image_bytes
from galaxy_gui.core.errors import GalaxyError
from tests.charts import samples

pytestmark = pytest.mark.usefixtures("qapp")
START = """
import sys, threading
from pathlib import Path
from galaxy_gui.charts.export import export_view, image_bytes
from tests.charts import samples

folder = Path(sys.argv[1])

def export(name):
    for extension in ("png", "svg", "pdf"):
        export_view(samples.dated(), folder / f"{name}.{extension}")

def start(work, *names):
    threads = [threading.Thread(target=work, args=(name,)) for name in names]
    return [thread.start() or thread for thread in threads]

def finish(work, *names):
    for thread in start(work, *names):
        thread.join()
"""
SCRIPTS = {
    "one worker": ("finish(export, 'a')", "a"),
    "several workers, then the main thread": ("finish(export, *'abc'); export('d'); finish(export, 'e')", "abcde"),
    "the main thread, then workers": ("export('a'); finish(export, *'bc')", "abc"),
    "workers that outlast the main thread": ("start(export, *'ab')", "ab"),
}


def run(script, folder):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-c", START + script, folder]
    done = subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], capture_output=True, timeout=200)
    assert (done.returncode, done.stderr.decode()) == (0, "")


@pytest.mark.parametrize("case", SCRIPTS)
@pytest.mark.thorough
def test_threads_write_the_same_files_and_the_script_ends_cleanly(case, tmp_path):
    script, names = SCRIPTS[case]
    run(script, tmp_path)
    for extension in ("png", "svg", "pdf"):
        export_view(samples.dated(), expected := tmp_path / f"expected.{extension}")
        assert {(tmp_path / f"{name}.{extension}").read_bytes() for name in names} == {expected.read_bytes()}


def test_workers_write_the_first_reports_and_images_after_the_main_thread_ends(tmp_path):
    script = """
import galaxy_gui as gx
result = gx.evaluate(gx.sample("iris"), "naive-bayes")

def report(name):
    threading.main_thread().join()
    gx.report(result, folder / name, title="From a thread")

start(report, "report.pdf", "report.html")
start(lambda kind: (folder / kind).write_bytes(image_bytes(samples.roc(), kind)), "svg", "png")
"""
    run(script, tmp_path)
    assert "From a thread" in pypdfium2.PdfDocument(tmp_path / "report.pdf")[0].get_textpage().get_text_range()
    assert "image/svg+xml" in (tmp_path / "report.html").read_text("utf-8")
    for kind in ("svg", "png"):
        assert (tmp_path / kind).read_bytes() == image_bytes(samples.roc(), kind)


def test_an_unknown_image_format_is_refused():
    with pytest.raises(GalaxyError, match="svg or png"):
        image_bytes(samples.roc(), "jpeg")
