"""Which sheet of a workbook is read, and its merged cells."""

import pytest
import xlsxwriter

from galaxy_gui import formats
from tests.formats.files import cells, note_on, workbook

FIGURES = [["Year", "A", "B"], *([2015 + n, 5.5 + n, 7 - n] for n in range(8))]
TERMS = [["Column", "Meaning"], ["Year", "When"], ["A", "Apples"], ["B", "Beans"]]
COVER = [["Toy figures"], [], ["Contents", "Frequency", "Unit"], ["Sheet 1", "Annual", "Percent"]]
LABELS = [["sky", "play"], *[["sun", "no"], ["rain", "yes"]] * 3]


@pytest.mark.parametrize(
    ("sheets", "chosen"),
    [
        ({"Front": COVER, "Terms": TERMS, "Sheet 1": FIGURES}, "Sheet 1"),
        ({"Contents": [[n, f"Table {n}"] for n in range(40)], "1": FIGURES}, "1"),
        ({"small": FIGURES[:4], "large": FIGURES}, "small"),
        ({"labels": LABELS, "figures": FIGURES}, "labels"),
        ({"Summary": FIGURES, "empty": []}, "Summary"),
    ],
)
def test_the_first_sheet_of_data_is_read(tmp_path, sheets, chosen):
    reading = formats.read(workbook(tmp_path, sheets))
    assert (reading.settings.sheet, len(reading.data)) == (chosen, len(sheets[chosen]) - 1)
    assert note_on(reading.data, "The sheet").doubt == (chosen != next(iter(sheets)))


@pytest.mark.parametrize(("top", "left"), [(0, 0), (3, 2)])
def test_merged_cells(tmp_path, top, left):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        merged = {"Trade": (0, 0, 1, 2), "region": (2, 0, 3, 0), "sales": (2, 1, 2, 2), "North": (4, 0, 6, 0)}
        for text, (y, x, bottom, right) in (merged | {"South": (7, 0, 8, 0), "Source: us": (11, 0, 13, 2)}).items():
            sheet.merge_range(top + y, left + x, top + bottom, left + right, text)
        for number, row in enumerate([["home", "abroad"], [5, 2], [1, 2], [4, 3], [8, 1], [2, 2], [7, 9]]):
            sheet.write_row(top + 3 + number, left + 1, row)
    assert cells(formats.read(tmp_path / "book.xlsx").data) == {
        "region": ["North"] * 3 + ["South"] * 2 + [None],
        "sales home": [5, 1, 4, 8, 2, 7],
        "sales abroad": [2, 2, 3, 1, 2, 9],
    }
