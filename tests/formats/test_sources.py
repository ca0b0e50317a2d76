"""Workbooks, frames, options, limits and Stop."""

import datetime
import gzip
import subprocess
import sys
import threading
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from galaxy_gui import formats
from galaxy_gui.core.errors import DataError, FileError, LimitError, SpecError, Stopped
from galaxy_gui.core.jobs import Job
from galaxy_gui.formats import limits
from galaxy_gui.formats.samples import load_sample
from tests.formats.files import cells, note_on, parsed, saved, workbook


def test_a_workbook_goes_by_the_rules_of_text(tmp_path):
    rows = [
        ["Results"],
        [],
        ["x", "typed", "when", "ok", "code"],
        [1.234, 1.5, datetime.date(2024, 2, 1), True, "007"],
        [2.345, "60,5", datetime.datetime(2024, 2, 2, 10, 30), False, "007"],
        ["brak", 2, None, True, 12],
    ]
    path = workbook(tmp_path, {"cover": [["Read me"]], "data": rows}, corner=(2, 1))
    reading = formats.read(path.rename(tmp_path / "misnamed.csv"))
    assert cells(reading.data) == {
        "x": [1.234, 2.345, None],
        "typed": [1.5, 60.5, 2],
        "when": ["2024-02-01", "2024-02-02 10:30:00", None],
        "ok": ["TRUE", "FALSE", "TRUE"],
        "code": ["007", "007", "12"],
    }
    assert (reading.sheets, reading.settings.sheet, reading.settings.first_row) == (("cover", "data"), "data", 5)
    assert not any(note.doubt for note in reading.data.notes)


def test_a_late_text_cell_in_a_workbook_is_named(tmp_path):
    path = workbook(tmp_path, {"s": [["x", "c"], *([n, "a"] for n in range(1500)), ["oops", "a"]]})
    assert note_on(formats.read(path).data, "“oops” in row 1502")
    with pytest.raises(FileError, match="no sheet named “S”"):
        formats.read(path, sheet="S")


def test_an_ods_file(tmp_path):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    number = '<table:table-cell office:value-type="float" office:value="1.5"/>'
    rows = "".join(f"<table:table-row>{row}</table:table-row>" for row in (text("x") + text("c"), number + text("ż")))
    body = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>",
        )
    assert cells(formats.read(tmp_path / "a.ods").data) == {"x": [1.5], "c": ["ż"]}


@pytest.fixture
def frame():
    columns = {
        "n": pd.array([1, None, 3], "Int64"),
        "x": [0.5, np.nan, 2.5],
        "size": pd.Categorical(["big", None, "small"], ["small", "big", "huge"], ordered=True),
        "when": pd.to_datetime(["2024-01-01 01:00", None, "2024-01-02 01:00"]).tz_localize("Europe/Warsaw"),
        "typed": ["1,5", "?", "2"],
        "ok": [True, False, True],
    }
    return pd.DataFrame(columns, index=pd.Index(["a", "b", "c"], name="who"))


@pytest.mark.parametrize("through_parquet", [False, True])
def test_a_frame_keeps_its_types(frame, tmp_path, through_parquet):
    frame.to_parquet(tmp_path / "f.parquet")
    data = formats.read(tmp_path / "f.parquet" if through_parquet else frame).data
    assert cells(data) == {
        "who": ["a", "b", "c"],
        "n": [1, None, 3],
        "x": [0.5, None, 2.5],
        "size": ["big", None, "small"],
        "when": ["2024-01-01", None, "2024-01-02"],
        "typed": [1.5, None, 2],
        "ok": ["True", "False", "True"],
    }
    assert (data.schema["size"].kind, data.schema["size"].labels) == ("ordinal", ("small", "big", "huge"))
    assert (data.schema["who"].role, data.schema.target.name) == ("identifier", "ok")


