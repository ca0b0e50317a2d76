import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest

import galaxy_gui as gx
from galaxy_gui.api.reporting import document_of
from galaxy_gui.charts.pdf.pages import pdf_bytes
from galaxy_gui.cli.app import run_command
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.views import Column, TableView, TextView, Working, WorkingStep
from galaxy_gui.reports.document.blocks import Document, Heading, Picture, TableBlock
from galaxy_gui.reports.document.fitting import view_blocks
from galaxy_gui.reports.plain import table_text
from tests.helpers import mixed, table

MARKUP = "<script>alert(1)</script>&amp;"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts += [data] if data.strip() else []


def pdf_texts(path):
    """Each page's text, once it is seen that nothing is drawn in the margins."""
    texts = []
    for page in pypdfium2.PdfDocument(path):
        ink = page.render(grayscale=True).to_numpy().squeeze() < 250
        assert not (ink[:, :44].any() or ink[:, -44:].any() or ink[:44].any() or ink[-54:-36].any() or ink[-22:].any())
        texts.append(page.get_textpage().get_text_range())
    return texts


@pytest.fixture(scope="module")
def results():
    iris = gx.sample("iris")
    return [
        gx.evaluate(iris, "c45"),
        gx.evaluate(iris, "naive-bayes", filters="discretize bins=4", seed=42),
        gx.cluster(iris, "kmeans k=3"),
        gx.associate(gx.sample("baskets")),
    ]


def test_a_web_page_has_every_part_and_needs_no_other_file(results, tmp_path):
    gx.report(results, tmp_path / "r.html", title="Lab 3")
    page = Page(tmp_path / "r.html")
    for wanted in (
        "Lab 3",
        "150 rows, 5 attributes",
        "discretize bins=4",
        "equal-frequency",
        "seed 42",
        "96.0%",
        "Comparison of 2 runs",
    ):
        assert wanted in "\n".join(page.texts)
    assert "|Iris-setosa|49|1|0|Iris-versicolor|0|47|3|" in "|".join(page.texts)
    addresses = [value for _, attributes in page.tags for name, value in attributes.items() if name in ("src", "href")]
    charts = [address.partition(",")[2] for address in addresses if not address.startswith("#")]
    assert len(charts) > len(results)
    assert all(ElementTree.fromstring(base64.b64decode(chart)).tag.endswith("svg") for chart in charts)


def test_a_pdf_has_every_heading_and_chart_within_its_margins(results, tmp_path):
    gx.report(results, tmp_path / "r.pdf", working=True)
    texts = pdf_texts(tmp_path / "r.pdf")
    assert f"Page {len(texts)} of {len(texts)}" in texts[-1]
    whole = re.sub(r"\s", "", "".join(texts))
    for block in document_of(results, working=True).blocks:
        if isinstance(block, Heading | Picture):
            assert re.sub(r"\s", "", block.text if isinstance(block, Heading) else block.view.title) in whole


def test_the_working_comes_only_if_wanted(results):
    titles = {view.title for view in results[0].working()}
    for working in (False, True):
        headings = {
            block.text for block in document_of(results[0], working=working).blocks if isinstance(block, Heading)
        }
        assert titles & headings == (titles if working else set())
    assert titles


def test_data_sets_that_only_look_alike_are_each_described():
    document = document_of([gx.evaluate(mixed(seed=seed), "zeror") for seed in (1, 2, 2)])
    assert sum(isinstance(block, Heading) and "Data:" in block.text for block in document.blocks) == 2


def test_awkward_names_stay_text_and_on_the_page(tmp_path):
    labels = [MARKUP, "=1+1", "W" * 400, "長い名前" * 30, "a\x00b\nc"]
    data = table(**{MARKUP: labels * 4, "N" * 2000: np.arange(20), "y": labels * 4})
    named = {MARKUP: gx.evaluate(data, "c45", test="train"), "long " * 200: gx.cluster(data, "kmeans k=2")}
    for name in ("r.html", "r.pdf"):
        gx.report(named, tmp_path / name, title=MARKUP, working=True)
    page = Page(tmp_path / "r.html")
    assert MARKUP in page.texts
    assert "script" not in dict(page.tags)
    assert re.search(r"mso-number-format[^>]*>=1\+1<", (tmp_path / "r.html").read_text(encoding="utf-8"))
    assert MARKUP in pdf_texts(tmp_path / "r.pdf")[0]


