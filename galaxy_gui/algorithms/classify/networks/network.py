"""Layers of neurons, with their weights in one flat array."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from galaxy_gui.algorithms.classify.networks import kernels
from galaxy_gui.algorithms.classify.networks.inputs import Inputs
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.stored import stored

ACTIVATIONS = {"identity": kernels.IDENTITY, "step": kernels.STEP, "sigmoid": kernels.SIGMOID}


def weight_count(sizes: tuple[int, ...]) -> int:
    return sum((below + 1) * size for below, size in pairwise(sizes))


@stored("network")
@dataclass(frozen=True, eq=False)
class Network:
    """`sizes` starts with the inputs. `activation` is the last layer's; hidden layers are sigmoid."""

    sizes: tuple[int, ...]
    weights: Floats
    activation: str
    beta: float

    def __post_init__(self) -> None:
        are_counts = len(self.sizes) > 1 and all(isinstance(size, int) and size >= 0 for size in self.sizes)
        if not (are_counts and self.weights.shape == (weight_count(self.sizes),) and self.activation in ACTIVATIONS):
            raise ValueError("weights that do not fit the layers")
        # A private copy, which training may change, and of the one type that the kernels are compiled for.
        object.__setattr__(self, "weights", np.array(self.weights, np.float64))

    def copy(self) -> "Network":
        return replace(self)

    @cached_property
    def layout(self) -> Array:
        sizes = np.array(self.sizes)
        counts = np.append(0, (sizes[:-1] + 1) * sizes[1:])
        return np.column_stack([sizes, (sizes + 1).cumsum() - sizes - 1, counts.cumsum() - counts]).astype(np.uint64)

    @property
    def parts(self) -> tuple[Array, Floats, int, float]:
        """The kernels' first arguments."""
        return self.layout, self.weights, ACTIVATIONS[self.activation], float(self.beta)

    def matrix(self, layer: int) -> Floats:
        """The weights into a layer, by [unit, unit below], with the biases as a last column."""
        start, shape = int(self.layout[layer, kernels.WEIGHTS]), (self.sizes[layer], self.sizes[layer - 1] + 1)
        return self.weights[start : start + shape[0] * shape[1]].reshape(shape)

    def span(self, layer: int) -> slice:
        """Where a layer's units stand in `blank_units`."""
        start = int(self.layout[layer, kernels.UNITS])
        return slice(start, start + self.sizes[layer])

    def blank_units(self) -> Floats:
        return np.ones((4, sum(self.sizes) + len(self.sizes)))

    def outputs(self, inputs: Inputs, units: Floats | None = None) -> Floats:
        outputs, units = np.empty((len(inputs.rows), self.sizes[-1])), self.blank_units() if units is None else units
        kernels.answer(*self.parts, *inputs, units, outputs, jobs.stop_flag())
        jobs.checkpoint()
        return outputs

    def units_for(self, row: Floats) -> Floats:
        units = self.blank_units()
        self.outputs(Inputs.in_full(row[np.newaxis]), units)
        return units

    def updated(self, row: Floats, wanted: Floats, rate: float) -> tuple["Network", Floats]:
        """The network after learning from one row, with no momentum; and its units, errors included."""
        after, units, moves = self.copy(), self.blank_units(), np.zeros_like(self.weights)
        example = *Inputs.in_full(row[np.newaxis]), wanted[np.newaxis], np.ones(1)
        one_epoch = np.zeros((1, 1), np.int64), np.full(1, float(rate))
        kernels.run_epochs(*after.parts, *example, *one_epoch, 0.0, moves, units, np.zeros(1), jobs.stop_flag())
        jobs.checkpoint()
        return after, units
