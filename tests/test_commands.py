import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.cli.app import COMMANDS, run_command


@pytest.fixture
def galaxy(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = run_command(words)
        return status, *capsys.readouterr()

    return run


def test_info(galaxy):
    assert "57 rows, 17 attributes" in galaxy("info", "sample:labor")[1]
    assert json.loads(galaxy("info", "sample:labor", "--json")[1]) == gx.sample("labor").to_dict() | {"findings": []}


def test_reading_flags_override_what_is_detected(galaxy, tmp_path):
    (tmp_path / "d.csv").write_text("a;b\n1;x\n2;y\n")
    assert json.loads(galaxy("info", "d.csv", "--header", "no", "--separator", ";", "--json")[1])["rows"] == 3


def test_classify_prints_what_the_api_gives(galaxy):
    words = (
        "classify",
        "sample:iris",
        "--learner",
        "J48 -M 5",
        "--test",
        "split:70",
        "--seed",
        "3",
        "--ignore",
        "petalwidth",
    )
    result = gx.evaluate(gx.load(gx.sample("iris"), ignore="petalwidth"), "c45 min_leaf=5", test="split:70", seed=3)
    assert galaxy(*words) == (0, f"{result}\n", "")
    assert json.loads(galaxy(*words, "--json")[1]) == result.to_dict()


def test_filter_then_train_then_predict(galaxy):
    galaxy("filter", "sample:iris", "--filter", "remove attributes=class", "--out", "new.csv")
    galaxy("classify", "sample:iris", "--learner", "c45", "--filter", "standardize", "--save-model", "m.gxmodel")
    assert galaxy("predict", "m.gxmodel", "new.csv", "--out", "answers.csv")[0] == 0
    assert (pd.read_csv("answers.csv")["predicted"] == gx.sample("iris").to_pandas()["class"].astype(str)).sum() == 147


def test_charts_need_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    words = ["classify", "sample:iris", "--learner", "c45", "--chart", "tree=t.svg", "--chart", "roc=r.png"]
    subprocess.run(
        [sys.executable, "-m", "galaxy_gui", *words], cwd=tmp_path, env=bare, check=True, capture_output=True
    )
    assert "petalwidth" in (tmp_path / "t.svg").read_text(encoding="utf-8")
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


def test_algorithms(galaxy):
    listing = galaxy("algorithms")[1]
    assert all(f"\n{cls.name} " in listing for cls in registry.algorithms())
    assert "confidence=0.25" in galaxy("algorithms", "J48")[1]
    assert len(json.loads(galaxy("algorithms", "--json")[1])) == len(registry.algorithms())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        run_command([name, "--help"])
    assert f"usage: galaxy {name}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("clasify", "x"), "Did you mean “classify”"),
        (("info", "absent.csv"), "absent.csv"),
        (("info", "sample:iris", "--jsno"), "Did you mean “--json”"),
        (("classify", "sample:iris"), "--learner"),
        (("classify", "sample:iris", "--learner", "id3"), "Discretize: --filter discretize"),
        (("classify", "sample:cpu", "--learner", "c45"), "is numeric"),
        (("classify", "sample:iris", "--learner", "c45", "--chart", "tree"), "KIND=FILE"),
        (("classify", "sample:iris", "--learner", "c45", "--chart", "network=n.png"), "It has: confusion"),
        (("associate", "sample:vote", "--learner", "apriori min_support=1", "--chart", "rules=r.png"), "no rules"),
        (("predict", "absent.gxmodel", "sample:iris", "--out", "o.csv"), "absent.gxmodel"),
    ],
)
def test_a_mistake_is_one_line_and_a_failing_status(galaxy, words, message):
    status, _, error = galaxy(*words)
    assert (status, error.count("\n")) == (1, 1)
    assert message in error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("filter d.csv --filter normalize --out ./d.csv", "inputs"),
        ("associate d.csv --filter discretize --out d.csv", "inputs"),
        ("classify d.csv --learner c45 --save-model d.csv", "inputs"),
        ("classify sample:iris --learner c45 --test-file d.csv --chart roc=d.csv", "inputs"),
        ("compare sample:iris d.csv --learner c45 --no-cache --out d.csv", "inputs"),
        ("cluster d.csv --out o.csv --save-model o.csv", "two outputs"),
        ("classify d.csv --learner c45 --report absent/r.pdf", "absent"),
        ("classify d.csv --learner c45 --save-model .", "folder"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(galaxy, tmp_path, line, message):
    gx.save(gx.sample("iris"), "d.csv")
    before = (tmp_path / "d.csv").read_bytes()
    status, printed, error = galaxy(*line.split())
    assert (status, printed, message in error) == (1, "", True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    "line",
    [
        "sample:iris --filter normalize round --ignore class",
        "--filter normalize sample:iris --filter round --ignore class",
    ],
)
def test_a_flag_takes_several_values_and_may_precede_the_file(galaxy, line):
    assert galaxy("filter", *line.split(), "--out", "o.csv")[0] == 0
    assert set(pd.read_csv("o.csv")["petalwidth"]) == {0, 1}


def test_a_chart_that_the_result_lacks_does_not_cost_the_model(galaxy):
    line = "classify sample:iris --learner oner --test-file sample:iris --chart tree=t.png --save-model m.gxmodel"
    assert galaxy(*line.split())[0] == 1
    assert "petalwidth" in str(gx.load_model("m.gxmodel"))


def test_the_overview_names_every_command(galaxy):
    assert all(f"galaxy {name}" in galaxy("--help")[1] for name in COMMANDS)
    assert gx.__version__ in galaxy("--version")[1]


def test_info_describes_dates_and_texts_and_draws_a_chart(galaxy, tmp_path):
    head = "@relation r\n@attribute d date yyyy-MM-dd\n@attribute s string\n@attribute x real\n@attribute y real\n"
    (tmp_path / "d.arff").write_text(head + "@data\n2024-03-01,a,?,1\n2023-01-31,b,?,2\n")
    printed = galaxy("info", "d.arff", "--chart", "histogram=h.svg", "--attribute", "d")[1]
    assert "2023-01-31 to 2024-03-01" in printed
    assert "2 distinct texts" in printed
    assert "2024" in (tmp_path / "h.svg").read_text(encoding="utf-8")


def test_predict_shows_the_working_of_its_first_rows(galaxy):
    gx.train(gx.sample("weather.numeric"), "c45", filters=["impute"]).save("m.gxmodel")
    words = ("predict", "m.gxmodel", "sample:weather.numeric", "--out", "p.csv", "--explain")
    printed, given = galaxy(*words)[1], json.loads(galaxy(*words, "--json")[1])
    assert (printed.count("Row 5:"), printed.count("Row 6:"), given["rows"]) == (1, 0, 14)
    assert given["working"].strip() in printed


def test_a_tree_is_exported_for_graphviz(galaxy, tmp_path):
    (tmp_path / "d.csv").write_text("size,y\n" + '"5"" & \\N",p\nbig,q\n' * 3)
    galaxy("classify", "d.csv", "--learner", "id3", "--test", "train", "--chart", "tree=t.dot")
    edges = [line.strip() for line in (tmp_path / "t.dot").read_text(encoding="utf-8").splitlines() if "->" in line]
    assert edges == [r'n0 -> n1 [label="= 5\" &amp; \\N"];', 'n0 -> n2 [label="= big"];']
