"""How the scores follow from a confusion matrix, or from a regression's errors."""

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.views.tables import figure_text as number
from galaxy_gui.core.wording import elided
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.scores import NumberScores

_MOST_CLASSES, _MOST_ROWS = 12, 15


def confusion_working(confusion: Confusion, classes: tuple[str, ...]) -> Working:
    shown = range(min(len(classes), _MOST_CLASSES))
    steps = (
        _accuracy(confusion, classes),
        _kappa(confusion, classes),
        *(_class_step(confusion, classes, c) for c in shown),
    )
    bounded = tr(
        "Only the first {shown} of {count} classes are shown; the totals count all.",
        shown=len(shown),
        count=len(classes),
    )
    return Working(
        key="scores",
        title=tr("How the scores are worked out"),
        caption=bounded if len(shown) < len(classes) else "",
        steps=steps,
        answer=(confusion.accuracy, confusion.kappa),
    )


def _sum_text(values: Floats) -> str:
    return elided(" + ", map(number, values), _MOST_CLASSES, len(values))


def _matrix(title: str, matrix: Floats, classes: tuple[str, ...]) -> TableView:
    shown = slice(_MOST_CLASSES)
    names, totals = classes[shown], matrix.sum(axis=0)
    columns = (
        Column(tr("Actual \\ predicted"), [*names, tr("Total")]),
        *(Column(name, np.append(matrix[shown, code], totals[code])) for code, name in enumerate(names)),
        Column(tr("Total"), np.append(matrix.sum(axis=1)[shown], matrix.sum())),
    )
    return TableView(key="matrix", title=title, columns=columns, emphasised=(len(names),))


def _accuracy(confusion: Confusion, classes: tuple[str, ...]) -> WorkingStep:
    total = number(confusion.total)
    formula = (
        f"({_sum_text(confusion.tp)}) / {total} = {number(confusion.correct)}/{total} = {number(confusion.accuracy)}"
    )
    text = tr("The diagonal holds the rows that were put in their own class.")
    return WorkingStep(
        tr("Accuracy"),
        text,
        (tr("accuracy = {value}", value=formula),),
        (_matrix(tr("Confusion matrix"), confusion.matrix, classes),),
    )


def _kappa(confusion: Confusion, classes: tuple[str, ...]) -> WorkingStep:
    total, observed, expected = number(confusion.total), number(confusion.accuracy), number(confusion.chance)
    cells = confusion.expected.diagonal()
    formulas = (
        *(
            f"E({label}, {label}) = {number(actual)} × {number(called)} / {total} = {number(cell)}"
            for label, actual, called, cell in zip(
                classes[:_MOST_CLASSES], confusion.actual, confusion.called, cells, strict=False
            )
        ),
        tr("observed = {value}", value=observed),
        tr("expected = {value}", value=f"({_sum_text(cells)}) / {total} = {expected}"),
        f"kappa = ({observed} − {expected}) / (1 − {expected}) = {number(confusion.kappa)}",
    )
    text = tr(
        "Answers given at random, in the same proportions, would also get some rows right. Each cell of that expected "
        "matrix is its row's total times its column's total, over all rows. Kappa is how much of the way from there to "
        "perfect the learner has come."
    )
    return WorkingStep(tr("Kappa"), text, formulas, (_matrix(tr("Expected by chance"), confusion.expected, classes),))


def _class_step(confusion: Confusion, classes: tuple[str, ...], code: int) -> WorkingStep:
    tp, fn, fp, tn = (number(cell[code]) for cell in (confusion.tp, confusion.fn, confusion.fp, confusion.tn))
    recall, precision, label = number(confusion.tp_rate[code]), number(confusion.precision[code]), classes[code]
    measures = {
        tr("TP rate"): f"TP / (TP + FN) = {tp} / ({tp} + {fn}) = {recall}",
        tr("FP rate"): f"FP / (FP + TN) = {fp} / ({fp} + {tn}) = {number(confusion.fp_rate[code])}",
        tr("Precision"): f"TP / (TP + FP) = {tp} / ({tp} + {fp}) = {precision}",
        tr("F-measure"): f"2 × {precision} × {recall} / ({precision} + {recall}) = {number(confusion.f1[code])}",
    }
    rest = tr("the rest")
    columns = (
        Column(tr("Actual \\ predicted"), [label, rest]),
        Column(label, [f"TP {tp}", f"FP {fp}"]),
        Column(rest, [f"FN {fn}", f"TN {tn}"]),
    )
    formulas = tuple(f"{name} = {formula}" for name, formula in measures.items())
    table = TableView(key="two-by-two", title=tr("The 2×2 table"), columns=columns)
    return WorkingStep(tr("{label} against the rest", label=label), "", formulas, (table,))


def error_working(scores: NumberScores, predictions: Predictions) -> Working:
    scored, errors, total = predictions.scored(), scores.errors, number(scores.total)
    first = slice(_MOST_ROWS)
    misses = scored.predicted[first] - scored.actual[first]
    columns = (
        Column(tr("Actual"), scored.actual[first]),
        Column(tr("Predicted"), scored.predicted[first]),
        Column("e", misses),
        Column("|e|", abs(misses)),
        Column("e²", misses**2),
    )
    bounded = tr("The first {shown} of {count} rows.", shown=len(misses), count=len(scored)) * (
        len(misses) < len(scored)
    )
    table = TableView(key="errors", title=tr("Each row's error"), caption=bounded, columns=columns)
    own = (
        f"MAE = Σ|e| / n = {number(errors.mae * scores.total)} / {total} = {number(errors.mae)}",
        f"RMSE = √(Σe² / n) = √({number(errors.rmse**2 * scores.total)} / {total}) = {number(errors.rmse)}",
    )
    relative = (
        f"RAE = {number(errors.mae)} / {number(errors.baseline_mae)} = {number(errors.rae)}",
        f"RRSE = {number(errors.rmse)} / {number(errors.baseline_rmse)} = {number(errors.rrse)}",
    )
    steps = (
        WorkingStep(tr("Errors"), tr("A row's error e is the predicted value less the actual one."), own, (table,)),
        WorkingStep(
            tr("Relative errors"),
            tr("Each is divided by the error of always answering with the training mean."),
            relative,
        ),
    )
    return Working(
        key="scores", title=tr("How the scores are worked out"), steps=steps, answer=(errors.mae, errors.rmse)
    )
