import csv
import math
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from galaxy_gui import formats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, LimitError
from galaxy_gui.core.schema import Attribute, Kind, Role, Scale
from galaxy_gui.core.views.tables import Column, TableView
from galaxy_gui.formats.samples import load_sample, samples
from galaxy_gui.formats.text import file_bytes
from tests.formats.files import assert_same, cells
from tests.helpers import table

AWKWARD = [
    "=1+1",
    "@a",
    "-x",
    "<0",
    "a&b",
    "it's",
    '"q"',
    "a,b",
    "a;b",
    "a b",
    "a\nb",
    "{x}",
    "5%x",
    "b\\",
    "żółć",
    "<r>x</r>",
]
ANY_TEXT = st.text(max_size=5) | st.sampled_from([*AWKWARD, "?", "", " a", "% galaxy: role=class"])
TITLES = ["x", "=2+2", "c, d", "c;d", "5' 2\"", "<b>", "waga [kg]", "źródło"]
DATES = st.one_of(st.integers(-20_000, 40_000).map(lambda day: day * 86_400.0), st.integers(0, 2**31).map(float))
FINE_DATES = st.integers(0, 10**15).map(lambda micros: micros / 1e6)


@st.composite
def data_sets(draw, titles, texts, dates):
    rows = draw(st.integers(0, 6))
    names = draw(st.lists(titles, min_size=1, max_size=4, unique=True))
    target, pairs = draw(st.sampled_from([None, *names])), []
    for name in names:
        kind, scale, labels = draw(st.sampled_from(Kind)), None, ()
        if kind in (Kind.NUMERIC, Kind.DATE):
            value = st.floats() if kind is Kind.NUMERIC else dates | st.just(math.nan)
            scale = draw(st.sampled_from([None, *Scale]))
        else:
            labels = tuple(draw(st.lists(texts, max_size=4, unique=True)))
            value = st.integers(-1, len(labels) - 1)
        values = draw(st.lists(value, min_size=rows, max_size=rows))
        if kind is Kind.TEXT:
            used = [code for code in dict.fromkeys(values) if code >= 0]
            labels, values = tuple(labels[code] for code in used), [used.index(v) if v >= 0 else -1 for v in values]
        role = Role.CLASS if name == target else draw(st.sampled_from([Role.INPUT, Role.IDENTIFIER, Role.IGNORED]))
        pairs.append((Attribute(name, kind, labels, role, scale), values))
    weights = draw(st.none() | st.lists(st.floats(0, 1e9), min_size=rows, max_size=rows)) if rows else None
    return Dataset.of(pairs, weights=weights)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("written")


@pytest.mark.parametrize("extension", ["arff", "parquet"])
@given(data_sets(ANY_TEXT.filter(bool), ANY_TEXT, DATES | FINE_DATES | st.floats()))
def test_nothing_is_lost(folder, extension, data):
    formats.write(data, folder / f"data.{extension}")
    assert_same(formats.read(folder / f"data.{extension}").data, data)


@pytest.mark.parametrize(
    ("extension", "options"), [("csv", {}), ("csv", {"decimal": ","}), ("tsv.gz", {}), ("xlsx", {})]
)
@given(data_sets(st.sampled_from(TITLES), st.sampled_from(AWKWARD), DATES | FINE_DATES))
def test_every_value_is_kept(folder, extension, options, data):
    data = data.replace(weights=None)
    formats.write(data, folder / f"data.{extension}", **options)
    # Left to itself, the reader takes a class of two numbers for labels.
    types = {attribute.name: "numeric" for attribute in data.schema if attribute.kind is Kind.NUMERIC}
    assert cells(formats.read(folder / f"data.{extension}", types=types).data) == cells(data)


@pytest.mark.parametrize("name", ["credit-g", "labor", "vote", "students", "cpu", "weather.nominal"])
@pytest.mark.parametrize("form", formats.WRITABLE, ids=lambda form: form.label)
def test_samples_survive_every_format(tmp_path, name, form):
    data, path = load_sample(name), tmp_path / f"data{form.extensions[0]}"
    formats.write(data, path, **dict(form.options))
    assert cells(formats.read(path, like=data.schema if name == "students" else None).data) == cells(data)


