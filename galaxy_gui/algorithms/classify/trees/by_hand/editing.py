"""Changing the test at a node of a tree built by hand."""

from galaxy_gui.algorithms.classify.trees.by_hand.learner import HandTree
from galaxy_gui.algorithms.classify.trees.by_hand.model import HandTreeModel
from galaxy_gui.algorithms.classify.trees.by_hand.splits import Path, Split, label_name, split_table
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr

_MOST_TAKEN_OVER = 200


def with_split(model: HandTreeModel, node: int, split: Split | None) -> HandTree:
    """The model's learner with this split at a node, or with a leaf there. What was below the node goes."""
    splits, (path, holder) = dict(model.splits), model.nearest_split(node)
    if holder != node:
        paths = {holder: path} if splits[path].names else _take_over(model, holder, node, splits)
        path = _path(model, node, paths, splits)
    kept = {other: each for other, each in splits.items() if other[: len(path)] != path}
    return HandTree(splits=split_table(kept if split is None else kept | {path: split}, model.schema))


def _take_over(model: HandTreeModel, top: int, changed: int, splits: dict[Path, Split]) -> dict[int, Path]:
    """Write the tests that C4.5 put at and below a node into `splits`, so that one can change. Gives their paths."""
    tree, paths = model.outline.tree, {top: model.nearest_split(top)[0]}
    for node in range(top, len(tree)):
        if tree.attributes[node] == NONE or node == changed or (node != top and tree.parents[node] not in paths):
            continue
        if len(paths) > _MOST_TAKEN_OVER:
            message = tr(
                "C4.5 put over {limit} tests in this branch, which is too many to change by hand. "
                "Split the node where it starts instead.",
                limit=_MOST_TAKEN_OVER,
            )
            raise LimitError(message)
        if node != top:
            paths[node] = _path(model, node, paths, splits)
        splits[paths[node]] = Split((model.schema[int(tree.attributes[node])].name,), float(tree.thresholds[node]))
    return paths


def _path(model: HandTreeModel, node: int, paths: dict[int, Path], splits: dict[Path, Split]) -> Path:
    """`paths` has that of the node's parent."""
    tree = model.outline.tree
    above, branch = paths[int(tree.parents[node])], int(tree.branches[node])
    attribute = model.schema[splits[above].names[0]]
    if attribute.is_coded and splits[above].label is None:
        return (*above, label_name(attribute, branch))
    return (*above, splits[above].branch_names(model.schema)[branch])
