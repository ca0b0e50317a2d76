"""A fitted decision table: its answers, text and working."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.trees.wording import all_of
from galaxy_gui.algorithms.statistics.cuts import interval_codes
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Selection, TableView, View, Working, WorkingStep
from galaxy_gui.core.wording import label_test, sentences

_MOST_TEXT_ENTRIES = 1000
_BLOCK_CELLS = 1 << 22


def table_codes(data: Dataset, attributes: Rows, cuts: Floats) -> Codes:
    """Each row's label or interval, indexed [attribute, row]. Missing is one more value, -1."""
    codes, coded = np.empty((len(attributes), len(data)), np.int32), data.schema.coded[attributes]
    for some in data.batches(attributes):
        jobs.checkpoint()
        block = data.block(attributes[some])
        codes[some] = block if coded[some[0]] else interval_codes(block, cuts[some])
    return codes


@stored("decision-table-search")
@dataclass(frozen=True, kw_only=True, eq=False)
class Search:
    """The subsets of attributes that were the best so far, with their merits."""

    measure: str
    evaluated: int
    subsets: tuple[Rows, ...]
    merits: Floats


@stored("decision-table")
@dataclass(frozen=True, kw_only=True, eq=False)
class DecisionTableModel(Model):
    """An entry is a column of `keys`, with the `weights` of its rows and their `totals`: by class, or of the class.

    Class counts start from 1, but from 0 for an entry's `skipped` class. `overall` answers where no entry matches.
    """

    attributes: Rows
    cuts: Floats
    keys: Codes
    weights: Floats
    totals: Floats
    skipped: Codes | None
    overall: Floats
    by_nearest: bool
    search: Search

    def __post_init__(self) -> None:
        width, count = len(self.schema.target.labels) or 1, len(self.weights)
        shapes = (self.keys.shape, self.totals.shape, self.overall.shape, self.cuts.shape[:-1])
        fits = shapes == ((len(self.attributes), count), (count, width), (width,), self.attributes.shape)
        if not (fits and count and np.isin(self.attributes, self.schema.inputs).all()):
            raise ValueError("a table that does not fit the attributes")

    def scores(self, data: Dataset) -> Floats:
        codes = table_codes(data, self.attributes, self.cuts)
        entries = self._entries(codes)
        scores = np.vstack([self._answers, self.overall])[entries]
        unmatched = np.flatnonzero((entries < 0) & self.by_nearest)
        for some in blocks(len(unmatched), max(_BLOCK_CELLS // max(self.keys.size, 1), 1)):
            jobs.checkpoint()
            scores[unmatched[some]] = self._nearest_answers(codes[:, unmatched[some]])
        return scores if self.schema.has_classes else scores[:, 0]

    def _entries(self, codes: Codes) -> Rows:
        """Each row's entry, or -1."""
        keys, wanted = _as_bytes(self.keys), _as_bytes(codes)
        order = keys.argsort()
        entries = order[keys.searchsorted(wanted, sorter=order).clip(max=len(keys) - 1)]
        return np.where(keys[entries] == wanted, entries, -1)

    def _nearest_answers(self, codes: Codes) -> Floats:
        """As k-NN with one neighbour gives them: all rows that agree in the most values vote."""
        own = codes[:, :, np.newaxis]
        agreed = ((own == self.keys[:, np.newaxis]) & (own >= 0)).sum(axis=0)
        is_nearest = agreed == agreed.max(axis=1, keepdims=True)
        if not self.schema.has_classes:
            return np.asarray(is_nearest @ self.totals / (is_nearest @ self.weights)[:, np.newaxis])
        votes = is_nearest @ self.totals + 1 / self.weights.sum()
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    @cached_property
    def _counts(self) -> Floats:
        counts = self.totals + 1
        if self.skipped is not None:
            counts[np.arange(len(counts)), self.skipped] -= 1
        return counts

    @cached_property
    def _answers(self) -> Floats:
        if self.schema.has_classes:
            return np.asarray(self._counts / self._counts.sum(axis=1, keepdims=True))
        return self.totals / self.weights[:, np.newaxis]

    def needs(self) -> frozenset[str]:
        return frozenset(self._names(self.attributes))

    def facts(self) -> dict[str, Any]:
        return {
            "rules": len(self.weights),
            "attributes": self._names(self.attributes),
            "merit": float(self.search.merits[-1]),
            "subsets_evaluated": self.search.evaluated,
        }

    def text(self) -> str:
        numbers = ",".join(str(index + 1) for index in (*self.attributes, self.schema.index(self.schema.target.name)))
        figures = tr(
            "Number of training rows: {rows}\nNumber of rules: {rules}\nSubsets evaluated: {evaluated}\n"
            "Merit of the best subset ({measure}, leave-one-out): {merit}\nFeature set, with the class: {numbers}",
            rows=short_number(self.weights.sum()),
            rules=len(self.weights),
            evaluated=self.search.evaluated,
            measure=self._measure,
            merit=short_number(self.search.merits[-1], 3),
            numbers=numbers,
        )
        shown = self._order[:_MOST_TEXT_ENTRIES]
        rest = showing.shown_part(len(shown), len(self.weights), tr("The first {shown} of {total} rules are shown."))
        table = showing.table_text(TableView(key="rules", title="", columns=self._columns(shown)))
        return "\n\n".join([tr("Decision table"), figures, table, sentences(rest, self._fallback)])

    def views(self, data: Dataset) -> tuple[View, ...]:
        def select(place: int) -> Selection:
            entry, entries = self._order[place], self._entries(table_codes(data, self.attributes, self.cuts))
            return Selection(self._entry_text(self.keys[:, entry]), data.row_ids[entries == entry])

        columns = self._columns(self._order)
        return (
            TableView(key="rules", title=tr("Decision table"), caption=self._fallback, columns=columns, select=select),
        )

    def explain(self, data: Dataset) -> Working:
        search = self.search
        names = [", ".join(self._names(subset)) or tr("no attributes") for subset in search.subsets]
        columns = (Column(tr("Attributes"), names, wraps=True), Column(self._measure, search.merits))
        view = TableView(key="subsets", title=tr("The best so far"), columns=columns, emphasised=(len(names) - 1,))
        text = tr(
            "Numbers are cut into intervals. A set of attributes is judged by leave-one-out: each row is predicted "
            "from the other rows of its entry. The search keeps changing one attribute of the best set that it has "
            "not yet changed. Sets judged: {evaluated}.",
            evaluated=search.evaluated,
        )
        steps = (WorkingStep(tr("Choosing the attributes"), text, views=(view,)),)
        return Working(key="working", title=tr("How the table was found"), steps=steps, answer=(search.merits[-1],))

    def explain_row(self, row: Dataset) -> Working:
        codes, scores, target = table_codes(row, self.attributes, self.cuts), self.scores(row), self.schema.target
        entry = self._entries(codes)[0]
        formulas: tuple[str, ...] = ()
        if entry < 0:
            text = self._fallback
        elif target.is_categorical:
            text = sentences(
                tr("Each class's count in this entry starts from 1."),
                "" if self.skipped is None else tr("As in WEKA, the entry's first row is not counted."),
            )
            formulas = showing.share_formulas(target.labels, self._counts[entry], scores[0])
        else:
            text = tr("The mean of the training rows in this entry.")
            formulas = (" / ".join(map(short_number, (self.totals[entry, 0], self.weights[entry]))),)
        steps = (
            WorkingStep(tr("The row's entry"), formulas=(self._entry_text(codes[:, 0]),)),
            showing.answer_step(target, self.decide(scores)[0], text, formulas),
        )
        return Working(key="row", title=tr("How the table answers"), steps=steps, answer=tuple(scores[:1].ravel()))

    @cached_property
    def _order(self) -> Rows:
        return np.lexsort([np.arange(len(self.weights)), *self.keys[::-1].astype(np.uint32)])

    @property
    def _measure(self) -> str:
        return tr("Accuracy in percent") if self.search.measure == "accuracy" else self.search.measure.upper()

    @property
    def _fallback(self) -> str:
        if self.by_nearest:
            return tr("A row with no entry gets the answer of the entries that are most like it.")
        return tr(
            "A row with no entry gets the answer of all training rows: {answer}.", answer=self._text(self.overall)
        )

    def _text(self, scores: Floats) -> str:
        return self.schema.target.labels[scores.argmax()] if self.schema.has_classes else short_number(scores[0])

    def _names(self, attributes: Rows) -> list[str]:
        return [self.schema.names[index] for index in attributes.tolist()]

    def _value(self, line: int, code: int) -> str:
        attribute, cuts = self.schema[int(self.attributes[line])], self.cuts[line]
        if code < 0 or attribute.is_coded:
            return "?" if code < 0 else attribute.labels[code]
        low, high = (
            showing.number_text(attribute, cut) if np.isfinite(cut) else ""
            for cut in np.r_[np.nan, cuts, np.nan][code : code + 2]
        )
        return f"({low}, {high}]" if low and high else f"> {low}" if low else f"<= {high}" if high else "all"

    def _entry_text(self, codes: Codes) -> str:
        names = self._names(self.attributes)
        return all_of([label_test(names[line], self._value(line, code)) for line, code in enumerate(codes.tolist())])

    def _columns(self, entries: Rows) -> list[Column]:
        def of_attribute(line: int, name: str) -> Column:
            codes = self.keys[line, entries]
            return Column(name, codes, describe=lambda place: self._value(line, codes[place]), is_text=True)

        answers, target = self._answers[entries], self.schema.target
        keys: Array = answers.argmax(axis=1) if target.is_categorical else answers[:, 0]
        columns = [
            *(of_attribute(*each) for each in enumerate(self._names(self.attributes))),
            Column(target.name, keys, describe=lambda place: self._text(answers[place])),
            Column(tr("Rows"), self.weights[entries]),
        ]
        if target.is_categorical:
            columns.append(Column(tr("Accuracy"), self.totals[entries, keys] / self.weights[entries], ".1%"))
        return columns


def _as_bytes(codes: Codes) -> Array:
    """Each column as one value, which can be sorted and searched for. A line of zeros keeps it from being empty."""
    rows = np.zeros((codes.shape[1], len(codes) + 1), np.int32)
    rows[:, 1:] = codes.T
    return rows.view(f"V{4 * rows.shape[1]}")[:, 0]
