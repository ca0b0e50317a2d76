"""A new column that is empty, or numbers the rows."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.chain import chained
from galaxy_gui.algorithms.filters.common.choosing import check_positions, listed_positions, one_position
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.matching import missing_column
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.specs.weka_flags import idle, named, only
from galaxy_gui.core.stored import stored

_PLACED = {"-N": "called", "-C": "position"}


@dataclass(frozen=True, kw_only=True)
class AddAttribute(Filter):
    name = "add-attribute"
    title = mark("Add an attribute")
    summary = mark("Adds a column that numbers the rows as they were opened, or an empty one to fill in.")
    keywords = ("new", "column", "id", "index", "empty", "insert")
    weka = (
        WekaName(
            "weka.filters.unsupervised.attribute.Add",
            {"holds": "numeric", "called": "unnamed", "position": "last"},
            values={
                **_PLACED,
                "-T": named("holds", NUM="numeric", NOM="nominal", STR="text", DAT="date"),
                "-L": lambda text: {"holds": "nominal", "labels": tuple(map(str.strip, text.split(",")))},
                "-F": idle(),
                "-W": only(1),
            },
        ),
        WekaName("weka.filters.unsupervised.attribute.AddID", {"as_input": True}, _PLACED),
    )
    rank = 63
    effect = Effect.FIXED

    called: Annotated[str, Option(mark("Name"), mark("The new attribute's name."))] = "ID"
    holds: Annotated[
        Literal["row-number", "numeric", "nominal", "text", "date"],
        Option(mark("Holds"), mark("Each row's number, or else missing values of this type.")),
    ] = "row-number"
    labels: Annotated[
        tuple[str, ...],
        Option(mark("Labels"), mark("Those that it may have, as in yes,no."), enabled_when={"holds": ("nominal",)}),
    ] = ()
    position: Annotated[str, Option(mark("Position"), mark("Where it goes: first, last or a number from 1."))] = "first"
    as_input: Annotated[
        bool,
        Option(
            mark("Learners see it"),
            mark("Otherwise it is an identifier. In sorted data, a row's number gives its class away."),
            advanced=True,
            enabled_when={"holds": ("row-number",)},
        ),
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        one_position(self.position)

    def check(self, data: Dataset) -> None:
        check_positions(self.position, len(data.schema) + 1)
        if not self.called.strip() or self.called in data.schema:
            raise DataError(tr("Give the new attribute a name that no other has."))
        if len(set(self.labels)) < len(self.labels):
            raise DataError(tr("Give each label once."))

    def fit(self, data: Dataset) -> Transform:
        (name,), numbered = free_names([self.called], data.schema), self.holds == "row-number"
        if numbered:
            attribute = Attribute(name, role=Role.INPUT if self.as_input else Role.IDENTIFIER)
        else:
            attribute = Attribute(name, Kind(self.holds), self.labels if self.holds == "nominal" else ())
        place, *_ = *listed_positions(self.position, len(data.schema) + 1), len(data.schema)
        differs = numbered and self.as_input and not np.array_equal(data.row_ids, np.arange(len(data)))
        note = tr("Rows have the numbers that they had on opening. WEKA would count them afresh.") if differs else ""
        return chained(NewColumn(attribute=attribute, place=place, numbered=numbered), note=note)


@stored("new-column")
@dataclass(frozen=True, kw_only=True, eq=False)
class NewColumn(Transform):
    attribute: Attribute
    place: int
    numbered: bool

    def apply(self, data: Dataset) -> Dataset:
        # The ids of new rows run down from -1.
        ids, pairs = data.row_ids, data.held_items()
        values = np.where(ids < 0, -ids, ids + 1) if self.numbered else missing_column(self.attribute, len(data))
        pairs.insert(self.place, (self.attribute, values))
        return data.with_columns(pairs)

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return outputs - {self.attribute.name}
