"""A fitted SVM, with its text, pictures and working."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.kernel_machines import showing as sums
from galaxy_gui.algorithms.classify.kernel_machines.function import dense
from galaxy_gui.algorithms.classify.kernel_machines.machines import Machines
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Bars, Guide, PlotView, View, Working, WorkingStep
from galaxy_gui.core.wording import elided, sentences

_MOST_PAIRS_DRAWN, _MOST_PAIRS_WRITTEN = 10, 400
_MOST_LINES, _BINS = 20_000, 40


@stored("svm-model")
@dataclass(frozen=True, kw_only=True, eq=False)
class SvmModel(Machines):
    """A machine for each pair of classes, or one for a numeric class."""

    def facts(self) -> dict[str, Any]:
        return {"support_vectors": self.size}

    def text(self) -> str:
        size = tr_n(
            "{n} support vector, with the {kernel} kernel.",
            "{n} support vectors, with the {kernel} kernel.",
            self.size,
            kernel=tr(self.kernel),
        )
        about = [size, self.function.text(), self._scores_text(), sums.scaling_text(self) * (self.kernel == "linear")]
        parts, lines = list[str](), 0
        while len(parts) < min(len(self.intercepts), _MOST_PAIRS_WRITTEN) and lines < _MOST_LINES:
            parts.append(self._pair_text(len(parts)))
            lines += parts[-1].count("\n")
        more = self._left_out(len(parts))
        return "\n\n".join(filter(None, [tr("Support vector machine"), "\n".join(filter(None, about)), *parts, more]))

    def _scores_text(self) -> str:
        if not len(self.classes):
            return sums.unscaling_text(self, self.mean, self.scale)
        if self.curves is not None:
            return tr("Its probabilities come from a logistic curve on each pair's margin.")
        if self.counts_votes:
            return tr("Its probabilities are the classes' shares of the pairs' votes.")
        return tr("Its probabilities come from the margins. They rank rows, but are not calibrated.")

    def _left_out(self, shown: int) -> str:
        return showing.shown_part(shown, len(self.intercepts), tr("{shown} of the {total} pairs of classes are shown."))

    def _labels(self, pair: int) -> dict[str, str]:
        first, second = (self.schema.target.labels[self.classes[side[pair]]] for side in self.pairs)
        return {"first": first, "second": second}

    def _heading(self, pair: int) -> str:
        return tr("{first} against {second}", **self._labels(pair)) if len(self.classes) else tr("The sum")

    def _sign_text(self, pair: int) -> str:
        if not len(self.classes):
            return ""
        return tr("Above 0, “{second}” wins.", second=self._labels(pair)["second"])

    def _pair_text(self, pair: int) -> str:
        coefficients, intercept = self.pair_coefficients(pair), self.pair_intercepts[pair]
        used = np.flatnonzero(coefficients)
        lines = [self._heading(pair), self._sign_text(pair)]
        if self.kernel == "linear":
            lines.append(sums.sum_text(self.encoding.names(self.schema), self.pair_weights(pair), intercept))
        else:
            shown = used[: showing.MOST_LINES]
            cells = dense(self.matrix[shown]).tolist()
            names = (elided(" ", map(short_number, row), showing.MOST_TERMS, len(row)) for row in cells)
            lines.append(sums.sum_text([f"K(<{name}>, x)" for name in names], coefficients[shown], intercept))
            lines.append(showing.shown_part(len(shown), len(used), tr("{shown} of the {total} terms are shown.")))
        lines.append(tr("Number of support vectors: {count}", count=len(used)))
        if self.curves is not None:
            slope, shift, _ = self.curves[pair]
            curve = f"{slope:.4f} × {tr('sum')} {shift:+.4f}"
            lines.append(tr("Log-odds of “{label}”: {curve}", label=self._labels(pair)["second"], curve=curve))
        return "\n".join(filter(None, lines))

    def views(self, data: Dataset) -> tuple[View, ...]:
        pairs, views = range(min(len(self.intercepts), _MOST_PAIRS_DRAWN)), list[View]()
        if self.kernel == "linear":
            for pair in pairs:
                title = tr("Weights: {pair}", pair=self._heading(pair)) if len(self.classes) else tr("Weights")
                caption = sentences(self._sign_text(pair), self._left_out(len(pairs)))
                key = f"weights-{pair + 1}" if pair else "weights"
                views.append(sums.weight_bars(self, key, title, self.pair_weights(pair), caption))
        if not len(self.classes):
            return *views, sums.fit_chart(self, data)
        rows = data.take(some_rows(len(data), sums.MOST_POINTS))
        margins = self._by_strips(
            self.rows_of(rows), lambda strip: self._strip_margins(strip)[:, pairs], self._strip_cells
        )
        part = showing.shown_part(len(rows), len(data), tr("{shown} of the {total} rows are drawn."))
        caption = sentences(part, self._left_out(len(pairs)))
        return *views, *(self._margin_chart(pair, margins[:, pair], rows, caption) for pair in pairs)

    def _margin_chart(self, pair: int, margins: Floats, rows: Dataset, caption: str) -> PlotView:
        codes = [int(self.classes[side[pair]]) for side in self.pairs]
        sides = [margins[(rows.target == code) & np.isfinite(margins)] for code in codes]
        edges = np.histogram_bin_edges(np.concatenate([*sides, [-1.5, 1.5]]), _BINS)
        bars = Bars(
            centres=(edges[1:] + edges[:-1]) / 2,
            heights=np.array([np.histogram(side, edges)[0] for side in sides], np.float64),
            width=float(edges[1] - edges[0]),
            names=tuple(self._labels(pair).values()),
            colours=tuple(codes),
        )
        about = tr("The margin runs from −1 to 1. Rows on it, inside it or on the wrong side are the support vectors.")
        return PlotView(
            key=f"margins-{pair + 1}" if pair else "margins",
            title=tr("Margin: {pair}", pair=self._heading(pair)),
            caption=sentences(self._sign_text(pair), about, caption),
            x=Axis(tr("The sum")),
            y=Axis(tr("Rows")),
            layers=(bars, Guide(x=-1), Guide(x=1)),
        )

    def explain_row(self, row: Dataset) -> Working:
        cells, scores = self.rows_of(row), self.scores(row)
        margins, answer = self.pair_margins(cells), self.decide(scores)[0]
        pairs = np.arange(len(self.intercepts))
        if len(pairs) > _MOST_PAIRS_DRAWN:
            pairs = pairs[(self.classes[np.array(self.pairs)] == answer).any(axis=0)][:_MOST_PAIRS_DRAWN]
        steps = [self._sum_step(pair, cells) for pair in pairs.tolist()]
        if len(self.classes):
            labels = [self.schema.target.labels[code] for code in self.classes]
            lines = (
                tr(
                    "{label}: pairs won {wins}, probability {share}",
                    label=label,
                    wins=int(wins),
                    share=short_number(share),
                )
                for label, wins, share in zip(labels, self.wins(margins)[0], scores[0, self.classes], strict=True)
            )
            text = sentences(self._left_out(len(pairs)), self._scores_text())
            steps.append(showing.answer_step(self.schema.target, answer, text, showing.bounded(lines, len(labels))))
        else:
            steps.append(sums.unscaled_answer(self, self.mean, self.scale, margins[0, 0], answer))
        return sums.row_working(steps, scores)

    def _sum_step(self, pair: int, cells: Any) -> WorkingStep:
        heading, intercept = self._heading(pair), self.pair_intercepts[pair]
        if self.kernel == "linear":
            step = sums.attribute_sum(self, heading, dense(cells)[0], self.pair_weights(pair), intercept)
        else:
            step = sums.vector_sum(self, heading, self.kernel_values(cells)[0], self.pair_coefficients(pair), intercept)
        return replace(step, text=sentences(step.text, self._sign_text(pair)))
