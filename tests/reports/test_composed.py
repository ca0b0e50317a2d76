import base64
import subprocess
import sys
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage, QPainter

import galaxy_gui as gx
from galaxy_gui.charts.pictures import picture_of
from galaxy_gui.charts.saving import white_image
from galaxy_gui.core.views import Axis, Line, PlotView
from galaxy_gui.reports.document.blocks import Picture
from tests.charts import samples
from tests.charts.test_export import coarse
from tests.reports.test_document import MARKUP, Page, pdf_texts

pytestmark = pytest.mark.usefixtures("qapp")


def words_in(path):
    if path.suffix == ".docx":
        return " ".join(docx.Document(path).element.body.xpath(".//w:t/text()"))
    return " ".join(" ".join(Page(path).texts if path.suffix == ".html" else pdf_texts(path)).split())


def painted(block):
    size, paint = picture_of(block)
    picture = white_image(size)
    with QPainter(picture) as painter:
        paint(painter)
    return picture


@pytest.fixture(scope="module")
def result():
    return gx.evaluate(gx.sample("iris"), "oner")


@pytest.mark.parametrize("name", ["r.pdf", "r.html", "r.docx"])
def test_each_format_has_the_parts_in_order_and_the_users_text_as_text(result, tmp_path, name):
    sales = pd.DataFrame({"sold": [30405.8594, 2.5]}, index=pd.Index(["north", "south"], name="region"))
    long = " ".join(f"w{number}" for number in range(1500))
    parts = [
        gx.Heading("Findings"),
        f"{MARKUP}\x00\n- a bullet\n{long}",
        result,
        ("Figure 1", result.view("roc")),
        sales,
    ]
    gx.report([*parts, gx.Heading("Findings"), result.view("confusion")], tmp_path / name, title="Zażółć")
    text = words_in(tmp_path / name)
    expected = [
        "Zażółć",
        "Findings",
        MARKUP,
        "a bullet",
        "w0 ",
        "w1499",
        "OneR on iris",
        "92.0%",
        "Figure 1",
        "north 30406",
    ]
    places = [text.index(words) for words in (*expected, "Confusion matrix")]
    assert places == sorted(places)
    assert all(f"w{number} " in text for number in range(1500))


def test_word_gets_its_own_headings_tables_and_pictures(result, tmp_path):
    gx.report(result, tmp_path / "r.docx")
    written = docx.Document(tmp_path / "r.docx")
    assert [each.text for each in written.paragraphs if each.style.name == "Heading 1"] == ["1. Data: iris", "2. oner"]
    tables = [[[cell.text for cell in row.cells][1:] for row in table.rows][1:] for table in written.tables]
    assert [[str(count) for count in row] for row in result.to_dict()["confusion"]] in tables
    pictures = [QImage.fromData(part.blob) for part in written.part.package.image_parts]
    assert pictures and not any(picture.isGrayscale() for picture in pictures)
    assert all(shape.width.mm < 178 for shape in written.inline_shapes)


CLIPPED = PlotView(
    key="a",
    title="",
    x=Axis("x", (0, 1)),
    y=Axis("y", (0, 1)),
    layers=(Line(x=np.array([-1.0, 2]), y=np.array([-1.0, 2])),),
)


@pytest.mark.parametrize("kind", [*samples.EVERY_KIND, "clipped"])
def test_a_kept_picture_looks_like_its_view(kind):
    view = CLIPPED if kind == "clipped" else replace(samples.EVERY_KIND[kind](), title="", caption="")
    view = replace(view, shading="sequential") if kind == "heatmap" else view
    (block,) = gx.compose([view]).parts[0].blocks
    kept, live = painted(block), painted(Picture(view))
    assert np.abs(coarse(kept) - coarse(live)).mean() < 0.2 * (255 - coarse(live)).mean()
    assert samples.pixels(kept)[:, [0, -1]].min() == 255


def test_a_picture_in_a_project_cannot_bring_in_another_file(tmp_path):
    red = QImage(8, 8, QImage.Format.Format_RGB32)
    red.fill(0xFF0000)
    red.save(str(tmp_path / "red.png"))
    (block,) = gx.compose([CLIPPED]).parts[0].blocks

    def with_image(link):
        start, end, rest = block.svg.rpartition("</g>")
        image = f'<g><image width="900" height="900" xlink:href="{link}"/></g>'
        return samples.pixels(painted(replace(block, svg=start + image + end + rest)))[5, 5].tolist()

    assert with_image("data:image/png;base64," + base64.b64encode((tmp_path / "red.png").read_bytes()).decode())[1] == 0
    assert with_image(tmp_path / "red.png")[1] == 255
    with pytest.raises(gx.FileError, match="damaged"):
        painted(replace(block, svg=block.svg[:500]))


def test_a_new_process_writes_a_projects_report(result, tmp_path):
    report = gx.compose(["My own words.", result.view("roc")], title="Kept")
    gx.save_project(tmp_path / "p.gxproject", gx.sample("weather.nominal"), report=report)
    command = [sys.executable, "-m", "galaxy_gui", "report", tmp_path / "p.gxproject", "--out", tmp_path / "r.pdf"]
    subprocess.run(command, check=True)
    assert all(words in words_in(tmp_path / "r.pdf") for words in ("Kept", "My own words.", "False positive rate"))


def test_what_a_report_cannot_hold_is_named(tmp_path):
    with pytest.raises(gx.DataError, match="type int"):
        gx.report(["Text", 5], tmp_path / "r.pdf")
    assert not list(tmp_path.iterdir())
