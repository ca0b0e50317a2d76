from dataclasses import replace

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.classify.networks.inputs import Inputs
from galaxy_gui.algorithms.classify.networks.network import Network, weight_count
from galaxy_gui.core.errors import DataError, LimitError, SpecError, Stopped
from tests.algorithms.classify.reading import board, fit, view
from tests.helpers import mixed, table

BY_HAND = "normalize=false weights=1,3,-2 bias=2"
ROW = table(a=[8], b=[-2], c=[1], y=[5])


def accuracy(sample, spec):
    return gx.evaluate(gx.sample(sample), spec, test="train").to_dict()["accuracy"]


def test_the_courses_weighted_sum_and_the_delta_rule():
    model = fit(f"perceptron {BY_HAND} epochs=0 rate=0.01", ROW)
    assert model.scores(ROW).tolist() == [2]
    working = board(model.explain_row(ROW))
    assert "sum(y) = 1 × 8 + 3 × (-2) + (-2) × 1 + 2 = 2" in working
    assert "δ(y) = (5 − 2) × 1 = 3" in working
    assert "a → y: 1 + 0.01 × 3 × 8 = 1.24" in working
    trained = fit(f"perceptron {BY_HAND} epochs=1 rate=0.01", ROW)
    np.testing.assert_allclose(trained.network.weights, [1.24, 2.94, -1.97, 2.03])


@pytest.mark.parametrize(("options", "second"), [("momentum=0.5", 0.5 * 0.03 + 0.009), ("decay=true", 0.0045)])
def test_momentum_and_decay(options, second):
    # The first update moves the bias by 0.03, and leaves an error of 0.9.
    model = fit(f"perceptron {BY_HAND} epochs=2 rate=0.01 {options}", ROW)
    assert model.network.weights[-1] == pytest.approx(2.03 + second)


@pytest.mark.parametrize(
    ("options", "outputs"),
    [("activation=step", [0, 1, 1]), ("activation=identity", [0, 0, 0.5]), ("beta=2", 1 / (1 + np.exp([2, 0, -1])))],
)
def test_activations(options, outputs):
    data = table(x=[-1, 0, 0.5], y=list("aba"))
    model = fit(f"perceptron normalize=false weights=1 epochs=0 {options}", data)
    np.testing.assert_allclose(model.scores(data)[:, 1], outputs)


@pytest.mark.parametrize("activation", ["identity", "step", "sigmoid"])
def test_one_neuron_learns_and_and_or_but_not_xor(activation):
    spec = f"perceptron activation={activation}"
    assert accuracy("and", spec) == accuracy("or", spec) == 1
    assert accuracy("xor", spec) < 1


def test_a_hidden_layer_learns_xor():
    assert accuracy("xor", "mlp hidden=none") < 1
    assert {accuracy("xor", f"mlp seed={seed}") for seed in range(5)} == {1}


@pytest.mark.parametrize("sizes", [(3, 1), (4, 3, 2), (37, 9, 5, 3)])
@pytest.mark.parametrize("activation", ["identity", "sigmoid"])
def test_an_update_follows_the_numerical_gradient(sizes, activation):
    random = np.random.default_rng(0)
    network = Network(sizes, random.normal(size=weight_count(sizes)) / 2, activation, 1.5)
    row, wanted = random.normal(size=sizes[0]), random.random(sizes[-1])

    def loss(weights):
        return ((replace(network, weights=weights).outputs(Inputs.in_full(row[np.newaxis])) - wanted) ** 2).sum() / 2

    nudges = 1e-6 * np.eye(len(network.weights))
    gradient = np.array([loss(network.weights + nudge) - loss(network.weights - nudge) for nudge in nudges]) / 2e-6
    np.testing.assert_allclose(
        network.updated(row, wanted, 0.1)[0].weights - network.weights, -0.1 * gradient, atol=1e-8
    )


