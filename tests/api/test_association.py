import json

import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.cli.app import run_command
from galaxy_gui.formats.archive import ArchiveFormat, read_archive, write_archive


@pytest.fixture(scope="module")
def result():
    return gx.associate(gx.sample("baskets"), "apriori min_support=0.3 min_confidence=0.7")


def found(table, text, columns=2):
    return {" → ".join(column.text(row) for column in table.columns[:columns]) for row in table.search(text)}


def test_json_and_text(result):
    figures = result.to_dict()
    assert figures["itemset_count"] == 9
    assert figures["rules"][-1] == {
        "if": ["C"],
        "then": ["A"],
        "count": 3,
        "if_count": 4,
        "support": 0.6,
        "confidence": 0.75,
        "lift": 1.25,
        "leverage": 0.12,
        "conviction": 1.6,
    }
    assert figures["rules"][0]["conviction"] is None
    assert "baskets" in figures["notes"][0]
    assert "7. C (4) ==> A (3)    support 0.600, confidence 0.750, lift 1.25" in str(result)


def test_tables_are_searched_by_item_and_side(result):
    rules = result.rule_table()
    assert found(rules, "a, b") == {"B → A", "B, C → A", "B → A, C", "A, B → C"}
    assert found(rules, "a ->") == {"A → C", "A, B → C"}
    assert found(rules, "c → a") == {"C → A", "B, C → A"}
    assert found(rules, "z") == set()
    assert found(result.itemset_table(), "d", 1) == {"D", "C, D"}


def test_a_rule_and_an_itemset_show_their_rows(result):
    assert result.rule_table().select(6).row_ids.tolist() == [1, 3, 4]
    assert result.itemset_table().select(7).row_ids.tolist() == [0, 3]
    assert len(result.selected_rows(result.view("rules").select(6)).data) == 3


def test_the_charts_hold_the_rules(result):
    graph, (points,) = result.view("rules"), result.view("scatter").layers
    assert ([graph.items[i] for i in graph.conditions[6]], [graph.items[i] for i in graph.conclusions[6]]) == (
        ["C"],
        ["A"],
    )
    assert (points.x[6], points.y[6], points.shades[6]) == (0.6, 0.75, 1.25)


def test_a_stored_result_reads_back(result, tmp_path):
    form = ArchiveFormat("test", 1, "test")
    write_archive(tmp_path / "run", form, result)
    loaded = read_archive(tmp_path / "run", form, registry.parse)
    assert loaded.to_dict() == result.to_dict()
    assert loaded.working()[0].answer == (1, 1, 1)


def test_the_command_gives_what_the_api_gives(result, tmp_path, capsys, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    outputs = ("--json", "--out", "rules.csv", "--itemsets", "sets.xlsx", "--chart", "rules=rules.svg")
    assert run_command(["associate", "sample:baskets", "--learner", result.algorithm.spec, *outputs]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()
    assert (tmp_path / "rules.csv").read_text("utf-8").splitlines()[-1] == "C,A,3,0.6,0.75,1.25,0.12,1.6"
    assert len(gx.load("sets.xlsx")) == 9
    assert "<svg" in (tmp_path / "rules.svg").read_text("utf-8")
