"""ARFF that WEKA opens, with what ARFF lacks kept in comments."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.sparse import Values, dense
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats.arff.header import DETAILS
from galaxy_gui.formats.arff.java_dates import ISO_PATTERN
from galaxy_gui.formats.arff.sparse_rows import sparse_lines, suits_sparse_rows
from galaxy_gui.formats.arff.tokens import MISSING, token_for
from galaxy_gui.formats.lines import (
    LabelSpelling,
    Spelling,
    date_texts,
    date_unit,
    lines,
    number_texts,
    wrapped,
    write_text,
)
from galaxy_gui.formats.settings import WriteOptions

_PATTERNS = {"D": "yyyy-MM-dd", "s": ISO_PATTERN, "ms": ISO_PATTERN + ".SSS"}
# Java's calendar is Julian before 1583, and its patterns stop at milliseconds. Other dates are written as seconds.
_EARLIEST, _LATEST = -12_212_553_600, 253_402_300_799


def write(data: Dataset, path: Path, options: WriteOptions) -> None:
    head, columns = [f"@relation {token_for(data.name or 'data')}", ""], list[tuple[Values, Spelling]]()
    has_roles = any(attribute.role is not Role.INPUT for attribute in data.schema)
    labels = LabelSpelling((attribute.labels for attribute in data.schema if attribute.is_coded), token_for)
    dates = cache(lambda unit: partial(date_texts, unit=unit, between="T"))
    for attribute, values in data.held_items():
        unit = _exact_unit(dense(values)) if attribute.kind is Kind.DATE else None
        declared = f'date "{_PATTERNS[unit]}"' if unit else _declared(attribute)
        details = [f"kind={attribute.kind}"] if _kind_is_lost(attribute, declared) else []
        if attribute.role is not Role.INPUT or (not has_roles and attribute is data.schema[-1]):
            details.append(f"role={attribute.role}")
        if attribute.scale is not None:
            details.append(f"scale={attribute.scale}")
        comment = [DETAILS, *details] if details else []
        head.append(" ".join(["@attribute", token_for(attribute.name), declared, *comment]))
        columns.append((values, labels if attribute.is_coded else dates(unit) if unit else number_texts))
    text = "\n".join([*head, "", "@data", ""])
    if suits_sparse_rows(data):
        pairs = zip(data.schema, columns, strict=True)
        spellings = [LabelSpelling([each.labels], token_for) if each.is_coded else own for each, (_, own) in pairs]
        write_text(path, text, sparse_lines(data, spellings))
    else:
        write_text(path, text, lines(columns + [(data.weights, _braced)] * data.is_weighted, ",", MISSING))


def _kind_is_lost(attribute: Attribute, declared: str) -> bool:
    return attribute.kind is Kind.ORDINAL or (attribute.kind is Kind.DATE and declared == "numeric")


def _declared(attribute: Attribute) -> str:
    if attribute.is_categorical:
        return f"{{{','.join(map(token_for, attribute.labels))}}}"
    return "string" if attribute.is_coded else "numeric"


def _exact_unit(seconds: Floats) -> str | None:
    """None if no pattern holds these dates."""
    if np.any((seconds < _EARLIEST) | (seconds > _LATEST)):
        return None
    is_exact = np.array_equal(np.round(seconds * 1e3) / 1e3, seconds, equal_nan=True)
    return unit if is_exact and (unit := date_unit(seconds)) in _PATTERNS else None


def _braced(weights: Floats) -> pa.Array:
    return wrapped("{", number_texts(weights), "}")
