"""The loss matrices by which several learners are priced alike."""

from collections.abc import Iterable

import numpy as np

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import Picks
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.wording import listed


def sets_costs(losses: Losses) -> bool:
    """Whether the matrix says more than that each mistake costs 1, which accuracy already measures."""
    return bool(losses) and not np.array_equal(losses, 1 - np.eye(len(losses)))


def check_square(losses: Losses) -> None:
    if any(len(row) != len(losses) for row in losses):
        raise SpecError(tr("losses must have as many cells in each row as it has rows, as in 0,1;5,0."))


def check_losses(losses: Losses, target: Attribute) -> None:
    """A learner's own matrix, if it has one, must have a row and a column for each class."""
    check_square(losses)
    if losses and len(losses) != len(target.labels):
        message = tr(
            "The loss matrix is {size} by {size}, and the class has {count} labels: {labels}.",
            size=len(losses),
            count=len(target.labels),
            labels=listed(target.labels),
        )
        raise DataError(message)


def losses_text(losses: Losses) -> str:
    """The matrix as a spec writes it, such as 0,1;5,0."""
    return ";".join(",".join(map(exact_number, row)) for row in losses)


def loss_matrices(learners: Iterable[Algorithm]) -> list[Losses]:
    """The different matrices that set costs in these learners or those inside them, in order."""
    found = (
        getattr(algorithm, field.name)
        for learner in learners
        for _, algorithm in learner.walk()
        for field in algorithm.options()
        if field.option.picks is Picks.CLASS_PAIRS
    )
    return list(dict.fromkeys(filter(sets_costs, found)))
