"""An immutable, columnar table."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data import sparse
from galaxy_gui.core.data.arrays import Array, Floats, Mask, Rows, code_totals, frozen
from galaxy_gui.core.data.memo import Memo
from galaxy_gui.core.data.sparse import SparseColumn, Values
from galaxy_gui.core.errors import Note
from galaxy_gui.core.goal import NO_GOAL, Goal
from galaxy_gui.core.i18n import in_english
from galaxy_gui.core.notebook import Displayable
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import column_blocks, each_column
from galaxy_gui.core.schema import Attribute, Role, Schema

if TYPE_CHECKING:
    import pandas as pd

MISSING_CODE = -1
_SMALL_CELLS = 300_000


class Dataset(Displayable):
    """An immutable table: a schema, and a column of values for each of its attributes.

    Data sets share the columns that they have in common, and `take` copies a column only once it is read. A column
    may be held sparse. Only `held`, `held_items` and the code that calls them see that; all else gets plain arrays.

    Args:
        attributes: A `Schema`, or its attributes.
        columns: The values of each attribute, in the form that `Attribute` describes.
        name: What reports call it.
        weights: How much each row counts. By default each counts once.
        row_ids: The rows' positions in the data as it was opened. They follow rows through steps.
        groups: A number for each row. Rows with the same one, such as a row's copies, stay on one side of every test.
        times: When each row happened, in a test by time. Searches inside a learner then test on later rows only.
        goal: The measure, the class and the costs that searches inside a learner go by.
        notes: What the user should know about it.

    Example:
        >>> data = gx.Dataset([gx.Attribute("height")], [[1.6, 1.8, 1.7]])
        >>> data.take([0, 2]).column("height").tolist()
        [1.6, 1.7]
    """

    def __init__(
        self,
        attributes: Schema | Iterable[Attribute],
        columns: Iterable[Any],
        *,
        name: str = "",
        weights: Floats | None = None,
        row_ids: Rows | None = None,
        groups: Rows | None = None,
        times: Floats | None = None,
        goal: Goal = NO_GOAL,
        notes: Iterable[Note] = (),
    ) -> None:
        self.schema = attributes if isinstance(attributes, Schema) else Schema(tuple(attributes))
        self.name, self.goal, self.notes = name, goal, tuple(notes)
        held = [_typed(column, coded) for coded, column in zip(self.schema.coded.tolist(), columns, strict=True)]
        if len(set(map(len, held))) > 1:
            raise ValueError("columns differ in length")
        self._length = len(held[0]) if held else 0 if row_ids is None else len(row_ids)
        self._columns = dict(enumerate(held))
        self._row_ids = None if row_ids is None else frozen(row_ids, np.int64)
        # None if every row counts once, which numpy and scikit-learn take as the quicker case.
        self.given_weights = None if weights is None else frozen(weights, np.float64)
        self.groups = None if groups is None else frozen(groups, np.int64)
        self.times = None if times is None else frozen(times, np.float64)
        # For data that `take` made: the data set that has the columns, and these rows' positions there.
        self.taken_from: tuple[Dataset, Rows] | None = None
        # The same for the inputs alone, once the weights or the classes have been changed.
        self.inputs_from: tuple[Dataset, Rows] | None = None
        self.memo = Memo()

    @classmethod
    def of(cls, pairs: Iterable[tuple[Attribute, Any]], **details: Any) -> "Dataset":
        listed = list(pairs)
        return cls([attribute for attribute, _ in listed], [column for _, column in listed], **details)

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.schema)} attributes>"

    def __getstate__(self) -> dict[str, Any]:
        """Worker processes and files get the values, not the caches."""
        return {"attributes": self.schema, "columns": self.held_columns, **self._details()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Dataset.__init__(self, **state)

    def column(self, key: int | str) -> Array:
        return sparse.dense(self.held(key))

    @property
    def columns(self) -> tuple[Array, ...]:
        held = self.held_columns
        memory.require(sum(len(each) * each.dtype.itemsize for each in held if isinstance(each, SparseColumn)))
        return tuple(map(sparse.dense, held))

    def items(self) -> list[tuple[Attribute, Array]]:
        return list(zip(self.schema, self.columns, strict=True))

    def block(self, positions: Sequence[int] | Rows) -> Array:
        """These columns, all of numbers or all of codes, as the rows of one array. A fold keeps no copy of them."""
        if self.taken_from is not None and len(positions) > 1:
            whole, rows = self.taken_from
            if len(whole) * len(whole.schema) <= _SMALL_CELLS:
                # Tuning takes hundreds of small folds, and a call for each of their columns would add up.
                alike, lines = whole.memo.get(_all_alike, whole, bool(self.schema.coded[positions[0]]))
                block = alike.take(lines[np.asarray(positions)], axis=0).take(rows, axis=1)
                return frozen(block, block.dtype.type)
        columns = list(map(self._unkept_column, np.asarray(positions).tolist()))
        if len(columns) == 1:
            return columns[0][np.newaxis]
        block = np.concatenate(columns or [np.empty(0)]).reshape(len(columns), len(self))
        return frozen(block, block.dtype.type)

    def _unkept_column(self, index: int) -> Array:
        if self.taken_from is None or index in self._columns or self.is_sparse[index]:
            return self.column(index)
        whole, rows = self.taken_from
        return frozen(values := whole.column(index).take(rows), values.dtype.type)

    def batches(self, positions: Rows) -> list[Rows]:
        """Places in `positions`, in groups that each make a `block` and are worth a task."""
        coded = self.schema.coded[positions]
        return [some for alike in (~coded, coded) for some in column_blocks(np.flatnonzero(alike), len(self))]

    def held(self, key: int | str) -> Values:
        """A column as it is held, which may be sparse."""
        index = self.schema.index(key) if isinstance(key, str) else key
        if index not in self._columns:
            assert self.taken_from is not None
            whole, rows = self.taken_from
            if isinstance(column := whole.held(index), SparseColumn):
                self._columns.update(self.memo.get(_take_sparse_columns, self))
            else:
                self._columns[index] = frozen(column.take(rows), column.dtype.type)
        return self._columns[index]

    @property
    def held_columns(self) -> list[Values]:
        return self._held_at(range(len(self.schema)))

    def held_items(self) -> list[tuple[Attribute, Values]]:
        """As `items`, for columns that are only handed on to `with_columns`: sparse ones stay sparse."""
        return list(zip(self.schema, self.held_columns, strict=True))

    def _held_at(self, positions: Sequence[int]) -> list[Values]:
        if len(self._columns) == len(self.schema):
            return list(map(self._columns.__getitem__, positions))
        with jobs.reporting_to(lambda fraction: None):
            return each_column(self.held, positions, len(self))

    @property
    def is_sparse(self) -> Mask:
        """Which columns are held sparse."""
        whole = self if self.taken_from is None else self.taken_from[0]
        return whole.memo.get(_find_sparse_columns, whole)

    def sparse_columns(self, positions: Iterable[int]) -> list[SparseColumn]:
        """Those at these positions, which must be held sparse."""
        return [cast(SparseColumn, self.held(int(position))) for position in positions]

    @property
    def target(self) -> Array:
        return self.column(self.schema.target.name)

    def missing(self, key: int | str) -> Mask:
        return is_missing(self.column(key))

    @property
    def is_weighted(self) -> bool:
        return self.given_weights is not None

    @property
    def weights(self) -> Floats:
        return frozen(np.ones(len(self)), np.float64) if self.given_weights is None else self.given_weights

    def label_weights(self, key: int | str) -> Floats:
        """How much weight each of an attribute's labels has."""
        return code_totals(self.column(key), len(self.schema[key].labels), self.given_weights).astype(np.float64)

    @property
    def row_ids(self) -> Rows:
        return frozen(np.arange(len(self)), np.int64) if self._row_ids is None else self._row_ids

    def positions_of(self, row_ids: Rows) -> Rows:
        """Where each of these rows first stands here, or -1."""
        if not len(self):
            return np.full(len(row_ids), -1)
        own = self.row_ids
        low, high = own.min(), own.max()
        table = np.full(high - low + 1, -1)
        table[own[::-1] - low] = np.arange(len(own))[::-1]
        inside = (row_ids >= low) & (row_ids <= high)
        return np.where(inside, table[np.clip(row_ids, low, high) - low], -1)

    def take(self, rows: Array | Sequence[int]) -> "Dataset":
        """These rows, by position, in this order."""
        picked = frozen(rows, np.int64)
        per_row = {name: each[picked] for name, each in self._details().items() if isinstance(each, np.ndarray)}
        subset = self._with_held(self.schema, [], **{"row_ids": picked} | per_row)
        whole, places = self.taken_from or (self, None)
        subset._length = len(picked)
        subset.taken_from = whole, picked if places is None else frozen(places[picked], np.int64)
        if self.inputs_from is not None:
            subset.inputs_from = self.inputs_from[0], frozen(self.inputs_from[1][picked], np.int64)
        return subset

    def reweighted(self, weights: Floats | None) -> "Dataset":
        """The same rows with other weights. They keep what was worked out from their inputs."""
        return self.replace(weights=weights).sharing_inputs(self)

    def sharing_inputs(self, source: "Dataset") -> "Dataset":
        """For a data set just made from `source`, with the same inputs in the same rows."""
        self.inputs_from = source.inputs_from or source.taken_from or (source, frozen(np.arange(len(self)), np.int64))
        return self

    def part(self, rows: slice) -> "Dataset":
        picked = range(len(self))[rows]
        return self if len(picked) == len(self) else self.take(np.arange(picked.start, picked.stop))

    def drop_zero_weight(self) -> "Dataset":
        """The rows whose weight is not 0."""
        weights = self.given_weights
        return self if weights is None or weights.all() else self.take(np.flatnonzero(weights))

    def _details(self) -> dict[str, Any]:
        per_row = {"weights": self.given_weights, "row_ids": self._row_ids, "groups": self.groups, "times": self.times}
        return {"name": self.name, **per_row, "goal": self.goal, "notes": self.notes}

    def replace(self, schema: Schema | None = None, **details: Any) -> "Dataset":
        """The same values under another schema, or with other details such as a name or weights, and no cache."""
        if schema is None:
            return self._with_held(self.schema, self.held_columns, **details)
        return Dataset(schema, self.held_columns, **self._details() | details)

    def with_values(self, changed: Iterable[tuple[int, Any]], schema: Schema | None = None) -> "Dataset":
        """The same rows, with other values in the columns at these positions."""
        schema = self.schema if schema is None else schema
        columns = {position: _typed(column, schema.coded[position]) for position, column in changed}
        others = [position for position in range(len(schema)) if position not in columns]
        columns.update(zip(others, self._held_at(others), strict=True))
        return self._with_held(schema, map(columns.__getitem__, range(len(schema))))

    def only(self, positions: Rows, schema: Schema | None = None) -> "Dataset":
        """These columns, in this order, under their own attributes or those of `schema`."""
        listed = positions.tolist()
        schema = Schema(tuple(map(self.schema.attributes.__getitem__, listed))) if schema is None else schema
        return self._with_held(schema, self._held_at(listed))

    def _with_held(self, schema: Schema, columns: Iterable[Values], **details: Any) -> "Dataset":
        """For columns that are already as a data set holds them."""
        data = Dataset((), (), **self._details() | details)
        data.schema, data._columns, data._length = schema, dict(enumerate(columns)), len(self)
        return data

    def with_columns(self, pairs: Iterable[tuple[Attribute, Any]]) -> "Dataset":
        """The same rows with these columns in place of the present ones."""
        return Dataset.of(pairs, **self._details() | {"row_ids": self.row_ids})

    def with_role(self, name: str, role: Role) -> "Dataset":
        """Choosing the class, or doing without it, also answers the reader's question about it."""
        settles = Role.CLASS in (role, self.schema[name].role)
        notes = [note for note in self.notes if not (settles and note.asks_for_class)]
        return self.replace(self.schema.with_role(name, role), notes=notes)

    def with_notes(self, *notes: Note) -> "Dataset":
        return self.replace(notes=self.notes + notes) if notes else self

    @in_english()
    def to_dict(self) -> dict[str, Any]:
        """The name, the number of rows, the attributes and the notes, as `galaxy info --json` prints them."""
        attributes = [
            {
                "name": attribute.name,
                "type": attribute.kind.value,
                "role": attribute.role.value,
                "missing": int(self.missing(index).sum()),
            }
            | ({"labels": list(attribute.labels)} if attribute.is_categorical else {})
            for index, attribute in enumerate(self.schema)
        ]
        notes = [str(note) for note in self.notes]
        return {"name": self.name, "rows": len(self), "attributes": attributes, "notes": notes}

    def to_pandas(self) -> "pd.DataFrame":
        """The table as a DataFrame, with labels as categories."""
        from galaxy_gui.core.data.frames import to_frame

        return to_frame(self.items())


