"""Steps that WEKA's names lead to. The expected rows and values were printed by WEKA."""

import numpy as np
import pytest

import galaxy_gui as gx

CLASSES = ["azbc".index(label) for label in "abacabbaacaabbaacbaa"]
TWENTY = gx.Dataset(
    [gx.Attribute("i"), gx.Attribute("c", gx.Kind.NOMINAL, tuple("azbc"), gx.Role.CLASS)], [range(20), CLASSES]
)
BY_CLASS = "weka.filters.supervised.instance.Resample"


@pytest.mark.parametrize(
    ("spec", "rows"),
    [
        ("Resample -Z 49", [5, 8, 7, 13, 14, 4, 14, 6, 18]),
        ("Resample -Z 49 -no-replacement -V", [13, 17, 2, 15, 14, 19, 6, 7, 8, 12, 11]),
        (f"{BY_CLASS} -B 0.5 -Z 70", [8, 11, 15, 15, 18, 4, 6, 13, 13, 13, 9, 9, 9]),
        (f"{BY_CLASS} -Z 50 -no-replacement", [11, 7, 2, 15, 8, 6, 17, 13, 9]),
        ("SpreadSubsample -M 1.5", [8, 11, 15, 18, 13, 6, 5, 12, 3, 9, 16]),
        ("RemovePercentage -P 32.5 -V", [0, 1, 2, 3, 4, 5, 6]),
        ("RemoveFolds -N 3 -F 2 -S 1", [8, 7, 12, 14, 10, 9, 0]),
    ],
)
def test_the_rows_are_wekas_in_its_order(spec, rows):
    assert gx.apply_filters(TWENTY, [spec]).column("i").tolist() == rows


def test_noise_changes_wekas_rows_to_its_labels():
    noisy = gx.apply_filters(TWENTY, ["AddNoise -P 10"]).target
    assert {row: noisy[row] for row in np.flatnonzero(noisy != CLASSES)} == {4: 2, 1: 1}


def test_smote_makes_wekas_rows():
    attributes = [
        gx.Attribute("x"),
        gx.Attribute("y"),
        gx.Attribute("n", gx.Kind.NOMINAL, ("p", "q")),
        TWENTY.schema[1],
    ]
    columns = [[0, 1, 3, 7] + [5] * 5, [0, 10, 100, 1000] + [5] * 5, [0, 1, 1] + [0] * 6, [2] * 4 + [0] * 5]
    made = gx.apply_filters(gx.Dataset(attributes, columns), ["SMOTE -K 2 -P 50"])
    assert np.transpose(made.columns)[9:].round(4).tolist() == [[0.2077, 3.3272, 1, 2], [2.7356, 848.7912, 1, 2]]


def test_smote_evens_the_classes_with_rows_between_neighbours():
    made = gx.apply_filters(TWENTY, ["smote k=1"])
    assert made.label_weights("c").tolist() == [11, 0, 11, 11]
    new = made.column("i")[20:][made.target[20:] == 2]
    assert all(1 < value < 6 or 12 < value < 17 for value in new)


def test_a_stratified_sample_keeps_the_shares_and_its_inverse_is_the_rest():
    iris, spec = gx.sample("iris"), "sample by_class=true percent=20"
    one, rest = (gx.apply_filters(iris, ["add-attribute", each]) for each in (spec, f"{spec} invert=true"))
    assert one.label_weights("class").tolist() == [10, 10, 10]
    assert sorted([*one.column("ID"), *rest.column("ID")]) == list(range(1, 151))


@pytest.mark.parametrize(
    "step", ["Resample -Z 400", "smote percent=900", "add-predictions learner=(knn k=1) error=true"]
)
def test_steps_that_copy_rows_or_see_the_class_leak_only_when_fitted_once(step):
    random = np.random.default_rng(0)
    attributes = [*map(gx.Attribute, "uvwxyz"), gx.Attribute("c", gx.Kind.NOMINAL, ("a", "b"), gx.Role.CLASS)]
    noise = gx.Dataset(attributes, [*random.random((6, 120)), np.arange(120) % 2])
    fair, once = (gx.evaluate(noise, "knn k=1", filters=[step], fit_once=each).to_dict() for each in (False, True))
    assert np.sum(fair["confusion"]) == 120
    assert fair["accuracy"] < 0.65 < 0.85 < once["accuracy"]


def test_rows_shuffled_after_a_learned_step_keep_their_classes():
    assert gx.evaluate(gx.sample("iris"), "c45", filters=["normalize", "shuffle"]).to_dict()["accuracy"] > 0.9


def test_each_row_is_scaled_to_its_length():
    data = gx.Dataset(map(gx.Attribute, "xy"), [[3, 0, np.nan, 3e300], [-4, 0, 2, 4e300]])
    made = gx.apply_filters(data, ["normalize each=row"])
    np.testing.assert_allclose(made.columns, [[0.6, 0, np.nan, 0.6], [-0.8, 0, 1, 0.8]])


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("Resample -Z 149 -no-replacement", "with replacement"),
        ("Reorder -R 1,1,last", "listed twice"),
        ("AddNoise -C 1", "works on labels"),
        ("RemoveWithValues -L 5", "no label at position 5"),
        ("StratifiedRemoveFolds -N 3 -F 4", "no fold 4"),
        ("AddID -N i", "no other has"),
    ],
)
def test_what_cannot_be_done_is_refused(spec, reason):
    with pytest.raises(gx.GalaxyError, match=reason):
        gx.apply_filters(TWENTY, [spec])


def test_noise_inside_a_learner_changes_only_the_training_classes():
    result = gx.evaluate(gx.sample("iris"), 'FilteredClassifier -F "AddNoise -P 100" -W IBk').to_dict()
    assert np.sum(result["confusion"], axis=1).tolist() == [50, 50, 50]
    assert result["accuracy"] < 0.1
