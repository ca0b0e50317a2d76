"""Reading and writing data files. A reader or writer is imported when it is first needed."""

import os
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, FileError, LimitError, Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.files import writing
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.views.tables import TableView
from galaxy_gui.formats.file_types import READABLE, TABLE_FORMATS, WRITABLE, Format
from galaxy_gui.formats.settings import Reading, ReadOptions, Request, WriteOptions, options_from
from galaxy_gui.formats.sources import read_file, read_string, without_gz

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "READABLE",
    "TABLE_FORMATS",
    "WRITABLE",
    "Format",
    "ReadOptions",
    "Reading",
    "WriteOptions",
    "read",
    "read_text",
    "write",
    "write_table",
]


_TABLE_WRITERS = {".csv": "csv_writer", ".tsv": "csv_writer", ".xlsx": "xlsx_writer"}
_WITH_TYPES = (".arff", ".parquet")
_WRITERS = {".arff": "arff.writer", **_TABLE_WRITERS, ".parquet": "parquet"}
_MANY_CELLS = 30_000_000


def read(
    source: "str | os.PathLike[str] | pd.DataFrame",
    *,
    like: Schema | None = None,
    target: str | None = None,
    **options: Any,
) -> Reading:
    """Open a file or a DataFrame. `options` are the fields of ReadOptions.

    Columns that `like` also has take its types, roles and label order, and nothing is guessed about them.
    `target` names the class, so that the rule for a class of two values applies to the right column.
    """
    request = Request(options_from(ReadOptions, options), like, target)
    if not isinstance(source, str | os.PathLike):
        from galaxy_gui.formats.typed import read_frame

        return request.finished(read_frame(source, request), "data")
    path = Path(source)
    try:
        data = read_file(path, request)
    except (FileError, LimitError) as error:
        raise type(error)(tr("Cannot read {path}. {reason}", path=path, reason=error), error.fix) from error
    except MemoryError:
        raise LimitError(tr("{path} does not fit in memory. Open fewer rows or columns.", path=path)) from None
    if len(data) * len(data.schema) > _MANY_CELLS:
        # Arrow would keep more than the table takes, and nothing else could use it.
        memory.hand_back()
    return request.finished(data, without_gz(path).stem)


def read_text(text: str, name: str, *, like: Schema | None = None, **options: Any) -> Reading:
    """Open text, such as the clipboard's."""
    request = Request(options_from(ReadOptions, options), like)
    return request.finished(read_string(text, request), name)


def write(data: Dataset, path: str | os.PathLike[str], **options: Any) -> tuple[Note, ...]:
    """Save in the format that the extension names. `options` are the fields of WriteOptions.

    Returns notes on what had to be left out.
    """
    from galaxy_gui.formats.safeguards import safe_to_reopen

    data, notes = safe_to_reopen(data, keeps_roles=without_gz(Path(path)).suffix.lower() in _WITH_TYPES)
    _write(data, Path(path), _WRITERS, options)
    return notes


def write_table(view: TableView, path: str | os.PathLike[str], **options: Any) -> None:
    """Save every row of a result table as CSV or xlsx, with numbers at full precision."""
    _write(view, Path(path), _TABLE_WRITERS, options)


def _write(content: Dataset | TableView, path: Path, writers: dict[str, str], options: dict[str, Any]) -> None:
    extension = without_gz(path).suffix.lower()
    if extension not in writers or (path != without_gz(path) and extension in (".xlsx", ".parquet")):
        message = tr("Cannot write {path}: the name must end in one of {known}.", path=path, known=", ".join(writers))
        raise FileError(message)
    if not len(content.schema if isinstance(content, Dataset) else content.columns):
        raise DataError(tr("There are no attributes to write."))
    settings = options_from(WriteOptions, options)
    if extension == ".tsv" and settings.separator is None:
        settings = replace(settings, separator="\t")
    is_typed = isinstance(content, Dataset) and any(own.notation and own.notation.is_as_typed for own in content.schema)
    if is_typed and isinstance(content, Dataset) and extension in _WITH_TYPES:
        from galaxy_gui.formats.as_typed import with_numbers

        # Predictions keep a number such as 1.50 as text, and a format with types needs the number.
        content = with_numbers(content)
    with writing(path) as scratch:
        import_module(f"{__name__}.{writers[extension]}").write(content, scratch, settings)
