"""Zip archives, JSON, SPSS, Stata, SAS, libsvm, KEEL, XRFF and C4.5."""

import datetime
import gzip
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.datasets import dump_svmlight_file

from galaxy_gui import formats
from galaxy_gui.core.errors import FileError, LimitError, Stopped
from galaxy_gui.core.jobs import Job
from galaxy_gui.formats import limits
from tests.formats.files import assert_same, cells, note_on, parsed, saved, workbook
from tests.formats.zips import zipped

TABLE = {"x": [1.5, None, 3], "n": [4, 9, 6], "c": ["a", "b", "a"]}
CSV = "x,n,c\n1.5,4,a\n,9,b\n3,6,a\n"
KEEL = """@relation toy
@attribute Class {very good, bad}
@attribute A real[0.0, 1.0]
@attribute B integer [1, 9]
@attribute C real [0, 1]
@inputs A, B
@outputs Class
@data
very good, 0.1, 3, 1
bad, <null>, 7, 0
"""
XRFF = """<!-- made by hand -->
<!DOCTYPE dataset [<!ELEMENT dataset (header,body)> <!ATTLIST instance weight CDATA #IMPLIED>]>
<dataset name="t"><header><attributes>
<attribute name="c" type="nominal" class="yes"><labels><label>a &amp; b</label><label>ż</label></labels></attribute>
<attribute name="day" type="date" format="yyyy-MM-dd"/>
<attribute name="x" type="numeric"><metadata><property name="weight">0.9</property></metadata></attribute>
</attributes></header><body><instances>
<instance weight="2"><value>ż</value><value>2024-02-01</value><value>?</value></instance>
<instance type="sparse"><value index="2" missing="yes"/><value index="3"> 1.5 </value></instance>
</instances></body></dataset>
"""
NAMES = "| Census\n>50K, <=50K.\n\nage: continuous.\nwork: Private, Self\\, paid,\n  Never. | rare\nnote: ignore.\n"
LIBSVM = "# a comment\n+1 1:0.5 3:2 \n-1 2:-1 # why\n-1\n"


def read(folder, content, name, **options):
    return formats.read(saved(folder, content, name), **options).data


@pytest.mark.parametrize(
    ("name", "shape"),
    [("libsvm.txt", (8, 10)), ("keel.dat", (2, 3)), ("commented.xrff", (1, 1)), ("one_csv.zip", (2, 2))],
)
def test_the_reported_files(shared, name, shape):
    data = formats.read(shared / "data" / "faults" / name).data
    assert (len(data), len(data.schema)) == shape


@pytest.mark.parametrize("name", ["d/t.csv", "t.csv.gz", "SMSSpamCollection"])
def test_a_zip_with_one_table(tmp_path, name):
    others = {"__MACOSX/d/._t.csv": b"\0\5", "README.txt": "a,b", "LICENSE": "MIT", "plot.png": b"\x89PNG", "d/": ""}
    content = gzip.compress(CSV.encode()) if name.endswith(".gz") else CSV
    assert cells(read(tmp_path, zipped(others | {name: content}), "a.zip")) == TABLE


def test_a_zip_with_several_tables_offers_them(tmp_path):
    book = workbook(tmp_path, {"one": [["a", "b"], [1, 2]], "two": [["p", "q"], [3, 4]]}).read_bytes()
    path = saved(tmp_path, zipped({"d/train.csv": CSV, "book.xlsx": book}), "a.zip")
    with pytest.raises(FileError, match=r"“d/train\.csv”, “book\.xlsx”") as refused:
        formats.read(path)
    reading = formats.read(path, **refused.value.fix.reading)
    assert reading.sheets == ("d/train.csv", "book.xlsx/one", "book.xlsx/two")
    assert reading.settings.sheet == "book.xlsx/one"
    assert cells(formats.read(path, **note_on(reading.data, "“two”").fix.reading).data) == {"p": [3], "q": [4]}
    assert cells(formats.read(path, sheet="train.csv").data) == TABLE


def test_a_zip_is_limited_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(LimitError, match="Unpacked"):
        read(tmp_path, zipped({"t.csv": CSV * 100}), "a.zip")


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "lines"])
def test_json_as_pandas_writes_it(tmp_path, orient):
    options = {"orient": "records", "lines": True} if orient == "lines" else {"orient": orient}
    assert cells(read(tmp_path, pd.DataFrame(TABLE).to_json(**options), "misnamed.csv")) == TABLE
    if orient not in ("records", "lines"):
        named = parsed(pd.DataFrame(TABLE, index=["p", "q", "r"]).to_json(**options))
        assert (cells(named), named.schema["id"].role) == ({"id": ["p", "q", "r"]} | TABLE, "identifier")


RECORDS = [{"x": 1.5, "n": 4, "c": "a"}, {"n": 9, "c": "b"}, {"x": 3, "n": "6", "c": "a"}]


