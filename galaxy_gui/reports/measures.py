"""A test's scores as figures, tables and JSON."""

from typing import Any

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import json_number, short_number
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Axis, Column, HeatmapView, Metric, Selection, TableView
from galaxy_gui.evaluation.costs import Losses, losses_text, sets_costs
from galaxy_gui.evaluation.experiment import MEASURES, ranking_measure
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import ClassScores, Errors, NumberScores

PER_CLASS = {
    "tp_rate": (mark("TP rate"), mark("Of the rows in this class, the share that were found.")),
    "fp_rate": (mark("FP rate"), mark("Of the rows in other classes, the share that were put in this one.")),
    "precision": (mark("Precision"), mark("Of the rows put in this class, the share that belong there.")),
    "recall": (mark("Recall"), mark("Another name for the TP rate.")),
    "f1": (mark("F-measure"), mark("The harmonic mean of precision and recall.")),
    "mcc": (mark("MCC"), mark("Matthews correlation: 1 is perfect and 0 is chance.")),
    "roc_area": (mark("ROC area"), mark("How often a row of this class scores above one of another. 0.5 is chance.")),
    "prc_area": (mark("PRC area"), mark("The area under the precision-recall curve.")),
}


def headline(scores: ClassScores | NumberScores, losses: Losses) -> tuple[Metric, ...]:
    """The few figures shown above a result, led by the one that ranks runs."""
    figures, has_costs = _main_figures(scores), False
    if losses and isinstance(scores, ClassScores):
        cost = scores.confusion.mean_cost(np.array(losses))
        figures["cost"], has_costs = cost_figure(cost), sets_costs(losses) and not np.isnan(cost)
    return figures.pop(ranking_measure(isinstance(scores, ClassScores), has_costs)), *figures.values()


def cost_figure(cost: float) -> Metric:
    return Metric(tr("Mean cost"), cost, help=tr("By the loss matrix, for one row."))


def pricing_text(losses: Losses) -> str:
    return tr("All are priced by the loss matrix {matrix}.", matrix=losses_text(losses))


def compared_figures(scores: ClassScores | NumberScores) -> dict[str, Metric]:
    """The columns of a table of runs, by the measures' names."""
    if isinstance(scores, NumberScores):
        return _main_figures(scores) | {"r2": Metric(tr("R squared"), scores.r2, ".4f")}
    f1 = scores.confusion.weighted_mean(scores.confusion.f1)
    return _main_figures(scores) | {
        "f1": Metric(tr(MEASURES["f1"].title), f1, ".3f", help=tr("Averaged over the classes by size.")),
        "rmse": Metric(tr("RMSE"), scores.errors.rmse, ".4f"),
    }


def _main_figures(scores: ClassScores | NumberScores) -> dict[str, Metric]:
    if isinstance(scores, NumberScores):
        errors = scores.errors
        return {
            "rmse": Metric(
                tr("Root mean squared error"), errors.rmse, remark=_baseline(short_number(errors.baseline_rmse))
            ),
            "mae": Metric(tr("Mean absolute error"), errors.mae, remark=_baseline(short_number(errors.baseline_mae))),
            "correlation": Metric(
                tr("Correlation"), scores.correlation, ".4f", help=tr("Between predicted and actual. 1 is perfect.")
            ),
        }
    confusion = scores.confusion
    return {
        "accuracy": Metric(
            tr("Accuracy"),
            confusion.accuracy,
            ".1%",
            _baseline(f"{scores.baseline_accuracy:.1%}"),
            tr(
                "The share of test rows put in the right class. The baseline is ZeroR's, which always answers with "
                "the most frequent class."
            ),
        ),
        "kappa": Metric(
            tr("Kappa"), confusion.kappa, ".4f", help=tr("Agreement beyond chance: 1 is perfect and 0 is chance.")
        ),
        "roc_area": Metric(
            tr("ROC area"), scores.roc_area, ".3f", help=tr("Averaged over the classes by size. 0.5 is chance.")
        ),
    }


def _baseline(value: str) -> str:
    return tr("baseline {value}", value=value)


