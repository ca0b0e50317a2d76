"""How much each input says about the class, taken alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.common.classes import check_classes
from galaxy_gui.algorithms.filters.common.cuts import entropy_cuts, interval_codes
from galaxy_gui.algorithms.filters.common.moments import moments
from galaxy_gui.core.arrays import Array, Codes, Floats, frozen
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import labelled
from galaxy_gui.core.parallel import each_column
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
    names = [data.schema[index].name for index in data.schema.inputs]
    measure = "correlation" if not data.schema.has_classes else "gain" if measure == "auto" else measure
    if measure == "correlation":
        scores, tie_breaks = _correlations(data, names), [0.0] * len(names)
    else:
        scores, tie_breaks = _table_scores(data, names, list(MEASURES).index(measure))
    # Rounded, so that the order of the rows cannot part equal scores.
    order = np.lexsort((-np.round(tie_breaks, 11), -np.round(scores, 11)))
    return Ranking(measure, tuple(names[index] for index in order), np.array(scores, float)[order])


def _table_scores(data: Dataset, names: Sequence[str], which: int) -> tuple[list[float], list[float]]:
    numeric = [name for name in names if not data.schema[name].is_coded]
    found = dict(zip(numeric, entropy_cuts(data, numeric, by_distinct_values=True), strict=True))
    classes, class_count, weights = data.target, len(data.schema.target.labels), data.weights

    def score(name: str) -> float:
        if name not in found:
            codes, count = data.column(name), len(data.schema[name].labels)
        elif len(cuts := found[name].cuts):
            codes, count = frozen(interval_codes(data.column(name), cuts), np.int32), len(cuts) + 1
        else:
            return 0.0
        return _measures(_counts(codes, count, classes, class_count, weights))[which]

    return each_column(score, names, len(data)), [found[name].best_gain if name in found else 0.0 for name in names]


def _correlations(data: Dataset, names: Sequence[str]) -> list[float]:
    """Pearson's, without its sign. Each label counts as a 0/1 column, weighted by its share of the rows."""
    target, weights = data.schema.target, data.weights

    def centred(name: str) -> Floats:
        column = data.column(name)
        return np.where(np.isfinite(column), column - moments(column, weights).mean, 0)

    classes: Array = data.target if target.is_categorical else centred(target.name)

    def score(name: str) -> float:
        attribute = data.schema[name]
        if not attribute.is_coded and target.is_categorical:
            return _with_labels(centred(name), classes, len(target.labels), weights)
        if not attribute.is_coded:
            values = centred(name)
            spread = np.sqrt(np.dot(weights * values, values)) * np.sqrt(np.dot(weights * classes, classes))
            return float(abs(np.dot(weights * values, classes)) / spread) if spread > 0 else 0.0
        if target.is_categorical:
            return _between_labels(
                _counts(data.column(name), len(attribute.labels), classes, len(target.labels), weights)
            )
        return _with_labels(classes, data.column(name), len(attribute.labels), weights)

    return each_column(score, names, len(data))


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
