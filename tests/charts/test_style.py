import ctypes
import re
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PySide6.QtGui import QImage

import galaxy_gui as gx
from galaxy_gui.cli.app import run_command
from galaxy_gui.core.views import Bars, Line
from tests.charts import samples
from tests.charts.test_export import pdf_picture

pytestmark = pytest.mark.usefixtures("qapp")
COLUMN = {"width_mm": 80, "font_pt": 8}


def svg_picture(path, dpi):
    return QImage.fromData(bytes(resvg_py.svg_to_bytes(svg_path=str(path), dpi=dpi)))


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iterfind(".//{*}text")]


def pdf_font_sizes(path):
    page = pypdfium2.PdfDocument(path)[0]
    sizes = set()
    for text in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]):
        size, matrix = ctypes.c_float(), text.get_matrix()
        pypdfium2.raw.FPDFTextObj_GetFontSize(text, size)
        sizes.add(round(size.value * np.hypot(matrix.a, matrix.b), 1))
    return sizes


@pytest.mark.parametrize("kind", ["roc", "tree", "heatmap", "grid"])
def test_other_programs_find_the_size_and_font_that_were_asked_for(kind, tmp_path):
    view = samples.tree(60) if kind == "tree" else samples.EVERY_KIND[kind]()
    for extension in ("svg", "pdf", "png"):
        gx.export_view(view, tmp_path / f"chart.{extension}", **COLUMN)
    width, height = np.array(pypdfium2.PdfDocument(tmp_path / "chart.pdf")[0].get_size()) / 72 * 25.4
    svg, png = svg_picture(tmp_path / "chart.svg", 254), QImage(str(tmp_path / "chart.png"))
    assert width == pytest.approx(80, abs=0.01)
    assert np.array(svg.size().toTuple()) / 10 == pytest.approx([80, height], abs=0.11)
    assert np.array(png.size().toTuple()) / png.dotsPerMeterX() * 1000 == pytest.approx([80, height], abs=0.1)
    # The second is the title's.
    assert pdf_font_sizes(tmp_path / "chart.pdf") == {8.0, 9.5}
    root = ElementTree.parse(tmp_path / "chart.svg").getroot()
    points = 80 / 25.4 * 72 / float(root.get("viewBox").split()[2])
    assert {round(float(text.get("font-size")) * points, 1) for text in root.iterfind(".//{*}text")} == {8.0, 9.5}


def test_a_given_height_is_kept_and_an_impossible_one_is_refused(tmp_path):
    gx.export_view(samples.histogram(), tmp_path / "bars.pdf", width_mm=123.4, height_mm=56.7)
    assert np.array(pypdfium2.PdfDocument(tmp_path / "bars.pdf")[0].get_size()) / 72 * 25.4 == pytest.approx(
        [123.4, 56.7], abs=0.01
    )
    for sizes in ({"width_mm": 40, "font_pt": 20}, {"height_mm": 20}, {"width_mm": float("nan")}, {"font_pt": 0}):
        with pytest.raises(gx.GalaxyError):
            gx.export_view(samples.histogram(), tmp_path / "other.pdf", **sizes)
    assert not (tmp_path / "other.pdf").exists()


@pytest.mark.parametrize("kind", ["cloud", "heatmap", "tree"])
def test_greyscale_has_no_colour_in_any_format(kind, tmp_path):
    for extension, read in (("svg", lambda path: svg_picture(path, 96)), ("pdf", pdf_picture), ("png", QImage)):
        gx.export_view(samples.EVERY_KIND[kind](), tmp_path / f"chart.{extension}", greyscale=True)
        pixels = samples.pixels(read(str(tmp_path / f"chart.{extension}")))[..., :3]
        assert (np.ptp(pixels, axis=2).max(), pixels.min() < 80) == (0, True)


def test_grey_lines_differ_by_dash_and_marker_and_bars_by_hatching(tmp_path):
    x = np.arange(4.0)
    lines = (Line(x=x, y=x * n, colour=n, name=f"line {n}") for n in range(5))
    gx.export_view(samples.plot(*lines), tmp_path / "lines.svg", greyscale=True)
    marks = ElementTree.parse(tmp_path / "lines.svg").findall(".//{*}g[@clip-path]/{*}g")
    assert len({group.get("stroke-dasharray") for group in marks if group.get("stroke-width") == "1.4"}) == 5

    def outline(shape):
        numbers = np.array(re.findall(r"-?[\d.]+", shape.get("d") or shape.get("points") or "0 0"), float).reshape(
            -1, 2
        )
        return tuple((numbers - numbers[0]).round().ravel())

    assert len({outline(shape) for group in marks if group.get("stroke-width") == "0.7" for shape in group}) == 5
    bars = Bars(centres=x, heights=np.ones((5, 4)), names=tuple("abcde"))
    gx.export_view(samples.plot(bars), tmp_path / "bars.png", greyscale=True)
    pixels = samples.pixels(QImage(str(tmp_path / "bars.png")))[..., 0]
    pieces = [
        pixels[int(len(pixels) * down) :, int(pixels.shape[1] * 0.4) :][:20, :20]
        for down in (0.8, 0.65, 0.5, 0.35, 0.2)
    ]
    assert [piece.std() > 10 for piece in pieces] == [False, False, False, True, True]
    assert np.diff(sorted(piece.mean() for piece in pieces[:3])).min() > 60


def test_the_command_takes_the_same_style(tmp_path, capsys):
    words = ["classify", "sample:iris", "--learner", "zeror", "--chart", f"confusion={tmp_path / 'c.svg'}"]
    assert (
        run_command([*words, "--title", "Figure <3>", "--x-title", "Guess", "--y-title", "", "--width-mm", "90"]) == 0
    )
    texts = svg_texts(tmp_path / "c.svg")
    assert [text in texts for text in ("Figure <3>", "Guess", "Actual class")] == [True, True, False]
    assert svg_picture(tmp_path / "c.svg", 254).width() == 900
    capsys.readouterr()
    assert run_command([*words, "--font-pt", "1"]) == 1
    assert capsys.readouterr() == ("", "galaxy: The font size must be from 4 to 72 pt.\n")
