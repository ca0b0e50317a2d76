"""A single neuron, trained by the delta rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from galaxy_gui.algorithms.classify.networks.learner import Epochs, Momentum, NetworkLearner, Rate
from galaxy_gui.algorithms.classify.networks.network import Network
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.wording import listed


@dataclass(frozen=True, kw_only=True)
class Perceptron(NetworkLearner):
    name = "perceptron"
    title = mark("Single neuron")
    summary = mark("One neuron, which draws one line. With more than two classes, one neuron for each.")
    paper = "B. Widrow, M. E. Hoff (1960). Adaptive switching circuits. IRE WESCON Convention Record 4, 96–104."
    keywords = ("perceptron", "delta rule", "Adaline", "neural network")
    rank = 60

    activation: Annotated[
        Literal["auto", "identity", "step", "sigmoid"],
        Option(
            mark("Activation"),
            mark("What turns the weighted sum into the output. Auto is sigmoid for classes and identity for numbers."),
        ),
    ] = "auto"
    rate: Rate = 0.05
    momentum: Momentum = 0.0
    epochs: Epochs = 200
    weights: Annotated[
        tuple[float, ...],
        Option(mark("Starting weights"), mark("One for each input. With none, they are random."), advanced=True),
    ] = ()
    bias: Annotated[
        float | None,
        Option(mark("Starting bias"), mark("With none, it is 0 beside typed weights, and else random."), advanced=True),
    ] = None

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not data.schema.target.is_categorical and self._activation(data.schema) != "identity":
            message = tr(
                "A {activation} neuron answers between 0 and 1, and the class, “{name}”, is numeric. Use "
                "activation=identity.",
                activation=self.activation,
                name=data.schema.target.name,
            )
            raise DataError(message)

    def _hidden_sizes(self, inputs: int, schema: Schema) -> tuple[int, ...]:
        return ()

    def _activation(self, schema: Schema) -> str:
        automatic = "sigmoid" if schema.target.is_categorical else "identity"
        return automatic if self.activation == "auto" else self.activation

    def _typed_weights(self, network: Network, names: Callable[[], tuple[str, ...]]) -> Network:
        if self.weights:
            if len(self.weights) != network.sizes[0]:
                raise SpecError(
                    tr(
                        "weights needs a number for each of the {count} inputs: {names}.",
                        count=network.sizes[0],
                        names=listed(names()),
                    )
                )
            network.matrix(1)[:] = (*self.weights, 0)
        if self.bias is not None:
            network.matrix(1)[:, -1] = self.bias
        return network
