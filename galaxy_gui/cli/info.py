"""galaxy info"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.data import apply_filters, findings
from galaxy_gui.cli.inputs import add_data, open_data
from galaxy_gui.cli.outputs import add_charts, add_json, draw_charts, print_json
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.shell import shell_word
from galaxy_gui.reports.description import data_text


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    add_json(parser)
    add_charts(parser)
    parser.add_argument(
        "--attribute",
        metavar="NAME",
        action="append",
        default=[],
        help=tr("the attribute of the chart histogram; repeated, the x, y and colour of scatter"),
    )


def run(arguments: Namespace) -> None:
    data = watched(lambda: apply_filters(open_data(arguments), arguments.filter))
    found = [(str(note), note.fixes[0]) for note in watched(lambda: findings(data))]
    if arguments.json:
        print_json(data.to_dict() | {"findings": [{"text": text, "step": fix.step} for text, fix in found]})
    else:
        lines = [f"- {text}\n  {fix.label}: --filter {shell_word(fix.step or '')}" for text, fix in found]
        print("\n".join([data_text(data), *(["", tr("Worth a look:"), *lines] if found else [])]))
    if arguments.chart:
        from galaxy_gui.reports.data import data_view

        draw_charts(arguments, lambda kind: watched(lambda: data_view(data, kind, arguments.attribute)))
