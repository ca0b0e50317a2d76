"""The tests that competed at one node, with the kernels' own figures written out as formulas."""

import math
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.trees.builder import Builder
from galaxy_gui.algorithms.classify.trees.induction import Induction
from galaxy_gui.algorithms.classify.trees.kernels.choosing import AVERAGE_SLACK, cut_rank
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, TOLERANCE
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, TableView, WorkingStep
from galaxy_gui.core.wording import elided

_MOST_CANDIDATES = 100
_MOST_BRANCHES = 30
_MOST_TERMS = 12


@dataclass(frozen=True)
class Candidate:
    """One column's best test. `gain` is after any correction; `plain_gain` before it."""

    column: int
    attribute: int
    threshold: float
    valid: bool
    cuts: int
    least: float
    plain_gain: float
    gain: float
    split: float
    # The one that a binary test sets against the rest.
    label: int

    @property
    def ratio(self) -> float:
        return self.gain / self.split if self.valid and self.split > 0 else math.nan


class SplitWorking:
    """Grows one node again, from the rows at these positions of the training set."""

    def __init__(self, induction: Induction, wording: Wording, positions: Rows, weights: Floats) -> None:
        self.recipe, self.wording, self.schema = induction.recipe, wording, wording.schema
        self.data, self.weights = induction.data.take(positions), weights
        rows = induction.training.rows[positions]
        self.builder = Builder(self.schema, induction.training, self.recipe.criteria, rows, weights)
        self.builder.grow(root_only=True)
        self.counts, self.average = self.builder.buffers.counts[0], float(self.builder.state["average"])
        self.winner = int(self.builder.nodes["column"][0])
        self.tests = [self._test(column) for column in self._best_columns()]

    @property
    def answer(self) -> tuple[float, ...]:
        """The entropy; then the winner's gain, split information and gain ratio."""
        won = [
            figure
            for test in self.tests
            if test.column == self.winner
            for figure in (test.gain, test.split, test.ratio)
        ]
        return (entropy(self.counts), *won)

    def steps(self, place: str, detailed: int) -> list[WorkingStep]:
        """`place` names the node. The best `detailed` tests get their formulas."""
        held = np.flatnonzero(self.counts)
        labels = self.schema.target.labels
        classes = [f"{short_number(self.counts[label])} {labels[label]}" for label in held[:_MOST_TERMS]]
        text = tr(
            "Rows here: {rows} ({classes}).",
            rows=short_number(self.counts.sum()),
            classes=elided(", ", classes, _MOST_TERMS, len(held)),
        )
        opening = WorkingStep(place, text, (f"{tr('Entropy')} = {_entropy_formula(self.counts)}",))
        if not self.tests:
            return [opening, WorkingStep(tr("Why this is a leaf"), self._why_settled())]
        best = sorted((test for test in self.tests[:detailed] if test.valid or test.cuts), key=lambda test: test.column)
        return [opening, *(self.test_step(test) for test in best), self._choice_step()]

    def _best_columns(self) -> list[int]:
        candidates = self.builder.scratch.candidates
        if not candidates["least"].any():
            return []
        merits = candidates["gain"] / np.maximum(candidates["split"], TOLERANCE) ** self.recipe.by_ratio
        order = np.lexsort((-merits.round(9), ~candidates["valid"], np.arange(len(merits)) != self.winner))
        return [int(column) for column in order[:_MOST_CANDIDATES]]

    def _test(self, column: int) -> Candidate:
        table, candidate = self.builder.table, self.builder.scratch.candidates[column]
        threshold = math.nan
        if candidate["cuts"] and candidate["plain_gain"]:
            cut = cut_rank(table.values, table.seen, table.columns[column], candidate)
            threshold = table.values[table.columns["offset"][column] + cut]
        least, plain_gain, gain, split = (candidate[name].item() for name in ("least", "plain_gain", "gain", "split"))
        cuts = 0 if math.isnan(threshold) else int(candidate["cuts"])
        valid, attribute = bool(candidate["valid"]), self.schema.inputs[column]
        label = int(candidate["low"]) if valid and self.recipe.binary and self.schema[attribute].is_coded else NONE
        return Candidate(column, attribute, threshold, valid, cuts, least, plain_gain, gain, split, label)

    def _condition(self, test: Candidate, branch: int) -> str:
        if test.label == NONE:
            return self.wording.condition(test.attribute, test.threshold, branch)
        return f"{self.schema[test.attribute].name} {self.wording.one_label(test.attribute, test.label, not branch)}"

    def name(self, test: Candidate) -> str:
        is_two_way = not math.isnan(test.threshold) or test.label != NONE
        return self._condition(test, 0) if is_two_way else self.schema[test.attribute].name

    def _why_settled(self) -> str:
        if self.builder.nodes["errors"][0] < TOLERANCE:
            return tr("All its rows are of one class.")
        if not self.schema.inputs:
            return tr("There is no attribute to test.")
        return tr("It has too few rows to give two branches {least} each.", least=short_number(self.recipe.min_leaf))

    def test_step(self, test: Candidate) -> WorkingStep:
        values = self.data.column(test.attribute)
        taken = values if np.isnan(test.threshold) else np.where(np.isnan(values), NONE, values > test.threshold)
        known = taken != NONE
        taken = taken if test.label == NONE else taken != test.label
        branches, places = np.unique(taken[known], return_inverse=True)
        cells = places * len(self.counts) + self.data.target[known]
        counts = np.bincount(cells, self.weights[known], len(branches) * len(self.counts)).reshape(len(branches), -1)
        names = [self._condition(test, code) for code in branches[:_MOST_BRANCHES]]
        held = np.sort(np.argsort(-self.counts, kind="stable")[: min(np.count_nonzero(self.counts), _MOST_TERMS)])
        columns = (
            Column(tr("Branch"), names),
            Column(tr("Rows"), counts[: len(names)].sum(axis=1)),
            *(Column(self.schema.target.labels[label], counts[: len(names), label]) for label in held),
            Column(tr("Entropy"), [entropy(row) for row in counts[: len(names)]], ".4f"),
        )
        unknown, sentences = self.weights[~known].sum(), []
        if test.cuts:
            sentences.append(tr("Cuts tried: {cuts}. This one has the highest gain.", cuts=test.cuts))
        if unknown:
            sentences.append(
                tr(
                    "Rows that miss the value: {rows}. The gain is that of the others, times their share; "
                    "split information counts the missing ones as one more branch.",
                    rows=short_number(unknown),
                )
            )
        partial = len(names) < len(branches) or len(held) < np.count_nonzero(self.counts)
        caption = tr("Only the first branches and the largest classes are shown.") if partial else ""
        table = TableView(key="branches", title=tr("Branches"), caption=caption, columns=columns)
        heading = tr("Candidate: {test}", test=self.name(test))
        return WorkingStep(heading, " ".join(sentences), self._formulas(test, counts, unknown), (table,))

    def _formulas(self, test: Candidate, counts: Array, unknown: float) -> tuple[str, ...]:
        sizes, total = counts.sum(axis=1), short_number(self.counts.sum())
        known = short_number(sizes.sum())
        terms = [f"{short_number(row.sum())}/{known} × {entropy(row):.4f}" for row in counts[:_MOST_TERMS]]
        gain = f"{entropy(counts.sum(axis=0)):.4f} − ({elided(' + ', terms, _MOST_TERMS, len(counts))})"
        formulas = [f"{tr('Gain')} = {f'{known}/{total} × ({gain})' if unknown else gain} = {test.plain_gain:.4f}"]
        if unknown:
            formulas.insert(0, f"{tr('Entropy of the rows with a value')} = {_entropy_formula(counts.sum(axis=0))}")
        if test.cuts > 1 and self.recipe.mdl_correction:
            corrected = f"{test.plain_gain:.4f} − log₂({test.cuts})/{total} = {test.gain:.4f}"
            formulas.append(f"{tr('Gain, less the cost of choosing a cut')} = {corrected}")
        if test.valid:
            formulas.append(f"{tr('Split information')} = {_entropy_formula(np.append(sizes, unknown), test.split)}")
            formulas.append(f"{tr('Gain ratio')} = {test.gain:.4f} / {test.split:.4f} = {test.ratio:.4f}")
        return tuple(formulas)

    def _choice_step(self) -> WorkingStep:
        tests = sorted(self.tests, key=lambda test: test.column)
        columns = (
            Column(tr("Test"), [self.name(test) for test in tests]),
            Column(tr("Gain"), [test.gain if test.valid or test.cuts else math.nan for test in tests], ".4f"),
            Column(tr("Split information"), [test.split if test.valid else math.nan for test in tests], ".4f"),
            Column(tr("Gain ratio"), [test.ratio for test in tests], ".4f"),
            Column(tr("Outcome"), [self._outcome(test) for test in tests]),
        )
        count = len(self.schema.inputs)
        table = TableView(
            key="candidates",
            title=tr("All candidates"),
            caption=tr("The best {shown} of {all} are shown.", shown=len(tests), all=count)
            if len(tests) < count
            else "",
            columns=columns,
            emphasised=tuple(place for place, test in enumerate(tests) if test.column == self.winner),
        )
        if self.winner == NONE:
            text = tr("No test that is allowed here gains anything.")
            if self.recipe.by_ratio and math.isnan(self.average) and self.tests[0].valid:
                text = tr("Only attributes with very many labels are left, and C4.5 does not trust their gain alone.")
            return WorkingStep(tr("Why this is a leaf"), text, views=(table,))
        return WorkingStep(tr("Why {test} wins", test=self.name(self.tests[0])), self._why_it_won(), views=(table,))

    def _why_it_won(self) -> str:
        best = self.tests[0]
        if self.recipe.by_ratio:
            text = tr(
                "The average gain is {average:.4f}. "
                "Of the tests that reach it, this has the highest gain ratio, {ratio:.4f}.",
                average=self.average,
                ratio=best.ratio,
            )
            if not self.builder.table.columns["averaged"].all():
                text += " " + tr("Attributes with very many labels are left out of the average.")
        else:
            text = tr("It has the highest gain, {gain:.4f}.", gain=best.gain)
        if any(self._is_tied(test) for test in self.tests[1:]):
            text += " " + tr("Of equal tests, the one in the earlier column wins.")
        return text

    def _competes(self, test: Candidate) -> bool:
        return test.valid and (not self.recipe.by_ratio or test.gain >= self.average - AVERAGE_SLACK)

    def _is_tied(self, test: Candidate) -> bool:
        best = self.tests[0]
        behind = best.ratio - test.ratio if self.recipe.by_ratio else best.gain - test.gain
        return self._competes(test) and behind <= TOLERANCE

    def _varies(self, test: Candidate) -> bool:
        known = self.data.column(test.attribute)[~self.data.missing(test.attribute)]
        return bool((known != known[:1]).any())

    def _outcome(self, test: Candidate) -> str:
        if test.column == self.winner:
            return tr("chosen")
        if not test.valid and not self.builder.scratch.candidates["cuts"][test.column]:
            if not self._varies(test):
                return tr("its rows do not differ")
            return tr("cannot give two branches {least} rows each", least=short_number(test.least))
        if test.gain <= TOLERANCE:
            return tr("no gain")
        if not test.valid:
            return tr("too few rows")
        if not self._competes(test):
            return tr("too many labels") if math.isnan(self.average) else tr("gain below the average")
        if self._is_tied(test):
            return tr("equal, but later")
        return tr("lower gain ratio") if self.recipe.by_ratio else tr("lower gain")


def entropy(counts: Floats) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum()) + 0.0


def _entropy_formula(counts: Floats, value: float | None = None) -> str:
    total = short_number(counts.sum())
    shares = (f"{short_number(count)}/{total}" for count in counts[counts > 0])
    terms = elided(" − ", (f"{share} × log₂({share})" for share in shares), _MOST_TERMS, int((counts > 0).sum()))
    return f"−{terms} = {entropy(counts) if value is None else value:.4f}"
