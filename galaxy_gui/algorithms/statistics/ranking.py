"""How much each input says about the class, taken alone."""

import numpy as np

from galaxy_gui.algorithms.statistics.cuts import interval_codes
from galaxy_gui.algorithms.statistics.dependence import (
    between_labels,
    cross_table,
    measures_by_line,
    with_labels,
    with_labels_by_line,
)
from galaxy_gui.algorithms.statistics.entropy_cuts import entropy_cuts
from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen, ratio
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import column_blocks, each_column, parallel_map

# Those that come from a table of labels by classes, in the order that `measures_by_line` has them.
TABLE_MEASURES = ("gain", "gain-ratio", "chi-square", "symmetrical-uncertainty")


def table_scores(data: Dataset, measure: str) -> tuple[Floats, Floats]:
    """The scores, after numbers are cut by Fayyad and Irani's method, and the best single cuts' gains. By position."""
    which = TABLE_MEASURES.index(measure)
    numbers, categories = data.schema.numeric_inputs, data.schema.categorical_inputs
    cuts = entropy_cuts(data, numbers, by_distinct_values=True)
    scores, tie_breaks = np.zeros((2, len(data.schema)))
    tie_breaks[numbers] = cuts.best_gains
    classes, class_count, weights = data.target, len(data.schema.target.labels), data.weights

    def score(positions: Rows, codes: Codes) -> None:
        found = np.empty(len(positions))
        measures_by_line(frozen(codes, np.int32), classes, class_count, weights, which, found)
        scores[positions] = found

    def score_cut(lines: Rows) -> None:
        score(numbers[lines], interval_codes(data.block(numbers[lines]), cuts.table[lines]))

    parallel_map(score_cut, column_blocks(np.flatnonzero(~np.isnan(cuts.table).all(axis=1)), len(data)))
    parallel_map(lambda some: score(some, data.block(some)), column_blocks(categories, len(data)))
    return scores, tie_breaks


def correlations(data: Dataset, other: int) -> Floats:
    """Each input's with the column `other`: Pearson's, without its sign.

    Each label counts as a 0/1 column, weighted by its share of the rows. A missing value counts as the mean or mode.
    """
    schema, weights, scores = data.schema, data.weights, np.zeros(len(data.schema))
    class_count, has_classes = len(schema[other].labels), schema[other].is_coded

    def centred(positions: Rows) -> Floats:
        values = data.block(positions) - column_moments(data, positions).mean[:, np.newaxis]
        np.copyto(values, 0, where=~np.isfinite(values))
        return values

    classes: Array = data.column(other) if has_classes else centred(np.array([other]))[0]
    if has_classes and class_count and data.missing(other).any():
        classes = frozen(np.where(classes < 0, data.label_weights(other).argmax(), classes), np.int32)

    def score_numbers(positions: Rows) -> None:
        with jobs.stage(0, 0):
            values, found = centred(positions), np.empty(len(positions))
        if has_classes:
            with_labels_by_line(values, classes, class_count, weights, found)
        else:
            # A correlation is the same at any scale, and squares of numbers past 1e154 would overflow.
            values, classes_scaled = _at_most_one(values), _at_most_one(classes)
            spreads = np.sqrt(values**2 @ weights) * np.sqrt(classes_scaled**2 @ weights)
            found = np.nan_to_num(ratio(abs(values @ (weights * classes_scaled)), spreads))
        scores[positions] = found

    def score_labels(index: int) -> None:
        codes, count = data.column(index), len(schema[index].labels)
        if has_classes:
            scores[index] = between_labels(cross_table(codes, count, classes, class_count, weights))
        else:
            scores[index] = with_labels(classes, codes, count, weights)

    parallel_map(score_numbers, column_blocks(schema.numeric_inputs, len(data)))
    each_column(score_labels, schema.categorical_inputs.tolist(), len(data))
    return scores


def _at_most_one(lines: Array) -> Array:
    """Each line scaled by a power of two, which changes no digit."""
    return np.ldexp(lines, -np.frexp(abs(lines).max(axis=-1, keepdims=True, initial=0))[1])
