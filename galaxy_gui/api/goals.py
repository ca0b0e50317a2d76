"""Settles what a run goes by: its measure, the class that matters, its costs and its order in time."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.goal import Goal, Losses, checked_label
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.core.wording import listed
from galaxy_gui.evaluation.costs import loss_matrices
from galaxy_gui.evaluation.measures import MEASURES, measure_named, no_costs
from galaxy_gui.evaluation.splits import ROW_ORDER
from galaxy_gui.formats.cost_matrix import read_cost_matrix

# A table, its text as in 0,1;5,0, or the path of a .cost file.
Costs: TypeAlias = Sequence[Sequence[float]] | Floats | str | os.PathLike[str] | None
_TYPED_MATRIX = re.compile(r"[-+\d\s.,;eE\[\]]+")


def checked_goal(target: Attribute, learner: Learner, measure: str | None, label: object, costs: Costs) -> Goal:
    measure = "log-loss" if measure == "log_loss" else "" if measure in (None, "auto") else str(measure)
    if measure:
        measure_named(measure).check(target)
    goal = Goal(measure, checked_label(target, label), checked_losses(target, costs))
    if measure and MEASURES[measure].needs_losses and not (goal.losses or loss_matrices([learner])):
        raise no_costs()
    return goal


def checked_losses(target: Attribute, costs: Any) -> Losses:
    if costs is None or (isinstance(costs, str | tuple | list) and not costs):
        return ()
    if not target.is_categorical:
        raise DataError(tr("A cost matrix is for categories, and the class, “{name}”, is numeric.", name=target.name))
    count = len(target.labels)
    if isinstance(costs, str) and _TYPED_MATRIX.fullmatch(costs):
        costs = [line.replace(",", " ").split() for line in costs.strip("[]; ").split(";")]
    elif isinstance(costs, str | os.PathLike):
        costs = read_cost_matrix(costs, count)
    try:
        matrix = np.array(costs, float)
    except (TypeError, ValueError, OverflowError):
        matrix = np.empty(0)
    if matrix.shape != (count, count) or not np.isfinite(matrix).all():
        message = tr(
            "The cost matrix needs {count} rows of {count} numbers, as in 0,1;5,0: a row for each actual class and a "
            "column for each answer, in the order {labels}.",
            count=count,
            labels=listed(target.labels),
        )
        raise SpecError(message)
    return tuple(map(tuple, matrix.tolist()))


def can_order(attribute: Attribute) -> bool:
    return attribute.kind in (Kind.DATE, Kind.NUMERIC, Kind.ORDINAL)


def with_goal(preparation: Preparation, source: Dataset, goal: Goal, order: str) -> Preparation:
    """Puts the goal, and the times from the column `order`, on the rows. `source` is the data before the steps."""
    if not order and source.times is None and goal == source.goal:
        return preparation
    holder, times = _times(preparation, source, order) if order else (source, None)

    def marked(data: Dataset) -> Dataset:
        if times is None:
            return data.replace(goal=goal, times=None)
        places = holder.positions_of(data.row_ids)
        return data.replace(goal=goal, times=np.where(places < 0, np.nan, times[places]))

    all_rows = None if preparation.all_rows is None else marked(preparation.all_rows)
    return replace(preparation, data=marked(preparation.data), shown=marked(preparation.shown), all_rows=all_rows)


def _times(preparation: Preparation, source: Dataset, name: str) -> tuple[Dataset, Floats]:
    """The rows that have the column, and its values. Steps may have mended, made or removed it."""
    tables = (preparation.data if preparation.all_rows is None else preparation.all_rows, source, preparation.shown)
    holders = [data for data in tables if name in data.schema]
    if not holders and name == ROW_ORDER:
        return source, source.row_ids.astype(float)
    if name == preparation.shown.schema.target.name:
        raise DataError(tr("“{name}” cannot be both the class and the order in time.", name=name))
    for data in holders or [source]:
        if can_order(data.schema[name]):
            return data, np.where(data.missing(name) | np.isinf(data.column(name)), np.nan, data.column(name))
    raise DataError(tr("“{name}” has no order. Choose a date, a number or an ordinal attribute.", name=name))
