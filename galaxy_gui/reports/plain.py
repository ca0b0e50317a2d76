"""Views as plain text, for the text report and the terminal."""

from collections.abc import Iterable
from textwrap import fill

from galaxy_gui.core.i18n import tr_n
from galaxy_gui.core.views import HeatmapView, TableView, TextView, View, Working
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import aligned

_WIDTH = 100


def heading(title: str) -> str:
    return f"=== {title} ==="


def sections(*parts: tuple[str, str]) -> str:
    """Headed sections, leaving out the empty ones."""
    return "\n\n".join(f"{heading(title)}\n\n{body}" for title, body in parts if body)


def table_text(view: TableView, most: int = 1000) -> str:
    """A table in columns. Past `most` rows it is cut before its last, which may be an intercept or an average."""
    shown = range(len(view)) if len(view) <= most else [*range(most - 1), len(view) - 1]
    rows = [[each.heading for each in view.columns], *([each.full_text(r) for each in view.columns] for r in shown)]
    text = aligned(rows, (index for index, column in enumerate(view.columns) if column.reads_from_left))
    if len(view) > most:
        start, _, last = text.rpartition("\n")
        return "\n".join([start, tr_n("… and {n} more row", "… and {n} more rows", len(view) - most), last])
    return text


def view_text(view: View) -> str:
    """Nothing, for a picture that has no form as text."""
    match view:
        case TextView():
            return view.text
        case TableView():
            return table_text(view)
        case HeatmapView():
            cells = (
                [label, *(figure_text(v, view.style) for v in row)]
                for label, row in zip(view.rows.labels, view.values, strict=True)
            )
            return aligned([["", *view.columns.labels], *cells])
        case Working():
            return _working_text(view)
    return ""


def workings_text(workings: Iterable[Working]) -> str:
    return sections(*((working.title, _working_text(working)) for working in workings))


def _working_text(working: Working) -> str:
    blocks = [fill(working.caption, _WIDTH)]
    for step in working.steps:
        blocks += [f"--- {step.heading} ---", fill(step.text, _WIDTH), "\n".join(f"  {line}" for line in step.formulas)]
        blocks += [f"{view.title}\n{text}".strip("\n") for view in step.views if (text := view_text(view))]
    return "\n\n".join(filter(None, blocks))
