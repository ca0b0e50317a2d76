"""What least squares makes: its answers, coefficients and working."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.linear.shrinkage import LABEL_PENALTY, NUMBER_PENALTY
from galaxy_gui.algorithms.classify.linear.solving import Solution
from galaxy_gui.algorithms.classify.linear.wording import equation, sum_lines
from galaxy_gui.algorithms.classify.outputs import as_scores, output_names, outputs_step
from galaxy_gui.algorithms.encoding import MISSING_LABEL, NUMBER, Encoding
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import json_number, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working, WorkingStep
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import sentences

_MOST_OUTPUTS = 10
# A label that was never missing in training is spread over all its columns, so a sparse part can be nearly full.
_SPARSE_ROWS = 4096


@stored("linear")
@dataclass(frozen=True, kw_only=True, eq=False)
class LinearModel(Model):
    encoding: Encoding
    solution: Solution

    def __post_init__(self) -> None:
        self.encoding.check(self.schema)
        fit, columns, outputs = self.solution, (len(self.encoding),), (len(self._outputs),)
        shapes = (
            (columns + outputs, (fit.slopes, fit.errors)),
            (columns, (fit.deviations, fit.used, fit.used if fit.column_means is None else fit.column_means)),
            (outputs, (fit.means, fit.intercept_errors, fit.squared_errors, fit.total_squares)),
        )
        if any(part.shape != shape for shape, parts in shapes for part in parts):
            raise ValueError("a solution that does not fit the attributes")

    @cached_property
    def _outputs(self) -> tuple[str, ...]:
        return output_names(self.schema.target)

    @cached_property
    def _used(self) -> Rows:
        return np.flatnonzero(self.solution.used)

    @property
    def terms(self) -> list[str]:
        names = self.encoding.names(self.schema)
        return [
            names[column] if self.encoding.codes[column] == NUMBER else f"[{names[column]}]" for column in self._used
        ]

    @cached_property
    def coefficients(self) -> Floats:
        """In the attributes' own units, by [term, output]."""
        return (self.solution.slopes / self.encoding.scales[:, np.newaxis])[self._used]

    @cached_property
    def standard_errors(self) -> Floats:
        return (self.solution.errors / self.encoding.scales[:, np.newaxis])[self._used]

    @cached_property
    def intercepts(self) -> Floats:
        return self.solution.means - self.encoding.centres[self._used] @ self.coefficients

    @np.errstate(over="ignore", invalid="ignore")
    def outputs(self, data: Dataset) -> Floats:
        outputs = np.empty((len(data), len(self._outputs)))
        is_sparse = self.solution.is_shrunk
        for rows in blocks(len(data), _SPARSE_ROWS) if is_sparse else self.encoding.row_blocks(len(data)):
            jobs.checkpoint()
            design = self.encoding.sparse(data.part(rows)) if is_sparse else self.encoding.block(data, rows)
            outputs[rows] = design @ self.solution.slopes + self.solution.means
        return outputs

    def scores(self, data: Dataset) -> Floats:
        return as_scores(self.schema.target, self.outputs(data))

    def needs(self) -> frozenset[str]:
        return frozenset(self.schema[source].name for source in self.encoding.sources[self._used])

    def facts(self) -> dict[str, Any]:
        def plain(values: Floats) -> dict[str, float | None]:
            return dict(zip(self.terms, map(json_number, values), strict=True))

        equations = [
            {
                "output": name,
                "intercept": float(self.intercepts[output]),
                "coefficients": plain(self.coefficients[:, output]),
                "standard_errors": plain(self.standard_errors[:, output]),
            }
            for output, name in enumerate(self._outputs)
        ]
        return equations[0] if len(equations) == 1 else {"equations": equations}

    @property
    def _shown_outputs(self) -> range:
        return range(len(self._outputs))[:_MOST_OUTPUTS]

    def _remarks(self) -> str:
        has_labels = (self.encoding.codes[self._used] != NUMBER).any()
        return sentences(
            tr("A term in brackets is 1 where it holds and 0 elsewhere; a label with no term is the reference.")
            if has_labels
            else "",
            tr("Some labels are missing or rare, so a small ridge shrinks the coefficients; ridge=0 turns it off.")
            if self.solution.is_shrunk
            else "",
            showing.shown_part(
                _MOST_OUTPUTS, len(self._outputs), tr("The first {shown} of {total} classes are shown.")
            ),
        )

    def _equation(self, output: int) -> list[str]:
        name = f"[{self._outputs[output]}]" if self.schema.target.is_categorical else self._outputs[output]
        return equation(name, self.terms, self.coefficients[:, output], self.intercepts[output])

    def text(self) -> str:
        parts = [tr("Least squares")]
        for output in self._shown_outputs:
            parts += ["\n    ".join(self._equation(output)), showing.table_text(self._table(output))]
        return "\n\n".join(filter(None, [*parts, self._remarks()]))

    def _table(self, output: int) -> TableView:
        from scipy.special import stdtr

        values = np.append(self.coefficients[:, output], self.intercepts[output])
        errors = np.append(self.standard_errors[:, output], self.solution.intercept_errors[output])
        t = values / np.where(errors > 0, errors, np.nan)
        table = TableView(
            key="coefficients",
            title=tr("Coefficients for {name}", name=self._outputs[output]),
            caption=self._remarks(),
            columns=(
                Column(tr("Term"), [*self.terms, tr("(intercept)")]),
                Column(tr("Coefficient"), values),
                Column(tr("Standard error"), errors),
                Column("t", t, ".2f", tr("The coefficient over its standard error.")),
                Column(
                    "p",
                    2 * stdtr(self.solution.freedom, -np.abs(t)),
                    help=tr("The chance of so large a t if the true coefficient is 0."),
                ),
            ),
        )
        return table if np.isfinite(errors).any() else replace(table, columns=table.columns[:2])

    def views(self, data: Dataset) -> tuple[View, ...]:
        views: list[View] = []
        for output in self._shown_outputs:
            views.append(self._table(output))
            if self.terms:
                effects = (self.solution.slopes[:, output] * self.solution.deviations)[self._used]
                title = tr("Effects on {name}", name=self._outputs[output])
                measure = tr("Change for one standard deviation of the input")
                views.append(showing.ranked_bars("effects", title, measure, self.terms, effects))
        return tuple(views)

    def explain(self, data: Dataset) -> Working:
        aim = sentences(
            tr("X has a column of ones and a column for each term, and y holds the class."),
            tr("A class is coded as 1 on its own rows and 0 on the rest.") if self.schema.target.is_categorical else "",
            tr(
                "The coefficients b make the sum of squared errors plus a penalty least. The diagonal of Λ holds "
                "{label} for each label, {number} for each standardised number and 0 for the intercept. The labels "
                "are then measured from their references.",
                label=short_number(LABEL_PENALTY),
                number=short_number(NUMBER_PENALTY),
            )
            if self.solution.is_shrunk
            else tr("The coefficients b make the sum of squared errors least."),
        )
        plain = ("b = (XᵀX)⁻¹ Xᵀy", "se(bⱼ) = s × √((XᵀX)⁻¹ⱼⱼ)")
        solved = ("b = (XᵀX + Λ)⁻¹ Xᵀy",) if self.solution.is_shrunk else plain
        steps = [WorkingStep(tr("The aim"), aim, ("SSE = Σ (y − ŷ)²", *solved))]
        for output in self._shown_outputs:
            error, total, freedom = (
                self.solution.squared_errors[output],
                self.solution.total_squares[output],
                self.solution.freedom,
            )
            sse, sst = short_number(error), short_number(total)
            *terms, intercept = self._equation(output)
            formulas = (
                *showing.bounded(terms, len(terms)),
                intercept,
                f"SSE = {sse}",
                f"SST = Σ (y − ȳ)² = {sst}",
                f"R² = 1 − SSE / SST = 1 − {sse} / {sst} = {figure_text(1 - error / total if total else None)}",
                f"s = √(SSE / df) = √({sse} / {figure_text(freedom)}) = "
                f"{figure_text((error / freedom) ** 0.5 if freedom > 0 else None)}",
            )
            steps.append(
                WorkingStep(
                    self._outputs[output],
                    tr("df is the number of rows less the number of free coefficients."),
                    formulas,
                )
            )
        title = tr("How least squares fits")
        return Working(
            key="working", title=title, caption=self._remarks(), steps=tuple(steps), answer=tuple(self.intercepts)
        )

    def explain_row(self, row: Dataset) -> Working:
        target, outputs, scores = self.schema.target, self.outputs(row)[0], self.scores(row)
        values = self.encoding.unscaled().block(row, slice(0, 1))[0][self._used]
        shown = sorted(np.argsort(-outputs, kind="stable")[:_MOST_OUTPUTS].tolist())
        steps = [self._terms_step(values, output, outputs[output]) for output in shown]
        steps.append(
            outputs_step(target, outputs, scores[0])
            if target.is_categorical
            else showing.answer_step(target, scores[0])
        )
        encoding = self.encoding
        with_own_term = {self.schema.names[source] for source in encoding.sources[encoding.codes == MISSING_LABEL]}
        caption = sentences(
            tr("A missing value counts as its training mean.")
            if any(row.missing(name)[0] for name in self.needs() - with_own_term)
            else "",
            showing.shown_part(len(shown), len(outputs), tr("The likeliest {shown} of {total} classes are shown.")),
        )
        title = tr("How least squares answers")
        return Working(key="row", title=title, caption=caption, steps=tuple(steps), answer=tuple(scores.ravel()))

    def _terms_step(self, values: Floats, output: int, answer: float) -> WorkingStep:
        lines = sum_lines(self.terms, self.coefficients[:, output], values, self.intercepts[output], answer)
        text = tr(
            "Each coefficient is multiplied by the row's value, and the intercept is added. Values of 0 add nothing."
        )
        return WorkingStep(self._outputs[output], text, lines)
