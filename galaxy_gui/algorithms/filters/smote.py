"""New rows for small classes, each between a row and one of its neighbours."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.distances.neighbours import NeighbourIndex, Neighbours
from galaxy_gui.algorithms.distances.space import Space
from galaxy_gui.algorithms.filters.common.chain import chained
from galaxy_gui.algorithms.filters.common.classes import Balancing
from galaxy_gui.algorithms.filters.common.columns import Unchanged, check_growth
from galaxy_gui.algorithms.filters.common.draws import draw_any
from galaxy_gui.algorithms.filters.common.rows import ChosenRows, Seed, rows_by_class
from galaxy_gui.core import jobs
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.arrays import Array, Codes, Floats, Rows
from galaxy_gui.core.data.sparse import sparse_form
from galaxy_gui.core.dataset import MISSING_CODE, Dataset
from galaxy_gui.core.errors import DataError, LimitError
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import blocks, parallel_map
from galaxy_gui.core.sampling.java_random import JavaRandom
from galaxy_gui.core.stored import stored

# With WEKA's distance, every pair of a class's rows is measured.
MAX_PAIRED_ROWS = 20_000
_BLOCK_CELLS = 2**17


@dataclass(frozen=True, kw_only=True)
class Smote(Balancing):
    name = "smote"
    title = mark("SMOTE")
    summary = mark(
        "Adds training rows to small classes, each between a row and a neighbour. Test rows stay as they are."
    )
    keywords = ("oversample", "imbalanced", "synthetic", "minority", "balance")
    paper = (
        "N. V. Chawla, K. W. Bowyer, L. O. Hall and W. P. Kegelmeyer (2002). SMOTE: Synthetic Minority Over-sampling "
        "Technique. Journal of Artificial Intelligence Research 16:321-357."
    )
    weka = (
        WekaName(
            "weka.filters.supervised.instance.SMOTE",
            {"percent": 100.0, "as_weka": True},
            values={"-P": "percent", "-K": "k", "-S": "seed", "-C": lambda text: {"class_number": int(text) or None}},
        ),
    )
    rank = 54

    percent: Annotated[
        float | None,
        Option(
            mark("Percent"),
            mark("How much the smallest class grows. With none, every class grows to the size of the largest."),
            minimum=0,
            maximum=1e6,
        ),
    ] = None
    k: Annotated[
        int, Option(mark("Neighbours"), mark("How many of a row's nearest to choose from."), minimum=1, maximum=100)
    ] = 5
    class_number: Annotated[
        int | None,
        Option(mark("Class to grow"), mark("Only this one grows, counted from 1."), minimum=1, advanced=True),
    ] = None
    as_weka: Annotated[
        bool,
        Option(
            mark("As WEKA"), mark("Distances use unscaled numbers, and the value difference of labels."), advanced=True
        ),
    ] = False
    seed: Seed = 1

    def check(self, data: Dataset) -> None:
        super().check(data)
        if (self.class_number or 0) > len((target := data.schema.target).labels):
            raise DataError(
                tr("“{name}” has no label at position {number}.", name=target.name, number=self.class_number)
            )
        growing = self._growing(data)
        check_growth(
            len(data.schema), sum(added for _, added in growing), tr("Balance by weights or by undersampling instead.")
        )
        if self.as_weka and any(len(rows) > MAX_PAIRED_ROWS for rows, _ in growing):
            raise LimitError(
                tr("WEKA's SMOTE grows a class of up to {limit} rows. Use as_weka=false.", limit=MAX_PAIRED_ROWS)
            )

    def _growing(self, data: Dataset) -> list[tuple[Rows, int]]:
        """The rows of each class that grows, and how many it gains."""
        groups = rows_by_class(data)[1]
        largest = max(map(len, groups), default=0)
        if self.class_number is not None:
            groups = [rows for rows in groups if data.target[rows[0]] == self.class_number - 1]
        if self.percent is None:
            gains = [(rows, largest - len(rows)) for rows in groups]
        else:
            whole, part = divmod(self.percent / 100, 1)
            gains = [(rows, int(whole) * len(rows) + int(part * len(rows))) for rows in sorted(groups, key=len)[:1]]
        return [(rows, added) for rows, added in gains if added]

    def fit(self, data: Dataset) -> Transform:
        if not data.schema.has_classes or not (growing := self._growing(data)):
            return Unchanged()
        random, parents, columns = JavaRandom(self.seed), [], []
        for rows, added in growing:
            copies = np.full(len(rows), added // len(rows))
            if extra := added % len(rows):
                copies[random.shuffled(np.arange(len(rows)))[:extra]] += 1
            parents.append(np.repeat(rows, copies))
            near = rows[self._neighbours(data, rows)]
            columns.append(_new_values(data, rows, near, copies, random))
        values = tuple(map(np.concatenate, zip(*columns, strict=True)))
        differs = self.as_weka and any(data.missing(position).any() for position in data.schema.inputs)
        note = tr("WEKA's SMOTE treats missing values another way, so its new rows may differ.") if differs else ""
        return chained(AddedRows(parents=np.concatenate(parents), values=values), note=note)

    def _neighbours(self, data: Dataset, rows: Rows) -> Rows:
        """For each of `rows`, the places among them of its nearest others. A row that is alone has itself."""
        k = min(self.k, len(rows) - 1)
        if not k or not data.schema.inputs:
            return np.arange(len(rows))[:, None]
        if self.as_weka:
            return _nearest_by_value_difference(data, rows, k)

        def first_k(found: Neighbours) -> Rows:
            return found.rows[np.searchsorted(found.owners, np.arange(len(found.queries)))[:, None] + np.arange(k)]

        names, own = tuple(data.schema.names[at] for at in data.schema.inputs), data.take(rows)
        space, _ = Space.fitted(data, names, "euclidean", scaled=True)
        return NeighbourIndex(space, space.points(own)).nearest_others(space.points(own), k, first_k)


def _nearest_by_value_difference(data: Dataset, rows: Rows, k: int) -> Rows:
    """Two labels are as far apart as the shares of the classes among their rows. Missing values add nothing."""
    numbers = [data.column(at)[rows] for at in data.schema.numeric_inputs.tolist()]
    labels = [_label_distances(data, at, rows) for at in data.schema.categorical_inputs.tolist()]

    def nearest(part: slice) -> Rows:
        own = np.arange(len(rows))[part]
        sums = np.zeros((len(own), len(rows)))
        with np.errstate(over="ignore", invalid="ignore"):
            for values in numbers:
                sums += np.fmax(np.square(values[own, None] - values), 0)
        for codes, table in labels:
            sums += table[codes[own]][:, codes]
        distances = np.sqrt(sums)
        distances[np.arange(len(own)), own] = -1
        return np.argsort(distances, axis=1, kind="stable")[:, 1 : k + 1]

    return np.concatenate(parallel_map(nearest, blocks(len(rows), max(_BLOCK_CELLS // len(rows), 1))))


def _label_distances(data: Dataset, position: int, rows: Rows) -> tuple[Rows, Floats]:
    """The rows' labels, numbered afresh, and the distance of each pair of those."""
    from scipy.spatial.distance import cdist

    column, classes = data.column(position), data.target
    present, codes = np.unique(column[rows], return_inverse=True)
    counted = np.isin(column, present) & (classes >= 0)
    check_growth(len(present), len(present), tr("Use as_weka=false."))
    shares = np.zeros((len(present), len(data.schema.target.labels)))
    np.add.at(shares, (present.searchsorted(column[counted]), classes[counted]), 1)
    shares /= shares.sum(axis=1, keepdims=True)
    return codes, cdist(shares, shares, "cityblock") * np.outer(present >= 0, present >= 0)


