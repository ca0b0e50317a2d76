"""The shapes of data, and the forms of them that some jobs need."""

import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

import galaxy_gui as gx
from benchmarks import shaped
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind

_ROWS = 20_000
SHAPES: dict[str, Callable[[], Dataset]] = {
    "150 rows": partial(shaped.plain, 150, 4),
    "1,000,000 by 5": partial(shaped.plain, 1_000_000, 5),
    "200 by 5,000": partial(shaped.plain, 200, 5000),
    "10,000 labels": partial(shaped.many_labels, _ROWS),
    "100 classes": partial(shaped.many_classes, _ROWS),
    "30% missing": partial(shaped.gappy, _ROWS),
    "heavy duplicates": partial(shaped.duplicated, _ROWS),
}
GROWING = {f"{rows:,} by 20": partial(shaped.plain, rows) for rows in (100_000, 1_000_000)}
_NUMERIC_CLASS = ("simple-linear", "linear", "regression-tree")
_LABELS_ONLY = ("id3", "apriori", "one-hot", "binary")
_DATES_AND_TEXT = ("date-parts", "word-counts")


@cache
def table_for(name: str, shape: str) -> Dataset:
    """The shape, in a form that the algorithm of this name can work on."""
    data = (SHAPES | GROWING)[shape]()
    if name in _NUMERIC_CLASS:
        return gx.apply_filters(gx.load(data, target="x0"), "drop-missing attributes=x0").replace(
            name=f"{data.name}-x0"
        )
    if name in _LABELS_ONLY:
        steps = ["impute", f"discretize bins={2 if name == 'binary' else 4}"]
        return gx.apply_filters(data, steps).replace(name=f"{data.name}-{name}")
    return _with_dates_and_text(data) if name in _DATES_AND_TEXT else data


def is_folded(data: Dataset) -> bool:
    """The longest table is tested on its training rows, so that more learners end within the time allowed."""
    return len(data) <= _ROWS


def _with_dates_and_text(data: Dataset) -> Dataset:
    random = np.random.default_rng(2)
    words = np.array([f"word{number}" for number in range(3000)])[random.zipf(1.3, (min(len(data), 50_000), 8)) % 3000]
    texts = tuple(dict.fromkeys(map(" ".join, words)))
    added = [
        (Attribute("when", Kind.DATE), random.integers(2 * 10**9, size=len(data))),
        (Attribute("note", Kind.TEXT, texts), random.integers(len(texts), size=len(data))),
    ]
    return Dataset.of([*added, *data.items()], name=f"{data.name}-texts")


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def scratch_path(name: str) -> Path:
    return Path(_scratch().name) / name
