"""Transforms that work on each column by itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.data.sparse import Values, dense, values_in, with_values_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import each_column, parallel_map
from galaxy_gui.core.schema import Attribute, Pair, Schema
from galaxy_gui.core.stored import stored

MAX_NEW_CELLS = 250_000_000
MAX_NEW_COLUMNS = 100_000


def check_growth(columns: int, rows: int, advice: str, cells: int | None = None) -> None:
    """`cells` counts those that are held, if sparse columns make them fewer than all."""
    cells = columns * rows if cells is None else cells
    if columns > MAX_NEW_COLUMNS or cells > MAX_NEW_CELLS:
        message = tr(
            "This step would make {columns} columns of {rows} rows. The limits are {wide} columns and {cells} cells.",
            columns=columns,
            rows=rows,
            wide=MAX_NEW_COLUMNS,
            cells=MAX_NEW_CELLS,
        )
        raise LimitError(f"{message} {advice}")
    memory.require(8 * cells)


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
        """Each cell by itself. `numbers` are the places in `names` of the block's lines; `schema` is the new one."""

    def apply(self, data: Dataset) -> Dataset:
        positions = data.schema.positions(self.names)
        schema = self.schema_after(data.schema, positions)

        plain, sparse = (np.flatnonzero(data.is_sparse[positions] == wanted) for wanted in (False, True))

        def convert(numbers: Rows) -> Iterable[tuple[int, Values]]:
            lines = self.rewrite(numbers, data.block(positions[numbers]), schema)
            return zip(positions[numbers].tolist(), lines, strict=True)

        def convert_sparse(number: int) -> tuple[int, Values]:
            column = data.held(position := int(positions[number]))
            (line,) = self.rewrite(np.array([number]), values_in(column)[np.newaxis], schema)
            return position, with_values_of(column, line)

        changed = parallel_map(convert, (plain[places] for places in data.batches(positions[plain])))
        return data.with_values(chain(*changed, map(convert_sparse, sparse.tolist())), schema)


@dataclass(frozen=True, kw_only=True, eq=False)
class _ByColumn(Transform, ABC):
    names: tuple[str, ...]

    @abstractmethod
    def _outputs(self, number: int, attribute: Attribute, column: Values) -> Sequence[tuple[Attribute, Values]]: ...

    def apply(self, data: Dataset) -> Dataset:
        def convert(number: int) -> Sequence[tuple[Attribute, Values]]:
            index = data.schema.index(self.names[number])
            return self._outputs(number, data.schema[index], data.held(index))

        if not self.names:
            return data
        made = dict(zip(self.names, each_column(convert, range(len(self.names)), len(data)), strict=True))
        parts = (made[a.name] if a.name in made else [(a, data.held(i))] for i, a in enumerate(data.schema))
        return data.with_columns(chain.from_iterable(parts))


@dataclass(frozen=True, kw_only=True, eq=False)
class Rewriting(_ByColumn, ABC):
    """Each of `names` is replaced by one column of the same name."""

    @abstractmethod
    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        """Each cell by itself. `number` is the column's place in `names`."""

    def _outputs(self, number: int, attribute: Attribute, column: Values) -> Sequence[tuple[Attribute, Values]]:
        attribute, values = self.rewrite(number, attribute, values_in(column))
        return [(attribute, with_values_of(column, values))]


@dataclass(frozen=True, kw_only=True, eq=False)
class Expanding(_ByColumn, ABC):
    """Each of `names` is replaced by the attributes at its place in `made`."""

    made: tuple[tuple[Attribute, ...], ...]

    @abstractmethod
    def expand(self, number: int, attribute: Attribute, column: Array) -> Iterable[Values]: ...

    def _outputs(self, number: int, attribute: Attribute, column: Values) -> Sequence[tuple[Attribute, Values]]:
        return list(zip(self.made[number], self.expand(number, attribute, dense(column)), strict=True))

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {new.name: name for name, group in zip(self.names, self.made, strict=True) for new in group}

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return frozenset(self._sources.get(output, output) for output in outputs)


def new_attributes(groups: Sequence[Sequence[Attribute]], data: Dataset) -> tuple[tuple[Attribute, ...], ...]:
    """The groups, under names that clash neither with each other nor with the data's."""
    names = iter(free_names((attribute.name for group in groups for attribute in group), data.schema))
    return tuple(tuple(Attribute(next(names), a.kind, a.labels, a.role) for a in group) for group in groups)
