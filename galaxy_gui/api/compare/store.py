"""Finished cells on disk. A cell's key holds everything that its scores depend on, so an old one is never reused."""

import hashlib
import inspect
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from galaxy_gui import __version__
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.data.sparse import parts_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.runtime.files import write_text
from galaxy_gui.core.runtime.fingerprint import digest, engine_sources, files_digest
from galaxy_gui.core.runtime.locations import PACKAGE, user_cache
from galaxy_gui.evaluation.experiment import Cell

_LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn", "lightgbm")


def default_folder() -> Path:
    return user_cache() / "compare"


class Store:
    """With no folder it keeps nothing. `trouble` says why a cell could not be kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.trouble = ""

    def read(self, key: str) -> Cell | None:
        """A damaged file counts as absent."""
        if self._folder is not None:
            with suppress(OSError, ValueError):
                seal, _, text = (self._folder / f"{key}.cell").read_text("ascii").partition("\n")
                if seal == digest([key, text]):
                    return Cell(json.loads(text))
        return None

    def write(self, key: str, cell: Cell) -> None:
        if self._folder is None:
            return
        text = json.dumps(cell.scores)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_text(self._folder / f"{key}.cell", f"{digest([key, text])}\n{text}")
        except (OSError, FileError) as error:
            self.trouble = str(error)


def data_version(data: Dataset) -> str:
    """By content, whatever the file's name or date."""
    whole = hashlib.sha256(ascii((data.schema, len(data), data.is_weighted)).encode())
    for column in (*data.held_columns, data.weights, data.row_ids):
        jobs.checkpoint()
        for part in parts_of(column):
            whole.update(part.data)
    return whole.hexdigest()


def code_version(*algorithms: Algorithm) -> str:
    """Galaxy's engine and libraries, and the source of any of these algorithms that comes from elsewhere."""
    return digest([_engine_version(), *(_package_version(cls) for each in algorithms for cls in _classes_in(each))])


def _classes_in(algorithm: Algorithm) -> Iterator[type]:
    yield type(algorithm)
    for value in algorithm.values().values():
        for inner in value if isinstance(value, tuple) else (value,):
            if isinstance(inner, Algorithm):
                yield from _classes_in(inner)


@cache
def _engine_version() -> str:
    return digest([__version__, *map(_library_version, _LIBRARIES), files_digest(engine_sources())])


def _library_version(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        # A desktop bundle has no such records. Its libraries change only along with Galaxy's version.
        return ""


@cache
def _package_version(cls: type) -> str:
    package = sys.modules[cls.__module__.partition(".")[0]]
    if package.__name__ == PACKAGE.name:
        return ""
    try:
        folders = [Path(folder) for folder in getattr(package, "__path__", ())]
        sources = [path for folder in folders for path in folder.rglob("*.py")] or [Path(inspect.getfile(cls))]
        return cls.__qualname__ + files_digest(sources)
    except (OSError, TypeError):
        # A class typed into a notebook has no file, so its cells last only as long as it does.
        return os.urandom(16).hex()
