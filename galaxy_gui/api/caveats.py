"""What a reader must know before trusting a test's scores."""

import math
from collections.abc import Iterator

import numpy as np

from galaxy_gui.api.target import giveaways
from galaxy_gui.core.data.arrays import Mask
from galaxy_gui.core.data.cells import readable_number
from galaxy_gui.core.data.duplicates import row_hashes
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.filter import Effect
from galaxy_gui.core.i18n import joined, tr, tr_n
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.sampling.time_folds import timed_rows
from galaxy_gui.core.schema import Kind, Role, Schema
from galaxy_gui.core.specs.spec_text import value_text
from galaxy_gui.core.steps.lineage import sources_of
from galaxy_gui.core.steps.preparation import Preparation, needed_by
from galaxy_gui.core.wording import listed
from galaxy_gui.evaluation.predictions import Predictions
from galaxy_gui.evaluation.splits import TestPlan, plain_folds_fix

# Twins are worth a note from this share of the test rows on.
_MANY_TWINS = 0.1
_ROWS_TO_COUNT_VALUES_IN = 5000


def caveats(
    preparation: Preparation,
    plan: TestPlan,
    predictions: Predictions,
    used: frozenset[str],
    test_rows: Dataset | None = None,
) -> Iterator[Note]:
    """`used` are the columns that the model reads. `test_rows` are a test file's, after the settled steps."""
    if plan.holds_rows_back and preparation.shown.groups is not None:
        yield _on_groups(preparation, plan, len(predictions.priors))
    if plan.is_by_time:
        yield from _on_time(preparation.shown, plan, predictions)
    yield from _on_inputs(preparation.shown.schema, used)
    if unscored := int((~predictions.has_class).sum()):
        yield Note(
            tr_n(
                "{n} test row has no class and is not scored.",
                "{n} test rows have no class and are not scored.",
                unscored,
            )
        )
    if plan.method == "train":
        yield Note(tr("The model was tested on the rows that it learned from, so these scores flatter it."))
        return
    yield from _on_twins(predictions, _has_twin(preparation, predictions, test_rows))
    is_fitted = any(step.effect in (Effect.LEARNED, Effect.TRAINING) for step in preparation.steps)
    if plan.holds_rows_back and preparation.fit_once and is_fitted:
        yield Note(tr("The steps were fitted once on all rows, test rows included, so these scores may be too high."))


def on_learner(learner: Learner) -> Iterator[Note]:
    if any(isinstance(each, Learner) and each.has_seen_rows for _, each in learner.walk()):
        yield Note(
            tr(
                "You chose the splits with rows in sight. On those rows, even cross-validation flatters the tree: "
                "only a test file that you have not seen gives a fair score."
            )
        )


def _on_inputs(schema: Schema, used: frozenset[str]) -> Iterator[Note]:
    all_texts = [each.name for each in schema if each.kind is Kind.TEXT and each.role is Role.INPUT]
    # A step inside the learner may read them, and a formula may have made an input of one.
    read = {name for each in schema if each.is_input or each.name in used for name in sources_of(each)}
    if texts := tuple(name for name in all_texts if not read.issuperset(sources_of(schema[name]))):
        text = tr_n(
            "{names} is free text, and took no part in learning.",
            "{names} are free text, and took no part in learning.",
            len(texts),
            names=listed(texts),
        )
        fix = Fix(tr("Count words"), f"word-counts attributes={value_text(texts)}")
        yield Note(text, fix, doubt=not schema.inputs)
    elif not (schema.inputs or all_texts):
        yield Note(tr("There are no inputs to learn from. Identifiers and ignored attributes take no part."))
    names, fix = giveaways(schema)
    if names:
        text = tr(
            "A step made the class from {names}. These scores say how well the model retraces that step, and "
            "nothing of how well anything can be predicted.",
            names=listed(names),
        )
        yield Note(text, fix if len(names) < len(schema.inputs) else None, doubt=True)


