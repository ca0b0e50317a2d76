"""A fitted logistic regression, and its odds ratios."""

import textwrap
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.class_scores import all_scores, scored_classes
from galaxy_gui.algorithms.classify.library.logistic_inference import Inference, infer
from galaxy_gui.algorithms.classify.library.logistic_intervals import Intervals
from galaxy_gui.algorithms.classify.library.model import MatrixModel, input_matrix
from galaxy_gui.algorithms.classify.logit.equation import Equation, Term, odds_of, row_working
from galaxy_gui.algorithms.encoding import NUMBER
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import cached_wording, tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Kind
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View, Working
from galaxy_gui.core.wording import label_test, sentences

_FORMS = ("symmetric", "last-class", "each-class", "sparse")
_MOST_CHARTS = 30
_MOST_BARS = 12
_TEXT_WIDTH = 80
_LONG_RATIO = 1e12
# As a share of the commonest label's rows.
_RARE = 0.25


@stored("logistic-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class LogisticModel(MatrixModel):
    """`weights` are those of the encoding's standardised columns, indexed [column, scored class].

    `form` says which equations were fitted, so that they can be shown as they were: "sparse" lists only the terms that
    a lasso kept. `shares` and `deviations` are the columns' means and deviations in training, where the encoding's
    `means` and `scales` are not. `inference` is for the terms against reference labels.
    """

    takes_sparse = True

    weights: Floats
    intercepts: Floats
    form: str = "symmetric"
    shares: Floats | None = None
    deviations: Floats | None = None
    inference: Inference | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        count = len(scored_classes(self.classes))
        if not count or (self.weights.shape, self.intercepts.shape) != ((len(self.encoding), count), (count,)):
            raise ValueError("coefficients that do not fit the attributes")
        if self.form not in _FORMS or not self.column_means.shape == self._deviations.shape == (len(self.encoding),):
            raise ValueError("a form or figures that do not fit the attributes")
        if (found := self.inference) is not None:
            shape = len(self._equation.terms) + 1, len(self.classes) - 1
            if not found.estimates.shape == found.errors.shape == shape:
                raise ValueError("a form or figures that do not fit the attributes")

    @property
    def coefficient_count(self) -> int:
        return (len(self.encoding) + 1) * (len(self.classes) - 1)

    def with_inference(self, data: Dataset) -> "LogisticModel":
        """With standard errors, from the training rows."""
        terms, _, labels, _ = self._equation
        memory.require(32 * len(data) * self.coefficient_count)
        cells, spans = input_matrix(self.encoding.unscaled(), data), self.encoding.spans
        values = np.empty((len(data), len(terms)))
        for place, term in enumerate(terms):
            span = spans[self.schema.index(term.attribute)]
            values[:, place] = 1 - cells[:, span].sum(axis=1) if term.column is None else cells[:, term.column]
        wanted = np.equal.outer(data.target, list(map(self.schema.target.labels.index, labels)))
        return replace(self, inference=infer(values, wanted, data.weights, data.groups))

    @property
    def _intervals(self) -> Intervals | None:
        return None if self.inference is None else Intervals(self._equation, self.inference)

    def _outputs(self, rows: Array) -> Floats:
        return rows @ self.weights + self.intercepts

    def facts(self) -> dict[str, Any]:
        terms, intercepts, labels, reference = self._equation
        intervals = self._intervals
        ratios = [
            {"class": label, "attribute": term.attribute, "label": term.label, "reference_label": term.reference}
            | {"coefficient": coefficient, "odds_ratio": ratio if term.step else None}
            | ({} if intervals is None else intervals.facts(number, place))
            for number, term in enumerate(terms)
            for place, (label, coefficient, ratio) in enumerate(
                zip(labels, term.coefficients.tolist(), term.odds_ratios.tolist(), strict=True)
            )
        ]
        by_class = dict(zip(labels, intercepts.tolist(), strict=True))
        return {"reference_class": reference, "intercepts": by_class, "odds_ratios": ratios}

    def heading(self) -> str:
        return tr("Logistic regression")

    def text(self) -> str:
        parts = [self.heading(), _table_text(self._tables()[0])]
        if (intervals := self._intervals) is not None:
            parts += [(table := intervals.table()).title, _table_text(table)]
        return "\n\n".join(parts)

    def views(self, data: Dataset) -> tuple[View, ...]:
        charts, intervals = map(self._chart, range(min(len(self.classes) - 1, _MOST_CHARTS))), self._intervals
        return *self._tables(), *charts, *(() if intervals is None else (intervals.table(), intervals.chart()))

    def explain_row(self, row: Dataset) -> Working:
        equation = self._equation if self.form == "symmetric" else self._fitted_equation
        return row_working(self, equation, row)

    @property
    def column_means(self) -> Floats:
        return self.encoding.means if self.shares is None else self.shares

    @property
    def _deviations(self) -> Floats:
        return self.encoding.scales if self.deviations is None else self.deviations

    def _in_own_units(self, base: int | None) -> tuple[Floats, Equation]:
        """Each column's slopes, and an equation with no terms yet: against the class at `base`, or their mean."""
        scores = all_scores(np.vstack([self.weights, self.intercepts]))
        labels = [self.schema.target.labels[code] for code in self.classes]
        if base is None:
            scores, reference = scores - scores.mean(axis=1, keepdims=True), None
        else:
            scores, reference = np.delete(scores - scores[:, [base]], base, axis=1), labels.pop(base)
        slopes = scores[:-1] / self.encoding.scales[:, np.newaxis]
        return slopes, Equation([], scores[-1] - self.encoding.centres @ slopes, labels, reference)

    @property
    @cached_wording
    def _fitted_equation(self) -> Equation:
        """With a term for each column, as WEKA prints it."""
        is_pair = self.form == "sparse" and len(self.classes) == 2
        slopes, equation = self._in_own_units(-1 if self.form == "last-class" else 0 if is_pair else None)
        for column, (source, code) in enumerate(zip(self.encoding.sources, self.encoding.codes, strict=True)):
            attribute = self.schema[int(source)]
            label = None if code == NUMBER else attribute.labels[code]
            if self.form == "last-class" or slopes[column].any():
                equation.terms.append(Term(attribute.name, label, None, slopes[column], 1.0, column))
        return equation

    @property
    @cached_wording
    def _equation(self) -> Equation:
        """The log of each class's odds against a reference class, in the attributes' own units.

        The fit gives every label a weight, of which only the differences mean anything. So each attribute's first
        label that training had becomes its reference, and its weight goes into the intercepts. A rare one would blur
        every ratio, so it gives way to the commonest.
        """
        slopes, (terms, intercepts, classes, reference) = self._in_own_units(-1 if self.form == "last-class" else 0)
        encoding = self.encoding
        for source, span in encoding.spans.items():
            attribute, codes = self.schema[source], encoding.codes[span]
            if codes[0] == NUMBER:
                at = span.start
                terms.append(Term(attribute.name, None, None, slopes[at], self._deviations[at], at))
                continue
            labels = [attribute.labels[code] for code in codes]
            weights, shares = list(slopes[span]), self.column_means[span].tolist()
            columns: list[int | None] = list(range(span.start, span.stop))
            if len(codes) < len(attribute.labels):
                # The first of two labels has no column, and nor have the rarest of very many.
                place = 0 if len(attribute.labels) == 2 else len(codes)
                labels.insert(place, tr("(other labels)") if place else attribute.labels[0])
                weights.insert(place, np.zeros(len(intercepts)))
                shares.insert(place, round(1 - sum(shares), 12))
                columns.insert(place, None)
            first = int(np.argmax(np.greater(shares, 0)))
            if attribute.kind is Kind.NOMINAL and len(labels) > 2 and shares[first] < _RARE * max(shares[: len(codes)]):
                first = int(np.argmax(shares[: len(codes)]))
            intercepts = intercepts + weights[first]
            terms += [
                Term(
                    attribute.name,
                    label,
                    labels[first],
                    weights[place] - weights[first],
                    float(shares[place] > 0),
                    columns[place],
                )
                for place, label in enumerate(labels)
                if place != first
            ]
        return Equation(terms, intercepts, classes, reference)

    def _tables(self) -> tuple[TableView, ...]:
        if self.form == "symmetric":
            return (self._table("coefficients", tr("Coefficients")),)
        return self._fitted_table(), self._table("odds-ratios", tr("Odds ratios against reference labels"))

    def _fitted_table(self) -> TableView:
        terms, intercepts, labels, reference = self._fitted_equation
        coefficients = np.array([*(term.coefficients for term in terms), intercepts]).T
        columns = [Column(tr("Term"), [*(term.name for term in terms), tr("(intercept)")])]
        for label, own in zip(labels, coefficients, strict=True):
            columns.append(Column(tr("Coefficient for {label}", label=label), own, ".4f"))
        if reference is None:
            caption = tr(
                "A class's score is its intercept plus the sum of coefficient × value. Its probability is in "
                "proportion to exp(score). Terms that play no part are left out."
            )
        else:
            for label, own in zip(labels, coefficients, strict=True):
                odds = np.append(odds_of(own[:-1]), np.nan)
                texts = [*(f"{ratio:.4f}" if ratio < _LONG_RATIO else f"{ratio:.6g}" for ratio in odds[:-1]), ""]
                columns.append(Column(tr("Odds ratio for {label}", label=label), odds, describe=texts.__getitem__))
            caption = tr(
                "With a class's coefficients, the intercept plus the sum of coefficient × value is the log of its odds "
                "against “{reference}”. An odds ratio is exp(coefficient). Where every label of an attribute has a "
                "line, divide one label's odds ratio by another's to compare the two.",
                reference=reference,
            )
        return TableView(key="coefficients", title=tr("Coefficients"), caption=caption, columns=tuple(columns))

    def _table(self, key: str, title: str) -> TableView:
        terms, intercepts, labels, reference = self._equation
        coefficients = np.array([*(term.coefficients for term in terms), intercepts])
        ratios = np.array([*(term.odds_ratios for term in terms), np.full(len(labels), np.nan)])
        against = [tr("1 less") if term.reference is None else term.reference for term in terms]
        columns = [
            Column(tr("Term"), [*(term.name for term in terms), tr("(intercept)")]),
            Column(tr("Against"), [*against, ""], is_text=True),
        ]
        for label, own, odds in zip(labels, coefficients.T, ratios.T, strict=True):
            texts = [*map(_ratio_text, odds[:-1]), ""]
            columns.append(Column(label if len(labels) > 1 else tr("Coefficient for {label}", label=label), own))
            columns.append(Column(tr("Odds ratio for {label}", label=label), odds, describe=texts.__getitem__))
        caption = tr(
            "With a class's coefficients, the intercept plus the sum of coefficient × value is the log of its odds "
            "against “{reference}”. An odds ratio multiplies those odds: for a label against its reference label, and "
            "for a number against 1 less, all else being equal.",
            reference=reference,
        )
        return TableView(key=key, title=title, caption=caption, columns=tuple(columns))

    def _chart(self, place: int) -> View:
        all_terms, _, labels, reference = self._equation
        seen = [term for term in all_terms if term.step]
        terms = sorted(seen, key=lambda term: -abs(term.coefficients[place] * term.step))[:_MOST_BARS]
        logs = np.array([term.coefficients[place] * term.step for term in terms])
        names = [
            f"× {ratio:.3g}  {term.name}"
            + (f" + {short_number(float(f'{term.step:.3g}'))}" if term.reference is None else "")
            for term, ratio in zip(terms, odds_of(logs), strict=True)
        ]
        references = dict.fromkeys(label_test(t.attribute, t.reference) for t in terms if t.reference is not None)
        caption = sentences(
            tr("Each bar is named with its odds ratio. A number is raised by its standard deviation."),
            tr("Labels are compared with: {references}.", references="; ".join(references)) if references else "",
            showing.shown_part(len(terms), len(seen), tr("The top {shown} of {total} are shown.")),
        )
        title = tr("Odds of “{label}” against “{reference}”", label=labels[place], reference=reference)
        key = f"odds-{place + 1}" if place else "odds"
        return showing.ranked_bars(key, title, tr("Log of the odds ratio"), names, logs, caption)


def _table_text(table: TableView) -> str:
    return f"{showing.table_text(table)}\n\n{textwrap.fill(table.caption, _TEXT_WIDTH)}"


def _ratio_text(ratio: float) -> str:
    return tr("undefined") if np.isnan(ratio) else short_number(ratio)
