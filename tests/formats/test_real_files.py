"""Public files as people saved them."""

import csv

import pytest

import galaxy_gui as gx
from galaxy_gui import formats
from galaxy_gui.formats.samples import load_sample, samples
from tests.formats.files import assert_same, cells, note_on


def opened(shared, name, **options):
    return formats.read(shared / "data" / name, **options).data


def test_wild_files_have_their_shapes(shared):
    with (shared / "data" / "wild" / "expected.tsv").open(encoding="utf-8") as file:
        for entry in csv.DictReader(file, delimiter="\t"):
            data = opened(shared, "wild/" + entry["file"])
            missing = sum(attribute["missing"] for attribute in data.to_dict()["attributes"])
            expected = [int(entry[key]) for key in ("rows", "columns", "missing_cells")]
            assert [len(data), len(data.schema), missing] == expected, entry["file"]


def test_what_is_hard_in_them(shared):
    titanic = opened(shared, "wild/titanic.csv").schema
    assert [attribute.name for attribute in titanic if attribute.role == "identifier"] == ["PassengerId", "Name"]
    assert titanic["Ticket"].kind == "text"
    visitors = cells(opened(shared, "wild/daily-website-visitors.csv"))
    assert (visitors["Page.Loads"][0], visitors["Date"][17]) == (2146, "2014-10-01")
    assert opened(shared, "wild/breast-cancer-wisconsin.data").schema.target.labels == ("2", "4")
    assert note_on(opened(shared, "wild/loty.csv"), "first row").doubt
    assert note_on(opened(shared, "wild/winequality-red.csv"), "“2.3_” in row 25")
    assert cells(opened(shared, "wild/deaths.xlsx"))["Date of birth"][0] == "1947-01-08"
    assert cells(opened(shared, "wild/opisy_cp1250.csv"))["id"] == ["Nr źródła"]


@pytest.mark.parametrize(
    ("name", "column", "ending"),
    [
        ("apostrophe", "name", ["O'Brien", "Smith"]),
        ("bom", "x", [1, 2]),
        ("class01", "c", ["0", "1", "0"]),
        ("cp1250", "miasto", ["Łódź", "Poznań", "Świnoujście"]),
        ("dup", "x_2", [2, 4]),
        ("late", "x", [149, None]),
        ("na", "x", [1.5, None, 3.2]),
        ("none", "drug", ["A", "None", None]),
        ("quoted", "note", ['a "b" c', "two\nlines"]),
        ("ragged", "c", ["a", None, "a"]),
        ("semicolon", "waga", [60.5, 82.1, 77.3]),
    ],
)
def test_small_files(shared, name, column, ending):
    assert cells(opened(shared, f"small/{name}.csv"))[column][-len(ending) :] == ending


@pytest.mark.parametrize(
    ("name", "rows", "names"),
    [
        ("company_total.csv", 5, "company revenue y"),
        ("gbk.csv", 3, "年龄 城市 购买"),
        ("survey_response_row.csv", 8, "RespondentID Do you cycle? Do you swim? Age"),
        ("qualtrics.csv", 8, "Duration Q1 Q2"),
        ("section_title.csv", 6, "day temp wind class"),
        ("cover_sheet.xlsx", 8, "Year Aland Bland"),
        ("spaces_then_tab.data", 8, "mpg cyl disp hp weight acc year origin name"),
        ("double_colon.dat", 4, "column1 column2 column3 column4"),
        ("unnamed_class_column.data", 4, "class width height"),
        ("orange_flags.csv", 3, "len kind who"),
        ("baskets_count_column.csv", 6, "egg ham jam tea"),
        ("baskets_nan_padded.csv", 6, "egg ham jam tea"),
        ("baskets_trans_items.csv", 3, "trans egg jam tea"),
    ],
)
def test_tables_in_awkward_layouts(shared, name, rows, names):
    data = opened(shared, f"faults/{name}")
    assert (len(data), " ".join(data.schema.names)) == (rows, names)


def test_cells_in_awkward_layouts(shared):
    assert cells(opened(shared, "faults/merged_down.xlsx"))["region"] == ["North"] * 3 + ["South"] * 3
    assert cells(opened(shared, "faults/backslash_quotes.csv"))["t"][:2] == ['say "hi" now', "C:\\dir\\"]
    assert opened(shared, "faults/unnamed_class_column.data").schema.target.name == "class"


def test_new_rows_in_awkward_layouts(shared):
    folder = shared / "data" / "faults"
    assert list(gx.train(folder / "shift_train.data", "c45").predict(folder / "shift_new.data")["predicted"]) == [
        "1",
        "1",
    ]
    assert len(gx.train(folder / "pass_train.csv", "c45").predict(folder / "lastrow_new.csv")) == 4


def test_a_file_with_no_class_column_takes_the_types_of_the_training_data(shared):
    credit = load_sample("credit-g")
    data = opened(shared, "small/credit_unlabelled.csv", like=credit.schema)
    assert data.schema.attributes == credit.schema.attributes[:-1]
    assert list(cells(data).items()) == list(cells(credit.take(range(5))).items())[:-1]


def test_classic_samples_equal_their_originals(shared):
    originals = [sample.name for sample in samples() if (shared / "data" / "arff" / f"{sample.name}.arff").exists()]
    assert len(originals) == 15
    for name in originals:
        assert_same(load_sample(name), opened(shared, f"arff/{name}.arff"))
