"""One learner, fitted to many samples of the rows, whose answers are averaged (Breiman, 1996)."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from galaxy_gui.algorithms.classify.bags import Bags, BagSize, OutOfBag, noting_unlabelled, out_of_bag_text
from galaxy_gui.algorithms.classify.ensemble import EnsembleModel, held_out_error
from galaxy_gui.algorithms.classify.trees.rep_tree import RepTree
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, LearnerGroup, Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.weka_flags import idle
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Working
from galaxy_gui.core.wording import sentences
from galaxy_gui.core.wrapping import Wrapper, merged_notes, reseeded, sample_source

_DEFAULT = RepTree()


@dataclass(frozen=True, kw_only=True)
class Bagging(Wrapper):
    name = "bagging"
    title = mark("Bagging")
    summary = mark("Fits a learner to many random samples of the rows, and averages the answers.")
    keywords = ("ensemble", "bootstrap aggregating", "committee")
    paper = "Leo Breiman (1996). Bagging predictors. Machine Learning 24(2), 123-140."
    group = LearnerGroup.ENSEMBLES
    weka = (
        WekaName(
            "weka.classifiers.meta.Bagging",
            values={"-W": "learner", "-I": "bags", "-P": "percent", "-S": "seed", "-num-slots": idle(int)},
            switches={
                "-O": {"out_of_bag": True},
                "-represent-copies-using-weights": {"as_weights": True},
                "-print": {},
            },
        ),
    )
    resamples = True
    spare_members = (_DEFAULT,)
    rank = 87

    learner: Annotated[Learner, Option(mark("Learner"), mark("Is fitted to each bag."))] = _DEFAULT
    bags: Annotated[
        int, Option(mark("Bags"), mark("How many samples to draw, each for one member."), minimum=1, maximum=10_000)
    ] = 10
    percent: BagSize = 100.0
    out_of_bag: OutOfBag = False
    as_weights: Annotated[
        bool,
        Option(mark("Copies as weights"), mark("A row drawn three times is one row of weight 3."), advanced=True),
    ] = False
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the bags and the members' seeds."), advanced=True)] = 1

    def bag(self, number: int, source: Dataset, data: Dataset) -> Dataset:
        """The rows of one member, from the `sample_source` of the data."""
        bags = Bags(self.seed, self.percent)
        if not self.as_weights:
            return source.take(bags.rows(number, data))
        return bags.weighted(number, data.replace(groups=source.groups))

    def fit(self, data: Dataset) -> Model:
        return noting_unlabelled(super().fit(data), data)

    def _fit(self, data: Dataset) -> Model:
        bag = partial(self.bag, source=sample_source(data), data=data)
        random, numbers = JavaRandom(self.seed), range(self.bags)
        learners = [reseeded(self.learner, random) for _ in numbers]
        with jobs.without_previews():
            models = tuple(parallel_map(lambda number: learners[number].fit(bag(number)), numbers))
        return BaggedModel(
            schema=data.schema,
            notes=merged_notes(models),
            models=models,
            names=(self.learner.name,) * self.bags,
            learner=self,
            out_of_bag_error=held_out_error(models, map(bag, numbers), data) if self.out_of_bag else None,
        )


@stored("bagging")
@dataclass(frozen=True, kw_only=True, eq=False)
class BaggedModel(EnsembleModel):
    """It keeps no bags: `learner` draws them again."""

    learner: Bagging
    out_of_bag_error: float | None

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        known = labelled(data)
        return self.learner.bag(position, sample_source(known), known)

    def explain(self, data: Dataset) -> Working:
        return Bags(self.learner.seed, self.learner.percent).working(data, len(self.models))

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"out_of_bag_error": self.out_of_bag_error}

    def summary(self) -> str:
        percent, error = short_number(self.learner.percent), self.out_of_bag_error
        drawn = tr("Each learned from {percent}% of the rows, drawn with replacement.", percent=percent)
        return sentences(super().summary(), drawn, out_of_bag_text(error))
