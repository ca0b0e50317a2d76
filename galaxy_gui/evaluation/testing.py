"""Fitting a learner and asking it about test rows."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.priors import class_prior, priors_without
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError, Note
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.runtime.time_share import TimeShare
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import Folds

MAX_PROBABILITIES = 400_000_000
# With the copies that models and scores make of it.
_BYTES_A_PROBABILITY = 24


@dataclass(frozen=True, eq=False)
class Trial:
    """`notes` say where a fold's model may differ from WEKA's, which the model of all rows need not show."""

    predictions: Predictions
    model: Model | None
    notes: tuple[Note, ...] = ()


def check_size(truth: Dataset) -> None:
    if len(truth) * len(truth.schema.target.labels) > MAX_PROBABILITIES:
        message = tr(
            "{rows} rows by {classes} classes are past the limit of {limit} probabilities. Take a sample of the rows.",
            rows=len(truth),
            classes=len(truth.schema.target.labels),
            limit=MAX_PROBABILITIES,
        )
        raise LimitError(message)
    memory.require(_BYTES_A_PROBABILITY * len(truth) * len(truth.schema.target.labels))


def run_folds(learner: Learner, data: Dataset, truth: Dataset, folds: Folds, fit_all: bool = False) -> Trial:
    """Fit on each fold's rows of `data` in parallel, and on all rows too if asked. `truth` has the rows' classes."""
    check_size(truth)
    # A fresh handle, so that what learners share between folds is let go afterwards. Inner folds share the outer's.
    data = data.replace() if data.taken_from is None else data
    target, fold_of_row = truth.schema.target, folds.of_rows()
    rows, slot_of_row = np.flatnonzero(fold_of_row >= 0), np.cumsum(fold_of_row >= 0) - 1
    predictions = Predictions(
        target=target,
        rows=rows,
        actual=truth.target[rows],
        scores=np.empty((len(rows), len(target.labels)) if target.is_categorical else len(rows)),
        predicted=np.empty(len(rows), truth.target.dtype),
        weights=truth.weights[rows],
        folds=fold_of_row[rows],
        priors=np.array([class_prior(truth.take(fold.train)) for fold in folds])
        if folds.by_time
        else priors_without(truth, fold_of_row, len(folds)),
    )

    time_share, notes = TimeShare(len(folds)), dict[str, Note]()

    def enter(test: Rows, scores: Floats, model: Model) -> None:
        slots = slot_of_row[test]
        predictions.scores[slots], predictions.predicted[slots] = scores, model.decide(scores)

    def run(number: int | None) -> Model | None:
        if number is None:
            with time_share.of_all_rows():
                return learner.fit(data)
        test, train = folds[number]
        with jobs.without_previews(), jobs.stage(0, 0.8), time_share.of_fold():
            model = fit_part(learner, data.take(train))
        notes.update({note.text: note for note in model.notes if note.compares_with_weka})
        with jobs.stage(0.8, 1):
            enter(test, checked_scores(model, data.take(test)), model)
        return None

    with jobs.stage(0, 0):
        known = learner.left_out_scores(data) if len(folds) == len(data) else None
    if known is None:
        # The model that will be shown goes first, so that its previews appear at once.
        model = parallel_map(run, [*[None] * fit_all, *range(len(folds))])[0]
        return Trial(predictions, model, tuple(map(notes.__getitem__, sorted(notes))))
    with jobs.stage(0, 0):
        whole = learner.fit(data)
    enter(*known, whole)
    parallel_map(run, np.delete(fold_of_row, known[0]).tolist())
    return Trial(predictions, whole)


def ask(model: Model, data: Dataset, truth: Dataset, prior: Floats) -> Predictions:
    """A fitted model's answers for all of `data`. `truth` may add classes that the training rows lacked."""
    check_size(truth)
    scores = checked_scores(model, data)
    predicted = model.decide(scores)
    unseen = len(truth.schema.target.labels) - len(prior)
    if unseen > 0:
        scores, prior = np.pad(scores, ((0, 0), (0, unseen))), np.pad(prior, (0, unseen))
    return Predictions(
        target=truth.schema.target,
        rows=np.arange(len(truth)),
        actual=truth.target,
        scores=scores,
        predicted=predicted,
        weights=truth.weights,
        folds=np.zeros(len(truth), np.int32),
        priors=prior[np.newaxis],
    )


def checked_scores(model: Model, data: Dataset) -> Floats:
    memory.require(_BYTES_A_PROBABILITY * len(data) * len(model.schema.target.labels))
    scores = model.scores(data)
    if not np.isfinite(scores).all():
        raise DataError(tr("The model's answer overflows for some rows. Look for infinite or huge values in them."))
    return scores


def fit_part(learner: Learner, part: Dataset) -> Model:
    try:
        return learner.fit(part)
    except DataError as error:
        raise DataError(
            tr("The training part of this test is unsuitable. {reason}", reason=error), error.fix
        ) from error