@pytest.mark.parametrize(
    "document",
    [
        TABLE,
        {"status": "ok", "result": {"count": 3, "items": RECORDS}, "errors": []},
        {"data": RECORDS},
        [{"page": 1}, RECORDS],
        {"latitude": 52, "hourly": TABLE},
        [list(TABLE), *zip(*TABLE.values(), strict=True)],
    ],
)
def test_json_as_web_services_write_it(document):
    assert cells(parsed(json.dumps(document, indent=1))) == cells(parsed(json.dumps(document))) == TABLE


def test_nested_json_is_flattened_and_keeps_long_numbers():
    rows = [
        {"k": 12345678901234567891, "at": {"city": "Łódź", "xy": [1.5, 2]}, "tags": ["a"], "code": "007", "m": 1.234},
        {"k": None, "at": None, "tags": [], "code": "010", "m": "?"},
    ]
    assert cells(parsed(json.dumps(rows))) == {
        "k": ["12345678901234567891", None],
        "at.city": ["Łódź", None],
        "at.xy.1": [1.5, None],
        "at.xy.2": [2, None],
        "tags": ['["a"]', "[]"],
        "code": ["007", "010"],
        "m": [1.234, None],
    }


def test_json_that_reads_both_ways_is_a_doubt():
    text = json.dumps({"a": {"p": 1, "q": 2, "r": 7}, "b": {"p": 3, "q": 4, "r": 5}})
    note = note_on(data := parsed(text), "was read")
    assert (data.schema.names, note.doubt) == (("id", "a", "b"), True)
    assert parsed(text, **note.fix.reading).schema.names == ("id", "p", "q", "r")


def test_spss_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame(
        {
            "age": [30, 999, 41, 52],
            "scale": [1, 2, 3, 4],
            "day": [datetime.date(2024, 2, 1)] * 4,
            "town": ["Łódź", "x", "", "Łódź"],
            "size": [2, 1, 9, 2],
        }
    )
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "a.sav",
        variable_value_labels={"age": {999: "refused"}, "scale": {1: "low"}, "size": {2: "big", 1: "small", 9: "?!"}},
        missing_ranges={"age": [{"lo": 900, "hi": 999}], "size": [9], "town": ["x"]},
        variable_measure={"size": "ordinal"},
    )
    data = formats.read(path).data
    assert cells(data) == {
        "age": [30, None, 41, 52],
        "scale": [1, 2, 3, 4],
        "day": ["2024-02-01"] * 4,
        "town": ["Łódź", None, None, "Łódź"],
        "size": ["big", "small", None, "big"],
    }
    assert (data.schema.target.kind, data.schema.target.labels) == ("ordinal", ("small", "big"))
    assert cells(formats.read(path, **note_on(data, "few values").fix.reading).data)["scale"] == ["low", "2", "3", "4"]
    assert cells(formats.read(path, types={"size": "numeric"}).data)["size"] == [2, 1, None, 2]
    with pytest.raises(FileError, match="SPSS file is damaged"):
        read(tmp_path, path.read_bytes()[:-30], "cut.sav")


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels_and_short_floats(tmp_path, version):
    frame = pd.DataFrame({"x": np.float32([0.1, np.nan, 2.7]), "c": np.int8([1, 2, 1])})
    frame.to_stata(tmp_path / "a.dta", write_index=False, version=version, value_labels={"c": {1: "no", 2: "yes"}})
    assert cells(formats.read(tmp_path / "a.dta").data) == {"x": [0.1, None, 2.7], "c": ["no", "yes", "no"]}


def test_statas_lettered_missing_codes(tmp_path):
    frame = pd.DataFrame({"c": [1, "a", 2]})
    labels = {"c": {1: "no", 2: "yes", "a": "refused"}}
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_value_labels=labels, missing_user_values={"c": ["a"]})
    data = formats.read(tmp_path / "a.dta").data
    assert (cells(data), data.schema["c"].labels) == ({"c": ["no", None, "yes"]}, ("no", "yes"))


