"""Counting a node's table, and scoring how well its parents explain it."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.compiled import kernel
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen

Score: TypeAlias = Literal["bayes", "bdeu", "mdl", "entropy", "aic"]
MAX_TABLE_CELLS = 2_000_000
# The prior count of the Bayes score, whatever the tables are smoothed by.
_PRIOR_COUNT = 0.5
_BATCH_WORK = 4_000_000
# A cell of a table takes as long to score as this many rows take to count.
_CELL_WORK = 20


def combined(codes: Codes, sizes: Rows, nodes: Sequence[int]) -> Codes:
    """One number for each row's labels of these nodes. The last node changes fastest. `codes` is by [node, row]."""
    numbers = np.zeros(codes.shape[1], np.int32)
    for node in nodes:
        numbers *= sizes[node]
        numbers += codes[node]
    return numbers


class Scorer:
    """Scores a node with each of many possible parents. As in WEKA, every row counts once, whatever its weight."""

    def __init__(self, codes: Codes, sizes: Rows, score: Score) -> None:
        self.codes, self.sizes, self.score = codes, sizes, score
        self.met_limit = False

    def of(self, node: int, parents: Sequence[int]) -> float:
        size, lines = int(self.sizes[node]), math.prod(self.sizes[list(parents)].tolist())
        counts = np.bincount(combined(self.codes, self.sizes, [*parents, node]), minlength=lines * size)
        return float(self._scores(counts.reshape(lines, size).astype(np.int32), np.array([0, lines]))[0])

    def with_each(self, node: int, parents: Sequence[int], candidates: Rows) -> Floats:
        """The score with each candidate as one more parent. It is -inf where the table would be too large."""
        size, rows = int(self.sizes[node]), self.codes.shape[1]
        lines = math.prod(self.sizes[list(parents)].tolist()) * self.sizes[candidates]
        scores, fitting = np.full(len(candidates), -np.inf), np.flatnonzero(lines * size <= MAX_TABLE_CELLS)
        self.met_limit |= len(fitting) < len(candidates)
        given = combined(self.codes, self.sizes, parents)
        turns = np.cumsum(rows + _CELL_WORK * size * lines[fitting]) // _BATCH_WORK
        for some in np.split(fitting, np.flatnonzero(np.diff(turns)) + 1):
            jobs.checkpoint()
            starts = np.append(0, np.cumsum(lines[some]))
            counts = np.zeros((starts[-1], size), np.int32)
            _count(frozen(self.codes, np.int32), self.sizes, given, node, candidates[some], starts, counts)
            scores[some] = self._scores(counts, starts)
        return scores

    def _scores(self, counts: Codes, starts: Rows) -> Floats:
        if self.score != "bayes":
            return table_scores(counts, np.diff(starts), self.score, self.codes.shape[1])
        scores = np.empty(len(starts) - 1)
        _bayes_scores(counts, starts, self._log_gammas, scores)
        return scores

    @cached_property
    def _log_gammas(self) -> Floats:
        """Of each multiple of the prior count that a sum of smoothed counts can be."""
        from scipy.special import gammaln

        found: Floats = gammaln(np.arange(2 * self.codes.shape[1] + self.sizes.max() + 1) * _PRIOR_COUNT)
        return found


def table_scores(counts: Array, lines: Rows, score: Score, rows: float, prior: float = _PRIOR_COUNT) -> Floats:
    """Of tables that lie one under another, each with so many `lines`. `counts` is by [parents' labels, own label].

    Terms are added one by one in the order of the cells. Equally good parents then fall as they do in WEKA.
    """
    from scipy.special import gammaln, xlogy

    size, owners = counts.shape[1], np.repeat(np.arange(len(lines)), lines)
    if score in ("bayes", "bdeu"):
        priors = np.full(len(lines), prior) if score == "bayes" else 1 / (size * lines)
        terms, smoothed = np.empty((len(counts), size + 3)), counts + priors[owners, np.newaxis]
        terms[:, :size], terms[:, size] = gammaln(smoothed), -gammaln(smoothed.cumsum(axis=1)[:, -1])
        terms[:, -2], terms[:, -1] = (-size * gammaln(priors))[owners], gammaln(size * priors)[owners]
        cost = 0.0
    else:
        terms = xlogy(counts, counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny))
        cost = {"entropy": 0.0, "aic": 1.0, "mdl": 0.5 * math.log(rows)}[score]
    totals: Floats = np.bincount(owners.repeat(terms.shape[1]), terms.ravel(), len(lines)) - cost * lines * (size - 1)
    return totals


@kernel
def _count(codes: Codes, sizes: Rows, given: Codes, node: int, candidates: Rows, starts: Rows, counts: Codes) -> None:
    own = codes[node]
    for place in range(len(candidates)):
        added, size, table = codes[candidates[place]], sizes[candidates[place]], counts[starts[place] :]
        for row in range(len(given)):
            table[np.uint32(given[row] * size + added[row]), np.uint32(own[row])] += 1


@kernel
def _bayes_scores(counts: Codes, starts: Rows, log_gammas: Floats, scores: Floats) -> None:
    """What `table_scores` gives for whole counts and a prior count of a half, from a table by halves."""
    size = counts.shape[1]
    for place in range(len(scores)):
        score = 0.0
        for line in range(starts[place], starts[place + 1]):
            total = 0
            for count in counts[line]:
                score += log_gammas[np.uint32(2 * count + 1)]
                total += count
            score = score - log_gammas[2 * total + size] - size * log_gammas[1] + log_gammas[size]
        scores[place] = score
