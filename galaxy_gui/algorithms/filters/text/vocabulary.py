"""Choosing the terms that get a column."""

from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.text.tokenizer import TermCounts
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes


class Vocabulary(NamedTuple):
    """The terms in the order of their columns, how many rows have each, and of how many rows."""

    terms: tuple[str, ...]
    rows_with: Array
    rows: int


def in_most_rows(found: TermCounts, size: int, min_rows: int) -> Vocabulary:
    """At most `size` terms, in the order of the alphabet, which also settles ties."""
    rows_with = _rows_with(found)
    codes = _leaders(rows_with, size, min_rows)
    ranked = nsmallest(size, zip((-rows_with[codes]).tolist(), found.terms.take(codes).to_pylist(), strict=True))
    ranked.sort(key=lambda pair: pair[1])
    counts = np.array([-count for count, _ in ranked])
    return Vocabulary(tuple(term for _, term in ranked), counts, found.counts.shape[0])


def commonest(found: TermCounts, classes: Codes, size: int, min_count: int) -> Vocabulary:
    """As in WEKA: for each class in turn, the `size` terms that occur most often in it and any that tie with the last.

    Rows without a class are passed over, and a term's rows are counted only in the classes that chose it.
    """
    rows_with: dict[str, int] = {}
    for code in np.unique(classes[classes >= 0]):
        jobs.checkpoint()
        own = TermCounts(found.terms, found.counts[np.flatnonzero(classes == code)])
        codes = _leaders(own.counts.sum(axis=0), size, min_count)
        chosen = zip(found.terms.take(codes).to_pylist(), _rows_with(own)[codes].tolist(), strict=True)
        # Java sorts text by its UTF-16 units.
        for term, count in sorted(chosen, key=lambda pair: pair[0].encode("utf-16-be")):
            rows_with[term] = rows_with.get(term, 0) + count
    return Vocabulary(tuple(rows_with), np.array(list(rows_with.values())), int(np.count_nonzero(classes >= 0)))


def _rows_with(found: TermCounts) -> Array:
    return np.bincount(found.counts.indices, minlength=len(found.terms))


def _leaders(counts: Array, size: int, least: int) -> Array:
    """The positions of the `size` largest counts and of their ties, without those below `least`."""
    return np.flatnonzero(counts >= max(least, np.partition(counts, -size)[-size] if size < len(counts) else 0))
