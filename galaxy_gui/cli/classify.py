"""galaxy classify"""

from argparse import ArgumentParser, Namespace
from typing import Any

from galaxy_gui.api.supervised import evaluate
from galaxy_gui.cli.inputs import add_data, add_groups, run_on_data, source_of
from galaxy_gui.cli.outputs import add_columns, add_result_outputs, draw_result, print_result, save_model_and_rows
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.evaluation.measures import MEASURES


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--learner", metavar="SPEC", required=True, help=tr("such as c45, or “J48 -C 0.1”"))
    add_test(parser)
    parser.add_argument("--save-model", metavar="FILE", help=tr("save the model that is fitted on all rows"))
    parser.add_argument("--out", metavar="FILE", help=tr("save the test rows with their predictions"))
    add_columns(parser)
    add_result_outputs(parser)


def add_test(parser: ArgumentParser) -> None:
    tests = parser.add_mutually_exclusive_group()
    tests.add_argument("--test", default="cv:10", help=tr("cv:10 (the default), loo, split:66, time:5 or train"))
    tests.add_argument("--test-file", metavar="FILE", help=tr("test on another data file"))
    add_groups(parser)
    parser.add_argument("--order", metavar="NAME", help=tr("the column that orders the rows, for time:5 or split:66"))
    parser.add_argument("--measure", choices=MEASURES, metavar="NAME", help=tr("what to go by: %(choices)s"))
    parser.add_argument("--label", metavar="CLASS", help=tr("the class that matters"))
    parser.add_argument("--costs", metavar="MATRIX", help=tr("a cost matrix, such as “0,1;5,0”, or a .cost file"))
    parser.add_argument("--seed", type=int, default=1, help=tr("how the rows are dealt; 1 unless given"))
    parser.add_argument(
        "--fit-once",
        action="store_true",
        help=tr("fit the steps once on all rows, as WEKA does; this can inflate scores"),
    )


def test_settings(arguments: Namespace) -> dict[str, Any]:
    """What the flags of `add_test` say, as `evaluate` takes it."""
    names = ("seed", "fit_once", "groups", "order", "measure", "label", "costs")
    test = arguments.test if arguments.test_file is None else source_of(arguments.test_file)
    return {"test": test} | {name: getattr(arguments, name) for name in names}


def run(arguments: Namespace) -> None:
    result = run_on_data(arguments, evaluate, Learner, **test_settings(arguments))
    print_result(result, arguments)
    save_model_and_rows(result, arguments)
    draw_result(result, arguments)
