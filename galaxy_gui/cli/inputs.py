"""The flags that say which data to open and how."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from galaxy_gui.api.data import load, sample
from galaxy_gui.cli.progress import watched
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField, option_fields
from galaxy_gui.core.specs.spec_text import parse_value
from galaxy_gui.formats import ReadOptions
from galaxy_gui.registry import parse, resolve

T = TypeVar("T")

_SAMPLE_PREFIX = "sample:"


def add_file(parser: ArgumentParser, **how_many: Any) -> None:
    parser.add_argument(
        "file", metavar="FILE", help=tr("a data file, or sample:NAME for one that comes with Galaxy"), **how_many
    )
    group = parser.add_argument_group(tr("reading the file (each is detected unless given)"))
    for field in option_fields(ReadOptions):
        group.add_argument(
            "--" + field.name.replace("_", "-"), metavar="VALUE", help=tr(field.option.help).replace("%", "%%")
        )


def add_data(parser: ArgumentParser, **how_many: Any) -> None:
    """A file with its roles and steps."""
    add_file(parser, **how_many)
    parser.add_argument("--target", metavar="NAME", help=tr("the class attribute; guessed unless given"))
    parser.add_argument(
        "--ignore", metavar="NAME", action="append", default=[], help=tr("an attribute to leave out; may be repeated")
    )
    parser.add_argument(
        "--filter", metavar="SPEC", action="append", default=[], help=tr("a step, such as discretize; may be repeated")
    )


def add_groups(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--groups", metavar="NAME", help=tr("keep rows with the same value here on one side of a test"))
    choice.add_argument(
        "--no-groups",
        dest="groups",
        action="store_false",
        default=None,
        help=tr("deal the rows one by one, whatever their groups"),
    )


def reading_options(arguments: Namespace) -> dict[str, Any]:
    given = ((field, getattr(arguments, field.name)) for field in option_fields(ReadOptions))
    return {field.name: _value(field, text) for field, text in given if text is not None}


def _value(field: OptionField, text: str) -> Any:
    # The shell has already taken the quotes off a single text, which may itself be a space or a quote.
    return text if field.item is str and not field.depth else parse_value(field, text, parse)


def source_of(file: str) -> Path | Dataset:
    return sample(file.removeprefix(_SAMPLE_PREFIX)) if file.startswith(_SAMPLE_PREFIX) else Path(file)


def open_data(arguments: Namespace, file: str | None = None) -> Dataset:
    """Before any steps."""
    with jobs.stage(0, 0.1, tr("Reading")):
        source, options = source_of(file or arguments.file), reading_options(arguments)
        # In a comparison, samples may stand beside the files that the options are for.
        data = load(source, target=arguments.target, **({} if file and isinstance(source, Dataset) else options))
    # A list with commas is taken too, unless a column has that very name.
    ignored = [name for text in arguments.ignore for name in ([text] if text in data.schema else text.split(","))]
    return load(data, target=arguments.target, ignore=ignored)


def run_on_data(arguments: Namespace, entry: Callable[..., T], family: type[Algorithm], **settings: Any) -> T:
    """Run --learner through one of the API's entries. The spec is read first, so that a slip in it shows at once."""

    def work() -> T:
        algorithm, data = resolve(arguments.learner, family), open_data(arguments)
        report = jobs.reporter()
        # A stage would end with a look at Stop, and so drop what a stopped search had kept.
        with jobs.reporting_to(lambda fraction: report(0.1 + 0.9 * fraction)):
            return entry(data, algorithm, filters=arguments.filter, **settings)

    return watched(work, keeps_best=True)
