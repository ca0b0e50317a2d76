"""PART: a rule list read off partial C4.5 trees."""

from dataclasses import dataclass
from typing import Annotated, Literal

from galaxy_gui.algorithms.classify.trees.builder import Builder, pruning_at
from galaxy_gui.algorithms.classify.trees.kernels.layout import Criteria
from galaxy_gui.algorithms.classify.trees.options import IDLE_SEED, Confidence, MdlCorrection, MinLeaf
from galaxy_gui.algorithms.classify.trees.rule_list import RuleList
from galaxy_gui.algorithms.classify.trees.training import training
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option


@dataclass(frozen=True, kw_only=True)
class Part(Learner):
    name = "part"
    title = mark("PART rules")
    summary = mark("A list of rules, each the best leaf of a C4.5 tree on the rows that earlier rules left.")
    keywords = ("rules", "decision list", "covering")
    paper = (
        "Eibe Frank, Ian H. Witten (1998). Generating Accurate Rule Sets Without Global Optimization. "
        "15th International Conference on Machine Learning, 144-151."
    )
    group = LearnerGroup.RULES
    weka = (
        WekaName(
            "weka.classifiers.rules.PART",
            values={"-C": "confidence", "-M": "min_leaf", "-Q": IDLE_SEED},
            switches={"-U": {"pruning": "none"}, "-J": {"mdl_correction": False}},
        ),
    )
    rank = 110

    pruning: Annotated[
        Literal["error-based", "none"],
        Option(mark("Pruning"), mark("Error-based pruning gives fewer and shorter rules.")),
    ] = "error-based"
    confidence: Confidence = 0.25
    min_leaf: MinLeaf = 2
    mdl_correction: MdlCorrection = True

    def _fit(self, data: Dataset) -> Model:
        rows = training(data.drop_zero_weight())
        criteria = Criteria(float(self.min_leaf), True, self.mdl_correction)
        builder = Builder(data.schema, rows, criteria, rows.rows, rows.weights)
        builder.cover(pruning_at(self.confidence, raising=False), prunes=self.pruning != "none")
        return RuleList(schema=data.schema, rules=builder.rules(), tiny=builder.tiny_attributes())
