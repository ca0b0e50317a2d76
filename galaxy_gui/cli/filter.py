"""galaxy filter"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.data import apply_filters, save
from galaxy_gui.cli.inputs import add_data, open_data
from galaxy_gui.cli.outputs import add_json, print_json, print_notes
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.i18n import tr
from galaxy_gui.reports.description import size_text


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--out", metavar="FILE", required=True, help=tr("where to save: .arff, .csv, .xlsx or .parquet")
    )
    parser.add_argument(
        "--out-decimal", choices=(".", ","), metavar="MARK", help=tr("a comma writes CSV for an Excel that expects one")
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    data = watched(lambda: apply_filters(open_data(arguments), arguments.filter))
    options = {} if arguments.out_decimal is None else {"decimal": arguments.out_decimal}
    notes = watched(lambda: save(data, arguments.out, **options))
    data = data.with_notes(*notes)
    if arguments.json:
        print_json(data.to_dict())
    else:
        print_notes(data.notes)
        print(f"{arguments.out}: {size_text(data)}")
