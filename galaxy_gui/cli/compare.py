"""galaxy compare"""

from argparse import ArgumentParser, Namespace
from functools import partial

from galaxy_gui.api.compare.comparison import check_export
from galaxy_gui.api.compare.running import compare
from galaxy_gui.cli.inputs import add_data, add_groups, open_data
from galaxy_gui.cli.outputs import add_charts, add_json, add_report, draw_charts, print_json, write_report
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.i18n import tr
from galaxy_gui.evaluation.measures import MEASURES


def configure(parser: ArgumentParser) -> None:
    add_data(parser, nargs="+")
    add = parser.add_argument
    add("--learner", metavar="SPEC", action="extend", nargs="+", required=True, help=tr("give one for each learner"))
    add("--repeats", type=int, default=10, help=tr("how many cross-validations or splits; 10 unless given"))
    tests = parser.add_mutually_exclusive_group()
    tests.add_argument("--folds", type=int, default=10, help=tr("folds in each; 10 unless given"))
    tests.add_argument("--test", metavar="split:66", help=tr("repeat a percentage split, in place of cross-validation"))
    add_groups(parser)
    add(
        "--measure",
        choices=MEASURES,
        help=tr("by default accuracy, rmse for numbers, or cost if there is a loss matrix"),
    )
    add("--costs", metavar="MATRIX", help=tr("a cost matrix, such as “0,1;5,0”, or a .cost file"))
    add("--baseline", metavar="SPEC", help=tr("the learner that the others are tested against; the first unless given"))
    add("--alpha", type=float, default=0.05, help=tr("the significance level; 0.05 unless given"))
    add("--scheduler", metavar="ADDRESS", help=tr("run on a trusted dask cluster, such as tcp://127.0.0.1:8786"))
    keeping = parser.add_mutually_exclusive_group()
    keeping.add_argument("--cache", metavar="FOLDER", default=True, help=tr("where finished cells are kept"))
    keeping.add_argument("--no-cache", dest="cache", action="store_false", help=tr("neither keep nor reuse cells"))
    add(
        "--out",
        metavar="FILE",
        action="append",
        default=[],
        help=tr("save as .csv, .xlsx, .md or .tex; may be repeated"),
    )
    add_json(parser)
    add_charts(parser)
    add_report(parser)


def run(arguments: Namespace) -> None:
    for path in arguments.out:
        check_export(path)
    data = (open_data(arguments, file) for file in arguments.file)
    names = ("repeats", "folds", "test", "groups", "measure", "costs", "baseline", "alpha", "scheduler", "cache")
    settings = {name: getattr(arguments, name) for name in names}
    result = watched(partial(compare, data, arguments.learner, filters=arguments.filter, **settings))
    if arguments.json:
        print_json(result.to_dict())
    else:
        print(result)
    for path in arguments.out:
        watched(partial(result.save, path))
    draw_charts(arguments, result.view)
    write_report(arguments, result)
