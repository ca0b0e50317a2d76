"""Texts, pictures and workings of a sum over attributes or over stored rows."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.algorithms.classify import showing
from galaxy_gui.algorithms.classify.kernel_machines.model import KernelModel
from galaxy_gui.core.data.arrays import Floats, Rows
from galaxy_gui.core.data.cells import short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.sampling.subsets import some_rows
from galaxy_gui.core.views import Axis, Column, Line, PlotView, Points, TableView, Working, WorkingStep
from galaxy_gui.core.wording import aligned, sentences

MOST_POINTS = 2000
# As many as have room for their names in a small window.
_MOST_BARS = 15


def scaling_text(model: KernelModel) -> str:
    is_scaled = model.encoding.centres.any() or (model.encoding.scales != 1).any()
    return tr("The inputs are scaled, and the weights are for their scaled values.") if is_scaled else ""


def sum_text(names: Sequence[str], weights: Floats, intercept: float) -> str:
    """A line for each term that is not 0, and one for the intercept."""
    terms = [[f"{weight:+.4f}", f"× {name}"] for name, weight in zip(names, weights.tolist(), strict=True) if weight]
    return aligned([*terms, [f"{intercept:+.4f}", ""]], flush_left=(1,))


def weight_bars(model: KernelModel, key: str, title: str, weights: Floats, caption: str = "") -> PlotView:
    names = model.encoding.names(model.schema)
    top = np.argsort(-np.abs(weights), kind="stable")[:_MOST_BARS]
    part = showing.shown_part(len(top), len(names), tr("The top {shown} of {total} are shown."))
    caption = sentences(caption, scaling_text(model), part)
    return showing.ranked_bars(key, title, tr("Weight"), [names[at] for at in top], weights[top], caption)


def fit_chart(model: KernelModel, data: Dataset) -> PlotView:
    """The answers for the training rows, against their numeric class."""
    rows = data.take(some_rows(len(data), MOST_POINTS))
    ends = np.array([np.nanmin(data.target), np.nanmax(data.target)])
    return PlotView(
        key="fit",
        title=tr("Fit to the training rows"),
        caption=showing.shown_part(len(rows), len(data), tr("{shown} of the {total} rows are drawn.")),
        x=Axis(tr("Actual")),
        y=Axis(tr("Predicted")),
        layers=(Line(x=ends, y=ends, dashed=True), Points(x=rows.target, y=model.scores(rows), row_ids=rows.row_ids)),
    )


def attribute_sum(model: KernelModel, heading: str, cells: Floats, weights: Floats, intercept: float) -> WorkingStep:
    """One row's sum, by a linear machine's weights."""
    text = tr("Each input, as the machine sees it, is multiplied by its weight. The intercept is added last.")
    names = Column(tr("Attribute"), model.encoding.names(model.schema))
    return _sum_step(heading, text, (), [names], Column(tr("Weight"), weights), Column(tr("Value"), cells), intercept)


def vector_sum(model: KernelModel, heading: str, values: Floats, coefficients: Floats, intercept: float) -> WorkingStep:
    """One row's sum, from its kernel `values` with the model's vectors."""
    text = tr(
        "The kernel between this row and each stored row is multiplied by that row's coefficient. "
        "The intercept is added last."
    )
    factors = Column(tr("Coefficient"), coefficients), Column(tr("Kernel"), values)
    return _sum_step(heading, text, (model.function.text(),), [], *factors, intercept, model.row_ids)


def _sum_step(
    heading: str,
    text: str,
    formulas: tuple[str, ...],
    names: list[Column],
    left: Column,
    right: Column,
    intercept: float,
    row_ids: Rows | None = None,
) -> WorkingStep:
    products = np.multiply(left.values, right.values)
    order = np.argsort(-np.abs(products), kind="stable")[: np.count_nonzero(products)]
    shown = order[: showing.MOST_LINES]
    terms = [
        f"{showing.operand(left.values[at])} × {showing.operand(right.values[at])}"
        for at in order[: showing.MOST_TERMS + 1]
    ]
    total = f"{showing.chain([*terms, showing.operand(intercept)])} = {short_number(products.sum() + intercept)}"
    columns = [*names, left, right, Column(tr("Product"), products)]
    table = TableView(
        key="terms",
        title=tr("Terms, the largest first"),
        caption=showing.shown_part(len(shown), len(order), tr("The top {shown} of {total} are shown.")),
        columns=[Column(column.heading, [column.values[at] for at in shown]) for column in columns],
        row_ids=None if row_ids is None else row_ids[shown],
    )
    return WorkingStep(heading, text, (*formulas, total), (table,) if len(shown) else ())


def unscaled_answer(model: KernelModel, mean: float, scale: float, total: float, answer: float) -> WorkingStep:
    formula = f"{short_number(mean)} + {short_number(scale)} × {showing.operand(total)} = {short_number(answer)}"
    return showing.answer_step(model.schema.target, answer, tr("The sum is put back on the class's scale."), (formula,))


def row_working(steps: Sequence[WorkingStep], scores: Floats) -> Working:
    return Working(
        key="row", title=tr("How the model answers"), steps=tuple(steps), answer=tuple(scores.ravel().tolist())
    )


def unscaling_text(model: KernelModel, centre: float, scale: float) -> str:
    return f"{model.schema.target.name} = {short_number(centre)} + {short_number(scale)} × {tr('sum')}"
