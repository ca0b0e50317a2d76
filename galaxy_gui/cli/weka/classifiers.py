"""Training and testing a classifier from WEKA's flags."""

import re
from pathlib import Path

import numpy as np

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.supervised import evaluate
from galaxy_gui.cli.weka.flags import Flags, Printed
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.sampling.folds import deal_folds
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.reports import weka_text


def classify(learner: Learner, flags: Flags) -> Printed:
    data, given = flags.data("-t", "last"), flags.given
    losses = _cost_matrix(given["-m"], len(data.schema.target.labels)) if "-m" in given else None
    test, scored, listed = _test(flags, data)
    result = evaluate(data, learner, test=test, seed=flags.whole_number("-s", 1), groups=False)
    if "-p" in given:
        table = weka_text.predictions(result.predictions, result.tested, _order(flags, result), _shown(flags, data))
        return f"\n\n=== Predictions {listed} ===\n\n{table}\n\n", result.notes
    parts = [] if "-o" in given else ["=== Classifier model (full training set) ===", result.to_dict()["model"]["text"]]
    if scored and "-v" not in given:
        on_training = evaluate(data, learner, test="train", groups=False)
        parts += ["=== Error on training data ===", weka_text.scores(on_training.scores, data.schema.target, losses)]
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


def _order(flags: Flags, result: Evaluation) -> list[Rows]:
    """The predictions' places, fold by fold, in the order that WEKA tests their rows."""
    data, random, given = result.tested, JavaRandom(flags.whole_number("-s", 1)), flags.given
    places = np.full(len(data), -1)
    places[result.predictions.rows] = np.arange(len(result.predictions))
    if "-split-percentage" in given and "-T" not in given:
        parts = [random.shuffled(places)]
    elif "-T" in given or "-no-cv" in given:
        parts = [places]
    else:
        order, folds = deal_folds(data.replace(groups=None), flags.whole_number("-x", 10), random)
        parts = [places[order[fold]] for fold in folds]
    return [part[part >= 0] for part in parts]


def _shown(flags: Flags, data: Dataset) -> list[str]:
    """The attributes that -p lists, as in 1,3-5."""
    names: list[str] = []
    for span in [] if flags.given["-p"] == "0" else flags.given["-p"].split(","):
        first, last = (flags.place("-p", span.split("-")[end], data.schema) for end in (0, -1))
        names += data.schema.names[first : last + 1]
    return [name for name in data.schema.names if name in names and name != data.schema.target.name]


def _cost_matrix(path: str, classes: int) -> Floats:
    """A .cost file has the numbers of rows and columns, and then the cells. A % starts a comment."""
    try:
        numbers = np.array(re.sub("%.*", "", Path(path).read_text(encoding="utf-8-sig")).split(), float)
    except (OSError, ValueError) as error:
        raise FileError(tr("Cannot read {path}. {reason}", path=path, reason=error)) from error
    if numbers[:2].tolist() != [classes, classes] or len(numbers) != 2 + classes**2 or not np.isfinite(numbers).all():
        raise FileError(tr("{path} is not a cost matrix of {count} by {count}.", path=path, count=classes))
    return numbers[2:].reshape(classes, classes)
