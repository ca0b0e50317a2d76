"""Steps inside a learner, so that they go wherever it goes: into an ensemble, a search or a comparison."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.row_seed import row_random
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.filters.discretize import Discretize
from galaxy_gui.algorithms.filters.select import Select
from galaxy_gui.algorithms.selection.weka import as_step
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.filter import Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.option_paths import Changed
from galaxy_gui.core.steps.pipeline import ModelAfterSteps
from galaxy_gui.core.steps.preparation import REPLAYED, run_steps
from galaxy_gui.core.steps.reshaping import TableStep
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wrapping import Resample, Wrapper, needs_sample, reseeded, takes_seed, unweighted

_DEFAULT, _STEPS = C45(), (Discretize(method="fayyad-irani"),)
_SEEDED_BY_TEXT = ("RandomTree", "RandomForest")


@dataclass(frozen=True, kw_only=True)
class Filtered(Wrapper):
    name = "filtered"
    title = mark("Learner with steps")
    summary = mark("Runs steps on the training rows before a learner, and the same fitted steps on new rows.")
    keywords = ("pipeline", "filter", "preprocessing", "text classification")
    paper = (
        "I. H. Witten, E. Frank, M. A. Hall and C. J. Pal (2016). Data Mining: Practical Machine Learning Tools and "
        "Techniques, 4th edition. Morgan Kaufmann."
    )
    weka = (
        WekaName(
            "weka.classifiers.meta.FilteredClassifier",
            defaults={"steps": (Discretize(method="fayyad-irani", positions="first-last"),), "resample": "as-weka"},
            values={"-F": "steps", "-W": "learner", "-S": "seed"},
            switches={"-doNotCheckForModifiedClassAttribute": {}},
        ),
        WekaName(
            "weka.classifiers.meta.AttributeSelectedClassifier",
            defaults={"steps": (Select(measure="cfs", by_spread=True),), "resample": "as-weka", "seed": None},
            values={"-W": "learner"},
            rewrite=as_step,
        ),
    )
    spare_members = (NearestNeighbours(),)
    rank = 89

    steps: Annotated[
        tuple[Filter, ...], Option(mark("Steps"), mark("Are fitted in this order, on the training rows only."))
    ] = _STEPS
    learner: Annotated[Learner, Option(mark("Learner"), mark("Is fitted to what the steps leave."))] = _DEFAULT
    resample: Resample = "if-needed"
    seed: Annotated[
        int | None,
        Option(
            mark("Seed"),
            mark("Settles the seeds of the steps and the learner. With none, they keep their own."),
            advanced=True,
        ),
    ] = 1

    def _passed_on(self, accepted: Capabilities) -> Capabilities:
        """The steps may make inputs of the kind that the learner takes, and fill their gaps."""
        return replace(accepted, numeric_inputs=True, categorical_inputs=True, missing_inputs=True, needs_inputs=False)

    @property
    def resamples(self) -> bool:
        return needs_sample(self.learner, self.resample)

    @property
    def uses_row_order(self) -> bool:
        is_seeded = any(takes_seed(member) for _, member in self.members())
        return super().uses_row_order or is_seeded or any(step.effect not in REPLAYED for step in self.steps)

    def _check_members(self, data: Dataset) -> None:
        """The others are checked as they are fitted, since it takes as long to find what they would be given."""
        for step in self.steps:
            if isinstance(step, TableStep):
                raise DataError(tr("{step} cannot be in a learner. Add it to the data's own steps.", step=step.name))
        (*self.steps, self.learner)[0].check(data)

    def fit(self, data: Dataset) -> Model:
        # The steps see the rows without a class too.
        self.check(data)
        return self._fit(data)

    def _fit(self, data: Dataset) -> Model:
        with jobs.stage(0, 0.2):
            transforms, learner, rows = self.prepared(data)
        with jobs.stage(0.2, 1):
            inner = learner.fit(rows)
        notes = (*inner.notes, *self._seed_notes(data, rows))
        return FilteredModel(schema=data.schema, notes=notes, transforms=transforms, inner=inner, learner=self)

    def _seed_notes(self, data: Dataset, rows: Dataset) -> Iterator[Note]:
        reads_text = any(weka.short in _SEEDED_BY_TEXT for _, each in self.learner.walk() for weka in each.weka)
        if self.resample == "as-weka" and reads_text:
            known = {label for attribute in data.schema for label in attribute.labels}
            if any(not known.issuperset(attribute.labels) for attribute in rows.schema):
                yield Note(
                    tr("WEKA takes a seed from a row's text, and names the steps' labels otherwise, so it may differ.")
                )

    def prepared(self, data: Dataset) -> tuple[tuple[Transform, ...], Learner, Dataset]:
        """The steps to replay, the learner with its seed, and the rows that it gets."""
        seed = 1 if self.seed is None else self.seed
        random = row_random(data, seed) if self.uses_row_order else JavaRandom(seed)
        stages = run_steps([self._seeded(step, random) for step in self.steps], data)
        for stage in stages:
            if stage.step.effect in REPLAYED and not _has_same_class(stage.data, data):
                message = tr(
                    "The step {step} changes the class, which a step inside a learner may not. Add it to the data's "
                    "own steps.",
                    step=stage.step.name,
                )
                raise DataError(message)
        rows = stages[-1].data if stages else data
        rows = unweighted(rows, random) if self.resamples else rows
        transforms = tuple(stage.transform for stage in stages if stage.step.effect in REPLAYED)
        return transforms, self._seeded(self.learner, random), rows

    def _seeded(self, member: Changed, random: JavaRandom) -> Changed:
        """WEKA leaves the seed of a selection's inner folds alone."""
        return member if self.seed is None or isinstance(member, Select) else reseeded(member, random)


def _has_same_class(made: Dataset, source: Dataset) -> bool:
    if made.schema.class_index is None or made.schema.target != source.schema.target:
        return False
    return not np.array_equal(made.row_ids, source.row_ids) or np.array_equal(made.target, source.target, True)


@stored("filtered")
@dataclass(frozen=True, kw_only=True, eq=False)
class FilteredModel(ModelAfterSteps):
    """It keeps only the steps that new rows go through: `learner` runs the others again."""

    learner: Filtered

    def part_rows(self, position: int, data: Dataset) -> Dataset:
        return self.learner.prepared(data)[2]

    def text(self) -> str:
        steps = "; ".join(step.spec for step in self.learner.steps)
        return f"{tr('After these steps: {steps}', steps=steps)}\n\n{self.inner.text()}" if steps else self.inner.text()
