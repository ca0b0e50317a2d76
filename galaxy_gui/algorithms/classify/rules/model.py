"""What the models of RIPPER and Prism share: rules that were each grown for one class."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.rules.conditions import Condition, RankedRows
from galaxy_gui.algorithms.classify.rules.paths import rule_paths
from galaxy_gui.algorithms.classify.trees.rule_list import RuleList
from galaxy_gui.algorithms.classify.trees.wording import Wording, all_of
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Codes, Floats, Mask, ratio
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, Working, WorkingStep


class ClosedWording(Wording):
    """Both sides of a cut end at a training value: a rule says `>= 3` where its tree holds the number just below 3."""

    def branch(self, attribute: int, threshold: float, branch: int) -> str:
        if branch and not self.schema[attribute].is_coded:
            return f">= {self.threshold(attribute, math.nextafter(threshold, math.inf) + 0.0)}"
        return super().branch(attribute, threshold, branch)


@dataclass(frozen=True, kw_only=True, eq=False)
class GrownRules(RuleList):
    """`labels` has the class that each rule was grown for."""

    labels: Codes

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.labels.shape != self._leaves.shape or not np.isin(self.labels, range(self.rules.counts.shape[1])).all():
            raise ValueError("a rule has no class")

    @classmethod
    def of(cls, table: RankedRows, rules: Iterable[tuple[int, Sequence[Condition], Mask]], **fields: Any) -> Self:
        """From each rule's class and conditions, and the training rows that it covers."""
        data, left, labels, paths, counts = table.data, np.ones(len(table.data), bool), [], [], []
        for label, conditions, covers in rules:
            jobs.checkpoint()
            taken = np.flatnonzero(left & covers)
            left[taken] = False
            labels.append(label)
            paths.append([table.test(condition) for condition in conditions])
            counts.append(np.bincount(data.target[taken], table.weights[taken], len(data.schema.target.labels)))
        tree, exact = rule_paths(paths, np.array(counts, np.float64)), tuple(data.schema.numeric_inputs.tolist())
        return cls(schema=data.schema, rules=tree, tiny=exact, labels=np.array(labels, np.int32), **fields)

    @property
    def _wording(self) -> Wording:
        return ClosedWording(self.schema, self.tiny)

    @cached_property
    def _counts(self) -> Floats:
        """A rule that no training row was left for answers with its own class."""
        counts = self.rules.counts[self._leaves]
        counts[np.arange(len(counts)), self.labels] += ~counts.any(axis=1)
        return counts

    def _outcome_columns(self) -> tuple[Column, ...]:
        """By the class that a rule was grown for, which need not be its commonest."""
        then, rows, errors, accuracy = super()._outcome_columns()
        weights, rights = self.rules.weights[self._leaves], self.rules.counts[self._leaves, self.labels]
        return (
            replace(then, values=self.labels, describe=lambda rule: self.schema.target.labels[self.labels[rule]]),
            rows,
            replace(errors, values=(weights - rights).round(2)),
            replace(accuracy, values=ratio(rights, weights)),
        )

    def _condition_text(self, table: RankedRows, condition: Condition) -> str:
        test = table.test(condition)
        return self._wording.condition(test.attribute, test.threshold, test.labels[0] if test.labels else test.branch)

    def _whole_text(self, table: RankedRows, label: int, conditions: Sequence[Condition]) -> str:
        tests, target = all_of([self._condition_text(table, each) for each in conditions]), self.schema.target
        return f"{tests} ⇒ {target.name} = {target.labels[label]}"

    def _working(self, title: str, aim: WorkingStep, by_rule: Iterator[list[WorkingStep]]) -> Working:
        """The steps of as many whole rules as a reader will follow. Later rules are not grown again."""
        steps, shown = [aim], 0
        while len(steps) < showing.MOST_STEPS and (own := next(by_rule, None)) is not None:
            steps, shown = steps + own, shown + 1
        caption = showing.shown_part(shown, len(self.labels), tr("The first {shown} of {total} rules are shown."))
        return Working(key="working", title=title, caption=caption, steps=tuple(steps), answer=(len(self.labels),))
