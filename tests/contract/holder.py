"""A wrapper with a place for members of every family, singly and in lists."""

from dataclasses import dataclass
from typing import Annotated

from galaxy_gui import registry
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core.algorithm import Family, WekaName
from galaxy_gui.core.clusterer import Clusterer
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

    def _fit(self, data):
        models = tuple(learner.fit(data) for learner in self.member_learners)
        return EnsembleModel(schema=data.schema, models=models, names=tuple(map(str, self.member_learners)))


def register(monkeypatch):
    known = {cls.name: cls for cls in (*registry.algorithms(), Holder)}
    monkeypatch.setattr(registry, "_by_name", lambda: known)


def holding(member):
    if member.family is Family.CLUSTERER:
        return Holder(clusterer=member)
    option = {Family.LEARNER: "learners", Family.FILTER: "steps", Family.RULE_MINER: "miners"}[member.family]
    return Holder(**{option: (member, member)})
