"""The container of model and project files: a zip of one JSON document and numeric arrays. It holds no code."""

import json
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from galaxy_gui import __version__
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.arrays import Array, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, LimitError, SpecError
from galaxy_gui.core.files import writing
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.stored import STORED_NAMES, STORED_TYPES

MAX_UNPACKED_BYTES = 16 * 2**30
MAX_DOCUMENT_BYTES = 2**30
_DOCUMENT = "content.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
)


@dataclass(frozen=True)
class ArchiveFormat:
    """`title` is marked text, such as "model file". A format that holds no rows also leaves out people's names."""

    name: str
    version: int
    title: str
    holds_rows: bool = True


def write_archive(path: str | os.PathLike[str], form: ArchiveFormat, content: object) -> None:
    encoder = _Encoder(form.holds_rows)
    document = {"format": form.name, "version": form.version, "galaxy": __version__, "content": encoder.encode(content)}
    with writing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(_DOCUMENT, json.dumps(document, allow_nan=False), zipfile.ZIP_DEFLATED, compresslevel=1)
        for number, array in enumerate(encoder.arrays):
            jobs.checkpoint(number / len(encoder.arrays))
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_archive(path: str | os.PathLike[str], form: ArchiveFormat, parse: Callable[[str], Algorithm]) -> Any:
    """`parse` turns stored specs back into algorithms."""
    names = {"path": path, "kind": tr(form.title)}
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > MAX_UNPACKED_BYTES or archive.getinfo(_DOCUMENT).file_size > MAX_DOCUMENT_BYTES:
                raise LimitError(tr("{path} unpacks to more than Galaxy can open.", **names))
            document = json.loads(archive.read(_DOCUMENT))
            if document["format"] != form.name:
                raise FileError(tr("{path} is a Galaxy file of another kind, not a {kind}.", **names))
            if document["version"] > form.version:
                raise FileError(tr("{path} was saved by a newer Galaxy. Upgrade Galaxy to open it.", **names))
            return _Decoder(archive, parse).decode(document["content"])
    except OSError as error:
        raise FileError(tr("Cannot read {path}: {reason}.", path=path, reason=error.strerror or error)) from error
    except (SpecError, _UnknownType) as error:
        raise FileError(tr("{path} uses something that this Galaxy lacks. {reason}", reason=error, **names)) from error
    except _DAMAGE as error:
        raise FileError(tr("{path} is damaged, or is not a Galaxy {kind}.", **names)) from error


class _UnknownType(Exception):
    pass


class _Encoder:
    """Plain JSON stands for itself, with lists for tuples. Every object is tagged with what it is."""

    def __init__(self, holds_rows: bool) -> None:
        self._holds_rows = holds_rows
        self.arrays: list[Array] = []
        self._numbers: dict[object, int] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, Enum):
            return {"enum": STORED_NAMES[type(value)], "value": value.value}
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, tuple | list):
            return [self.encode(item) for item in value]
        if isinstance(value, Mapping):
            return {"dict": self.encode(list(value.items()))}
        if isinstance(value, np.ndarray):
            return {"array": self._number_of(value)}
        if isinstance(value, Algorithm):
            return {"spec": value.full_spec}
        if isinstance(value, Dataset):
            state = value.__getstate__() | {"attributes": value.schema.attributes}
            return {"data": {name: self.encode(part) for name, part in state.items()}}
        if isinstance(value, Schema) and not self._holds_rows:
            value = Schema(tuple(map(_anonymous, value)))
        parts = {field.name: self.encode(getattr(value, field.name)) for field in fields(value) if field.init}
        return {"type": STORED_NAMES[type(value)], "fields": parts}

    def _number_of(self, array: Array) -> int:
        """Columns that data sets share are written once."""
        identity = (array.__array_interface__["data"][0], array.shape, array.strides, array.dtype)
        if identity not in self._numbers:
            self._numbers[identity] = len(self.arrays)
            self.arrays.append(array)
        return self._numbers[identity]


def _anonymous(attribute: Attribute) -> Attribute:
    is_personal = attribute.kind is Kind.TEXT or (attribute.is_coded and attribute.role is Role.IDENTIFIER)
    return replace(attribute, kind=Kind.TEXT, labels=()) if is_personal else attribute


class _Decoder:
    def __init__(self, archive: zipfile.ZipFile, parse: Callable[[str], Algorithm]) -> None:
        self._archive, self._parse = archive, parse
        self._arrays: dict[int, Array] = {}

    def decode(self, value: Any) -> Any:
        match value:
            case list():
                return tuple(self.decode(item) for item in value)
            case {"float": str(text)}:
                return float(text)
            case {"dict": list(pairs)}:
                return dict(self.decode(pairs))
            case {"array": int(number)}:
                return self._array(number)
            case {"spec": str(spec)}:
                return self._parse(spec)
            case {"data": dict(parts)}:
                return _checked(Dataset(**{name: self.decode(part) for name, part in parts.items()}))
            case {"enum": str(name), "value": member}:
                return _stored_type(name)(member)
            case {"type": str(name), "fields": dict(parts)}:
                return _stored_type(name)(**{field: self.decode(part) for field, part in parts.items()})
            case dict():
                raise ValueError("untagged object")
        return value

    def _array(self, number: int) -> Array:
        if number not in self._arrays:
            jobs.checkpoint(len(self._arrays) / len(self._archive.filelist))
            name = f"arrays/{number}.npy"
            with self._archive.open(name) as member:
                np.lib.format.read_magic(member)
                shape, _, dtype = np.lib.format.read_array_header_1_0(member)
                if (
                    dtype.kind not in "biuf"
                    or math.prod(shape) * dtype.itemsize > self._archive.getinfo(name).file_size
                ):
                    raise ValueError("not a numeric array of the size that it claims")
                member.seek(0)
                array = np.lib.format.read_array(member, allow_pickle=False)
            self._arrays[number] = frozen(array, array.dtype.type).reshape(shape)
        return self._arrays[number]


def _stored_type(name: str) -> type:
    if name not in STORED_TYPES:
        raise _UnknownType(tr("The missing part is “{name}”.", name=name))
    return STORED_TYPES[name]


def _checked(data: Dataset) -> Dataset:
    """Kernels index by label codes without checking them."""
    for attribute, column in data.items():
        if column.ndim != 1 or (attribute.is_coded and ((column < -1) | (column >= len(attribute.labels))).any()):
            raise ValueError("codes outside the labels")
    if len(data.weights) != len(data) or len(data.row_ids) != len(data):
        raise ValueError("parts of different lengths")
    return data
