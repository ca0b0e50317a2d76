"""galaxy associate"""

from argparse import ArgumentParser, Namespace

from galaxy_gui.api.association import associate
from galaxy_gui.cli.inputs import add_data, run_on_data
from galaxy_gui.cli.outputs import add_result_outputs, draw_result, print_result
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.rule_miner import RuleMiner
from galaxy_gui.formats import write_table


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--learner", metavar="SPEC", default="apriori", help=tr("such as “apriori min_support=0.1”, or “Apriori -N 20”")
    )
    parser.add_argument("--out", metavar="FILE", help=tr("save the rules as a table"))
    parser.add_argument("--itemsets", metavar="FILE", help=tr("save the frequent itemsets as a table"))
    add_result_outputs(parser)


def run(arguments: Namespace) -> None:
    result = run_on_data(arguments, associate, RuleMiner)
    print_result(result, arguments)
    if arguments.out:
        watched(lambda: write_table(result.rule_table(), arguments.out))
    if arguments.itemsets:
        watched(lambda: write_table(result.itemset_table(), arguments.itemsets))
    draw_result(result, arguments)
