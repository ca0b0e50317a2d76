"""Table cells for the clipboard, in forms that paste into a spreadsheet or a document as a table."""

import csv
import html
import io
from collections.abc import Sequence
from dataclasses import dataclass

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.spelling import FORMULA, inert
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import TableView

MAX_COPIED_CELLS = 2_000_000
_MOST_HTML_CELLS = 100_000
# Excel reads this style as "the cell is text".
_AS_TEXT = " style='mso-number-format:\"\\@\"'"


@dataclass(frozen=True)
class Copied:
    rows: int
    text: str
    html: str


def copied_cells(view: TableView, rows: Array, columns: Sequence[int], headed: bool) -> Copied:
    if len(rows) * len(columns) > MAX_COPIED_CELLS:
        raise LimitError(
            tr("The clipboard takes at most {limit} cells. Export the table instead.", limit=MAX_COPIED_CELLS)
        )
    chosen = [view.columns[number] for number in columns]
    lines = [[column.heading for column in chosen]] if headed else []
    for done, row in enumerate(rows.tolist()):
        jobs.checkpoint(done / len(rows))
        lines.append([column.text(row) for column in chosen])
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(map(inert, line) for line in lines)
    page = _html(lines, headed) if len(rows) * len(columns) <= _MOST_HTML_CELLS else ""
    return Copied(len(rows), text.getvalue().removesuffix("\n"), page)


def _html(lines: list[list[str]], headed: bool) -> str:
    def cells(line: list[str], tag: str) -> str:
        return "".join(f"<{tag}{_AS_TEXT if FORMULA.match(c) else ''}>{html.escape(c)}</{tag}>" for c in line)

    body = "".join(f"<tr>{cells(line, 'th' if headed and not n else 'td')}</tr>" for n, line in enumerate(lines))
    return f'<meta charset="utf-8"><table border="1" style="border-collapse: collapse">{body}</table>'
