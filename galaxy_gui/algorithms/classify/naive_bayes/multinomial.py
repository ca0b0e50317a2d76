"""Naive Bayes for counts of words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.naive_bayes import working
from galaxy_gui.algorithms.classify.naive_bayes.estimates import LabelCounts
from galaxy_gui.algorithms.statistics.moments import out_of_range
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.data.sparse import matrix_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import column_blocks
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Axis, Bars, Column, PlotGrid, PlotView, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import aligned, sentences

_MOST_CLASSES, _MOST_BARS, _MOST_TEXT_CELLS = 20, 15, 50_000
# A count past this would overflow a row's sum.
_LARGEST_COUNT = 1e200


@dataclass(frozen=True, kw_only=True)
class MultinomialBayes(Learner):
    name = "multinomial-bayes"
    title = mark("Multinomial naive Bayes")
    summary = mark(
        "For counts of words: each time that a word occurs, it is evidence for the classes that use it most."
    )
    keywords = ("Bayes", "text", "documents", "bag of words", "spam", "MultinomialNB")
    weka = (WekaName("weka.classifiers.bayes.NaiveBayesMultinomial"),)
    paper = (
        "Andrew McCallum and Kamal Nigam (1998). A Comparison of Event Models for Naive Bayes Text Classification. "
        "AAAI-98 Workshop on Learning for Text Categorization."
    )
    group = LearnerGroup.BAYES
    capabilities = Capabilities(categorical_inputs=False, negative_inputs=False, needs_inputs=True)

    laplace: Annotated[
        float,
        Option(
            mark("Laplace smoothing"),
            mark("Added to the count of every word in every class, and to the class counts."),
            minimum=1e-12,
            maximum=1e12,
        ),
    ] = 1.0

    def check(self, data: Dataset) -> None:
        if data.schema.has_only_text:
            message = tr("{title} needs counts of words, and the data has free text.", title=tr(self.title))
            raise DataError(message, Fix(tr("Count the words"), "word-counts words=5000"))
        super().check(data)

    def _fit(self, data: Dataset) -> Model:
        from scipy.sparse import csr_array

        shape = len(data.schema.inputs), len(data.schema.target.labels)
        memory.require(8 * shape[0] * shape[1])
        counts = np.zeros(shape)
        membership = csr_array((data.weights, (data.target, np.arange(len(data)))), (shape[1], len(data)))
        for places, matrix in _count_matrices(data):
            sums = membership @ matrix
            counts[places] = (sums if isinstance(sums, np.ndarray) else sums.toarray()).T
        if counts.max() >= _LARGEST_COUNT:
            raise out_of_range(data.schema.names[data.schema.inputs[counts.max(axis=1).argmax()]])
        classes = LabelCounts(class_weights(data)[:, np.newaxis], self.laplace)
        return MultinomialModel(schema=data.schema, classes=classes, words=LabelCounts(counts, self.laplace))


def _count_matrices(data: Dataset) -> Iterator[tuple[Rows, Any]]:
    """Places among the inputs, with their counts by [row, input]. Sparse columns stay so. A missing count is 0."""
    inputs, fold = data.schema.numeric_inputs, FoldCache.of(data)
    listed, matrix = fold.get(_sparse_counts)
    if len(listed):
        jobs.checkpoint()
        yield listed, matrix[fold.rows]
    for places in column_blocks(np.delete(np.arange(len(inputs)), listed), len(data)):
        jobs.checkpoint()
        yield places, _as_counts(data.block(inputs[places])).T


def _sparse_counts(data: Dataset) -> tuple[Rows, Any]:
    """Those of the sparse inputs as one matrix, from which a fold takes its rows at once."""
    inputs = data.schema.numeric_inputs
    listed = np.flatnonzero(data.is_sparse[inputs])
    listed = listed[np.array([column.fill == 0 for column in data.sparse_columns(inputs[listed])], bool)]
    if not len(listed):
        return listed, None
    matrix = matrix_of(data.sparse_columns(inputs[listed])).tocsr()
    matrix.data = _as_counts(matrix.data)
    return listed, matrix


def _as_counts(values: Floats) -> Floats:
    return np.where(np.isnan(values), 0, values.clip(-_LARGEST_COUNT, _LARGEST_COUNT))


@stored("multinomial-bayes")
@dataclass(frozen=True, kw_only=True, eq=False)
class MultinomialModel(Model):
    """`classes` counts the rows of each class, and `words` how often each input occurs in each."""

    classes: LabelCounts
    words: LabelCounts

    def __post_init__(self) -> None:
        shape = len(self.schema.numeric_inputs), len(self.schema.target.labels)
        if not self.classes.fits(self.schema.target, 1) or self.words.counts.shape != shape:
            raise ValueError("counts that do not fit the attributes")

    @cached_property
    def _logs(self) -> Floats:
        return np.log(self.words.probabilities)

    @cached_property
    def _names(self) -> list[str]:
        return [self.schema.names[index] for index in self.schema.numeric_inputs]

    @cached_property
    def _bare_words(self) -> list[str]:
        """The names without the “text:” that they all start with if they come from one text."""
        prefix = self._names[0].partition(":")[0] + ":"
        is_shared = all(name.startswith(prefix) for name in self._names)
        return [name.removeprefix(prefix) for name in self._names] if is_shared else self._names

    def _sums(self, data: Dataset) -> Floats:
        """The logarithm of each class's prior times its words' probabilities, by [row, class]."""
        sums = np.tile(np.log(self.classes.probabilities.T), (len(data), 1))
        for places, matrix in _count_matrices(data):
            sums += matrix @ self._logs[places]
        return sums

    def scores(self, data: Dataset) -> Floats:
        sums = self._sums(data)
        odds = np.exp(sums - sums.max(axis=1, keepdims=True))
        shares: Floats = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def text(self) -> str:
        labels = self.schema.target.labels
        rows = [["", *labels], [tr("Prior"), *map(short_number, self.classes.probabilities[:, 0])]]
        shown = self.words.probabilities[: max(_MOST_TEXT_CELLS // len(labels), 1)]
        rows += [[name, *map(short_number, line)] for name, line in zip(self._names, shown, strict=False)]
        rest = tr("The rest of the model is in its table.") if len(shown) < len(self._names) else ""
        remark = sentences(tr("The probability of each word within each class."), rest)
        return "\n\n".join([tr(MultinomialBayes.title), remark, aligned(rows)])

    def views(self, data: Dataset) -> tuple[View, ...]:
        labels = self.schema.target.labels
        table = TableView(
            key="probabilities",
            title=tr("Probabilities in each class"),
            caption=tr("The probability of each word within each class."),
            columns=(Column(tr("Word"), self._names), *map(Column, labels, self.words.probabilities.T)),
        )
        seen = np.flatnonzero(self.classes.counts[:, 0])
        caption = sentences(
            tr("How many times as likely a word is in the class as in the other classes together."),
            showing.shown_part(_MOST_CLASSES, len(seen), tr("The first {shown} of {total} classes are shown.")),
        )
        plots = tuple(map(self._telling_words, seen[:_MOST_CLASSES].tolist()))
        return PlotGrid(
            key="words", title=tr("The words that speak most for each class"), caption=caption, plots=plots
        ), table

    def _telling_words(self, code: int) -> PlotView:
        counts = self.words.counts
        others = LabelCounts(np.delete(counts, code, axis=1).sum(axis=1, keepdims=True), self.words.laplace)
        ratios = self.words.probabilities[:, code] / others.probabilities[:, 0]
        best = np.argsort(-ratios, kind="stable")[:_MOST_BARS]
        best = best[: max(np.count_nonzero(ratios > 1), 1)]
        bars = Bars(
            centres=np.arange(len(best), dtype=float),
            heights=ratios[best][np.newaxis],
            horizontal=True,
            colours=(code,),
        )
        words = Axis("", labels=tuple(self._bare_words[place] for place in best), inverted=True)
        title = self.schema.target.labels[code]
        return PlotView(key="words", title=title, x=Axis(tr("Times as likely")), y=words, layers=(bars,))

    def explain_row(self, row: Dataset) -> Working:
        row, labels = row.take([0]), self.schema.target.labels
        counts = _as_counts(row.block(self.schema.numeric_inputs)[:, 0])
        sums, scores = self._sums(row)[0], self.scores(row)[0]
        codes, present = working.likeliest(scores), np.flatnonzero(counts)
        sway = abs(counts[present]) * np.ptp(self._logs[present][:, codes], axis=1)
        present = present[np.argsort(-sway, kind="stable")]
        shown = present[: showing.MOST_LINES]
        columns = (
            Column(tr("Word"), [self._names[place] for place in shown]),
            Column(tr("Count"), counts[shown]),
            *(Column(labels[code], [working.quotient(self.words, place, code) for place in shown]) for code in codes),
        )
        text = sentences(
            tr("Each word's share of all the words in each class. Those that sway the answer most come first."),
            showing.shown_part(len(shown), len(present), tr("The top {shown} of {total} are shown.")),
        )
        words = WorkingStep(tr("The row's words"), text, views=(TableView(key="words", title="", columns=columns),))
        if not len(present):
            words = WorkingStep(words.heading, tr("The row has none of the model's words, so the priors decide."))

        def sum_line(code: int) -> str:
            terms = [
                f"{short_number(counts[at])} × ln {short_number(self.words.probabilities[at, code])}" for at in present
            ]
            prior = f"ln {short_number(self.classes.probabilities[code, 0])}"
            return f"{labels[code]}: {showing.chain([prior, *terms])} = {short_number(sums[code])}"

        text = tr(
            "The prior is multiplied by a word's probability each time that it occurs. Logarithms make this a sum."
        )
        adding = WorkingStep(tr("A sum for each class"), text, tuple(map(sum_line, codes)))
        powers = [f"exp({short_number(value)})" for value in sums]
        formulas = tuple(
            f"P({labels[code]}) = {powers[code]} / ({showing.chain(powers)}) = {short_number(scores[code])}"
            for code in codes
        )
        answer = showing.answer_step(self.schema.target, float(scores.argmax()), formulas=formulas)
        return Working(
            key="row", title=tr("How naive Bayes answers"), steps=(words, adding, answer), answer=tuple(scores)
        )
