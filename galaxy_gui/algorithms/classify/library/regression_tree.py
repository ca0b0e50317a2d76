"""A tree whose leaves answer with a mean."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.library.adapter import LibraryLearner, MaxDepth, MinLeaf, Task
from galaxy_gui.algorithms.classify.library.model import LibraryModel
from galaxy_gui.algorithms.encoding import NUMBER
from galaxy_gui.core.arrays import Floats, Rows
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Selection, Step, TreeView, View, Working

_MOST_TEXT_LINES = 10_000


@dataclass(frozen=True, kw_only=True)
class RegressionTree(LibraryLearner):
    name = "regression-tree"
    title = mark("Regression tree")
    summary = mark("A decision tree for a numeric class. Each leaf answers with the mean of its rows.")
    keywords = ("CART", "REPTree", "M5P", "decision tree")
    capabilities = Capabilities(categorical_class=False, numeric_class=True)
    grows_trees = single_precision = True
    rank = 58

    max_depth: MaxDepth = 8
    min_leaf: MinLeaf = 5

    def _estimator(self, task: Task) -> Any:
        from sklearn.tree import DecisionTreeRegressor

        return DecisionTreeRegressor(max_depth=self.max_depth, min_samples_leaf=self.min_leaf, random_state=0)

    def _seconds(self, task: Task) -> float:
        # A label's column sorts in one pass, so it costs little unless the tree is deep.
        label_cost = min((self.max_depth or math.inf) / 100, 1)
        return 1e-6 * task.rows * (task.numbers + label_cost * (task.width - task.numbers))

    def _bytes(self, task: Task) -> float:
        return 40 * task.rows

    def _described(self, model: LibraryModel, live: Any) -> LibraryModel:
        tree, parts = live.tree_, dict(vars(model))
        inner, parents = np.flatnonzero(tree.children_left >= 0), np.full(tree.node_count, -1)
        parents[tree.children_left[inner]] = parents[tree.children_right[inner]] = inner
        parts["figures"] = {"leaves": int(tree.n_leaves), "size": int(tree.node_count)}
        parts["importances"] = live.feature_importances_
        return RegressionTreeModel(
            **parts,
            parents=parents,
            columns=tree.feature.copy(),
            cuts=tree.threshold.copy(),
            sizes=tree.weighted_n_node_samples.copy(),
            means=model.constant[0] + model.scale * tree.value[:, 0, 0],
        )


@stored("regression-tree")
@dataclass(frozen=True, kw_only=True, eq=False)
class RegressionTreeModel(LibraryModel):
    """One entry a node, depth first, so a left child comes straight after its parent. A leaf's column is negative."""

    parents: Rows
    columns: Rows
    cuts: Floats
    sizes: Floats
    means: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        parts = (self.parents, self.columns, self.cuts, self.sizes, self.means)
        nodes = np.arange(len(self.parents))
        if any(part.shape != nodes.shape for part in parts) or self.columns.max() >= len(self.encoding):
            raise ValueError("nodes that do not fit the attributes")
        if self.parents[0] != -1 or not ((self.parents >= 0) & (self.parents < nodes))[1:].all():
            raise ValueError("not a tree")

    @cached_property
    def _labels(self) -> list[str]:
        return [
            self.schema[self.encoding.sources[column]].name if column >= 0 else short_number(mean)
            for column, mean in zip(self.columns.tolist(), self.means.tolist(), strict=True)
        ]

    def _branch(self, node: int) -> str:
        parent = self.parents[node]
        column, is_left = self.columns[parent], node == parent + 1
        attribute, code = self.schema[self.encoding.sources[column]], self.encoding.codes[column]
        if np.isinf(self.cuts[parent]):
            return tr("is known") if is_left else tr("is missing")
        if code == NUMBER:
            scale = self.encoding.scales[column]
            # The cut was found in float32, so its last figures are noise.
            places = -math.ceil(math.log10(max(abs(self.cuts[parent]), 1) * scale * 2e-7))
            cut = round(float(self.cuts[parent] * scale + self.encoding.centres[column]), places)
            return f"{'<=' if is_left else '>'} {showing.number_text(attribute, cut)}"
        if len(attribute.labels) == 2:
            return f"= {attribute.labels[0 if is_left else 1]}"
        return f"{'≠' if is_left else '='} {attribute.labels[code]}"

    def _test(self, node: int) -> str:
        return f"{self._labels[self.parents[node]]} {self._branch(node)}"

    def _paths(self, data: Dataset) -> Any:
        """A sparse matrix, by [row, node]."""
        assert self.estimator is not None
        return self.estimator.live.decision_path(self.rows(data, np.float32))

    def _leaf_text(self, node: int) -> str:
        return f"{self._labels[node]} ({short_number(self.sizes[node])})"

    def text(self) -> str:
        depths, lines = {0: 0}, [] if len(self.parents) > 1 else [self._leaf_text(0)]
        for node in range(1, min(len(self.parents), _MOST_TEXT_LINES)):
            depths[node] = depths[self.parents[node]] + 1
            answer = f": {self._leaf_text(node)}" if self.columns[node] < 0 else ""
            lines.append("|   " * (depths[node] - 1) + self._test(node) + answer)
        lines.append(
            showing.shown_part(_MOST_TEXT_LINES, len(self.parents), tr("The first {shown} of {total} nodes are shown."))
        )
        size = tr("Number of leaves: {leaves}\nSize of the tree: {size}", **self.facts())
        return "\n\n".join([tr(self.title), "\n".join(lines).rstrip(), size])

    def views(self, data: Dataset) -> tuple[View, ...]:
        def select(node: int) -> Selection:
            return Selection(
                self._test(node) if node else tr("All rows"), data.row_ids[self._paths(data)[:, [node]].nonzero()[0]]
            )

        tree = TreeView(
            key="tree",
            title=tr(self.title),
            parents=self.parents,
            labels=self._labels,
            branches=["", *map(self._branch, range(1, len(self.parents)))],
            counts=self.sizes[:, np.newaxis],
            answers=self.means,
            classes=(),
            class_name=self.schema.target.name,
            select=select,
        )
        return tree, *super().views(data)

    def explain_row(self, row: Dataset) -> Working:
        path = np.sort(self._paths(row).indices)
        sources = self.encoding.sources[self.columns[path[:-1]]].tolist()
        tests = tuple(
            tr("{test}, for the value {value}", test=self._test(node), value=showing.row_value_text(row, source))
            for node, source in zip(path[1:], sources, strict=True)
        )
        gaps = tr("A missing value takes the branch that suited such training rows, or else the larger one.")
        text = tr("The mean of the {count} training rows in this leaf.", count=short_number(self.sizes[path[-1]]))
        steps = (
            Step(tr("The path"), gaps if any(row.missing(source)[0] for source in sources) else "", tests),
            showing.answer_step(self.schema.target, self.means[path[-1]], text),
        )
        return Working(key="row", title=tr("How the tree answers"), steps=steps, answer=(self.means[path[-1]],))
