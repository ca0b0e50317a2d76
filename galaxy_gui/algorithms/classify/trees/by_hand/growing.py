"""From the user's splits and the training rows to a `Tree`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.classify.trees.by_hand.splits import Path, Split
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.model import TreeModel
from galaxy_gui.algorithms.classify.trees.tree import Tree, single_labels
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema


class Regions:
    """A `Tree` tests attributes, so each region is one more, which says whether a row is inside it."""

    def __init__(self, splits: Iterable[Split], schema: Schema) -> None:
        self._own = schema
        self.splits = list(dict.fromkeys(split for split in splits if split.corners))
        wanted = [f"region({', '.join(split.names)})" for split in self.splits]
        names = free_names(wanted, schema)
        added = (Attribute(name, Kind.NOMINAL, ("inside", "outside"), Role.IGNORED) for name in names)
        self.schema = Schema((*schema, *added))

    def attribute(self, split: Split) -> int:
        return len(self._own) + self.splits.index(split) if split.corners else self._own.index(split.names[0])

    def added_to(self, data: Dataset) -> Dataset:
        if not self.splits:
            return data
        columns = [*data.held_columns, *(split.branches(data) for split in self.splits)]
        return data.with_columns(zip(self.schema, columns, strict=True))


def children(splits: Mapping[Path, Split], schema: Schema) -> dict[tuple[Path, int], Path]:
    """The path of each split below the root, by its parent's and the number of the branch."""
    return {(path[:-1], splits[path[:-1]].branch(path[-1], schema)): path for path in splits if path}


def grown(splits: Mapping[Path, Split], data: Dataset) -> tuple[Tree, tuple[int, ...]]:
    """The tree, and the attributes whose thresholds need more than six decimals."""
    schema, classes = data.schema, len(data.schema.target.labels)
    regions, below = Regions(splits.values(), schema), children(splits, schema)
    tiny = {regions.attribute(each) for each in splits.values() if abs(round(each.threshold, 6) - each.threshold) > 0}
    parts: list[Tree] = []
    # For each part: its first node, and that node's parent, branch and label.
    links: list[tuple[int, int, int, int]] = []
    waiting: list[tuple[Path | None, int, int, Dataset]] = [((), NONE, NONE, data)]
    count = 0
    while waiting:
        checkpoint()
        path, parent, branch, rows = waiting.pop()
        split, label = None if path is None else splits.get(path), NONE
        counts = rows.label_weights(schema.target.name).reshape(1, classes)
        parents, branches, attributes = np.full((3, 1), NONE, np.int32)
        part = Tree(parents, branches, attributes, np.full(1, np.nan), counts)
        if split is not None and not split.names:
            with stage(0, 0):
                model = C45().fit(rows)
            assert isinstance(model, TreeModel)
            part = model.tree
            tiny.update(model.tiny)
        elif split is not None and path is not None and (divided := _divided(split, rows)):
            part.attributes[0], part.thresholds[0] = regions.attribute(split), split.threshold
            label = split.label_code(schema)
            # The last to wait is the first in the text, and there a label comes before the rest.
            ordered = divided if label != NONE else divided[::-1]
            waiting += [(below.get((path, code)), count, code, own) for code, own in ordered]
        parts.append(part)
        links.append((count, parent, branch, label))
        count += len(part)
    tree, labels = Tree.joined(parts), np.full(count, NONE)
    starts, parents, branches, own_labels = np.array(links).T
    tree.parents[starts], tree.branches[starts], labels[starts] = parents, branches, own_labels
    if labels.max() != NONE:
        tree = replace(tree, **single_labels(labels, int(labels.max()) + 1))
    return tree, tuple(sorted(tiny))


def _divided(split: Split, rows: Dataset) -> list[tuple[int, Dataset]]:
    """The rows of each branch that some take. As in C4.5, one that misses the value goes down all of them, in part."""
    taken, weights = split.branches(rows), rows.weights
    order = np.argsort(taken, kind="stable")
    codes, starts = np.unique(taken[order], return_index=True)
    groups = dict(zip(codes.tolist(), np.split(order, starts[1:]), strict=True))
    unknown = groups.pop(NONE, order[:0])
    if not len(unknown):
        return [(code, rows.take(own)) for code, own in groups.items()]
    known, divided = weights[taken != NONE].sum(), []
    for code, own in groups.items():
        checkpoint()
        shares = np.append(weights[own], weights[unknown] * weights[own].sum() / known)
        divided.append((code, rows.take(np.append(own, unknown)).replace(weights=shares)))
    return divided
