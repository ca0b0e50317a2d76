"""galaxy algorithms"""

from argparse import ArgumentParser, Namespace

from galaxy_gui import registry
from galaxy_gui.cli.outputs import add_json, print_json
from galaxy_gui.core.i18n import tr
from galaxy_gui.reports.reference import algorithm_dict, algorithm_text, listing_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?", help=tr("Galaxy's name for an algorithm, or WEKA's"))
    add_json(parser)


def run(arguments: Namespace) -> None:
    named = None if arguments.name is None else registry.find(arguments.name)[0]
    if arguments.json:
        print_json(algorithm_dict(named) if named else [algorithm_dict(cls) for cls in registry.algorithms()])
    else:
        print(algorithm_text(named) if named else listing_text(registry.algorithms()))