def test_a_frame_of_odd_columns():
    frame = pd.DataFrame({0: [1, "a", None], 1: pd.cut([1, 5, 5], [0, 2, 9]), 2: [None] * 3, 3: [[1], [1], [2]]})
    assert list(cells(formats.read(frame).data).values()) == [
        ["1", "a", None],
        ["(0, 2]", "(2, 9]", "(2, 9]"],
        [None] * 3,
        ["[1]", "[1]", "[2]"],
    ]


def test_changing_a_frame_leaves_the_data_alone():
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5]})
    data = formats.read(frame).data
    frame.loc[0, "x"] = 9
    assert cells(data) == {"x": [1.5, 2.5, 3.5]}


def test_a_new_file_is_read_with_the_known_types():
    known = parsed("code,grade,sky,x,c\n007,1,sun,1,0\n010,2,rain,2,1\n007,2,sun,3,0\n", types={"grade": "nominal"})
    data = parsed("sky,x,grade,code,new\nRain,?,2.0,7,a\nfog,?,1.0,10,b\n", like=known.schema)
    assert cells(data) == {
        "sky": ["rain", "fog"],
        "x": [None] * 2,
        "grade": ["2", "1"],
        "code": ["007", "010"],
        "new": ["a", "b"],
    }
    assert (data.schema["sky"].labels, data.schema.class_index) == (("sun", "rain", "fog"), None)
    assert parsed("sky,c\n?,?\n", like=known.schema).schema.target == known.schema.target


def test_typed_sources_also_take_the_known_types():
    known = parsed("x,c\n1.5,0\n2,1\n3,1\n").schema
    arff = parsed("@relation r\n@attribute x {2,1.5}\n@attribute c numeric\n@data\n1.5,1\n", like=known)
    frame = formats.read(pd.DataFrame({"x": ["1.5"], "c": [1.0]}), like=known).data
    for data in (arff, frame):
        assert (data.schema, cells(data)) == (known, {"x": [1.5], "c": ["1"]})