def _new_values(data: Dataset, rows: Rows, near: Rows, copies: Rows, random: JavaRandom) -> list[Array]:
    """A column for each input. `near` has the neighbours of each of `rows`, and `copies` how many rows it gives."""
    owners, numbers = np.repeat(np.arange(len(rows)), copies), data.schema.numeric_inputs.tolist()
    drawn, fractions = np.empty(len(owners), np.int64), np.empty((len(owners), len(numbers)))
    draw_any(random.state, near.shape[1], drawn, fractions)
    starts, ends, made = rows[owners], near[owners, drawn], {}
    for position, fraction in zip(numbers, fractions.T, strict=True):
        jobs.checkpoint()
        column = data.column(position)
        with np.errstate(over="ignore", invalid="ignore"):
            made[position] = column[starts] + fraction * (column[ends] - column[starts])
    for position in data.schema.categorical_inputs.tolist():
        jobs.checkpoint()
        made[position] = _most_frequent(data.column(position)[np.c_[rows, near]])[owners]
    return [made[position] for position in data.schema.inputs]


def _most_frequent(codes: Codes) -> Codes:
    """Each line's commonest label, and the first of those that tie."""
    codes = np.sort(codes, axis=1)
    votes = sum((codes == codes[:, [place]]).astype(np.int16) for place in range(codes.shape[1])) * (
        codes != MISSING_CODE
    )
    return codes[np.arange(len(codes)), np.argmax(votes, axis=1)]


@stored("added-rows")
@dataclass(frozen=True, kw_only=True, eq=False)
class AddedRows(Transform):
    """Copies of `parents` with these `values` of the inputs, after the data that it was fitted on. Never replayed."""

    parents: Rows
    values: tuple[Array, ...]

    def apply(self, data: Dataset) -> Dataset:
        grown, columns = ChosenRows(rows=np.r_[np.arange(len(data)), self.parents]).apply(data), []
        for position, values in zip(data.schema.inputs, self.values, strict=True):
            column = np.r_[data.column(position), values]
            columns.append((position, sparse_form(column) if data.is_sparse[position] else column))
        return grown.with_values(columns)
