"""Reading attributes as another type."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, weka_filter
from galaxy_gui.algorithms.filters.common.columns import Rewriting
from galaxy_gui.algorithms.filters.common.labels import as_numbers, converted
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset, is_missing
from galaxy_gui.core.errors import DataError, Fix, LimitError, Note
from galaxy_gui.core.filter import Effect, Transform
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.options import Option
from galaxy_gui.core.runtime.parallel import each_column
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role, Scale
from galaxy_gui.core.specs.spec_text import quoted
from galaxy_gui.core.stored import stored

MAX_LABELS = 100_000
_CATEGORICAL = ("nominal", "ordinal")
_SAMPLED_LABELS = 1000
_YEAR_1, _YEAR_10000 = -62_135_596_800, 253_402_300_800


@dataclass(frozen=True, kw_only=True)
class SetType(AttributeFilter):
    name = "set-type"
    title = mark("Set type")
    summary = mark("Reads attributes as labels, ordered labels, numbers, dates or free text.")
    keywords = ("scale", "nominal", "ordinal", "interval", "ratio", "convert")
    weka = (weka_filter("unsupervised.attribute.NumericToNominal", {"positions": "first-last"}),)
    positions_reach_class = True
    rank = 63

    type: Annotated[
        Literal["nominal", "ordinal", "numeric", "date", "text"],
        Option(mark("Type"), mark("Nominal labels have no order, and ordinal labels have one.")),
    ] = "nominal"
    scale: Annotated[
        Literal["interval", "ratio"] | None,
        Option(
            mark("Scale"),
            mark("Ratios mean something only on a ratio scale, which has a true zero."),
            enabled_when={"type": ("numeric",)},
        ),
    ] = None

    @property
    def effect(self) -> Effect:
        # Which labels there are is read from the rows.
        return Effect.LEARNED if self.type in _CATEGORICAL else Effect.FIXED

    def _is_default(self, attribute: Attribute) -> bool:
        if not attribute.is_input:
            return False
        if self.type in ("numeric", "date"):
            return self._can_read(attribute) if attribute.is_coded else attribute.kind == self.type
        return self.type != "nominal" or not attribute.is_coded

    def _can_read(self, attribute: Attribute) -> bool:
        labels = attribute.labels[:_SAMPLED_LABELS]
        return not labels or not np.isnan(as_numbers(labels, Kind(self.type))).all()

    def check(self, data: Dataset) -> None:
        super().check(data)
        for name in self.chosen(data.schema) if self.type in ("numeric", "date") else ():
            attribute = data.schema[name]
            if not self._can_read(attribute):
                fields = {"name": name, "label": attribute.labels[0]}
                if self.type == "date":
                    raise DataError(
                        tr("“{name}” holds “{label}” and the like, not dates such as 2024-12-31.", **fields)
                    )
                fix = Fix(tr("Code as numbers"), f"one-hot attributes={quoted(name)}")
                message = tr("“{name}” holds “{label}” and the like, not numbers.", **fields)
                raise DataError(message, fix if attribute.is_input else None)

    def fit(self, data: Dataset) -> Transform:
        names, kind = self.chosen(data.schema), Kind(self.type)
        labels = each_column(lambda name: _labels(data, name) if self.type in _CATEGORICAL else (), names, len(data))
        scale = Scale(self.scale) if self.scale and kind is Kind.NUMERIC else None
        return TypeChange(names=names, kind=kind, scale=scale, labels=tuple(labels))


def _labels(data: Dataset, name: str) -> tuple[str, ...]:
    attribute, column = data.schema[name], data.column(name)
    if attribute.is_categorical:
        return attribute.labels
    distinct = np.unique(column)
    distinct = distinct[~is_missing(distinct)]
    if len(distinct) > MAX_LABELS:
        message = tr(
            "“{name}” has {count} different values; the limit for labels is {limit}.",
            name=name,
            count=len(distinct),
            limit=MAX_LABELS,
        )
        fix = Fix(tr("Discretize"), f"discretize attributes={quoted(name)}")
        raise LimitError(message, None if attribute.is_coded else fix)
    labels = converted(attribute, distinct, Attribute(name, Kind.NOMINAL), grows=True)[0].labels
    return tuple(sorted(labels)) if attribute.is_coded else labels


@stored("type-change")
@dataclass(frozen=True, kw_only=True, eq=False)
class TypeChange(Rewriting):
    kind: Kind
    scale: Scale | None
    labels: tuple[tuple[str, ...], ...]

    def rewrite(self, number: int, attribute: Attribute, column: Array) -> Pair:
        wanted = replace(attribute, kind=self.kind, labels=self.labels[number], scale=self.scale)
        if attribute.kind is Kind.NUMERIC and wanted.kind is Kind.DATE:
            return wanted, np.where((column >= _YEAR_1) & (column < _YEAR_10000), column, np.nan)
        if not attribute.is_coded and not wanted.is_coded:
            return wanted, column
        if attribute.is_categorical and wanted.is_coded:
            return replace(wanted, labels=attribute.labels), column
        # A test row of a class that training lacked is an error, and must not drop out of the score.
        return converted(attribute, column, wanted, grows=attribute.role is Role.CLASS)

    def apply(self, data: Dataset) -> Dataset:
        changed = super().apply(data)
        losses = {name: int(np.count_nonzero(changed.missing(name) & ~data.missing(name))) for name in self.names}
        return changed.with_notes(*(_loss_note(name, lost) for name, lost in losses.items() if lost))


def _loss_note(name: str, lost: int) -> Note:
    text = tr_n(
        "{n} value of “{name}” does not fit its new type, and counts as missing.",
        "{n} values of “{name}” do not fit its new type, and count as missing.",
        lost,
        name=name,
    )
    return Note(text)
