"""Apriori at the board: each level's candidates, then each rule's confidence."""

import numpy as np

from galaxy_gui.algorithms.associate.budget import LIMIT
from galaxy_gui.algorithms.associate.itemsets import Candidates, Lattice
from galaxy_gui.algorithms.associate.rules import CONCLUSION, CONDITION, WHOLE, first_rules, measured
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.rule_miner import Rules
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep

_SHOWN = 60
RULES_IN_FULL = 3


def working(data: Dataset, rules: Rules, min_confidence: float) -> Working:
    """Mines again, this time keeping some of the candidates that fail. The answer is the rules' confidences."""
    sets, levels = rules.itemsets, []
    lattice = Lattice(data, sets.items, rules.min_count, LIMIT)
    lattice.grow(len(sets.by_size), lambda grown: levels.append(grown.first_candidates(_SHOWN)))
    last, joins = lattice.first_candidates(_SHOWN) if lattice.size else (None, 0)
    steps = [threshold_step(rules), _items_step(rules)]
    steps += [_level_step(rules, size, *level) for size, level in enumerate(levels, 2)]
    if last is not None:
        steps.append(_last_step(rules, last, joins))
    if lattice.size > 1:
        steps.append(_rules_step(lattice, rules, min_confidence))
    steps += [measures_step(rules, rule) for rule in range(min(len(rules), RULES_IN_FULL))]
    answer = tuple(rules.measures["confidence"][:RULES_IN_FULL])
    return Working(key="working", title=tr("How Apriori found the rules"), steps=tuple(steps), answer=answer)


def threshold_step(rules: Rules) -> WorkingStep:
    rows, support = rules.itemsets.rows, short_number(rules.min_support, 6)
    text = tr_n(
        "An itemset's support is the share of rows that hold all its items. To be frequent it needs {n} row.",
        "An itemset's support is the share of rows that hold all its items. To be frequent it needs {n} rows.",
        rules.min_count,
    )
    return WorkingStep(tr("The threshold"), text, (f"{support} × {rows} = {short_number(rules.min_support * rows)}",))


def _items_step(rules: Rules) -> WorkingStep:
    items = rules.itemsets.items
    text = tr("Every item is counted. Frequent: {frequent} of {all}.", frequent=_frequent(rules, 1), all=len(items))
    counts = items.counts[:_SHOWN].tolist()
    verdicts = [_verdict(count, rules) for count in counts]
    table = _candidate_table(rules, list(items.names[:_SHOWN]), counts, verdicts, len(items) > _SHOWN)
    return WorkingStep(tr("Level {size}", size=1), text, views=(table,))


def _level_step(rules: Rules, size: int, candidates: Candidates, joins: int) -> WorkingStep:
    sets, names, verdicts = rules.itemsets, [], []
    counts = candidates.counts[:_SHOWN].tolist()
    for count, last, subsets in zip(counts, candidates.lasts, candidates.subsets, strict=False):
        members = [*sets.names(subsets[-1]), sets.items.names[last]]
        names.append(", ".join(members))
        if count < 0:
            del members[-1 - count]
            verdicts.append(tr("pruned: {{{subset}}} is not frequent", subset=", ".join(members)))
        else:
            verdicts.append(_verdict(count, rules))
    if size == 2:
        text = tr("Every two frequent items of different attributes make a candidate, which is counted.")
    else:
        text = tr(
            "Two frequent sets that differ only in their last item are joined. If a subset of the result is not"
            " frequent, neither can the result be, so it is pruned without counting."
        )
    text += " " + tr("Frequent: {frequent}.", frequent=_frequent(rules, size))
    table = _candidate_table(rules, names, counts, verdicts, joins > _SHOWN)
    return WorkingStep(tr("Level {size}", size=size), text, views=(table,))


def _last_step(rules: Rules, candidates: Candidates, joins: int) -> WorkingStep:
    size = len(rules.itemsets.by_size) + 1
    if (candidates.counts >= rules.min_count).any():
        return WorkingStep(
            tr("Level {size}", size=size), tr("The search stops here, at the limit on an itemset's length.")
        )
    if len(candidates.counts):
        return _level_step(rules, size, candidates, joins)
    return WorkingStep(tr("Level {size}", size=size), tr("No two frequent sets can be joined, so the search ends."))


