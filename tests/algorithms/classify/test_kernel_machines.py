"""SMO, Gaussian processes and the voted perceptron, against WEKA's figures, scikit-learn and plain loops."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC, SVR

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.kernel_machines import gram
from galaxy_gui.algorithms.classify.kernel_machines.model import SparseRows
from galaxy_gui.core.data.sparse import sparse_form
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.views import Line

RANDOM = np.random.default_rng(0)
X = minmax_scale(RANDOM.normal(size=(60, 3)))
Y = minmax_scale(np.sin(4 * X[:, 0]) + X[:, 1] + RANDOM.normal(0, 0.2, 60))
KERNELS = {
    "PolyKernel": {"kernel": "linear"},
    "PolyKernel -E 3 -L": {"kernel": "poly", "degree": 3, "gamma": 1, "coef0": 1},
    "RBFKernel -G 2": {"kernel": "rbf", "gamma": 2},
    "NormalizedPolyKernel -E 2": {"kernel": lambda a, b: (a @ b.T) ** 2 / np.outer((a * a).sum(1), (b * b).sum(1))},
}


def table(target, x=X):
    return gx.load(pd.DataFrame(x).add_prefix("x").assign(y=target), target="y")


def labels(count):
    return np.array(list("abc"))[(Y.argsort().argsort() * count) // len(Y)]


def test_a_linear_machine_prints_wekas_weights():
    text = gx.train(gx.sample("iris"), "SMO").model.text()
    assert all(figure in text for figure in ("+0.6829  × sepallength", "-1.5230  × sepalwidth", "-0.7091", "-1.1668"))


@pytest.mark.parametrize("kernel", KERNELS)
def test_smoreg_reaches_libsvms_optimum(kernel):
    data = table(Y)
    model = gx.train(data, f'SMOreg -C 2 -K "{kernel}" -I "RegSMOImproved -T 1e-6 -L 0.05"').model
    wanted = SVR(C=2, epsilon=0.05, tol=1e-7, **KERNELS[kernel]).fit(X, Y).predict(X)
    assert model.scores(data) == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_pair_has_about_libsvms_margins_and_casts_a_vote(kernel):
    data = table(labels(3))
    model = gx.train(data, f'SMO -C 5 -L 1e-6 -K "{kernel}"').model
    peer = SVC(C=5, decision_function_shape="ovo", **KERNELS[kernel]).fit(X, data.target)
    margins = model.pair_margins(X)
    assert np.abs(margins + peer.decision_function(X)).mean() < 0.1
    assert model.scores(data)[:, 0].tolist() == ((margins[:, :2] <= 0).sum(axis=1) / 3).tolist()


@pytest.mark.parametrize("spec", ["SMO -C 10", 'SMO -K "PolyKernel -E 2"'])
@pytest.mark.parametrize("limit", ["CACHE_BYTES", "_FEW_CELLS"])
def test_little_room_changes_nothing(spec, limit, monkeypatch):
    random = np.random.default_rng(1)
    data = table(labels(2), random.random((60, 40)) * (random.random((60, 40)) < 0.1))
    roomy = gx.train(data, spec).model.coefficients
    monkeypatch.setattr(gram, limit, 8 * 60 * 3)
    assert np.array_equal(gx.train(data, spec).model.coefficients, roomy)


@pytest.mark.parametrize("spec", ["SMO", "SMO -K RBFKernel", "svm tolerance=1e-9", "svm kernel=linear tolerance=1e-9"])
def test_sparse_rows_stay_sparse_and_answer_alike_once_saved(spec, tmp_path):
    plain = table(labels(2), RANDOM.random((60, 20)) * (RANDOM.random((60, 20)) < 0.1))
    sparse = gx.Dataset(plain.schema, [*(sparse_form(plain.column(at)) for at in range(20)), plain.target])
    gx.train(sparse, spec).save(tmp_path / "m.gxm")
    model, wanted = gx.load_model(tmp_path / "m.gxm").model, gx.train(plain, spec).model
    assert isinstance(model.vectors, SparseRows)
    assert model.margins(sparse) == pytest.approx(wanted.margins(plain), abs=1e-5)


def test_calibrated_probabilities_add_up_to_each_classs_count():
    data = table(labels(2))
    scores = gx.train(data, "SMO -M").model.scores(data)
    assert scores.sum(axis=0) == pytest.approx([30, 30])
    assert len(np.unique(scores[:, 0])) == 60


@pytest.mark.parametrize("spec", ["SMO -C 100", "svm kernel=linear cost=100"])
def test_the_boundary_has_rings_on_the_support_vectors_and_the_margin_through_them(spec):
    data = table(list("aabb"), np.array([[0, 0], [1, 1], [3, 3], [5, 5.0]]))
    view = gx.decision_regions(gx.evaluate(data, spec, test="train"))
    edges, rings = view.layers[2:]
    assert isinstance(edges, Line)
    assert set((edges.x + edges.y)[np.isfinite(edges.x)].round(1)) == {2, 6}
    assert rings.x.tolist() == [1, 3]
    assert b"Support vector" in gx.image_bytes(view)


def test_a_rows_working_shows_its_sum():
    data = table(list("ab"), np.array([[0.0], [1.0]]))
    working = gx.train(data, "SMO -C 10").model.explain_row(data.take([1]))
    assert working.steps[0].formulas == ("2 × 1 + (-1) = 1",)


@pytest.mark.parametrize(("kernel", "peer"), [("PolyKernel", DotProduct(0)), ("RBFKernel -G 2", RBF(0.5))])
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_gaussian_process_answers_as_scikit_learns(kernel, peer):
    data = table(Y)
    wanted = GaussianProcessRegressor(peer, alpha=0.25, optimizer=None).fit(X, Y - Y.mean()).predict(X) + Y.mean()
    assert gx.train(data, f'GaussianProcesses -L 0.5 -K "{kernel}"').model.scores(data) == pytest.approx(wanted)


@pytest.mark.parametrize(("kernel", "peer"), [("linear", DotProduct(0)), ("exponential gamma=4", Matern(0.5, nu=0.5))])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_a_gaussian_process_fits_a_curve_to_each_class(kernel, peer, classes):
    data = table(labels(classes))
    marks = np.eye(classes)[data.target]
    curves = GaussianProcessRegressor(peer, alpha=0.09, optimizer=None).fit(X, marks - marks.mean(axis=0))
    model = gx.train(data, f"gaussian-process kernel={kernel} scaling=none").model
    assert model.scores(data) == pytest.approx(softmax(5 * (curves.predict(X) + marks.mean(axis=0)), axis=1))
    assert model.explain_row(data.take([0])).answer == pytest.approx(model.scores(data)[0])


@pytest.mark.parametrize("kernel", ["rbf", "exponential"])
def test_an_inputs_relevance_is_the_curves_mean_slope_along_it(kernel):
    data, spec = table(Y), f"gaussian-process kernel={kernel} scaling=none"
    plain, weighed = (gx.train(data, f"{spec} relevance={rounds}").model for rounds in (0, 1))
    slopes = [plain.scores(table(Y, X + step)) - plain.scores(table(Y, X - step)) for step in 1e-3 * np.eye(3)]
    sizes = np.sqrt(np.square(slopes).mean(axis=1))
    sizes *= np.sqrt(X.var(axis=0).sum() / (X * sizes).var(axis=0).sum())
    assert weighed.stretches == pytest.approx(sizes, rel=1e-3)
    stretched = table(Y, X * weighed.stretches)
    assert weighed.scores(data) == pytest.approx(
        gx.train(stretched, f"{spec} gamma={plain.gamma}").model.scores(stretched)
    )


@pytest.mark.parametrize("degree", [1, 2])
def test_perceptrons_vote_by_how_long_they_lasted(degree):
    data, likeness = table(labels(2)), (X @ X.T + 1) ** degree
    sides, outputs, lead = 2 * data.target - 1, np.zeros(60), np.zeros(60)
    for row in JavaRandom(3).shuffled(np.arange(60)).tolist() * 2:
        if (outputs[row] >= 0) != (sides[row] > 0):
            outputs += sides[row] * likeness[row]
        lead += np.where(outputs >= 0, 1, -1)
    scores = gx.train(data, f"VotedPerceptron -I 2 -S 3 -E {degree}").model.scores(data)
    assert scores[:, 1] == pytest.approx(1 / (1 + np.exp(-lead)))


@pytest.mark.parametrize(
    ("spec", "reason"), [("SMO -K Puk", "RBFKernel"), ('SMO -K "PolyKernel -E 1.5"', "whole"), ('SMO -K ""', "-K")]
)
def test_kernels_that_galaxy_lacks_are_refused(spec, reason):
    with pytest.raises(gx.GalaxyError, match=reason):
        registry.parse(spec)
