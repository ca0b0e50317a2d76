"""What every learner owes its users."""

import json
from functools import cached_property, partial, reduce
from operator import and_

import numpy as np

import galaxy_gui as gx
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.core.schema import Attribute, Role
from galaxy_gui.testing.case import (
    Case,
    about,
    assert_input_is_left_alone,
    is_refused,
    it_accepts_ordinary_data,
    scratch_file,
)
from galaxy_gui.testing.data import a_fold, allows, awkward_data_for, identifiers, mixed_for, sparse_and_plain
from galaxy_gui.testing.stopping import assert_heeds_stop


class LearnerCase(Case[Learner]):
    @cached_property
    def model(self) -> Model:
        """Fitted once, for all the checks."""
        return self.algorithm.fit(self.data)


def declared(learner: Learner) -> Capabilities:
    """What it and all the learners inside it accept."""
    return reduce(and_, (each.capabilities for _, each in learner.walk() if isinstance(each, Learner)))


def suitable_data(learner: Learner) -> dict[str, Dataset]:
    """A data set for each kind of class that it declares. Some methods take only two classes."""
    accepts, found = declared(learner), {}
    if accepts.numeric_class:
        found["numbers"] = mixed_for(accepts, classes=0)
    if accepts.categorical_class or not found:
        three = mixed_for(accepts)
        found["classes"] = three if learner.refusal(three) is None else mixed_for(accepts, classes=2)
    return found


def assert_sound(scores: Floats, data: Dataset) -> None:
    assert np.isfinite(scores).all(), "some scores are not finite"
    if data.schema.target.is_categorical:
        assert scores.shape == (len(data), len(data.schema.target.labels)), f"scores of shape {scores.shape}"
        assert (scores >= 0).all(), "negative probabilities"
        np.testing.assert_allclose(scores.sum(axis=1), 1)
    else:
        assert scores.shape == (len(data),), f"scores of shape {scores.shape}"


def refitting_gives_the_same_sound_answers(case: LearnerCase) -> None:
    scores = case.model.scores(case.data)
    assert_sound(scores, case.data)
    np.testing.assert_array_equal(case.algorithm.fit(case.data).scores(case.data), scores)


def it_leaves_its_input_alone(case: LearnerCase) -> None:
    assert_input_is_left_alone(lambda data: case.algorithm.fit(data).scores(data), case)


def a_row_gets_the_same_answer_alone_or_in_a_batch(case: LearnerCase) -> None:
    data = case.data
    model, rows = case.algorithm.fit(a_fold(data)), range(min(len(data), 15))
    alone = np.concatenate([model.scores(data.take([row]).replace()) for row in rows])
    np.testing.assert_allclose(alone, model.scores(data)[: len(rows)], rtol=1e-12, atol=1e-12)
    assert len(model.scores(data.take([]))) == 0, "answers for no rows"


def rows_outside_a_fold_do_not_change_its_model(case: LearnerCase) -> None:
    fold = a_fold(case.data)
    within, apart = (case.algorithm.fit(rows).scores(case.data) for rows in (fold, fold.replace()))
    np.testing.assert_allclose(within, apart, atol=1e-9)


def it_sees_neither_identifiers_nor_the_test_rows_class(case: LearnerCase) -> None:
    data = case.data
    extra = [identifiers(len(data)), (Attribute("answer", role=Role.IGNORED), data.target)]
    wide = data.with_columns([pair for pair in extra if pair[0].name not in data.schema] + data.items())
    blank = np.full(len(data), -1 if data.schema.target.is_categorical else np.nan)
    unlabelled = wide.with_columns((a, blank if a.role is Role.CLASS else column) for a, column in wide.items())
    np.testing.assert_array_equal(case.algorithm.fit(wide).scores(unlabelled), case.model.scores(data))


def rows_with_every_value_missing_get_an_answer(case: LearnerCase) -> None:
    blank = case.data.take([0]).with_columns((a, [-1 if a.is_coded else np.nan]) for a in case.data.schema)
    assert_sound(case.model.scores(blank), blank)


def a_saved_model_answers_identically(case: LearnerCase) -> None:
    model = gx.train(case.data, case.algorithm)
    with scratch_file() as path:
        model.save(path)
        loaded = gx.load_model(path)
    assert loaded.predict(case.data).equals(model.predict(case.data)), "other predictions"
    assert str(loaded) == str(model), "another text"


def its_working_reaches_the_models_own_answer(case: LearnerCase) -> None:
    for row in (case.data.take([number]) for number in range(min(len(case.data), 8))):
        if (working := case.model.explain_row(row)) is None:
            assert not case.algorithm.in_course, "a learner of the course shows no working"
        else:
            np.testing.assert_allclose(
                np.asarray(working.answer), np.ravel(case.model.scores(row)), rtol=1e-9, atol=1e-12
            )


def sparse_columns_give_the_same_answers(case: LearnerCase) -> None:
    """A learner may choose another solver for sparse data, so it is one model that must answer alike."""
    sparse, plain = sparse_and_plain(case.data)
    model = case.algorithm.fit(sparse)
    assert_sound(scores := model.scores(sparse), sparse)
    np.testing.assert_allclose(scores, model.scores(plain), rtol=1e-6, atol=1e-6)


def it_heeds_stop(case: LearnerCase) -> None:
    # Not `fit`, so that only the learner's own checkpoints count.
    assert_heeds_stop(case.algorithm._fit, case.data)


def awkward_data_is_answered_or_refused_as_declared(case: LearnerCase) -> None:
    accepts, target = declared(case.algorithm), case.data.schema.target
    evaluate = partial(gx.evaluate, learner=case.algorithm, test="train")
    for name, data in awkward_data_for(accepts, not target.is_categorical, 2 if len(target.labels) == 2 else 3).items():
        with about(name):
            if not is_refused(case.algorithm, data, evaluate, name in case.refuses or not allows(accepts, data)):
                result = evaluate(data)
                assert_sound(result.predictions.scores, data)
                json.dumps(result.to_dict(), allow_nan=False)
                assert all(page.views() for page in result.pages()), "an empty page"


CHECKS = (
    it_accepts_ordinary_data,
    refitting_gives_the_same_sound_answers,
    it_leaves_its_input_alone,
    a_row_gets_the_same_answer_alone_or_in_a_batch,
    rows_outside_a_fold_do_not_change_its_model,
    it_sees_neither_identifiers_nor_the_test_rows_class,
    rows_with_every_value_missing_get_an_answer,
    a_saved_model_answers_identically,
    its_working_reaches_the_models_own_answer,
    sparse_columns_give_the_same_answers,
    it_heeds_stop,
    awkward_data_is_answered_or_refused_as_declared,
)
