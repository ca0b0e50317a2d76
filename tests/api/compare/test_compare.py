import json

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui.api.compare import running, store
from galaxy_gui.api.compare.store import Store
from galaxy_gui.cli.app import run_command
from galaxy_gui.core.errors import Stopped
from tests.api.compare.learners import Saboteur
from tests.helpers import mixed, table

LEARNERS = ["zeror", "c45", "naive-bayes"]


def quick(data, learners=LEARNERS, **settings):
    return gx.compare(data, learners, **{"repeats": 2, "folds": 5, "cache": False} | settings)


def cell(result, data, learner):
    return next(each for each in result.to_dict()["cells"] if (each["data"], each["learner"]) == (data, learner))


@pytest.fixture(scope="module")
def result():
    return quick([gx.sample(name) for name in ("iris", "glass", "vote")])


def test_it_gives_the_figures_of_wekas_experimenter():
    found = gx.compare([gx.sample("iris"), gx.sample("glass")], ["J48", "OneR", "NaiveBayes"], cache=False)
    grid = found.pages()[0].views()[0]
    assert [list(column.values[:3]) for column in grid.columns[1:]] == [
        ["94.73 ± 5.30", "67.58 ± 9.30", "baseline"],
        ["92.53 ± 5.47", "57.40 ± 9.43 ▼", "0/1/1"],
        ["95.53 ± 5.02", "49.45 ± 9.50 ▼", "0/1/1"],
    ]


@pytest.mark.parametrize(("measure", "classes"), [("accuracy", 3), ("mae", 3), ("mae", 0)])
def test_repeat_r_has_the_folds_of_seed_r(measure, classes):
    data = mixed(50, classes=classes)
    scores = np.reshape(quick(data, "knn", measure=measure).to_dict()["cells"][0]["scores"], (2, 5))
    pooled = [gx.evaluate(data, "knn", test="cv:5", seed=seed).to_dict()[measure] for seed in (1, 2)]
    np.testing.assert_allclose(scores.mean(axis=1), pooled)


def test_steps_are_refitted_in_each_fold():
    random = np.random.default_rng(0)
    noise = table(**{f"x{n}": list(random.choice(["p", "q"], 60)) for n in range(600)}, y="ab" * 30)
    leaked = quick(gx.apply_filters(noise, "select top=15"), "naive-bayes")
    honest = quick(noise, "naive-bayes", filters="select top=15")
    assert honest.to_dict()["cells"][0]["mean"] < 0.65 < 0.8 < leaked.to_dict()["cells"][0]["mean"]


def test_records_ranks_and_the_chart(result):
    figures = result.to_dict()
    assert figures["summary"][0] == {"learner": "zeror", "wins": 0, "ties": 0, "losses": 0, "mean_rank": 3}
    assert figures["summary"][1]["wins"] == 3
    assert result.read_by("kappa", baseline=1).to_dict()["summary"][0]["losses"] == 3
    chart = result.view("ranks")
    assert chart.y.labels[-1] == "zeror (3.00)"
    assert np.ptp(chart.layers[1].x) == pytest.approx(figures["critical_difference"]) == pytest.approx(1.9136, abs=1e-3)
    with pytest.raises(gx.GalaxyError, match="ROC area was not worked out"):
        result.read_by("roc_area")


def test_with_the_class_ignored_the_column_before_it_is_predicted():
    ignored, chosen = gx.load(mixed(), ignore="y"), gx.load(mixed(), ignore="y", target="c1")
    assert quick(ignored).to_dict()["cells"] == quick(chosen).to_dict()["cells"]
    assert "“c1”, is the class" in str(quick(ignored))


def test_a_lower_error_wins():
    figures = quick(mixed(classes=0), "linear", baseline="zeror").to_dict()
    assert (figures["measure"], figures["learners"]) == ("rmse", ["zeror", "linear"])
    assert figures["summary"][1] == {"learner": "linear", "wins": 1, "ties": 0, "losses": 0, "mean_rank": 1}


