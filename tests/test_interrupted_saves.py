"""A save that cannot end leaves the old file whole. Real kills and real limits need a process of their own."""

import json
import subprocess
import sys

import pytest

import galaxy_gui as gx

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

SAVERS = """
import galaxy_gui as gx
from galaxy_gui.charts.export import export_view
from galaxy_gui.formats import write_table

data = gx.sample("iris")
result = gx.evaluate(data, "c45")
savers = {
    "project.gxproject": lambda path: gx.save_project(path, data, [result]),
    "model.gxmodel": result.model.save,
    **{f"data.{end}": lambda path: gx.save(data, path) for end in ("arff", "arff.gz", "csv", "xlsx", "parquet")},
    **{f"table.{end}": lambda path: write_table(table, path) for end in ("csv", "xlsx")},
    **{f"report.{end}": lambda path: gx.report(result, path) for end in ("html", "pdf")},
    **{f"chart.{end}": lambda path: export_view(tree, path) for end in ("png", "svg", "pdf", "dot", "csv")},
}
tree, table = result.view("tree"), result.pages()[0].views()[-1]
"""
FULL_DISK = """
import json, resource
from pathlib import Path

def outcome(save, path):
    try:
        save(path)
    except gx.GalaxyError as error:
        return str(error)

for name in savers:
    Path(name).write_text("old")
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
places = (".", "no such folder", "model.gxmodel")
print(json.dumps({name: [outcome(save, Path(place, name)) for place in places] for name, save in savers.items()}))
"""
KILLED = """
import os, signal
import galaxy_gui as gx

class Doomed(gx.Job):
    def __setattr__(self, name, value):
        if name == "fraction" and value > 0.5:
            os.kill(os.getpid(), signal.SIGKILL)
        super().__setattr__(name, value)

data = gx.sample("credit-g")
with Doomed().running():
    gx.save_project("work.gxproject", data)
"""


def run(script, folder):
    return subprocess.run([sys.executable, "-B", "-c", script], cwd=folder, capture_output=True, text=True, timeout=300)


def test_a_full_disk_or_unwritable_folder_gets_a_message_and_loses_nothing(tmp_path):
    child = run(SAVERS + FULL_DISK, tmp_path)
    assert child.returncode == 0, child.stderr
    outcomes = json.loads(child.stdout)
    for name, messages in outcomes.items():
        for message, reason in zip(messages, ("File too large", "No such file", "Not a directory"), strict=True):
            assert message.startswith("Cannot write"), name
            assert name in message
            assert reason in message
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(outcomes, "old")


def test_a_kill_in_the_middle_of_a_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "work.gxproject"
    gx.save_project(path, gx.sample("iris"))
    assert run(KILLED, tmp_path).returncode == -9
    (half_written,) = set(tmp_path.iterdir()) - {path}
    assert half_written.stat().st_size > 10_000
    assert gx.load_project(path).data.to_pandas().equals(gx.sample("iris").to_pandas())
