"""Making files, and looking at what was read from them."""

import numpy as np
import xlsxwriter

from galaxy_gui import formats
from galaxy_gui.core.data.cells import cell_text


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def workbook(folder, sheets, corner=(0, 0)):
    path = folder / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return path


def parsed(text, **options):
    return formats.read_text(text, "data", **options).data


def cells(data):
    """Numbers as floats, labels and dates as text, and None where missing."""
    return {
        attribute.name: [
            None if gap else value if attribute.kind == "numeric" else cell_text(attribute, value)
            for value, gap in zip(values.tolist(), data.missing(attribute.name), strict=True)
        ]
        for attribute, values in data.items()
    }


def note_on(data, words):
    (note,) = [note for note in data.notes if words in note.text]
    return note


def assert_same(first, second):
    assert first.schema == second.schema
    assert first.is_weighted == second.is_weighted
    np.testing.assert_array_equal(first.weights, second.weights)
    for one, other in zip(first.columns, second.columns, strict=True):
        np.testing.assert_array_equal(one, other)
