"""A learner that chooses another's options by cross-validation on its own training rows."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, Literal

import numpy as np

from galaxy_gui.algorithms.classify.knn.learner import NearestNeighbours
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.tuning.model import TunedModel
from galaxy_gui.algorithms.classify.tuning.search import settings_of
from galaxy_gui.algorithms.classify.tuning.weka_ranges import read_range, with_option_names
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.sampling.folds import deal_folds
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.specs.option_paths import reachable_options, with_values
from galaxy_gui.core.specs.spec_text import field_text
from galaxy_gui.core.wrapping import Wrapper

_LEAST_PROBABILITY = 1e-15
_DEFAULT = C45()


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
    measure: Annotated[
        Literal["auto", "log-loss", "rmse", "mae"],
        Option(
            mark("Measure"),
            mark(
                "What to make least. Auto is the error rate, the mean loss if there is a loss matrix, or RMSE "
                "for numbers."
            ),
            advanced=True,
        ),
    ] = "auto"
    seed: Annotated[int, Option(mark("Seed"), mark("Settles the inner folds."), advanced=True)] = 1
    as_weka: Annotated[
        bool,
        Option(
            mark("As WEKA does"),
            mark("Shuffle each inner fold's training rows, ignore a loss matrix, and vary only the options given."),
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
        if self.measure == "log-loss" and not data.schema.target.is_categorical:
            raise DataError(tr("Log loss needs classes, and “{name}” is numeric.", name=data.schema.target.name))
        self._settings(data)

    def _fit(self, data: Dataset) -> Model:
        settings, options = self._settings(data), reachable_options(self.learner)
        if not settings[0]:
            return self.learner.fit(data)
        learners, parts = [with_values(self.learner, setting) for setting in settings], self._parts(data)
        with jobs.stage(0, 0.9), jobs.without_previews():
            trials = parallel_map(lambda job: self._trial(data, *job), product(learners, parts))
        failures = [trial for trial in trials if isinstance(trial, DataError)]
        sums = np.array([np.inf if isinstance(trial, DataError) else trial for trial in trials])
        losses = sums.reshape(len(learners), len(parts)).sum(axis=1) / data.weights.sum()
        # With nothing to go by, the learner keeps its own options.
        chosen = int(losses.argmin()) if parts and np.isfinite(losses).any() else None
        with jobs.stage(0.9, 1):
            inner = (self.learner if chosen is None else learners[chosen]).fit(data)
        texts = (
            [tr("Some settings could not be tested, and were passed over. {reason}", reason=failures[0])]
            if failures
            else []
        )
        texts += [] if parts else [tr("There were too few rows to compare settings.")]
        measure = self._measure(inner)
        losses = np.where(np.isfinite(losses) & bool(parts), losses, np.nan)
        return TunedModel(
            schema=data.schema,
            notes=(*inner.notes, *map(Note, texts)),
            inner=inner,
            options=tuple(settings[0]),
            tried=tuple(
                tuple(field_text(options[name].field, value) for name, value in setting.items()) for setting in settings
            ),
            measure=measure,
            results=np.sqrt(losses) if measure == "rmse" else losses,
            chosen=chosen,
        )

    def _parts(self, data: Dataset) -> list[tuple[Rows, slice]]:
        """The dealt rows, and the part of them that each fold tests."""
        order, parts = deal_folds(data, min(self.folds, len(data)), JavaRandom(self.seed))
        return [(order, part) for part in parts] if len(parts) > 1 else []

    def _measure(self, model: Model) -> str:
        if self.measure != "auto":
            return self.measure
        if not model.schema.target.is_categorical:
            return "rmse"
        return "error" if self.as_weka or model.losses() is None else "cost"

    def _trial(self, data: Dataset, learner: Learner, part: tuple[Rows, slice]) -> float | DataError:
        """The fold's summed loss, or why the learner refused it."""
        order, tested = part
        test, train = data.take(order[tested]), np.delete(order, tested)
        if self.as_weka and learner.uses_row_order:
            train = JavaRandom(1).shuffled(train)
        try:
            model = learner.fit(data.take(train if learner.uses_row_order else np.sort(train)))
        except DataError as error:
            return error
        return float(
            np.nan_to_num(test.weights @ _row_losses(model, test, self._measure(model)), nan=np.inf, posinf=np.inf)
        )


def _row_losses(model: Model, test: Dataset, measure: str) -> Floats:
    scores, matrix = model.scores(test), model.losses()
    if measure in ("error", "cost"):
        answers = model.decide(scores)
        return answers != test.target if matrix is None or measure == "error" else matrix[test.target, answers]
    if measure == "log-loss":
        return -np.log(scores[np.arange(len(test)), test.target].clip(_LEAST_PROBABILITY))
    errors = scores - (test.target if scores.ndim == 1 else np.eye(scores.shape[1])[test.target])
    return (np.abs(errors) ** (2 if measure == "rmse" else 1)).reshape(len(test), -1).mean(axis=1)
