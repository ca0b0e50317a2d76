"""Association rules and itemsets as tables, charts, text and JSON."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Mask
from galaxy_gui.core.data.cells import json_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.rule_miner import Itemsets, Rules
from galaxy_gui.core.views import Axis, Column, GraphView, PlotView, Points, Selection, TableView
from galaxy_gui.core.views.tables import figure_text

_MEASURES = {
    "support": (mark("Support"), ".3f", mark("The share of all rows that hold both sides.")),
    "confidence": (mark("Confidence"), ".3f", mark("Of the rows with the condition, the share with the conclusion.")),
    "lift": (mark("Lift"), ".2f", mark("How many times likelier the condition makes the conclusion. 1 is no effect.")),
    "leverage": (mark("Leverage"), ".3f", mark("Support beyond what chance would give. 0 is no effect.")),
    "conviction": (mark("Conviction"), ".2f", mark("How many times more often the rule would fail by chance.")),
}
_MOST_DRAWN = 1000
_ARROW = re.compile("→|=*=>|->")


def rule_table(rules: Rules, data: Dataset) -> TableView:
    sets = rules.itemsets

    def side(heading: str, itemsets: Codes) -> Column:
        return Column(
            heading,
            itemsets,
            is_text=True,
            wraps=True,
            describe=lambda rule: sets.text(itemsets[rule]),
            keys_settle_text=True,
        )

    def search(text: str) -> Array:
        condition, *conclusion = _ARROW.split(text, maxsplit=1)
        if not conclusion:
            return np.flatnonzero(_matching(sets, text)[rules.wholes])
        wanted = _matching(sets, condition)[rules.conditions] & _matching(sets, conclusion[0])[rules.conclusions]
        return np.flatnonzero(wanted)

    columns = (
        side(tr("If"), rules.conditions),
        side(tr("Then"), rules.conclusions),
        Column(tr("Rows"), sets.counts[rules.wholes], ".0f", tr("The rows that hold both sides.")),
        *(Column(tr(title), rules.measures[name], style, tr(help)) for name, (title, style, help) in _MEASURES.items()),
    )
    return TableView(
        key="rule-table",
        title=tr("Rules, best first"),
        search_hint=tr("Search for items by name. “-> milk” finds the rules that conclude milk."),
        columns=columns,
        select=_rows_of_rule(rules, data),
        search=search,
    )


def itemset_table(sets: Itemsets, data: Dataset) -> TableView:
    sizes = np.repeat(np.arange(1, len(sets.by_size) + 1, dtype=np.int8), sets.by_size)
    columns = (
        Column(tr("Itemset"), np.arange(len(sets), dtype=np.int32), describe=lambda line: sets.text(line + 1)),
        Column(tr("Items"), sizes, ".0f"),
        Column(tr("Rows"), sets.counts[1:], ".0f"),
        Column(tr("Support"), sets.counts[1:] / sets.rows, ".3f", tr("The share of all rows that hold every item.")),
    )
    return TableView(
        key="itemsets",
        title=tr("Frequent itemsets"),
        columns=columns,
        select=lambda line: Selection(sets.text(line + 1), data.row_ids[sets.presence(data, line + 1)]),
        search=lambda text: np.flatnonzero(_matching(sets, text)[1:]),
    )


def size_table(sets: Itemsets, data: Dataset) -> TableView:
    sizes = np.arange(1, len(sets.by_size) + 1)
    columns = [Column(tr("Items"), sizes, ".0f"), Column(tr("Itemsets"), sets.by_size, "d")]
    labels = sets.items.attributes == data.schema.class_index
    if labels.sum() > 1:
        columns.append(Column(tr("With a class"), np.add.reduceat(sets.containing(labels), sets.starts[1:-1]), ".0f"))
    return TableView(key="sizes", title=tr("Itemsets by size"), columns=tuple(columns))


def rule_scatter(rules: Rules) -> PlotView:
    points = Points(
        x=rules.measures["support"],
        y=rules.measures["confidence"],
        shades=rules.measures["lift"],
        shade_title=tr("Lift"),
        describe=lambda rule: _description(rules, rule),
    )
    return PlotView(
        key="scatter",
        title=tr("Support against confidence"),
        caption=tr("Each point is a rule."),
        x=Axis(tr("Support")),
        y=Axis(tr("Confidence")),
        layers=(points,),
    )


def rule_graph(rules: Rules, data: Dataset) -> GraphView:
    sets, count = rules.itemsets, min(_MOST_DRAWN, len(rules))
    places: dict[int, int] = {}

    def placed(itemsets: Codes) -> tuple[tuple[int, ...], ...]:
        members = (sets.members(itemset) for itemset in itemsets[:count])
        return tuple(tuple(places.setdefault(item, len(places)) for item in items) for items in members)

    conditions, conclusions = placed(rules.conditions), placed(rules.conclusions)
    return GraphView(
        key="rules",
        title=tr("Items and the best rules"),
        caption=tr("Each circle is a rule. Arrows lead from its condition, through it, to its conclusion."),
        items=tuple(sets.items.names[item] for item in places),
        conditions=conditions,
        conclusions=conclusions,
        sizes=rules.measures["support"][:count],
        size_title=tr("Support"),
        shades=rules.measures["lift"][:count],
        shade_title=tr("Lift"),
        describe=lambda rule: _description(rules, rule),
        select=_rows_of_rule(rules, data),
    )


def rules_text(rules: Rules, most: int) -> str:
    """As WEKA lists them: each side is followed by its count of rows."""
    sets, shown = rules.itemsets, min(most, len(rules))
    lines = [
        f"{rule + 1:>{len(str(shown))}}. {sets.text(rules.conditions[rule])} ({sets.counts[rules.conditions[rule]]})"
        f" ==> {sets.text(rules.conclusions[rule])} ({sets.counts[rules.wholes[rule]]})    {_figures(rules, rule)}"
        for rule in range(shown)
    ]
    if shown < len(rules):
        lines.append(tr("… and {count:,} more. Export the rules to get them all.", count=len(rules) - shown))
    return "\n".join(lines)


def rule_dicts(rules: Rules) -> list[dict[str, Any]]:
    """JSON has no infinity, so the conviction of a rule that never fails is null."""
    sets = rules.itemsets
    names = {itemset: sets.names(itemset) for itemset in np.union1d(rules.conditions, rules.conclusions).tolist()}
    jobs.checkpoint()
    columns = {
        "if": [names[itemset][:] for itemset in rules.conditions.tolist()],
        "then": [names[itemset][:] for itemset in rules.conclusions.tolist()],
        "count": sets.counts[rules.wholes].tolist(),
        "if_count": sets.counts[rules.conditions].tolist(),
        **{name: list(map(json_number, rules.measures[name].tolist())) for name in _MEASURES},
    }
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _matching(sets: Itemsets, text: str) -> Mask:
    """The sets in which every word of the text is part of some item's name."""
    names = [name.casefold() for name in sets.items.names]
    matches = np.ones(len(sets.counts), bool)
    for word in set(text.casefold().replace(",", " ").split()):
        matches &= sets.containing(np.array([word in name for name in names], bool))
    return matches


def _rows_of_rule(rules: Rules, data: Dataset) -> Callable[[int], Selection]:
    return lambda rule: Selection(rules.text(rule), data.row_ids[rules.itemsets.presence(data, rules.wholes[rule])])


def _figures(rules: Rules, rule: int) -> str:
    return ", ".join(
        f"{tr(title).lower()} {figure_text(rules.measures[name][rule], style)}"
        for name, (title, style, _) in _MEASURES.items()
    )


def _description(rules: Rules, rule: int) -> str:
    return f"{rules.text(rule)}\n{_figures(rules, rule)}"
