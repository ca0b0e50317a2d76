"""The rows behind a card that gathers the lighter branches of a wide split."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from galaxy_gui.charts.primitives import sorted_unique
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.views import Selection


class OtherBranchesSelection(Selection):
    """Its rows take many passes over the data, so they are found when first asked for, which a worker does."""

    def __init__(self, title: str, select: Callable[[int], Selection], parent: int, shown: Sequence[int]) -> None:
        object.__setattr__(self, "title", title)
        self._select, self._parent, self._shown = select, parent, shown

    @cached_property
    def row_ids(self) -> Rows:
        """All but the rows of just one of the few branches `shown`. A row with no value goes down every branch."""
        whole = sorted_unique(self._select(self._parent).row_ids)
        branches = np.zeros(len(whole), np.int64)
        for node in self._shown:
            branches[np.searchsorted(whole, self._select(node).row_ids)] += 1
        others: Rows = whole[branches != 1]
        return others
