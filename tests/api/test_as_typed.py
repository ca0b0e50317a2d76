"""A model reads new rows as its training file was read, and hands their cells back as typed."""

import csv
import subprocess
import sys

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import galaxy_gui as gx
from galaxy_gui.cli.app import run_command
from tests.formats.files import cells, saved, workbook

NEW = [
    ["id", "zip", "region", "share", "day", "version", "price", "age"],
    ["007", "01067", "NA", "3%", "3/14/48", "1.10", "$1,200", "30.0"],
    ["12345678901234567891", "10115", "eu", "4%", "1/2/99", "1.1", "?", "60.50"],
    ["12345678901234567892", "10115", "EU", "", "n/a", "2", "(5.00)", "NA"],
]


def trained(folder, text, learner="c45", name="train.csv", filters=(), **options):
    gx.train(gx.load(saved(folder, text, name), **options), learner, filters=filters).save(folder / "m.gxmodel")
    return gx.load_model(folder / "m.gxmodel")


def answers(model, rows):
    return model.predict(rows)["predicted"].tolist()


@pytest.fixture
def buying(tmp_path):
    rows = (f"{n},{10115 + n % 3},{20 + n},{'yes' if n > 20 else 'no'}\n" for n in range(1, 41))
    with (tmp_path / "new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(NEW)
    return trained(tmp_path, "id,zip,age,buy\n" + "".join(rows))


def predicted_into(folder, source, name):
    assert not run_command(["predict", str(folder / "m.gxmodel"), str(source), "--out", str(folder / name)])
    return folder / name


@pytest.mark.parametrize("source", ["csv", "xlsx", "parquet"])
def test_every_cell_reaches_a_csv_file_as_typed(buying, tmp_path, source):
    pd.DataFrame(NEW[1:], columns=NEW[0]).to_parquet(tmp_path / "new.parquet")
    path = workbook(tmp_path, {"new": NEW}) if source == "xlsx" else tmp_path / f"new.{source}"
    rows = list(csv.reader(predicted_into(tmp_path, path, "out.csv").read_text().splitlines()))
    assert [row[:8] for row in rows] == NEW
    assert [row[8] for row in rows[:3]] == ["predicted", "no", "yes"]


@pytest.mark.parametrize("form", ["frame", "loaded", "xlsx", "parquet", "arff"])
def test_formats_with_types_get_text_as_typed_and_inputs_as_numbers(buying, tmp_path, form):
    new = tmp_path / "new.csv"
    if form in ("frame", "loaded"):
        frame = buying.predict(new if form == "frame" else gx.load(new))
    elif form == "xlsx":
        book = CalamineWorkbook.from_path(predicted_into(tmp_path, new, "o.xlsx"))
        head, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
        frame = pd.DataFrame(rows, columns=head)
    else:
        path = predicted_into(tmp_path, new, f"o.{form}")
        frame = pd.read_parquet(path) if form == "parquet" else pd.DataFrame(cells(gx.load(path)))
    assert frame.iloc[:, :7].astype(object).fillna("").to_numpy().tolist() == [row[:7] for row in NEW[1:]]
    assert frame["age"].tolist()[:2] == [30, 60.5]


def test_whole_numbers_stay_whole(buying, tmp_path):
    text = "ref,zip,age,n\n5000,10115,30.0,\n5001,10116,60.0,2\n"
    frame = buying.predict(saved(tmp_path, text))
    assert frame.iloc[:, :4].to_csv(index=False, lineterminator="\n") == text
    assert frame["age"].sum() == 90


def test_a_file_with_no_header_is_matched_by_position(tmp_path):
    rows = "".join(f"{'ab'[n > 5]},{n}.5,{n % 2}.5\n" for n in range(12))
    for text, target in ((rows, "column1"), ("y,x,z\n" + rows, "y")):
        model = trained(tmp_path, text, "knn", target=target)
        assert answers(model, saved(tmp_path, "1.5,0.5\n9.5,0.5\n")) == ["a", "b"]
        assert answers(model, saved(tmp_path, "?,9.5,0.5\n")) == ["b"]


def test_a_frame_comes_back_untouched(buying):
    given = pd.DataFrame(
        {
            "id": [2**63 - 1, 7],
            "zip": ["01067", " NA"],
            "age": pd.array([30, 60], "Int8"),
            5: pd.to_datetime(["2024-01-01", None]).tz_localize("Europe/Warsaw"),
            "tags": [["a"], {"b": 1}],
        },
        index=["x", "x"],
    )
    frame = buying.predict(given)
    pd.testing.assert_frame_equal(frame.iloc[:, :5], given)
    assert frame["predicted"].tolist() == ["no", "yes"]


def test_a_sparse_last_row_is_answered_and_left_empty(buying, tmp_path):
    new = saved(tmp_path, "who,a,b,c,d,zip,age\nAnn,a,b,c,d,1,30\nBob,a,b,c,d,1,60\nCy,a,b,c,d,2,3\nDee,,,,,,\n")
    lines = predicted_into(tmp_path, new, "out.csv").read_text().splitlines()
    assert (len(lines), lines[-1][:10]) == (5, "Dee,,,,,,,")


@pytest.mark.parametrize("filters", [(), ("standardize", "impute")])
def test_thousands_are_read_as_in_training(tmp_path, filters):
    rows = (f'"{w:,}",{"big" if w > 1100 else "small"}\n' for w in range(500, 3500, 75))
    model = trained(tmp_path, "w,y\n" + "".join(rows), filters=filters)
    new = saved(tmp_path, "w\tn\n1,250\ta\n", "new.tsv")
    assert answers(model, new) == answers(model, gx.load(new)) == ["big"]
    assert not model.predict(new).attrs["notes"]
    # This one shows a decimal comma of its own.
    assert answers(model, saved(tmp_path, "w;n\n1,250;a\n2900,5;b\n")) == ["small", "big"]


SHARES = "share,level\n" + "".join(f"{n}%,{'high' if n > 50 else 'low'}\n" for n in range(4, 93, 8))


@pytest.mark.parametrize("written", [("10", "70"), ("10%", "70%"), ("0.1", "0.7"), ("10", "70%"), ("0.5", "70.5")])
def test_percentages_are_read_as_in_training(tmp_path, written):
    model = trained(tmp_path, SHARES)
    new = model.predict(saved(tmp_path, "who,share\nAnn,{}\nBob,{}\n".format(*written)))
    assert (new["predicted"].tolist(), list(map(str, new["share"]))[1].removesuffix(".0")) == (
        ["low", "high"],
        written[1],
    )
    assert any("ercent" in note for note in new.attrs["notes"])


def test_one_large_number_does_not_turn_fractions_into_percentages(tmp_path):
    rows = pd.DataFrame({"share": [0.1, 0.7, 0.8, 0.9, 2.5]})
    assert answers(trained(tmp_path, SHARES), rows) == ["low"] + ["high"] * 4


def test_percentages_in_a_frame_a_test_file_and_the_other_way_round(tmp_path):
    assert answers(trained(tmp_path, SHARES), pd.DataFrame({"share": [10, 70]})) == ["low", "high"]
    bare = saved(tmp_path, SHARES.replace("%", ""))
    assert gx.evaluate(tmp_path / "train.csv", "c45", test=bare).to_dict()["accuracy"] == 1
    assert gx.evaluate(bare, "c45", test=tmp_path / "train.csv").to_dict()["accuracy"] == 1


@pytest.mark.parametrize("options", [{"missing": "-200"}, {"filters": ["set-missing codes=-200"]}])
def test_missing_codes_are_remembered(tmp_path, options):
    model = trained(tmp_path, "x,y\n1,a\n2,a\n8,b\n9,b\n9,b\n10,b\n-200,b\n", **options)
    for new in (saved(tmp_path, "x,n\n-200,u\n0,v\n"), pd.DataFrame({"x": [-200, 0]})):
        frame = model.predict(new)
        assert (frame["x"].tolist(), frame["predicted"].tolist()) == ([-200, 0], ["b", "a"])


@pytest.mark.parametrize(
    ("early", "late", "new"),
    [("3/14/48", "3/16/75", "3/15/47"), ("12:10", "55:30", "13:00"), ("9:00", "17:00", "9 AM")],
)
def test_centuries_and_times_are_remembered(tmp_path, early, late, new):
    model = trained(tmp_path, f"when,y\n{early},early\n{late},late\n", "knn")
    assert answers(model, saved(tmp_path, f"when,n\n{new},1\n")) == ["early"]


def test_a_file_that_changed_after_loading_is_not_read_again(tmp_path):
    model, data = trained(tmp_path, SHARES), gx.load(saved(tmp_path, "share,n\n10%,a\n"))
    saved(tmp_path, "share,n\n90%,a\n90%,b\n")
    assert answers(model, data) == ["low"]


def test_a_refusal_says_that_the_absent_column_may_be_the_class(tmp_path):
    model = trained(tmp_path, "Survived,Age,Port\n0,20,S\n1,23,C\n0,26,Q\n", "knn", target="Port")
    with pytest.raises(gx.GalaxyError, match="“Survived” may be the class"):
        model.predict(saved(tmp_path, "Age,Port\n30,S\n"))


def test_a_new_process_knows_every_stored_type(tmp_path):
    gx.cluster(gx.sample("iris"), "kmeans k=3").model.save(tmp_path / "m.gxmodel")
    script = """
import importlib, sys, galaxy_gui as gx
from galaxy_gui.core.runtime.locations import PACKAGE
from galaxy_gui.core.stored import STORED_TYPES

assert gx.load_model(sys.argv[1]).predict(gx.sample("iris"))["cluster"].nunique() == 3
import galaxy_gui.workspace.project
known = set(STORED_TYPES)
for path in PACKAGE.rglob("*.py"):
    if "@stored(" in path.read_text(encoding="utf-8"):
        importlib.import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
assert set(STORED_TYPES) == known, set(STORED_TYPES) - known
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "m.gxmodel"], check=True)
