"""libsvm (SVMlight) files: on each line a label, then index:value pairs for the values that are not 0."""

import io
import re
from typing import Any

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.data.sparse import Values, columns_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role
from galaxy_gui.formats import limits
from galaxy_gui.formats.naming import few_values
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import SAMPLE, Buffer, line_blocks, line_number

_CLASS, _QUERY = "class", "qid"
_FEATURE = re.compile(r"x(0|[1-9][0-9]{0,8})")
_COMMENTS = re.compile(rb"(?:\s++|#[^\n]*+)*+")
_ROW = re.compile(rb"[-+.,\deE]++(?:\s++qid:\d++)?(?:\s++\d++:[-+.,\w]*+)*+(?:\s++\d++)?")
_TIMES = re.compile(rb"\S+(?:\s+[0-2]?\d:[0-5]\d){1,2}")
_BLOCK_BYTES = 1 << 19
_FEW_CLASSES, _MOST_CLASSES = 12, 1000


def is_libsvm(text: Buffer) -> bool:
    """Most lines decide, so that a damaged one is named and does not turn the file into baskets."""
    start = _COMMENTS.match(text).end()  # type: ignore[union-attr]
    lines = [line.partition(b"#")[0].strip() for line in text[start : start + SAMPLE].split(b"\n")[:200]]
    lines = [line for line in lines if len(line.split(None, 1)) > 1]
    rows = [line for line in lines if b":" in line and _ROW.fullmatch(line)]
    return 2 * len(rows) >= len(lines) and not all(map(_TIMES.fullmatch, rows))


def read_libsvm(text: Buffer, request: Request) -> Dataset:
    """A column is named by its index as written, so that a training and a test file agree."""
    from galaxy_gui.formats.grid.columns import Column
    from galaxy_gui.formats.grid.roles import with_guessed_roles
    from galaxy_gui.formats.typed import as_expected

    parts = [_parsed(text, lines) for lines in line_blocks(text, slice(0, len(text)), _BLOCK_BYTES)]
    matrices, labels, queries = [part[0] for part in parts], *(np.concatenate([p[at] for p in parts]) for at in (1, 2))
    # What a file leaves out is 0, even in columns past its last.
    used = [
        int(match[1]) for name in (request.like.names if request.like else ()) if (match := _FEATURE.fullmatch(name))
    ]
    used += [int(end) for matrix in matrices if matrix.nnz for end in (matrix.indices.min(), matrix.indices.max())]
    indices = range(min([1, *used]), max(used, default=0) + 1)
    names = (Attribute(f"x{index}") for index in indices)
    pairs: list[tuple[Attribute, Any]] = list(zip(names, _columns(matrices, indices), strict=True))
    if len(queries) == len(labels):
        pairs.insert(0, _as_labels(Attribute(_QUERY, role=Role.GROUP), queries))
    pairs.append(_class(labels, request))
    return with_guessed_roles([Column(*as_expected(*pair, request), is_guessed=False) for pair in pairs], request)


def _parsed(text: Buffer, lines: slice) -> tuple[Any, Floats, Floats]:
    """A sparse matrix, the labels, and the query numbers if there are any."""
    from sklearn.datasets import load_svmlight_file

    checkpoint(0.9 * lines.start / len(text))
    try:
        # Gathering query numbers takes the square of the number of rows, so blocks are small.
        return load_svmlight_file(io.BytesIO(text[lines]), zero_based=True, query_id=True)
    except (ValueError, OverflowError, IndexError) as error:
        halves = line_blocks(text, lines, (lines.stop - lines.start) // 2)
        for some in halves if len(halves) > 1 else line_blocks(text, lines, 0):
            if some != lines:
                _parsed(text, some)
        message = tr(
            "Line {line} is not a libsvm row: one number as the label, then index:value pairs with rising indices.",
            line=line_number(text, lines.start),
        )
        raise FileError(message) from error


def _columns(matrices: list[Any], indices: range) -> list[Values]:
    """Of the matrices, one below another."""
    from scipy.sparse import vstack

    limits.check_sparse_shape(len(indices), sum(matrix.nnz for matrix in matrices))
    for matrix in matrices:
        matrix.resize(matrix.shape[0], indices.stop)
    return columns_of(vstack(matrices, format="csc")[:, indices.start :])


def _class(labels: Floats, request: Request) -> Pair:
    """libsvm numbers its classes, so a few whole numbers, or a full run such as 1 to 26, are labels."""
    attribute, distinct = Attribute(_CLASS, role=Role.CLASS), few_values(labels, _MOST_CLASSES)
    is_run = len(distinct) and distinct[0] in (0, 1) and np.all(np.diff(distinct) == 1)
    is_few = 0 < len(distinct) <= 2 or ((is_run or 0 < len(distinct) <= _FEW_CLASSES) and len(distinct) < len(labels))
    if request.expected(_CLASS) is not None or not is_few or np.any(distinct % 1) or np.isnan(labels).any():
        return attribute, labels
    fix = request.retyping(tr("Read as numbers"), Kind.NUMERIC, _CLASS)
    request.note(tr("The class has a few whole numbers, so it is read as labels."), fix)
    return _as_labels(attribute, labels)


def _as_labels(attribute: Attribute, values: Floats) -> Pair:
    distinct, codes = np.unique(values, return_inverse=True)
    labels = tuple(exact_number(float(value)) for value in distinct)
    return Attribute(attribute.name, Kind.NOMINAL, labels, attribute.role), codes.astype(np.int32)
