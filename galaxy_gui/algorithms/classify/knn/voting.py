"""From neighbours to an answer."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.distances.neighbours import Neighbours
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset

# Keeps the vote of a row at distance 0 finite. It is WEKA's figure.
NEAREST_COUNTED = 0.001


@dataclass(frozen=True, eq=False)
class NeighbourVotes:
    rows: Dataset
    weighting: str
    average: str
    left_out: int = 0
    as_weka: bool = False

    @property
    def head_start(self) -> float:
        """What each class has before the vote, so that none has a probability of 0."""
        return 1 / (len(self.rows) - self.left_out)

    @property
    def divisor(self) -> float:
        """As in WEKA, a distance is divided by this before it weights a vote, which brings it to about 0 to 1."""
        return len(self.rows.schema.inputs) ** 0.5

    def votes(self, found: Neighbours) -> Floats:
        own = self.rows.weights[found.rows] if self.rows.is_weighted else np.ones(len(found.rows))
        if self.weighting == "equal":
            return own
        distances = found.distances / self.divisor
        votes = own * (1 / (distances + NEAREST_COUNTED) if self.weighting == "inverse" else (1 - distances).clip(0))
        if self.as_weka and self.rows.schema.target.is_categorical:
            return votes
        # Where every neighbour is too far to have a say, they all get one.
        return np.where(np.bincount(found.owners, votes)[found.owners] > 0, votes, own)

    def tallies(self, found: Neighbours) -> Floats:
        """Each class's votes, one row a query."""
        classes = len(self.rows.schema.target.labels)
        cells = found.owners.astype(np.int64) * classes + self.rows.target[found.rows]
        return np.bincount(cells, self.votes(found), len(found.queries) * classes).reshape(-1, classes).astype(float)

    def answers(self, found: Neighbours) -> Floats:
        is_categorical = self.rows.schema.target.is_categorical
        if not is_categorical and self.average == "median":
            found = found.ordered(self.rows.target[found.rows])
        elif not is_categorical or self.weighting != "equal" or self.rows.is_weighted:
            # Sums of fractions depend on their order, and a row must get the same answer in any batch.
            found = found.ordered()
        if is_categorical:
            tallies = self.tallies(found) + self.head_start
            return tallies / tallies.sum(axis=1, keepdims=True)
        values, votes = self.rows.target[found.rows], self.votes(found)
        totals = np.bincount(found.owners, votes)
        if self.average == "mean":
            return np.bincount(found.owners, votes * values) / totals
        return _medians(values, votes / totals[found.owners], len(totals))


def _medians(values: Floats, shares: Floats, count: int) -> Floats:
    """`values` rise within each of `count` runs, whose `shares` add up to 1. An even split gives the midpoint."""
    reached, halves = np.cumsum(shares), np.arange(count) + 0.5
    lower, upper = np.searchsorted(reached, halves - 1e-9), np.searchsorted(reached, halves + 1e-9)
    return values[lower] / 2 + values[upper] / 2
