"""A fitted logistic regression, and its odds ratios."""

import textwrap
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.class_scores import all_scores, scored_classes
from galaxy_gui.algorithms.classify.library.model import MatrixModel
from galaxy_gui.algorithms.encoding import NUMBER
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import cached_wording, tr
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, View
from galaxy_gui.core.wording import label_test, sentences

_MOST_CHARTS = 30
_MOST_BARS = 12
_TEXT_WIDTH = 80
# exp of more would overflow.
_MOST_LOG_ODDS = 700


class Term(NamedTuple):
    """A number, or a label against its attribute's `reference`, with a coefficient for each class but the first.

    `step` is a typical change in it: a number's deviation, or 1. It is 0 for a label that no training row had.
    """

    attribute: str
    label: str | None
    reference: str | None
    coefficients: Floats
    step: float

    @property
    def name(self) -> str:
        return self.attribute if self.label is None else label_test(self.attribute, self.label)

    @property
    def odds_ratios(self) -> Floats:
        return _odds(self.coefficients) if self.step else np.full(len(self.coefficients), np.nan)


@stored("logistic-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class LogisticModel(MatrixModel):
    """`weights` are those of the encoding's standardised columns, indexed [column, scored class]."""

    takes_sparse = True

    weights: Floats
    intercepts: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        count = len(scored_classes(self.classes))
        if not count or (self.weights.shape, self.intercepts.shape) != ((len(self.encoding), count), (count,)):
            raise ValueError("coefficients that do not fit the attributes")

    def _outputs(self, rows: Array) -> Floats:
        return rows @ self.weights + self.intercepts

    def facts(self) -> dict[str, Any]:
        (terms, intercepts), (reference, *labels) = self._equation, self._labels
        ratios = [
            {"class": label, "attribute": term.attribute, "label": term.label, "reference_label": term.reference}
            | {"coefficient": coefficient, "odds_ratio": ratio if term.step else None}
            for term in terms
            for label, coefficient, ratio in zip(
                labels, term.coefficients.tolist(), term.odds_ratios.tolist(), strict=True
            )
        ]
        by_class = dict(zip(labels, intercepts.tolist(), strict=True))
        return {"reference_class": reference, "intercepts": by_class, "odds_ratios": ratios}

    def text(self) -> str:
        table = self._table()
        return "\n\n".join(
            [tr("Logistic regression"), showing.table_text(table), textwrap.fill(table.caption, _TEXT_WIDTH)]
        )

    def views(self, data: Dataset) -> tuple[View, ...]:
        return self._table(), *map(self._chart, range(min(len(self.classes) - 1, _MOST_CHARTS)))

    @property
    def _labels(self) -> list[str]:
        return [self.schema.target.labels[code] for code in self.classes]

    @property
    @cached_wording
    def _equation(self) -> tuple[list[Term], Floats]:
        """The log of each class's odds against the first class, in the attributes' own units: terms and intercepts.

        The fit gives every label a weight, of which only the differences mean anything. So each attribute's first
        label that training had becomes its reference, and its weight goes into the intercepts.
        """
        encoding, terms = self.encoding, []
        scores = all_scores(np.vstack([self.weights, self.intercepts]))
        against_first = scores[:, 1:] - scores[:, :1]
        slopes = against_first[:-1] / encoding.scales[:, np.newaxis]
        intercepts = against_first[-1] - encoding.centres @ slopes
        for source, span in encoding.spans.items():
            attribute, codes = self.schema[source], encoding.codes[span]
            if codes[0] == NUMBER:
                terms.append(Term(attribute.name, None, None, slopes[span.start], encoding.scales[span.start]))
                continue
            labels = [attribute.labels[code] for code in codes]
            weights, shares = list(slopes[span]), encoding.means[span].tolist()
            if len(codes) < len(attribute.labels):
                # The first of two labels has no column, and nor have the rarest of very many.
                place = 0 if len(attribute.labels) == 2 else len(codes)
                labels.insert(place, tr("(other labels)") if place else attribute.labels[0])
                weights.insert(place, np.zeros(len(intercepts)))
                shares.insert(place, round(1 - sum(shares), 12))
            first = int(np.argmax(np.greater(shares, 0)))
            intercepts = intercepts + weights[first]
            terms += [
                Term(attribute.name, label, labels[first], weights[place] - weights[first], float(shares[place] > 0))
                for place, label in enumerate(labels)
                if place != first
            ]
        return terms, intercepts

    def _table(self) -> TableView:
        (terms, intercepts), (reference, *labels) = self._equation, self._labels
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
        return TableView(key="coefficients", title=tr("Coefficients"), caption=caption, columns=tuple(columns))

    def _chart(self, place: int) -> View:
        seen, (reference, *labels) = [term for term in self._equation[0] if term.step], self._labels
        terms = sorted(seen, key=lambda term: -abs(term.coefficients[place] * term.step))[:_MOST_BARS]
        logs = np.array([term.coefficients[place] * term.step for term in terms])
        names = [
            f"× {ratio:.3g}  {term.name}"
            + (f" + {short_number(float(f'{term.step:.3g}'))}" if term.reference is None else "")
            for term, ratio in zip(terms, _odds(logs), strict=True)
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


def _odds(logs: Floats) -> Floats:
    return np.exp(logs.clip(max=_MOST_LOG_ODDS))


def _ratio_text(ratio: float) -> str:
    return tr("undefined") if np.isnan(ratio) else short_number(ratio)
