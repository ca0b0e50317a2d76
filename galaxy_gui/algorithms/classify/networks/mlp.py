"""The multilayer perceptron."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.networks.learner import NetworkLearner
from galaxy_gui.algorithms.classify.networks.network import Network
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Schema

_LEAST_AUTO, _LARGEST_AUTO = 4, 100
_LAYER = re.compile(r"auto|[aiot]|[1-9][0-9]{0,8}")


@dataclass(frozen=True, kw_only=True)
class MultilayerPerceptron(NetworkLearner):
    name = "mlp"
    title = mark("Neural network")
    summary = mark("A multilayer perceptron of sigmoid neurons, trained row by row with backpropagation.")
    keywords = ("multilayer perceptron", "backpropagation", "hidden layer", "ANN")
    weka = (
        WekaName(
            "weka.classifiers.functions.MultilayerPerceptron",
            defaults={"hidden": "a"},
            values={
                "-H": "hidden",
                "-L": "rate",
                "-M": "momentum",
                "-N": "epochs",
                "-V": "validation",
                "-E": "patience",
                "-S": "seed",
            },
            switches={"-D": {"decay": True}, "-I": {"normalize": False}, "-R": {"restart": False}, "-G": {}},
        ),
    )
    rank = 65

    hidden: Annotated[
        str,
        Option(
            mark("Hidden layers"),
            mark(
                "The neurons in each layer, as in 5,3, or none. Auto is half of inputs plus classes, from 4 to 100. "
                "WEKA's letters a, i, o and t work too."
            ),
        ),
    ] = "auto"
    weights: Annotated[
        tuple[tuple[float, ...], ...],
        Option(
            mark("Starting weights"),
            mark("A row for each neuron, layer by layer: its weights and then its bias. With none, they are random."),
            advanced=True,
        ),
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(map(_LAYER.fullmatch, self._layers)):
            raise SpecError(
                tr("hidden must be auto, none, or numbers of neurons such as 5,3, not “{value}”.", value=self.hidden)
            )

    @property
    def _layers(self) -> list[str]:
        text = self.hidden.strip().lower()
        return [] if text in ("", "0", "none") else [layer.strip() for layer in text.split(",")]

    def _hidden_sizes(self, inputs: int, schema: Schema) -> tuple[int, ...]:
        classes = len(schema.target.labels) or 1
        half = (inputs + classes) // 2
        named = {
            "auto": min(max(half, _LEAST_AUTO), _LARGEST_AUTO),
            "a": half,
            "i": inputs,
            "o": classes,
            "t": inputs + classes,
        }
        return tuple(max(named[layer], 1) if layer in named else int(layer) for layer in self._layers)

    def _activation(self, schema: Schema) -> str:
        return "sigmoid" if schema.target.is_categorical else "identity"

    def _typed_weights(self, network: Network, names: Callable[[], tuple[str, ...]]) -> Network:
        if not self.weights:
            return network
        layers = [(size, below + 1) for below, size in pairwise(network.sizes)]
        if [len(row) for row in self.weights] != [length for size, length in layers for _ in range(size)]:
            shapes = ", ".join(f"{size} × {length}" for size, length in layers)
            raise SpecError(
                tr(
                    "weights needs a row for each neuron, ending in its bias. Rows × numbers, layer by layer: "
                    "{shapes}.",
                    shapes=shapes,
                )
            )
        return replace(network, weights=np.concatenate(self.weights))
