"""How much each input says about the class, taken alone."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.common.classes import check_classes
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
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import labelled
from galaxy_gui.core.runtime.parallel import column_blocks, each_column, parallel_map
from galaxy_gui.core.schema import Kind

MEASURES = {
    "gain": mark("Information gain"),
    "gain-ratio": mark("Gain ratio"),
    "chi-square": mark("Chi-square"),
    "correlation": mark("Correlation"),
}


class Ranking(NamedTuple):
    """The inputs, best first."""

    measure: str
    names: tuple[str, ...]
    scores: Floats


def check_measure(measure: str, data: Dataset) -> None:
    target = data.schema.target
    if target.kind is Kind.TEXT:
        raise DataError(tr("The class, “{name}”, is free text. Choose another class.", name=target.name))
    if target.is_categorical or measure not in ("auto", "correlation"):
        check_classes(tr(MEASURES.get(measure, MEASURES["gain"])), data)


def rank(data: Dataset, measure: str = "auto") -> Ranking:
    """Numbers are first cut by Fayyad and Irani's method, except for correlation.

    That leaves many of them uncut and level at 0, so ties go to the better single cut, then to the earlier column.
    """
    data = labelled(data)
    inputs = np.array(data.schema.inputs, np.int64)
    measure = "correlation" if not data.schema.has_classes else "gain" if measure == "auto" else measure
    if measure == "correlation":
        scores, tie_breaks = _correlations(data), np.zeros(len(data.schema))
    else:
        scores, tie_breaks = _table_scores(data, list(MEASURES).index(measure))
    # Rounded, so that the order of the rows cannot part equal scores.
    order = inputs[np.lexsort((-np.round(tie_breaks[inputs], 11), -np.round(scores[inputs], 11)))]
    return Ranking(measure, tuple(map(data.schema.names.__getitem__, order.tolist())), scores[order])


def _table_scores(data: Dataset, which: int) -> tuple[Floats, Floats]:
    """By position in the data, as are the best single cuts' gains."""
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


def _correlations(data: Dataset) -> Floats:
    """Pearson's, without its sign. Each label counts as a 0/1 column, weighted by its share of the rows."""
    schema, weights, scores = data.schema, data.weights, np.zeros(len(data.schema))
    class_count = len(schema.target.labels)

    def centred(positions: Rows) -> Floats:
        values = data.block(positions) - column_moments(data, positions).mean[:, np.newaxis]
        np.copyto(values, 0, where=~np.isfinite(values))
        return values

    classes: Array = data.target if schema.has_classes else centred(schema.positions([schema.target.name]))[0]

    def score_numbers(positions: Rows) -> None:
        with jobs.stage(0, 0):
            values, found = centred(positions), np.empty(len(positions))
        if schema.has_classes:
            with_labels_by_line(values, classes, class_count, weights, found)
        else:
            # A correlation is the same at any scale, and squares of numbers past 1e154 would overflow.
            values, classes_scaled = _at_most_one(values), _at_most_one(classes)
            spreads = np.sqrt(values**2 @ weights) * np.sqrt(classes_scaled**2 @ weights)
            found = np.nan_to_num(ratio(abs(values @ (weights * classes_scaled)), spreads))
        scores[positions] = found

    def score_labels(index: int) -> None:
        codes, count = data.column(index), len(schema[index].labels)
        if schema.has_classes:
            scores[index] = between_labels(cross_table(codes, count, classes, class_count, weights))
        else:
            scores[index] = with_labels(classes, codes, count, weights)

    parallel_map(score_numbers, column_blocks(schema.numeric_inputs, len(data)))
    each_column(score_labels, schema.categorical_inputs.tolist(), len(data))
    return scores


def _at_most_one(lines: Array) -> Array:
    """Each line scaled by a power of two, which changes no digit."""
    return np.ldexp(lines, -np.frexp(abs(lines).max(axis=-1, keepdims=True, initial=0))[1])