def groups_text(preparation: Preparation) -> str:
    if not preparation.grouped_by:
        return tr("The copies of a row were kept together, so none is tested by a model that saw another.")
    return tr(
        "Rows with the same {names} were kept together, so the scores hold for ones that the model has not seen.",
        names=listed(preparation.grouped_by),
    )


def _on_groups(preparation: Preparation, plan: TestPlan, folds: int) -> Note:
    text = groups_text(preparation)
    if plan.method == "loo" or (plan.method == "cv" and folds < plan.amount):
        text = joined(" ", [text, tr_n("That leaves {n} fold.", "That leaves {n} folds.", folds)])
    return Note(text, plain_folds_fix())


def _on_time(data: Dataset, plan: TestPlan, predictions: Predictions) -> Iterator[Note]:
    assert data.times is not None
    folds, later = len(predictions.priors), int((data.times >= data.times[predictions.rows].min()).sum())
    if len(predictions) < later:
        text = tr(
            "{count:,} of the {total:,} later rows were tested. The others' groups were used for training.",
            count=len(predictions),
            total=later,
        )
        yield Note(text)
    if untimed := len(data) - timed_rows(data):
        text = tr_n(
            "{n} row has no “{name}”, and took no part in the test.",
            "{n} rows have no “{name}”, and took no part in the test.",
            untimed,
            name=plan.order,
        )
        yield Note(text)
    if plan.method == "time" and folds < plan.amount:
        yield Note(tr_n("The rows' times allow only {n} fold.", "The rows' times allow only {n} folds.", folds))


def _has_twin(preparation: Preparation, predictions: Predictions, test_rows: Dataset | None) -> Mask:
    """Which test rows have a training row with the same inputs. Steps that learn, such as discretize, do not count."""
    data, shown = preparation.data, preparation.shown.schema
    used = needed_by(preparation.to_shown, frozenset(shown[index].name for index in shown.inputs))
    names = [name for name in data.schema.names if name in used]
    hashes = row_hashes(data, names)
    if test_rows is not None:
        twins = np.isin(row_hashes(test_rows, names), hashes)
    elif np.count_nonzero(np.diff(np.sort(hashes)) == 0) < _MANY_TWINS * len(data) / 10:
        return np.zeros(len(predictions), bool)
    else:
        folds = np.full(len(data), -1)
        folds[predictions.rows] = predictions.folds
        _, firsts, sets = np.unique(hashes, return_index=True, return_inverse=True)
        twins = (np.bincount(sets, folds != folds[firsts][sets]) > 0)[sets[predictions.rows]]
        if data.times is not None:
            earliest = np.full(len(firsts), len(data))
            np.minimum.at(earliest, sets, folds)
            twins = earliest[sets[predictions.rows]] < predictions.folds
    return twins & _has_room_to_differ(data, names)


def _has_room_to_differ(data: Dataset, names: list[str]) -> bool:
    """With only a few possible rows, such as those of three yes-or-no inputs, twins are no sign of copying."""
    possible = 0.0
    for name in names:
        possible += math.log(len(np.unique(data.column(name)[:_ROWS_TO_COUNT_VALUES_IN])))
        if possible > math.log(len(data)):
            return True
    return False


def _on_twins(predictions: Predictions, has_twin: Mask) -> Iterator[Note]:
    count, total = int((has_twin & predictions.has_class).sum()), int(predictions.has_class.sum())
    if count < max(_MANY_TWINS * total, 2):
        return
    text = tr(
        "{count:,} of the {total:,} test rows have a training row with identical inputs.", count=count, total=total
    )
    rest = predictions.where(~has_twin).scored()
    if not rest.weights.any():
        score = ""
    elif rest.target.is_categorical:
        accuracy = np.average(rest.predicted == rest.actual, weights=rest.weights)
        score = tr("On the others, accuracy is {value:.1%}.", value=accuracy)
    else:
        error = math.sqrt(np.average((rest.predicted - rest.actual) ** 2, weights=rest.weights))
        score = tr("On the others, the root mean squared error is {value}.", value=readable_number(error))
    yield Note(joined(" ", [text, score]) if score else text)
