"""Prism, the textbook's covering algorithm."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.rules.conditions import Condition, RankedRows
from galaxy_gui.algorithms.classify.rules.model import GrownRules
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats, Mask, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.data.priors import class_weights
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep


@dataclass(frozen=True, kw_only=True)
class Prism(Learner):
    name = "prism"
    title = mark("Prism rules")
    summary = mark("Covers each class with rules, adding the most accurate condition until a rule makes no errors.")
    keywords = ("rules", "covering", "separate and conquer")
    paper = (
        "J. Cendrowska (1987). PRISM: An algorithm for inducing modular rules. "
        "International Journal of Man-Machine Studies 27(4), 349-370."
    )
    group = LearnerGroup.RULES
    weka = (WekaName("weka.classifiers.rules.Prism"),)
    capabilities = Capabilities(numeric_inputs=False, missing_inputs=False)
    rank = 109

    def _fit(self, data: Dataset) -> Model:
        table = RankedRows(data.drop_zero_weight())
        text = tr(
            "A row that meets no rule gets the commonest class. WEKA leaves it unclassified, and so may score less."
        )
        return PrismRules.of(table, (rule[:3] for rule in _rules(table)), notes=(Note(text),))


class _Round(NamedTuple):
    """The weight of the rows with each label of each input, end to end: those of the rule's class, and all."""

    right: Floats
    covered: Floats
    best: int


class _Rule(NamedTuple):
    label: int
    conditions: list[Condition]
    covers: Mask
    rounds: list[_Round]


def _rules(table: RankedRows) -> Iterator[_Rule]:
    """Those of each class, and a last one with no conditions for the commonest."""
    classes, weights = table.data.target, class_weights(table.data)
    for label in np.flatnonzero(weights).tolist():
        rows = np.arange(len(classes))
        while (left := table.weights[rows] @ (classes[rows] == label)) > 0:
            jobs.checkpoint((weights[: label + 1].sum() - left) / weights.sum())
            yield (rule := _grown(table, label, rows))
            rows = rows[~rule.covers[rows]]
    yield _Rule(int(weights.argmax()), [], np.ones(len(classes), bool), [])


def _grown(table: RankedRows, label: int, rows: Rows) -> _Rule:
    conditions, rounds, unused = [], [], np.ones(len(table.ranks), bool)
    while unused.any() and not (is_right := table.data.target[rows] == label).all():
        right, covered = table.label_totals(np.flatnonzero(unused), rows, is_right)
        accuracies = right / np.where(covered, covered, np.inf)
        best = int(np.where(accuracies == accuracies.max(), right, 0).argmax())
        condition = table.label_condition(best)
        conditions.append(condition)
        rounds.append(_Round(right, covered, best))
        rows, unused[condition.line] = table.meeting(condition, rows), False
    return _Rule(label, conditions, table.covers(conditions), rounds)


@stored("prism-rules")
@dataclass(frozen=True, kw_only=True, eq=False)
class PrismRules(GrownRules):
    @property
    def _title(self) -> str:
        return tr("Prism rules")

    @cached_property
    def _counts(self) -> Floats:
        """A rule is sure of its class, even where rows that agree in every input disagree in theirs."""
        rights = self.rules.counts[self._leaves, self.labels]
        return np.eye(len(self.schema.target.labels))[self.labels] * np.where(rights, rights, 1)[:, np.newaxis]

    def _line(self, rule: int) -> str:
        label, conditions = self.schema.target.labels[self.labels[rule]], self._conditions(rule)
        if not conditions:
            return tr("Otherwise {label}", label=label)
        return tr("If {conditions} then {label}", conditions=f"\n   {tr('and')} ".join(conditions), label=label)

    def explain(self, data: Dataset) -> Working:
        table = RankedRows(labelled(data).drop_zero_weight())
        text = tr(
            "Each class gets rules until all its rows are covered. With a condition added, a rule covers t rows, and p "
            "of them are of its class. The highest p/t wins, and then the highest p. Once the rule makes no errors, "
            "its rows are set aside."
        )
        by_rule = (self._steps(table, *each) for each in zip(count(1), _rules(table)))
        return self._working(tr("How Prism grows its rules"), WorkingStep(tr("The aim"), text), by_rule)

    def _steps(self, table: RankedRows, number: int, rule: _Rule) -> list[WorkingStep]:
        steps = []
        for size, (right, covered, best) in enumerate(rule.rounds, 1):
            places = np.flatnonzero(covered)
            ranking = np.lexsort((-right[places], -right[places] / covered[places]))
            shown = np.sort(places[ranking[: showing.MOST_LINES]]).tolist()
            columns = (
                Column(tr("Condition"), [self._condition_text(table, table.label_condition(each)) for each in shown]),
                Column("p/t", [f"{short_number(right[each])}/{short_number(covered[each])}" for each in shown]),
                Column(tr("Accuracy"), right[shown] / covered[shown], ".1%"),
            )
            view = TableView(
                key="candidates",
                title=tr("Conditions to add"),
                caption=showing.shown_part(len(shown), len(places), tr("The top {shown} of {total} are shown.")),
                columns=columns,
                emphasised=(shown.index(best),),
            )
            heading = tr("Rule {number}: condition {place}", number=number, place=size)
            steps.append(
                WorkingStep(heading, "", (self._whole_text(table, rule.label, rule.conditions[:size]),), (view,))
            )
        whole = (self._whole_text(table, rule.label, ()),)
        return steps or [WorkingStep(tr("Rule {number}", number=number), tr("It takes every row that is left."), whole)]
