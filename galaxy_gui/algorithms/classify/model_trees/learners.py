"""M5P and M5Rules."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify.model_trees.equations import Equations
from galaxy_gui.algorithms.classify.model_trees.induction import Induction, M5Settings, Training
from galaxy_gui.algorithms.classify.model_trees.models import ModelRules, ModelTree
from galaxy_gui.algorithms.classify.rules.paths import rule_paths, two_way_tree
from galaxy_gui.algorithms.encoding import check_cells, width_of
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.capabilities import Capabilities
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.learner import Learner, LearnerGroup, Model
from galaxy_gui.core.options import Option
from galaxy_gui.core.specs.weka_flags import idle


def _weka(path: str) -> tuple[WekaName, ...]:
    switches = {"-N": {"prune": False}, "-U": {"smooth": False}, "-R": {"linear": False}, "-L": {}}
    return (WekaName(path, values={"-M": "min_split", "-num-decimal-places": idle()}, switches=switches),)


@dataclass(frozen=True, kw_only=True)
class _M5(Learner):
    capabilities = Capabilities(categorical_class=False, numeric_class=True, row_weights=False)

    linear: Annotated[
        bool, Option(mark("Equations"), mark("Fit a linear equation in each leaf, rather than one number."))
    ] = True
    prune: Annotated[
        bool, Option(mark("Prune"), mark("Make a node a leaf if its own equation is expected to do as well."))
    ] = True
    smooth: Annotated[
        bool, Option(mark("Smooth"), mark("Blend each leaf's equation with those of the nodes above it."))
    ] = True
    min_split: Annotated[
        float, Option(mark("Minimum rows to split"), mark("A node with fewer rows is a leaf."), minimum=1)
    ] = 4.0

    @property
    def uses_row_order(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_cells(len(data), width_of(data.schema))


@dataclass(frozen=True, kw_only=True)
class M5Tree(_M5):
    name = "model-tree"
    title = mark("M5 model tree")
    summary = mark("A tree for numbers, with a linear equation in each leaf.")
    keywords = ("regression", "M5", "piecewise linear")
    paper = (
        "Y. Wang, I. H. Witten (1997). Induction of model trees for predicting continuous classes. "
        "Poster papers of the 9th European Conference on Machine Learning."
    )
    group = LearnerGroup.TREES
    weka = _weka("weka.classifiers.trees.M5P")
    rank = 113

    def _fit(self, data: Dataset) -> Model:
        training = Training(data)
        found = Induction(training, training.rows, M5Settings(**self.values()))
        tests, sizes = [found.test(node) for node in range(len(found.sizes))], found.sizes.astype(np.float64)
        tree = two_way_tree(tests, found.parents, found.branches, sizes[:, np.newaxis], found.means[:, np.newaxis])
        equations = Equations.of(training.terms, found.equations(found.leaves), found.errors[found.leaves], self.smooth)
        return ModelTree(schema=data.schema, tree=tree, equations=equations)


@dataclass(frozen=True, kw_only=True)
class M5Rules(_M5):
    name = "model-rules"
    title = mark("M5 rules")
    summary = mark("Rules for numbers, each the largest leaf of a model tree on the rows that earlier rules left.")
    keywords = ("regression", "rules", "decision list", "covering")
    paper = (
        "Geoffrey Holmes, Mark Hall, Eibe Frank (1999). Generating Rule Sets from Model Trees. "
        "12th Australian Joint Conference on Artificial Intelligence, 1-12."
    )
    group = LearnerGroup.RULES
    weka = _weka("weka.classifiers.rules.M5Rules")
    rank = 114

    def _fit(self, data: Dataset) -> Model:
        training, paths, figures, equations = Training(data), [], [], []
        rows = training.rows
        while len(rows):
            jobs.checkpoint(1 - len(rows) / len(data))
            found = Induction(training, rows, M5Settings(**self.values()))
            leaf = int(found.leaves[found.sizes[found.leaves].argmax()])
            paths.append(found.path(leaf))
            figures.append((found.sizes[leaf], found.means[leaf], found.errors[leaf]))
            equations.append(found.equations(np.array([leaf]))[0])
            rows = rows[~np.isin(rows, found.rows(leaf))]
        sizes, means, errors = np.array(figures).T
        return ModelRules(
            schema=data.schema,
            rules=rule_paths(paths, sizes[:, np.newaxis], means[:, np.newaxis]),
            tiny=tuple(data.schema.numeric_inputs.tolist()),
            equations=Equations.of(training.terms, np.array(equations), errors, self.smooth),
        )
