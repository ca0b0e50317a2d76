"""Writing ARFF's sparse rows, which list only the values that are not 0."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.data.sparse import SparseColumn, entries
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.formats.arff.tokens import MISSING
from galaxy_gui.formats.lines import Spelling, number_texts, wrapped

_BLOCK_ROWS = 10_000


def suits_sparse_rows(data: Dataset) -> bool:
    """Whether most columns are mostly 0."""
    return 2 * sum(isinstance(each, SparseColumn) and each.fill == 0 for each in data.held_columns) > len(data.schema)


def sparse_lines(data: Dataset, spellings: list[Spelling]) -> Iterator[bytes]:
    """Each of `spellings` takes one column."""
    owners: list[Array] = []
    cells = []
    for position, (column, spelling) in enumerate(zip(data.held_columns, spellings, strict=True)):
        checkpoint()
        rows, values = entries(column, unlisted=0)
        owners.append(rows)
        cells.append(
            wrapped(f"{position} ", spelling(values[np.newaxis]).fill_null(MISSING), "").cast(pa.large_string())
        )
    rows = np.concatenate(owners)
    texts, ends = (
        pa.concat_arrays(cells).take(rows.argsort(kind="stable")),
        np.cumsum(np.bincount(rows, minlength=len(data))),
    )
    listed = pa.LargeListArray.from_arrays(np.r_[0, ends], texts)
    for block in blocks(len(data), _BLOCK_ROWS):
        checkpoint(block.start / len(data))
        lines = pc.binary_join(listed[block], pa.scalar(",", pa.large_string())).to_pylist()
        weights = (
            wrapped(",{", number_texts(data.weights[block]), "}").to_pylist() if data.is_weighted else [""] * len(lines)
        )
        yield "".join(f"{{{line}}}{weight}\n" for line, weight in zip(lines, weights, strict=True)).encode()
