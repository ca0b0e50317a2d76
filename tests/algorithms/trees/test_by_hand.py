import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.trees.by_hand.editing import with_split
from galaxy_gui.algorithms.classify.trees.by_hand.splits import Split
from tests.helpers import mixed

TEXTBOOK = 'hand-tree splits=outlook;sunny,"humidity <= 75";rainy,windy'


def fitted(data, spec):
    return gx.train(data, spec).model


def body(model):
    return model.text().split("\n\n")[1]


def test_the_textbooks_splits_give_the_textbooks_tree():
    weather = gx.sample("weather.numeric")
    assert body(fitted(weather, TEXTBOOK)) == body(fitted(weather, "J48"))


def test_the_candidates_have_the_textbooks_gains():
    weather = gx.sample("weather.nominal")
    root = fitted(weather, "UserClassifier").rows_at(weather, 0)
    names, gains, ratios = (column.values for column in root.candidates_view().columns)
    assert names == ["outlook", "humidity", "windy", "temperature"]
    assert gains == pytest.approx([0.247, 0.152, 0.048, 0.029], abs=1e-3)
    assert ratios == pytest.approx([0.157, 0.152, 0.049, 0.019], abs=1e-3)
    assert [root.trial(split).gain for split in root.candidates()] == pytest.approx(gains)


def test_c45s_own_splits_share_out_missing_values_as_it_does():
    data = mixed(rows=300, missing=0.15)
    c45, finished = fitted(data, "c45"), fitted(data, "hand-tree splits=c45")
    leaf = int(np.flatnonzero(finished.outline.tree.attributes < 0)[0])
    written_out = with_split(finished, leaf, None)
    assert len(written_out.splits) == np.count_nonzero(c45.tree.attributes >= 0) > 3
    np.testing.assert_allclose(written_out.fit(data).scores(data), c45.scores(data), atol=1e-9)


def test_a_region_holds_the_rows_inside_it_also_after_saving(tmp_path):
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 400))
    frame = pd.DataFrame({"x": x, "y y": y, "shape": np.where(abs(x) + abs(y) < 1, "diamond", "rest")})
    spec = 'hand-tree splits="inside(x, [y y], -1, 0, 0, 1, 1, 0, 0, -1)"'
    gx.train(gx.load(frame, target="shape"), spec).save(tmp_path / "tree.gxmodel")
    model = gx.load_model(tmp_path / "tree.gxmodel")
    assert list(model.predict(frame)["predicted"]) == list(frame["shape"])
    unknown = model.predict(pd.DataFrame({"x": [0.0], "y y": [np.nan]}))
    assert unknown["p(diamond)"][0] == pytest.approx((frame["shape"] == "diamond").mean())


def test_one_label_against_the_rest_and_pruning_back():
    weather = gx.sample("weather.nominal")
    model = fitted(weather, "hand-tree splits=\"outlook = 'overcast'\";no,humidity;no,high,windy")
    assert body(model).splitlines()[:2] == ["outlook = overcast: yes (4.0)", "outlook ≠ overcast"]
    assert "Gain ratio" in gx.to_html(model.explain(weather))
    assert with_split(model, 2, None).splits == (("outlook = 'overcast'",),)
    assert with_split(model, 1, Split(("windy",))).splits[-1] == ("yes", "windy")


def test_bins_go_by_number_so_that_each_fold_can_cut_its_own():
    iris = gx.sample("iris")
    binned = gx.evaluate(iris, "hand-tree splits=petalwidth", filters="discretize bins=3")
    learner = with_split(binned.model.model, 2, Split(("petallength",)))
    assert learner.splits[1] == ("#2", "petallength")
    assert gx.evaluate(iris, learner, filters="discretize bins=3").to_dict()["accuracy"] > 0.9


def test_a_date_is_a_threshold():
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=6), "c": list("aaabbb")})
    model = fitted(gx.load(frame, target="c"), "hand-tree splits=\"day <= '2020-01-03'\"")
    assert body(model) == "day <= 2020-01-03: a (3.0)\nday > 2020-01-03: b (3.0)"
    assert model.split_at(0).text(model.schema) == "day <= '2020-01-03'"


@pytest.mark.parametrize(
    ("spec", "is_flattered"),
    [(TEXTBOOK, True), (f"bagging bags=2 learner=({TEXTBOOK})", True), ("hand-tree splits=c45", False)],
)
def test_a_score_says_that_the_user_saw_the_rows(spec, is_flattered):
    notes = gx.evaluate(gx.sample("weather.numeric"), spec).notes
    assert any("rows in sight" in str(note) for note in notes) == is_flattered


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        ("play", "only inputs"),
        ("outlok", "Did you mean “outlook”"),
        ("humidity", "needs a threshold"),
        ('"outlook <= 1"', "no threshold"),
        ("outlook;suny,windy", "Did you mean “sunny”"),
        ("sunny,windy", "must come after"),
        ("c45;yes,windy", "must come after"),
        ("outlook;windy", "has one already"),
        ('"humidity <= windy"', "is not a split"),
        ('"humidity <= inf"', "is not a split"),
        ('"inside(humidity, temperature, 1, 2, 3, 4, 5, 6, 7)"', "is not a split"),
        ('"humidity <="', "ends too soon"),
    ],
)
def test_a_bad_split_is_refused_with_the_reason(splits, message):
    with pytest.raises(gx.GalaxyError, match=message):
        gx.train(gx.sample("weather.numeric"), f"hand-tree splits={splits}")
