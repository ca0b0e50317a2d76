"""The samples of rows that bagging and forests draw, and how to show them."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.learner import Model, labelled
from galaxy_gui.core.options import Option
from galaxy_gui.core.sampling.java_random import JavaRandom, drawn_by_each, states_of
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Column, TableView, Working, WorkingStep
from galaxy_gui.core.wording import sentences

_MOST_SHOWN = 10

BagSize = Annotated[
    float,
    Option(
        mark("Bag size (%)"),
        mark("The rows in a bag, as a percentage of the training rows. A row may be drawn many times."),
        above=0,
        maximum=1000,
        advanced=True,
    ),
]
OutOfBag = Annotated[
    bool,
    Option(mark("Out-of-bag error"), mark("Also test each row on the members that did not see it."), advanced=True),
]


@stored("bags")
@dataclass(frozen=True)
class Bags:
    """Samples drawn with replacement, each of `percent` of the rows. A model keeps this, and draws them again."""

    seed: int
    percent: float

    def __post_init__(self) -> None:
        if not 0 < self.percent <= 1000:
            raise ValueError("bags of no size")

    def size(self, rows: int) -> int:
        return max(1, int(rows * (self.percent / 100)))

    def rows(self, number: int, data: Dataset) -> Rows:
        """The positions in one bag, in the order drawn."""
        return JavaRandom(self.seed + number).drawn(data.weights, self.size(len(data)))

    def copies(self, numbers: range, data: Dataset) -> Floats:
        """How often each row is in each of these bags."""
        states, cells = states_of(self.seed + number for number in numbers), len(numbers) * len(data)
        drawn = drawn_by_each(states, data.weights, self.size(len(data)))
        drawn += np.arange(0, cells, len(data))[:, np.newaxis]
        return np.bincount(drawn.ravel(), minlength=cells).reshape(len(numbers), -1).astype(np.float64)

    def weighted(self, number: int, data: Dataset) -> Dataset:
        """One bag, in which a row drawn three times is one row of weight 3."""
        copies = self.copies(range(number, number + 1), data)[0]
        return data.take(np.flatnonzero(copies)).replace(weights=copies[copies > 0])

    def working(self, data: Dataset, count: int) -> Working:
        """The first few of `count` bags."""
        data = labelled(data)
        copies = self.copies(range(min(count, _MOST_SHOWN)), data).astype(np.int64)
        size, rows, inside = self.size(len(data)), len(data), np.count_nonzero(copies, axis=1)
        numbers = np.arange(1, len(copies) + 1)
        cut = showing.shown_part(len(copies), count, tr("The first {shown} of {total} bags are shown."))
        bags = (Column(tr("Bag {number}", number=number), each) for number, each in zip(numbers, copies, strict=True))
        drawn = WorkingStep(
            tr("Draw the bags"),
            sentences(
                tr("Each bag is {size} draws from the {rows} training rows, with replacement.", size=size, rows=rows),
                tr("One model learns from each bag."),
            ),
            views=(
                TableView(
                    key="bags",
                    title=tr("How often each row was drawn"),
                    caption=cut,
                    columns=(Column(tr("Row"), data.row_ids + 1), *bags),
                ),
            ),
        )
        columns = (
            Column(tr("Bag"), numbers),
            Column(tr("Different rows"), inside),
            Column(tr("Out of the bag"), rows - inside),
            Column(tr("Share left out"), 1 - inside / rows, ".1%"),
        )
        chance = f"P({tr('left out')}) = (1 − 1/{rows})^{size} = {short_number((1 - 1 / rows) ** size)}"
        left_out = WorkingStep(
            tr("Rows left out"),
            tr("The out-of-bag error tests each row on the models whose bags missed it."),
            () if data.is_weighted else (chance,),
            (TableView(key="bag-sizes", title=tr("Rows in and out of each bag"), caption=cut, columns=columns),),
        )
        return Working(key="bags", title=tr("The bags"), steps=(drawn, left_out))


def noting_unlabelled(model: Model, data: Dataset) -> Model:
    """The model, with a note if some rows had no class."""
    if not data.missing(data.schema.target.name).any():
        return model
    note = Note(tr("WEKA also draws the rows without a class into its bags, so its figures differ."))
    return replace(model, notes=(*model.notes, note))


def out_of_bag_text(error: float | None) -> str:
    return "" if error is None else tr("Out-of-bag error: {error}.", error=short_number(error))
