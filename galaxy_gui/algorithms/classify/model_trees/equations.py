"""The equations in the leaves of a model tree, or at the ends of its rules."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.linear.wording import equation, sum_lines
from galaxy_gui.algorithms.classify.model_trees.terms import Terms
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Working, WorkingStep
from galaxy_gui.core.wording import sentences

_BLOCK_CELLS = 1 << 20


@stored("leaf-equations")
@dataclass(frozen=True, kw_only=True, eq=False)
class Equations:
    """A line of `coefficients` ends with the intercept. `errors` are unsmoothed RMSEs over the class's deviation."""

    terms: Terms
    coefficients: Floats
    errors: Floats
    is_smoothed: bool

    @classmethod
    def of(cls, terms: Terms, coefficients: Floats, errors: Floats, is_smoothed: bool) -> "Equations":
        """Keeps only the terms that some equation has."""
        used = np.flatnonzero(coefficients[:, :-1].any(axis=0))
        kept = coefficients[:, [*used, -1]]
        return cls(terms=terms.only(used), coefficients=kept, errors=errors, is_smoothed=is_smoothed)

    def check(self, schema: Schema, count: int) -> None:
        """Raise ValueError unless there are so many, and they fit the schema."""
        self.terms.check(schema)
        if self.coefficients.shape != (count, len(self.terms) + 1) or self.errors.shape != (count,):
            raise ValueError("equations that do not fit the leaves")

    @np.errstate(over="ignore", invalid="ignore")
    def answers(self, data: Dataset, numbers: Rows) -> Floats:
        """Of each row, by the equation with its number."""
        answers = self.coefficients[numbers, -1]
        for rows in blocks(len(data), max(_BLOCK_CELLS // (len(self.terms) + 1), 256)):
            values = np.ascontiguousarray(self.terms.values(data.part(rows)).T)
            answers[rows] += (values * self.coefficients[numbers[rows], :-1]).sum(axis=1)
        return answers

    def lines(self, schema: Schema, number: int) -> list[str]:
        own, names = self._terms_of(schema, number)
        return equation(schema.target.name, names, self.coefficients[number, own], self.coefficients[number, -1])

    def fit_text(self, number: int, rows: float) -> str:
        """The rows and the error, as WEKA writes them."""
        return f"{short_number(rows)}/{short_number(100 * self.errors[number], 3)}%"

    def remarks(self) -> str:
        return sentences(
            tr("Each equation is smoothed with those of the nodes above it.") if self.is_smoothed else "",
            tr("A term in brackets is 1 where the attribute has one of those labels, and 0 elsewhere.")
            if (self.terms.ends > 0).any()
            else "",
        )

    def columns(self, schema: Schema, rows: Floats) -> tuple[Column, ...]:
        def text(number: int) -> str:
            return " ".join(self.lines(schema, number))

        meaning = tr("The RMSE on these rows before smoothing, as a share of the class's standard deviation.")
        return (
            Column(tr("Then"), np.arange(len(rows)), describe=text, wraps=True),
            Column(tr("Rows"), rows),
            Column(tr("Error"), self.errors, ".1%", meaning),
        )

    def working(self, schema: Schema, numbers: Rows, describe: Callable[[int], tuple[str, str]]) -> Working:
        """These equations in full. `describe` gives the name of each, and the conditions that lead to it."""
        shown = numbers[: showing.MOST_STEPS].tolist()
        rest = showing.shown_part(len(shown), len(numbers), tr("The first {shown} of {total} equations are shown."))
        return Working(
            key="working",
            title=tr("The equations"),
            caption=sentences(self.remarks(), rest),
            steps=tuple(WorkingStep(*describe(number), tuple(self.lines(schema, number))) for number in shown),
            answer=tuple(self.coefficients[shown, -1].tolist()),
        )

    def answer_step(self, row: Dataset, number: int, answer: float) -> WorkingStep:
        (own, names), line = self._terms_of(row.schema, number), self.coefficients[number]
        formulas = sum_lines(names, line[own], self.terms.values(row)[own, 0], line[-1], answer)
        has_gaps = any(row.missing(source)[0] for source in self.terms.sources[own].tolist())
        text = sentences(self.remarks(), tr("A missing value counts as its training mean or mode.") if has_gaps else "")
        return showing.answer_step(row.schema.target, answer, text, formulas)

    def _terms_of(self, schema: Schema, number: int) -> tuple[Rows, list[str]]:
        own = np.flatnonzero(self.coefficients[number, :-1])
        return own, [self.terms.name(schema, term) for term in own.tolist()]
