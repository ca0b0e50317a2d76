"""What Galaxy guessed about the data is shown on the Classify tab, and each guess changes in one click."""

import pandas as pd

from tests.test_groups import visits


def opened(user, tmp_path, frame):
    frame.to_csv(tmp_path / "data.csv", index=False)
    user.drop(tmp_path / "data.csv")
    return user.go_to("Classify")


def test_the_tab_asks_which_column_is_the_class(user, tmp_path):
    frame = pd.DataFrame(
        {"id": range(60), "won": [0, 1, 1] * 20, "age": [30, 41, 52, 63] * 15, "port": list("SCQ") * 20}
    )
    tab = opened(user, tmp_path, frame)
    assert "Which column is to be predicted?" in user.sees(tab)
    user.press("won", within=tab)
    assert "Which column" not in user.sees(tab)
    assert user.run().to_dict()["classes"] == ["0", "1"]


def test_keeping_the_guessed_class_answers_the_question_too(user, tmp_path):
    tab = opened(user, tmp_path, pd.DataFrame({"Survived": [0, 1] * 30, "port": list("SCQ") * 20}))
    user.press("Survived", within=tab)
    assert "Which column" not in user.sees(tab)
    assert user.session.data.schema.target.name == "Survived"


def test_a_grouped_run_says_so_and_offers_plain_folds(user, tmp_path):
    tab = opened(user, tmp_path, visits())
    assert user.run("knn").to_dict()["accuracy"] < 0.7
    assert "Rows with the same “patient_id” were kept together" in user.sees(tab)
    user.press("Test without groups", within=tab)
    assert tab.result_pane.results[0].to_dict()["accuracy"] > 0.95
    assert len(set(tab.run_list.names.values())) == 2
    user.choose(tab.plan_panel.groups, "patient_id")
    assert user.run().to_dict()["accuracy"] < 0.7
    user.open_sample("iris")
    assert not tab.plan_panel.groups.isVisible()


def test_unused_text_is_one_click_from_being_counted(user, tmp_path):
    texts = [f"{word} and then some more words, number {n}" for n, word in enumerate(["win", "hello"] * 20)]
    tab = opened(user, tmp_path, pd.DataFrame({"label": ["spam", "ham"] * 20, "message": texts}))
    assert user.run("c45").to_dict()["accuracy"] == 0.5
    user.press("Count words", within=tab)
    assert user.run().to_dict()["accuracy"] == 1
