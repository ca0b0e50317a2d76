"""FP-growth. Its itemsets are Apriori's, so both share one search, and only the working differs."""

from dataclasses import dataclass

from galaxy_gui.algorithms.associate.apriori import WEKA_DEFAULTS, WEKA_FLAGS, Apriori
from galaxy_gui.algorithms.associate.fp_tree import fp_working
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.rule_miner import Rules
from galaxy_gui.core.specs.weka_flags import only
from galaxy_gui.core.views import Working


@dataclass(frozen=True, kw_only=True)
class FPGrowth(Apriori):
    name = "fp-growth"
    title = mark("FP-growth")
    summary = mark("The same rules as Apriori, with the FP-tree as its working.")
    keywords = ("association", "basket", "itemsets", "frequent pattern", "FP-tree")
    paper = "J. Han, J. Pei and Y. Yin (2000). Mining frequent patterns without candidate generation. SIGMOD, 1-12."
    weka = (
        WekaName(
            "weka.associations.FPGrowth",
            defaults={**WEKA_DEFAULTS, "items": "positive"},
            values={**WEKA_FLAGS, "-P": only(2), "-I": lambda text: {"max_items": None if text == "-1" else int(text)}},
            switches={"-S": {"max_rules": None}},
        ),
    )
    rank = Apriori.rank + 1
    rounds_up = True
    usual_scores = dict.fromkeys(Apriori.usual_scores, 0.9)

    def explain(self, data: Dataset, rules: Rules) -> Working:
        return fp_working(data, rules)
