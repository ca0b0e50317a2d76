"""Steps must not let a learner see its test rows."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.schema import Attribute, Kind, Role
from tests.helpers import mixed, table

LEARNER = "naive-bayes"


def noise(seed, rows=100, columns=500):
    random = np.random.default_rng(seed)
    pairs = [(Attribute(f"x{number}"), random.normal(size=rows)) for number in range(columns)]
    return Dataset.of([*pairs, (Attribute("y", Kind.NOMINAL, ("a", "b"), Role.CLASS), np.arange(rows) % 2)])


def accuracy(data, learner, steps, **options):
    return gx.evaluate(data, learner, filters=steps, **options).to_dict()["accuracy"]


@pytest.mark.parametrize("measure", ["gain", "correlation"])
def test_selecting_on_noise_scores_a_half_unless_fitted_once(measure):
    draws, step = [noise(seed) for seed in range(5)], f"select top=20 measure={measure}"
    assert np.mean([accuracy(data, LEARNER, step, test="cv:5") for data in draws]) == pytest.approx(0.5, abs=0.07)
    assert np.mean([accuracy(data, LEARNER, step, test="cv:5", fit_once=True) for data in draws]) > 0.75


def test_the_reference_noise_scores_a_half_unless_fitted_once(shared):
    data = gx.load(shared / "data" / "small" / "noise.arff")
    # One run on 60 rows is off by 0.07 or so, by chance alone.
    runs = enumerate([LEARNER, "c45", "knn"], start=1)
    assert np.mean([accuracy(data, learner, "select top=20", seed=seed) for seed, learner in runs]) < 0.65
    result = gx.evaluate(data, LEARNER, filters="select top=20", fit_once=True).to_dict()
    assert result["accuracy"] > 0.75
    assert "may be too high" in result["notes"][-1]


def test_oversampled_twins_never_reach_the_test_rows():
    data = noise(0, 200, 5)
    data = data.with_columns([*data.items()[:-1], (data.schema.target, np.arange(200) % 10 == 0)])
    honest = gx.evaluate(data, "knn", filters="balance").to_dict()
    assert np.sum(honest["confusion"], axis=1).tolist() == [180, 20]
    assert honest["per_class"][1]["recall"] < 0.35
    assert gx.evaluate(data, "knn", filters="balance", fit_once=True).to_dict()["per_class"][1]["recall"] == 1


@dataclass(frozen=True, kw_only=True)
class Spy(Filter):
    """Notes the rows that it is fitted on."""

    seen: list = field(default_factory=list)
    effect = Effect.LEARNED
    spec = "spy"

    def fit(self, data):
        self.seen.append(set(data.row_ids.tolist()))
        return Unchanged()


CHAINS = {
    "edits after learning": ["impute", "edit-cell row=4 attribute=x0 value=9", "delete-rows rows=1-3", "standardize"],
    "a condition between": ["normalize", "keep-rows attribute=x0 test=above value=0.2", "discretize", "one-hot"],
    "balance first": ["balance", "discretize method=fayyad-irani", "select top=2", "drop-duplicates"],
    "a new class": ["select top=4", "set-role attributes=c0 role=class", "balance method=undersample", "impute"],
    "a cut class": ["set-role attributes=x2 role=class", "discretize attributes=x2", "sample percent=70", "balance"],
    "merged classes": ["pca", "merge-labels attribute=y labels=class0,class1", "rename attribute=y to=z"],
}
EACH_CHAIN = pytest.mark.parametrize("steps", CHAINS.values(), ids=CHAINS)


@pytest.fixture(scope="module")
def data():
    plain = mixed(150, missing=0.05)
    # c0 copies the class, so that every `select` keeps it.
    return plain.with_columns((a, plain.target if a.name == "c0" else c) for a, c in plain.items())


@EACH_CHAIN
def test_no_fold_is_fitted_on_its_test_rows(steps, data):
    spy = Spy()
    result = gx.evaluate(data, LEARNER, filters=[*steps, spy], test="cv:3")
    ids = result.tested.row_ids[result.predictions.rows]
    tested = [set(ids[result.predictions.folds == fold].tolist()) for fold in range(3)]
    assert [sum(not (rows & test) for rows in spy.seen) for test in tested] == [1, 1, 1]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    "steps", [["impute", "standardize", "pca"], ["discretize method=fayyad-irani", "select top=2"]]
)
def test_a_folds_answers_are_those_of_a_model_that_never_had_its_rows(steps, data):
    predictions = gx.evaluate(data, LEARNER, filters=steps, test="cv:3").predictions
    inside = predictions.folds == 0
    model = gx.train(data.take(np.flatnonzero(~inside)).replace(), LEARNER, filters=steps)
    answers = model.predict(data.take(np.flatnonzero(inside))).iloc[:, -3:]
    np.testing.assert_allclose(answers, predictions.scores[inside], atol=1e-9)


@EACH_CHAIN
def test_a_test_file_and_a_saved_model_answer_alike_for_every_row(steps, data, tmp_path):
    fresh = mixed(40, missing=0.05, seed=5)
    result = gx.evaluate(data, LEARNER, filters=steps, test=fresh)
    assert len(result.predictions.rows) == 40
    assert not [note for note in result.notes if "training lacked" in note.text]
    result.model.save(tmp_path / "m.gxmodel")
    answers = gx.load_model(tmp_path / "m.gxmodel").predict(fresh)
    np.testing.assert_array_equal(answers.iloc[:, -result.predictions.scores.shape[1] :], result.predictions.scores)


def test_a_scaled_class_means_the_same_in_a_test_file_as_in_training():
    line = table(x=np.arange(20.0), y=np.arange(20.0))
    steps = ["normalize attributes=y", "keep-rows attribute=x test=below value=10"]
    result = gx.evaluate(line, "linear", filters=steps, test=table(x=[19.0, 0], y=[19.0, 0]))
    np.testing.assert_allclose(result.predictions.actual, [1, 0])
    np.testing.assert_allclose(result.predictions.predicted, [1, 0], atol=1e-6)


def test_a_step_after_balancing_may_name_what_the_window_showed():
    data = table(x=np.arange(20.0), y=["a"] * 16 + ["b"] * 4)
    steps = ["balance", "discretize bins=2"]
    assert gx.apply_filters(data, steps).schema[0].labels[0] == "<= 15.5"
    result = gx.evaluate(
        data, LEARNER, filters=[*steps, 'merge-labels attribute=x labels="<= 15.5" into=low'], test="cv:2"
    )
    assert result.model.model.schema[0].labels == result.tested.schema[0].labels == ("low", "> 15.5")
    assert len(result.tested) == 20


def test_an_edit_passes_new_rows_by():
    data = table(x=[1, 2, 3, 11, 12, 13], y=list("aaabbb"))
    model = gx.train(data, "knn", filters=["normalize", "edit-cell row=1 attribute=x value=5"])
    assert model.predict(table(x=[13.0, 13.0], target=None))["predicted"].tolist() == ["b", "b"]


@pytest.mark.parametrize(
    ("steps", "seen", "extra"),
    [
        (["order-labels attribute=y labels=b,a"], "ab", "c"),
        (["merge-labels attribute=y labels=a into=A", "impute"], "ab", "c"),
        (["edit-cell row=2 attribute=y value=d"], "ab", "c"),
        (["set-type attributes=y type=nominal"], [1, 2], 3),
    ],
)
def test_a_class_that_training_lacked_counts_as_an_error(steps, seen, extra):
    data = table(x=[1, 2, 3, 11, 12, 13], y=[seen[0]] * 3 + [seen[1]] * 3)
    assert accuracy(data, "knn", steps, test=table(x=[1, 13, 1, 1], y=[seen[0], seen[1], extra, extra])) == 0.5


def test_a_saved_model_asks_only_for_the_columns_that_it_uses():
    steps = ["impute", "one-hot", "rename attribute=petallength to=length", "select top=2"]
    model = gx.train(gx.sample("iris"), LEARNER, filters=steps)
    assert model.predict(table(petallength=[1.4], petalwidth=[0.2], target=None))["predicted"][0] == "Iris-setosa"
    with pytest.raises(gx.GalaxyError, match="needs the column “petallength”"):
        model.predict(table(petalwidth=[0.2], target=None))


def test_a_vocabulary_comes_from_the_training_rows_alone():
    texts = table(note=["red fox", "red hen", "blue jay"], y=list("aab"))
    transform = registry.parse("word-counts attributes=note").fit(texts.take([0, 1]))
    assert transform.apply(texts).schema.names == ("note:fox", "note:hen", "note:red", "y")


@pytest.mark.parametrize("renaming", [[], ["rename attribute=x0 to=z", "rename attribute=z to=x0"]])
def test_an_input_that_a_step_made_from_the_later_class_is_refused(renaming):
    steps = ["add-cluster", *renaming, "set-role attributes=x0 role=class"]
    with pytest.raises(gx.GalaxyError, match=r"“cluster”.*give the answer away") as refusal:
        gx.evaluate(mixed(), "knn", filters=steps)
    mended = gx.evaluate(mixed(), "knn", filters=[*steps, refusal.value.fix.step])
    plain = gx.evaluate(gx.load(mixed(), target="x0"), "knn")
    assert mended.to_dict()["rmse"] == plain.to_dict()["rmse"]


def test_a_class_that_a_step_made_may_be_predicted_from_its_sources():
    result = gx.evaluate(mixed(), "knn", filters=["add-cluster", "set-role attributes=cluster role=class"])
    assert result.to_dict()["accuracy"] > 0.7
    assert [note for note in result.notes if note.doubt and "retraces" in str(note)]


def test_columns_that_one_column_was_split_into_do_not_predict_each_other():
    coded = gx.apply_filters(mixed(), ["one-hot attributes=c0", "rename attribute=c0=low to=is_low"])
    assert coded.schema["is_low"].sources == coded.schema["c0=mid"].sources == ("c0",)
    with pytest.raises(gx.GalaxyError, match="“c0=mid”, “c0=high” and the class all come from “c0”"):
        gx.evaluate(gx.load(coded, target="is_low"), "linear")


@pytest.mark.parametrize("is_class_at_first", [False, True])
def test_filling_in_the_class_by_name_makes_no_answers_to_score(is_class_at_first):
    data, fresh = (mixed(80, missing=0.3, seed=seed) for seed in (0, 1))
    steps = ["impute attributes=x0,x1", *["set-role attributes=x0 role=class"] * (not is_class_at_first)]
    for test, rows in (("cv:10", data), (fresh, fresh)):
        result = gx.evaluate(
            gx.load(data, target="x0" if is_class_at_first else None), "zeror", filters=steps, test=test
        )
        assert result.predictions.scored().actual.tolist() == rows.column("x0")[~rows.missing("x0")].tolist()


@pytest.mark.parametrize("method", ["equal-frequency", "equal-width", "fayyad-irani"])
def test_a_step_that_names_an_interval_runs_in_every_fold(method):
    x = np.random.default_rng(0).permutation(300) * 0.3
    data, cutting = table(x=x, y=np.array(["a", "b", "c"])[(x // 30).astype(int)]), f"discretize method={method}"
    first, second, _ = gx.apply_filters(data, cutting).schema["x"].labels
    # Merging two of the three intervals leaves two classes that cannot be told apart.
    merged = accuracy(data, "oner", [cutting, f'merge-labels attribute=x labels="{first}","{second}"'])
    removed = accuracy(data, "c45", [cutting, "one-hot", f'remove attributes="x={first}","x={second}"'])
    assert accuracy(data, "oner", cutting) > 0.9 and merged < 0.72 and removed < 0.72


def test_a_step_that_names_a_cluster_means_the_same_rows_in_every_fold():
    x = np.tile([0.0, 10, 20], 40) + np.random.default_rng(0).random(120)
    data, steps = table(x=x, y=list("abb") * 40), ['add-cluster clusterer="kmeans k=3"', "remove attributes=x"]
    clusters = gx.apply_filters(data, steps).to_pandas()["cluster"]
    assert accuracy(data, "oner", [*steps, f"merge-labels attribute=cluster labels={clusters[1]},{clusters[2]}"]) == 1


ROW_STEPS = ["sample rows=50", "drop-duplicates", "keep-rows attribute=x test=above value=20"]


@pytest.mark.parametrize("step", ROW_STEPS)
def test_row_steps_after_balancing_run_after_it(step):
    data, spy = table(x=np.arange(100.0), y=["a"] * 80 + ["b"] * 20), Spy()
    result = gx.evaluate(data, LEARNER, filters=["balance", step, spy], test="cv:5")
    assert result.training_rows.to_pandas().equals(gx.apply_filters(data, ["balance", step]).to_pandas())
    tested = result.tested.row_ids[result.predictions.rows]
    for fold in range(5):
        assert [rows for rows in spy.seen if not rows & set(tested[result.predictions.folds == fold].tolist())]


def test_rows_that_a_later_step_drops_never_stand_in_for_a_test_row():
    random = np.random.default_rng(0)
    data = table(x=np.tile(random.random(150), 3), y=list(random.choice(["a", "b"], 150)) * 3)
    assert accuracy(data, "knn", ["normalize", "drop-duplicates"]) < 0.62
    data = data.with_columns([(Attribute("who", role=Role.GROUP), np.arange(450) % 150), *data.items()])
    assert accuracy(data, "knn", ["normalize", "sample percent=70"]) < 0.62


def test_a_run_offers_to_count_the_words_of_unused_text():
    texts = [f"{word} and then some more words, number {n}" for n, word in enumerate(["win", "hello"] * 20)]
    data = gx.load(pd.DataFrame({"message": texts, "label": ["spam", "ham"] * 20}))
    (fix,) = [note.fix for note in gx.evaluate(data, "c45").notes if "took no part" in str(note)]
    assert accuracy(data, "c45", fix.step) == 1


@pytest.mark.parametrize("name", ["balanced.csv", "balanced.xlsx"])
def test_saved_balancing_weights_come_back_as_weights_and_not_as_an_input(tmp_path, name):
    data = gx.apply_filters(table(x=[1, 2, 3, 4], y=["a", "a", "a", "b"]), "balance method=weights")
    gx.save(data, tmp_path / name)
    again = gx.load(tmp_path / name)
    assert again.schema.names == ("x", "y")
    np.testing.assert_allclose(again.weights, [2 / 3, 2 / 3, 2 / 3, 2])


@pytest.mark.parametrize("fit_once", [False, True])
@pytest.mark.parametrize("between", [[], ["rename attribute=x0 to=size", "rename attribute=size to=x0"], ["round"]])
def test_values_filled_in_before_an_attribute_became_the_class_are_not_scored(between, fit_once):
    data = mixed(80, missing=0.3)
    known = data.column("x0")[~data.missing("x0")]
    steps = ["impute", *between, "set-role attributes=x0 role=class"]
    result = gx.evaluate(data, "zeror", filters=steps, fit_once=fit_once)
    assert result.predictions.actual == pytest.approx(known, abs=0.5 * ("round" in between))
    assert "left out" in str(result)
    again = gx.evaluate(data, "zeror", filters=result.preparation.steps, fit_once=fit_once)
    assert again.preparation.steps == result.preparation.steps
