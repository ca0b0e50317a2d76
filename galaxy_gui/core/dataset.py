"""An immutable, columnar table."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Floats, Mask, Rows, code_totals, frozen
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import in_english
from galaxy_gui.core.parallel import HelpingLock, column_blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Role, Schema

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
MISSING_CODE = -1
# Finding a column this short costs more than reading it.
_SHORT_COLUMN = 2048
_NO_COLUMNS = Schema(())


class Dataset:
    """Data sets share the columns that they have in common, and `take` copies a column only once it is read.

    `row_ids` follow rows through steps: they are positions in the data as it was opened. Rows with the same number
    in `groups`, such as the copies of a row, stay on one side of every test.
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
        notes: Iterable[Note] = (),
    ) -> None:
        self.schema = attributes if isinstance(attributes, Schema) else Schema(tuple(attributes))
        self.name = name
        self.notes = tuple(notes)
        arrays = _held(self.schema, columns)
        self._length = len(arrays[0]) if arrays else 0 if row_ids is None else len(row_ids)
        if len(set(map(len, arrays))) > 1:
            raise ValueError("columns differ in length")
        self._columns = dict(enumerate(arrays))
        self._weights = None if weights is None else frozen(weights, np.float64)
        self._row_ids = None if row_ids is None else frozen(row_ids, np.int64)
        self.groups = None if groups is None else frozen(groups, np.int64)
        self._origin: tuple[Dataset, Rows] | None = None
        self._derived: dict[Hashable, Any] = {}
        self._lock = HelpingLock()

    @classmethod
    def of(cls, pairs: Iterable[tuple[Attribute, Any]], **details: Any) -> "Dataset":
        listed = list(pairs)
        return cls([attribute for attribute, _ in listed], [column for _, column in listed], **details)

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} rows, {len(self.schema)} attributes>"

    def __getstate__(self) -> dict[str, Any]:
        """Worker processes get the values, not the lock or the caches."""
        return {"attributes": self.schema, "columns": self.columns, **self._details()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Dataset.__init__(self, **state)

    def column(self, key: int | str) -> Array:
        index = self.schema.index(key) if isinstance(key, str) else key
        if index not in self._columns:
            whole, rows = self.origin
            self._columns[index] = _read_only(whole._columns[index].take(rows))
        return self._columns[index]

    @property
    def columns(self) -> tuple[Array, ...]:
        self._read(np.arange(len(self.schema)))
        return tuple(map(self._columns.__getitem__, range(len(self.schema))))

    def block(self, positions: Sequence[int] | Rows) -> Array:
        """These columns, all of numbers or all of codes, as the rows of one array. Short ones cost nothing each."""
        if self._is_of_short_whole and len(positions) > 1:
            return _read_only(self.whole_block(positions).take(self.origin[1], axis=1))
        # With no origin, every column is at hand.
        read = self._columns.__getitem__ if self._origin is None else self.column
        columns = list(map(read, np.asarray(positions).tolist()))
        if len(columns) == 1:
            return columns[0][np.newaxis]
        return _read_only(np.concatenate(columns or [np.empty(0)]).reshape(len(columns), len(self)))

    def whole_block(self, positions: Sequence[int] | Rows) -> Array:
        """The `block` of `whole`. Folds share it where the columns are short."""
        if not self._is_of_short_whole or len(positions) < 2:
            return self.whole.block(positions)
        sheet = self.whole.derived(_sheet, bool(self.schema.coded[positions[0]]))
        lines = self.schema.derived(_sheet_lines).take(positions)
        return sheet[lines[0] : lines[-1] + 1] if (np.diff(lines) == 1).all() else _read_only(sheet.take(lines, axis=0))

    def batches(self, positions: Rows) -> list[Rows]:
        """Places in `positions`, in groups that each make a `block` and are worth a task."""
        coded = self.schema.coded[positions]
        return [some for alike in (~coded, coded) for some in column_blocks(np.flatnonzero(alike), len(self))]

    def _read(self, positions: Rows) -> None:
        """Copy whichever of these columns `take` has left in the whole."""
        if len(self._columns) < len(self.schema):
            unread = np.setdiff1d(positions, np.fromiter(self._columns.copy(), np.int64), assume_unique=True)
            with jobs.reporting_to(lambda fraction: None):
                parallel_map(self._read_alike, (unread[places].tolist() for places in self.batches(unread)))

    def _read_alike(self, positions: list[int]) -> None:
        lines = self.block(positions) if self._is_of_short_whole else list(map(self.column, positions))
        self._columns.update(zip(positions, lines, strict=True))

    @property
    def _is_of_short_whole(self) -> bool:
        return self._origin is not None and len(self.whole) <= _SHORT_COLUMN

    def items(self) -> list[tuple[Attribute, Array]]:
        return list(zip(self.schema, self.columns, strict=True))

    @property
    def target(self) -> Array:
        return self.column(self.schema.target.name)

    def missing(self, key: int | str) -> Mask:
        return gaps(self.column(key))

    @property
    def is_weighted(self) -> bool:
        return self._weights is not None

    @property
    def weights(self) -> Floats:
        return frozen(np.ones(len(self)), np.float64) if self._weights is None else self._weights

    @property
    def given_weights(self) -> Floats | None:
        """None if every row counts once, which numpy and scikit-learn take as the quicker case."""
        return self._weights

    def label_weights(self, key: int | str) -> Floats:
        """How much weight each of an attribute's labels has."""
        return code_totals(self.column(key), len(self.schema[key].labels), self._weights).astype(np.float64)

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
        whole, whole_rows = self, picked
        if self._origin is not None:
            whole, whole_rows = self._origin[0], frozen(self._origin[1][picked], np.int64)
        subset = Dataset(
            _NO_COLUMNS,
            (),
            name=self.name,
            notes=self.notes,
            weights=None if self._weights is None else self._weights[picked],
            row_ids=picked if self._row_ids is None else self._row_ids[picked],
            groups=None if self.groups is None else self.groups[picked],
        )
        subset.schema, subset._origin = self.schema, (whole, whole_rows)
        return subset

    def part(self, rows: slice) -> "Dataset":
        picked = range(len(self))[rows]
        return self if len(picked) == len(self) else self.take(np.arange(picked.start, picked.stop))

    def weighty(self) -> "Dataset":
        """The rows whose weight is not 0."""
        return self if self._weights is None or self._weights.all() else self.take(np.flatnonzero(self._weights))

    @property
    def origin(self) -> tuple["Dataset", Rows]:
        """The data set that these rows were taken from, and their positions there.

        With `derived`, it lets a learner sort or count once for all folds. Rows may repeat, and a
        learner must let nothing about the other rows change its model.
        """
        return self._origin or (self, frozen(np.arange(len(self)), np.int64))

    @property
    def whole(self) -> "Dataset":
        return self if self._origin is None else self._origin[0]

    def derived(self, build: Callable[..., T], *details: Hashable) -> T:
        """`build(self, *details)`, worked out once however many threads ask."""
        key = (build, *details)
        if key not in self._derived:
            with self._lock.held():
                if key not in self._derived:
                    self._derived[key] = build(self, *details)
        result: T = self._derived[key]
        return result

    def _details(self) -> dict[str, Any]:
        per_row = {"weights": self._weights, "row_ids": self._row_ids, "groups": self.groups}
        return {"name": self.name, **per_row, "notes": self.notes}

    def replace(self, schema: Schema | None = None, **details: Any) -> "Dataset":
        """The same values under another schema, name, weights, row_ids, groups or notes, with no origin or cache."""
        if schema is None:
            return self._with_held(self.schema, dict(enumerate(self.columns)), **details)
        return Dataset(schema, self.columns, **self._details() | details)

    def with_blocks(self, blocks: Iterable[tuple[Rows, Array]], schema: Schema | None = None) -> "Dataset":
        """The same rows, with the columns at each block's positions replaced by the rows of its array."""
        schema = self.schema if schema is None else schema
        changed: dict[int, Array] = {}
        for positions, values in blocks:
            lines = frozen(values, np.int32 if schema.coded[positions].any() else np.float64)
            changed.update(zip(positions.tolist(), lines.reshape(len(positions), len(self)), strict=True))
        self._read(np.delete(np.arange(len(schema)), np.fromiter(changed, np.int64)))
        return self._with_held(schema, self._columns | changed)

    def only(self, positions: Rows, schema: Schema | None = None) -> "Dataset":
        """These columns, in this order, under their own attributes or those of `schema`."""
        self._read(positions)
        listed = positions.tolist()
        schema = Schema(tuple(map(self.schema.attributes.__getitem__, listed))) if schema is None else schema
        return self._with_held(schema, dict(enumerate(map(self._columns.__getitem__, listed))))

    def _with_held(self, schema: Schema, columns: dict[int, Array], **details: Any) -> "Dataset":
        """For columns that are already as a data set holds them."""
        data = Dataset(_NO_COLUMNS, (), **self._details() | details)
        data.schema, data._columns, data._length = schema, columns, len(self)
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
        from galaxy_gui.core.frames import to_frame

        return to_frame(self.items())


def _held(schema: Schema, columns: Iterable[Any]) -> list[Array]:
    # The lines of a frozen block are frozen already.
    is_block = isinstance(columns, np.ndarray) and columns.ndim == 2
    pairs = zip(schema.coded.tolist(), frozen(columns, np.float64) if is_block else columns, strict=True)
    return [
        frozen(each, np.int32) if coded else each if is_block else frozen(each, np.float64) for coded, each in pairs
    ]


def gaps(values: Array) -> Mask:
    """Where a column or a block has no value."""
    return np.isnan(values) if values.dtype == np.float64 else values < 0


def _read_only(array: Array) -> Array:
    array.setflags(write=False)
    return array


def _sheet(whole: Dataset, coded: bool) -> Array:
    """All columns of one type."""
    return whole.block(np.flatnonzero(whole.schema.coded == coded))


def _sheet_lines(schema: Schema) -> Rows:
    """Each column's place in the sheet of its type."""
    return np.where(schema.coded, np.cumsum(schema.coded), np.cumsum(~schema.coded)) - 1
