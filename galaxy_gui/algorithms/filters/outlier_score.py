"""How unusual each row is, by an isolation forest."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.library.binary_trees import BinaryTree, boosted_trees, read_cart
from galaxy_gui.algorithms.classify.library.model import Coding, input_matrix
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.encoding import Encoding, width_of
from galaxy_gui.algorithms.filters.common.columns import Unchanged
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.data.arrays import Array, Floats
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.stoppable import in_thread
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Attribute, Role, Schema
from galaxy_gui.core.stored import stored

# Each tree sees this many rows, so a sample serves as well as all.
_ROWS_A_TREE, _MOST_ROWS, _MOST_CELLS = 256, 20_000, 5_000_000
_MOST_LABELS = 30


@dataclass(frozen=True, kw_only=True)
class OutlierScore(Filter):
    name = "outlier-score"
    title = mark("Outlier scores")
    summary = mark("Adds how unusual each row is, from 0 to 1, by an isolation forest. Over 0.6 deserves a look.")
    keywords = ("anomaly", "isolation forest", "unusual", "outliers")
    paper = "Fei Tony Liu, Kai Ming Ting and Zhi-Hua Zhou (2008). Isolation Forest. ICDM."
    rank = 45
    effect = Effect.LEARNED

    trees: Annotated[
        int, Option(mark("Trees"), mark("More trees give steadier scores."), minimum=1, maximum=1000, advanced=True)
    ] = 100
    seed: Annotated[
        int, Option(mark("Seed"), mark("Settles the random choices."), minimum=0, below=2**32, advanced=True)
    ] = 1

    def check(self, data: Dataset) -> None:
        Capabilities(needs_inputs=True).check_inputs(tr(self.title), data)

    def fit(self, data: Dataset) -> Transform:
        inputs = data.only(np.array(data.schema.inputs, np.int64))
        most = np.clip(_MOST_CELLS // max(width_of(inputs.schema, _MOST_LABELS), 1), _ROWS_A_TREE, _MOST_ROWS)
        sample = inputs.take(some_rows(len(data), int(most), self.seed))
        if not len(sample) or not len(encoding := Encoding.of(sample, "range", most_labels=_MOST_LABELS)):
            return Unchanged()
        members = in_thread(partial(_isolation_trees, input_matrix(encoding, sample), self.trees, self.seed))
        usual = max(float(_mean_depth(np.array(min(len(sample), _ROWS_A_TREE)))), 1.0)
        forest = boosted_trees(members, Coding(inputs.schema, encoding, np.empty(0, np.int64), 0.0, 1 / usual))
        return OutlierColumn(schema=inputs.schema, forest=forest, name=free_names(["outlier_score"], data.schema)[0])


@stored("outlier-column")
@dataclass(frozen=True, kw_only=True, eq=False)
class OutlierColumn(Transform):
    """A leaf of `forest` has the number of random cuts that isolate a row there, over the usual number."""

    schema: Schema
    forest: Tree
    name: str

    def __post_init__(self) -> None:
        if self.forest.values is None:
            raise ValueError("a forest without depths")
        self.forest.check(self.schema)

    def apply(self, data: Dataset) -> Dataset:
        scores = 2 ** -self.forest.scores(matched(data, self.schema, frozenset()))[:, 0]
        return data.with_columns([*data.held_items(), (Attribute(self.name, role=Role.IGNORED), scores)])

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return (outputs - {self.name}).union(self.schema.names) if self.name in outputs else outputs


def outlier_scores(data: Dataset) -> Floats:
    """For data whose every column is an input. With nothing to cut, each row has the neutral score."""
    transform = OutlierScore().fit(data)
    if not isinstance(transform, OutlierColumn):
        return np.full(len(data), 0.5)
    return transform.apply(data).column(transform.name)


def _isolation_trees(matrix: Floats, trees: int, seed: int) -> list[BinaryTree]:
    from sklearn.ensemble import IsolationForest

    members = []
    for estimator in IsolationForest(n_estimators=trees, random_state=seed).fit(matrix).estimators_:
        nodes = estimator.tree_
        # A leaf of several rows stands for the cuts that would part them.
        depths = nodes.compute_node_depths() - 1 + _mean_depth(nodes.n_node_samples)
        members.append(read_cart(estimator)[0]._replace(values=depths[:, np.newaxis]))
    return members


def _mean_depth(rows: Array) -> Floats:
    """Of a row in a random binary tree of this many."""
    many = np.maximum(rows, 2)
    return np.where(rows <= 2, rows - 1.0, 2 * (np.log(many - 1) + np.euler_gamma) - 2 * (many - 1) / many)
