import csv
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontInfo, QImage

from galaxy_gui.charts import text
from galaxy_gui.charts.export import export_view, on_paper, svg_text
from galaxy_gui.charts.saving import to_image
from galaxy_gui.charts.theme import DARK
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import FileError, LimitError, Stopped
from galaxy_gui.core.views import Axis, Bars, Line, PlotGrid
from tests.charts import samples

pytestmark = pytest.mark.usefixtures("qapp")
PICTURES = ("png", "svg", "pdf")


def coarse(picture):
    """Small enough that different programs' letters look alike."""
    return samples.pixels(
        picture.scaled(80, 60, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)
    )


def pdf_picture(path):
    page = np.ascontiguousarray(pypdfium2.PdfDocument(path)[0].render(scale=2, rev_byteorder=True).to_numpy()[..., :3])
    return QImage(page.data, page.shape[1], page.shape[0], page.strides[0], QImage.Format.Format_RGB888).copy()


def table(view, tmp_path):
    export_view(view, tmp_path / "numbers.csv")
    return list(csv.reader((tmp_path / "numbers.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("kind", samples.EVERY_KIND)
def test_other_programs_draw_the_same_picture_with_nothing_cut_off(kind, tmp_path):
    view = samples.EVERY_KIND[kind]()
    for extension in (*PICTURES, "csv"):
        export_view(view, tmp_path / f"chart.{extension}")
    png = QImage(str(tmp_path / "chart.png"))
    svg = QImage.fromData(bytes(resvg_py.svg_to_bytes(svg_path=str(tmp_path / "chart.svg"), dpi=96)))
    ink = 255 - coarse(png)
    for other in (svg, pdf_picture(tmp_path / "chart.pdf")):
        assert np.abs(coarse(other) - coarse(png)).mean() < 0.25 * ink.mean()
    pixels = samples.pixels(png)
    assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) == 255


def test_svg_text_names_fonts_that_other_machines_have():
    named = {
        element.get("font-family") for element in ElementTree.fromstring(svg_text(samples.roc())).iterfind(".//{*}text")
    }
    assert [("Arial" in families, families.endswith("sans-serif")) for families in named] == [(True, True)]


def test_without_arial_the_font_is_one_that_is_installed(monkeypatch):
    monkeypatch.setattr(text, "FAMILIES", ())
    name = text.family.__wrapped__()
    assert QFontInfo(QFont(name)).family() == name


@pytest.mark.parametrize("extension", PICTURES)
def test_a_stopped_export_leaves_no_file(extension, tmp_path):
    job = jobs.Job()
    job.stop()
    with job.running(), pytest.raises(Stopped):
        export_view(samples.tree(), tmp_path / f"tree.{extension}")
    assert not list(tmp_path.iterdir())


def test_a_long_svg_file_is_whole(tmp_path):
    view = samples.tree(600)
    export_view(view, tmp_path / "tree.svg")
    texts = [element.text for element in ElementTree.parse(tmp_path / "tree.svg").iterfind(".//{*}text")]
    leaves = [node for node in range(1, 600) if view.counts[node].any() and node not in view.parents]
    assert sum(text in view.classes for text in texts) >= len(leaves)


@pytest.mark.parametrize("extension", ["svg", "pdf"])
def test_a_million_points_make_a_small_file(extension, tmp_path):
    export_view(samples.plot(samples.clouds(1_000_000)), tmp_path / f"chart.{extension}")
    assert (tmp_path / f"chart.{extension}").stat().st_size < 500_000


def test_a_zoomed_export_is_clipped_to_its_axes(use, tmp_path):
    user = use(samples.plot(Line(x=np.array([0, 1.0]), y=np.array([0, 1.0]), colour=1)))
    user.press(*["Plus"] * 8)
    user.chart.export(tmp_path / "zoomed.svg")
    pixels = samples.pixels(
        QImage.fromData(bytes(resvg_py.svg_to_bytes(svg_path=str(tmp_path / "zoomed.svg"), dpi=96)))
    )
    orange = pixels[..., 0] - pixels[..., 2] > 100
    assert orange.any()
    assert not orange[:, :30].any()
    assert not orange[-30:].any()


def test_files_depend_on_no_screen_theme_or_thread(use, tmp_path):
    script = (
        "import sys; from galaxy_gui.charts.export import export_view; from tests.charts import samples\n"
        "for path in sys.argv[1:]: export_view(samples.dated(), path)"
    )
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    paths = [tmp_path / f"bare.{extension}" for extension in PICTURES]
    scaled = environment | {"QT_SCALE_FACTOR": "2", "QT_FONT_DPI": "144"}
    subprocess.run([sys.executable, "-c", script, *paths], env=scaled, cwd=Path(__file__).parents[2], check=True)
    chart = use(samples.dated(), theme=DARK, size=(500, 600)).chart
    for path in paths:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(chart.export_job(path.with_stem("shown"))).result()
        assert path.with_stem("shown").read_bytes() == path.read_bytes(), path.suffix


def test_users_text_stays_text(tmp_path):
    view = replace(samples.heatmap(labels=samples.AWKWARD[:6]), title="</title>&\x02")
    texts = {"".join(element.itertext()) for element in ElementTree.fromstring(svg_text(view)).iter()}
    assert {*samples.AWKWARD[:6], "</title>& "} <= texts
    export_view(view, tmp_path / "chart.pdf")
    assert "<b>x</b>" in pypdfium2.PdfDocument(tmp_path / "chart.pdf")[0].get_textpage().get_text_range()


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_the_tree_as_it_was_written(tmp_path):
    words = ["<0", "a&amp;b", 'say "hi" \\N\\', "Zażółć"]
    view = replace(samples.tree_of([-1, 0, 0, 0]), labels=words, branches=words)
    export_view(view, tmp_path / "tree.dot")
    graph = json.loads(subprocess.run(["dot", "-Tjson", tmp_path / "tree.dot"], capture_output=True, check=True).stdout)
    for kind, expected in (("objects", words), ("edges", words[1:])):
        assert [next(step["text"] for step in part["_ldraw_"] if "text" in step) for part in graph[kind]] == expected


def test_csv_holds_the_numbers(tmp_path):
    bars = Bars(centres=np.arange(2.0), heights=np.array([[0.1, 2]]), names=("n",))
    assert table(samples.plot(bars, x=Axis("kind", labels=("a", "b"))), tmp_path) == [
        ["Series", "kind", "height"],
        ["n", "a", "0.1"],
        ["n", "b", "2"],
    ]
    matrix = replace(samples.heatmap(2), values=np.array([[6, 2], [1, 3.0]]))
    assert table(matrix, tmp_path)[1:] == [["class 1", "6", "2"], ["class 2", "1", "3"]]
    neuron = replace(samples.network((1, 1)), weights=(np.array([[0.5]]),), biases=(np.array([-2.0]),))
    assert table(neuron, tmp_path)[1:] == [["1", "input 1", "class 1", "0.5"], ["1", "bias", "class 1", "-2"]]


def test_csv_of_several_plots_has_labels_dates_and_numbers_in_one_column(tmp_path):
    line = Line(x=np.array([0, 1.0]), y=np.array([0.5, np.nan]))
    axes = (Axis("a", labels=("p", "q")), Axis("b", dates=True), Axis("c"))
    rows = table(PlotGrid(key="grid", title="", plots=tuple(samples.plot(line, x=x) for x in axes)), tmp_path)
    assert [row[-2] for row in rows] == ["x", "p", "q", "1970-01-01", "1970-01-01 00:00:01", "0", "1"]
    assert [row[-1] for row in rows[1:]] == ["0.5", ""] * 3


def test_refusals_say_why_and_leave_the_old_file(tmp_path):
    with pytest.raises(FileError, match=r"\.png, \.svg, \.pdf, \.csv\.$"):
        export_view(samples.roc(), tmp_path / "roc.dot")
    with pytest.raises(FileError, match="Cannot write"):
        export_view(samples.roc(), tmp_path / "absent" / "roc.png")
    (tmp_path / "tree.png").write_text("old")
    with pytest.raises(LimitError, match="SVG or PDF"):
        export_view(samples.tree(4000), tmp_path / "tree.png")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("tree.png", "old")]


def test_long_labels_are_printed_whole():
    labels = tuple(f"{name} of a rather long and descriptive kind" for name in samples.names("class", 12))
    tree = samples.tree(8, words=[" ".join(labels[:3])])
    assert all("…" not in svg_text(view) for view in (samples.heatmap(labels=labels), tree))


def test_a_report_gets_a_large_tree_folded_to_a_page():
    assert max(to_image(on_paper(samples.tree(4000), in_report=True)).size().toTuple()) < 2600
