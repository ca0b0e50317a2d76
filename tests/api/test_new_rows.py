"""Test files and new rows are matched to a model by column name and label text."""

import pandas as pd
import pytest

import galaxy_gui as gx
from tests.helpers import table


@pytest.fixture(scope="module")
def weather():
    return gx.sample("weather.numeric")


@pytest.fixture(scope="module")
def model(weather):
    return gx.train(weather, "c45")


def csv(tmp_path, text):
    path = tmp_path / "new.csv"
    path.write_text(text, encoding="utf-8")
    return path


def test_any_order_no_class_and_extra_columns(model, tmp_path):
    path = csv(tmp_path, "note,windy,humidity,temperature,outlook\nx,TRUE,80,70,rainy\ny,FALSE,60,70,sunny\n")
    for rows in (path, gx.load(path), pd.read_csv(path)):
        frame = model.predict(rows)
        assert list(frame) == ["note", "windy", "humidity", "temperature", "outlook", "predicted", "p(yes)", "p(no)"]
        assert frame["predicted"].tolist() == ["no", "yes"]


def test_an_unseen_label_counts_as_missing_with_a_note(model, tmp_path):
    frame = model.predict(csv(tmp_path, "outlook,temperature,humidity,windy\nfoggy,70,90,TRUE\n?,70,90,TRUE\n"))
    # Of the three branches only overcast, with 4 of 14 rows, says yes.
    assert frame["p(yes)"].tolist() == pytest.approx([4 / 14] * 2)
    assert frame["outlook"][0] == "foggy"
    assert any("foggy" in note for note in frame.attrs["notes"])


def test_a_column_that_is_all_missing(model, tmp_path):
    rows = gx.load(csv(tmp_path, "outlook,temperature,humidity,windy\novercast,?,?,?\nrainy,?,?,?\n"))
    assert model.predict(rows)["p(yes)"].tolist() == pytest.approx([1, 0.6])


def test_a_missing_column_is_named(model, tmp_path):
    with pytest.raises(gx.GalaxyError, match="“humidity”"):
        model.predict(csv(tmp_path, "outlook,temperature,windy\nsunny,70,TRUE\n"))


def test_labels_that_look_like_numbers():
    model = gx.train(table(grade=["1", "2", "03"] * 4, y=["a", "b", "c"] * 4), "c45")
    assert model.predict(pd.DataFrame({"grade": [3.0, 1.0, 2.0]}))["predicted"].tolist() == ["c", "a", "b"]


def test_a_frame_keeps_its_index_and_its_own_predicted_column(model, weather):
    given = weather.to_pandas().assign(predicted=7).iloc[[9, 2]]
    frame = model.predict(given)
    assert (frame.index.tolist(), frame["predicted_1"].tolist(), frame["predicted"].tolist()) == (
        [9, 2],
        [7, 7],
        ["yes"] * 2,
    )


def test_a_test_file_with_labels_in_another_order_scores_the_same(weather, tmp_path):
    gx.save(weather.take(range(13, -1, -1)), tmp_path / "test.csv")
    on_file = gx.evaluate(weather, "c45 min_leaf=4", test=tmp_path / "test.csv").to_dict()
    on_itself = gx.evaluate(weather, "c45 min_leaf=4", test="train").to_dict()
    assert (on_file["confusion"], on_file["rae"]) == (on_itself["confusion"], pytest.approx(on_itself["rae"]))


def test_a_class_that_training_lacked_counts_as_an_error(weather, tmp_path):
    path = csv(
        tmp_path,
        "outlook,temperature,humidity,windy,play\novercast,1,1,TRUE,maybe\novercast,1,1,TRUE,yes\nrainy,1,1,TRUE,?\n",
    )
    figures = gx.evaluate(weather, "c45", test=str(path)).to_dict()
    assert (figures["accuracy"], figures["classes"]) == (0.5, ["yes", "no", "maybe"])
    assert "1 test row has no class and is not scored." in figures["notes"]


def test_a_test_file_must_have_the_class(weather, tmp_path):
    with pytest.raises(gx.GalaxyError, match="“play”"):
        gx.evaluate(weather, "c45", test=csv(tmp_path, "outlook,temperature,humidity,windy\nsunny,1,1,TRUE\n"))


def test_the_unlabelled_credit_file(shared):
    model, credit = gx.train(gx.sample("credit-g"), "c45"), gx.sample("credit-g")
    frame = model.predict(gx.load(shared / "data" / "small" / "credit_unlabelled.csv"))
    assert frame["p(good)"].tolist() == model.predict(credit)["p(good)"][: len(frame)].tolist()


def trained_on(tmp_path, text, **options):
    gx.train(gx.load(csv(tmp_path, text), **options), "knn").save(tmp_path / "m.gxmodel")
    return gx.load_model(tmp_path / "m.gxmodel")


def test_names_in_another_case_bring_the_models_types(tmp_path):
    model = trained_on(tmp_path, "x,region,y\n1,NA,a\n1,EU,b\n1,EU,b\n", exact_labels=True)
    assert list(model.predict(csv(tmp_path, "X,Region\n1,NA\n1,EU\n"))["predicted"]) == ["a", "b"]


def test_a_column_never_stands_in_for_its_twin_in_another_case():
    model = gx.train(table(age=[1, 2], Age=[5, 6], y=["a", "b"]), "knn")
    with pytest.raises(gx.GalaxyError, match="needs the column “age”"):
        model.predict(pd.DataFrame({"Age": [5]}))


@pytest.mark.parametrize(("form", "new"), [("25/{}/2020", "01/06/2020"), ("{}.25.2020", "06.01.2020")])
def test_a_date_that_fits_both_orders_is_read_as_in_training(tmp_path, form, new):
    model = trained_on(tmp_path, f"day,y\n{form.format('01')},winter\n{form.format('06')},summer\n")
    answers = model.predict(csv(tmp_path, f"day,other\n{new},1\n"))
    assert (answers["day"][0], answers["predicted"][0]) == (new, "summer")


def test_a_column_that_the_model_ignores_may_hold_anything(tmp_path):
    model = trained_on(tmp_path, "day,x,y\n2020-01-01,1,a\n2020-01-02,2,b\n", ignore="day")
    assert list(model.predict(table(day=[5, 6], x=[2, 1]))["predicted"]) == ["b", "a"]


def test_new_baskets_need_not_hold_every_item(tmp_path):
    old, new = tmp_path / "old.basket", tmp_path / "new.basket"
    old.write_text("milk,bread\nbeer,crisps,nuts\n" * 5)
    new.write_text("milk,bread\nbeer,nuts\n")
    result = gx.cluster(old, "kmeans k=2")
    assert list(result.model.predict(new)["cluster"]) == list(result.model.predict(old)["cluster"][:2])
