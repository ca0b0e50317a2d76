"""Identifiers, groups and the class of files that do not state them."""

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from tests.formats.files import note_on, parsed

ROWS = 200
RANDOM = np.random.default_rng(0)
NOISE = {"a": RANDOM.normal(size=ROWS).round(3), "b": RANDOM.normal(size=ROWS).round(3)}
SORTED_CLASS = {"kind": ["case"] * 100 + ["control"] * 100}
COUNT = np.arange(1.0, ROWS + 1)


def opened(tmp_path, columns, header=True):
    pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False, header=header, float_format="%.15g")
    return gx.load(tmp_path / "data.csv")


def roles(data):
    return {each["name"]: each["role"] for each in data.to_dict()["attributes"] if each["role"] != "input"}


def offered(data):
    return [fix.target for note in data.notes if note.asks_for_class for fix in note.fixes]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", np.where(COUNT == 50, np.nan, COUNT)),
        ("id", np.where(COUNT == 50, 49, COUNT)),
        ("instant", COUNT),
        ("anything", COUNT[::-1]),
        ("anything", np.delete(np.arange(1000, 1210), np.arange(5, 205, 20))),
        ("CLIENTNUM", 700_000_000 + 7919 * COUNT),
        ("movieid", 13 * COUNT),
        ("Sample code number", 13 * COUNT),
        ("ref", [None, "r2", "r2", *(f"r{number}" for number in range(3, ROWS))]),
    ],
)
def test_an_identifier_does_not_give_away_a_sorted_class(tmp_path, name, values):
    data = opened(tmp_path, {name: values} | NOISE | SORTED_CLASS)
    assert roles(data) == {name: "identifier", "kind": "class"}
    assert gx.evaluate(data, "c45").to_dict()["accuracy"] < 0.65


@pytest.mark.parametrize("first", [COUNT, RANDOM.permutation(COUNT), 1_000_000 + 37 * COUNT])
def test_a_file_with_no_header_may_start_with_an_identifier(tmp_path, first):
    data = opened(tmp_path, {"n": first} | NOISE | SORTED_CLASS, header=False)
    assert roles(data) == {"column1": "identifier", "column4": "class"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("paid", 13 * COUNT),
        ("Number of visitors", 13 * COUNT),
        ("type_id", COUNT % 4),
        ("subject", ["maths", "art", "music", "history", "physics"] * 40),
        ("rank", RANDOM.permutation(COUNT)),
    ],
)
def test_measures_and_categories_stay_inputs(tmp_path, name, values):
    assert roles(opened(tmp_path, NOISE | {name: values} | SORTED_CLASS)) == {"kind": "class"}


def test_the_only_input_and_a_short_list_of_ages_may_count_up(tmp_path):
    assert roles(opened(tmp_path, {"x": COUNT, "height": NOISE["a"]})) == {"height": "class"}
    ages = {"age": range(20, 50), "size": NOISE["a"][:30], "buy": ["no", "yes"] * 15}
    assert roles(opened(tmp_path, ages)) == {"buy": "class"}


@pytest.mark.parametrize("name", ["patient_id", "subject#", "Customer", "storeID", "Speaker name"])
@pytest.mark.parametrize("values", [COUNT // 8, [f"P{number // 8:.0f}" for number in COUNT]])
def test_a_subject_that_repeats_marks_groups(tmp_path, name, values):
    assert roles(opened(tmp_path, {name: values} | NOISE | SORTED_CLASS)) == {name: "group", "kind": "class"}


def test_of_two_repeating_ids_the_subject_is_the_group(tmp_path):
    data = opened(tmp_path, {"film_id": COUNT % 30, "user_id": COUNT // 8} | NOISE | SORTED_CLASS)
    assert roles(data) == {"film_id": "identifier", "user_id": "group", "kind": "class"}


TWO, THREE = [0, 1] * 100, (["S", "C", "Q"] * 67)[:ROWS]


@pytest.mark.parametrize(
    ("columns", "chosen", "choices"),
    [
        ({"class": TWO, **NOISE, "habitat": THREE}, "class", []),
        ({"Klasa": THREE, **NOISE}, "Klasa", []),
        ({"v1": TWO, **NOISE, "extra": ["x"] + [None] * 199}, "b", []),
        ({**NOISE, "kind": THREE, "source": ["web"] * ROWS}, "kind", []),
        ({"id": COUNT, "Survived": TWO, **NOISE, "Embarked": THREE}, "Survived", ["Survived", "Embarked"]),
        ({"id": COUNT, "won": TWO, **NOISE}, "b", ["b", "won"]),
        ({"price": NOISE["a"], "area": NOISE["b"], "district": THREE}, "district", ["district", "price"]),
        ({"x": NOISE["a"], "y": NOISE["b"], "kind": THREE}, "kind", []),
        ({"id": COUNT, "sex": TWO, **NOISE, "Churn": TWO}, "Churn", []),
    ],
)
def test_the_class_and_its_rivals(tmp_path, columns, chosen, choices):
    data = opened(tmp_path, columns)
    assert (data.schema.target.name, offered(data)) == (chosen, choices)
    assert offered(gx.load(data, target=chosen)) == offered(gx.load(tmp_path / "data.csv", target=chosen)) == []


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("faults/id_with_gap.csv", {"id": "identifier", "y": "class"}),
        ("faults/runno_noheader.data", {"column1": "identifier", "column4": "class"}),
        ("faults/id_names.csv", {"CLIENTNUM": "identifier", "instant": "identifier", "left": "class"}),
        ("faults/repeated_patients.csv", {"patient_id": "group", "state": "class"}),
        ("faults/class_first.csv", {"class": "class"}),
        ("faults/overflow_class.csv", {"v1": "class"}),
        ("faults/kaggle_train.csv", {"PassengerId": "identifier", "Survived": "class"}),
        ("wild/titanic.csv", {"PassengerId": "identifier", "Name": "identifier", "Survived": "class"}),
        ("real/parkinsons-visits.csv", {"subject#": "group", "PPE": "class"}),
    ],
)
def test_the_reference_files(shared, file, expected):
    assert roles(gx.load(shared / "data" / file)) == expected


def test_a_numbered_table_of_baskets_gives_rules(shared):
    data = gx.load(shared / "data/faults/baskets_transakcja.csv")
    assert roles(data)["Transakcja"] == "identifier"
    assert gx.associate(data, "apriori min_support=0.3 min_confidence=0.5").to_dict()["rules"]


@pytest.mark.parametrize("name", ["Chick", "nr", "volunteer"])
def test_the_subjects_of_a_panel_are_groups(name):
    rows = "".join(f"{13 + n // 4 * 3},{n % 4},{n * 7 % 11 / 2}\n" for n in range(48))
    assert parsed(f"{name},week,gain\n{rows}").schema[name].role == "group"


def test_a_leading_yes_or_no_rivals_a_last_column_of_income():
    rows = "".join(f"{['No', 'Yes'][n % 3 == 0]},{n * 7 % 11},{n * 37 % 41 + 0.5}\n" for n in range(48))
    assert "default" in note_on(parsed(f"default,balance,income\n{rows}"), "to be predicted").text
