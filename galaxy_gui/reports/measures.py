"""A test's scores as figures, tables and JSON."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import json_number, readable_number, short_number
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Axis, Column, HeatmapView, Metric, Selection, TableView
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.costs import losses_text, sets_costs
from galaxy_gui.evaluation.intervals import Interval
from galaxy_gui.evaluation.measures import Scorer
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


_STYLES = {"accuracy": ".1%", "balanced_accuracy": ".1%", "kappa": ".4f", "correlation": ".4f", "r2": ".4f"}
_FULL_TITLES = {"rmse": mark("Root mean squared error"), "mae": mark("Mean absolute error")}
_MEANINGS = {key: meaning for key, (_, meaning) in PER_CLASS.items()} | {
    "accuracy": mark(
        "The share of test rows put in the right class. The baseline is ZeroR's, which always answers with the most "
        "frequent class."
    ),
    "balanced_accuracy": mark("The mean of the classes' recalls, so that a rare class counts as much as a common one."),
    "kappa": mark("Agreement beyond chance: 1 is perfect and 0 is chance."),
    "recall": PER_CLASS["tp_rate"][1],
    "log-loss": mark("How surprised the model is by the true classes. 0 is perfect."),
    "correlation": mark("Between predicted and actual. 1 is perfect."),
    "cost": mark("By the loss matrix, for one row. The baseline gives every row the one cheapest answer."),
}
_HEADLINE_FIGURES = 3


def headline_scorers(leader: Scorer) -> list[Scorer]:
    """Of the few figures shown above a result, led by the one that ranks runs."""
    main = [name for name in dict.fromkeys([leader.name, *_usual_measures(leader)]) if name != "cost"]
    names = dict.fromkeys([leader.name, *["cost"] * sets_costs(leader.losses), *main[:_HEADLINE_FIGURES]])
    names |= dict.fromkeys(["cost"] * bool(leader.losses))
    return [replace(leader, name=name) for name in names]


def compared_figures(leader: Scorer, scores: ClassScores | NumberScores) -> list[Metric]:
    """The columns of a table of runs."""
    more = ["r2"] if not leader.labels else ["f1", "rmse"] if leader.code is None else ["f1", "accuracy", "roc_area"]
    return [figure(replace(leader, name=name), scores) for name in (*_usual_measures(leader), *more)]


def _usual_measures(leader: Scorer) -> tuple[str, ...]:
    if not leader.labels:
        return "rmse", "mae", "correlation"
    return ("accuracy", "kappa", "roc_area") if leader.code is None else ("recall", "precision")


def full_title(scorer: Scorer) -> str:
    return scorer.title if scorer.labels or scorer.name not in _FULL_TITLES else tr(_FULL_TITLES[scorer.name])


def figure(scorer: Scorer, scores: ClassScores | NumberScores, interval: Interval | None = None) -> Metric:
    name, measure = scorer.name, scorer.measure
    style, baseline = _STYLES.get(name, measure.style), np.nan
    if isinstance(scores, NumberScores) and name in _FULL_TITLES:
        style, baseline = "", getattr(scores.errors, f"baseline_{name}")
    elif isinstance(scores, ClassScores) and name == "cost":
        style, sizes = "", scores.confusion.actual
        baseline = (sizes @ scorer.losses).min() / sizes.sum() if len(sizes) == len(scorer.losses) else np.nan
    elif name in _FULL_TITLES:
        style = ".4f"
    elif isinstance(scores, ClassScores) and name == "accuracy":
        baseline = scores.baseline_accuracy
    meaning = tr(_MEANINGS[name]) if name in _MEANINGS else ""
    if measure.class_title and not scorer.label:
        meaning = sentences(meaning, tr("Averaged over the classes by size."))
    remark = "" if np.isnan(baseline) else _baseline(figure_text(baseline, style, readable_number))
    return Metric(full_title(scorer), scorer.of_scores(scores), style, remark, meaning, interval)


def interval_text(figure: Metric) -> str:
    return figure.interval_text or tr("undefined")


def interval_table(figures: Sequence[Metric]) -> TableView:
    columns = (
        Column(tr("Measure"), [each.label for each in figures]),
        Column(tr("Value"), np.array([each.value for each in figures], float), describe=lambda row: figures[row].text),
        Column(tr("95% interval"), list(map(interval_text, figures))),
    )
    return TableView(key="intervals", title=tr("How sure the scores are"), columns=columns)


def pricing_text(losses: Losses) -> str:
    return tr("All are priced by the loss matrix {matrix}.", matrix=losses_text(losses))


def _baseline(value: str) -> str:
    return tr("baseline {value}", value=value)


def summary_figures(scores: ClassScores | NumberScores, losses: Floats | None, decimals: int = 4) -> tuple[Metric, ...]:
    """In the order of WEKA's summary. `decimals` are those of a percentage."""
    if isinstance(scores, NumberScores):
        return (
            Metric(tr("Correlation coefficient"), scores.correlation, ".4f"),
            Metric(tr("R squared"), scores.r2, ".4f"),
            *_error_figures(scores.errors, decimals),
            Metric(tr("Rows tested"), scores.total),
        )
    confusion, costs = scores.confusion, []
    if losses is not None:
        costs = [
            Metric(tr("Total cost"), scores.confusion.cost(losses)),
            Metric(tr("Mean cost"), confusion.mean_cost(losses)),
        ]
    return (
        Metric(tr("Correctly classified"), confusion.correct, remark=_percent(confusion.accuracy, decimals)),
        Metric(
            tr("Incorrectly classified"),
            confusion.total - confusion.correct,
            remark=_percent(1 - confusion.accuracy, decimals),
        ),
        Metric(tr("Kappa statistic"), confusion.kappa, ".4f"),
        *costs,
        *_error_figures(scores.errors, decimals),
        Metric(tr("Rows tested"), confusion.total),
    )


def _percent(share: float, decimals: int) -> str:
    return short_number(100 * share, decimals) + "%"


def _error_figures(errors: Errors, decimals: int) -> tuple[Metric, ...]:
    return (
        Metric(tr("Mean absolute error"), errors.mae),
        Metric(tr("Root mean squared error"), errors.rmse),
        Metric(tr("Relative absolute error"), errors.rae, f".{decimals}%"),
        Metric(tr("Root relative squared error"), errors.rrse, f".{decimals}%"),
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
        **({} if losses is None else _cost_dict(scores, losses)),
    }


def _cost_dict(scores: ClassScores, losses: Floats) -> dict[str, Any]:
    total, mean = scores.confusion.cost(losses), scores.confusion.mean_cost(losses)
    return {"cost": json_number(total), "mean_cost": json_number(mean), "costs": losses.tolist()}
