"""galaxy cluster"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.clustering import cluster
from galaxy_gui.cli.inputs import add_data, run_on_data, source_of
from galaxy_gui.cli.outputs import add_columns, add_result_outputs, draw_result, print_result, save_model_and_rows
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.spec_text import split_outside_quotes, unquoted


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--learner", metavar="SPEC", default="kmeans", help=tr("such as “kmeans k=3” (the default), or dbscan")
    )
    tests = parser.add_mutually_exclusive_group()
    tests.add_argument("--test", metavar="split:66", help=tr("also find clusters on a part, and place the other rows"))
    tests.add_argument("--test-file", metavar="FILE", help=tr("test on another data file"))
    parser.add_argument("--names", metavar="A,B", default="", help=tr("what to call the clusters, in order"))
    parser.add_argument("--save-model", metavar="FILE", help=tr("save the model, to assign other rows with it"))
    parser.add_argument("--out", metavar="FILE", help=tr("save the rows with their clusters"))
    add_columns(parser)
    add_result_outputs(parser)


def run(arguments: Namespace) -> None:
    test = arguments.test if arguments.test_file is None else source_of(arguments.test_file)
    names = [unquoted(name.strip()) for name in split_outside_quotes(arguments.names, ",".__eq__) if arguments.names]
    result = run_on_data(arguments, cluster, Clusterer, test=test, names=names)
    print_result(result, arguments)
    save_model_and_rows(result, arguments)
    draw_result(result, arguments)
