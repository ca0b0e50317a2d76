"""Rules that are tried in order: the model of PART, and the base of every other rule list."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.outline import rule_columns
from galaxy_gui.algorithms.classify.trees.row_working import answer_step
from galaxy_gui.algorithms.classify.trees.tree import Tree, without_noise
from galaxy_gui.algorithms.classify.trees.wording import Wording, all_of, underlined
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, Selection, TableView, View, Working, WorkingStep


@stored("ordered-rules")
@dataclass(frozen=True, kw_only=True, eq=False)
class RuleList(Model):
    """Each of the `rules` is a tree of one path, whose tests are its conditions. The last has none.

    A row that misses a condition's value meets it in part, by the share of training rows that did, unless the tree
    says where a missing value goes.
    """

    rules: Tree
    tiny: tuple[int, ...]

    def __post_init__(self) -> None:
        rules = self.rules
        rules.check(self.schema)
        # The kernel steps from each test to the next node.
        has_next = np.append(rules.parents[1:] == np.arange(len(rules) - 1), False)
        is_paths = np.array_equal(has_next, rules.attributes != NONE) and len(self._leaves) == len(rules.roots)
        if not is_paths or (rules.values is None) != self.schema.has_classes:
            raise ValueError("the trees do not make a rule list")

    def scores(self, data: Dataset) -> Floats:
        return without_noise(self.rules.router.first_met(data, self._shares)[0])

    def facts(self) -> dict[str, Any]:
        return {"rules": len(self._leaves)}

    def text(self) -> str:
        lines = "\n".join(map(self._line, range(len(self._leaves)))).rstrip()
        return "\n\n".join([underlined(self._title), lines, tr("Number of rules: {n}", n=len(self._leaves))])

    def views(self, data: Dataset) -> tuple[View, ...]:
        def select(rule: int) -> Selection:
            parts = self.rules.router.first_met(data, self._shares, slice(rule, rule + 1))[1]
            return Selection(self._rule_text(rule), data.row_ids[parts[:, 0] > 0])

        numbers = np.arange(1, len(self._leaves) + 1)
        conditions = Column(tr("If"), numbers, describe=self._rule_text, wraps=True)
        columns = (Column(tr("Rule"), numbers), conditions, *self._outcome_columns())
        return (TableView(key="rules", title=self._title, caption=self._caption, columns=columns, select=select),)

    def explain_row(self, row: Dataset) -> Working:
        scores, (parts,) = self.rules.router.first_met(row.take([0]), self._shares, slice(0, len(self._leaves)))
        met, scores = np.flatnonzero(parts), without_noise(scores)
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
            WorkingStep(
                tr("The rules that apply"), text, views=(TableView(key="met", title=tr("Rules met"), columns=columns),)
            ),
            answer_step(self.schema.target.labels, names, parts[met], self._counts[met], 0.0, scores[0]),
        )
        return Working(
            key="row", title=tr("How the rules answer for this row"), steps=steps, answer=tuple(scores[0].tolist())
        )

    @property
    def _title(self) -> str:
        return tr("PART decision list")

    @property
    def _caption(self) -> str:
        return tr("Read from the top: the first rule that a row meets gives its class.")

    def _line(self, rule: int) -> str:
        """A rule in the model's text."""
        return " AND\n".join(self._conditions(rule)) + f": {self._wording.leaf(self.rules, self._leaves[rule])}\n"

    def _outcome_columns(self) -> tuple[Column, ...]:
        return rule_columns(self._wording, self.rules, self._leaves, self._rule_text)[2:]

    @property
    def _wording(self) -> Wording:
        return Wording(self.schema, self.tiny)

    @cached_property
    def _leaves(self) -> Rows:
        return np.flatnonzero(self.rules.attributes == NONE)

    @cached_property
    def _counts(self) -> Floats:
        """The class counts that each rule answers by."""
        return self.rules.counts[self._leaves]

    @cached_property
    def _shares(self) -> Floats:
        return np.asarray(self._counts / self._counts.sum(axis=1, keepdims=True))

    def _conditions(self, rule: int) -> list[str]:
        return [self._wording.condition_into(self.rules, node) for node in self.rules.path(int(self._leaves[rule]))]

    def _rule_text(self, rule: int) -> str:
        conditions = self._conditions(rule)
        return all_of(conditions) if conditions or not rule else tr("every other row")
