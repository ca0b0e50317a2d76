import json
import time
from dataclasses import dataclass

import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.api.leaderboards import all_learners
from galaxy_gui.cli.app import run_command


@dataclass(frozen=True, kw_only=True)
class Endless(ZeroR):
    name = "endless"

    def _fit(self, data):
        while True:
            time.sleep(0.005)
            gx.checkpoint()


def names(board):
    return [result.algorithm.name for result in board.results]


@pytest.mark.parametrize(("measure", "sign"), [("accuracy", -1), ("mae", 1)])
def test_it_ranks_by_the_chosen_measure_and_reports_each_result_as_it_comes(measure, sign):
    data, specs, seen = gx.sample("credit-g"), ["zeror", "oner", "naive-bayes"], []
    board = gx.leaderboard(data, specs, measure=measure, test="cv:3", watch=lambda each: seen.append(len(each.results)))
    alone = {spec: sign * gx.evaluate(data, spec, test="cv:3").to_dict()[measure] for spec in specs}
    assert names(board) == sorted(specs, key=alone.get) != specs
    assert seen == [1, 2, 3]


def test_slow_and_unsuitable_learners_are_left_out_with_the_reason():
    board = gx.leaderboard(gx.sample("iris"), [Endless(), "id3", "zeror"], skip_after=0.5, test="train")
    assert names(board) == ["zeror"]
    assert board.left_out == {"id3": str(registry.parse("id3").refusal(gx.sample("iris"))), "endless": "Skipped."}


def test_stop_keeps_what_has_finished():
    with gx.Job().running() as job:
        board = gx.leaderboard(gx.sample("iris"), ["oner", Endless()], watch=lambda board: job.stop())
    assert names(board) == ["oner"]


def test_a_wrong_setting_is_one_error():
    with pytest.raises(gx.SpecError, match="no measure"):
        gx.leaderboard(gx.sample("iris"), measure="acuracy")


def test_quick_learners_go_first_and_those_that_compare_all_pairs_wait_on_large_tables():
    small, large = ([learner.name for learner in all_learners(rows)].index for rows in (1000, 100_000))
    assert small("c45") < small("knn") < small("boosting") < small("mlp")
    assert large("boosting") < large("knn")


def test_the_command_prints_the_ranking_and_saves_the_best_model(capsys, tmp_path):
    words = ["leaderboard", "sample:iris", "--learner", "zeror", "c45", "--save-model", str(tmp_path / "m.gxmodel")]
    assert run_command([*words, "--json"]) == 0
    printed, progress = capsys.readouterr()
    assert [(each["learner"], round(each["accuracy"], 2)) for each in json.loads(printed)["ranking"]] == [
        ("c45", 0.96),
        ("zeror", 0.33),
    ]
    assert progress.startswith("zeror: Accuracy 33.3%")
    assert gx.load_model(tmp_path / "m.gxmodel").to_dict()["leaves"] == 5
