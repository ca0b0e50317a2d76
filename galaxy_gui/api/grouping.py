"""Settles which rows a run's tests keep together."""

from dataclasses import replace

import numpy as np

from galaxy_gui.algorithms.filters.tables.join import Join
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.groups import group_columns, group_numbers, merged_groups
from galaxy_gui.core.data.keys import key_numbers
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.steps.lineage import sources_of
from galaxy_gui.core.steps.preparation import Preparation, removed_groups
from galaxy_gui.evaluation.splits import GroupChoice


def checked_groups(groups: object) -> GroupChoice:
    if groups is None or groups is False or isinstance(groups, str):
        return groups
    raise SpecError(tr("groups takes a column's name, or False for none, not “{value}”.", value=groups))


def with_groups(preparation: Preparation, source: Dataset, groups: GroupChoice) -> Preparation:
    """`source` has every row of the preparation. Its own copies stay together too, unless `groups` is False."""
    shown, source = preparation.shown, source if preparation.table is None else preparation.table
    names = [] if groups is False else groups_in(shown, source) if groups is None else [groups]
    groupings = [_numbers(name, shown, source) for name in names]
    if source.groups is not None and groups is not False:
        groupings.append(source.groups)
    for key in _keys_of_class(preparation, source) if groups is not False else ():
        keys, count = key_numbers([source.column(name) for name in key])
        if count < np.count_nonzero(keys >= 0):
            names += [name for name in key if name not in names]
            groupings.append(group_numbers(keys))
    numbers = merged_groups(groupings) if groupings else None

    def grouped(data: Dataset) -> Dataset:
        if numbers is None:
            # Steps that were fitted once may have made copies, and those are dealt as WEKA deals them.
            return data if data.groups is None else data.replace(groups=None)
        return data.replace(groups=numbers[source.positions_of(data.row_ids)])

    return replace(
        preparation,
        data=grouped(preparation.data),
        shown=grouped(shown),
        all_rows=None if preparation.all_rows is None else grouped(preparation.all_rows),
        grouped_by=tuple(names),
    )


def _keys_of_class(preparation: Preparation, source: Dataset) -> list[tuple[str, ...]]:
    """The keys by which joins brought the class. Rows with the same one have copies of one answer."""
    schema, opened = preparation.shown.schema, (preparation.reshaping or preparation).source
    if schema.class_index is None or all(name in opened for name in sources_of(schema.target)):
        return []
    joins = (step for step in preparation.steps if isinstance(step, Join))
    return [
        step.on
        for step in joins
        if step.may_add(sources_of(schema.target)) and set(step.on) <= set(source.schema.names)
    ]


def groups_in(shown: Dataset, source: Dataset) -> list[str]:
    """The columns that keep rows together by default. Removing a patient's number does not part the patient's rows."""
    return group_columns(shown) + removed_groups(shown, source)


def _numbers(name: str, shown: Dataset, source: Dataset) -> Rows:
    """For each row of `source`. Steps may have made or changed the column, and dropped some of its rows."""
    if name in source.schema and name not in shown.schema:
        return group_numbers(source.column(name))
    places = shown.positions_of(source.row_ids)
    made = group_numbers(np.where(places < 0, -1, group_numbers(shown.column(name))[places]))
    has_dropped_rows = name in source.schema and (places < 0).any()
    return merged_groups([made, group_numbers(source.column(name))]) if has_dropped_rows else made
