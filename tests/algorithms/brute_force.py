"""Distances by the book, one attribute at a time, to hold the kernels to."""

import numpy as np


def distances(queries, rows, distance="euclidean", normalize=True):
    """Indexed [query, row]. Ranges are those of `rows`."""
    total = np.zeros((len(queries), len(rows)))
    for index in rows.schema.inputs:
        a, b = queries.column(index)[:, np.newaxis], rows.column(index)[np.newaxis]
        gaps = ((a != b) | (a < 0)) * 1.0 if rows.schema[index].is_coded else _number_gaps(a, b, normalize)
        if distance == "chebyshev":
            total = np.maximum(total, gaps)
        else:
            total += gaps**2 if distance == "euclidean" else gaps
    return np.sqrt(total) if distance == "euclidean" else total


def _number_gaps(a, b, normalize):
    low, high = (0, 0) if np.isnan(b).all() else (np.nanmin(b), np.nanmax(b))
    if normalize:
        a, b = ((values - low) / (high - low) if high > low else values * 0 for values in (a, b))
        low, high = 0, 1
    known = np.where(np.isnan(a), b, a)
    missing = np.where(np.isnan(known), high - low, np.maximum(known - low, high - known))
    return np.where(np.isnan(a - b), missing, np.abs(a - b))
