"""A look at the files that a command would read and write, before any work is done."""

import glob
import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.files import destination
from galaxy_gui.core.specs.spec_text import unquoted, words

_READ = ("file", "model", "test_file", "test")
_WRITTEN = ("out", "itemsets", "save_model", "report")


def expand_wildcards(arguments: Namespace) -> None:
    """Windows leaves `*.arff` for the program to expand."""
    for name in _READ:
        if isinstance(given := getattr(arguments, name, None), list):
            setattr(arguments, name, [path for pattern in given for path in _matches(pattern)])
        elif given is not None:
            first, *others = _matches(given)
            if others:
                message = tr(
                    "{pattern} fits both {first} and {second}. Name one file.",
                    pattern=given,
                    first=first,
                    second=others[0],
                )
                raise FileError(message)
            setattr(arguments, name, first)


def _matches(pattern: str) -> list[str]:
    """As on Windows, only * and ? are wild. A pattern that fits nothing stays, to be reported as a missing file."""
    if not {"*", "?"} & set(pattern) or os.path.lexists(pattern):
        return [pattern]
    return sorted(glob.glob(os.path.expanduser(pattern).replace("[", "[[]"))) or [pattern]  # noqa: PTH111, PTH207


def check_outputs(arguments: Namespace) -> None:
    charts = [path for _, path in getattr(arguments, "chart", ())]
    inputs, taken = _given(arguments, _READ), set()
    # A join or an append reads a file too.
    options = (word for spec in getattr(arguments, "filter", ()) for word in words(spec))
    inputs += [unquoted(word.removeprefix("file=")) for word in options if word.startswith("file=")]
    for path in (*_given(arguments, _WRITTEN), *charts):
        target = destination(path)
        if any(_is_same(target, source) for source in inputs):
            raise FileError(tr("{path} is one of this command's inputs. Save under another name.", path=path))
        if target in taken:
            raise FileError(tr("{path} is named for two outputs. Give each its own file.", path=path))
        taken.add(target)


def _given(arguments: Namespace, names: tuple[str, ...]) -> list[str]:
    values = (getattr(arguments, name, None) for name in names)
    return [path for value in values if value is not None for path in (value if isinstance(value, list) else [value])]


def _is_same(target: Path, source: str) -> bool:
    with suppress(OSError, ValueError, RuntimeError):
        return target.samefile(Path(source).expanduser())
    return False
