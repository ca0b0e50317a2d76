"""Every type of layer in every format, read back by programs other than Qt."""

import base64
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from galaxy_gui.charts.export import export_view, on_paper
from galaxy_gui.charts.plots.marks import MARKS
from galaxy_gui.charts.saving import formats
from galaxy_gui.core.views import Axis, Bars, Boxes, Guide, Layer, Line, Points, Regions, Waterfall
from tests.charts import samples


class Sample(NamedTuple):
    """A layer called "mine" on axes from 0 to 10: a place that it paints, one that it leaves, and its CSV lines."""

    layer: Layer
    painted: tuple[float, float]
    blank: tuple[float, float]
    table: str


# Any mark is darker than this, and the grid is lighter.
FAINTEST_MARK = 215
X, Y = np.array([3.0, 7.0]), np.array([3.0, 5.0])
SAMPLES = {
    Line: Sample(Line(x=X, y=Y, name="mine", colour=0), (4, 3.5), (7, 3), "Series,x,y|mine,3,3|mine,7,5"),
    Points: Sample(Points(x=X, y=Y, name="mine", colour=0), (7, 5), (4, 3.5), "Series,x,y|mine,3,3|mine,7,5"),
    Bars: Sample(
        Bars(centres=X, heights=Y[None], names=("mine",)),
        (7, 4.5),
        (3, 4.5),
        "Series,x,y,Bar width|mine,3,3,0.8|mine,7,5,0.8",
    ),
    Boxes: Sample(
        Boxes(centres=Y[1:], quartiles=np.array([[1.0], [2], [4], [6], [7]]), means=X[:1], name="mine"),
        (5, 5),
        (9, 5),
        "Series,x,y,Lower whisker,Lower quartile,Median,Upper quartile,Upper whisker,Mean|mine,4,5,1,2,4,6,7,3",
    ),
    Regions: Sample(
        Regions(values=np.array([[0], [np.nan]]), names=("mine",)),
        (1, 5),
        (9, 5),
        "Series,x,y,Predicted|Regions,2.5,5,mine|Regions,7.5,5,",
    ),
    Waterfall: Sample(
        Waterfall(start=3, changes=np.array([4.0, -2]), texts=("3", "+4", "-2", "5"), names=("mine", "down")),
        (5, 1),
        (1, 1),
        "Series,x,y,Change|Waterfall,3,0,|Waterfall,7,1,4|Waterfall,5,2,-2|Waterfall,5,3,",
    ),
    Guide: Sample(Guide(x=3.3, name="mine"), (3.3, 5), (7, 3), "Series,x,y|mine,3.3,"),
}


def layer_types(base=Layer):
    return [kind for child in base.__subclasses__() for kind in (child, *layer_types(child))]


def pixels_and_text(path, size):
    """The picture at the drawing's own size, and its words. A PNG has none."""
    if path.suffix == ".pdf":
        page = pypdfium2.PdfDocument(path)[0]
        return page.render(scale=96 / 72).to_numpy()[..., :3], page.get_textpage().get_text_range()
    if path.suffix == ".svg":
        markup = path.read_text("utf-8")
        text = " ".join(ElementTree.fromstring(markup).itertext())
    else:
        box = f'width="{size.width()}" height="{size.height()}"'
        address = "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()
        markup, text = f'<svg xmlns="http://www.w3.org/2000/svg" {box}><image {box} href="{address}"/></svg>', None
    return samples.pixels(QImage.fromData(bytes(resvg_py.svg_to_bytes(svg_string=markup, dpi=96)))), text


@pytest.mark.parametrize("kind", dict.fromkeys([*MARKS.by_type, *layer_types()]), ids=lambda kind: kind.__name__)
def test_every_layer_is_in_every_format(kind, qapp, tmp_path):
    assert kind in SAMPLES, "A new layer needs a sample."
    sample = SAMPLES[kind]
    view = samples.plot(sample.layer, x=Axis("x", (0, 10)), y=Axis("y", (0, 10)))
    drawing = on_paper(view)
    size = drawing.paper_size()
    drawing.place(QRectF(QPointF(), size))

    def darkest(pixels, x, y):
        column, row = round(float(drawing.axes.x_pixels(x))), round(float(drawing.axes.y_pixels(y)))
        return pixels[row - 4 : row + 5, column - 4 : column + 5].min()

    for _, extension in formats(drawing):
        export_view(view, path := tmp_path / f"chart{extension}")
        if extension == ".csv":
            assert path.read_text("utf-8-sig").splitlines() == sample.table.split("|")
            continue
        pixels, text = pixels_and_text(path, size)
        assert darkest(pixels, *sample.painted) < FAINTEST_MARK < darkest(pixels, *sample.blank), extension
        assert text is None or "mine" in "".join(text.split()), extension
