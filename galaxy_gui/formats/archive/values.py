"""Stored types as JSON and back. Arrays and long lists of texts are set aside as parts, each written once."""

import json
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from functools import lru_cache
from io import BytesIO
from types import MappingProxyType
from typing import IO, Any, TypeAlias

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.data.arrays import Array, frozen
from galaxy_gui.core.data.sparse import SparseColumn, values_in
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.steps.reshaping import FileStep
from galaxy_gui.core.stored import STORED_NAMES, STORED_TYPES

_MOST_INLINE_TEXTS = 1000
# JSON holds the GIL, so long lists go a line at a time.
_TEXTS_A_LINE = 20_000
_VALUES_A_READ = 1 << 15
_PERSONAL_ROLES = (Role.IDENTIFIER, Role.GROUP)
_ARRAY, _TEXTS = "arrays/{}.npy", "texts/{}.jsonl"

# By stored name: from the fields that an older file holds to today's value.
Migrations: TypeAlias = Mapping[str, Callable[[dict[str, Any]], object]]


class UnknownType(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Part:
    number: int
    value: Array | tuple[str, ...]

    @property
    def name(self) -> str:
        return (_TEXTS if isinstance(self.value, tuple) else _ARRAY).format(self.number)

    def write(self, stream: IO[bytes]) -> None:
        if isinstance(self.value, tuple):
            for block in blocks(len(self.value), _TEXTS_A_LINE):
                stream.write(json.dumps(self.value[block]).encode() + b"\n")
        else:
            np.save(stream, self.value, allow_pickle=False)


class Encoder:
    """Plain JSON stands for itself, with lists for tuples. Every object is tagged with what it is.

    A value that is among the `earlier` parts keeps its number, and new parts are numbered from `next_number`.
    """

    def __init__(self, holds_rows: bool, earlier: Mapping[Hashable, Part] | None = None, next_number: int = 0) -> None:
        self._holds_rows, self._earlier = holds_rows, earlier or {}
        self._next_number = next_number
        self.parts: dict[Hashable, Part] = {}
        # Each object is kept beside its number, so that no other can take its id.
        self._shared: dict[int, tuple[int, object]] = {}

    def encode(self, value: Any) -> Any:
        if value is None or type(value) in (str, int, bool):
            return value
        if isinstance(value, Enum):
            return {"enum": STORED_NAMES[type(value)], "value": value.value}
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if isinstance(value, str | int | float):
            return value
        if isinstance(value, tuple) and len(value) > _MOST_INLINE_TEXTS and self._is_texts(value):
            return {"texts": self._set_aside(id(value), value)}
        if isinstance(value, tuple | list | Sequence):
            return [self.encode(item) for item in value]
        if isinstance(value, Mapping):
            return {"dict": self.encode(list(value.items()))}
        if isinstance(value, np.ndarray):
            identity = (value.__array_interface__["data"][0], value.shape, value.strides, value.dtype)
            return {"array": self._set_aside(identity, value)}
        if isinstance(value, FileStep) and self._holds_rows:
            return {"spec": value.full_spec, "table": self.encode(value.table)}
        if isinstance(value, Algorithm):
            return {"spec": value.full_spec}
        return self._once(value) if isinstance(value, Dataset | Schema | Attribute) else self._object(value)

    def _is_texts(self, values: tuple[Any, ...]) -> bool:
        return id(values) in self._earlier or id(values) in self.parts or all(type(each) is str for each in values)

    def _set_aside(self, identity: Hashable, value: Array | tuple[str, ...]) -> int:
        if identity not in self.parts:
            self.parts[identity] = self._earlier.get(identity) or Part(self._next_number, value)
            self._next_number += identity not in self._earlier
        return self.parts[identity].number

    def _once(self, value: object) -> dict[str, Any]:
        """Every run repeats its data's attributes several times over."""
        if id(value) in self._shared:
            return {"same": self._shared[id(value)][0]}
        number = len(self._shared)
        self._shared[id(value)] = (number, value)
        return {"id": number, "is": self._object(value)}

    def _object(self, value: Any) -> Mapping[str, Any]:
        jobs.checkpoint()
        if isinstance(value, Dataset):
            state = value.__getstate__() | {"attributes": value.schema.attributes}
            return {"data": {name: self.encode(part) for name, part in state.items()}}
        if isinstance(value, Schema) and not self._holds_rows:
            value = Schema(tuple(map(_anonymous, value)))
        parts = {name: self.encode(getattr(value, name)) for name in _field_names(value.__class__)}
        return MappingProxyType({"type": STORED_NAMES[type(value)], "fields": parts})


def as_json(document: object) -> str:
    """The encoder holds the GIL, but it calls back for each stored object, and other threads then get a turn."""
    return json.dumps(document, allow_nan=False, check_circular=False, default=lambda proxy: proxy.copy())


def from_json(stream: IO[bytes]) -> Any:
    """The hook does nothing but give other threads their turn."""
    return json.load(stream, object_hook=lambda tagged: tagged)


@lru_cache(1000)
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.init]


