"""What the instance-based learners share: a model that is its training rows, and its picture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from galaxy_gui.algorithms.distances.projection import Projection
from galaxy_gui.algorithms.distances.wording import MOST_TERMS
from galaxy_gui.core import jobs
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_cell_text
from galaxy_gui.core.data.fold_cache import FoldCache
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Model
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.views import Column, Layer, Line, PlotView, Points, Selection, TableView
from galaxy_gui.core.wording import sentences


@dataclass(frozen=True, kw_only=True, eq=False)
class InstanceModel(Model):
    """A model that keeps its training rows, as `kept_rows` gives them."""

    rows: Dataset

    def __post_init__(self) -> None:
        if not (isinstance(self.rows, Dataset) and len(self.rows)):
            raise ValueError("the model needs some rows")
        learned = self.schema.derived(_learned_schema)
        if self.schema.class_index is None or not self.schema.inputs or self.rows.schema != learned:
            raise ValueError("the rows have other columns than the model")
        if self.rows.missing(self.schema.target.name).any():
            raise ValueError("a row has no class")

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.rows.schema.derived(_input_names)


def kept_rows(data: Dataset) -> Dataset:
    """The inputs and class of the rows that have any weight. Folds share the columns of the whole data."""
    jobs.checkpoint()
    fold = FoldCache.of(data)
    whole, rows = fold.whole, fold.rows
    if whole.schema.derived(_learned_schema) != whole.schema:
        whole = fold.get(_learned_rows)
    return whole.take(rows[data.weights > 0] if data.is_weighted else rows)


def _learned_schema(schema: Schema) -> Schema:
    """Identifiers stay out of the model, and so out of its file."""
    return Schema(tuple(attribute for attribute in schema if attribute.is_input or attribute.role is Role.CLASS))


def _learned_rows(data: Dataset) -> Dataset:
    return data.with_columns((each, data.column(each.name)) for each in data.schema.derived(_learned_schema))


def _input_names(schema: Schema) -> tuple[str, ...]:
    return tuple(map(schema.names.__getitem__, schema.inputs))


def row_names(rows: Dataset) -> list[str]:
    return [tr("Row {number}", number=number + 1) for number in rows.row_ids]


def neighbour_table(shown: Dataset, *figures: Column) -> TableView:
    """Some of the kept rows, with their first inputs, their class, and then the `figures` about them."""
    names, inputs = row_names(shown), shown.schema.inputs[:MOST_TERMS]
    attributes = [*(shown.schema[index] for index in inputs), shown.schema.target]
    values = (Column(a.name, [short_cell_text(a, value) for value in shown.column(a.name)]) for a in attributes)
    return TableView(
        key="neighbours",
        title="",
        columns=(Column(tr("Neighbour"), names), *values, *figures),
        select=lambda position: Selection(names[position], shown.row_ids[position : position + 1]),
    )


def neighbourhood_plot(
    rows: Dataset, scaled: bool, nearest_others: Callable[[Rows], Rows], most_links: int = 1000
) -> PlotView:
    """The rows, with a line from each of a sample to the row that `nearest_others` gives for it."""
    projection, target = Projection(rows, rows.schema.derived(_input_names), scaled), rows.schema.target
    across, up = projection.best
    x, y = projection.scatter(rows, across, up)
    starts = some_rows(len(rows), most_links)
    ends = nearest_others(starts)

    def links(chosen: Rows | slice, name: str, dashed: bool = False) -> Line:
        a, b = starts[chosen], ends[chosen]
        return Line(x=_segments(x[a], x[b]), y=_segments(y[a], y[b]), name=name, dashed=dashed)

    layers: tuple[Layer, ...]
    caption = tr("A line joins each row to its nearest neighbour, by all the attributes.")
    if target.is_categorical:
        agree = rows.target[starts] == rows.target[ends]
        layers = (
            links(np.flatnonzero(agree), tr("neighbour of the same class")),
            links(np.flatnonzero(~agree), tr("neighbour of another class"), dashed=True),
            Points(x=x, y=y, groups=rows.target, group_names=target.labels, row_ids=rows.row_ids),
        )
        caption += " " + tr("For {share} of them it has the same class.", share=f"{agree.mean():.1%}")
    else:
        points = Points(x=x, y=y, shades=rows.target, shade_title=target.name, row_ids=rows.row_ids)
        layers = (links(slice(None), tr("nearest neighbour")), points)
    if len(starts) < len(rows):
        caption += " " + tr("Lines are drawn for a sample of {count} rows.", count=len(starts))
    return PlotView(
        key="neighbours",
        title=tr("Neighbours: each training row and the one nearest to it"),
        caption=sentences(caption, projection.caption(across, up)),
        x=projection.axis(across),
        y=projection.axis(up),
        layers=layers,
    )


def _segments(starts: Floats, ends: Floats) -> Floats:
    return np.column_stack([starts, ends, np.full(len(starts), np.nan)]).ravel()
