"""How closely two columns go together."""

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats


@kernel
def measures_by_line(
    block: Codes, classes: Codes, class_count: int, weights: Floats, which: int, found: Floats
) -> None:
    for line in range(len(block)):
        count = _label_count(block[line])
        found[line] = _measures(cross_table(block[line], count, classes, class_count, weights))[which]


@kernel
def uncertainties_by_line(block: Codes, other: Codes, weights: Floats, found: Floats) -> None:
    """Each line's symmetrical uncertainty with `other`. Both may have missing labels."""
    count = _label_count(other)
    for line in range(len(block)):
        found[line] = _uncertainty(cross_table(block[line], _label_count(block[line]), other, count + 1, weights))


@kernel
def _label_count(codes: Codes) -> int:
    count = 0
    for code in codes:
        count = max(count, code + 1)
    return count


@kernel
def _uncertainty(table: Floats) -> float:
    """The last line and column count missing labels, and are shared among the others by their sizes."""
    lines, columns, total = _margins(table)
    known_lines, known_columns = total - lines[-1], total - columns[-1]
    known = known_lines - columns[-1] + table[-1, -1]
    if known <= 1e-12 * total:
        return 0.0
    shared = np.empty((len(lines) - 1, len(columns) - 1))
    for line in range(len(lines) - 1):
        for column in range(len(columns) - 1):
            shared[line, column] = (
                table[line, column] * (1 + table[-1, -1] / known)
                + lines[line] / known_lines * table[-1, column]
                + columns[column] / known_columns * table[line, -1]
            )
    lines, columns, total = _margins(shared)
    apart, together = _entropy(lines, total) + _entropy(columns, total), 0.0
    for line in range(len(lines)):
        together += _entropy(shared[line], total)
    return 2 * (apart - together) / apart if apart - together > 1e-14 else 0.0


@kernel
def _entropy(counts: Floats, total: float) -> float:
    bits = 0.0
    for count in counts:
        if count > 0:
            bits -= count / total * np.log2(count / total)
    return bits


@kernel
def with_labels_by_line(centred: Floats, codes: Codes, count: int, weights: Floats, found: Floats) -> None:
    for line in range(len(centred)):
        found[line] = with_labels(centred[line], codes, count, weights)


@kernel
def cross_table(codes: Codes, count: int, classes: Codes, class_count: int, weights: Floats) -> Floats:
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
def _measures(table: Floats) -> tuple[float, float, float, float]:
    """Gain, gain ratio, chi-square and symmetrical uncertainty. Rows with no label are shared out by size."""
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
        return 0.0, 0.0, 0.0, 0.0
    return gain, gain / split, chi_square, 2 * gain / (split + _entropy(columns, total))


@kernel
def with_labels(centred: Floats, codes: Codes, count: int, weights: Floats) -> float:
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
def between_labels(table: Floats) -> float:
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
