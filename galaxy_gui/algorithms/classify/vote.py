"""Different learners, fitted to the same rows, whose answers are combined (Kittler and others, 1998)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel
from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.specs.weka_flags import idle, named
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import Wrapper, merged_notes

_DEFAULT = (C45(), NaiveBayes(), NearestNeighbours())
_WEIGHTED_RULES = ("average", "product")
_LEAST_PROBABILITY = 1e-4
_WEKA_RULE = named("rule", AVG="average", MAJ="majority", PROD="product", MIN="minimum", MAX="maximum", MED="median")


@dataclass(frozen=True, kw_only=True)
class Vote(Wrapper):
    name = "vote"
    title = mark("Voting")
    summary = mark("Fits several learners to the same rows, and combines their answers.")
    keywords = ("ensemble", "committee", "majority", "averaging")
    weka = (
        WekaName(
            "weka.classifiers.meta.Vote",
            defaults={"learners": (ZeroR(),)},
            values={"-B": "learners", "-R": _WEKA_RULE, "-S": idle(int)},
            switches={"-do-not-print": {}},
        ),
    )
    paper = (
        "J. Kittler, M. Hatef, R. Duin and J. Matas (1998). On combining classifiers. IEEE Transactions on Pattern "
        "Analysis and Machine Intelligence 20(3), 226-239."
    )
    group = LearnerGroup.ENSEMBLES
    spare_members = (LeastSquares(), NearestNeighbours(), NaiveBayes())
    rank = 88

    learners: Annotated[tuple[Learner, ...], Option(mark("Learners"), mark("The members that vote."))] = _DEFAULT
    rule: Annotated[
        Literal["average", "majority", "product", "minimum", "maximum", "median"],
        Option(mark("Rule"), mark("How the members' probabilities or numbers are combined.")),
    ] = "average"
    weights: Annotated[
        tuple[float, ...],
        Option(
            mark("Weights"),
            mark(
                "How much each member counts. With none, they count alike. In a product it is a power: above 1 makes "
                "a timid member bolder, and below 1 makes an overconfident one milder."
            ),
            above=0,
            maximum=1e9,
            advanced=True,
            enabled_when={"rule": _WEIGHTED_RULES},
        ),
    ] = ()

    def check(self, data: Dataset) -> None:
        super().check(data)
        target = data.schema.target
        if self.rule in ("majority", "product") and not target.is_categorical:
            raise DataError(
                tr("The rule “{rule}” needs classes, and “{name}” is numeric.", rule=tr(self.rule), name=target.name)
            )
        if len(self.weights) not in (0, len(self.learners)):
            raise SpecError(tr("weights takes one number for each of the learners."))

    def _fit(self, data: Dataset) -> Model:
        with jobs.without_previews():
            models = tuple(parallel_map(lambda learner: learner.fit(data), self.learners))
        names = tuple(learner.spec for learner in self.learners)
        shared: dict[str, Any] = {
            "schema": data.schema,
            "notes": merged_notes(models),
            "models": models,
            "names": names,
            "rule": self.rule,
        }
        if not (self.weights and self.rule in _WEIGHTED_RULES):
            return EnsembleModel(**shared)
        weights = np.array(self.weights, np.float64)
        return WeightedModel(**shared, weights=weights / weights.sum() if self.rule == "average" else weights)


def floored_logs(probabilities: Floats) -> Floats:
    """No member can rule a class out for good."""
    return np.log(probabilities + _LEAST_PROBABILITY)


def weighted_product(votes: Iterable[Floats], powers: Iterable[float]) -> Floats:
    """Of the members' probabilities, each raised to its power, and scaled to add up to 1."""
    logs = np.asarray(sum(map(np.multiply, powers, map(floored_logs, votes))))
    terms = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(terms / terms.sum(axis=1, keepdims=True))


@stored("weighted-vote")
@dataclass(frozen=True, kw_only=True, eq=False)
class WeightedModel(EnsembleModel):
    """The `weights` are the members' shares of an average, or their powers in a product."""

    weights: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weights.shape != (len(self.models),) or self.rule not in _WEIGHTED_RULES:
            raise ValueError("weights that do not fit the members")

    def _combined(self, votes: Floats) -> Floats:
        if self.rule == "product":
            return weighted_product(votes, self.weights)
        return np.asarray(sum(map(np.multiply, self.weights, votes)))

    def summary(self) -> str:
        weights = ", ".join(map(short_number, self.weights))
        if self.rule == "average":
            return sentences(super().summary(), tr("Their shares are: {shares}.", shares=weights))
        powers = tr(
            "Each probability has {least} added, and is then raised to its member's power: {powers}.",
            least=short_number(_LEAST_PROBABILITY),
            powers=weights,
        )
        return sentences(super().summary(), powers)

    def _formula(self, name: str, votes: Floats, result: float) -> str:
        pairs = zip(map(short_number, self.weights), votes, strict=True)
        if self.rule == "product":
            terms = [f"{short_number(vote + _LEAST_PROBABILITY)}^{power}" for power, vote in pairs]
            return f"{name}: {showing.chain(terms, '×')} → {short_number(result)}"
        terms = [f"{share} × {showing.operand(vote)}" for share, vote in pairs]
        return f"{name} = {showing.chain(terms)} = {short_number(result)}"
