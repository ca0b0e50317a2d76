"""The equations of a logistic model, and their working for a row."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.library.model import MatrixModel, input_matrix
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Working, WorkingStep
from galaxy_gui.core.wording import label_test, sentences

# exp of more would overflow.
_MOST_LOG_ODDS = 700


class Term(NamedTuple):
    """A number, or a label against its attribute's `reference`, with a coefficient for each class of an equation.

    `step` is a typical change in it: a number's deviation, or 1. It is 0 for a label that no training row had.
    `column` is its place in the encoding, or None for the labels that have no column.
    """

    attribute: str
    label: str | None
    reference: str | None
    coefficients: Floats
    step: float
    column: int | None

    @property
    def name(self) -> str:
        return self.attribute if self.label is None else label_test(self.attribute, self.label)

    @property
    def odds_ratios(self) -> Floats:
        return odds_of(self.coefficients) if self.step else np.full(len(self.coefficients), np.nan)


class Equation(NamedTuple):
    """For each of `labels`, the log of its odds against the class `reference`; or, without one, just a score."""

    terms: list[Term]
    intercepts: Floats
    labels: list[str]
    reference: str | None


def odds_of(logs: Floats) -> Floats:
    return np.exp(logs.clip(max=_MOST_LOG_ODDS))


def row_working(model: MatrixModel, equation: Equation, row: Dataset) -> Working:
    """From the row's values to each class's log-odds or score, and on to the probabilities."""
    terms, intercepts, labels, reference = equation
    cells = input_matrix(model.encoding.unscaled(), row)[0]
    spans = {model.schema.names[source]: span for source, span in model.encoding.spans.items()}
    values = np.array([1 - cells[spans[t.attribute]].sum() if t.column is None else cells[t.column] for t in terms])
    slopes = np.array([term.coefficients for term in terms]).reshape(len(terms), len(labels))
    sums, used = intercepts + values @ slopes, np.flatnonzero(values)
    has_gaps = any(row.missing(terms[at].attribute)[0] for at in used)
    text = sentences(
        tr("A label counts as 1 if the row has it. Terms whose value is 0 are left out."),
        tr("A missing value is filled in from the training rows.") if has_gaps else "",
    )
    lines = (f"{terms[at].name}:  {short_number(values[at])}" for at in used)
    steps = [WorkingStep(tr("The row's values"), text, showing.bounded(lines, len(used)))]

    def formula(place: int) -> str:
        products = [f"{showing.operand(slopes[at, place])} × {showing.operand(values[at])}" for at in used]
        total = showing.chain([short_number(intercepts[place]), *products])
        return f"{labels[place]}: {total} = {short_number(sums[place])}"

    heading = (
        tr("Each class's score") if reference is None else tr("Log-odds against “{reference}”", reference=reference)
    )
    formulas = showing.bounded(map(formula, range(len(labels))), len(labels))
    steps.append(WorkingStep(heading, tr("The intercept, plus coefficient × value for each term."), formulas))
    by_label = dict(zip(labels, sums.tolist(), strict=True)) | ({} if reference is None else {reference: 0.0})
    scores = model.scores(row)[0]
    steps += probability_steps(model.schema.target, by_label, scores)
    return Working(key="row", title=tr("From log-odds to probabilities"), steps=tuple(steps), answer=tuple(scores))


def probability_steps(target: Attribute, sums: dict[str, float], shares: Floats) -> list[WorkingStep]:
    """The softmax of the labels' `sums`, which came to `shares`."""
    top = max(sums.values())
    shift = top if top > _MOST_LOG_ODDS else 0.0
    powers = odds_of(np.array(list(sums.values())) - shift)
    lines = (
        f"{label}: exp({short_number(total - shift)}) = {short_number(power)}"
        for (label, total), power in zip(sums.items(), powers, strict=True)
    )
    text = tr("The largest is first taken off them all, which changes no probability.") if shift else ""
    formulas = showing.share_formulas(list(sums), powers, shares[[target.labels.index(label) for label in sums]])
    return [
        WorkingStep(tr("Undo the logarithm"), text, showing.bounded(lines, len(sums))),
        showing.answer_step(target, int(shares.argmax()), tr("The results are scaled to add up to 1."), formulas),
    ]
