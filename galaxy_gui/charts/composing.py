"""Sets views and results on paper, as parts of a composed report."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from galaxy_gui.api.compare.comparison import Comparison
from galaxy_gui.api.reporting import figures_exhibit
from galaxy_gui.api.result import Result
from galaxy_gui.api.studies.study import Study
from galaxy_gui.charts.drawing import Drawing
from galaxy_gui.charts.export import on_paper
from galaxy_gui.charts.paper import paper_for
from galaxy_gui.charts.saving import to_svg
from galaxy_gui.core import jobs
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, RowsView, TableView, View
from galaxy_gui.core.wording import sentences
from galaxy_gui.reports.document.blocks import Drawn, Heading, Listing, Picture, TableBlock, cut
from galaxy_gui.reports.document.composed import Exhibit, Part, Report
from galaxy_gui.reports.document.fitting import view_blocks


def compose(parts: Iterable[Any], *, title: str = "") -> Report:
    """Make a report of your own text and any views, in the order given.

    Args:
        parts: Each is a text, a `Heading`, a view, a result (for its main figures), a study, a comparison, a data set
            or a DataFrame. A text has a paragraph on each line, and a line that starts with "- " is a bullet. A pair
            such as ("Figure 1", view) gives a part another title.
        title: The words at the top.

    Returns:
        A `Report`, for `report` to write and for `save_project` to keep.

    Example:
        >>> result = gx.evaluate(gx.sample("iris"), "c45")
        >>> parts = [gx.Heading("Findings"), "Petals tell the species apart.", result, result.view("tree")]
        >>> gx.report(gx.compose(parts, title="Iris"), "iris.docx")
    """
    given = [parts] if isinstance(parts, str) else parts
    return Report(title, tuple(part for thing in given for part in _parts_of(thing)))


def exhibit_of(view: View, source: str = "", shown: Drawing | None = None) -> Exhibit:
    """`source` says what the view is of. `shown` is a paper copy of its chart, as the user zoomed or folded it."""
    # The view's title and caption become the exhibit's, so that the user can rewrite them.
    blocks, caption = list(view_blocks(replace(view, caption=""))), ""
    match blocks:
        case [Picture(view=whole)]:
            drawing, caption = shown or on_paper(whole), whole.caption
            drawing.view = replace(whole, title="", caption="")
            blocks = [_drawn(drawing, view.title)]
        case [TableBlock() | Listing() as only]:
            blocks, caption = [replace(only, title="", caption="")], only.caption
        case [TableBlock() as first, *rest]:
            blocks = [replace(first, title=""), *rest]
        case [Heading(), *rest]:
            blocks = [_drawn(on_paper(each.view), each.name) if isinstance(each, Picture) else each for each in rest]
    return Exhibit(view.title, tuple(blocks), sentences(view.caption, caption, source and source + "."))


def _drawn(drawing: Drawing, name: str) -> Drawn:
    drawing.in_report = True
    return Drawn(to_svg(drawing).decode(), *paper_for(drawing).size.toTuple(), cut(name))


def _parts_of(thing: Any) -> Iterator[Part]:
    jobs.checkpoint()
    match thing:
        case str() | Heading() | Exhibit():
            yield thing
        case (str(title), titled):
            for place, part in enumerate(_parts_of(titled)):
                yield replace(part, title=title) if not place and isinstance(part, Exhibit) else part
        case View():
            yield exhibit_of(thing)
        case Result():
            yield figures_exhibit(thing)
        case Study():
            yield from map(exhibit_of, thing.views)
        case Comparison():
            yield from map(exhibit_of, thing.pages()[0].views())
        case Dataset():
            yield exhibit_of(RowsView(key="rows", title=thing.name, data=thing))
        case _ if "pandas" in sys.modules and isinstance(thing, sys.modules["pandas"].DataFrame):
            yield exhibit_of(_frame_table(thing))
        case _:
            raise DataError(tr("A report cannot hold a value of type {type}.", type=type(thing).__name__))


def _frame_table(frame: Any) -> TableView:
    """Its index is a column too, unless it only counts the rows."""
    is_counted = frame.index.name is None and frame.index.dtype.kind == "i"
    named = [] if is_counted else [(frame.index.name or "", frame.index.to_flat_index().to_series())]

    def column(name: object, values: Any) -> Column:
        if values.dtype.kind in "iuf":
            return Column(str(name), values.to_numpy(float, na_value=float("nan")))
        return Column(str(name), range(len(values)), describe=lambda row: str(values.iloc[row]), is_text=True)

    return TableView(key="table", title="", columns=[column(*pair) for pair in (*named, *frame.items())])
