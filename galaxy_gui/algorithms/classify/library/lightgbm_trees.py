"""The rows as LightGBM reads them, with labels as categories, and its text of the trees as a `Tree`."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from galaxy_gui.algorithms.classify.library.binary_trees import BinaryTree, summed_trees
from galaxy_gui.algorithms.classify.library.model import Coding, input_matrix
from galaxy_gui.algorithms.classify.trees.tree import Tree
from galaxy_gui.algorithms.encoding import Encoding
from galaxy_gui.core.data.arrays import Array, Mask, Rows
from galaxy_gui.core.dataset import Dataset

# The bits of a test's `decision_type`.
_BY_CATEGORY, _MISSING_GOES_LEFT, _SAW_MISSING = 1, 2, 12
_WORD_BITS = 32


def category_spans(encoding: Encoding) -> tuple[Rows, Rows]:
    """Each attribute's first column in the encoding, and how many it has. Several make one column of categories."""
    _, firsts, sizes = np.unique(encoding.sources, return_index=True, return_counts=True)
    return firsts, sizes


def category_matrix(encoding: Encoding, data: Dataset, dtype: Any) -> Array:
    """A column for each attribute. A category is a label's place in the encoding, and the next one is for gaps."""
    firsts, sizes = category_spans(encoding)
    rows: Array = input_matrix(encoding.only(firsts), data, False, dtype, "F")
    for column in np.flatnonzero(sizes > 1):
        source, size = int(encoding.sources[firsts[column]]), sizes[column]
        places = np.append(np.full(len(data.schema[source].labels), np.nan), size)
        places[encoding.codes[encoding.spans[source]]] = np.arange(size)
        rows[:, column] = places[data.column(source)]
    return rows


def read_trees(text: str, coding: Coding, firsts: Rows, sizes: Rows, has_gaps: Mask) -> Tree:
    """From LightGBM's text. `firsts` and `sizes` are its columns' spans, and `has_gaps` says where a category was one.

    It lists a tree's tests apart from its leaves, and calls leaf n child ~n. Here the tests of all trees come first.
    """

    def numbers(name: str, kind: type = int) -> Array:
        return np.fromstring(" ".join(re.findall(rf"\n{name}=(.+)", text)), kind, sep=" ")

    leaves = numbers("num_leaves")
    owners = np.repeat(np.arange(len(leaves)), leaves - 1)
    first_tests, first_leaves = _starts(leaves - 1), len(owners) + _starts(leaves)
    left, right = (
        np.where(side < 0, first_leaves[owners] + ~side, first_tests[owners] + side)
        for side in map(numbers, ("left_child", "right_child"))
    )
    kinds, columns, cuts = numbers("decision_type"), numbers("split_feature"), numbers("threshold", float)
    counts = np.append(numbers("internal_count"), numbers("leaf_count"))
    saw_missing, missing_left = kinds & _SAW_MISSING > 0, kinds & _MISSING_GOES_LEFT > 0

    listed = np.flatnonzero(kinds & _BY_CATEGORY)
    sets = _starts(numbers("num_cat"))[owners[listed]] + cuts[listed].astype(np.int64)
    holders, categories = _members(numbers("cat_boundaries"), numbers("cat_threshold"))
    set_columns = columns[listed][sets.argsort()][holders]
    is_gap = categories == sizes[set_columns]
    # LightGBM sends a set of categories left, and a `Tree` sends a subset right.
    left[listed], right[listed] = right[listed], left[listed]
    saw_missing[listed], missing_left[listed] = has_gaps[columns[listed]], ~np.isin(sets, holders[is_gap])
    # Where training had no missing value, LightGBM would take one as 0. The larger branch is a better guess.
    missing_left = np.where(saw_missing, missing_left, counts[left] > counts[right])

    blank = np.full(leaves.sum(), -1)
    tests = (np.append(part, blank) for part in (left, right, firsts[columns], cuts, missing_left))
    values = np.append(numbers("internal_value", float), numbers("leaf_value", float))
    roots = np.where(leaves > 1, first_tests, first_leaves)
    tree, order = summed_trees(BinaryTree._make([*tests, counts, values[:, np.newaxis]]), roots, coding, True)
    assert tree.subsets is not None and tree.subset_starts is not None and tree.subset_labels is not None
    subsets = np.full(len(counts), -1)
    subsets[listed] = len(tree.subset_starts) - 1 + sets
    ends = len(tree.subset_labels) + np.cumsum(np.bincount(holders[~is_gap], minlength=len(sets)))
    labels = coding.encoding.codes[(firsts[set_columns] + categories)[~is_gap]]
    return replace(
        tree,
        subsets=np.maximum(tree.subsets, subsets[order]).astype(np.int32),
        subset_starts=np.append(tree.subset_starts, ends).astype(np.int32),
        subset_labels=np.append(tree.subset_labels, labels).astype(np.int32),
    )


def _starts(sizes: Rows) -> Rows:
    return np.cumsum(sizes) - sizes


def _members(boundaries: Rows, words: Rows) -> tuple[Rows, Rows]:
    """The set and the category of each bit that is on. Each tree's `boundaries` count its words from 0."""
    lengths = np.diff(boundaries)[boundaries[1:] > 0]
    holders = np.repeat(np.arange(len(lengths)), lengths)
    word, bit = np.nonzero(words[:, np.newaxis] >> np.arange(_WORD_BITS) & 1)
    return holders[word], _WORD_BITS * (word - _starts(lengths)[holders[word]]) + bit
