"""Random numbers that WEKA seeds from the text of one training row. So Galaxy writes that text too."""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from operator import add
from typing import Any

import numpy as np

from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import date_text
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Attribute, Kind, Role

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_NEED_QUOTES = frozenset(" ,{}")
_DECIMALS, _ROUNDING = Decimal("1e-6"), Context(400, ROUND_HALF_UP)


def row_random(data: Dataset, seed: int, weights: Floats | None = None) -> JavaRandom:
    """The generator of a learner that learns from the rows that have weight."""
    return JavaRandom(row_seeds(data, np.atleast_2d(np.ones(len(data)) if weights is None else weights), [seed])[0])


def row_seeds(data: Dataset, bags: Floats, seeds: Sequence[int]) -> list[int]:
    """The seeds of many such generators, each for its own line of weights."""
    fold, cells, counts = FoldCache.of(data), np.flatnonzero(bags > 0), np.count_nonzero(bags, axis=1)
    places = [JavaRandom(seed).next_int(count) for seed, count in zip(seeds, counts.tolist(), strict=True)]
    lines = fold.rows[cells[np.cumsum(counts) - counts + places] % len(data)]
    written, texts = fold.get(_written), []
    values = [column[lines].tolist() for _, column in written]
    if fold.get(_sparse_share) > 1 / 2:
        for row in zip(*values, strict=True):
            parts = (f"{place} {written[place][0](value)}" for place, value in enumerate(row) if value)
            texts.append("{" + ",".join(parts) + "}")
    else:
        columns = (map(writer, each) for (writer, _), each in zip(written, values, strict=True))
        texts += map(",".join, zip(*columns, strict=True))
    # Java's hash of a text: its units are the digits of a number in base 31, of which 32 bits are kept.
    encoded = [text.encode("utf-16-le", "surrogatepass") for text in texts]
    longest = max(map(len, encoded))
    units = np.frombuffer(b"".join(each.rjust(longest, b"\0") for each in encoded), "<u2").reshape(len(texts), -1)
    hashes = units[:, ::-1] @ np.power(31, np.arange(units.shape[1], dtype=np.int32), dtype=np.int32)
    return list(map(add, hashes.tolist(), seeds))


def seed_notes(data: Dataset) -> tuple[Note, ...]:
    """What to tell of data whose rows WEKA may write otherwise."""
    texts = []
    if any(data.schema[index].kind is Kind.DATE for index in data.schema.inputs):
        texts.append(tr("WEKA takes a seed from a row's text, and may write dates otherwise, so its model may differ."))
    if 0 < FoldCache.of(data).get(_sparse_share) <= 1 / 2:
        texts.append(
            tr("WEKA takes a seed from a row's text, and may write these rows as sparse, so its model may differ.")
        )
    return tuple(map(Note, texts))


def _sparse_share(data: Dataset) -> float:
    """Of the columns, those held sparse. One-hot ones do not count, as WEKA's rows stay as they were."""
    counted = [
        sparse for each, sparse in zip(data.schema, data.is_sparse.tolist(), strict=True) if not _is_one_hot(each)
    ]
    return sum(counted) / max(len(counted), 1)


def _is_one_hot(attribute: Attribute) -> bool:
    return any(attribute.name.startswith(f"{source}=") for source in attribute.sources)


def _written(data: Dataset) -> list[tuple[Callable[[Any], str], Array]]:
    """The columns of WEKA's rows, each with what writes its cells."""
    return [(_writer(each), column) for each, column in data.items() if each.role in (Role.INPUT, Role.CLASS)]


def _writer(attribute: Attribute) -> Callable[[Any], str]:
    if attribute.is_coded:
        return cache(lambda code: "?" if code < 0 else _quoted(attribute.labels[code]))
    if attribute.kind is Kind.DATE:
        return lambda value: "?" if math.isnan(value) else _quoted(date_text(value))
    return _number_text


def _number_text(value: float) -> str:
    if math.isnan(value):
        return "?"
    text = repr(value)
    if "e" in text or len(text) - text.find(".") > 7:
        # Java rounds the exact value, but writes no more figures than tell it from its neighbours.
        text = f"{_ROUNDING.quantize(Decimal(value if abs(value) < 1e9 else text), _DECIMALS):f}"
    return text.rstrip("0").rstrip(".")


def _quoted(label: str) -> str:
    escaped = label.translate(_ESCAPES)
    return f"'{escaped}'" if escaped != label or label in ("", "?") or not _NEED_QUOTES.isdisjoint(label) else label
