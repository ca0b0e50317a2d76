"""The flags that say what to print and which charts to draw."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from galaxy_gui.charts.style import checked_size
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.errors import Note, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import View

if TYPE_CHECKING:
    from galaxy_gui.api.reporting import Results
    from galaxy_gui.api.result import Result

_CHART_TEXTS = {
    "title": mark("the title of the chart, or of the report"),
    "caption": mark("the words under the chart"),
    "x_title": mark("the name of the level axis"),
    "y_title": mark("the name of the upright axis"),
}
_CHART_SIZES = {
    "width_mm": mark("the width in millimetres"),
    "height_mm": mark("the height in millimetres"),
    "font_pt": mark("the font size in points"),
}


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=tr("print JSON in place of the text"))


def add_columns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        metavar="NAME[=NEW]",
        action="extend",
        nargs="+",
        help=tr("the columns that --out has, in order, such as: id predicted=Survived"),
    )


def add_charts(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--chart",
        metavar="KIND=FILE",
        action="append",
        default=[],
        type=_chart_request,
        help=tr("draw a chart, such as tree=tree.svg, as PNG, SVG or PDF; may be repeated"),
    )
    style = parser.add_argument_group(tr("the style of the charts"))
    for name, meaning in _CHART_TEXTS.items():
        style.add_argument(_flag(name), metavar="TEXT", help=tr(meaning))
    for name, meaning in _CHART_SIZES.items():
        style.add_argument(_flag(name), metavar="N", type=partial(_size, name), help=tr(meaning))
    style.add_argument("--greyscale", action="store_true", help=tr("no colour: lines differ by dash and marker"))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _size(name: str, text: str) -> float:
    """Checked before any work is done."""
    try:
        return checked_size(name, float(text))
    except ValueError:
        raise SpecError(tr("{flag} takes a number, not “{value}”.", flag=_flag(name), value=text)) from None


def add_result_outputs(parser: ArgumentParser) -> None:
    add_json(parser)
    add_charts(parser)
    parser.add_argument("--explain", action="store_true", help=tr("also show the working"))
    add_report(parser)


def add_report(parser: ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE", help=tr("write a report to hand in, as PDF, HTML or Word"))


def _chart_request(text: str) -> tuple[str, Path]:
    kind, _, path = text.partition("=")
    if not (kind and path):
        raise SpecError(tr("--chart takes KIND=FILE, such as roc=roc.png, not “{value}”.", value=text))
    return kind, Path(path)


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        print(tr("Note: {text}", text=note), file=sys.stderr)


def draw_charts(arguments: Namespace, view_of: Callable[[str], View]) -> None:
    """Call it on the main thread, as Qt requires."""
    for kind, path in arguments.chart:
        from galaxy_gui.charts.export import export_view

        style = {name: getattr(arguments, name) for name in (*_CHART_TEXTS, *_CHART_SIZES, "greyscale")}
        export_view(view_of(kind), path, **style)


def print_result(result: "Result", arguments: Namespace) -> None:
    from galaxy_gui.reports.plain import workings_text

    working = workings_text(result.working()) if arguments.explain else ""
    if arguments.json:
        print_json(result.to_dict() | ({"working": working} if arguments.explain else {}))
    else:
        print(f"{result}\n\n{working}".rstrip())


def draw_result(result: "Result", arguments: Namespace) -> None:
    """It comes last, so that a chart that the result lacks does not cost the other outputs."""
    draw_charts(arguments, result.view)
    write_report(arguments, result, arguments.explain)


def save_model_and_rows(result: "Result", arguments: Namespace) -> None:
    from galaxy_gui.api.data import save
    from galaxy_gui.reports.chosen_columns import with_chosen

    if arguments.save_model and (model := result.predictor):
        watched(lambda: model.save(arguments.save_model))
    if arguments.out:
        watched(lambda: save(with_chosen(result.rows().data, arguments.columns), arguments.out))


def write_report(arguments: Namespace, results: "Results", working: bool = False) -> None:
    if arguments.report:
        from galaxy_gui.charts.report import report

        report(results, arguments.report, title=arguments.title or "", working=working)
