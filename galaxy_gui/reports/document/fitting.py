"""Views as blocks of a size that suits a page. Whatever is left out is said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from galaxy_gui.core import jobs
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import HeatmapView, Metric, RowsView, TableView, TextView, TreeView, View, Working
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.document.blocks import Block, Headline, Listing, Paragraph, Picture, TableBlock, cut, heading
from galaxy_gui.reports.row_tables import rows_table

MOST_ROWS = 40
_MOST_DATA_ROWS, _MOST_DATA_COLUMNS = 10, 8
_MOST_COLUMNS = 24
_MOST_LINES = 60
_MOST_STEPS = 30
_MOST_NODES_NEVER_FOLDED = 15
_MOST_CLASSES_AS_TABLE = 8
_LONGEST_TEXT = 990
# In characters: a page's width, the gap between columns, and the width at which a cell of words may be folded.
_PAGE, _GAP, _FOLD = 106, 2, 18


def paragraph(text: str, is_note: bool = False) -> Paragraph:
    return Paragraph(cut(text, _LONGEST_TEXT), "note" if is_note else "plain")


def headline(figures: Sequence[Metric]) -> Headline:
    def small_print(figure: Metric) -> tuple[str, ...]:
        interval = figure.interval_text and tr("95%: {range}", range=figure.interval_text)
        return tuple(cut(line) for line in (interval, figure.remark) if line)

    return Headline(tuple((cut(figure.label), figure.text, small_print(figure)) for figure in figures))


def facts(values: Mapping[str, str]) -> TableBlock:
    return TableBlock(tuple((cut(name), cut(value, _LONGEST_TEXT)) for name, value in values.items()), (True, True))


def view_blocks(view: View) -> Iterator[Block]:
    jobs.checkpoint()
    match view:
        case TableView():
            yield from table_blocks(view)
        case RowsView():
            yield from table_blocks(first_rows(view), len(view.data), _MOST_DATA_COLUMNS)
        case TextView():
            yield _listing(view.text.splitlines(), view.title, view.caption)
        case Working():
            yield from _working_blocks(view)
        case HeatmapView() if view.shading == "confusion" and max(view.values.shape) <= _MOST_CLASSES_AS_TABLE:
            yield from _side_by_side(_confusion_table(view))
        case TreeView() if len(view.parents) > _MOST_NODES_NEVER_FOLDED:
            folded = tr_n(
                "The tree has {n} node. A number after a plus sign counts the nodes folded away to fit the page.",
                "The tree has {n} nodes. A number after a plus sign counts the nodes folded away to fit the page.",
                len(view.parents),
            )
            yield Picture(replace(view, caption=sentences(view.caption, folded)))
        case _:
            yield Picture(view)


def first_rows(view: RowsView) -> TableView:
    return rows_table(replace(view, data=view.data.take(range(min(len(view.data), _MOST_DATA_ROWS)))))


def table_blocks(view: TableView, whole_rows: int = 0, most_columns: int = _MOST_COLUMNS) -> Iterator[TableBlock]:
    """In parts that each fit the width of a page."""
    if view.columns:
        yield from _side_by_side(table_block(view, whole_rows, most_columns))


def table_block(view: TableView, whole_rows: int = 0, most_columns: int = _MOST_COLUMNS) -> TableBlock:
    """`whole_rows` is the length of the table that `view` is the start of."""
    columns, shown, whole = view.columns[:most_columns], min(len(view), MOST_ROWS), max(len(view), whole_rows)
    remarks = [view.caption]
    rows: list[int | None] = list(range(shown))
    if shown < whole == len(view):
        # The last row may close the table, as an intercept or an average does.
        rows[-1:] = None, whole - 1
        remarks.append(
            tr_n(
                "The first {shown} of {n} row, and the last.",
                "The first {shown} of {n} rows, and the last.",
                whole,
                shown=shown - 1,
            )
        )
    elif shown < whole:
        remarks.append(tr_n("The first {shown} of {n} row.", "The first {shown} of {n} rows.", whole, shown=shown))
    if len(columns) < (count := len(view.columns)):
        remarks.append(
            tr_n("The first {shown} of {n} column.", "The first {shown} of {n} columns.", count, shown=len(columns))
        )
    return TableBlock(
        rows=tuple(tuple("…" if row is None else cut(column.text(row)) for column in columns) for row in rows),
        from_left=tuple(column.reads_from_left for column in columns),
        headings=tuple(cut(column.heading) for column in columns),
        title=cut(view.title),
        caption=_caption(remarks),
        marked=tuple(
            (rows.index(row), column) for row in view.emphasised if row in rows for column in range(len(columns))
        ),
    )


def _caption(remarks: Sequence[str]) -> str:
    return " ".join(cut(remark, _LONGEST_TEXT) for remark in remarks if remark)


def _confusion_table(view: HeatmapView) -> TableBlock:
    rows = zip(view.rows.labels, view.values, strict=True)
    return TableBlock(
        rows=tuple((cut(label), *(figure_text(value, view.style) for value in values)) for label, values in rows),
        from_left=(True, *(False for _ in view.columns.labels)),
        headings=(cut(f"{view.rows.title} ↓  {view.columns.title} →"), *map(cut, view.columns.labels)),
        title=cut(view.title),
        marked=tuple(
            (row, view.columns.labels.index(label) + 1)
            for row, label in enumerate(view.rows.labels)
            if label in view.columns.labels
        ),
    )


def _side_by_side(table: TableBlock) -> Iterator[TableBlock]:
    """A table wider than the page goes in parts, each led by its first column."""
    widths = [_least_width(table, column) for column in range(len(table.headings))]
    parts = [[0]]
    for column in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[each] for each in (*parts[-1], column)) > _PAGE:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        yield TableBlock(
            rows=tuple(tuple(row[column] for column in part) for row in table.rows),
            from_left=tuple(table.from_left[column] for column in part),
            headings=tuple(table.headings[column] for column in part),
            title=table.title if part is parts[0] else tr("{title}, continued", title=table.title),
            caption=table.caption if part is parts[-1] else "",
            marked=tuple((row, part.index(column)) for row, column in table.marked if column in part),
        )


def _least_width(table: TableBlock, column: int) -> int:
    longest_word = max(map(len, table.headings[column].split()), default=0)
    return _GAP + min(_FOLD, max([longest_word, *(len(row[column]) for row in table.rows)]))


def _listing(lines: Sequence[str], title: str = "", caption: str = "") -> Listing:
    left_out = tr_n("The first {shown} of {n} line.", "The first {shown} of {n} lines.", len(lines), shown=_MOST_LINES)
    shown = tuple(cut(line.expandtabs(), _LONGEST_TEXT) for line in lines[:_MOST_LINES])
    return Listing(shown, cut(title), _caption([caption, left_out if len(lines) > _MOST_LINES else ""]))


def _working_blocks(working: Working) -> Iterator[Block]:
    """Of a long calculation, the start and the step that ends it."""
    yield heading(2, working.title)
    if working.caption:
        yield paragraph(working.caption)
    passed = len(working.steps) - _MOST_STEPS
    for number, step in enumerate(working.steps):
        is_last = number == len(working.steps) - 1
        if is_last and passed > 0:
            yield paragraph(tr_n("{n} step is left out here.", "{n} steps are left out here.", passed), is_note=True)
        if number < _MOST_STEPS - 1 or is_last:
            yield heading(3, step.heading)
            yield from [paragraph(step.text)] if step.text else []
            yield from [_listing(step.formulas)] if step.formulas else []
            for view in step.views:
                yield from view_blocks(view)