def test_the_settings_found_read_the_file_the_same_way(tmp_path):
    path = saved(tmp_path, "Tytuł badań\n\nwaga;miasto\n60,5;Łódź\n7;Łódź\n".encode("cp1250"))
    reading = formats.read(path)
    expected = formats.ReadOptions("cp1250", ";", '"', ",", header=True, first_row=3, layout="table")
    assert (reading.settings, reading.overrides) == (expected, {})
    assert cells(formats.read(path, **vars(expected)).data) == cells(reading.data)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"seperator": ";"}, SpecError, "Did you mean “separator”"),
        ({"separator": "semicolom"}, SpecError, "Did you mean “semicolon”"),
        ({"encoding": "cp125"}, SpecError, "no encoding"),
        ({"encoding": "ascii"}, FileError, "Line 2 is not ascii"),
        ({"layout": "basket"}, SpecError, "Did you mean “baskets”"),
        ({"first_row": 0}, SpecError, "≥ 1"),
        ({"types": {"waga": "nominl"}}, SpecError, "Did you mean “nominal”"),
        ({"types": {"wage": "nominal"}}, DataError, "Did you mean “waga”"),
    ],
)
def test_bad_options(tmp_path, options, error, words):
    with pytest.raises(error, match=words):
        formats.read(saved(tmp_path, "waga,c\n1,ż\n"), **options)


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "csv.gz"])
def test_a_file_cut_short(tmp_path, extension):
    path = tmp_path / f"iris.{extension}"
    formats.write(load_sample("iris"), path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(FileError, match=r"iris.*damaged"):
        formats.read(path)


def test_what_is_no_data_file(tmp_path):
    picture = saved(tmp_path, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a.png")
    absent, folder = "No such file|not found|cannot find", "directory|folder|denied"
    reasons = {tmp_path / "absent.csv": absent, tmp_path: folder, picture: "an image", 5: "path", "": folder}
    for source, reason in reasons.items():
        with pytest.raises(FileError, match=reason):
            formats.read(source)


def test_limits(tmp_path, monkeypatch):
    far = workbook(tmp_path, {"s": [["a"], *[[]] * 99_999, [None] * 999 + [1]]})
    with pytest.raises(LimitError, match="100,001 rows by 1000 columns"):
        formats.read(far)
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(LimitError, match="Unpacked"):
        formats.read(saved(tmp_path, gzip.compress(b"1,2\n" * 1000)))
    monkeypatch.setattr(limits, "MAX_CELLS", 15)
    for text in ("a,b\n" + "1,2\n" * 9, "@relation r\n@attribute a real\n@data\n" + "0\n" * 20):
        with pytest.raises(LimitError, match="limit of 15 cells"):
            parsed(text)


@pytest.mark.parametrize("extension", ["arff", "csv", "xlsx", "parquet"])
def test_progress_and_stop(tmp_path, extension):
    path, job, iris = tmp_path / f"iris.{extension}", Job(), load_sample("iris")
    formats.write(iris, path)
    written = path.read_bytes()
    with job.running():
        formats.read(path)
        assert job.fraction == pytest.approx(1)
        job.stop()
        with pytest.raises(Stopped):
            formats.read(path)
        with pytest.raises(Stopped):
            formats.write(iris.take([0]), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], written)


def test_a_number_among_text_in_a_frame_keeps_its_point():
    frame = pd.DataFrame({"a": [1.234, "?", 2.345], "b": [Decimal("1.234")] * 3, "c": ["1,5", "2,5", "3,5"]})
    assert cells(formats.read(frame).data) == {"a": [1.234, None, 2.345], "b": [1.234] * 3, "c": [1.5, 2.5, 3.5]}


def test_times_with_a_zone_in_a_frame_are_noted():
    data = formats.read(pd.DataFrame({"t": pd.to_datetime(["2020-01-01T00:30+01:00"])})).data
    assert cells(data) == {"t": ["2019-12-31 23:30:00"]}
    assert note_on(data, "converted to UTC")


def test_stop_does_not_wait_for_a_sheet_to_load(tmp_path, monkeypatch):
    job, released, waits = Job(), threading.Event(), []

    class SlowBook:
        @staticmethod
        def from_filelike(file):
            job.stop()
            waits.append(released.wait(20))

    monkeypatch.setattr("galaxy_gui.formats.workbook.CalamineWorkbook", SlowBook)
    with pytest.raises(Stopped), job.running():
        formats.read(workbook(tmp_path, {"s": [["a"], [1]]}))
    assert not waits
    released.set()


def test_usual_files_are_read_and_written_without_the_slow_imports(tmp_path):
    rows = "".join(f"{n},5;{n % 28 + 1}.03.2024;O'Hara;NA;{n % 2}\n" for n in range(100))
    code = (
        "import sys; from galaxy_gui import formats; data = formats.read('data.csv').data\n"
        "for name in 'a.csv', 'a.xlsx', 'a.parquet', 'a.arff': formats.write(data, name); formats.read(name)\n"
        "print({'numba', 'sklearn', 'pyreadstat'} & set(sys.modules))"
    )
    saved(tmp_path, "x;day;name;gap;k\n" + rows)
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).stdout.strip() == b"set()"


def test_parquets_days_are_dates(tmp_path):
    pd.DataFrame({"day": [datetime.date(1969, 12, 31), None, datetime.date(2024, 2, 29)]}).to_parquet(
        tmp_path / "d.parquet"
    )
    assert cells(formats.read(tmp_path / "d.parquet").data) == {"day": ["1969-12-31", None, "2024-02-29"]}


def test_long_columns_of_few_and_of_many_numbers_come_back_from_parquet(tmp_path):
    frame = pd.DataFrame({"few": np.arange(200_000) % 7 / 2, "many": np.arange(200_000) / 3}).mask(lambda x: x == 1)
    formats.write(formats.read(frame).data, tmp_path / "d.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "d.parquet"), frame)
