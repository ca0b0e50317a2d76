"""galaxy cluster"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.clustering import cluster
from galaxy_gui.cli.inputs import add_data, run_on_data
from galaxy_gui.cli.outputs import add_result_outputs, draw_result, print_result, save_model_and_rows
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.i18n import tr


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--learner", metavar="SPEC", default="kmeans", help=tr("such as “kmeans k=3” (the default), or dbscan")
    )
    parser.add_argument("--save-model", metavar="FILE", help=tr("save the model, to assign other rows with it"))
    parser.add_argument("--out", metavar="FILE", help=tr("save the rows with their clusters"))
    add_result_outputs(parser)


def run(arguments: Namespace) -> None:
    result = run_on_data(arguments, cluster, Clusterer)
    print_result(result, arguments)
    save_model_and_rows(result, arguments)
    draw_result(result, arguments)
