"""Rows that belong together, such as one patient's visits, and so must stay on one side of a test."""

from collections.abc import Sequence

import numpy as np

from galaxy_gui.core.data.arrays import Array, Rows
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.schema import Role

# A column with at least this share of different values names each row, a few repeats apart.
NEARLY_ALL = 0.9


def group_numbers(column: Array) -> Rows:
    """From 0, equal where the values are. A row with no value is a group of its own."""
    known = ~is_missing(column)
    distinct, numbers = np.unique(column[known], return_inverse=True)
    groups = len(distinct) + np.cumsum(~known) - 1
    groups[known] = numbers
    return groups


def merged_groups(groupings: Sequence[Rows]) -> Rows:
    """Rows are together if any of the groupings has them together."""
    if len(groupings) == 1:
        return groupings[0]
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(groupings[0])
    leaders = np.concatenate([first_of_group(groups) for groups in groupings])
    links = coo_array((np.ones(len(leaders)), (np.tile(np.arange(count), len(groupings)), leaders)), (count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)


def first_of_group(groups: Rows) -> Rows:
    """For each row, the position of its group's first row."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[numbers]


def group_columns(data: Dataset) -> list[str]:
    """Those with the role of a group, or else the first identifier whose values repeat throughout."""
    named = [each.name for each in data.schema if each.role is Role.GROUP]
    identifiers = (each.name for each in data.schema if each.role is Role.IDENTIFIER)
    return named or [name for name in identifiers if repeats_throughout(data.column(name))][:1]


def repeats_throughout(column: Array) -> bool:
    known = column[~is_missing(column)]
    # Unlike np.unique, sorting lets other threads run.
    distinct = 1 + int(np.count_nonzero((rising := np.sort(known))[1:] != rising[:-1]))
    return 1 < distinct < min(NEARLY_ALL * len(known), len(known) - 1)
