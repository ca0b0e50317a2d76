"""Results under WEKA's headings and labels. Scripts search for these, so they are never translated."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, islice, product
from string import ascii_lowercase
from typing import Any

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import cell_text
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.wording import aligned
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import ClassScores, NumberScores

_BY_CLASS = ("TP Rate", "FP Rate", "Precision", "Recall", "F-Measure", "MCC", "ROC Area", "PRC Area")


def _number(value: float, decimals: int = 4) -> str:
    return f"{value:z.{decimals}f}".rstrip("0").rstrip(".") if math.isfinite(value) else "NaN"


def _padded(value: float, width: int = 12, decimals: int = 4) -> str:
    """With its decimal point in a fixed place."""
    whole, point, fraction = _number(value, decimals).partition(".")
    return f"{whole:>{width - decimals - 1}}{point + fraction:<{decimals + 1}}"


def scores(found: ClassScores | NumberScores, target: Attribute, losses: Floats | None) -> str:
    errors, lines, tables = found.errors, {}, []
    if isinstance(found, ClassScores):
        confusion, total = found.confusion, found.confusion.total
        for name, rows in (("Correctly", confusion.correct), ("Incorrectly", total - confusion.correct)):
            lines[f"{name} Classified Instances"] = f"{_padded(rows)}     {_padded(100 * rows / total)} %"
        lines["Kappa statistic"] = _padded(1 if math.isnan(confusion.kappa) else confusion.kappa)
        if losses is not None:
            lines["Total Cost"] = _padded(confusion.cost(losses))
            lines["Average Cost"] = _padded(confusion.mean_cost(losses))
        tables = ["=== Detailed Accuracy By Class ===\n\n" + _by_class(found, target)]
        tables += ["=== Confusion Matrix ===\n\n" + _confusion(confusion.matrix, target)]
    else:
        total = found.total
        lines["Correlation coefficient"] = _padded(0 if math.isnan(found.correlation) else found.correlation)
    lines |= {
        "Mean absolute error": _padded(errors.mae),
        "Root mean squared error": _padded(errors.rmse),
        "Relative absolute error": _padded(100 * errors.rae) + " %",
        "Root relative squared error": _padded(100 * errors.rrse) + " %",
        "Total Number of Instances": _padded(total),
    }
    return "\n\n\n".join(["\n".join(f"{name:<35}{text}" for name, text in lines.items()), *tables])


def cost_matrix(losses: Floats) -> str:
    """Whole numbers, unless one is a hundredth or more from that. A minus sign counts as a digit."""
    has_fractions = (abs(losses - losses.round()) >= 0.01).any()
    largest = max(losses.max(), -11 * losses.min()) or 1
    width = int(math.log(largest) / math.log(10) + (4 if has_fractions else 1))

    def cell(value: float) -> str:
        if not has_fractions:
            return f"{value:z{max(width, 1)}.0f}"
        return _padded(value, width, 2) if width > 3 else _number(value, 2)

    return "\n".join("".join(" " + cell(value) for value in row) for row in losses.tolist())


def _by_class(found: ClassScores, target: Attribute) -> str:
    def line(start: str, cells: Sequence[str], end: str) -> str:
        padded = (cell.ljust(max(9, len(name) + 2)) for cell, name in zip(cells, _BY_CLASS, strict=True))
        return f"{start:<17}{''.join(padded)}{end}"

    def figures(values: Sequence[float]) -> list[str]:
        return ["?" if math.isnan(value) else f"{value:.3f}" for value in values]

    columns = list(found.per_class().values())
    lines = [line("", figures([column[code] for column in columns]), label) for code, label in enumerate(target.labels)]
    means = figures([found.confusion.weighted_mean(column) for column in columns])
    return "\n".join([line("", _BY_CLASS, "Class"), *lines, line("Weighted Avg.", means, "")])


def _confusion(matrix: Floats, target: Attribute) -> str:
    words = ("".join(letters) for size in count(1) for letters in product(ascii_lowercase, repeat=size))
    names, cells = list(islice(words, len(matrix))), [[_number(cell, 2) for cell in row] for row in matrix]
    width = 1 + max(len(text) for row in (names, *cells) for text in row)

    def line(texts: Sequence[str]) -> str:
        return "".join(text.rjust(width) for text in texts)

    rows = zip(cells, names, target.labels, strict=True)
    body = (f"{line(row)} |{name:>{width}} = {label}" for row, name, label in rows)
    return "\n".join([line(names) + "   <-- classified as", *body])


def predictions(found: Predictions, tested: Dataset, folds: Sequence[Rows], shown: Sequence[str]) -> str:
    """`folds` has places in `found`. Each fold counts its rows from 1."""
    target, known = found.target, found.has_class
    columns = [(tested.schema[name], tested.column(name)) for name in shown]

    def label(code: int) -> str:
        return f"{code + 1}:{target.labels[code]}"

    def lines() -> Iterator[str]:
        for number, place in (pair for fold in folds for pair in enumerate(fold.tolist(), 1)):
            actual, answer = found.actual[place], found.predicted[place]
            if target.is_categorical:
                mark = "+" if known[place] and actual != answer else " "
                text = f"{label(actual) if known[place] else '1:?':>10} {label(answer):>10}   {mark}  "
                text += " " + _number(found.scores[place, answer], 3)
            else:
                figures = (actual, answer, answer - actual)
                text = " ".join("?".rjust(10) if math.isnan(each) else _padded(each, 10, 3) for each in figures)
            cells = ",".join(cell_text(each, column[found.rows[place]]) or "?" for each, column in columns)
            yield f"{number:>9} {text} " + f"({cells})" * bool(shown)

    heading = "    inst#     actual  predicted " + ("error prediction" if target.is_categorical else "     error")
    return "\n".join([heading + f" ({','.join(shown)})" * bool(shown), *lines()])


def clusters(found: dict[str, Any], class_name: str) -> str:
    """From a clustering's `to_dict`. WEKA numbers clusters from 0."""
    sizes, numbers = found["sizes"], list(map(str, range(len(found["sizes"]))))
    named = {"iterations": "Number of iterations", "sse": "Within cluster sum of squared errors"}
    parts = ["\n".join(f"{name}: {found[key]}" for key, name in named.items() if found.get(key) is not None)]
    cells = [[_number(each) if isinstance(each, float) else str(each) for each in own] for own in found["centres"]]
    centres = [("Attribute", *numbers), *zip(found["attributes"], *cells, strict=True)]
    parts += ["Final cluster centroids:\n" + aligned(centres), "=== Clustering stats for training data ==="]
    parts += _cluster_stats(found)
    if paired := found.get("classes_to_clusters"):
        rows = zip(paired["counts"], paired["classes"], strict=True)
        table = [(*numbers, "<-- assigned to cluster")]
        table += [(*map(_number, row[: len(sizes)]), f"| {label}") for row, label in rows]
        share = 1 - paired["accuracy"]
        wrong = share * sum(map(sum, paired["counts"]))
        parts += [
            f"Class attribute: {class_name}\nClasses to Clusters:",
            aligned(table, flush_left=[len(sizes)]),
            "\n".join(f"Cluster {number} <-- {label or 'No class'}" for number, label in enumerate(paired["paired"])),
            f"Incorrectly clustered instances :\t{wrong:.1f}\t{_padded(100 * share, 8)} %",
        ]
    if "test" in found:
        parts += ["=== Clustering stats for testing data ===", *_cluster_stats(found["test"])]
    return "\n" + "\n\n".join(filter(None, parts)) + "\n\n"