def summary_figures(scores: ClassScores | NumberScores, losses: Floats | None) -> tuple[Metric, ...]:
    """In the order of WEKA's summary."""
    if isinstance(scores, NumberScores):
        return (
            Metric(tr("Correlation coefficient"), scores.correlation, ".4f"),
            Metric(tr("R squared"), scores.r2, ".4f"),
            *_error_figures(scores.errors),
            Metric(tr("Rows tested"), scores.total),
        )
    confusion, costs = scores.confusion, []
    if losses is not None:
        costs = [
            Metric(tr("Total cost"), scores.confusion.cost(losses)),
            Metric(tr("Mean cost"), confusion.mean_cost(losses)),
        ]
    return (
        Metric(tr("Correctly classified"), confusion.correct, remark=_percent(confusion.accuracy)),
        Metric(
            tr("Incorrectly classified"), confusion.total - confusion.correct, remark=_percent(1 - confusion.accuracy)
        ),
        Metric(tr("Kappa statistic"), confusion.kappa, ".4f"),
        *costs,
        *_error_figures(scores.errors),
        Metric(tr("Rows tested"), confusion.total),
    )


def _percent(share: float) -> str:
    return short_number(100 * share) + "%"


def _error_figures(errors: Errors) -> tuple[Metric, ...]:
    return (
        Metric(tr("Mean absolute error"), errors.mae),
        Metric(tr("Root mean squared error"), errors.rmse),
        Metric(tr("Relative absolute error"), errors.rae, ".4%"),
        Metric(tr("Root relative squared error"), errors.rrse, ".4%"),
    )


def summary_table(figures: tuple[Metric, ...]) -> TableView:
    values = np.array([figure.value for figure in figures], float)

    def describe(row: int) -> str:
        figure = figures[row]
        return f"{figure.text} ({figure.remark})" if figure.remark else figure.text

    columns = (
        Column(tr("Measure"), [figure.label for figure in figures]),
        Column(tr("Value"), values, describe=describe),
    )
    return TableView(key="measures", title=tr("Measures"), columns=columns)


def per_class_table(scores: ClassScores, classes: tuple[str, ...]) -> TableView:
    columns = [Column(tr("Class"), [*classes, tr("Weighted average")])]
    for key, values in scores.per_class().items():
        title, meaning = PER_CLASS[key]
        columns.append(Column(tr(title), np.append(values, scores.confusion.weighted_mean(values)), ".3f", tr(meaning)))
    return TableView(key="per-class", title=tr("Accuracy by class"), columns=tuple(columns), emphasised=(len(classes),))


def confusion_view(scores: ClassScores, predictions: Predictions, row_ids: Rows) -> HeatmapView:
    """`row_ids` has an entry for each prediction."""
    classes = predictions.target.labels

    def select(actual: int, predicted: int) -> Selection:
        title = tr("Actual {actual}, predicted {predicted}", actual=classes[actual], predicted=classes[predicted])
        return Selection(title, row_ids[(predictions.actual == actual) & (predictions.predicted == predicted)])

    return HeatmapView(
        key="confusion",
        title=tr("Confusion matrix"),
        rows=Axis(tr("Actual class"), labels=classes),
        columns=Axis(tr("Predicted class"), labels=classes),
        values=scores.confusion.matrix,
        shading="confusion",
        select=select,
    )


def scores_dict(scores: ClassScores | NumberScores, classes: tuple[str, ...], losses: Floats | None) -> dict[str, Any]:
    errors = {name: json_number(getattr(scores.errors, name)) for name in ("mae", "rmse", "rae", "rrse")}
    if isinstance(scores, NumberScores):
        return {"correlation": json_number(scores.correlation), "r2": json_number(scores.r2), **errors}
    matrix, per_class = scores.confusion.matrix, scores.per_class()
    return {
        "accuracy": json_number(scores.confusion.accuracy),
        "baseline_accuracy": scores.baseline_accuracy,
        "kappa": json_number(scores.confusion.kappa),
        "classes": list(classes),
        "confusion": (matrix.astype(int) if (matrix == matrix.round()).all() else matrix).tolist(),
        "per_class": [
            {"label": label} | {key: json_number(values[code]) for key, values in per_class.items()}
            for code, label in enumerate(classes)
        ],
        **errors,
        **({} if losses is None else {"cost": json_number(scores.confusion.cost(losses))}),
    }
