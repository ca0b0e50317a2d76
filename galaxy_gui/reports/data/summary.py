"""Attributes in figures."""

from typing import NamedTuple

import numpy as np

from galaxy_gui.algorithms.filters.common.moments import moments
from galaxy_gui.core.arrays import Array, Floats
from galaxy_gui.core.cells import date_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.parallel import each_column
from galaxy_gui.core.schema import Attribute, Kind, Schema
from galaxy_gui.core.views import Column, TableView

_DAY = 86_400


class Counts(NamedTuple):
    """For each attribute. NaN stands for a figure that is not known yet."""

    missing_shares: Floats
    distinct: Floats
    data: Dataset | None = None

    @classmethod
    def of(cls, data: Dataset, earlier: "Counts") -> "Counts":
        """Columns that the `earlier` data shares with this are not counted again."""
        columns = () if earlier.data is None else earlier.data.columns
        known = dict(
            zip(map(_identity, columns), zip(earlier.missing_shares, earlier.distinct, strict=True), strict=False)
        )

        def count(name: str) -> tuple[float, float]:
            if (identity := _identity(data.column(name))) in known:
                return known[identity]
            missing, distinct = _counts(data, name)
            return missing / max(len(data), 1), distinct

        counts = np.array(each_column(count, data.schema.names, len(data)), float).reshape(-1, 2)
        return cls(counts[:, 0], counts[:, 1], data)

    @classmethod
    def unknown(cls, schema: Schema) -> "Counts":
        return cls(np.full(len(schema), np.nan), np.full(len(schema), np.nan))


def _identity(column: Array) -> tuple[int, int]:
    return column.ctypes.data, len(column)


def _counts(data: Dataset, name: str) -> tuple[int, int]:
    known = data.column(name)[~data.missing(name)]
    distinct = np.count_nonzero(np.bincount(known)) if data.schema[name].is_coded else len(np.unique(known))
    return len(data) - len(known), int(distinct)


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
        Column(tr("Type"), [tr(attribute.scale or attribute.kind) for attribute in schema], is_text=True),
        Column(tr("Role"), [tr(attribute.role) for attribute in schema], is_text=True),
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
    missing, distinct = _counts(data, name)
    lines = {tr("Known"): str(len(data) - missing), tr("Missing"): str(missing), tr("Distinct"): str(distinct)}
    if not attribute.is_coded:
        lines |= _number_lines(attribute, data.column(name), data.weights)
    figures = (
        Column(tr("Statistic"), list(lines), is_text=True),
        Column(tr("Value"), [*lines.values()], is_text=False),
    )
    return TableView(key="statistics", title=name, columns=figures)


def _number_lines(attribute: Attribute, column: Floats, weights: Floats) -> dict[str, str]:
    """Of the finite values. With row weights, a quartile is the first value that reaches its share of the weight."""
    found, finite = moments(column, weights), np.isfinite(column)
    infinite = {tr("Infinite"): str(count)} if (count := int(np.isinf(column).sum())) else {}
    if not found.weight:
        return infinite
    shares = [0.25, 0.5, 0.75]
    if weights.min() == weights.max():
        quartiles = np.quantile(np.sort(column[finite]), shares)
    else:
        quartiles = np.quantile(column[finite], shares, weights=weights[finite], method="inverted_cdf")
    titles = (tr("Minimum"), tr("Lower quartile"), tr("Median"), tr("Upper quartile"), tr("Maximum"), tr("Mean"))
    values = dict(zip(titles, (found.low, *quartiles, found.high, found.mean), strict=True))
    if attribute.kind is Kind.DATE:
        unit = date_unit(found.low, found.high)
        return infinite | {title: date_text(value // unit * unit) for title, value in values.items()}
    values |= {tr("Std. deviation"): found.deviation} if found.weight > 1 else {}
    return infinite | {title: short_number(value) for title, value in values.items()}
