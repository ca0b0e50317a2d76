"""Making a `Tree` of one path for each rule."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.core.data.arrays import Array, Floats


class Test(NamedTuple):
    """A two-way test as `Tree` has it, by `threshold` or by a subset of `labels`, and a rule's `branch`."""

    attribute: int
    threshold: float
    branch: int
    missing: int
    labels: tuple[int, ...] = ()


_LEAF = Test(NONE, np.nan, NONE, NONE)


def two_way_tree(
    tests: Sequence[Test | None],
    parents: Sequence[int] | Array,
    branches: Sequence[int] | Array,
    counts: Floats,
    values: Floats | None,
) -> Tree:
    """From each node's test, which is None for a leaf."""
    attributes, thresholds, _, missing, labels = zip(*(test or _LEAF for test in tests), strict=True)
    sizes = np.array([len(each) for each in labels])
    return Tree(
        parents=np.array(parents, np.int32),
        branches=np.array(branches, np.int32),
        attributes=np.array(attributes, np.int32),
        thresholds=np.array(thresholds, np.float64),
        counts=counts,
        values=values,
        missing=np.array(missing, np.int32),
        subsets=np.where(sizes, np.cumsum(sizes > 0) - 1, NONE).astype(np.int32),
        subset_starts=np.append(0, sizes[sizes > 0].cumsum()).astype(np.int32),
        subset_labels=np.array([code for each in labels for code in sorted(each)], np.int32),
    )


def rule_paths(rules: Sequence[Sequence[Test]], counts: Floats, values: Floats | None = None) -> Tree:
    """`counts` and `values` have a row for each rule."""
    tests = [test for rule in rules for test in (*rule, None)]
    before = [None, *tests[:-1]]
    parents = [node - 1 if test else NONE for node, test in enumerate(before)]
    branches = [test.branch if test else NONE for test in before]
    owners = np.repeat(np.arange(len(rules)), [len(rule) + 1 for rule in rules])
    return two_way_tree(tests, parents, branches, counts[owners], None if values is None else values[owners])
