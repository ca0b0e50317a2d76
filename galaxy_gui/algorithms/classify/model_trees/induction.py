"""One M5 tree from start to end: grown, fitted, pruned and smoothed."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.classify.model_trees.growing import Nodes, grow
from galaxy_gui.algorithms.classify.model_trees.regression import Fits, Scratch, fit_and_prune
from galaxy_gui.algorithms.classify.model_trees.terms import Terms
from galaxy_gui.algorithms.classify.rules.paths import Test
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.traversal import preorder
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.sampling.java_random import JavaRandom

# In smoothing, a node's equation weighs as much as this many rows below it.
_SMOOTHING_ROWS = 15
_TOLERANCE = 1e-6
# An error below this share of the class's deviation is none.
_NO_ERROR = 1e-5
# A class this many deviations from 0 would lose its variance to rounding.
_LARGEST_OFFSET = 1e5


class Training:
    """The rows' terms, each divided by a power of two, which keeps their digits and their squares in range."""

    def __init__(self, data: Dataset) -> None:
        terms = Terms.of(data)
        values = terms.values(data)
        varied = np.flatnonzero(values.min(axis=1) < values.max(axis=1))
        self.terms, values = terms.only(varied), values[varied]
        self.scales = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=1))[1] - 1)
        self.values = np.divide(values, self.scales[:, np.newaxis], out=values)
        # WEKA's least gap is absolute, so it would never split a column in tiny units.
        self.gaps = _TOLERANCE * np.minimum(1 / self.scales, 1000 * np.ptp(values, axis=1))
        self.ranks = np.empty(values.shape, np.int32)
        for ranks, line in zip(self.ranks, values, strict=True):
            jobs.checkpoint()
            ranks[:] = np.unique(line, return_inverse=True)[1]
        mean, spread = data.target.mean(), data.target.std()
        self.offset = mean if abs(mean) > _LARGEST_OFFSET * spread else 0.0
        self.truth, self.margin = data.target - self.offset, _TOLERANCE * min(100 * spread, 1) ** 0.4
        self.rows = JavaRandom(1).shuffled(np.arange(len(data)))


@dataclass(frozen=True)
class M5Settings:
    linear: bool
    prune: bool
    smooth: bool
    min_split: float


class Induction:
    """The tree of some training rows. Its nodes are in the order of its text, and `leaves` lists the leaves."""

    def __init__(self, training: Training, rows: Rows, settings: M5Settings) -> None:
        self._training, self._settings = training, settings
        self._grown = grown = self._grow(rows)
        self._fits = fits = self._fit(rows)
        tests, parents = np.flatnonzero(grown.terms != NONE), np.full(len(grown.terms), NONE)
        # Children are made in pairs, in the order of their parents.
        parents[1:], branches = tests.repeat(2), np.append(NONE, np.arange(len(parents) - 1) % 2)
        self._nodes, self.parents = preorder(parents, branches, ~fits.is_leaf)
        self.branches, self.leaves = branches[self._nodes], np.flatnonzero(fits.is_leaf[self._nodes])
        self.sizes = (grown.ends - grown.starts)[self._nodes]
        sums = np.append(0, training.truth[grown.order].cumsum())
        self.means = (sums[grown.ends] - sums[grown.starts])[self._nodes] / self.sizes + training.offset
        spread = training.truth[rows].std() or 1.0
        self.errors = np.sqrt(fits.errors[self._nodes, 0] / self.sizes) / spread

    def _grow(self, rows: Rows) -> Nodes:
        training, count = self._training, len(rows)
        starts, ends, firsts, terms = np.zeros((4, count), np.int64)
        nodes, ends[0] = Nodes(rows.copy(), starts, ends, firsts, terms, np.zeros(count)), count
        columns = training.values, training.ranks, training.gaps, training.truth
        made = grow(*columns, self._settings.min_split, training.margin, nodes, np.empty_like(rows), jobs.stop_flag())
        jobs.checkpoint()
        return Nodes._make([nodes.order, *(each[:made] for each in nodes[1:])])

    def _fit(self, rows: Rows) -> Fits:
        training, settings, nodes = self._training, self._settings, self._grown
        count, width = len(nodes.terms), len(training.terms)
        most = len(np.unique(nodes.terms)) if settings.linear else 1
        memory.require(9 * count * width + 8 * most * (len(rows) + 2 * most))
        fits = Fits(
            np.zeros((count, width + 1)), np.zeros((count, width), bool), np.empty(count, bool), np.empty((count, 2))
        )
        squares, lines, places = np.empty((2, most, most)), np.empty((3, most)), np.zeros((2, most), np.int64)
        scratch = Scratch(np.empty((most, len(rows))), np.empty(len(rows)), *squares, *lines, *places)
        noise = _NO_ERROR * training.truth[rows].std()
        choices = settings.linear, settings.prune, noise
        fit_and_prune(training.values, training.truth, nodes, *choices, fits, scratch, jobs.stop_flag())
        jobs.checkpoint()
        return fits

    def test(self, node: int, branch: int = 0) -> Test | None:
        grown, own = self._grown, self._nodes[node]
        if self._fits.is_leaf[own]:
            return None
        term = int(grown.terms[own])
        return self._training.terms.test(term, grown.thresholds[own] * self._training.scales[term], branch)

    def path(self, node: int) -> list[Test]:
        """The tests that lead to a node."""
        tests = []
        while (parent := self.parents[node]) != NONE:
            tests.append(self.test(parent, self.branches[node]))
            node = parent
        return [test for test in reversed(tests) if test]

    def rows(self, node: int) -> Rows:
        own = self._nodes[node]
        return self._grown.order[self._grown.starts[own] : self._grown.ends[own]]

    def equations(self, leaves: Rows) -> Floats:
        """In the terms' own units, with the intercept last. Smoothing blends in the equations up to the root."""
        own, nodes = self._fits.coefficients, leaves.copy()
        equations = own[self._nodes[leaves]]
        while self._settings.smooth and len(going := np.flatnonzero(nodes)):
            jobs.checkpoint()
            sizes, nodes[going] = self.sizes[nodes[going], np.newaxis], self.parents[nodes[going]]
            blend = sizes * equations[going] + _SMOOTHING_ROWS * own[self._nodes[nodes[going]]]
            equations[going] = blend / (sizes + _SMOOTHING_ROWS)
        equations[:, :-1] /= self._training.scales
        equations[:, -1] += self._training.offset
        return equations
