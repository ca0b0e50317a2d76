"""C4.5 written the slow and obvious way, to check the kernels against. A part is (row positions, weights)."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy.stats import entropy, norm

CLOSE = 1e-6


@dataclass
class Node:
    counts: np.ndarray
    test: tuple | None = None
    children: list = field(default_factory=list)

    @property
    def errors(self):
        return self.counts.sum() - self.counts.max()


class PlainC45:
    def __init__(self, data, min_leaf=2, confidence=0.25, prune=True, raising=True):
        self.data, self.min_leaf, self.confidence, self.raising = data, min_leaf, confidence, raising
        self.classes = len(data.schema.target.labels)
        everything = np.arange(len(data)), data.weights
        self.root = self.grow(everything)
        self.collapse(self.root)
        if prune:
            self.prune(self.root, everything)

    def counts(self, part):
        return np.bincount(self.data.target[part[0]], part[1], self.classes).astype(float)

    def taken(self, test, rows):
        values = self.data.column(test[0])[rows]
        return values if test[1] is None else np.where(np.isnan(values), -1, values > test[1])

    def arity(self, test):
        return len(self.data.schema[test[0]].labels) or 2

    def table(self, test, part):
        taken = self.taken(test, part[0])
        return np.array([self.counts((part[0], part[1] * (taken == branch))) for branch in range(self.arity(test))])

    def divide(self, test, part):
        taken, sizes = self.taken(test, part[0]), self.table(test, part).sum(axis=1)
        for branch, size in enumerate(sizes):
            weights = part[1] * np.where(taken < 0, size / (sizes.sum() or 1), taken == branch)
            yield part[0][weights > 0], weights[weights > 0]

    @staticmethod
    def gain(table, total):
        def summed(counts):
            return -np.sum(counts[counts > 0] * np.log2(counts[counts > 0] / counts.sum()))

        return (summed(table.sum(axis=0)) - sum(map(summed, table))) / total

    def candidate(self, attribute, part):
        total, test = part[1].sum(), (attribute, None)
        if self.data.schema[attribute].is_coded:
            table = self.table(test, part)
            return (test, self.gain(table, total)) if (table.sum(axis=1) > self.min_leaf - CLOSE).sum() > 1 else None
        column = self.data.column(attribute)
        known = ~np.isnan(column[part[0]])
        least = max(self.min_leaf, min(0.1 * part[1][known].sum() / self.classes, 25))
        values, best, midpoint, cuts = np.unique(column[part[0]][known]), 0, None, 0
        for low, high in pairwise(values):
            table = self.table((attribute, low), part)
            if low + 1e-5 < high and table.sum(axis=1).min() > least - CLOSE:
                cuts += 1
                if (gain := self.gain(table, total)) > best + CLOSE:
                    best, midpoint = gain, (low + high) / 2
        if midpoint is None or known.sum() < 2 * least - CLOSE or best - np.log2(cuts) / total <= CLOSE:
            return None
        return (attribute, column[column <= midpoint].max()), best - np.log2(cuts) / total

    def grow(self, part):
        node, best = Node(self.counts(part)), 0
        if node.errors < CLOSE or node.counts.sum() < 2 * self.min_leaf - CLOSE:
            return node
        candidates = [found for index in self.data.schema.inputs if (found := self.candidate(index, part))]
        for test, gain in candidates:
            sizes = self.table(test, part).sum(axis=1)
            ratio = gain / entropy([*sizes, max(part[1].sum() - sizes.sum(), 0)], base=2)
            if gain >= np.mean([gain for _, gain in candidates]) - 1e-3 and ratio > best + CLOSE:
                node.test, best = test, ratio
        node.children = [self.grow(own) for own in self.divide(node.test, part)] if node.test else []
        return node

    def training_errors(self, node):
        return sum(map(self.training_errors, node.children)) if node.test else node.errors

    def collapse(self, node):
        if self.training_errors(node) >= node.errors - 1e-3:
            node.test, node.children = None, []
        for child in node.children:
            self.collapse(child)

    def bound(self, n, errors):
        if n < CLOSE:
            return 0
        if errors < 1:
            none = n * (1 - self.confidence ** (1 / n))
            return none + errors * (self.bound(n, 1) - none)
        if errors + 0.5 >= n:
            return max(n, errors)
        z, rate = norm.isf(self.confidence), (errors + 0.5) / n
        return n * (rate + z * z / (2 * n) + z * np.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))) / (1 + z * z / n)

    def estimate(self, node, part):
        if node.test:
            return sum(map(self.estimate, node.children, self.divide(node.test, part)))
        counts = self.counts(part)
        return self.bound(counts.sum(), counts.sum() - counts.max())

    def prune(self, node, part):
        node.counts = self.counts(part)
        if not node.test:
            return
        for child, own in zip(node.children, self.divide(node.test, part), strict=True):
            self.prune(child, own)
        largest = max(reversed(node.children), key=lambda child: round(child.counts.sum(), 6))
        as_leaf, as_tree = self.estimate(Node(node.counts), part), self.estimate(node, part)
        as_branch = self.estimate(largest, part) if self.raising else np.inf
        if as_leaf <= min(as_tree, as_branch) + 0.1:
            node.test, node.children = None, []
        elif as_branch <= as_tree + 0.1:
            node.test, node.children = largest.test, largest.children
            self.prune(node, part)

    def size(self, node=None):
        return 1 + sum(map(self.size, (node or self.root).children))

    def shares(self, row, node=None):
        node = node or self.root
        if node.test:
            (branch,) = self.taken(node.test, [row])
            if branch < 0:
                filled = [child for child in node.children if child.counts.any()]
                return sum(child.counts.sum() / node.counts.sum() * self.shares(row, child) for child in filled)
            if node.children[branch].counts.any():
                return self.shares(row, node.children[branch])
        return node.counts / node.counts.sum()
