"""IBk, KStar and MultilayerPerceptron against figures that WEKA 3.9.7 gave for the same rows."""

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from tests.helpers import mixed, table

CHEBYSHEV = '-A "weka.core.neighboursearch.LinearNNSearch -A weka.core.ChebyshevDistance"'
# The scheme, the number of classes, and the root mean squared error in 5 folds and in a split in half, with seed 2.
FIGURES = [
    ("IBk", 2, 0.402920311, 0.461756051),
    ("IBk -K 4 -F", 2, 0.363203125, 0.385397916),
    ("IBk -K 9 -X -E -I", 2, 0.409596313, 0.468764184),
    ("IBk -K 3 -W 30", 2, 0.431281191, 0.407234127),
    (f"IBk -K 3 -I {CHEBYSHEV}", 2, 0.429045352, 0.445547176),
    ("KStar", 2, 0.323480495, 0.219639327),
    ("KStar -B 60 -M m", 2, 0.294455335, 0.276805092),
    ("KStar -B 0 -M n", 2, 0.422093012, 0.460797439),
    ("MultilayerPerceptron -N 30", 2, 0.328643880, 0.336701755),
    ("MultilayerPerceptron -N 20 -H 3,2,2 -D -S 4", 2, 0.500008533, 0.500367023),
    ("MultilayerPerceptron -N 90 -V 20 -E 3", 2, 0.340797352, 0.331232416),
    ("MultilayerPerceptron -N 10 -H 0 -I -C -L 0.01", 2, 0.282183443, 0.267346269),
    ("IBk", 0, 1.555972176, 1.885051501),
    ("IBk -K 4 -F", 0, 1.519091456, 1.740610852),
    ("IBk -K 9 -X -E -I", 0, 1.522968149, 1.768663563),
    ("IBk -K 3 -W 30", 0, 1.735321466, 1.691759003),
    (f"IBk -K 3 -I {CHEBYSHEV}", 0, 1.952014036, 2.337606488),
    ("KStar", 0, 0.969146899, 1.019910952),
    ("KStar -B 60 -M m", 0, 1.062550090, 1.069944546),
    ("KStar -B 0 -M n", 0, 1.655231822, 1.594671994),
    ("MultilayerPerceptron -N 30", 0, 1.110707065, 1.001238152),
    ("MultilayerPerceptron -N 20 -H 3,2,2 -D -S 4", 0, 2.939217246, 2.927059545),
    ("MultilayerPerceptron -N 90 -V 20 -E 3", 0, 1.101026840, 1.196866796),
    ("MultilayerPerceptron -N 10 -H 0 -I -C -L 0.01", 0, 0.956070677, 0.932658988),
]


@pytest.mark.parametrize(("scheme", "classes", "crossed", "split"), FIGURES)
def test_the_error_is_wekas(scheme, classes, crossed, split):
    data = mixed(90, classes=classes, missing=0.1)
    errors = [gx.evaluate(data, scheme, test=test, seed=2).to_dict()["rmse"] for test in ("cv:5", "split:50")]
    assert errors == pytest.approx([crossed, split], abs=1e-8)


@pytest.mark.parametrize(
    ("steady", "unsteady"),
    [
        ("MultilayerPerceptron", "MultilayerPerceptron -L 1 -M 0.95"),
        ("IBk -F", "IBk -F -A weka.core.ManhattanDistance"),
    ],
)
def test_only_a_run_that_may_differ_says_so(steady, unsteady):
    def says_so(scheme):
        return any(
            "may differ from WEKA's" in note.text for note in registry.parse(scheme).fit(gx.sample("iris")).notes
        )

    assert (says_so(steady), says_so(unsteady)) == (False, True)


def test_wekas_network_has_an_output_for_each_of_two_classes_and_is_saved_so(tmp_path):
    data = mixed(classes=2, missing=0.1)
    model = gx.train(data, "MultilayerPerceptron -N 10")
    model.save(tmp_path / "m.gxmodel")
    assert gx.load_model(tmp_path / "m.gxmodel").predict(data).equals(model.predict(data))
    inner = registry.parse("MultilayerPerceptron -N 10").fit(data)
    assert inner.facts()["layers"] == [9, 5, 2]
    learning = inner.explain_row(data.take([0])).steps[-2]
    assert [line.partition(" = (")[0] for line in learning.formulas[:2]] == ["δ(y = class0)", "δ(y = class1)"]


def test_a_run_tells_where_only_a_folds_model_may_differ_from_wekas():
    # The two inputs are alike in the folds that test the last row.
    data = table(a=np.arange(12.0), b=[*range(11), 0], y=np.arange(12.0) ** 1.5)
    result = gx.evaluate(data, "LinearRegression", test="cv:3")
    assert not any("WEKA" in note.text for note in result.model.model.notes)
    assert sum("identical terms" in note.text for note in result.notes) == 1
