"""galaxy cluster"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.clustering import Clustering, cluster
from galaxy_gui.api.data import save
from galaxy_gui.cli.inputs import add_data, open_data
from galaxy_gui.cli.outputs import add_result_outputs, show_result
from galaxy_gui.cli.progress import watched
from galaxy_gui.core import jobs
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.i18n import tr
from galaxy_gui.registry import resolve


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--learner", metavar="SPEC", default="kmeans", help=tr("such as “kmeans k=3” (the default), or dbscan")
    )
    parser.add_argument("--save-model", metavar="FILE", help=tr("save the model, to assign other rows with it"))
    parser.add_argument("--out", metavar="FILE", help=tr("save the rows with their clusters"))
    add_result_outputs(parser)


def run(arguments: Namespace) -> None:
    def work() -> Clustering:
        clusterer, data = resolve(arguments.learner, Clusterer), open_data(arguments)
        with jobs.stage(0.1, 1):
            return cluster(data, clusterer, filters=arguments.filter)

    result = watched(work)
    show_result(result, arguments)
    if arguments.save_model:
        watched(lambda: result.model.save(arguments.save_model))
    if arguments.out:
        watched(lambda: save(result.rows().data, arguments.out))