def test_typed_weights_of_a_network_and_their_working():
    data = gx.sample("xor")
    model = fit("mlp hidden=2 normalize=false epochs=0 weights=20,20,-10;20,20,-30;20,-20,-10", data)
    assert model.scores(data).argmax(axis=1).tolist() == [0, 1, 1, 0]
    assert "sum(h2) = 20 × 1 + 20 × 1 + (-30) = 10" in board(model.explain_row(data.take([3])))
    diagram = view(model, data, "network")
    assert (diagram.inputs, diagram.outputs, diagram.biases[0].tolist()) == (("x1", "x2"), ("y = 1",), [-10, -30])
    np.testing.assert_allclose(diagram.activate(1)[1], [1, 0], atol=1e-4)
    with pytest.raises(SpecError, match="2 × 3, 1 × 3"):
        fit("mlp hidden=2 weights=1,2,3", data)
    with pytest.raises(SpecError, match="each of the 2 inputs"):
        fit("perceptron weights=1", data)


def test_early_stopping_keeps_the_best_weights():
    data = mixed(80)
    model = fit("mlp hidden=8 validation=30 patience=7", data)
    history = model.history
    assert 0 < history.kept == history.validation.argmin() == len(history.validation) - 8
    shorter = fit(f"mlp hidden=8 validation=30 epochs={history.kept}", data)
    np.testing.assert_array_equal(model.network.weights, shorter.network.weights)
    assert [layer.name for layer in view(model, data, "loss").layers] == ["Training", "Validation", "Weights kept"]


def test_divergence_is_reported():
    data = mixed(classes=0)
    with pytest.raises(DataError, match="diverged in epoch 1"):
        fit("perceptron rate=5 restart=false", data)
    assert "diverged in epoch 1 at a learning rate of 5" in fit("perceptron rate=5", data).notes[0].text
    with pytest.raises(DataError, match="diverged"):
        fit("mlp rate=1e12", data)


def test_it_shows_itself_as_it_trains_and_stops_midway():
    class Watcher(gx.Job):
        def __setattr__(self, name, value):
            if name == "preview" and value:
                seen.append(value)
                self.flag[0] = len(seen) == 3
            else:
                super().__setattr__(name, value)

    seen = []
    with Watcher().running(), pytest.raises(Stopped):
        fit("mlp epochs=1000000", mixed())
    assert [(diagram.key, len(loss.layers[0].x)) for diagram, loss in seen] == [("network", n) for n in (1, 101, 201)]
    assert not np.array_equal(seen[1][0].weights[0], seen[2][0].weights[0])


def test_layers_are_written_as_in_weka():
    spec = 'MultilayerPerceptron -L 0.3 -M 0.2 -N 0 -V 0 -S 0 -E 20 -H "a, 5, t"'
    assert fit(spec, gx.sample("iris")).facts()["layers"] == [4, 3, 5, 7, 3]
    with pytest.raises(SpecError, match="hidden"):
        registry.parse("mlp hidden=3,0")
    with pytest.raises(LimitError, match="weights"):
        fit("mlp hidden=100000,100000", mixed())


def shops(rows=1500, count=300):
    """The class goes by an attribute with many labels."""
    codes = np.random.default_rng(0).integers(count, size=rows)
    return table(shop=[f"s{code}" for code in codes], x=np.sin(np.arange(rows)), y=["abc"[code % 3] for code in codes])


@pytest.mark.parametrize("spec", ["mlp hidden=6 epochs=40", "perceptron epochs=40"])
def test_hundreds_of_labels_are_learned(spec):
    assert gx.evaluate(shops(), spec, test="split:80").to_dict()["accuracy"] > 0.9


def test_listed_inputs_answer_and_learn_as_full_ones_do():
    data = shops(200, 60)
    model = fit("mlp hidden=3 epochs=5", data)
    asked = data.with_values([(0, np.where(np.arange(200) % 9, data.column("shop"), -1))])
    full = model.encoding.matrix(asked)
    assert set(full[:, 1:].sum(axis=1)) == {0, 1}
    outputs = model.network.outputs(Inputs.in_full(full))
    np.testing.assert_allclose(model.scores(asked), outputs / outputs.sum(axis=1, keepdims=True))
    assert "over 32 labels keeps inputs of 0 and 1" in model.text()

    row = data.take([0])
    start, after = (fit(f"mlp hidden=3 momentum=0 epochs={epochs}", row) for epochs in (0, 1))
    expected, _ = start.network.updated(start.encoding.matrix(row)[0], np.eye(3)[row.target[0]], 0.3)
    np.testing.assert_allclose(after.network.weights, expected.weights)