def test_failing_cells_are_reported_and_the_rest_go_on():
    data = [mixed(100), mixed(20), mixed(3), mixed(classes=0)]
    found = quick(data, ["zeror", Saboteur(broken_at=50), "id3"])
    assert cell(found, "mixed", "saboteur broken_at=50")["verdict"] == "tie"
    assert "boom" in cell(found, "mixed (2)", "saboteur broken_at=50")["error"]
    assert cell(found, "mixed (2)", "zeror")["mean"] > 0
    assert "too many for 3 rows" in cell(found, "mixed (3)", "zeror")["error"]
    assert "Accuracy is for categories" in cell(found, "mixed (4)", "zeror")["error"]
    assert "id3 on mixed: ID3 needs categories" in str(found)
    assert [line["mean_rank"] for line in found.to_dict()["summary"]] == [1.5, 1.5, None]
    assert json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"repeats": 0}, "Repeats"),
        ({"folds": 1}, "Folds"),
        ({"alpha": 5}, "significance"),
        ({"measure": "acuracy"}, "Did you mean “accuracy”"),
        ({"learners": []}, "one learner"),
        ({"learners": "id3"}, "Every cell failed"),
        ({"data": []}, "one data set"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(gx.GalaxyError, match=message):
        quick(**{"data": mixed()} | settings)


def test_a_stopped_comparison_resumes(tmp_path, monkeypatch):
    data, job, write = [mixed(seed=seed) for seed in range(3)], gx.Job(), Store.write
    with monkeypatch.context() as patch, job.running(), pytest.raises(Stopped):
        patch.setattr(Store, "write", lambda *given: (write(*given), job.stop()))
        quick(data, cache=tmp_path)
    resumed = quick(data, cache=tmp_path)
    assert 0 < resumed.reused < 9
    assert resumed.to_dict() == quick(data).to_dict()
    monkeypatch.setattr(running.CellTask, "run", None)
    assert quick(data, cache=tmp_path).to_dict() == resumed.to_dict()


def test_nothing_stale_is_reused(tmp_path, monkeypatch):
    path, data = tmp_path / "d.arff", mixed()

    def reused(source=path, learner="c45", **settings):
        return quick(source, learner, cache=tmp_path / "cells", **settings).reused

    gx.save(data, path)
    assert [reused(), reused(), reused(measure="kappa")] == [0, 1, 1]
    changes = [
        {"learner": "c45 min_leaf=3"},
        {"folds": 4},
        {"repeats": 3},
        {"filters": "discretize"},
        {"measure": "mae"},
    ]
    changes += [{"filters": "discretize bins=2"}, {"source": gx.load(path, target="c0")}]
    changes += [{"source": gx.load(path).replace(weights=np.arange(60.0))}]
    assert not any(reused(**change) for change in changes)
    for kept in (tmp_path / "cells").iterdir():
        kept.write_text(kept.read_text().replace("0.", "1."))
    assert [reused(), reused()] == [0, 1]
    gx.save(data.take([1, *range(1, 60)]), path)
    assert [reused(), reused()] == [0, 1]
    monkeypatch.setattr(store, "_engine_version", lambda: "edited")
    assert reused() == 0


def test_a_cache_that_cannot_be_written_costs_only_a_note(tmp_path):
    (tmp_path / "file").touch()
    assert "could not be kept" in str(quick(mixed(), cache=tmp_path / "file"))


def test_exports_keep_names_as_text(tmp_path):
    name = "=a_b|c & 50% <i>\\x"
    found = quick(mixed().replace(name=name), ["zeror", "c45 min_leaf=3"])
    for extension in ("csv", "xlsx", "md", "tex"):
        found.save(tmp_path / f"out.{extension}")
    for frame in (pd.read_csv(tmp_path / "out.csv"), gx.load(tmp_path / "out.xlsx").to_pandas()):
        assert frame["Accuracy"].tolist() == pytest.approx([each["mean"] for each in found.to_dict()["cells"]])
        assert frame["Verdict"].tolist() == ["baseline", "win"]
    assert r"| =a\_b\|c \& 50% \<i\>\\x | 33.33 ± 0.00 |" in (tmp_path / "out.md").read_text("utf-8")
    latex = (tmp_path / "out.tex").read_text("ascii")
    assert r"=a\_b\textbar{}c \& 50\% \textless{}i\textgreater{}\textbackslash{}x & 33.33 $\pm$ 0.00 &" in latex
    assert r"Data set & zeror & c45 min\_leaf=3 \\" in latex


def test_the_command_gives_what_the_api_gives(result, tmp_path, capsys, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    words = [
        "compare",
        "sample:iris",
        "sample:glass",
        "sample:vote",
        "--repeats",
        "2",
        "--folds",
        "5",
        "--cache",
        "kept",
    ]
    words += [word for spec in LEARNERS for word in ("--learner", spec)]
    assert run_command([*words, "--out", "table.doc"]) == 1
    assert not (tmp_path / "kept").exists()
    assert run_command([*words, "--json", "--out", "table.md", "--chart", "ranks=ranks.png", "--report", "r.html"]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()
    assert {path.name for path in tmp_path.iterdir()} == {"kept", "table.md", "ranks.png", "r.html"}


def test_a_loss_matrix_prices_every_learner_and_cost_ranks_them():
    data = table(x=[0] * 50, y=["well"] * 40 + ["ill"] * 10)
    found = quick(data, ["zeror", "min-cost learner=zeror losses=0,1;10,0"])
    assert found.experiment.measure == found.experiment.automatic_measure == "cost"
    assert [finding.mean for finding in found.experiment.findings[0]] == pytest.approx([2, 0.8])
    assert found.experiment.record(1)["win"] == 1 and "0,1;10,0." in str(found)
    assert found.read_by("accuracy").experiment.record(1)["loss"] == 1
    with pytest.raises(gx.GalaxyError, match="add a min-cost learner"):
        quick(data, ["zeror"], measure="cost")
