"""How K* answers for one row: each attribute's scale, the likeliest rows, and the vote."""

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.instances import neighbour_table
from galaxy_gui.algorithms.classify.kstar.kernels import SCALE
from galaxy_gui.algorithms.classify.kstar.transforms import Transforms
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Column, Working, WorkingStep
from galaxy_gui.core.wording import sentences

_MOST_SHOWN = 10


def row_working(transforms: Transforms, rows: Dataset, row: Dataset, answer: Floats) -> Working:
    shares = transforms.each_block(row, lambda _, logs: transforms.shares(logs))[0]
    steps = (_scale_step(transforms, row), _share_step(rows, shares), _vote_step(rows, shares, answer))
    return Working(key="row", title=tr("How K* answers"), steps=steps, answer=tuple(answer))


def _scale_step(transforms: Transforms, row: Dataset) -> WorkingStep:
    space, asked = transforms.space, transforms.asked(row)
    known = np.flatnonzero(~np.isnan(asked[0]))

    def line(column: int, scale: float) -> str:
        name, labels = space.names[column], transforms.label_counts[column]
        start = f"{name} = {showing.row_value_text(row, row.schema.names.index(name))}:  "
        if labels:
            change = (1 - scale) / labels
            return start + tr(
                "{same} to stay, {other} to become each other label",
                same=short_number(scale + change),
                other=short_number(change),
            )
        return start + f"p = {short_number(scale)} × exp(−{short_number(2 * scale)} × d)"

    text = sentences(
        tr("Each attribute gets a rate of change at which the blend's share of the training rows counts."),
        tr("d is the difference of two numbers.") if not space.is_label.all() else "",
        tr("The difference of two numbers is divided by the attribute's range.")
        if space.scaled and not space.is_label.all()
        else "",
        tr("The row's missing values are left out.") if len(known) < len(space.names) else "",
    )
    lines = map(line, known.tolist(), transforms.scales(asked)[SCALE, 0, known])
    return WorkingStep(tr("The probability of each change"), text, showing.bounded(lines, len(known)))


def _share_step(rows: Dataset, shares: Floats) -> WorkingStep:
    order = np.argsort(-shares, kind="stable")[:_MOST_SHOWN]
    table = neighbour_table(rows.take(order), Column(tr("Vote"), shares[order]))
    text = sentences(
        tr("A row's vote is the product of its attributes' probabilities, as a share of the sum for all rows."),
        showing.shown_part(len(order), len(rows), tr("The top {shown} of {total} are shown.")),
    )
    return WorkingStep(tr("The neighbours"), text, views=(table,))


def _vote_step(rows: Dataset, shares: Floats, answer: Floats) -> WorkingStep:
    target = rows.schema.target
    if not shares.any():
        text = tr("No training row has a probability above 0, so this is only WEKA's stand-in for an answer.")
    elif target.is_categorical:
        text = tr("Each class gets the votes of its rows.")
    else:
        text = tr("The answer is the mean of the rows' values, weighted by their votes.")
    if not target.is_categorical:
        return showing.answer_step(target, answer[0], text)
    lines = (f"P({label}) = {short_number(share)}" for label, share in zip(target.labels, answer, strict=True))
    return showing.answer_step(target, float(answer.argmax()), text, showing.bounded(lines, len(answer)))