def test_the_tallest_row_fits_under_the_tallest_headings(qapp, tmp_path):
    row = ("W" * 900,) * 6
    document = Document("T", "", (TableBlock(rows=(row, row), from_left=(True,) * 6, headings=row),))
    (tmp_path / "r.pdf").write_bytes(pdf_bytes(document))
    assert all("WWW" in text for text in pdf_texts(tmp_path / "r.pdf")[-2:])


def test_a_wide_table_goes_in_parts_and_a_long_one_says_what_it_leaves_out():
    columns = tuple(Column(f"column{n}", np.arange(5000) + n) for n in range(100))
    parts = list(view_blocks(TableView(key="t", title="T", columns=columns)))
    assert len(parts) > 1
    assert {part.headings[0] for part in parts} == {"column0"}
    assert [name for part in parts for name in part.headings[1:]] == [f"column{n}" for n in range(1, 24)]
    assert parts[-1].caption == "The first 39 of 5000 rows, and the last. The first 24 of 100 columns."


def test_long_text_and_working_say_what_they_leave_out():
    (listing,) = view_blocks(TextView(key="t", title="T", text="line\n" * 900))
    assert listing.caption == f"The first {len(listing.lines)} of 900 lines."
    steps = tuple(WorkingStep(f"step {n}") for n in range(100))
    texts = [block.text for block in view_blocks(Working(key="w", title="W", steps=steps))]
    assert texts[-3:] == ["step 28", "70 steps are left out here.", "step 99"]


def test_a_large_run_makes_a_small_report(tmp_path):
    gx.report(gx.evaluate(mixed(20_000, numeric=60), "c45", test="split:50"), tmp_path / "r.html")
    page = Page(tmp_path / "r.html")
    charts = (base64.b64decode(details["src"].partition(",")[2]) for tag, details in page.tags if tag == "img")
    assert any(b"folded away" in chart for chart in charts)
    assert "The first 40 of 63 rows" in "\n".join(page.texts)
    assert (tmp_path / "r.html").stat().st_size < 1_000_000


@pytest.mark.parametrize(("command", "spec"), [("classify", "oner"), ("cluster", "kmeans"), ("associate", "apriori")])
def test_commands_write_reports(command, spec, tmp_path):
    assert run_command([command, "sample:weather.nominal", "--learner", spec, "--report", str(tmp_path / "r.pdf")]) == 0
    assert f"2. {spec}" in "".join(pdf_texts(tmp_path / "r.pdf"))


def test_a_comparison_of_learners_makes_a_report(tmp_path):
    gx.report(gx.compare(gx.sample("iris"), ["zeror", "oner"], repeats=2, cache=False), tmp_path / "r.pdf")
    assert re.search(r"zeror.*oner.*iris\s+33\.3", pdf_texts(tmp_path / "r.pdf")[0], re.DOTALL)


def test_mistakes_get_their_reason(results, tmp_path):
    with pytest.raises(gx.GalaxyError, match=r"\.pdf, \.html or \.docx"):
        gx.report(results, tmp_path / "r.odt")
    with pytest.raises(gx.GalaxyError, match="one or more results"):
        gx.report([], tmp_path / "r.pdf")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("spec", ["linear", "logistic"])
def test_no_cut_loses_the_intercept(spec):
    result = gx.evaluate(mixed(200, numeric=70, nominal=0, classes=2), spec, test="train")
    blocks = document_of(result, working=True).blocks
    (terms,) = (block for block in blocks if isinstance(block, TableBlock) and block.headings[:1] == ("Term",))
    assert [row[0] for row in terms.rows[-2:]] == ["…", "(intercept)"]
    assert table_text(result.view("coefficients"), 20).splitlines()[-1].startswith("(intercept)")
    if spec == "linear":
        lines = [line for block in blocks for line in getattr(block, "lines", ())]
        intercept = short_number(abs(result.to_dict()["model"]["intercept"]))
        assert lines[lines.index("… and 31 more") + 1][2:] == intercept
