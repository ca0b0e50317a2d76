"""A wrapper with a place for members of every family, singly and in lists."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any
from unittest.mock import patch

from galaxy_gui import registry
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.algorithm import Algorithm, Family, WekaName
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.options import Option
from galaxy_gui.core.rule_miner import RuleMiner
from galaxy_gui.core.wrapping import Wrapper

ZERO = ZeroR()


@dataclass(frozen=True, kw_only=True)
class Holder(Wrapper):
    name = "holder"
    title = "Holder"
    summary = "Holds anything."
    weka = (WekaName("weka.Hold", values={"-W": "learner", "-B": "learners", "-F": "steps"}),)

    learner: Annotated[Learner, Option("Learner", "One.")] = ZERO
    learners: Annotated[tuple[Learner, ...], Option("Learners", "Many.")] = ()
    steps: Annotated[tuple[Filter, ...], Option("Steps", "Many.")] = ()
    clusterer: Annotated[Clusterer | None, Option("Clusterer", "One or none.")] = None
    miners: Annotated[tuple[RuleMiner, ...], Option("Miners", "Many.")] = ()

    def _fit(self, data: Dataset) -> EnsembleModel:
        models = tuple(learner.fit(data) for learner in self.member_learners)
        return EnsembleModel(schema=data.schema, models=models, names=tuple(map(str, self.member_learners)))


@contextmanager
def registered(algorithm: Algorithm) -> Iterator[None]:
    """Inside, specs and files can name the algorithm, its members and the holder, as if they were installed."""
    added: list[type[Algorithm]] = [Holder, *(type(member) for _, member in algorithm.walk())]
    known = {cls.name: cls for cls in (*registry.algorithms(), *added)}
    with patch.object(registry, "_by_name", lambda: known):
        yield


def holding(member: Any) -> Holder:
    if member.family is Family.CLUSTERER:
        return Holder(clusterer=member)
    option = {Family.LEARNER: "learners", Family.FILTER: "steps", Family.RULE_MINER: "miners"}[member.family]
    members: dict[str, Any] = {option: (member, member)}
    return Holder(**members)
