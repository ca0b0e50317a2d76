"""Scoring a test's predictions. NaN stands for undefined."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Codes, Floats, frozen, ratio
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.stored import stored
from galaxy_gui.evaluation.confusion import Confusion
from galaxy_gui.evaluation.curves import sweep
from galaxy_gui.evaluation.predictions import Predictions

_ROWS_WORTH_A_THREAD = 5000
_LEAST_PROBABILITY = 1e-15


@stored("errors")
@dataclass(frozen=True)
class Errors:
    """Mean absolute and root mean squared error; and the same for answering with each training part's prior."""

    mae: float
    rmse: float
    baseline_mae: float
    baseline_rmse: float

    @property
    def rae(self) -> float:
        return float(ratio(self.mae, self.baseline_mae))

    @property
    def rrse(self) -> float:
        return float(ratio(self.rmse, self.baseline_rmse))


@stored("class-scores")
@dataclass(frozen=True, kw_only=True, eq=False)
class ClassScores:
    confusion: Confusion
    errors: Errors
    roc_areas: Floats
    prc_areas: Floats
    baseline_accuracy: float
    log_loss: float = np.nan

    def per_class(self) -> dict[str, Floats]:
        confusion = self.confusion
        return {
            "tp_rate": confusion.tp_rate,
            "fp_rate": confusion.fp_rate,
            "precision": confusion.precision,
            "recall": confusion.tp_rate,
            "f1": confusion.f1,
            "mcc": confusion.mcc,
            "roc_area": self.roc_areas,
            "prc_area": self.prc_areas,
        }

    @property
    def roc_area(self) -> float:
        return float(self.confusion.weighted_mean(self.roc_areas))


@stored("number-scores")
@dataclass(frozen=True, kw_only=True)
class NumberScores:
    errors: Errors
    correlation: float
    r2: float
    total: float


def score(predictions: Predictions) -> ClassScores | NumberScores:
    scored = predictions.scored()
    if not scored.weights.any():
        raise DataError(tr("No test row has a value for the class, “{name}”.", name=predictions.target.name))
    return _class_scores(scored) if scored.target.is_categorical else _number_scores(scored)


def _class_scores(scored: Predictions) -> ClassScores:
    classes, total = len(scored.target.labels), scored.weights.sum()

    def areas(code: int) -> tuple[float, float]:
        curve = sweep(scored, code)
        return curve.roc_area, curve.prc_area

    each = parallel_map if len(scored) > _ROWS_WORTH_A_THREAD else map
    roc_areas, prc_areas = np.array(list(each(areas, range(classes)))).T
    actual, weights = frozen(scored.actual, np.int32), frozen(scored.weights, np.float64)
    own, prior = (
        _probability_errors(frozen(table, np.float64), frozen(lines, np.int32), actual, weights)
        for table, lines in ((scored.scores, np.arange(len(scored))), (scored.priors, scored.folds))
    )
    cells = total * classes
    majority = scored.priors.argmax(axis=1)[scored.folds]
    return ClassScores(
        confusion=scored.confusion(),
        errors=Errors(own[0] / cells, np.sqrt(own[1] / cells), prior[0] / cells, np.sqrt(prior[1] / cells)),
        roc_areas=roc_areas,
        prc_areas=prc_areas,
        baseline_accuracy=float(weights[majority == actual].sum() / total),
        log_loss=float(weights @ log_losses(scored) / total),
    )


def log_losses(scored: Predictions) -> Floats:
    return -np.log(scored.scores[np.arange(len(scored)), scored.actual].clip(_LEAST_PROBABILITY))


def _number_scores(scored: Predictions) -> NumberScores:
    def mean(values: Floats) -> float:
        return float(np.average(values, weights=scored.weights))

    def deviations(values: Floats) -> Floats:
        # Shifting first makes a constant column exactly 0, whatever its size.
        shifted = values - values[0]
        return shifted - mean(shifted)

    miss, prior_miss = scored.predicted - scored.actual, scored.priors[scored.folds, 0] - scored.actual
    actual, predicted = deviations(scored.actual), deviations(scored.predicted)
    spread = np.sqrt(mean(actual**2)) * np.sqrt(mean(predicted**2))
    return NumberScores(
        errors=Errors(mean(abs(miss)), np.sqrt(mean(miss**2)), mean(abs(prior_miss)), np.sqrt(mean(prior_miss**2))),
        correlation=float(np.clip(ratio(mean(actual * predicted), spread), -1, 1)),
        r2=float(1 - ratio(mean(miss**2), mean(actual**2))),
        total=float(scored.weights.sum()),
    )


@kernel
def _probability_errors(table: Floats, lines: Codes, actual: Codes, weights: Floats) -> tuple[float, float]:
    """Summed absolute and squared differences between `table[lines[row]]` and the row's 0/1 truth."""
    absolute = squared = 0.0
    for row in range(len(actual)):
        row_absolute = row_squared = 0.0
        for code in range(table.shape[1]):
            miss = table[lines[row], code] - (code == actual[row])
            row_absolute += abs(miss)
            row_squared += miss * miss
        absolute += weights[row] * row_absolute
        squared += weights[row] * row_squared
    return absolute, squared
