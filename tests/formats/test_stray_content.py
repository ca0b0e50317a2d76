"""What people and their tools leave in a file, beside the values."""

import pytest

import galaxy_gui as gx
from tests.formats.files import cells, note_on, saved, workbook

BASKETS = "tea,jam\negg,tea,ham\njam\nham,egg\ntea,ham,jam\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_nul_in_a_cell_is_left_out(tmp_path, encoding):
    data = gx.load(saved(tmp_path, "n,word\n1,café\n5,te\0a\n3\0,café\n".encode(encoding)))
    assert cells(data) == {"n": [1, 5, 3], "word": ["café", "tea", "café"]}
    assert "line 3" in note_on(data, "NUL").text


@pytest.mark.parametrize(
    ("column", "numbers"),
    [
        ([9500, "1,200", 870, 6400], [9500, 1200, 870, 6400]),
        (["1,200", "3,400", "2,100", "1,100"], [1200, 3400, 2100, 1100]),
        ([2, "1,250", 3, 1], [2, 1.25, 3, 1]),
    ],
)
def test_a_number_typed_in_a_workbook_is_read_to_fit_its_column(tmp_path, column, numbers):
    data = gx.load(workbook(tmp_path, {"s": [["a", "y"], *zip(column, "uvuv", strict=True)]}))
    assert cells(data)["a"] == numbers


def test_a_units_row_of_dashes_gets_no_answer_but_a_row_of_missing_values_does(tmp_path):
    path = saved(tmp_path, "a,b,y\n-,-,-\n" + "".join(f"{n * 1.5},{n % 3},{'uv'[n > 5]}\n" for n in range(12)))
    model = gx.train(path, "c45")
    assert len(model.predict(path)) == 12
    assert len(model.predict(saved(tmp_path, "a,b\n-,-\n1.5,-\n3,2\n4.5,1\n", "new.csv"))) == 4


@pytest.mark.parametrize(
    "text",
    [f"{BASKETS}\nSecond week\n{BASKETS}", f"Week 1\n{BASKETS}\nWeek 2\n{BASKETS}", f"{BASKETS}Tuesday:\n{BASKETS}"],
)
def test_a_title_among_baskets_is_no_basket(tmp_path, text):
    data = gx.load(saved(tmp_path, text))
    assert (len(data), list(data.schema.names)) == (10, ["egg", "ham", "jam", "tea"])
    assert len(gx.load(tmp_path / "data.csv", **note_on(data, "Titles").fix.reading)) > 10


@pytest.mark.parametrize("text", [f"{BASKETS}\njam\n{BASKETS}", f"{BASKETS}caviar\n{BASKETS}"])
def test_a_basket_of_one_item_is_no_title(tmp_path, text):
    assert len(gx.load(saved(tmp_path, text))) == 11
