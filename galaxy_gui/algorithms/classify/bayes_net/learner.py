"""The Bayesian network learner and its model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify.bayes_net import pictures, search
from galaxy_gui.algorithms.classify.bayes_net.network import Network, filled_codes, node_positions
from galaxy_gui.algorithms.classify.bayes_net.scoring import MAX_TABLE_CELLS, Score, Scorer, combined
from galaxy_gui.algorithms.classify.discretized import fit_discretized
from galaxy_gui.algorithms.classify.naive_bayes.estimates import LabelCounts
from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.specs.weka_flags import named
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View, Working

_WEKA = "weka.classifiers.bayes."
_K2 = {"search": ("k2",)}


def _weka_search(path: str) -> Mapping[str, object]:
    """Once K2 is named, WEKA sets no limit on the parents unless -P follows."""
    searches: dict[str, Mapping[str, object]] = {"K2": {"search": "k2", "max_parents": None}, "TAN": {"search": "tan"}}
    name = path.removeprefix(f"{_WEKA}net.search.local.")
    if name not in searches:
        raise ValueError(path)
    return searches[name]


def _weka_estimator(path: str) -> Mapping[str, object]:
    if path.removeprefix(f"{_WEKA}net.estimate.") != "SimpleEstimator":
        raise ValueError(path)
    return {}


@dataclass(frozen=True, kw_only=True)
class BayesNet(Learner):
    name = "bayes-net"
    title = mark("Bayesian network")
    summary = mark("Like naive Bayes, but an attribute's probabilities may also depend on other attributes.")
    keywords = ("Bayes", "K2", "TAN", "belief network", "tree-augmented", "graphical model")
    weka = (
        WekaName(
            f"{_WEKA}BayesNet",
            defaults={"max_parents": 1},
            values={
                "-Q": _weka_search,
                "-P": lambda text: {"max_parents": int(text)},
                "-S": named("score", BAYES="bayes", BDEU="bdeu", MDL="mdl", ENTROPY="entropy", AIC="aic"),
                "-E": _weka_estimator,
                "-A": "smoothing",
            },
            switches={"-N": {"from_class": False}, "-D": {}, "--": {}},
        ),
    )
    paper = (
        "G. Cooper and E. Herskovits (1992). A Bayesian method for the induction of probabilistic networks from data. "
        "Machine Learning 9(4), 309-347. N. Friedman, D. Geiger and M. Goldszmidt (1997). Bayesian network "
        "classifiers. Machine Learning 29(2-3), 131-163."
    )
    group = LearnerGroup.BAYES

    search: Annotated[
        Literal["k2", "tan"],
        Option(
            mark("Search method"),
            mark("K2 gives each attribute the best parents among those before it. TAN joins the attributes in a tree."),
        ),
    ] = "k2"
    max_parents: Annotated[
        int | None,
        Option(
            mark("Most parents"), mark("The class counts as one, so 1 gives naive Bayes."), minimum=0, enabled_when=_K2
        ),
    ] = 2
    from_class: Annotated[
        bool,
        Option(
            mark("Start from naive Bayes"),
            mark("The class is a parent of every attribute. Otherwise it must earn each arrow."),
            advanced=True,
            enabled_when=_K2,
        ),
    ] = True
    score: Annotated[
        Score,
        Option(
            mark("Scoring"),
            mark("How parents are judged. MDL and AIC charge for larger tables, and entropy does not."),
            advanced=True,
        ),
    ] = "bayes"
    smoothing: Annotated[
        float,
        Option(mark("Smoothing"), mark("Added to every count in the tables."), minimum=0, maximum=1e12, advanced=True),
    ] = 0.5

    def _fit(self, data: Dataset) -> Model:
        return fit_discretized(self._fit_labels, data.drop_zero_weight())

    def _fit_labels(self, data: Dataset) -> Model:
        positions = data.schema.derived(node_positions)
        sizes = data.schema.derived(label_counts)[positions]
        modes = np.array([data.label_weights(position).argmax() for position in positions.tolist()], np.int64)
        codes = filled_codes(data, positions, modes)
        memory.require(32 * int(sizes.sum()) * int(sizes[-1]))
        scorer = Scorer(codes, sizes, self.score)
        parents = search.tan(scorer) if self.search == "tan" else search.k2(scorer, self.max_parents, self.from_class)

        def table(node: int) -> LabelCounts:
            jobs.checkpoint()
            family = [node, *parents[node]]
            counts = np.bincount(combined(codes, sizes, family), data.given_weights, math.prod(sizes[family].tolist()))
            return LabelCounts(counts.reshape(sizes[node], -1).astype(np.float64), self.smoothing)

        tables, notes = tuple(map(table, range(len(sizes)))), []
        if scorer.met_limit:
            message = tr(
                "Parents that need a table of over {limit} cells were not tried, so WEKA's network may differ.",
                limit=MAX_TABLE_CELLS,
            )
            notes.append(Note(message))
        if not self.smoothing and not all(each.counts.all() for each in tables):
            message = tr(
                "With no smoothing, a row may fit no class. The priors then decide, where WEKA gives no answer."
            )
            notes.append(Note(message))
        return BayesNetModel(
            schema=data.schema,
            notes=tuple(notes),
            parents=tuple(parents),
            tables=tables,
            modes=modes,
            row_count=len(data),
        )


@stored("bayes-net")
@dataclass(frozen=True, kw_only=True, eq=False)
class BayesNetModel(Network):
    """The network, with its text, pictures and working."""

    def text(self) -> str:
        return pictures.text(self)

    def facts(self) -> dict[str, Any]:
        names = [node.name for node in self.nodes]
        parents = {name: [names[parent] for parent in own] for name, own in zip(names, self.parents, strict=True)}
        return {"parents": parents, "log_scores": pictures.log_scores(self)}

    def views(self, data: Dataset) -> tuple[View, ...]:
        return pictures.views(self)

    def explain(self, data: Dataset) -> Working:
        return pictures.model_working(self)

    def explain_row(self, row: Dataset) -> Working:
        return pictures.row_working(self, row)
