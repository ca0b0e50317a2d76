"""The one structure of every fitted tree, forest, booster and rule list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE, THIRD_BRANCH, TOLERANCE
from galaxy_gui.algorithms.classify.trees.traversal import Router, preorder
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Mask, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import each_column
from galaxy_gui.core.schema import Schema
from galaxy_gui.core.stored import stored

_PER_NODE = (
    "parents",
    "branches",
    "attributes",
    "thresholds",
    "counts",
    "values",
    "missing",
    "subsets",
    "shares",
    "record",
)


@stored("tree")
@dataclass(frozen=True, eq=False)
class Tree:
    """One tree, or several end to end, with an entry for each node in the order of the tree's text.

    A root's parent is NONE, and so is a leaf's attribute. Tests are on a schema's attributes, in their own units:

    - by threshold: branch 0 takes the values up to it (below it, if the tree is `strict`), and branch 1 the rest;
    - by label: the threshold is NaN, and the branches are the labels' codes;
    - by subset: the threshold is NaN, and branch 1 takes the labels of `subset(node)`, and branch 0 the rest.

    A missing value takes the branch in `missing`. Where that is NONE, it takes every branch, by their `shares` or else
    their weights. Where it is 2 in a test by threshold or subset, that is a branch of its own.
    A branch that no training row took needs no node: a row that takes it ends at the test.

    `counts` has the training weight of each class. A tree that answers with numbers has them in `values`, indexed
    [node, number], and one column of `counts`.

    `record` is for the text. It has the weight and the error of the rows that grew each node, and perhaps then of those
    held back. An error is the weight of the other classes, or the mean square.
    """

    parents: Codes
    branches: Codes
    attributes: Codes
    thresholds: Floats
    counts: Floats
    values: Floats | None = None
    missing: Codes | None = None
    # A node's subset s, unless NONE, has the labels `subset_labels[subset_starts[s]:subset_starts[s + 1]]`, in order.
    subsets: Codes | None = None
    subset_starts: Codes | None = None
    subset_labels: Codes | None = None
    shares: Floats | None = None
    record: Floats | None = None
    strict: bool = False

    @classmethod
    def joined(cls, parts: Sequence["Tree"]) -> "Tree":
        """The trees of all the parts, which must have the same arrays and share their table of subsets."""
        names = parts[0]._per_node()
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        arrays: dict[str, Any] = {
            name: np.empty((starts[-1], *line.shape[1:]), line.dtype) for name, line in names.items()
        }

        def copy(number: int) -> None:
            nodes = slice(starts[number], starts[number + 1])
            for name, array in arrays.items():
                array[nodes] = getattr(parts[number], name)
            np.add(arrays["parents"][nodes], nodes.start, arrays["parents"][nodes], where=parts[number].parents != NONE)

        each_column(copy, range(len(parts)), starts[-1] // len(parts))
        return replace(parts[0], **arrays)

    def check(self, schema: Schema) -> None:
        """Raise ValueError unless it fits the schema. The kernels trust a tree, and this one may come from a file."""
        if self.is_grown_on(schema):
            return
        if not (self._has_shapes(schema) and self._has_subsets() and self._has_links(schema)):
            raise ValueError("the arrays do not make a tree")

    def check_one_of_classes(self, schema: Schema) -> None:
        self.check(schema)
        if len(self.roots) > 1 or self.values is not None:
            raise ValueError("not one tree of classes")

    def grown_on(self, schema: Schema) -> "Tree":
        """Itself, marked as just grown, which spares it the `check`. The mark is not a field, so no file has it."""
        vars(self)["_grown_on"] = schema
        return self

    def is_grown_on(self, schema: Schema) -> bool:
        return vars(self).get("_grown_on") is schema

    def _has_shapes(self, schema: Schema) -> bool:
        count, lines = len(self), self._per_node()
        counts, values = lines.pop("counts"), lines.pop("values", None)
        record = lines.pop("record", None)
        return (
            all(line.shape == (count,) for line in lines.values())
            and all(line.dtype.kind == "i" for name, line in lines.items() if name not in ("thresholds", "shares"))
            and (record is None or record.shape in ((count, 2), (count, 4)))
            and counts.shape == (count, len(schema.target.labels) if values is None else 1)
            and counts.size > 0
            and (values is None or (values.ndim == 2 and len(values) == count and values.size > 0))
        )

    def _has_subsets(self) -> bool:
        starts, labels = self.subset_starts, self.subset_labels
        if self.subsets is None or starts is None or labels is None:
            return self.subsets is starts is labels
        return bool(
            starts.ndim == labels.ndim == 1
            and starts.dtype.kind == labels.dtype.kind == "i"
            and _within(starts, 0, len(labels) + 1)
            and (np.diff(starts) >= 0).all()
            and _within(self.subsets, NONE, len(starts) - 1)
        )

    def _has_links(self, schema: Schema) -> bool:
        """A parent comes before its children, in the same tree, so every path ends."""
        nodes, is_root = np.arange(len(self)), self.parents == NONE
        own_roots, parents = np.maximum.accumulate(nodes * is_root), self.parents[~is_root]
        if not (_within(parents, own_roots[~is_root], nodes[~is_root]) and _within(self.attributes, NONE, len(schema))):
            return False
        arities, is_test = self.arities(schema), self.attributes != NONE
        return (
            _within(self.branches[~is_root], 0, arities[parents])
            and np.array_equal(np.isnan(self.thresholds[is_test]), schema.coded[self.attributes[is_test]])
            and (self.missing is None or _within(self.missing, NONE, arities))
        )

    def __len__(self) -> int:
        return len(self.parents)

    def _per_node(self) -> dict[str, Any]:
        return {name: array for name in _PER_NODE if (array := getattr(self, name)) is not None}

    @cached_property
    def roots(self) -> Rows:
        return frozen(np.flatnonzero(self.parents == NONE), np.int64)

    def member(self, number: int) -> "Tree":
        """One of several trees, on its own."""
        start = self.roots[number]
        nodes = slice(start, self.roots[number + 1] if number + 1 < len(self.roots) else len(self))
        arrays = {name: array[nodes] for name, array in self._per_node().items()}
        return replace(self, **arrays | {"parents": np.maximum(arrays["parents"] - start, NONE).astype(np.int32)})

    @cached_property
    def weights(self) -> Floats:
        return frozen(self.counts.sum(axis=1), np.float64)

    @cached_property
    def answers(self) -> Array:
        """Each node's class or number. An empty node has its parent's."""
        if self.values is not None:
            return self.values[:, 0]
        own = majority(self.counts)
        return np.where(self.counts.any(axis=1), own, own[self.parents])

    def arities(self, schema: Schema) -> Rows:
        """How many branches each node has, empty ones included."""
        arities = schema.derived(_arities)[self.attributes]
        is_pair = ~np.isnan(self.thresholds)
        if self.subsets is not None:
            arities, is_pair = np.where(self.subsets == NONE, arities, 2), is_pair | (self.subsets != NONE)
        return arities if self.missing is None else arities + (is_pair & (self.missing == THIRD_BRANCH))

    def sizes(self, schema: Schema) -> dict[str, int]:
        """The numbers of `leaves` and of all nodes, empty branches included."""
        size = len(self.roots) + int(self.arities(schema).sum())
        return {"leaves": size - int(np.count_nonzero(self.attributes != NONE)), "size": size}

    def subset(self, node: int) -> Codes | None:
        """The labels that take branch 1, if the node tests by subset."""
        if self.subsets is None or (number := self.subsets[node]) == NONE:
            return None
        assert self.subset_starts is not None and self.subset_labels is not None
        return self.subset_labels[self.subset_starts[number] : self.subset_starts[number + 1]]

    def path(self, node: int, longest: float = np.inf) -> list[int]:
        """The nodes from below the root down to this one, or the last of them."""
        nodes: list[int] = []
        while self.parents[node] != NONE and len(nodes) < longest:
            nodes.append(node)
            node = int(self.parents[node])
        return nodes[::-1]

    def with_empty_branches(self, schema: Schema) -> tuple["Tree", Rows]:
        """One tree with a leaf for each empty branch, and each node's number here (`len(self)` or more, if new)."""
        arities = self.arities(schema)
        starts = np.cumsum(arities) - arities
        empty = np.ones(arities.sum(), bool)
        empty[starts[self.parents[1:]] + self.branches[1:]] = False
        owners = np.repeat(np.arange(len(self)), arities)[empty]
        leaves = {"parents": owners, "branches": np.flatnonzero(empty) - starts[owners]}
        leaves |= dict.fromkeys(("counts", "shares", "record"), 0)
        arrays = {name: np.concatenate([array, array[owners]]) for name, array in self._per_node().items()}
        for name in arrays.keys() - {"values"}:
            arrays[name][len(self) :] = leaves.get(name, np.nan if name == "thresholds" else NONE)
        places = arrays["branches"]
        if self.subsets is not None:
            # Siblings keep their order, in which a subset may come before the rest.
            places = np.where(arrays["subsets"][arrays["parents"]] == NONE, places, np.arange(len(places)))
        order, parents = preorder(arrays["parents"], places, arrays["attributes"] != NONE)
        ordered: dict[str, Any] = {name: array[order] for name, array in arrays.items()} | {"parents": parents}
        return replace(self, **ordered), order

    def cut(self, is_kept: Mask, is_leaf: Mask | None = None) -> "Tree":
        """The tree with only these nodes, whose parents must be among them, and with leaves in place of some tests."""
        arrays = {name: array[is_kept] for name, array in self._per_node().items()}
        arrays["parents"] = np.append(np.cumsum(is_kept) - 1, NONE).astype(np.int32)[arrays["parents"]]
        if is_leaf is not None:
            for name in arrays.keys() & {"attributes", "thresholds", "missing", "subsets"}:
                arrays[name][is_leaf[is_kept]] = np.nan if name == "thresholds" else NONE
        return replace(self, **arrays)

    @cached_property
    def router(self) -> Router:
        """What sends rows through the tree."""
        return Router(self)

    def scores(self, data: Dataset, prior: float = 0.0) -> Floats:
        """The answer of the nodes where each row ends, averaged over the trees, and indexed [row, class or number].

        A node answers with its values, or else with its classes' shares once `prior` is added to each count.
        """
        trees = len(self.roots)
        if self.values is not None:
            return self.router.sums(data, self.values, np.full(len(self), float(trees)))
        shares = self.router.sums(data, self.counts, self.weights + prior * self.counts.shape[1], prior)
        shares /= trees
        return without_noise(shares)

    def sums(self, data: Dataset, outputs: int) -> Floats:
        """The summed values of the nodes where each row ends. The trees take turns in adding to the outputs."""
        assert self.values is not None
        return self.router.sums(data, self.values, np.ones(len(self)), outputs=outputs)


def single_labels(labels: Array, count: int) -> dict[str, Any]:
    """A `Tree`'s subsets, if each has a node's one label of `count`. `count` itself stands for the empty subset."""
    starts = np.arange(count + 2, dtype=np.int32).clip(max=count)
    return {"subsets": labels.astype(np.int32), "subset_starts": starts, "subset_labels": starts[:count]}


def _within(values: Array, lowest: Array | int, end: Array | int) -> bool:
    return bool(((values >= lowest) & (values < end)).all())


def _arities(schema: Schema) -> Rows:
    """Of a test on each attribute, and then of a leaf."""
    return np.array([*(len(item.labels) if item.is_coded else 2 for item in schema), 0])


def majority(counts: Floats) -> Codes:
    """The first class that no other outweighs, for each row of counts."""
    most = counts.max(axis=-1, keepdims=True)
    return (counts >= most - TOLERANCE * np.minimum(most, 1)).argmax(axis=-1).astype(np.int32)


def without_noise(scores: Floats) -> Floats:
    """Scores that are equal on paper must be equal here, or rounding would break ties and bend ROC curves."""
    return scores.round(14, out=scores)
