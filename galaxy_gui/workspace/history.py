"""Undo and redo over states of the data."""

from galaxy_gui.workspace.state import DataState

_MOST_STATES = 200
# In data sets that only undo keeps alive: a gigabyte, if they share no columns.
_MOST_CELLS = 2**27


class History:
    def __init__(self) -> None:
        self._states: list[DataState] = []
        self._position = -1

    @property
    def state(self) -> DataState | None:
        return self._states[self._position] if self._states else None

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self._position < len(self._states) - 1

    def push(self, state: DataState) -> None:
        self._states = _affordable([*self._states[: self._position + 1], state][-_MOST_STATES:])
        self._position = len(self._states) - 1

    def push_opened(self, state: DataState) -> None:
        """Undo can bring back the data that was open, with its steps. Older data is let go, since it can be large."""
        if self.state is not None:
            self._states, self._position = [self.state], 0
        self.push(state)

    def undo(self) -> None:
        self._position -= self.can_undo

    def redo(self) -> None:
        self._position += self.can_redo


def _affordable(states: list[DataState]) -> list[DataState]:
    """The newest states, and always one to go back to. Data that a later state is built on costs nothing more."""
    held, cells = set(states[-1].tables), 0
    for position in reversed(range(len(states) - 1)):
        own = set(states[position].tables) - held
        held |= own
        cells += sum(len(data) * len(data.schema) for data in own)
        if cells > _MOST_CELLS and position < len(states) - 2:
            return states[position + 1 :]
    return states