@pytest.mark.parametrize("write", [pyreadstat.write_xport, pyreadstat.write_por])
def test_transport_files(tmp_path, write):
    write(pd.DataFrame(TABLE).rename(columns=str.upper), tmp_path / "a")
    assert list(cells(formats.read(tmp_path / "a").data).values()) == list(TABLE.values())


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, monkeypatch, zero_based):
    monkeypatch.setattr("galaxy_gui.formats.libsvm._BLOCK_BYTES", 100)
    random = np.random.default_rng(0)
    x, y = random.integers(-2, 3, (40, 6)) / 4, np.arange(40) % 3
    dump_svmlight_file(x, y, str(tmp_path / "a"), zero_based=zero_based, comment="hello", query_id=np.arange(40) // 4)
    data = formats.read(tmp_path / "a").data
    np.testing.assert_array_equal(np.transpose(data.columns[1:]), np.column_stack([x, y]))
    assert (data.schema.target.labels, data.schema["qid"].role) == (("0", "1", "2"), "group")


def test_a_libsvm_test_file_has_zeros_in_the_columns_that_it_lacks():
    known = parsed(LIBSVM)
    assert cells(known) == {"x1": [0.5, 0, 0], "x2": [0, -1, 0], "x3": [2, 0, 0], "class": ["1", "-1", "-1"]}
    new = parsed("1 2:7\n", like=known.schema)
    assert (new.schema, cells(new)) == (known.schema, {"x1": [0], "x2": [7], "x3": [0], "class": ["1"]})
    assert cells(parsed("2.5 1:1\n3 1:2\n"))["class"] == [2.5, 3]
    with pytest.raises(LimitError, match="2,000,000,000 columns"):
        parsed("1 2000000000:1\n")


def test_keel():
    data = parsed(KEEL)
    assert cells(data) == {"Class": ["very good", "bad"], "A": [0.1, None], "B": [3, 7], "C": [1, 0]}
    assert [attribute.role for attribute in data.schema] == ["class", "input", "input", "ignored"]


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(XRFF.encode()),
        XRFF.encode("utf-16"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>' + XRFF).encode("iso-8859-2"),
    ],
    ids=["gzip", "utf-16", "code page"],
)
def test_xrff(tmp_path, content):
    data = read(tmp_path, content, "a.xml")
    assert cells(data) == {"c": ["ż", "a & b"], "day": ["2024-02-01", None], "x": [None, 1.5]}
    assert (data.schema.target.name, data.weights.tolist()) == ("c", [2, 1])


def test_c45_opens_by_either_file(tmp_path):
    rows = "39, Never, k, <=50K\n\n?, Self\\, paid, m, >50K\n"
    names = saved(tmp_path, NAMES, "a.names")
    data = read(tmp_path, rows, "a.data")
    assert cells(data) == {
        "age": [39, None],
        "work": ["Never", "Self, paid"],
        "note": ["k", "m"],
        "class": ["<=50K", ">50K"],
    }
    assert [attribute.role for attribute in data.schema] == ["input", "input", "ignored", "class"]
    assert data.schema.target.labels == (">50K", "<=50K")
    assert_same(formats.read(names).data, data)
    assert_same(read(tmp_path, "|1x3 Cross validator\n" + rows.replace("K\n", "K.\n"), "a.test"), data)
    assert_same(read(tmp_path, zipped({"a.names": NAMES, "a.data": rows, "Index": "a"}), "b.zip"), data)
    with pytest.raises(FileError, match="Line 4 has 2 values"):
        read(tmp_path, rows + "1, Never\n", "a.data")


def test_c50_names_its_class(tmp_path):
    saved(tmp_path, "c.\nc: a, b.\nx: continuous.\ntwice := x * 2.\n", "a.names")
    data = read(tmp_path, "b,1.234\na,2.345\n", "a.data")
    assert (cells(data), data.schema.target.name) == ({"c": ["b", "a"], "x": [1.234, 2.345]}, "c")


@pytest.mark.parametrize(
    "names", ["1. Title: Iris Plants\n\n2. Sources:\n (a) Creator: R.A. Fisher\n", "Iris\nBy: Fisher\nIn: 1936", NAMES]
)
def test_names_that_declare_nothing_of_the_rows_leave_them_alone(tmp_path, names):
    alone = read(tmp_path, "5.1,3.5,setosa\n4.9,3.0,setosa\n", "a.data")
    assert_same(read(tmp_path, names, "a.names"), alone)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": 1}\n{"a": }\n', "JSON is damaged or cut short at line 2"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"name": "x", "scripts": {"test": "y"}}', "holds no table"),
        (LIBSVM + "1 3:1 2:1\n", "Line 5 is not a libsvm row"),
        ("1,2 1:1 2:1\n", "Line 1 is not a libsvm row"),
        (KEEL + "bad, x, 1, 1\n", "Line 11: “x” in “A”"),
        (KEEL.replace("A, B", "A, D"), "“D”, which is no attribute"),
        (XRFF.replace("1.5", "x"), "Line 9: “x” in “x”"),
        (XRFF[:-20], "XML is damaged"),
        (XRFF.replace("[<", '[<!ENTITY a "aaaa"><!ENTITY b "&a;&a;"><'), "entities are not allowed"),
    ],
    ids=range(10),
)
def test_damage_is_named(text, words):
    with pytest.raises(FileError, match=words):
        parsed(text)


@pytest.mark.parametrize(
    ("content", "name"), [(json.dumps(TABLE), "n"), (LIBSVM, "x2"), (KEEL, "B"), (XRFF, "x")], ids=range(4)
)
def test_the_target_types_and_stop_are_heeded(tmp_path, content, name):
    path, job = saved(tmp_path, zipped({"t": content}), "a.zip"), Job()
    data = formats.read(path, target=name, types={name: "nominal"}).data
    assert (data.schema.target.name, data.schema.target.kind) == (name, "nominal")
    assert_same(formats.read(path, like=data.schema).data, data)
    job.stop()
    with pytest.raises(Stopped), job.running():
        parsed(content)


def test_a_markdown_fence_is_passed_over():
    assert cells(parsed(f"```json\n{json.dumps(RECORDS)}\n```\n")) == cells(parsed(f"```\n{CSV}```")) == TABLE
