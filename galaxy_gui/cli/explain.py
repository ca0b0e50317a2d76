"""galaxy explain"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.data import save
from galaxy_gui.api.explaining.table import ExplainedRows
from galaxy_gui.api.studies.study import Study
from galaxy_gui.api.trained import TrainedModel, load_model
from galaxy_gui.cli.inputs import add_file, reading_options, source_of
from galaxy_gui.cli.outputs import add_charts, add_json, draw_charts, print_json, print_notes
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import TableView, View


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=tr("a saved model"))
    add_file(parser)
    subjects = parser.add_mutually_exclusive_group()
    subjects.add_argument("--row", type=int, metavar="N", help=tr("print the reasons for this row, counted from 1"))
    subjects.add_argument("--attribute", metavar="NAME", help=tr("print the partial dependence on this attribute"))
    parser.add_argument("--label", metavar="CLASS", help=tr("the class that matters"))
    parser.add_argument("--out", metavar="FILE", help=tr("save the reasons for every row"))
    add_json(parser)
    add_charts(parser)


def run(arguments: Namespace) -> None:
    def work() -> tuple[ExplainedRows, Study]:
        model = load_model(arguments.model)
        if not isinstance(model, TrainedModel):
            raise FileError(tr("{path} holds clusters, which have no reasons.", path=arguments.model))
        given = model.read(source_of(arguments.file), **reading_options(arguments)).data
        explained = ExplainedRows.of(model, given, arguments.label)
        if arguments.row is not None:
            study = _study(explained.row_views(arguments.row - 1, arguments.row))
        elif arguments.attribute is not None:
            study = explained.dependence(arguments.attribute)
        else:
            study = _study(explained.summary_views())
        if arguments.out:
            save(explained.every_row(explained.reads_text)[0], arguments.out)
        return explained, study

    explained, study = watched(work)
    print_notes(explained.explainer().known_rows.notes)
    if arguments.json:
        print_json(study.to_dict())
    else:
        print(study)
    draw_charts(arguments, explained.view)


def _study(views: tuple[View, ...]) -> Study:
    assert isinstance(views[-1], TableView)
    return Study(views[0], views[-1])
