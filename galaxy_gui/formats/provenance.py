"""Which file a data set was opened from, so that a model can read that file in its own way."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from galaxy_gui.core.dataset import Dataset

_Stamp = tuple[int, int] | None
_FILES: WeakKeyDictionary[Dataset, tuple[Path, _Stamp, Mapping[str, Any]]] = WeakKeyDictionary()


def remember_file(data: Dataset, source: object, options: Mapping[str, Any]) -> Dataset:
    """Record that `data` is `source` as read with `options`, and return it."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser().absolute()
        _FILES[data] = (path, _stamp(path), options)
    elif isinstance(source, Dataset) and source in _FILES:
        _FILES[data] = _FILES[source]
    return data


def file_of(data: Dataset) -> tuple[Path, Mapping[str, Any]] | None:
    """The file and its reading options. None once a step has changed the data, or the file has changed."""
    if data not in _FILES:
        return None
    path, stamp, options = _FILES[data]
    return (path, options) if stamp is not None and stamp == _stamp(path) else None


def _stamp(path: Path) -> _Stamp:
    # A pipe cannot be read twice.
    return ((status := path.stat()).st_mtime_ns, status.st_size) if path.is_file() else None