def test_csv_for_excel(tmp_path):
    data = table(weights=[1, 0.5], x=[1.5, None], c=["=1+1", "a;b"])
    formats.write(data, tmp_path / "a.csv", decimal=",")
    assert (tmp_path / "a.csv").read_bytes() == b'\xef\xbb\xbfrow weight;x;c\r\n1;1,5;" =1+1"\r\n0,5;;"a;b"\r\n'


def test_a_fraction_is_not_read_back_as_thousands(tmp_path):
    formats.write(table(x=[1.234, 500, 600]), tmp_path / "a.csv", decimal=",")
    data = formats.read(tmp_path / "a.csv").data
    assert (cells(data), data.notes) == ({"x": [1.234, 500, 600]}, ())


def test_a_text_that_many_rows_share_is_made_once(tmp_path):
    keys, asked = np.array([7, 3, 7, 7, 3]), []
    column = Column("set", keys, describe=lambda row: asked.append(row) or f"s{keys[row]}", keys_settle_text=True)
    formats.write_table(TableView(key="sets", title="Sets", columns=(column,)), tmp_path / "a.csv")
    assert ((tmp_path / "a.csv").read_text().split(), len(asked)) == (["set", "s7", "s3", "s7", "s7", "s3"], 2)


def test_a_result_table_keeps_every_digit_and_runs_no_formula(tmp_path):
    columns = (
        Column("rule", np.arange(2), describe=lambda row: f"=A{row}"),
        Column("lift", [0.1 + 0.2, None], ".2f"),
        Column("mixed", ["all", 1 / 3]),
    )
    view = TableView(key="rules", title="Rules: a/b", columns=columns)
    formats.write_table(view, tmp_path / "a.csv")
    assert list(csv.reader((tmp_path / "a.csv").read_text().splitlines())) == [
        ["rule", "lift", "mixed"],
        [" =A0", "0.30000000000000004", "all"],
        [" =A1", "", "0.3333333333333333"],
    ]
    formats.write_table(view, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet
    assert "<t>=A0</t>" in sheet
    assert "<v>0.30000000000000004</v>" in sheet


def test_refusals_leave_no_file(tmp_path):
    with pytest.raises(FileError, match=r"must end in one of \.arff"):
        formats.write(table(x=[1]), tmp_path / "a.doc")
    with pytest.raises(FileError, match="Cannot write"):
        formats.write(table(x=[1]), tmp_path / "absent" / "a.csv")
    with pytest.raises(LimitError, match="Save as CSV"):
        formats.write(Dataset([Attribute("x")], [np.zeros(2**20)]), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.name)
def test_samples_are_as_the_writer_writes_them(tmp_path, sample):
    data = load_sample(sample.name)
    formats.write(data, tmp_path / f"{sample.name}.arff")
    assert (tmp_path / f"{sample.name}.arff").read_bytes() == file_bytes(sample.path)
    assert sample.name in (sample.path.parent / "CREDITS.md").read_text(encoding="utf-8")


def test_long_whole_numbers_are_written_out(tmp_path):
    formats.write(table(x=[48123456789012, 0.5, 1e22]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().split() == ["x", "48123456789012", "0.5", "1e+22"]


def test_a_workbook_is_well_formed_whatever_its_text(tmp_path):
    labels = ["a\x01b", "_x0041_", "<c/>&amp;", "😀", "a\rb"]
    formats.write(
        table(c=labels, **{f"x{n}": range(5) for n in range(27)}).replace(name='<"😀">' * 9), tmp_path / "a.xlsx"
    )
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        parts = {name: ElementTree.fromstring(book.read(name)) for name in book.namelist()}
    assert parts["xl/worksheets/sheet1.xml"][0].get("ref") == "A1:AB6"
    reading = formats.read(tmp_path / "a.xlsx")
    assert (cells(reading.data)["c"], reading.sheets) == (labels, ('<"😀">' * 5 + "<",))
