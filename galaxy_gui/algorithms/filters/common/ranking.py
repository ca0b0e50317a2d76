"""How much each input says about the class, taken alone."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.cuts import entropy_cuts, interval_codes
from galaxy_gui.algorithms.filters.common.moments import column_moments
from galaxy_gui.core import jobs
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows, frozen, ratio
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import labelled
from galaxy_gui.core.parallel import column_blocks, each_column, parallel_map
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
        _measures_by_line(frozen(codes, np.int32), classes, class_count, weights, which, found)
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
            _with_labels_by_line(values, classes, class_count, weights, found)
        else:
            spreads = np.sqrt(values**2 @ weights) * np.sqrt(classes**2 @ weights)
            found = np.nan_to_num(ratio(abs(values @ (weights * classes)), spreads))
        scores[positions] = found

    def score_labels(index: int) -> None:
        codes, count = data.column(index), len(schema[index].labels)
        if schema.has_classes:
            scores[index] = _between_labels(_counts(codes, count, classes, class_count, weights))
        else:
            scores[index] = _with_labels(classes, codes, count, weights)

    parallel_map(score_numbers, column_blocks(schema.numeric_inputs, len(data)))
    each_column(score_labels, schema.categorical_inputs.tolist(), len(data))
    return scores


@kernel
def _measures_by_line(
    block: Codes, classes: Codes, class_count: int, weights: Floats, which: int, found: Floats
) -> None:
    for line in range(len(block)):
        count = 0
        for code in block[line]:
            count = max(count, code + 1)
        found[line] = _measures(_counts(block[line], count, classes, class_count, weights))[which]


@kernel
def _with_labels_by_line(centred: Floats, codes: Codes, count: int, weights: Floats, found: Floats) -> None:
    for line in range(len(centred)):
        found[line] = _with_labels(centred[line], codes, count, weights)


@kernel
def _counts(codes: Codes, count: int, classes: Codes, class_count: int, weights: Floats) -> Floats:
    """Weights by label and class, with one more line for the rows that have no label."""
    table = np.zeros((count + 1, class_count))
    for row in range(len(codes)):
        table[codes[row], classes[row]] += weights[row]
    return table


@kernel
def _margins(table: Floats) -> tuple[Floats, Floats, float]:
    lines, columns, total = np.zeros(table.shape[0]), np.zeros(table.shape[1]), 0.0
    for line in range(table.shape[0]):
        for column in range(table.shape[1]):
            lines[line] += table[line, column]
            columns[column] += table[line, column]
            total += table[line, column]
    return lines, columns, total


@kernel
def _measures(table: Floats) -> tuple[float, float, float]:
    """Gain, gain ratio and chi-square. Rows with no label are shared among the labels by their sizes."""
    lines, columns, total = _margins(table)
    known, gain, split, chi_square = total - lines[-1], 0.0, 0.0, 0.0
    for line in range(len(lines) - 1):
        if lines[line] > 0:
            share = lines[line] / known
            split -= share * np.log2(share)
            for column in range(len(columns)):
                seen, expected = table[line, column] + share * table[-1, column], share * columns[column]
                if seen > 0:
                    gain += seen / total * np.log2(seen / expected)
                if expected > 0:
                    chi_square += (seen - expected) ** 2 / expected
    if gain < 1e-14 or split < 1e-14:
        return 0.0, 0.0, 0.0
    return gain, gain / split, chi_square


@kernel
def _with_labels(centred: Floats, codes: Codes, count: int, weights: Floats) -> float:
    """Between numbers and labels. A missing label counts as the most frequent one."""
    sizes, sums, total, squares = np.zeros(count + 1), np.zeros(count + 1), 0.0, 0.0
    for row in range(len(codes)):
        sizes[codes[row]] += weights[row]
        sums[codes[row]] += weights[row] * centred[row]
        total, squares = total + weights[row], squares + weights[row] * centred[row] ** 2
    mode, score = _most_frequent(sizes), 0.0
    for code in range(count):
        size, covariance = sizes[code] + (code == mode) * sizes[-1], sums[code] + (code == mode) * sums[-1]
        spread = squares * size * (1 - size / total)
        if spread > 0:
            score += size / total * abs(covariance) / np.sqrt(spread)
    return score


@kernel
def _between_labels(table: Floats) -> float:
    lines, columns, total = _margins(table)
    mode, score = _most_frequent(lines), 0.0
    for line in range(len(lines) - 1):
        p = (lines[line] + (line == mode) * lines[-1]) / total
        for column in range(len(columns)):
            q, both = columns[column] / total, (table[line, column] + (line == mode) * table[-1, column]) / total
            spread = p * (1 - p) * q * (1 - q)
            if spread > 0:
                score += p * q * abs(both - p * q) / np.sqrt(spread)
    return score


@kernel
def _most_frequent(sizes: Floats) -> int:
    """Leaving out the last, which counts the missing."""
    mode = 0
    for code in range(len(sizes) - 1):
        if sizes[code] > sizes[mode]:
            mode = code
    return mode
