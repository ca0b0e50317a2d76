"""What every learner owes its users."""

import json

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Stopped
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.testing.data import awkward_data
from tests.helpers import mixed


def cases():
    for cls in registry.algorithms(Family.LEARNER):
        accepts = cls.capabilities
        shape = {
            "numeric": 3 * accepts.numeric_inputs,
            "nominal": 2 * accepts.categorical_inputs,
            "missing": 0.1 * accepts.missing_inputs,
        }
        for kind, class_counts in (("classes", (3, 2)), ("numbers", (0,))):
            suitable = [data for n in class_counts if cls().refusal(data := mixed(classes=n, **shape)) is None]
            if suitable:
                yield pytest.param(cls(), suitable[0], id=f"{cls.name}-{kind}")


CASES = list(cases())
EACH = pytest.mark.parametrize(("learner", "data"), CASES)


def test_every_learner_is_covered():
    assert {type(case.values[0]) for case in CASES} == set(registry.algorithms(Family.LEARNER))


def assert_sound(scores, data):
    assert np.isfinite(scores).all()
    if data.schema.target.is_categorical:
        assert scores.shape == (len(data), len(data.schema.target.labels))
        assert (scores >= 0).all()
        np.testing.assert_allclose(scores.sum(axis=1), 1)
    else:
        assert scores.shape == (len(data),)


@EACH
def test_refitting_gives_the_same_sound_answers(learner, data):
    scores = learner.fit(data).scores(data)
    assert_sound(scores, data)
    np.testing.assert_array_equal(learner.fit(data).scores(data), scores)


@EACH
def test_a_row_gets_the_same_answer_alone_or_in_a_batch(learner, data):
    model = learner.fit(data.take(range(40)))
    alone = np.concatenate([model.scores(data.take([row]).replace()) for row in range(35, 50)])
    np.testing.assert_allclose(alone, model.scores(data)[35:50], rtol=1e-12, atol=1e-12)
    assert len(model.scores(data.take([]))) == 0


@EACH
def test_rows_outside_a_fold_do_not_change_its_model(learner, data):
    fold = data.take([*range(0, 60, 2), 4, 4, 1])
    np.testing.assert_allclose(learner.fit(fold).scores(data), learner.fit(fold.replace()).scores(data), atol=1e-9)


@EACH
def test_it_sees_neither_identifiers_nor_the_test_rows_class(learner, data):
    names = tuple(f"row {row}" for row in range(len(data)))
    extra = [
        (Attribute("id", Kind.TEXT, names, Role.IDENTIFIER), np.arange(len(data))),
        (Attribute("answer", role=Role.IGNORED), data.target),
    ]
    wide = Dataset.of(extra + data.items())
    blank = np.full(len(data), -1 if data.schema.target.is_categorical else np.nan)
    unlabelled = wide.with_columns([*wide.items()[:-1], (data.schema.target, blank)])
    np.testing.assert_array_equal(learner.fit(wide).scores(unlabelled), learner.fit(data).scores(data))


@EACH
def test_rows_with_every_value_missing_get_an_answer(learner, data):
    blank = data.take([0]).with_columns((a, [-1 if a.is_coded else np.nan]) for a in data.schema)
    assert_sound(learner.fit(data).scores(blank), blank)


@EACH
def test_a_saved_model_predicts_identically(learner, data, tmp_path):
    model = gx.train(data, learner)
    model.save(tmp_path / "m.gxmodel")
    loaded = gx.load_model(tmp_path / "m.gxmodel")
    assert loaded.predict(data).equals(model.predict(data))
    assert str(loaded) == str(model)


@EACH
def test_its_working_reaches_the_models_own_answer(learner, data):
    model = learner.fit(data)
    workings = {row: model.explain_row(data.take([row])) for row in range(8)}
    assert learner.in_course <= all(workings.values())
    for row, working in workings.items():
        if working is not None:
            np.testing.assert_allclose(working.answer, np.ravel(model.scores(data.take([row]))), rtol=1e-9, atol=1e-12)


@EACH
def test_it_heeds_stop(learner, data):
    job = gx.Job()
    job.stop()
    with job.running(), pytest.raises(Stopped):
        gx.evaluate(data, learner)


@EACH
def test_awkward_data_gets_a_sound_answer_or_a_reason(learner, data):
    answered = set()
    sets = awkward_data(not data.schema.target.is_categorical, not learner.capabilities.numeric_inputs)
    for name, awkward in sets.items():
        if learner.refusal(awkward) is not None:
            with pytest.raises(gx.GalaxyError):
                gx.evaluate(awkward, learner, test="train")
            continue
        result = gx.evaluate(awkward, learner, test="train")
        assert_sound(result.predictions.scores, awkward)
        assert json.dumps(result.to_dict(), allow_nan=False)
        assert all(page.views() for page in result.pages())
        answered.add(name)
    assert "no rows" not in answered
    assert answered