def _anonymous(attribute: Attribute) -> Attribute:
    is_personal = attribute.kind is Kind.TEXT or (attribute.is_coded and attribute.role in _PERSONAL_ROLES)
    return replace(attribute, kind=Kind.TEXT, labels=()) if is_personal else attribute


class Decoder:
    """`sizes` has the bytes of each member that `open_member` can open. `parse` turns specs into algorithms."""

    def __init__(
        self,
        open_member: Callable[[str], IO[bytes]],
        sizes: Mapping[str, int],
        parse: Callable[[str], Algorithm],
        migrations: Migrations,
    ) -> None:
        self._open_member, self._sizes, self._parse, self._migrations = open_member, sizes, parse, migrations
        self._parts: dict[str, Any] = {}
        self._shared: dict[int, Any] = {}

    def decode(self, value: Any) -> Any:
        if type(value) not in (list, dict):
            return value
        match value:
            case list():
                return tuple(map(self.decode, value))
            case {"enum": str(name), "value": member}:
                return _stored_type(name)(member)
            case {"type": str(name), "fields": dict(parts)}:
                found = {field: self.decode(part) for field, part in parts.items()}
                return self._migrations[name](found) if name in self._migrations else _stored_type(name)(**found)
            case {"same": int(number)}:
                return self._shared[number]
            case {"id": int(number), "is": dict(content)}:
                return self._shared.setdefault(number, self.decode(content))
            case {"float": str(text)}:
                return float(text)
            case {"dict": list(pairs)}:
                return dict(self.decode(pairs))
            case {"array": int(number)}:
                return self._part(_ARRAY.format(number), _read_array)
            case {"texts": int(number)}:
                return self._part(_TEXTS.format(number), _read_texts)
            case {"spec": str(spec), "table": table}:
                step, rows = self._parse(spec), self.decode(table)
                if isinstance(step, FileStep) and isinstance(rows, Dataset | None):
                    return replace(step, table=rows)
            case {"spec": str(spec)}:
                return self._parse(spec)
            case {"data": dict(parts)}:
                return _checked(Dataset(**{name: self.decode(part) for name, part in parts.items()}))
        raise ValueError("untagged object")

    def _part(self, name: str, read: Callable[[IO[bytes], int], object]) -> Any:
        if name not in self._parts:
            jobs.checkpoint(len(self._parts) / len(self._sizes))
            size = self._sizes[name]
            with self._open_member(name) as member:
                self._parts[name] = read(member, size)
        return self._parts[name]


def _read_array(member: IO[bytes], size: int) -> Array:
    np.lib.format.read_magic(member)
    length = member.read(2)
    shape, by_column, dtype = _array_header(length + member.read(int.from_bytes(length, "little")))
    if dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize > size:
        raise ValueError("not a numeric array of the size that it claims")
    values = np.empty(math.prod(shape), dtype)
    for block in blocks(len(values), _VALUES_A_READ):
        values[block] = np.frombuffer(member.read(values[block].nbytes), dtype, block.stop - block.start)
    return frozen(values.reshape(shape, order="F" if by_column else "C"), dtype.type).reshape(shape)


@lru_cache(64)
def _array_header(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Parsing it takes longer than reading a short column, and a table's columns have the same one."""
    return np.lib.format.read_array_header_1_0(BytesIO(header))


def _read_texts(member: IO[bytes], size: int) -> tuple[str, ...]:
    texts = tuple(text for line in member for text in json.loads(line))
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("not texts")
    return texts


def _stored_type(name: str) -> type:
    if name not in STORED_TYPES:
        raise UnknownType(tr("The missing part is “{name}”.", name=name))
    return STORED_TYPES[name]


def _checked(data: Dataset) -> Dataset:
    """Kernels index by label codes without checking them."""
    for attribute, held in data.held_items():
        if isinstance(held, SparseColumn) and not held.is_sound:
            raise ValueError("rows outside a sparse column")
        column = values_in(held)
        if column.ndim != 1 or (attribute.is_coded and ((column < -1) | (column >= len(attribute.labels))).any()):
            raise ValueError("codes outside the labels")
    if len(data.weights) != len(data) or len(data.row_ids) != len(data):
        raise ValueError("parts of different lengths")
    return data
