"""The model that PART makes: rules that are tried in order."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import TOLERANCE
from galaxy_gui.algorithms.classify.trees.outline import rule_columns
from galaxy_gui.algorithms.classify.trees.row_working import answer_step
from galaxy_gui.algorithms.classify.trees.tree import branch_of, majority, parts_passing, value_blocks, without_noise
from galaxy_gui.algorithms.classify.trees.wording import Wording, all_of, underlined
from galaxy_gui.core.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.compiled import entry_point
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stop_flag
from galaxy_gui.core.learner import Model
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Selection, Step, TableView, View, Working


@stored("rule-list")
@dataclass(frozen=True, kw_only=True, eq=False)
class RuleList(Model):
    """Rule r has the conditions `starts[r]:starts[r + 1]`, each a branch of a test as in `Tree`; the last has none.

    A row that misses a condition's value meets it with `shares` of its weight. `counts` has each rule's classes.
    """

    starts: Rows
    attributes: Codes
    thresholds: Floats
    branches: Codes
    shares: Floats
    counts: Floats
    tiny: tuple[int, ...]

    def __post_init__(self) -> None:
        # The kernel trusts these, and they may come from a file.
        shapes = {part.shape for part in (self.attributes, self.thresholds, self.branches, self.shares)}
        if not (
            self.counts.shape == (len(self.starts) - 1, len(self.schema.target.labels))
            and shapes == {(self.starts[-1],)}
            and (np.diff(self.starts, prepend=0) >= 0).all()
            and ((self.attributes >= 0) & (self.attributes < len(self.schema))).all()
        ):
            raise ValueError("the arrays do not make a rule list")

    def scores(self, data: Dataset) -> Floats:
        return self._apply(data)[0]

    def facts(self) -> dict[str, Any]:
        return {"rules": len(self.counts)}

    def text(self) -> str:
        wording, answers = self._wording, majority(self.counts)
        rules = [
            " AND\n".join(self._conditions(rule)) + ": " + wording.leaf(answer, counts.sum(), counts[answer])
            for rule, (answer, counts) in enumerate(zip(answers, self.counts, strict=True))
        ]
        return "\n\n".join([underlined(tr("PART decision list")), *rules, tr("Number of rules: {n}", n=len(rules))])

    def views(self, data: Dataset) -> tuple[View, ...]:
        answers = majority(self.counts)
        rights = self.counts[np.arange(len(answers)), answers]
        table = TableView(
            key="rules",
            title=tr("PART decision list"),
            caption=tr("Read from the top: the first rule that a row meets gives its class."),
            columns=rule_columns(self._wording, self._rule_text, answers, self.counts.sum(axis=1), rights),
            select=lambda rule: Selection(self._rule_text(rule), data.row_ids[self._covered(data, rule)]),
        )
        return (table,)

    def explain_row(self, row: Dataset) -> Working:
        scores, parts = self._apply(row.take([0]))
        met = np.flatnonzero(parts)
        names = [tr("Rule {number}", number=rule + 1) for rule in met]
        if len(met) == 1:
            text = tr("This is the first rule that the row meets.")
        else:
            text = tr(
                "The row misses a value that a rule tests, so it meets that rule in part, by the share of training "
                "rows that did. The rest of it goes on to later rules."
            )
        columns = (
            Column(tr("Rule"), met + 1),
            Column(tr("If"), met, describe=lambda place: self._rule_text(met[place])),
            Column(tr("Part of the row"), [short_number(part) for part in parts[met]]),
        )
        steps = (
            Step(
                tr("The rules that apply"), text, views=(TableView(key="met", title=tr("Rules met"), columns=columns),)
            ),
            answer_step(self.schema.target.labels, names, parts[met], self.counts[met], 0.0, scores[0]),
        )
        return Working(
            key="row", title=tr("How the rules answer for this row"), steps=steps, answer=tuple(scores[0].tolist())
        )

    @property
    def _wording(self) -> Wording:
        return Wording(self.schema, self.tiny)

    def _tests(self, rule: int) -> list[tuple[int, float, int, float]]:
        own = slice(self.starts[rule], self.starts[rule + 1])
        parts = (self.attributes, self.thresholds, self.branches, self.shares)
        return list(zip(*(part[own].tolist() for part in parts), strict=True))

    def _conditions(self, rule: int) -> list[str]:
        return [self._wording.condition(*test[:3]) for test in self._tests(rule)]

    def _rule_text(self, rule: int) -> str:
        conditions = self._conditions(rule)
        return all_of(conditions) if conditions or not rule else tr("every other row")

    def _covered(self, data: Dataset, rule: int) -> Rows:
        """The rows that meet a rule, and are not used up by those before it."""
        rows, left = np.arange(len(data)), np.ones(len(data))
        for current in range(rule + 1):
            checkpoint()
            rows, left = rows[left > TOLERANCE], left[left > TOLERANCE]
            met = np.ones(len(rows))
            for test in self._tests(current):
                met *= parts_passing(data, rows, *test)
            left *= 1 - met
        return rows[met > TOLERANCE]

    def _apply(self, data: Dataset) -> tuple[Floats, Floats]:
        """The scores; and, given one row, the part of it that each rule took."""
        used, tested = np.unique(self.attributes, return_inverse=True)
        conditions = (
            frozen(self.starts, np.int64),
            frozen(tested, np.int64),
            frozen(self.thresholds, np.float64),
            frozen(self.branches, np.int32),
            frozen(self.shares, np.float64),
        )
        answers = frozen(self.counts / self.counts.sum(axis=1, keepdims=True), np.float64)
        scores, parts = np.zeros((len(data), answers.shape[1])), np.zeros(len(answers))
        for block, values in value_blocks(data, used):
            _add_scores(*conditions, answers, values, scores[block], parts, stop_flag())
            without_noise(scores[block])
        return scores, parts


@entry_point
def _add_scores(
    starts: Rows,
    tested: Rows,
    thresholds: Floats,
    branches: Codes,
    shares: Floats,
    answers: Floats,
    values: Floats,
    scores: Floats,
    parts: Floats,
    stop: Array,
) -> None:
    for row in range(len(scores)):
        left, taken = 1.0, 0.0
        for rule in range(len(answers)):
            met = 1.0
            for condition in range(starts[rule], starts[rule + 1]):
                value = values[tested[condition], row]
                if np.isnan(value):
                    met *= shares[condition]
                elif branch_of(value, thresholds[condition]) != branches[condition]:
                    met = 0.0
                    break
            if met > TOLERANCE:
                parts[rule] = left * met
                for label in range(answers.shape[1]):
                    scores[row, label] += parts[rule] * answers[rule, label]
                left, taken = left * (1 - met), taken + parts[rule]
                if left <= TOLERANCE:
                    break
        for label in range(answers.shape[1]):
            scores[row, label] /= taken
        if stop[0]:
            return