def _frequent(rules: Rules, size: int) -> int:
    return sum(rules.itemsets.by_size[size - 1 : size])


def _verdict(count: int, rules: Rules) -> str:
    return tr("frequent") if count >= rules.min_count else tr("too rare")


def _candidate_table(rules: Rules, names: list[str], counts: list[int], verdicts: list[str], cut: bool) -> TableView:
    columns = (
        Column(tr("Candidate"), names),
        Column(tr("Support"), [_division(count, rules.itemsets.rows) if count >= 0 else "" for count in counts]),
        Column(tr("Verdict"), verdicts),
    )
    frequent = tuple(line for line, count in enumerate(counts) if count >= rules.min_count)
    title = tr("The first {count} candidates", count=len(names)) if cut else tr("Candidates")
    return TableView(key="candidates", title=title, columns=columns, emphasised=frequent)


def _rules_step(lattice: Lattice, rules: Rules, min_confidence: float) -> WorkingStep:
    sets, table = rules.itemsets, first_rules(lattice, _SHOWN)
    possible = sum(count * (2**size - 2) for size, count in enumerate(sets.by_size, 1))
    among = rules.wholes <= table[:, WHOLE].max()
    kept = set(zip(rules.conditions[among].tolist(), rules.conclusions[among].tolist(), strict=True))
    sides = [(condition, conclusion) for condition, conclusion in table[:, [CONDITION, CONCLUSION]].tolist()]
    verdicts = [
        tr("kept") if pair in kept else tr("too weak") if share < min_confidence else tr("left out by another option")
        for pair, share in zip(sides, measured(lattice, table, "confidence"), strict=True)
    ]
    columns = (
        Column(tr("Rule"), [f"{sets.text(condition)} → {sets.text(conclusion)}" for condition, conclusion in sides]),
        Column(tr("Confidence"), [_division(*sets.counts[line[[WHOLE, CONDITION]]]) for line in table]),
        Column(tr("Verdict"), verdicts),
    )
    text = tr(
        "Each frequent set is split into a condition and a conclusion in every way. A rule's confidence is the rows"
        " with both sides over the rows with the condition, and must reach {threshold}. Kept: {kept} of {possible}.",
        threshold=short_number(min_confidence),
        kept=len(rules),
        possible=possible,
    )
    title = tr("The first {count} rules", count=len(table)) if possible > len(table) else tr("Possible rules")
    emphasised = tuple(line for line, pair in enumerate(sides) if pair in kept)
    view = TableView(key="possible-rules", title=title, columns=columns, emphasised=emphasised)
    return WorkingStep(tr("Rules"), text, views=(view,))


def measures_step(rules: Rules, rule: int) -> WorkingStep:
    sets = rules.itemsets
    both, condition, conclusion = (
        sets.counts[side[rule]] for side in (rules.wholes, rules.conditions, rules.conclusions)
    )
    shown = {name: short_number(values[rule]) for name, values in rules.measures.items()}
    expected, confidence = f"{conclusion}/{sets.rows}", f"{both}/{condition}"
    sums = {
        "support": (tr("support"), f"{both}/{sets.rows}"),
        "confidence": (tr("confidence"), confidence),
        "lift": (tr("lift"), f"({confidence}) / ({expected})"),
        "leverage": (tr("leverage"), f"{both}/{sets.rows} − {condition}/{sets.rows} × {expected}"),
        "conviction": (tr("conviction"), f"(1 − {expected}) / (1 − {confidence})"),
    }
    if not np.isfinite(conviction := rules.measures["conviction"][rule]):
        shown["conviction"] = "∞" if conviction > 0 else tr("undefined")
    text = tr(
        "Rows with the condition: {condition}. With the conclusion: {conclusion}. With both: {both}.",
        condition=condition,
        conclusion=conclusion,
        both=both,
    )
    formulas = tuple(f"{label} = {formula} = {shown[name]}" for name, (label, formula) in sums.items())
    return WorkingStep(tr("Rule {number}: {rule}", number=rule + 1, rule=rules.text(rule)), text, formulas)


def _division(top: int, bottom: int) -> str:
    return f"{top}/{bottom} = {short_number(top / bottom)}"