def is_missing(values: Array) -> Mask:
    """Where a column or a block has no value."""
    return np.isnan(values) if values.dtype == np.float64 else values < 0


def held_cells(data: Dataset, positions: Iterable[int]) -> int:
    """How many cells these columns take in memory."""
    is_sparse = data.is_sparse
    return sum(len(cast(SparseColumn, data.held(at)).rows) if is_sparse[at] else len(data) for at in positions)


def _typed(column: Any, coded: bool) -> Values:
    dtype = np.int32 if coded else np.float64
    if not isinstance(column, SparseColumn):
        return frozen(column, dtype)
    return column if column.dtype == dtype else column.with_values(column.each_value.astype(dtype))


def _all_alike(data: Dataset, coded: bool) -> tuple[Array, Rows]:
    """The `block` of all columns of codes, or of all numbers, and each attribute's line in it."""
    is_alike = data.schema.coded == coded
    return data.block(np.flatnonzero(is_alike)), np.cumsum(is_alike) - 1


def _find_sparse_columns(data: Dataset) -> Mask:
    return frozen([isinstance(column, SparseColumn) for column in data.held_columns], np.bool_)


def _take_sparse_columns(data: Dataset) -> dict[int, SparseColumn]:
    assert data.taken_from is not None
    whole, rows = data.taken_from
    found = {at: column for at, column in enumerate(whole.held_columns) if isinstance(column, SparseColumn)}
    return dict(zip(found, sparse.taken(list(found.values()), rows), strict=True))
