"""FP-growth at the board: the items in order, the FP-tree, and each item's conditional pattern base."""

from collections import Counter

import numpy as np

from galaxy_gui.algorithms.associate.working import RULES_IN_FULL, measures_step, threshold_step
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.rule_miner import Rules
from galaxy_gui.core.views import Column, TableView, TreeView, Working, WorkingStep

# Rarer items hang below commoner ones, so leaving them out gives the top of the same tree.
_ITEMS_DRAWN = 6
Path = tuple[str, ...]


def fp_working(data: Dataset, rules: Rules) -> Working:
    items = rules.itemsets.items
    order = np.argsort(-items.counts, kind="stable")[: np.count_nonzero(items.counts >= rules.min_count)].tolist()
    drawn = order[:_ITEMS_DRAWN]
    names, nodes = [items.names[item] for item in drawn], _nodes(data, rules, drawn)
    text = tr(
        "Each row's frequent items are sorted, the commonest first, and entered as a path. Rows that start alike share"
        " nodes. A node counts the rows that pass through it."
    )
    if len(order) > len(drawn):
        text += " " + tr("The first {shown} of {all} frequent items are drawn.", shown=len(drawn), all=len(order))
    columns = (Column(tr("Item"), names), Column(tr("Rows"), items.counts[drawn]))
    counted = TableView(key="fp-items", title=tr("Frequent items"), columns=columns)
    steps = [threshold_step(rules)]
    if drawn:
        steps.append(WorkingStep(tr("The FP-tree"), text, views=(counted, _tree(nodes))))
    steps += [_base_step(name, nodes, rules.min_count) for name in reversed(names[1:])]
    steps += [measures_step(rules, rule) for rule in range(min(len(rules), RULES_IN_FULL))]
    answer = tuple(rules.measures["confidence"][:RULES_IN_FULL])
    return Working(key="working", title=tr("How FP-growth finds the rules"), steps=tuple(steps), answer=answer)


def _nodes(data: Dataset, rules: Rules, drawn: list[int]) -> dict[Path, int]:
    """The rows through each node, by its path from the root. Parents come first."""
    items, patterns = rules.itemsets.items, np.zeros(len(data), np.int64)
    for bit, item in enumerate(drawn):
        patterns[items.presence(data, item)] |= 1 << bit
    nodes: Counter[Path] = Counter()
    for pattern, rows in zip(*(each.tolist() for each in np.unique(patterns, return_counts=True)), strict=True):
        path = tuple(items.names[item] for bit, item in enumerate(drawn) if pattern >> bit & 1)
        nodes.update({path[:depth]: rows for depth in range(len(path) + 1)})
    return dict(sorted(nodes.items(), key=lambda node: (len(node[0]), -node[1])))


def _tree(nodes: dict[Path, int]) -> TreeView:
    numbers = {path: number for number, path in enumerate(nodes)}
    return TreeView(
        key="fp-tree",
        title=tr("The FP-tree"),
        parents=np.array([numbers[path[:-1]] if path else -1 for path in nodes]),
        labels=[path[-1] if path else tr("All rows") for path in nodes],
        branches=[""] * len(nodes),
        counts=np.array([[float(rows)] for rows in nodes.values()]),
        answers=np.zeros(len(nodes), np.int32),
        classes=(tr("Rows"),),
        class_name=tr("Count"),
    )


def _base_step(name: str, nodes: dict[Path, int], min_count: int) -> WorkingStep:
    base = {path[:-1]: rows for path, rows in nodes.items() if len(path) > 1 and path[-1] == name}
    together: Counter[str] = Counter()
    for path, rows in base.items():
        together.update(dict.fromkeys(path, rows))
    frequent = ", ".join(f"{other} ({rows})" for other, rows in together.most_common() if rows >= min_count)
    text = (
        tr("On the paths that lead to it, these are frequent and make a smaller tree: {items}.", items=frequent)
        if frequent
        else tr("No item is frequent on the paths that lead to it.")
    )
    columns = (Column(tr("Path"), [", ".join(path) for path in base]), Column(tr("Rows"), list(base.values())))
    table = TableView(key="pattern-base", title=tr("Conditional pattern base"), columns=columns)
    return WorkingStep(tr("Itemsets that end in {item}", item=name), text, views=(table,) if base else ())
