"""Different learners, fitted to the same rows, whose answers are combined (Kittler and others, 1998)."""

from dataclasses import dataclass
from typing import Annotated, Literal

from galaxy_gui.algorithms.classify.ensemble import EnsembleModel
from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.linear.least_squares import LeastSquares
from galaxy_gui.algorithms.classify.naive_bayes.learner import NaiveBayes
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.specs.weka_flags import idle, named
from galaxy_gui.core.wrapping import Wrapper, merged_notes

_DEFAULT = (C45(), NaiveBayes(), NearestNeighbours())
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

    def check(self, data: Dataset) -> None:
        super().check(data)
        target = data.schema.target
        if self.rule in ("majority", "product") and not target.is_categorical:
            raise DataError(
                tr("The rule “{rule}” needs classes, and “{name}” is numeric.", rule=tr(self.rule), name=target.name)
            )

    def _fit(self, data: Dataset) -> Model:
        with jobs.without_previews():
            models = tuple(parallel_map(lambda learner: learner.fit(data), self.learners))
        names = tuple(learner.spec for learner in self.learners)
        return EnsembleModel(schema=data.schema, notes=merged_notes(models), models=models, names=names, rule=self.rule)
