"""What a split would gain on the rows at one node."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from galaxy_gui.algorithms.classify.trees.by_hand.splits import Split
from galaxy_gui.algorithms.classify.trees.induction import Induction, TreeSettings
from galaxy_gui.algorithms.classify.trees.kernels.layout import NONE
from galaxy_gui.algorithms.classify.trees.split_working import Candidate, SplitWorking, entropy
from galaxy_gui.algorithms.classify.trees.wording import Wording
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, TableView, WorkingStep

# The textbook's gains, with none of C4.5's corrections, so that any threshold can be set beside the best.
_PLAIN = TreeSettings(min_leaf=1)


@dataclass(frozen=True, eq=False)
class Trial:
    """A split's figures. `counts` is indexed [branch, class], and leaves out the rows that miss the value."""

    counts: Floats
    gain: float
    information: float

    @property
    def ratio(self) -> float:
        return self.gain / self.information if self.information else math.nan


class NodeRows:
    """The rows at these `positions` of the training data, each with the part of it that reaches the node."""

    def __init__(self, data: Dataset, wording: Wording, positions: Rows, parts: Floats) -> None:
        self._whole, self._wording, self._positions = data, wording, positions
        self.rows, self._weights = data.take(positions), parts * data.weights[positions]

    @cached_property
    def _working(self) -> SplitWorking:
        return SplitWorking(Induction(_PLAIN, self._whole), self._wording, self._positions, self._weights)

    @cached_property
    def _best(self) -> list[Candidate]:
        return [test for test in self._working.tests if test.valid] if len(self.rows) else []

    def candidates(self) -> list[Split]:
        """Each attribute's best split, the highest gain first."""
        return [Split((self.rows.schema[test.attribute].name,), float(test.threshold)) for test in self._best]

    def candidates_view(self) -> TableView:
        columns = (
            Column(tr("Test"), [self._working.name(test) for test in self._best], is_text=True),
            Column(tr("Gain"), [test.gain for test in self._best], ".4f"),
            Column(tr("Gain ratio"), [test.ratio for test in self._best], ".4f"),
        )
        return TableView(key="candidates", title=tr("All candidates"), columns=columns)

    def trial(self, split: Split) -> Trial:
        schema = self.rows.schema
        split.check(schema)
        shape = len(split.branch_names(schema)) + 1, len(schema.target.labels)
        cells = (split.branches(self.rows) + 1).astype(np.int64) * shape[1] + self.rows.target
        table = np.bincount(cells, self._weights, math.prod(shape)).astype(np.float64).reshape(shape)
        counts = table[1:]
        after = sum(row.sum() * entropy(row) for row in counts[counts.any(axis=1)])
        gain = (counts.sum() * entropy(counts.sum(axis=0)) - after) / table.sum() if counts.any() else 0.0
        return Trial(counts, max(float(gain), 0.0), entropy(table.sum(axis=1)))

    def steps(self, place: str, chosen: tuple[Split, int] | None) -> tuple[WorkingStep, ...]:
        """`chosen` is the node's split, with the attribute that the tree tests for it."""
        steps = [self._working.steps(place, 0)[0]]
        if chosen is not None:
            split, attribute = chosen
            trial = self.trial(split)
            test = Candidate(
                column=NONE,
                attribute=attribute,
                threshold=split.threshold,
                valid=True,
                cuts=0,
                least=0,
                plain_gain=trial.gain,
                gain=trial.gain,
                split=trial.information,
                label=split.label_code(self.rows.schema),
            )
            heading = tr("The split made: {test}", test=self._working.name(test))
            steps.append(replace(self._working.test_step(test), heading=heading))
        if self._best:
            steps.append(WorkingStep(tr("The best split on each attribute"), views=(self.candidates_view(),)))
        return tuple(steps)
