"""What the user wants of a run."""

from dataclasses import dataclass
from typing import TypeAlias

from galaxy_gui.core.errors import DataError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import listed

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


def checked_label(target: Attribute, label: object) -> str:
    if label is None or label == "":
        return ""
    if not target.is_categorical:
        raise DataError(tr("“{name}” is numeric, so it has no class that matters most.", name=target.name))
    if str(label) not in target.labels:
        message = tr(
            "“{name}” has no class “{label}”. It has: {labels}.",
            name=target.name,
            label=label,
            labels=listed(target.labels),
        )
        raise DataError(message + suggestion(str(label), target.labels))
    return str(label)
