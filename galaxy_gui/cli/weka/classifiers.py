"""Training and testing a classifier from WEKA's flags."""

import numpy as np

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.supervised import evaluate
from galaxy_gui.cli.weka.flags import Flags, Printed
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.priors import class_prior
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Learner
from galaxy_gui.evaluation.scores import ClassScores, NumberScores, score
from galaxy_gui.evaluation.testing import ask
from galaxy_gui.formats.cost_matrix import read_cost_matrix
from galaxy_gui.reports import weka_text


def classify(learner: Learner, flags: Flags) -> Printed:
    data, given = flags.data("-t", "last"), flags.given
    losses = read_cost_matrix(given["-m"], len(data.schema.target.labels)) if "-m" in given else None
    test, scored, listed = _test(flags, data)
    result = evaluate(data, learner, test=test, seed=flags.whole_number("-s", 1), groups=False)
    costs = [] if losses is None else ["=== Evaluation Cost Matrix ===", weka_text.cost_matrix(losses)]
    if "-p" in given:
        table = weka_text.predictions(result.predictions, result.tested, _order(result), _shown(flags, data))
        return "\n" + "\n\n".join([*costs, f"\n=== Predictions {listed} ===", table]) + "\n\n", result.notes
    parts = [] if "-o" in given else ["=== Classifier model (full training set) ===", result.to_dict()["model"]["text"]]
    parts += costs
    if scored and "-v" not in given:
        parts += ["=== Error on training data ===", weka_text.scores(_on_training(result), data.schema.target, losses)]
    heading = scored or "Error on training data"
    parts += [f"=== {heading} ===", weka_text.scores(result.scores, result.predictions.target, losses)]
    return "\n" + "\n\n".join(parts) + "\n\n", result.notes


def _test(flags: Flags, data: Dataset) -> tuple[str | Dataset, str, str]:
    """The test, and WEKA's words over its scores and over its predictions."""
    if "-T" in flags.given:
        return flags.data("-T", "last"), "Error on test data", "on test data"
    if "-split-percentage" in flags.given:
        return f"split:{flags.given['-split-percentage']}", "Error on test split", "on test split"
    if "-no-cv" in flags.given:
        return "train", "", "on training data"
    heading = "Stratified cross-validation" if data.schema.target.is_categorical else "Cross-validation"
    return f"cv:{flags.whole_number('-x', 10)}", heading, "under cross-validation"


def _on_training(result: Evaluation) -> ClassScores | NumberScores:
    data = result.preparation.shown
    return score(ask(result.model.model, data, data, class_prior(data)))


def _order(result: Evaluation) -> list[Rows]:
    """The predictions' places, fold by fold, in the order that WEKA tests their rows."""
    if not result.plan.holds_rows_back:
        return [np.arange(len(result.predictions))]
    folds = result.plan.folds(result.preparation.shown)
    return np.split(result.predictions.rows.searchsorted(folds.tested), folds.bounds[1:-1])


def _shown(flags: Flags, data: Dataset) -> list[str]:
    """The attributes that -p lists, as in 1,3-5."""
    names: list[str] = []
    for span in [] if flags.given["-p"] == "0" else flags.given["-p"].split(","):
        first, last = (flags.place("-p", span.split("-")[end], data.schema) for end in (0, -1))
        names += data.schema.names[first : last + 1]
    return [name for name in data.schema.names if name in names and name != data.schema.target.name]
