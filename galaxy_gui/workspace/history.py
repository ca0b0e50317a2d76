"""Undo and redo over all of the user's work."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.workspace.state import DataState
from galaxy_gui.workspace.work import Work

_MOST_VERSIONS = 200
# In data sets that only undo keeps alive: a gigabyte, if they share no columns.
_MOST_CELLS = 2**27


class History:
    """The versions that the work has been through, and which of them is the present one."""

    def __init__(self) -> None:
        self.start(Work())

    @property
    def work(self) -> Work:
        return self._versions[self._position]

    @property
    def state(self) -> DataState | None:
        return self.work.state

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self._position < len(self._versions) - 1

    def start(self, work: Work) -> None:
        """Forget all that came before."""
        self._versions = [work]
        self._position = self._opened_at = 0

    def edit(self, **parts: Any) -> None:
        """Replace these fields of the work, as one thing to undo."""
        self._push(replace(self.work, **parts), first=0)

    def revise(self, **parts: Any) -> None:
        """As `edit`, but as a part of the last thing done."""
        self._versions[self._position :] = [replace(self.work, **parts)]

    def push_opened(self, work: Work) -> None:
        """Undo reaches back through the data that was open. Older data is let go, since it can be large."""
        if self.state is None:
            self.start(work)
        else:
            self._push(work, first=min(self._opened_at, self._position))
            self._opened_at = self._position

    def amend(self, change: Callable[[Work], Work]) -> None:
        """Change every version. So a run that has arrived is not lost by undoing the step before it."""
        self._versions = [change(work) for work in self._versions]

    def undo(self) -> None:
        self._position -= self.can_undo

    def redo(self) -> None:
        self._position += self.can_redo

    def _push(self, work: Work, first: int) -> None:
        self._versions = _affordable([*self._versions[first : self._position + 1], work][-_MOST_VERSIONS:])
        let_go = self._position + 2 - len(self._versions)
        self._opened_at = max(0, min(self._opened_at, self._position) - let_go)
        self._position = len(self._versions) - 1


def _affordable(versions: list[Work]) -> list[Work]:
    """The newest versions, and always one to go back to. Data that a later one is built on costs nothing more."""
    held, cells = _tables(versions[-1]), 0
    for position in reversed(range(len(versions) - 1)):
        own = _tables(versions[position]) - held
        held |= own
        cells += sum(len(data) * len(data.schema) for data in own)
        if cells > _MOST_CELLS and position < len(versions) - 2:
            return versions[position + 1 :]
    return versions


def _tables(work: Work) -> set[Dataset]:
    return {data for state in work.states for data in state.tables}
