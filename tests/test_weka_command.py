"""`galaxy weka`. The expected lines are what WEKA 3.9.7 prints."""

import shlex

import pytest

import galaxy_gui as gx
from galaxy_gui.cli.app import run_command

WEATHER = "sample:weather.numeric"


@pytest.fixture
def weka(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.cost").write_text("% Rows Columns\n2 2\n0 1\n5 0\n")

    def run(line, status=0):
        assert run_command(["weka", *shlex.split(line)]) == status
        return capsys.readouterr()[status]

    return run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            f"-Xmx1g -cp weka.jar weka.classifiers.rules.OneR -t {WEATHER} -x 3",
            [
                "=== Error on training data ===",
                "Correctly Classified Instances          10               71.4286 %",
                "=== Stratified cross-validation ===",
                "Kappa statistic                          0.186",
                "Root relative squared error            123.573  %",
                "Weighted Avg.    0.643    0.465    0.629      0.643    0.632      0.189    0.589     0.590",
                " 3 2 | b = no",
            ],
        ),
        (
            f"OneR -t {WEATHER} -m a.cost -o -no-cv",
            ["=== Evaluation Cost Matrix ===", " 0 1", " 5 0", "Total Cost                              12"],
        ),
        ("ZeroR -t sample:cpu -split-percentage 66", ["Mean absolute error                     83.8529"]),
        ("ZeroR -t sample:cpu -p 1,2", ["        2    116        107.947     -8.053 (38,4000)"]),
        (f"OneR -t {WEATHER} -T {WEATHER} -p 0", ["        3      1:yes      1:yes       1"]),
        (f"SimpleKMeans -t {WEATHER} -c last", ["Incorrectly clustered instances :\t6.0\t 42.8571 %"]),
        ("SimpleKMeans -t sample:iris", ["0      100 ( 67%)"]),
        (
            "EM -N 2 -t sample:iris -T sample:iris",
            [
                *("=== Clustering stats for training data ===", "Log likelihood: -3.06314"),
                *("=== Clustering stats for testing data ===", "Log likelihood: -3.06314"),
            ],
        ),
        (
            "Apriori -t sample:weather.nominal -N 2",
            ["1. outlook=overcast 4 ==> play=yes 4    <conf:(1)> lift:(1.56) lev:(0.1) [1] conv:(1.43)"],
        ),
    ],
)
def test_it_prints_wekas_lines(weka, line, expected):
    printed = [each.rstrip() for each in weka(line).splitlines()]
    assert [each for each in printed if each in expected] == expected


@pytest.mark.parametrize(
    ("cells", "printed"),
    [
        ("0 1.5 5 0", " 0    1.5 \n 5    0   "),
        ("0 100 1000 0", "   0 100\n 1000   0"),
        ("0 0.5 0.25 0", " 0 0.5\n 0.25 0"),
        ("-12 2.345 3 0", " -12      2.35\n   3      0   "),
        ("-10 1 1 0", " -10   1\n   1   0"),
        ("0 2.999 1 0", " 0 3\n 1 0"),
    ],
)
def test_the_cost_matrix_is_laid_out_as_wekas(weka, tmp_path, cells, printed):
    (tmp_path / "a.cost").write_text(f"2 2 {cells}")
    assert f"=== Evaluation Cost Matrix ===\n\n{printed}\n\n" in weka(f"ZeroR -t {WEATHER} -m a.cost -p 0")


def test_a_batch_is_scaled_as_the_first_file_was(weka, tmp_path):
    for name, rows in {"a": "0,0\n10,2", "b": "5,4"}.items():
        (tmp_path / f"{name}.arff").write_text(f"@relation r\n@attribute x real\n@attribute y real\n@data\n{rows}\n")
    scale = "weka.filters.unsupervised.attribute.Normalize -i a.arff"
    weka(f"{scale} -b -o a2.arff -r b.arff -s b2.arff")
    assert gx.load("b2.arff").to_pandas().to_numpy().tolist() == [[0.5, 2]]
    assert weka(f"{scale} -c last").endswith("0,0\n1,2\n")
    assert "one of this command's inputs" in weka(f"{scale} -o a.arff", 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("J48", "Name a file after -t"),
        (f"J48 -t {WEATHER} -c 9", "-c cannot take “9”"),
        (f"J48 -t {WEATHER} -x many", "-x cannot take “many”"),
        (f"J48 -t {WEATHER} -d saved.model", "does not know the flag -d"),
        ("J48 -t sample:iris -m a.cost", "not a cost matrix of 3 by 3"),
    ],
)
def test_a_mistake_gets_its_reason(weka, line, message):
    assert message in weka(line, 1)
