"""RIPPER, which WEKA calls JRip."""

from dataclasses import dataclass
from itertools import count
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.row_seed import seed_notes
from galaxy_gui.algorithms.classify.rules.conditions import RankedRows
from galaxy_gui.algorithms.classify.rules.growing import Growth, Rule
from galaxy_gui.algorithms.classify.rules.model import GrownRules
from galaxy_gui.algorithms.classify.rules.ripper import RipperSettings, ripper_rules
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.wording import sentences

_PRUNED = {"prune": (True,)}


@dataclass(frozen=True, kw_only=True)
class Ripper(Learner):
    name = "ripper"
    title = mark("RIPPER rules")
    summary = mark("A short list of rules for the rarer classes, each grown on some rows and pruned on the others.")
    keywords = ("rules", "decision list", "covering", "IREP")
    paper = "William W. Cohen (1995). Fast Effective Rule Induction. 12th International Conference on Machine Learning."
    group = LearnerGroup.RULES
    weka = (
        WekaName(
            "weka.classifiers.rules.JRip",
            values={"-F": "folds", "-N": "min_weight", "-O": "optimizations", "-S": "seed"},
            switches={"-P": {"prune": False}, "-E": {"check_errors": False}, "-D": {}},
        ),
    )
    rank = 111

    prune: Annotated[bool, Option(mark("Prune"), mark("Hold rows back to cut each rule short."))] = True
    folds: Annotated[
        int,
        Option(
            mark("Folds"),
            mark("A rule is pruned on one part of the rows, and grown on the other parts."),
            minimum=2,
            enabled_when=_PRUNED,
        ),
    ] = 3
    min_weight: Annotated[
        float,
        Option(mark("Minimum rows"), mark("A condition must keep this many rows of the rule's class."), minimum=0),
    ] = 2.0
    optimizations: Annotated[
        int,
        Option(
            mark("Optimisation passes"),
            mark("How many times each rule is compared with a new one and a revised one."),
            minimum=0,
            maximum=1000,
            enabled_when=_PRUNED,
        ),
    ] = 2
    check_errors: Annotated[
        bool,
        Option(mark("Check the error rate"), mark("Stop at a rule that gets half of its rows wrong."), advanced=True),
    ] = True
    seed: Annotated[int, Option(mark("Seed"), mark("Chooses the rows that are held back."), advanced=True)] = 1

    @property
    def uses_row_order(self) -> bool:
        return True

    def _fit(self, data: Dataset) -> Model:
        table, settings = RankedRows(data.drop_zero_weight()), RipperSettings(**self.values())
        rules = ((rule.label, rule.needed, rule.covers) for rule in ripper_rules(table, settings))
        return RipperRules.of(table, rules, settings=settings, notes=seed_notes(data))


@stored("ripper-rules")
@dataclass(frozen=True, kw_only=True, eq=False)
class RipperRules(GrownRules):
    settings: RipperSettings

    @property
    def _title(self) -> str:
        return tr("RIPPER rules")

    def _line(self, rule: int) -> str:
        counts, label, target = self.rules.counts[self._leaves[rule]], self.labels[rule], self.schema.target
        tests = f" {tr('and')} ".join(f"({condition})" for condition in self._conditions(rule))
        rows, errors = (round(float(weight), 2) for weight in (counts.sum(), np.delete(counts, label).sum()))
        return f"{tests} => {target.name}={target.labels[label]} ({rows}/{errors})"

    def explain(self, data: Dataset) -> Working:
        table = RankedRows(labelled(data).drop_zero_weight())
        text = sentences(
            tr(
                "The classes get their rules in turn, the rarest first. A rule grows by the condition with the highest "
                "gain. Before it, the rule covers T rows, and P of them are of its class; after it, t and p."
            ),
            tr("One row in {folds} is held back from growing a rule, to prune it.", folds=self.settings.folds)
            if self.settings.prune
            else "",
        )
        aim = WorkingStep(tr("The aim"), text, (f"{tr('gain')} = p × (log₂((p + 1)/(t + 1)) − log₂((P + 1)/(T + 1)))",))
        rules = zip(count(1), ripper_rules(table, self.settings))
        return self._working(tr("How RIPPER grows its rules"), aim, (self._steps(table, *each) for each in rules))

    def _steps(self, table: RankedRows, number: int, rule: Rule) -> list[WorkingStep]:
        heading = tr("Rule {number}", number=number)
        whole = (self._whole_text(table, rule.label, rule.needed),)
        if number == len(self.labels):
            return [
                WorkingStep(heading, tr("The commonest class needs no rules: it takes every row that is left."), whole)
            ]
        start = len(rule.grown) - len(rule.rounds)
        steps = [self._growth_step(table, number, rule, size, each) for size, each in enumerate(rule.rounds, start)]
        if not len(rule.pruning):
            return [*steps, WorkingStep(heading, tr("No further condition gains and keeps enough rows."), whole)]
        worths, rights, covered = rule.pruning.T
        columns = (
            Column(
                tr("Up to"), [tr("no condition"), *(self._condition_text(table, each) for each in rule.conditions())]
            ),
            Column("p", rights),
            Column("t", covered),
            Column(tr("Worth"), worths),
        )
        view = TableView(key="pruning", title=tr("On the rows held back"), columns=columns, emphasised=(rule.size,))
        text = sentences(
            tr("The rule is cut where it is worth most on the rows held back."),
            tr(
                "It took the place of an earlier rule, as it describes the data in fewer bits. Such a rule is worth "
                "the share of all those rows that it gets right, by covering them or by leaving them."
            )
            if rule.is_rival
            else tr("Its worth is (p + 1)/(t + 2)."),
        )
        return [*steps, WorkingStep(tr("Rule {number}: pruning", number=number), text, whole, (view,))]

    def _growth_step(self, table: RankedRows, number: int, rule: Rule, size: int, growth: Growth) -> WorkingStep:
        gains = growth.table[:, 0]
        lines = np.argsort(-gains, kind="stable")[: min(np.count_nonzero(gains), showing.MOST_TERMS)]
        candidates = [growth.candidate(line) for line in lines.tolist()]
        conditions, merits, rights, covered = zip(*candidates, strict=True)
        p, t, all_p, all_t = map(short_number, (rights[0], covered[0], growth.right, growth.covered))
        formulas = (
            f"{tr('gain')} = {p} × (log₂(({p} + 1)/({t} + 1)) − log₂(({all_p} + 1)/({all_t} + 1))) = "
            f"{short_number(merits[0])}",
            self._whole_text(table, rule.label, rule.conditions(size + 1)),
        )
        columns = (
            Column(tr("Condition"), [self._condition_text(table, each) for each in conditions]),
            Column("p", rights),
            Column("t", covered),
            Column(tr("Gain"), merits),
        )
        view = TableView(
            key="candidates", title=tr("Each attribute's best condition"), columns=columns, emphasised=(0,)
        )
        return WorkingStep(tr("Rule {number}: condition {place}", number=number, place=size + 1), "", formulas, (view,))
