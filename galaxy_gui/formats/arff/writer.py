"""ARFF that WEKA opens, with what ARFF lacks kept in comments."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from galaxy_gui.core.arrays import Array
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats.arff.header import DETAILS
from galaxy_gui.formats.arff.java_dates import ISO_PATTERN
from galaxy_gui.formats.arff.tokens import MISSING, token_for
from galaxy_gui.formats.lines import Texts, date_texts, date_unit, label_texts, number_texts, write_lines
from galaxy_gui.formats.settings import WriteOptions

_PATTERNS = {"D": "yyyy-MM-dd", "s": ISO_PATTERN, "ms": ISO_PATTERN + ".SSS"}
# Java's calendar is Julian before 1583, and its patterns stop at milliseconds. Other dates are written as seconds.
_EARLIEST, _LATEST = -12_212_553_600, 253_402_300_799


def write(data: Dataset, path: Path, options: WriteOptions) -> None:
    head, columns = [f"@relation {token_for(data.name or 'data')}", ""], []
    has_roles = any(attribute.role is not Role.INPUT for attribute in data.schema)
    for attribute, values in data.items():
        declared, texts = _column(attribute, values)
        details = [f"kind={attribute.kind}"] if _kind_is_lost(attribute, declared) else []
        if attribute.role is not Role.INPUT or (not has_roles and attribute is data.schema[-1]):
            details.append(f"role={attribute.role}")
        if attribute.scale is not None:
            details.append(f"scale={attribute.scale}")
        comment = [DETAILS, *details] if details else []
        head.append(" ".join(["@attribute", token_for(attribute.name), declared, *comment]))
        columns.append(texts)
    if data.is_weighted:
        weights = number_texts(data.weights)
        columns.append(lambda rows: pc.binary_join_element_wise("{", weights(rows), "}", ""))
    write_lines(path, "\n".join([*head, "", "@data", ""]), columns, len(data), ",", MISSING)


def _kind_is_lost(attribute: Attribute, declared: str) -> bool:
    return attribute.kind is Kind.ORDINAL or (attribute.kind is Kind.DATE and declared == "numeric")


def _column(attribute: Attribute, values: Array) -> tuple[str, Texts]:
    if attribute.is_coded:
        tokens = [token_for(label) for label in attribute.labels]
        return "string" if attribute.kind is Kind.TEXT else f"{{{','.join(tokens)}}}", label_texts(tokens, values)
    if attribute.kind is Kind.DATE and not np.any((values < _EARLIEST) | (values > _LATEST)):
        is_exact = np.array_equal(np.round(values * 1e3) / 1e3, values, equal_nan=True)
        if is_exact and (pattern := _PATTERNS.get(date_unit(values))):
            return f'date "{pattern}"', date_texts(values, "T")
    return "numeric", number_texts(values)
