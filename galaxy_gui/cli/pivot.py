"""galaxy pivot"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.data import apply_filters
from galaxy_gui.cli.inputs import add_data, open_data
from galaxy_gui.cli.outputs import add_charts, add_json, draw_charts, print_json
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.data.cells import json_number
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats import write_table
from galaxy_gui.reports.data.pivot.table import STATISTICS, Pivot
from galaxy_gui.reports.data.pivot.views import pivot_chart, pivot_table
from galaxy_gui.reports.plain import table_text


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--rows", metavar="NAME", action="append", required=True, help=tr("the attribute to group by; may be repeated")
    )
    parser.add_argument("--columns", metavar="NAME", help=tr("the attribute whose values are the columns"))
    parser.add_argument("--value", metavar="NAME", help=tr("the number to sum up"))
    parser.add_argument("--statistic", choices=list(STATISTICS), help=tr("by default the count, or a value's mean"))
    parser.add_argument("--bins", metavar="N", type=int, help=tr("how many intervals to cut a number into"))
    parser.add_argument("--out", metavar="FILE", help=tr("save the table: .csv or .xlsx"))
    add_json(parser)
    add_charts(parser)


def run(arguments: Namespace) -> None:
    for kind, _ in arguments.chart:
        if kind != "pivot":
            raise SpecError(tr("Data has no chart “{kind}”. It has: {kinds}.", kind=kind, kinds="pivot"))
    data = watched(lambda: apply_filters(open_data(arguments), arguments.filter))
    options = arguments.rows, arguments.columns, arguments.value, arguments.statistic, arguments.bins
    pivot = watched(lambda: Pivot(data, *options))
    table = watched(lambda: pivot_table(pivot))
    if arguments.json:
        print_json(_as_dict(pivot))
    else:
        print("\n\n".join(filter(None, (table.title, table_text(table), pivot.verdict, table.caption))))
    if arguments.out:
        watched(lambda: write_table(table, arguments.out))
    draw_charts(arguments, lambda kind: watched(lambda: pivot_chart(pivot)))


def _as_dict(pivot: Pivot) -> dict[str, object]:
    return {
        "statistic": pivot.statistic,
        "rows": pivot.rows.labels,
        "columns": pivot.columns.labels if pivot.columns.names else [],
        "values": [list(map(json_number, line)) for line in pivot.figures.tolist()],
        "counts": pivot.counts.tolist(),
        "test": pivot.test and pivot.test.to_dict(),
        "notes": pivot.notes,
    }
