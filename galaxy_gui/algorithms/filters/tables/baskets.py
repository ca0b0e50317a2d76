"""Turning a long table, with a row for each item bought, into baskets."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.columns import check_growth
from galaxy_gui.algorithms.filters.common.labels import codes_among, converted
from galaxy_gui.algorithms.filters.keep_rows import KeepRows
from galaxy_gui.core.data.arrays import Array, Rows, code_totals
from galaxy_gui.core.data.keys import first_rows, key_numbers
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.data.sparse import columns_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.steps.reshaping import TableStep
from galaxy_gui.core.stored import stored


@dataclass(frozen=True, kw_only=True)
class Baskets(TableStep):
    name = "baskets"
    title = mark("Make baskets")
    summary = mark("Turns a row for each item bought into a row for each receipt, with a 0/1 column for each item.")
    keywords = ("transactions", "receipt", "market basket", "long to wide", "association", "denormalize")
    rank = 73

    receipt: Annotated[
        tuple[str, ...],
        Option(mark("Receipt"), mark("Rows with the same values here are one basket."), picks=Picks.ATTRIBUTE),
    ] = ()
    item: Annotated[str, Option(mark("Item"), mark("The attribute that names the item."), picks=Picks.ATTRIBUTE)] = ""
    where: Annotated[
        str, Option(mark("Only rows where"), mark("A formula, such as Item != 'NONE' and Quantity > 0."))
    ] = ""

    def check(self, data: Dataset) -> None:
        if not (self.receipt and self.item) or self.item in self.receipt:
            raise DataError(tr("Choose the attribute that names the receipt, and another that names the item."))
        data.schema.positions((*self.receipt, self.item))
        if self.where:
            KeepRows(expression=self.where).check(data)

    def preview(self, data: Dataset) -> list[Note]:
        made = self.fit(data)
        rows, _, count = made.purchases(data)
        text = tr(
            "Rows: {rows:,}. Baskets: {count:,}. Different items: {items:,}.",
            rows=len(rows),
            count=count,
            items=len(made.items),
        )
        return [Note(text), *made.notes(data)]

    def fit(self, data: Dataset) -> "BasketMaking":
        receipt = tuple(dict.fromkeys(self.receipt))
        making = BasketMaking(receipt=receipt, item=self.item, where=self.where)
        labels, codes = _as_labels(making.purchases(data)[0], self.item)
        used = [labels[code] for code in np.flatnonzero(code_totals(codes, len(labels))).tolist()]
        if not used:
            raise DataError(tr("No row has both a receipt and an item."))
        check_growth(len(used), len(data), tr("Choose another attribute for the item."), len(data))
        items = tuple(sorted(used, key=lambda item: (len(item) * item.isdecimal(), item.casefold())))
        return replace(making, items=items, names=free_names(items, receipt))


def _as_labels(data: Dataset, name: str) -> tuple[tuple[str, ...], Array]:
    attribute, codes = converted(data.schema[name], data.column(name), Attribute(name, Kind.TEXT))
    return attribute.labels, codes


@stored("basket-making")
@dataclass(frozen=True, kw_only=True, eq=False)
class BasketMaking(Transform):
    """Each of `items` gets a column, under its place in `names`."""

    receipt: tuple[str, ...]
    item: str
    where: str
    items: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    def made_from(self, output: str) -> frozenset[str]:
        return frozenset([output]).intersection(self.receipt)

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        read = (node.text for node in KeepRows(expression=self.where).tree.walk() if node.is_reference)
        return frozenset([*self.receipt, self.item, *read])

    def _is_incomplete(self, data: Dataset) -> Array:
        return np.any([data.missing(name) for name in (*self.receipt, self.item)], axis=0)

    def purchases(self, data: Dataset) -> tuple[Dataset, Rows, int]:
        """The rows that count, the basket of each, and how many baskets there are."""
        is_wanted = KeepRows(expression=self.where).kept(data) if self.where else True
        rows = data.take(np.flatnonzero(~self._is_incomplete(data) & is_wanted))
        return rows, *key_numbers([rows.column(name) for name in self.receipt])

    def notes(self, data: Dataset) -> list[Note]:
        count = int(self._is_incomplete(data).sum())
        text = tr_n(
            "{n} row lacks a receipt or an item, and is left out.",
            "{n} rows lack a receipt or an item, and are left out.",
            count,
        )
        return [Note(text)] if count else []

    def apply(self, data: Dataset) -> Dataset:
        from scipy.sparse import csc_array

        rows, baskets, count = self.purchases(data)
        labels, codes = _as_labels(rows, self.item)
        items = codes_among(labels, self.items)[codes]
        known = items >= 0
        cells = csc_array((np.ones(known.sum(), bool), (baskets[known], items[known])), (count, len(self.items)))
        firsts = rows.take(first_rows(baskets, count))
        keys = [(firsts.schema[name], firsts.column(name)) for name in self.receipt]
        pairs = [
            *((key if key.role is Role.GROUP else replace(key, role=Role.IDENTIFIER), values) for key, values in keys),
            *zip((Attribute(name, Kind.NOMINAL, ("0", "1")) for name in self.names), columns_of(cells), strict=True),
        ]
        # What the reader said of the long table, such as its class, no longer applies.
        return firsts.with_columns(pairs).replace(weights=None, notes=self.notes(data))
