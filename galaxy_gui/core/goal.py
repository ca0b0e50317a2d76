"""What the user wants of a run."""

from dataclasses import dataclass
from typing import TypeAlias

from galaxy_gui.core.stored import stored

# A row for each actual class and a column for each answer.
Losses: TypeAlias = tuple[tuple[float, ...], ...]


@stored("goal")
@dataclass(frozen=True)
class Goal:
    """The measure that a run goes by, the class that matters and the cost matrix. Each may be left empty.

    It travels with the rows, so that a search at any depth inside a learner goes by it too.
    """

    measure: str = ""
    label: str = ""
    losses: Losses = ()


NO_GOAL = Goal()
