"""Transforms that work on each column by itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from galaxy_gui.core import memory
from galaxy_gui.core.arrays import Array, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.naming import free_names
from galaxy_gui.core.parallel import each_column, parallel_map
from galaxy_gui.core.schema import Attribute, Pair, Schema
from galaxy_gui.core.stored import stored

MAX_NEW_CELLS = 250_000_000
MAX_NEW_COLUMNS = 100_000


def check_growth(columns: int, rows: int, advice: str) -> None:
    if columns > MAX_NEW_COLUMNS or columns * rows > MAX_NEW_CELLS:
        message = tr(
            "This step would make {columns} columns of {rows} rows. The limits are {wide} columns and {cells} cells.",
            columns=columns,
            rows=rows,
            wide=MAX_NEW_COLUMNS,
            cells=MAX_NEW_CELLS,
        )
        raise LimitError(f"{message} {advice}")
    memory.require(8 * rows * columns)


@stored("unchanged")
@dataclass(frozen=True, kw_only=True, eq=False)
class Unchanged(Transform):
    def apply(self, data: Dataset) -> Dataset:
        return data


@dataclass(frozen=True, kw_only=True, eq=False)
class BlockRewriting(Transform, ABC):
    """Each of `names` is replaced, many at a time: wide data has thousands, and every fold goes through them."""

    names: tuple[str, ...]

    def schema_after(self, schema: Schema, positions: Rows) -> Schema:
        return schema

    @abstractmethod
    def rewrite(self, numbers: Rows, block: Array, schema: Schema) -> Array:
        """`numbers` are the places in `names` of the block's lines, and `schema` is the new one."""

    def apply(self, data: Dataset) -> Dataset:
        positions = data.schema.positions(self.names)
        schema = self.schema_after(data.schema, positions)

        def convert(numbers: Rows) -> tuple[Rows, Array]:
            return positions[numbers], self.rewrite(numbers, data.block(positions[numbers]), schema)

        return data.with_blocks(parallel_map(convert, data.batches(positions)), schema)


@dataclass(frozen=True, kw_only=True, eq=False)
class _ByColumn(Transform, ABC):
    names: tuple[str, ...]

    @abstractmethod
    def _outputs(self, number: int, attribute: Attribute, column: Array) -> Sequence[Pair]: ...

    def apply(self, data: Dataset) -> Dataset:
        def convert(number: int) -> Sequence[Pair]:
            index = data.schema.index(self.names[number])
            return self._outputs(number, data.schema[index], data.column(index))

        if not self.names:
            return data
        made = dict(zip(self.names, each_column(convert, range(len(self.names)), len(data)), strict=True))
        parts = (made[a.name] if a.name in made else [(a, data.column(i))] for i, a in enumerate(data.schema))
        return data.with_columns(chain.from_iterable(parts))


@dataclass(frozen=True, kw_only=True, eq=False)
class Rewriting(_ByColumn, ABC):
    """Each of `names` is replaced by one column of the same name."""

    @abstractmethod
    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        """`number` is the column's place in `names`."""

    def _outputs(self, number: int, attribute: Attribute, column: Array) -> Sequence[Pair]:
        return [self.rewrite(number, attribute, column)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Expanding(_ByColumn, ABC):
    """Each of `names` is replaced by the attributes at its place in `made`."""

    made: tuple[tuple[Attribute, ...], ...]

    @abstractmethod
    def expand(self, number: int, attribute: Attribute, column: Array) -> Iterable[Array]: ...

    def _outputs(self, number: int, attribute: Attribute, column: Array) -> Sequence[Pair]:
        return list(zip(self.made[number], self.expand(number, attribute, column), strict=True))

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {new.name: name for name, group in zip(self.names, self.made, strict=True) for new in group}

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return frozenset(self._sources.get(output, output) for output in outputs)


def new_attributes(groups: Sequence[Sequence[Attribute]], data: Dataset) -> tuple[tuple[Attribute, ...], ...]:
    """The groups, under names that clash neither with each other nor with the data's."""
    names = iter(free_names((attribute.name for group in groups for attribute in group), data.schema))
    return tuple(tuple(Attribute(next(names), a.kind, a.labels, a.role) for a in group) for group in groups)
