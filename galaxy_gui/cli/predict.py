"""galaxy predict"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.data import save
from galaxy_gui.api.trained import load_model
from galaxy_gui.cli.inputs import add_file, reading_options, source_of
from galaxy_gui.cli.outputs import add_columns, add_json, print_json, print_notes
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.reports.chosen_columns import with_chosen
from galaxy_gui.reports.description import size_text
from galaxy_gui.reports.plain import workings_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=tr("a saved model"))
    add_file(parser)
    parser.add_argument("--out", metavar="FILE", required=True, help=tr("where to save the rows with their answers"))
    add_columns(parser)
    add_json(parser)
    parser.add_argument("--explain", action="store_true", help=tr("also show the working for the first rows"))


def run(arguments: Namespace) -> None:
    def work() -> tuple[Dataset, str]:
        model = load_model(arguments.model)
        given = model.read(source_of(arguments.file), **reading_options(arguments))
        rows = with_chosen(model.predict_rows(given), arguments.columns)
        save(rows, arguments.out)
        return rows, workings_text(model.explain(given.data)) if arguments.explain else ""

    answered, working = watched(work)
    if arguments.json:
        print_json(answered.to_dict() | ({"working": working} if arguments.explain else {}))
    else:
        print_notes(answered.notes)
        print(f"{arguments.out}: {size_text(answered)}\n\n{working}".rstrip())
