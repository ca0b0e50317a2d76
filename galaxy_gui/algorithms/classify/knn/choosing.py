"""Choosing k by leave-one-out on the training rows."""

from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.knn.voting import NeighbourVotes
from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.schema import Attribute
from galaxy_gui.core.views import Axis, Guide, Line, PlotView


def left_out_errors(index: NeighbourIndex, ballot: NeighbourVotes, most: int, is_squared: bool) -> tuple[float, ...]:
    """The mean error of each k from 1 to `most`, all from one search for neighbours."""
    rows, most = ballot.rows, min(most, len(ballot.rows) - 1)
    ballot = replace(ballot, left_out=1)
    memory.require(24 * len(rows) * most)

    def errors_by_k(found: Neighbours) -> Floats:
        errors, actual = np.empty((len(found.queries), most)), rows.target[found.queries]
        for k in range(most, 0, -1):
            jobs.checkpoint()
            found = index.first(found, k)
            answers = ballot.answers(found)
            is_class = answers.ndim == 2
            errors[:, k - 1] = (
                answers.argmax(axis=1) != actual if is_class else abs(answers - actual) ** (1 + is_squared)
            )
        return errors

    return tuple(index.nearest_others(index.space.points(rows), most, errors_by_k).mean(axis=0).tolist())


def choice_plot(errors: tuple[float, ...], k: int, target: Attribute, is_squared: bool) -> PlotView:
    of_numbers = tr("Mean squared error") if is_squared else tr("Mean absolute error")
    line = Line(
        x=np.arange(1.0, len(errors) + 1), y=np.array(errors), colour=0, markers=len(errors) <= showing.MOST_BARS
    )
    return PlotView(
        key="choice",
        title=tr("Choosing k"),
        caption=tr("Each training row is answered by the others. The smallest k with the least error is kept."),
        x=Axis(tr("Neighbours")),
        y=Axis(tr("Error rate") if target.is_categorical else of_numbers),
        layers=(line, Guide(x=k, name=f"k = {k}")),
    )
