"""Clusters against a class that took no part in finding them."""

from dataclasses import dataclass

import numpy as np

from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Codes, Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.stored import stored


@stored("agreement")
@dataclass(frozen=True, kw_only=True, eq=False)
class Agreement:
    """`counts` is indexed [class, cluster], with noise in one more column. `classes` has each cluster's, or -1.

    As in WEKA, no two clusters get the same class, and the pairing is the one with the fewest rows wrong.
    """

    counts: Floats
    classes: Rows

    @property
    def right(self) -> float:
        paired = np.flatnonzero(self.classes >= 0)
        return float(self.counts[self.classes[paired], paired].sum())

    @property
    def total(self) -> float:
        return float(self.counts.sum())


def agreement(data: Dataset, labels: Codes, count: int) -> Agreement | None:
    """None if no row has a class."""
    known, shape = data.target >= 0, (len(data.schema.target.labels), count + 1)
    cells = data.target[known].astype(np.int64) * shape[1] + labels[known] % shape[1]
    counts = np.bincount(cells, data.weights[known], shape[0] * shape[1]).reshape(shape).astype(float)
    return Agreement(counts=counts, classes=_paired(counts[:, :count])) if counts.any() else None


def _paired(counts: Floats) -> Rows:
    """The Hungarian method. Importing scipy's would take longer than a whole run on a classic data set."""
    by_class = len(counts) <= counts.shape[1]
    costs = -counts if by_class else -counts.T
    # The extra last column is where each search starts.
    owners, prices = np.full(costs.shape[1] + 1, -1), np.zeros(costs.shape[1] + 1)
    bids = np.zeros(len(costs))
    for row in range(len(costs)):
        jobs.checkpoint()
        _seat(row, costs, owners, bids, prices)
    taken, classes = np.flatnonzero(owners[:-1] >= 0), np.full(counts.shape[1], -1)
    classes[taken if by_class else owners[taken]] = owners[taken] if by_class else taken
    return np.where(counts[classes, np.arange(len(classes))] > 0, classes, -1)


def _seat(row: int, costs: Floats, owners: Rows, bids: Floats, prices: Floats) -> None:
    """Give the row a column, moving others along the cheapest path that ends at a free one."""
    column = start = len(owners) - 1
    owners[start] = row
    slack, came_from, reached = np.full(len(owners), np.inf), np.zeros(len(owners), int), np.zeros(len(owners), bool)
    while owners[column] >= 0:
        reached[column], slack[column] = True, np.inf
        offers = np.append(costs[owners[column]], np.inf) - bids[owners[column]] - prices
        better = (offers < slack) & ~reached
        slack[better], came_from[better] = offers[better], column
        step = slack.min()
        # Among equally cheap columns a free one ends the search at once.
        column = int(((slack == step) * (1 + (owners < 0))).argmax())
        bids[owners[reached]] += step
        prices[reached] -= step
        slack -= step
    while column != start:
        owners[column], column = owners[came_from[column]], came_from[column]