def _cluster_stats(found: dict[str, Any]) -> list[str]:
    sizes, total = found["sizes"], sum(found["sizes"])
    width = len(f"{total:.0f}")
    lines = (
        f"{number:>{len(str(len(sizes)))}}      {size:>{width}.0f} ({int(100 * size / total + 0.5):>3}%)"
        for number, size in enumerate(sizes)
        if size
    )
    parts = ["\n".join(["Clustered Instances", *lines])]
    if found["noise"]:
        parts.append(f"Unclustered instances : {found['noise']:.0f}")
    if found.get("log_likelihood") is not None:
        parts.append(f"\nLog likelihood: {_number(found['log_likelihood'], 5)}")
    return parts


def rules(found: dict[str, Any], rows: int) -> str:
    """From an association's `to_dict`."""
    sizes = enumerate(found["itemsets_by_size"], 1)
    parts = [f"Minimum support: {_number(found['min_support'], 2)} ({found['min_count']} instances)"]
    parts += ["Generated sets of large itemsets:", *(f"Size of set of large itemsets L({k}): {n}" for k, n in sizes)]
    lines, width = [], len(str(len(found["rules"])))
    for number, rule in enumerate(found["rules"], 1):
        both, condition = rule["count"], rule["if_count"]
        # WEKA's conviction counts one more row against the rule.
        conviction = condition * (1 - rule["confidence"] / rule["lift"]) / (condition - both + 1)
        lines.append(
            f"{number:>{width}}. {' '.join(rule['if'])} {condition} ==> {' '.join(rule['then'])}"
            f" {both}    <conf:({_number(rule['confidence'], 2)})> lift:({_number(rule['lift'], 2)})"
            f" lev:({_number(rule['leverage'], 2)}) [{int(rule['leverage'] * rows)}] conv:({_number(conviction, 2)})"
        )
    return "\n" + "\n\n".join([*parts, "Best rules found:", "\n".join(lines)]) + "\n\n"
