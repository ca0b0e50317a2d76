"""JSON and JSON Lines: finds the table in a document, and flattens its nested objects into columns."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, zip_longest
from types import NoneType
from typing import Any

import numpy as np

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, Fix, suggestion
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats import limits, signatures
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import SAMPLE, Buffer

_LINES = (".jsonl", ".ndjson")
_OPENING = re.compile(rb"(?:\s++|(?://|#)[^\n]*+|/\*.*?\*/)*+[\[{]", re.DOTALL)
_OBJECT = re.compile(rb"""[\[\s]*+\{\s*+(?:"[^"\n]*+"|'[^'\n]*+')\s*+:""")
# A header such as [1],[2] or [id],[name] is no list.
_LIST = re.compile(rb'\s*+\[(?:\s*+[\[{]|[^\n\]]*+\n|\s*+(?:["\d-]|true|false|null)[^\n\]]*+\][ \t\r]*+(?:\n|\Z))')
_BLANK = re.compile(r"[\s\x1e]*")
_BYTES_A_LETTER = 8


@dataclass
class _Table:
    """`rows` are objects, or lists whose header is to be found. Otherwise there are `columns`, by name.

    `index` has the names of the rows. `is_doubtful` says that rows and columns could be the other way round.
    """

    rows: list[Any] | None = None
    columns: list[tuple[str, list[Any]]] | None = None
    index: list[Any] | None = None
    is_doubtful: bool = False

    def __len__(self) -> int:
        return len(self.rows or ()) if self.columns is None else len(self.columns[0][1])


def is_json(text: Buffer, extension: str) -> bool:
    head = text[: 4 * SAMPLE]
    return bool(_OBJECT.match(head) or _LIST.match(head) or (extension in (".json", *_LINES) and _OPENING.match(head)))


def read_json(text: Buffer, extension: str, request: Request) -> Dataset:
    memory.require(_BYTES_A_LETTER * len(text))
    try:
        with stage(0, 0.5):
            documents = _documents(str(memoryview(text), "utf-8"))
        table = _chosen(documents, extension, request)
        with stage(0.5, 1):
            if table.rows and all(isinstance(row, list) for row in table.rows):
                return _from_lists(table.rows, request)
            return _from_columns(table, request)
    except RecursionError:
        raise FileError(tr("Its JSON is nested too deeply.")) from None


def _documents(text: str) -> list[Any]:
    """The one value of a JSON file, or the many of JSON Lines."""
    calls = count()

    def heed_stop(value: Any) -> Any:
        if not next(calls) % 4096:
            checkpoint()
        return value

    decode, documents, at = json.JSONDecoder(object_hook=heed_stop, strict=False).raw_decode, [], 0
    try:
        while (at := _BLANK.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            document, at = decode(text, at)
            documents.append(heed_stop(document))
    except ValueError as error:
        line, column = getattr(error, "lineno", text.count("\n", 0, at) + 1), getattr(error, "colno", 1)
        message = tr("Its JSON is damaged or cut short at line {line}, column {column}.", line=line, column=column)
        raise FileError(message) from error
    return documents


def _chosen(documents: list[Any], extension: str, request: Request) -> _Table:
    """The table that the sheet option names, or else the longest."""
    document = documents[0]
    if len(documents) > 1 and all(isinstance(own, list) and _are(own, dict) for own in documents):
        documents = list(chain.from_iterable(documents))
    if len(documents) > 1 or _is_record(document, extension, request):
        return _Table(documents)
    if isinstance(document, dict) and "nbformat" in document:
        raise signatures.refusal(mark("a Jupyter notebook"))
    tables = dict(_tables(document, ""))
    if not tables:
        raise FileError(tr("It is JSON, but holds no table, such as a list of records."))
    name = max(tables, key=lambda name: len(tables[name])) if request.options.sheet is None else request.options.sheet
    if name not in tables:
        message = tr(
            "It has no sheet named {name}, only {names}.", name=excerpt(name), names=some_of([*tables], excerpt)
        )
        raise FileError(message + suggestion(name, tables))
    if others := [other for other in tables if other != name]:
        request.sheets, request.found["sheet"] = tuple(tables), name
        if request.options.sheet is None:
            text = tr(
                "The table {name} was read, and not {others}.", name=excerpt(name), others=some_of(others, excerpt)
            )
            fix = Fix(tr("Read {name}", name=excerpt(others[0])), reading={"sheet": others[0]})
            request.note(text, fix, tables[name].is_doubtful)
    return tables[name]


def _is_record(document: Any, extension: str, request: Request) -> bool:
    """Whether a lone object is one row."""
    if not isinstance(document, dict) or not document:
        return False
    plain = [key for key, value in document.items() if not isinstance(value, dict | list)]
    return len(plain) == len(document) or any(extension in _LINES or request.counterpart(key) for key in plain)


def _are(values: Any, *kinds: type) -> bool:
    """Whether there are values, and all but the nulls are of these types."""
    found = set(map(type, values)) - {NoneType}
    return bool(found) and found <= set(kinds)


def _tables(value: Any, path: str) -> Iterator[tuple[str, _Table]]:
    """Each table at or below this value, named by the keys that lead to it. Web APIs wrap theirs in an object."""
    checkpoint()
    if isinstance(value, list):
        if _are(value, dict) or (_are(value, list) and not any(_are(row or (), dict) for row in value[:9])):
            yield path, _Table([row for row in value if row is not None])
        elif not path and _are(value, str, int, float, bool):
            yield path, _Table(columns=[("value", value)])
        else:
            for place, item in enumerate(value, 1):
                if isinstance(item, dict | list):
                    yield from _tables(item, _joined(path, place))
    elif isinstance(value, dict) and value:
        if table := _with_named_columns(value) or _of_equal_lists(value, path):
            yield path, table
        elif _is_matrix(value):
            yield from _both_ways(value, path)
        else:
            for key, item in value.items():
                yield from _tables(item, _joined(path, key))


def _joined(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)


def _with_named_columns(value: dict[str, Any]) -> _Table | None:
    """Names beside rows, as in pandas' `split` and `table`."""
    described = value["schema"] if isinstance(value.get("schema"), dict) else value
    names = next((described[key] for key in ("columns", "column_names", "fields", "headers") if key in described), None)
    rows = next((value[key] for key in ("data", "rows", "values", "records") if key in value), None)
    if not (isinstance(names, list) and names and isinstance(rows, list) and rows):
        return None
    names = [name.get("name", name.get("id", "")) if isinstance(name, dict) else name for name in names]
    names = [" ".join(map(str, name)) if isinstance(name, list) else str(name) for name in names]
    if all(isinstance(row, list) and len(row) == len(names) for row in rows):
        index = value["index"] if isinstance(value.get("index"), list) and len(value["index"]) == len(rows) else None
        return _Table(columns=[(name, [row[at] for row in rows]) for at, name in enumerate(names)], index=index)
    if not all(isinstance(row, dict) for row in rows):
        return None
    return _Table(
        rows, index=[row.pop("index", None) for row in rows] if described.get("primaryKey") == ["index"] else None
    )


def _of_equal_lists(value: dict[str, Any], path: str) -> _Table | None:
    if not all(isinstance(item, list) and not _are(item, dict) for item in value.values()):
        return None
    if len(value) == 1 and (path or _are(*value.values(), list)):
        return None
    return _Table(columns=list(value.items())) if len(set(map(len, value.values()))) == 1 else None


def _is_matrix(value: dict[str, Any]) -> bool:
    """Whether it is an object of objects that mostly have the same keys."""
    if not all(isinstance(item, dict) and item for item in value.values()):
        return False
    keys = set(chain.from_iterable(value.values()))
    if len(value) == 1:
        return _are_numbers(value) or _are_numbers(keys) > _are(next(iter(value.values())).values(), dict)
    return 2 * sum(map(len, value.values())) > len(value) * len(keys) or _are_numbers(value)


def _are_numbers(keys: Any) -> bool:
    return all(map(str.isdecimal, keys))


def _is_mixed(values: Any) -> bool:
    return len({float if kind is int else kind for kind in set(map(type, values))} - {NoneType}) > 1


def _both_ways(value: dict[str, dict[str, Any]], path: str) -> Iterator[tuple[str, _Table]]:
    """pandas writes an object for each column, or one for each row. Rows are numbered, and a column has one type."""
    keys = list(dict.fromkeys(chain.from_iterable(value.values())))
    limits.check_shape(len(value) * len(keys), 1, cell_bytes=8)
    columns = [(name, list(map(item.get, keys))) for name, item in value.items()]
    ways = {"columns": _Table(columns=columns, index=keys), "rows": _Table(list(value.values()), index=list(value))}
    cells = [values for _, values in columns]
    mixed_columns, mixed_rows = any(map(_is_mixed, cells)), any(map(_is_mixed, zip(*cells, strict=True)))
    for by_column, by_row in ((_are_numbers(keys), _are_numbers(value)), (mixed_rows, mixed_columns)):
        if by_column != by_row:
            yield path, ways["columns" if by_column else "rows"]
            return
    for name, table in ways.items():
        table.is_doubtful = True
        yield _joined(path, name), table


def _flattened(
    name: str, values: list[Any], request: Request, widths: Iterator[int]
) -> Iterator[tuple[str, list[Any]]]:
    """Objects become a column for each key, and lists of numbers of one length a column for each place."""
    checkpoint()
    kinds = set(map(type, values)) - {NoneType}
    if dict in kinds:
        objects = values if kinds == {dict} and None not in values else [v if type(v) is dict else {} for v in values]
        keys = dict.fromkeys(chain.from_iterable(objects))
        limits.check_shape(len(values), len(keys), cell_bytes=16)
        if kinds != {dict}:
            rest = [None if type(value) is dict else value for value in values]
            yield from _flattened(name or "value", rest, request, widths)
        for key in keys:
            yield from _flattened(_joined(name, key), [item.get(key) for item in objects], request, widths)
    elif kinds == {list} and request.counterpart(name) is None and _are_vectors(values):
        for place, column in enumerate(zip_longest(*(value or () for value in values)), 1):
            yield from _flattened(_joined(name, place), list(column), request, widths)
    else:
        limits.check_shape(len(values), next(widths))
        is_nested = list in kinds or (bool in kinds and len(kinds) > 1)
        yield name, [value if value is None else _text(value) for value in values] if is_nested else values


def _are_vectors(values: list[Any]) -> bool:
    lists = [value for value in values if value is not None]
    return len(set(map(len, lists))) == 1 and _are(chain.from_iterable(lists), int, float)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _from_columns(table: _Table, request: Request) -> Dataset:
    import pandas as pd

    from galaxy_gui.formats.typed import read_frame

    def series(values: list[Any]) -> pd.Series:
        # pandas would make floats of whole numbers with gaps, and long ones would lose digits.
        kinds = set(map(type, values))
        return pd.Series(values, dtype=None if kinds <= {float, NoneType} or len(kinds) == 1 else object)

    widths, given = count(1), table.columns or [("", table.rows or [])]
    flat = [(name, series(values)) for column in given for name, values in _flattened(*column, request, widths)]
    frame = pd.DataFrame(dict(enumerate(values for _, values in flat)), copy=False)
    frame.columns = [name.encode(errors="replace").decode() for name, _ in flat]
    # Plain row numbers say nothing. Those past a billion are times or codes.
    names = list(map(_text, table.index or ()))
    if flat and not all(name.isdecimal() and len(name) < 10 for name in names):
        frame.index = pd.Index(names)
    return read_frame(frame, request)


def _from_lists(rows: list[list[Any]], request: Request) -> Dataset:
    """They go by the rules of a text table, which find a header or baskets."""
    from galaxy_gui.formats import arrow
    from galaxy_gui.formats.grid.cells import Grid, Slab, tidied
    from galaxy_gui.formats.grid.table import read_grid

    lengths = np.array(list(map(len, rows)))
    limits.check_shape(len(rows), width := int(lengths.max()), cell_bytes=16)
    if not width:
        raise FileError(tr("It is empty."))
    columns, decimals = [], {}
    for at, values in enumerate(zip_longest(*rows)):
        checkpoint()
        texts = ["" if v is None else repr(v) if type(v) in (int, float) else _text(v) for v in values]
        columns.append(arrow.from_texts([text.encode(errors="replace").decode() for text in texts]))
        if float in map(type, values):
            decimals[at] = "."
    slab, is_ragged = Slab(tidied(arrow.joined(columns)), len(rows)), len(set(lengths[1:].tolist())) > 1
    return read_grid(
        Grid([slab], width, np.arange(1, len(rows) + 1), lengths if is_ragged else None, decimals), request
    )
