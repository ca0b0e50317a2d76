"""Intervals of a logistic model's coefficients and odds ratios, as a table, a chart and plain figures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.library.logistic_inference import Inference
from galaxy_gui.algorithms.classify.logit.equation import Equation, odds_of
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import json_number, short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Axis, Column, Guide, Line, PlotView, Points, TableView, View
from galaxy_gui.core.wording import listed, sentences

# 95% of a normal distribution lies within this many deviations.
_REACH = 1.959963984540054
_MOST_LINES = 14


@dataclass(frozen=True, eq=False)
class Intervals:
    equation: Equation
    inference: Inference

    @cached_property
    def _ends(self) -> Floats:
        """The estimates, and the low and high ends, each indexed [term, class]."""
        return self.inference.estimates + np.multiply.outer([0, -_REACH, _REACH], self.inference.errors)

    @cached_property
    def _chances(self) -> Floats:
        from scipy.special import ndtr

        errors = self.inference.errors
        return np.asarray(2 * ndtr(-abs(self.inference.estimates) / np.where(errors > 0, errors, np.nan)))

    def facts(self, term: int, place: int) -> dict[str, Any]:
        """Those of a term, or for -1 of the intercept, in the equation of one class."""
        estimate, *ends = self._ends[:, term, place]
        is_known = not np.isnan(ends[0])
        return {
            "unpenalised_coefficient": json_number(estimate),
            "standard_error": json_number(self.inference.errors[term, place]),
            "p": json_number(self._chances[term, place]),
            "coefficient_interval": list(map(float, ends)) if is_known else None,
            "odds_ratio_interval": odds_of(np.array(ends)).tolist() if is_known else None,
        }

    def _caption(self) -> str:
        terms, is_unsettled = self.equation.terms, np.isnan(self.inference.estimates.sum(axis=1))
        names = list(
            dict.fromkeys(term.attribute for term, own in zip(terms, is_unsettled, strict=False) if own and term.step)
        )
        return sentences(
            tr(
                "A ridge would make intervals invalid, so these are Wald intervals of a fit without one. "
                "Its figures may differ from the model's."
            ),
            tr("They allow for the rows of a group being alike.") if self.inference.is_grouped else "",
            tr("A row's weight counts as so many rows.") if self.inference.is_weighted else "",
            tr(
                "Terms that repeat others, or that tell the classes apart without error, have none: {names}.",
                names=listed(names),
            )
            if names
            else "",
        )

    def table(self) -> TableView:
        terms, _, labels, reference = self.equation
        logs = self._ends.transpose(0, 2, 1).reshape(3, -1)
        odds, size = odds_of(logs), len(terms) + 1
        low, high = tr("95% from"), tr("95% to")

        def ratios(heading: str, values: Floats) -> Column:
            plain = Column(heading, np.where(np.arange(len(values)) % size < len(terms), values, np.nan))
            return Column(heading, plain.values, describe=lambda at: plain.text(at) if at % size < len(terms) else "")

        columns = (
            Column(tr("Term"), [*(term.name for term in terms), tr("(intercept)")] * len(labels), is_text=True),
            Column(
                tr("Against"),
                [*(tr("1 less") if term.reference is None else term.reference for term in terms), ""] * len(labels),
                is_text=True,
            ),
            *([Column(tr("Class"), np.repeat(labels, size).tolist(), is_text=True)] if len(labels) > 1 else []),
            *map(ratios, (tr("Odds ratio"), low, high), odds),
            Column(
                "p",
                self._chances.T.ravel(),
                ".2g",
                tr("The chance of so large an estimate if the true coefficient is 0."),
            ),
            Column(tr("Coefficient"), logs[0]),
            Column(tr("Standard error"), self.inference.errors.T.ravel()),
            Column(tr("Coefficient from"), logs[1]),
            Column(tr("Coefficient to"), logs[2]),
        )
        subject = tr("Odds of “{label}” against “{reference}”", label=" | ".join(labels), reference=reference)
        return TableView(
            key="intervals", title=tr("Intervals: {subject}", subject=subject), caption=self._caption(), columns=columns
        )

    def chart(self) -> View:
        """Of the first class. Numbers are raised by a deviation, so that they can stand beside labels."""
        terms, _, labels, reference = self.equation
        logs = self._ends[:, :-1, 0] * [term.step for term in terms]
        known = np.flatnonzero(np.isfinite(logs[1]))
        shown = known[np.argsort(self._chances[known, 0], kind="stable")[:_MOST_LINES]]
        shown = shown[np.argsort(-logs[0, shown], kind="stable")]
        (middles, lows, highs), places = odds_of(logs[:, shown]), np.arange(len(shown), dtype=float)
        names = [
            term.name + (f" + {short_number(float(f'{term.step:.3g}'))}" if term.reference is None else "")
            for term in map(terms.__getitem__, shown)
        ]
        cut = showing.shown_part(len(shown), len(known), tr("The clearest {shown} of {total} terms are shown."))
        lines = Line(x=np.column_stack([lows, highs, places * np.nan]).ravel(), y=places.repeat(3), colour=0)
        return PlotView(
            key="odds-intervals",
            title=tr("Odds ratios with 95% intervals"),
            caption=sentences(
                cut, tr("From a fit without a ridge. The table of intervals has each label's reference.")
            ),
            x=Axis(
                tr("Odds of “{label}” against “{reference}”", label=labels[0], reference=reference), logarithmic=True
            ),
            y=Axis("", labels=tuple(names), inverted=True),
            layers=(Guide(x=1), lines, Points(x=middles, y=places, colour=0)),
        )
