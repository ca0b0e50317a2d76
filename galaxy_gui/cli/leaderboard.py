"""galaxy leaderboard"""

import sys
from argparse import ArgumentParser, Namespace

from galaxy_gui.api.leaderboards import Leaderboard, leaderboard
from galaxy_gui.api.result import Result
from galaxy_gui.cli.classify import add_test, test_settings
from galaxy_gui.cli.inputs import add_data, open_data
from galaxy_gui.cli.outputs import add_json, add_report, print_json, write_report
from galaxy_gui.cli.progress import watched
from galaxy_gui.core.i18n import tr


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    add = parser.add_argument
    add("--learner", metavar="SPEC", action="extend", nargs="+", default=[], help=tr("all that suit, unless given"))
    add_test(parser)
    add("--skip-after", metavar="SECONDS", type=float, help=tr("give up on a learner that takes longer"))
    add("--save-model", metavar="FILE", help=tr("save the best learner's model"))
    add_json(parser)
    add_report(parser)


def run(arguments: Namespace) -> None:
    def work() -> Leaderboard:
        settings = test_settings(arguments) | {"filters": arguments.filter, "skip_after": arguments.skip_after}
        return leaderboard(open_data(arguments), arguments.learner, watch=_say_latest, **settings)

    board = watched(work, keeps_best=True)
    if arguments.json:
        print_json(board.to_dict())
    else:
        print(board)
    if arguments.save_model:
        watched(lambda: board.results[0].model.save(arguments.save_model))
    write_report(arguments, board.results)


def _say_latest(board: Leaderboard) -> None:
    algorithm, result, seconds = board.outcomes[-1]
    said = "{0.label} {0.text}".format(result.headline()[0]) if isinstance(result, Result) else result
    print(f"{algorithm.spec}: {said} ({tr('{seconds} s', seconds=f'{seconds:.1f}')})", file=sys.stderr)
