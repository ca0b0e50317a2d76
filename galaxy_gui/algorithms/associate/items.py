"""What counts as an item: a product in a basket, or an attribute with one of its values."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from galaxy_gui.algorithms.encoding import label_totals
from galaxy_gui.core import jobs
from galaxy_gui.core.capabilities import needs_categories
from galaxy_gui.core.data.arrays import Array, Codes, Mask, Rows
from galaxy_gui.core.data.sparse import values_in
from galaxy_gui.core.data.spelling import NO, YES
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Fix, Note, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.rule_miner import Items
from galaxy_gui.core.runtime.parallel import parallel_map
from galaxy_gui.core.schema import Kind, Role, Schema
from galaxy_gui.core.specs.spec_text import value_text
from galaxy_gui.core.wording import label_test, sentences

# Shoppers leave most products on the shelf, whereas people asked a question say yes about half the time.
_SPARSE = 0.3
_MOSTLY = 0.75


@dataclass(frozen=True, eq=False)
class _Values:
    """Every value of the attributes that take part, end to end. A flag is an attribute that says only yes or no."""

    attributes: Codes
    codes: Codes
    names: Array
    in_flag: Mask
    means_yes: Mask

    @classmethod
    def of(cls, schema: Schema) -> "_Values":
        used = schema.derived(_used)
        labels = [schema[index].labels if schema.coded[index] else ("0", "1") for index in used.tolist()]
        titles = [schema.names[index] for index in used.tolist()]
        sizes, meanings = np.array(list(map(len, labels))), list(map(_meanings, labels))
        names = [label_test(name, label, "=") for name, own in zip(titles, labels, strict=True) for label in own]
        in_flag = np.repeat(list(map(bool, meanings)), sizes)
        means_yes = in_flag.copy()
        means_yes[in_flag] = list(chain.from_iterable(meanings))
        return cls(
            attributes=np.repeat(used, sizes).astype(np.int32),
            codes=(np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)).astype(np.int32),
            names=np.array(names, object),
            in_flag=in_flag,
            means_yes=means_yes,
        )

    def counts(self, data: Dataset) -> Rows:
        sizes = np.bincount(self.attributes, minlength=len(data.schema))
        starts, counts = np.cumsum(sizes) - sizes, np.zeros(len(self.codes), np.int64)

        def count(some: Rows) -> None:
            # Baskets have two values at most, and comparing is ten times as quick as a histogram.
            if sizes[some].max() > 2 and data.schema.coded[some[0]]:
                counts[np.isin(self.attributes, some)] = label_totals(data, some, None)
                return
            block = data.block(some)
            for code in (0, 1):
                found = np.bitwise_count(np.packbits(block == code, axis=1)).sum(axis=1)
                counts[starts[some[sizes[some] > code]] + code] = found[sizes[some] > code]

        is_sparse = data.is_sparse & (sizes > 0)
        listed = np.flatnonzero(is_sparse)
        for index, column in zip(listed.tolist(), data.sparse_columns(listed), strict=True):
            own = counts[starts[index] : starts[index] + sizes[index]]
            own[:] = np.bincount(column.values[column.values >= 0].astype(np.int64), minlength=len(own))
            if 0 <= column.fill < len(own):
                own[int(column.fill)] += len(column) - len(column.rows)
        positions = np.flatnonzero((sizes > 0) & ~is_sparse)
        with jobs.stage(0, 0):
            parallel_map(count, (positions[places] for places in data.batches(positions)))
        return counts

    def answers(self, counts: Rows) -> tuple[Array, Array]:
        """How many rows say yes, and how many no, in each flag."""
        flags, which = np.unique(self.attributes[self.in_flag], return_inverse=True)
        yes, no = (
            np.bincount(which, (counts * said)[self.in_flag], len(flags)) for said in (self.means_yes, ~self.means_yes)
        )
        return yes, no


def check_columns(title: str, data: Dataset) -> None:
    if not len(data):
        raise DataError(tr("The data has no rows."))
    if data.is_weighted and (data.weights != 1).any():
        raise DataError(tr("{title} cannot use row weights, and this data has them.", title=title))
    if not len(used := data.schema.derived(_used)):
        raise DataError(tr("{title} needs at least one input attribute.", title=title))
    numeric = used[~data.schema.coded[used]].tolist()
    if names := [data.schema[index].name for index in numeric if not _is_zero_or_one(data, index)]:
        # Left to itself the step takes every numeric input and leaves the class alone.
        by_default = names == [data.schema[i].name for i in numeric if data.schema[i].role is Role.INPUT]
        chosen = "" if by_default else f" attributes={value_text(tuple(names))}"
        message = needs_categories(title, data.schema[names[0]])
        for note in data.notes:
            if note.fix and (note.fix.step or "").startswith("baskets "):
                raise DataError(sentences(message, str(note)), note.fix)
        raise DataError(message, Fix(tr("Discretize"), f"discretize{chosen} method=equal-frequency bins=3"))


def read_items(data: Dataset, reading: str, whole_class: bool) -> tuple[Items, tuple[Note, ...]]:
    """The items that occur, and a note on the reading taken. With `whole_class`, every class label is an item."""
    schema, values = data.schema, data.schema.derived(_Values.of)
    counts = values.counts(data)
    yes, no = values.answers(counts)
    baskets = reading == "present" or (
        reading == "auto" and _are_baskets(yes, no, len(schema.derived(_used)), len(data))
    )
    # In a basket, a flag is one item that goes by the attribute's name.
    bare = values.in_flag & baskets & ~(whole_class & (values.attributes == schema.class_index))
    has_others = np.bincount(values.attributes)[values.attributes] > 1
    first_kept = has_others if reading == "positive" else reading == "skip-first"
    kept = (counts > 0) & np.where(bare, values.means_yes, values.codes >= first_kept)
    names = np.where(bare, np.array(schema.names, object)[values.attributes], values.names)
    items = Items(
        names=tuple(names[kept]), attributes=values.attributes[kept], values=values.codes[kept], counts=counts[kept]
    )
    return items, _reading_notes(int(np.count_nonzero(no)), baskets) if reading == "auto" else ()


def items_named(name: str, items: Items, data: Dataset) -> Mask:
    """The item of this name, or else every item of the attribute of this name."""
    if name in items.names:
        return np.array([name == other for other in items.names])
    if name in data.schema and (owned := items.attributes == data.schema.index(name)).any():
        return owned
    raise DataError(tr("No row has the item “{name}”.", name=name) + suggestion(name, items.names))


def _used(schema: Schema) -> Rows:
    """Rules have no single thing to predict, so the class takes part like any input."""
    roles = (Role.INPUT, Role.CLASS)
    return np.flatnonzero([each.role in roles and each.kind is not Kind.TEXT for each in schema])


def _is_zero_or_one(data: Dataset, index: int) -> bool:
    column = values_in(data.held(index))
    # The first rows settle nearly every real column.
    parts = (column[:100], column)
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in parts)


def _meanings(labels: tuple[str, ...]) -> list[bool]:
    """Whether each label means yes; or nothing, unless they are a flag's."""
    words = [label.strip().casefold() for label in labels] if len(labels) <= 2 else []
    meanings = [word in YES for word in words]
    return meanings if sum(meanings) <= 1 and all(word in YES or word in NO for word in words) else []


def _are_baskets(yes: Array, no: Array, attributes: int, rows: int) -> bool:
    if len(yes) < max(2, _MOSTLY * attributes):
        return False
    # A column that tells "no" from "unknown" holds answers, not purchases.
    has_unknowns = ((no > 0) & (yes + no < rows)).any()
    is_plain = len(yes) == attributes and not has_unknowns
    return bool(is_plain or yes.sum() < _SPARSE * rows * len(yes) or not no.any())


def _reading_notes(flags_with_no: int, baskets: bool) -> tuple[Note, ...]:
    """Only where the other reading would give other items."""
    if baskets and flags_with_no:
        text = tr("The rows were read as baskets, so only what is present counts. With items=all, absences count too.")
    elif flags_with_no > 1:
        text = tr(
            "The rows were read as attribute=value pairs, so “no” is an item as much as “yes”."
            " With items=present, only what is present counts."
        )
    else:
        return ()
    return (Note(text),)
