"""Mining association rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.result import Result
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.rule_miner import RuleMiner, Rules
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.steps.preparation import prepare
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Metric, Page, TableView, View, Working
from galaxy_gui.registry import resolve
from galaxy_gui.reports import rules as report
from galaxy_gui.reports.plain import table_text

_RULES_IN_TEXT = 100


def associate(data: Source, miner: str | RuleMiner = "apriori", *, filters: Steps = ()) -> "Association":
    """Find frequent itemsets and association rules. The class takes part like any other attribute.

    Args:
        data: A data set, a path or a DataFrame.
        miner: A spec, such as "apriori min_support=0.1".
        filters: Steps to run first, as specs, in order.

    Returns:
        An `Association`.

    Example:
        >>> result = gx.associate(gx.sample("weather.nominal"), "apriori min_support=0.25")
        >>> result.to_dict()["rules"][0]["confidence"]
        1.0
    """
    algorithm, steps = resolve(miner, RuleMiner), as_steps(filters)
    with jobs.stage(0, 0.05, tr("Preparing the data")):
        preparation = prepare(load(data), steps, fit_once=True)
    with jobs.stage(0.05, 1, tr("Finding rules")):
        rules = algorithm.mine(preparation.shown)
    notes = (*preparation.shown.notes, *rules.notes)
    return Association(algorithm=algorithm, preparation=preparation, notes=notes, rules=rules)


@stored("association")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Association(Result):
    """The `Result` of mining association rules.

    Attributes:
        rules: The rules, best first. `rules.text(i)` writes one out.

    Example:
        >>> result = gx.associate(gx.sample("weather.nominal"), "apriori max_rules=3")
        >>> len(result.rules)
        3
    """

    algorithm: RuleMiner
    rules: Rules

    def headline(self) -> tuple[Metric, ...]:
        rules = self.rules
        rows = tr_n("{n} row", "{n} rows", rules.min_count)
        return (
            Metric(tr("Rules"), len(rules), ",.0f"),
            Metric(tr("Itemsets"), len(rules.itemsets), ",.0f", help=tr("The sets of items that reach the support.")),
            Metric(tr("Minimum support"), rules.min_support, remark=rows),
            Metric(tr("Highest lift"), rules.measures["lift"].max() if len(rules) else None, ".2f"),
        )

    def rule_table(self) -> TableView:
        return report.rule_table(self.rules, self.preparation.shown)

    def itemset_table(self) -> TableView:
        return report.itemset_table(self.rules.itemsets, self.preparation.shown)

    @public
    def view(self, key: str) -> View:
        """The diagram of items and rules is "rules", or "network" after its page."""
        if key in ("rules", "network", "scatter") and not len(self.rules):
            raise DataError(tr("There are no rules to draw. Lower the support or the confidence."))
        return super().view("rules" if key == "network" else key)

    def working(self) -> tuple[Working, ...]:
        working = self.algorithm.explain(self.preparation.shown, self.rules)
        return () if working is None else (working,)

    def _pages(self) -> Sequence[Page]:
        pages = [
            Page(key="rules", title=tr("Rules"), build=lambda: (self.rule_table(),)),
            Page(key="itemsets", title=tr("Itemsets"), build=lambda: (self.itemset_table(),)),
        ]
        if len(self.rules):
            pages += [
                Page(key="network", title=tr("Network"), build=self._graph),
                Page(key="scatter", title=tr("Scatter"), build=lambda: (report.rule_scatter(self.rules),)),
            ]
        return (*pages, Page(key="working", title=tr("Working"), build=self.working))

    def _graph(self) -> tuple[View, ...]:
        return (report.rule_graph(self.rules, self.preparation.shown),)

    def _sections(self) -> Sequence[tuple[str, str]]:
        summary = "\n".join(
            f"{figure.label}: {figure.text}" + (f" ({figure.remark})" if figure.remark else "")
            for figure in self.headline()
        )
        sets = self.rules.itemsets
        return [
            (tr("Summary"), summary),
            (tr("Itemsets by size"), table_text(report.size_table(sets, self.preparation.shown)) if len(sets) else ""),
            (tr("Rules, best first"), report.rules_text(self.rules, _RULES_IN_TEXT)),
        ]

    def _figures(self) -> dict[str, Any]:
        rules = self.rules
        return {
            "min_support": rules.min_support,
            "min_count": rules.min_count,
            "itemset_count": len(rules.itemsets),
            "itemsets_by_size": rules.itemsets.by_size,
            "rules": report.rule_dicts(rules),
        }
