"""What a Bayesian network learns, and how it scores rows."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify.bayes_net.scoring import combined
from galaxy_gui.algorithms.classify.naive_bayes.estimates import LabelCounts, Product
from galaxy_gui.algorithms.encoding import label_counts
from galaxy_gui.core.data.arrays import Codes, Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.learner import Model
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.schema import Attribute, Schema

_BLOCK_CELLS, _LEAST_BLOCK_ROWS = 2**19, 500
_FROM_THE_TOP = np.zeros(1, np.int64)


def node_positions(schema: Schema) -> Rows:
    """The attributes that are nodes: the inputs that have any labels, and then the class."""
    inputs = schema.categorical_inputs
    return np.append(inputs[schema.derived(label_counts)[inputs] > 0], schema.index(schema.target.name))


def filled_codes(data: Dataset, positions: Rows, modes: Rows) -> Codes:
    """By [node, row], with each node's commonest label in its gaps."""
    memory.require(9 * len(positions) * len(data))
    codes = data.block(positions)
    return np.where(codes < 0, modes.astype(np.int32)[:, np.newaxis], codes)


@dataclass(frozen=True, kw_only=True, eq=False)
class Network(Model):
    """One entry a node. A table is indexed [own label, parents' labels], with the last parent changing fastest."""

    parents: tuple[tuple[int, ...], ...]
    tables: tuple[LabelCounts, ...]
    modes: Rows
    row_count: int

    def __post_init__(self) -> None:
        sizes = self.sizes.tolist()
        for node, (size, parents, table, mode) in enumerate(
            zip(sizes, self.parents, self.tables, self.modes, strict=True)
        ):
            if not (len({node, *parents}) > len(parents) and all(0 <= parent < len(sizes) for parent in parents)):
                raise ValueError("a parent that is no other node")
            if table.counts.shape != (size, math.prod(sizes[parent] for parent in parents)) or not 0 <= mode < size:
                raise ValueError("a table that does not fit its node")
        if self.parents[-1]:
            raise ValueError("a class with parents")

    @property
    def positions(self) -> Rows:
        return self.schema.derived(node_positions)

    @cached_property
    def sizes(self) -> Rows:
        return self.schema.derived(label_counts)[self.positions]

    @cached_property
    def nodes(self) -> tuple[Attribute, ...]:
        return tuple(self.schema[position] for position in self.positions.tolist())

    @property
    def prior(self) -> Floats:
        return self.tables[-1].probabilities[:, 0]

    @cached_property
    def factors(self) -> dict[int, Floats]:
        """For each child of the class, its table by [class, the labels of its other parents and its own]."""
        target, found = len(self.parents) - 1, {}
        for node, parents in enumerate(self.parents):
            if target in parents:
                before = math.prod(self.sizes[list(parents[: parents.index(target)])].tolist())
                table = self.tables[node].probabilities.T.reshape(before, self.sizes[target], -1)
                found[node] = frozen(table.swapaxes(0, 1).reshape(self.sizes[target], -1), np.float64)
        return found

    def product(self, data: Dataset) -> Product:
        """The nodes that do not depend on the class give every class the same factor, and are left out."""
        codes, product = filled_codes(data, self.positions[:-1], self.modes[:-1]), Product(self.prior, len(data))
        for node, table in self.factors.items():
            others = [parent for parent in self.parents[node] if parent < len(codes)]
            product.times_labels(combined(codes, self.sizes, [*others, node])[np.newaxis], _FROM_THE_TOP, table)
        return product

    def scores(self, data: Dataset) -> Floats:
        size = max(_BLOCK_CELLS // (len(self.prior) + len(self.parents)), _LEAST_BLOCK_ROWS)
        parts = parallel_map(lambda rows: self.product(data.part(rows)).shares(self.prior), blocks(len(data), size))
        return np.concatenate([np.empty((0, len(self.prior))), *parts])
