"""Hall's correlation-based merit: a good subset goes closely with the class, and little with itself."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.statistics.cuts import interval_codes
from galaxy_gui.algorithms.statistics.dependence import uncertainties_by_line
from galaxy_gui.algorithms.statistics.entropy_cuts import entropy_cuts
from galaxy_gui.algorithms.statistics.moments import column_moments
from galaxy_gui.algorithms.statistics.ranking import correlations
from galaxy_gui.algorithms.subset_search import Subset
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows, frozen
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import column_blocks, parallel_map

MAX_LABEL_PAIRS = 10_000_000
_NOTHING = 1e-6


def check_size(data: Dataset) -> None:
    schema = data.schema
    largest = sorted((schema[index] for index in schema.categorical_inputs), key=lambda each: len(each.labels))[-2:]
    if len(largest) == 2 and len(largest[0].labels) * len(largest[1].labels) > MAX_LABEL_PAIRS:
        message = tr(
            "“{one}” and “{other}” have more than {limit} pairs of labels, too many for CFS. Remove one of them.",
            one=largest[0].name,
            other=largest[1].name,
            limit=MAX_LABEL_PAIRS,
        )
        raise LimitError(message)


class Extra(NamedTuple):
    """An input that goes more closely with the class than with any chosen before it."""

    place: int
    relevance: float
    redundancy: float


class CorrelationMerit:
    """Called with a subset of places in `schema.inputs`. `relevance` is each input's correlation with the class.

    With a class of categories, correlation is symmetrical uncertainty, after numbers are cut by Fayyad and Irani's
    method. An input's correlations with the others are worked out when a search first needs them.
    """

    def __init__(self, data: Dataset, by_spread: bool = False) -> None:
        self._data, self._inputs = data, np.array(data.schema.inputs, np.int64)
        self._lines: dict[int, Floats] = {}
        self._previous: Subset = frozenset()
        self._spreads = np.ones(len(self._inputs))
        if data.schema.has_classes:
            self._codes = _coded_inputs(data)
            self.relevance = self._uncertainties(data.target, len(self._inputs))
        else:
            self.relevance = correlations(data, data.schema.index(data.schema.target.name))[self._inputs]
            if by_spread:
                self._spreads = np.array([_spread(data, index) for index in data.schema.inputs])

    def __call__(self, subset: Subset) -> float:
        if not subset:
            return 0.0
        # The newcomer's own line is never needed, since each of its pairs is in another's.
        members = np.array(sorted(subset, key=lambda place: (place not in self._lines, place not in self._previous)))
        spreads = self._spreads[members]
        pairs = sum(
            spreads[at - 1] * (self.line(place)[members[at:]] @ spreads[at:])
            for at, place in enumerate(members[:-1].tolist(), 1)
        )
        self._previous = subset
        return float(self.relevance[members] @ spreads / np.sqrt(spreads @ spreads + 2 * pairs))

    def line(self, place: int) -> Floats:
        """One input's correlation with each input."""
        if place not in self._lines:
            with jobs.reporting_to(lambda fraction: None):
                found = (
                    self._uncertainties(self._codes[place], place)
                    if self._data.schema.has_classes
                    else self._pearson(place)
                )
            # Inputs that share nothing at all are as a rule constant, and counting them as twins keeps them out.
            self._lines[place] = np.where(found < _NOTHING, 1.0, found)
        return self._lines[place]

    def extras(self, subset: Subset) -> Iterator[Extra]:
        """The locally predictive inputs, which the merit of a whole subset overlooks. The most relevant come first."""
        closest = np.max([np.zeros(len(self.relevance)), *map(self.line, subset)], axis=0)
        for place in np.argsort(-self.relevance, kind="stable").tolist():
            if place not in subset and closest[place] <= self.relevance[place]:
                yield Extra(place, float(self.relevance[place]), float(closest[place]))
                closest = np.maximum(closest, self.line(place))

    def _uncertainties(self, codes: Array, own: int) -> Floats:
        """With each input but the one at `own`."""
        found, other, weights = np.ones(len(self._codes)), frozen(codes, np.int32), self._data.weights

        def score(lines: range) -> None:
            some = slice(lines.start, lines.stop)
            uncertainties_by_line(self._codes[some], other, weights, found[some])

        parallel_map(
            score, column_blocks(range(own), len(other)) + column_blocks(range(own + 1, len(found)), len(other))
        )
        return found

    def _pearson(self, place: int) -> Floats:
        return correlations(self._data, int(self._inputs[place]))[self._inputs]


def _spread(data: Dataset, index: int) -> float:
    """The standard deviation, or 1 if there is none. Labels count as 0/1 columns, weighted by their shares."""
    if data.schema[index].is_coded:
        sizes, total = data.label_weights(index), data.weights.sum()
        shares = sizes / total
        variance = shares @ (shares * (1 - shares))
    else:
        values = data.column(index) - column_moments(data, np.array([index])).mean[0]
        variance = np.average(np.where(np.isfinite(values), values, 0) ** 2, weights=data.weights)
    return float(np.sqrt(variance)) if 0 < variance < np.inf else 1.0


def _coded_inputs(data: Dataset) -> Codes:
    schema, numbers = data.schema, data.schema.numeric_inputs
    memory.require(4 * len(data) * len(schema.inputs))
    codes, places = np.empty((len(schema.inputs), len(data)), np.int32), np.searchsorted(schema.inputs, numbers)
    cuts = entropy_cuts(data, numbers, by_distinct_values=True).table

    def cut(lines: Rows) -> None:
        codes[places[lines]] = interval_codes(data.block(numbers[lines]), cuts[lines])

    parallel_map(cut, column_blocks(np.arange(len(numbers)), len(data)))
    for index in schema.categorical_inputs.tolist():
        codes[np.searchsorted(schema.inputs, index)] = data.column(index)
    return frozen(codes, np.int32)
