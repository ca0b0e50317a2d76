"""The multilayer perceptron."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.classify.networks.learner import NetworkLearner, Start
from galaxy_gui.algorithms.classify.networks.network import Network, weight_count
from galaxy_gui.algorithms.classify.networks.weka_start import draw_weights, weka_encoding
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.schema import Schema

_LEAST_AUTO, _LARGEST_AUTO = 4, 100
_LAYER = re.compile(r"auto|[aiot]|[1-9][0-9]{0,8}")


@dataclass(frozen=True, kw_only=True)
class MultilayerPerceptron(NetworkLearner):
    name = "mlp"
    title = mark("Neural network")
    summary = mark("A multilayer perceptron of sigmoid neurons, trained row by row with backpropagation.")
    paper = (
        "D. E. Rumelhart, G. E. Hinton, R. J. Williams (1986). Learning representations by back-propagating errors. "
        "Nature 323, 533–536."
    )
    keywords = ("multilayer perceptron", "backpropagation", "hidden layer", "ANN")
    weka = (
        WekaName(
            "weka.classifiers.functions.MultilayerPerceptron",
            defaults={"hidden": "a", "procedure": "weka", "scale_class": True},
            values={
                "-H": "hidden",
                "-L": "rate",
                "-M": "momentum",
                "-N": "epochs",
                "-V": "validation",
                "-E": "patience",
                "-S": "seed",
            },
            switches={
                "-D": {"decay": True},
                "-I": {"normalize": False},
                "-R": {"restart": False},
                "-C": {"scale_class": False},
                "-G": {},
                "-resume": {},
            },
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
    procedure: Annotated[
        Literal["galaxy", "weka"],
        Option(
            mark("Procedure"),
            mark(
                "WEKA's gives WEKA's figures: smaller starting weights, one order of the rows for all epochs, an "
                "output for each of two classes, and 0 for a missing input."
            ),
            advanced=True,
        ),
    ] = "galaxy"
    scale_class: Annotated[
        bool | None,
        Option(
            mark("Scale the class"),
            mark("Map a numeric class onto −1 to 1. Left to itself, it does as the inputs do."),
            advanced=True,
            automatic=True,
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(map(_LAYER.fullmatch, self._layers)):
            raise SpecError(
                tr("hidden must be auto, none, or numbers of neurons such as 5,3, not “{value}”.", value=self.hidden)
            )
        # WEKA prints 4,3 as "4, 3", and the two are one setting.
        object.__setattr__(self, "hidden", ",".join(map(str.strip, self.hidden.split(","))))

    @property
    def _as_weka(self) -> bool:
        return self.procedure == "weka"

    @property
    def _scales_class(self) -> bool:
        return self.normalize if self.scale_class is None else self.scale_class

    @property
    def uses_row_order(self) -> bool:
        """Galaxy's own procedure has no particular order to match, so it takes the quicker one."""
        return self._as_weka

    def _start(self, data: Dataset) -> Start:
        if not self._as_weka:
            return super()._start(data)
        random, encoding = JavaRandom(self.seed), weka_encoding(data, self.normalize)
        order, sizes = random.shuffled(np.arange(len(data))), self._sizes(len(encoding), data.schema)
        network = Network(sizes, np.zeros(weight_count(sizes)), self._activation(data.schema), self.beta)
        draw_weights(network, random)
        held = min(max(int(self.validation / 100 * len(data)), self.validation > 0), len(data) - 1)
        return Start(encoding, network, data.take(order[held:]), data.take(order[:held]))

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
