"""galaxy weka: what follows `java` in a lab sheet or a grading script."""

import shlex
from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from galaxy_gui.cli.outputs import print_notes
from galaxy_gui.cli.progress import watched
from galaxy_gui.cli.weka import classifiers, unsupervised
from galaxy_gui.cli.weka.flags import Flags, Printed, split_flags
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.i18n import tr
from galaxy_gui.registry import find, parse

_CLASS_PATH = ("-cp", "-classpath")
_JAVAS_OWN = (*_CLASS_PATH, "-X", "--add-opens=", "weka.Run")
# For each family: what runs it, its flags that take a value, and those that do not.
_RUNS: dict[Family, tuple[Callable[..., Printed], str, str]] = {
    Family.LEARNER: (classifiers.classify, "-t -T -c -x -s -split-percentage -m -p", "-o -v -no-cv"),
    Family.FILTER: (unsupervised.apply_filter, "-i -o -c -r -s", "-b"),
    Family.CLUSTERER: (unsupervised.find_clusters, "-t -T -c", ""),
    Family.RULE_MINER: (unsupervised.find_rules, "-t", ""),
}


def configure(parser: ArgumentParser) -> None:
    # Every word is WEKA's or Java's, so none is taken for an option of the parser's.
    parser.prefix_chars = ""
    parser.usage = "%(prog)s CLASS FLAGS"
    example = tr("Give one of WEKA's classes and its flags, as in: galaxy weka J48 -C 0.1 -t iris.arff")
    parser.add_argument("words", nargs=REMAINDER, metavar="CLASS FLAGS", help=example)
    parser.set_defaults(parser=parser)


def run(arguments: Namespace) -> None:
    words = arguments.words
    while words and words[0].startswith(_JAVAS_OWN):
        words = words[2 if words[0] in _CLASS_PATH else 1 :]
    if not words or words[0] in ("-h", "--help"):
        arguments.parser.print_help()
        arguments.parser.exit()
    name = words[0].lstrip(".")
    work, valued, switches = _RUNS[find(name)[0].family]
    given, own = split_flags(words[1:], valued.split(), switches.split())
    text, notes = watched(partial(work, parse(shlex.join([name, *own])), Flags(given)))
    print_notes(dict.fromkeys(notes))
    print(text, end="")
