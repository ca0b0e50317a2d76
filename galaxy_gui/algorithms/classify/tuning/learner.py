"""A learner that chooses another's options by cross-validation on its own training rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.tuning.model import TunedModel
from galaxy_gui.algorithms.classify.tuning.search import Candidate, Search
from galaxy_gui.algorithms.classify.tuning.settings import settings_of
from galaxy_gui.algorithms.classify.tuning.weka_ranges import read_range, with_option_names
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.option_paths import reachable_options, with_values
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.wrapping import Wrapper
from galaxy_gui.evaluation.measures import MeasureChoice, Scorer, ranking_measure
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import Folds, inner_folds

_DEFAULT = C45()
# Settings are tested in batches that have about this many answers and probabilities.
_BATCH_CELLS = 5_000_000


@dataclass(frozen=True, kw_only=True)
class Tune(Wrapper):
    name = "tune"
    title = mark("Tuned learner")
    summary = mark(
        "Tries settings of another learner by cross-validation inside the training rows, and keeps the best."
    )
    keywords = ("grid search", "hyperparameters", "nested cross-validation")
    paper = (
        "R. Kohavi (1995). Wrappers for Performance Enhancement and Oblivious Decision Graphs. PhD thesis, Stanford "
        "University."
    )
    weka = (
        WekaName(
            "weka.classifiers.meta.CVParameterSelection",
            defaults={"learner": ZeroR(), "folds": 10, "as_weka": True},
            values={"-W": "learner", "-P": read_range, "-X": "folds", "-S": "seed"},
        ),
    )
    spare_members = (NearestNeighbours(),)
    rank = 95

    learner: Annotated[
        Learner, Option(mark("Learner"), mark("The learner to tune, with the options that stay fixed."))
    ] = _DEFAULT
    search: Annotated[
        str,
        Option(
            mark("Values to try"),
            mark(
                "Options and their values, as in k=1,3,5 distance=euclidean,manhattan. 1..9 is every whole number "
                "from 1 to 9. An option of a learner inside the learner has a path, such as learner.k or learners.2.k. "
                "Left empty, the learner's first numeric option is varied."
            ),
            picks=Picks.MEMBER_OPTIONS,
        ),
    ] = ""
    folds: Annotated[int, Option(mark("Inner folds"), mark("The folds that each setting is tested on."), minimum=2)] = 5
    measure: MeasureChoice = "auto"
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True)] = 1
    as_weka: Annotated[
        bool,
        Option(
            mark("As WEKA does"),
            mark("Shuffle each inner fold's training rows, go by the error rate, and vary only the options given."),
            advanced=True,
        ),
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "search", with_option_names(self.learner, self.search))

    def _settings(self, data: Dataset | None = None) -> list[dict[str, Any]]:
        return [{}] if self.as_weka and not self.search.strip() else settings_of(self.learner, self.search, data)

    @property
    def uses_row_order(self) -> bool:
        return True

    def searched_paths(self) -> tuple[str, ...]:
        return tuple(f"learner.{path}" for path in self._settings()[0])

    def check(self, data: Dataset) -> None:
        super().check(data)
        Scorer.check_choice(self.measure, data.schema.target)
        self._settings(data)

    def _fit(self, data: Dataset) -> Model:
        settings, options = self._settings(data), reachable_options(self.learner)
        if not settings[0]:
            return self.learner.fit(data)
        learners = [with_values(self.learner, setting) for setting in settings]
        scorer, folds = self._scorer(data), inner_folds(data, self.folds, self.seed)
        with jobs.stage(0, 0.9):
            trials = list(self._trials(data, learners, folds, scorer)) if folds else [np.nan] * len(learners)
        failures = [each for each in trials if isinstance(each, DataError)]
        results = np.array([np.nan if isinstance(each, DataError) else each for each in trials])
        # With nothing to go by, the learner keeps its own options.
        chosen = int(scorer.as_loss(results).argmin()) if np.isfinite(results).any() else None
        with jobs.stage(0.9, 1):
            inner = (self.learner if chosen is None else learners[chosen]).fit(data)
        texts = (
            [tr("Some settings could not be tested, and were passed over. {reason}", reason=failures[0])]
            if failures
            else []
        )
        texts += [] if folds else [tr("There were too few rows to compare settings.")]
        as_error = scorer.name == "accuracy"
        return TunedModel(
            schema=data.schema,
            notes=(*inner.notes, *map(Note, texts)),
            inner=inner,
            options=tuple(settings[0]),
            tried=tuple(
                tuple(field_text(options[name].field, value) for name, value in setting.items()) for setting in settings
            ),
            measure="error" if as_error else scorer.name,
            label=scorer.label,
            results=1 - results if as_error else results,
            chosen=chosen,
        )

    def _scorer(self, data: Dataset) -> Scorer:
        if self.as_weka and self.measure == "auto":
            return Scorer.for_data(data, ranking_measure(data.schema.has_classes, has_costs=False))
        return Scorer.for_data(data, self.measure, [self.learner])

    def _trials(
        self, data: Dataset, learners: list[Learner], folds: Folds, scorer: Scorer
    ) -> Iterator[float | DataError]:
        """Each one's score on the inner folds, or why it refused one of them."""
        if self.as_weka:
            folds = folds.reordered(lambda rows: JavaRandom(1).shuffled(rows))
        search, cells = Search(data), len(data) * (len(data.schema.target.labels) + 5)
        for batch in blocks(len(learners), _BATCH_CELLS // cells + 1):
            candidates = list(map(Candidate, learners[batch]))
            with jobs.stage(batch.start / len(learners), batch.stop / len(learners)):
                search.test(candidates, folds)
            yield from (each.refusal or scorer.of(Predictions.pooled(each.tests)) for each in candidates)
