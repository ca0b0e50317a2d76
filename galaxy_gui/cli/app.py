"""Picks the command, runs it, and turns a user's mistake into one message."""

import argparse
import locale
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from galaxy_gui import __version__
from galaxy_gui.cli.paths import check_outputs, expand_wildcards
from galaxy_gui.cli.streams import set_up_streams
from galaxy_gui.core.errors import GalaxyError, SpecError, Stopped, suggestion
from galaxy_gui.core.i18n import ENGLISH, language_of, mark, set_language, tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.shell import shell_word

# Each is a module here with `configure(parser)` and `run(arguments)`. Only the one that is used gets imported.
COMMANDS = {
    "info": mark("Describe a data file."),
    "pivot": mark("Cross-tabulate attributes, or sum up a number by group."),
    "filter": mark("Apply steps to a data file and save the result."),
    "classify": mark("Train and test a learner on classes or numbers."),
    "leaderboard": mark("Test every suitable learner, and rank them."),
    "predict": mark("Apply a saved model to a data file."),
    "explain": mark("Give the reasons for a saved model's answers."),
    "cluster": mark("Group the rows that are alike."),
    "associate": mark("Find frequent itemsets and association rules."),
    "compare": mark("Compare learners over data sets, with tests of significance."),
    "report": mark("Write a project's report as PDF, HTML or Word."),
    "weka": mark("Run one of WEKA's command lines."),
    "algorithms": mark("List the algorithms, or one algorithm's options."),
}
_REPEATED = ("--filter", "--ignore", "--chart")
_MISTAKE, _INTERRUPTED = 1, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SpecError(tr("{problem}. See: {command} --help", problem=message, command=self.prog))


def run_command(words: Sequence[str]) -> int:
    set_up_streams()
    set_language(ENGLISH if "--json" in words else _language())
    try:
        with memory.shortage_as_error():
            _dispatch(words)
        sys.stdout.flush()
    except (Stopped, KeyboardInterrupt):
        return _INTERRUPTED
    except GalaxyError as error:
        print(f"galaxy: {error}{_advice(error)}{_on_quotes(words)}", file=sys.stderr)
        return _MISTAKE
    return 0


def _language() -> str:
    """GALAXY_LANGUAGE, or else the system's, by the variables that gettext reads. Windows sets none of them."""
    names = ("GALAXY_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    return language_of(next(filter(None, map(os.environ.get, names)), locale.getlocale()[0] or ""))


def _dispatch(words: Sequence[str]) -> None:
    name = words[0]
    if name in ("-h", "--help", "help"):
        print(_overview())
    elif name == "--version":
        print(f"Galaxy {__version__}")
    elif name in COMMANDS:
        command = import_module(f"{__package__}.{name}")
        parser = _Parser(prog=f"galaxy {name}", description=tr(COMMANDS[name]), allow_abbrev=False)
        command.configure(parser)
        arguments, unknown = _parsed(parser, list(words[1:]))
        if unknown:
            flags = [word.strip("[]") for word in parser.format_usage().split() if word.startswith(("--", "[--"))]
            message = tr("{command} does not take “{word}”.", command=parser.prog, word=unknown[0])
            raise SpecError(message + suggestion(unknown[0], flags))
        expand_wildcards(arguments)
        check_outputs(arguments)
        command.run(arguments)
    else:
        raise SpecError(
            tr("There is no command “{name}”.", name=name) + (suggestion(name, COMMANDS) or "\n" + _overview())
        )


def _parsed(parser: argparse.ArgumentParser, words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """`--filter A B` stands for `--filter A --filter B`, unless B is needed as the file."""
    while True:
        arguments, unknown = parser.parse_known_args(words)
        spare = [word for word in unknown[:1] if not word.startswith("-")]
        places = [at for at in range(2, len(words)) if words[at] in spare and words[at - 2] in _REPEATED]
        if not places:
            return arguments, unknown
        words.insert(places[-1], words[places[-1] - 2])


def _overview() -> str:
    lines = {"[FILE]": tr("Open the window.")} | {name: tr(summary) for name, summary in COMMANDS.items()}
    listing = "\n".join(f"  galaxy {name:<12}{summary}" for name, summary in lines.items())
    return f"{listing}\n\n" + tr("Add --help to a command to see its options.")


def _on_quotes(words: Sequence[str]) -> str:
    """Windows' cmd passes single quotes on, and parts the words between them."""
    is_parted = any(word.startswith("'") and word.count("'") == 1 for word in words)
    return " " + tr("Use double quotes here, not single ones.") if is_parted else ""


def _advice(error: GalaxyError) -> str:
    if error.fix is None or error.fix.step is None:
        return ""
    return f" {error.fix.label}: --filter {shell_word(error.fix.step)}"
