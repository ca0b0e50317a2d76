"""Attributes in figures."""

from functools import cache
from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.statistics.moments import moments
from galaxy_gui.core.data.arrays import Array, Floats, Rows
from galaxy_gui.core.data.cells import date_text, readable_number, short_cell_text
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.i18n import language, mark, tr
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.views import Column, TableView

_DAY = 86_400
_UNUSED = mark("unused")


class Counts(NamedTuple):
    """For each attribute. NaN stands for a figure that is not known yet."""

    missing_shares: Floats
    distinct: Floats
    data: Dataset | None = None

    @classmethod
    def of(cls, data: Dataset, earlier: "Counts") -> "Counts":
        """Columns that the `earlier` data shares with this are not counted again."""
        columns = () if earlier.data is None else earlier.data.held_columns
        known = dict(zip(map(id, columns), range(len(columns)), strict=True))
        places = np.array([known.get(id(column), -1) for column in data.held_columns], np.int64)
        shares, distinct = (np.append(figures, np.nan)[places] for figures in earlier[:2])
        new = np.flatnonzero((places < 0) & ~data.is_sparse)
        for position in np.flatnonzero((places < 0) & data.is_sparse).tolist():
            (column,) = data.sparse_columns([position])
            unlisted = len(data) - len(column.rows)
            missing, kinds = _counts(np.sort(column.each_value if unlisted else column.values)[np.newaxis])
            missing += (unlisted - 1) * (unlisted > 0 and is_missing(column.each_value[-1:]))
            shares[position], distinct[position] = missing[0] / max(len(data), 1), kinds[0]

        def count(batch: Rows) -> None:
            missing, distinct[new[batch]] = _counts(np.sort(data.block(new[batch])))
            shares[new[batch]] = missing / max(len(data), 1)

        parallel_map(count, data.batches(new))
        return cls(shares, distinct, data)

    @classmethod
    def unknown(cls, schema: Schema) -> "Counts":
        return cls(np.full(len(schema), np.nan), np.full(len(schema), np.nan))


def _counts(ordered: Array) -> tuple[Rows, Rows]:
    """How many values are missing, and how many different ones there are, in each sorted line."""
    is_known = ~is_missing(ordered)
    is_new = is_known.copy()
    is_new[..., 1:] &= ordered[..., 1:] != ordered[..., :-1]
    known, distinct = (np.array([np.count_nonzero(line) for line in flags]) for flags in (is_known, is_new))
    return ordered.shape[1] - known, distinct


def role_text(attribute: Attribute) -> str:
    """Free text is an input by its role, but learners pass it by."""
    return _translated(
        attribute.role if attribute.is_input or attribute.role is not Role.INPUT else _UNUSED, language()
    )


def kind_text(attribute: Attribute) -> str:
    return _translated(attribute.scale or attribute.kind, language())


@cache
def _translated(word: str, _language: str) -> str:
    """Wide data asks for the same few words thousands of times."""
    return tr(word)


def share_text(share: float) -> str:
    """Never 0% for some, nor 100% for nearly all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def attribute_table(schema: Schema, counts: Counts) -> TableView:
    def figures(heading: str, meaning: str, values: Floats, is_share: bool) -> Column:
        def describe(row: int) -> str:
            return "" if np.isnan(values[row]) else share_text(values[row]) if is_share else f"{values[row]:.0f}"

        return Column(heading, values, help=meaning, describe=describe, is_text=False)

    def search(text: str) -> Array:
        return np.flatnonzero([text.casefold() in name.casefold() for name in schema.names])

    columns = (
        Column(tr("Attribute"), schema.names, is_text=True),
        Column(tr("Type"), list(map(kind_text, schema)), is_text=True),
        Column(tr("Role"), list(map(role_text, schema)), is_text=True),
        figures(tr("Missing"), tr("The share of rows with no value."), counts.missing_shares, is_share=True),
        figures(tr("Distinct"), tr("How many different values occur."), counts.distinct, is_share=False),
    )
    emphasised = () if schema.class_index is None else (schema.class_index,)
    return TableView(key="attributes", title=tr("Attributes"), columns=columns, emphasised=emphasised, search=search)


def date_unit(low: float, high: float) -> int:
    """The seconds in the finest unit that is worth showing over this span."""
    return _DAY if high - low > 20 * _DAY else 1


def statistics(data: Dataset, name: str) -> TableView:
    """The count of each label, or the figures of numbers and dates."""
    attribute = data.schema[name]
    if attribute.is_categorical:
        counts = np.append(data.label_weights(name), data.weights[data.missing(name)].sum())
        shown = slice(None if counts[-1] else -1)
        columns = (
            Column(tr("Label"), (*attribute.labels, tr("(missing)"))[shown], is_text=True),
            Column(tr("Rows"), counts[shown]),
            Column(tr("Share"), counts[shown] / (counts.sum() or 1), ".1%"),
        )
        return TableView(key="statistics", title=name, columns=columns)
    ordered = np.sort(data.column(name))
    (missing,), (distinct,) = _counts(ordered[np.newaxis])
    lines = {tr("Known"): str(len(data) - missing), tr("Missing"): str(missing), tr("Distinct"): str(distinct)}
    if not attribute.is_coded:
        lines |= _number_lines(attribute, data.column(name), ordered, data.weights)
    figures = (
        Column(tr("Statistic"), list(lines), is_text=True),
        Column(tr("Value"), [*lines.values()], is_text=False),
    )
    return TableView(key="statistics", title=name, columns=figures)


def _number_lines(attribute: Attribute, column: Floats, ordered: Floats, weights: Floats) -> dict[str, str]:
    """Of the finite values. With row weights, a quartile is the first value that reaches its share of the weight."""
    found = moments(column, weights)
    first, end, known = *np.searchsorted(ordered, [-np.finfo(float).max, np.inf]), np.searchsorted(ordered, np.nan)
    infinite = {tr("Infinite"): str(count)} if (count := known - (end - first)) else {}
    if not found.weight:
        return infinite
    shares = [0.25, 0.5, 0.75]
    if weights.min() == weights.max():
        quartiles = np.quantile(ordered[first:end], shares)
    else:
        finite = np.isfinite(column)
        quartiles = np.quantile(column[finite], shares, weights=weights[finite], method="inverted_cdf")
    titles = (tr("Minimum"), tr("Lower quartile"), tr("Median"), tr("Upper quartile"), tr("Maximum"), tr("Mean"))
    values = dict(zip(titles, (found.low, *quartiles, found.high, found.mean), strict=True))
    if attribute.kind is Kind.DATE:
        unit = date_unit(found.low, found.high)
        return infinite | {title: date_text(value // unit * unit) for title, value in values.items()}
    values |= {tr("Std. deviation"): found.deviation} if found.weight > 1 else {}
    if attribute.is_time:
        return infinite | {title: short_cell_text(attribute, value) for title, value in values.items()}
    return infinite | {title: readable_number(value, found.high - found.low) for title, value in values.items()}
