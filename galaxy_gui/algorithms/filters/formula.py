"""Columns that are worked out by a formula."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from galaxy_gui.algorithms.filters.common.choosing import AttributeFilter, NumericAttributes
from galaxy_gui.algorithms.filters.common.labels import codes_among
from galaxy_gui.algorithms.formulas import weka as weka_names
from galaxy_gui.algorithms.formulas.evaluation import (
    checked,
    columns_of,
    evaluate,
    evaluate_on,
    fitted,
    has_statistics,
    learns_labels,
    reads_class,
)
from galaxy_gui.algorithms.formulas.syntax import Node, parse, written
from galaxy_gui.algorithms.formulas.values import Type, Value, as_text
from galaxy_gui.core.data.sparse import Values, values_in, with_values_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Effect, Filter, Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.schema import Attribute, Kind, Role, Schema
from galaxy_gui.core.stored import stored

_LANGUAGE = mark(
    "Such as weight / height^2, if(age < 18, 'child', 'adult') or between(Name, ',', '.'). A name with spaces goes "
    "in square brackets. Ctrl+Space lists the attributes and the functions."
)
Expression = Annotated[str, Option(mark("Formula"), _LANGUAGE, picks=Picks.FORMULA)]


@dataclass(frozen=True, kw_only=True)
class FormulaStep(Filter, ABC):
    """The base of the steps that take a formula."""

    expression: Expression = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.expression:
            parse(self.expression)

    @property
    def tree(self) -> Node:
        return parse(self.expression or "missing")

    def subjects(self, schema: Schema) -> tuple[str | None, ...]:
        """The attributes that x stands for in turn, or one None if the formula is worked out once."""
        return (None,)

    def preview(self, data: Dataset, rows: int) -> Dataset:
        """The first rows of the columns that the formula reads, and its result last. Statistics are of all rows."""
        each = next(iter(self.subjects(data.schema)), None)
        head = data.part(slice(rows))
        value = _storable(evaluate_on(fitted(self.tree, data, each), head))
        read = [
            (data.schema[name], head.column(name)) for name in filter(None, columns_of(self.tree, data.schema, each))
        ]
        return Dataset.of([*read, (_attribute("\0", value), value.cells)])


@dataclass(frozen=True, kw_only=True)
class _ColumnFormula(FormulaStep, ABC):
    @property
    def effect(self) -> Effect:
        return Effect.LEARNED if has_statistics(self.tree) or learns_labels(self.tree) else Effect.FIXED

    @abstractmethod
    def output(self, each: str | None) -> str:
        """The name of the column that is made for one of the `subjects`."""

    def sees_class(self, schema: Schema) -> bool:
        """Rewriting the class itself gives nothing away."""
        reading = (each for each in self.subjects(schema) if reads_class(self.tree, schema, each))
        return any(self.output(each) != schema.target.name for each in reading)

    def fit(self, data: Dataset) -> Transform:
        made, formulas, schema = [], [], data.schema
        sample = data if learns_labels(self.tree) else data.take([])
        for each in self.subjects(schema):
            name = self.output(each)
            if None in columns_of(self.tree, schema, each):
                continue
            tree = fitted(self.tree, data, each)
            value = _storable(evaluate_on(tree, sample))
            if value.kind is Kind.TEXT:
                value = replace(value, labels=())
            elif value.type is Type.TEXT and sample is data:
                labels = value.in_use().labels
                value = replace(value, labels=labels if value.kind is Kind.ORDINAL else sorted(labels))
            made.append(replace(_attribute(name, value), role=schema[name].role if name in schema else Role.INPUT))
            formulas.append(written(tree))
        return Calculation(made=tuple(made), formulas=tuple(formulas))


@dataclass(frozen=True, kw_only=True)
class Formula(_ColumnFormula):
    name = "formula"
    title = mark("Formula")
    summary = mark("Works out a new attribute from the others, or replaces one.")
    keywords = ("expression", "calculate", "compute", "derive", "new column", "ratio", "extract")
    weka = (weka_names.ADD_EXPRESSION,)
    rank = 33

    name_: Annotated[
        str,
        Option(mark("Name"), mark("An attribute of this name is replaced. With none, the formula is the name.")),
    ] = ""

    def check(self, data: Dataset) -> None:
        checked(self.expression, data)

    def output(self, each: str | None) -> str:
        return self.name_.strip() or " ".join(self.expression.split())


@dataclass(frozen=True, kw_only=True)
class FormulaForEach(_ColumnFormula, AttributeFilter):
    name = "formula-each"
    title = mark("Formula for each attribute")
    summary = mark("Changes numeric attributes by one formula, in which x stands for each in turn: log(x + 1).")
    keywords = ("expression", "logarithm", "square root", "clip", "outliers", "transform")
    weka = weka_names.FOR_EACH_ATTRIBUTE
    unsuitable = mark("{title} works on numbers, and “{name}” holds none.")
    positions_reach_class = True
    rank = 34

    attributes: NumericAttributes = ()
    include_class: Annotated[
        bool, Option(mark("The class too"), mark("Otherwise the class changes only if it is named."), advanced=True)
    ] = False

    def suits(self, attribute: Attribute) -> bool:
        is_spared = attribute.role is Role.CLASS and not (self.include_class or attribute.name in self.attributes)
        return attribute.kind is Kind.NUMERIC and not is_spared

    def _is_default(self, attribute: Attribute) -> bool:
        return attribute.role in (Role.INPUT, Role.CLASS)

    def subjects(self, schema: Schema) -> tuple[str | None, ...]:
        return self.chosen(schema)

    def check(self, data: Dataset) -> None:
        super().check(data)
        parse(self.expression)
        # All are numeric, so one stands for the rest.
        for each in self.chosen(data.schema)[:1]:
            checked(self.expression, data, each)

    def output(self, each: str | None) -> str:
        return str(each)


def _storable(value: Value) -> Value:
    return as_text(value) if value.type is Type.CONDITION else value


def _attribute(name: str, value: Value) -> Attribute:
    kinds = {Type.TEXT: value.kind, Type.DATE: Kind.DATE}
    return Attribute(name, kinds.get(value.type, Kind.NUMERIC), tuple(value.labels))


@stored("calculation")
@dataclass(frozen=True, kw_only=True, eq=False)
class Calculation(Transform):
    """Each of `made` comes from its formula, in which the statistics of the training rows stand as numbers."""

    made: tuple[Attribute, ...]
    formulas: tuple[str, ...]

    @cached_property
    def _trees(self) -> dict[str, Node]:
        return {attribute.name: parse(text) for attribute, text in zip(self.made, self.formulas, strict=True)}

    def _reads(self, name: str) -> set[str]:
        return {node.text for node in self._trees[name].walk() if node.is_reference} if name in self._trees else {name}

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return frozenset().union(*map(self._reads, outputs))

    def apply(self, data: Dataset) -> Dataset:
        pairs = {attribute.name: (attribute, column) for attribute, column in data.held_items()}
        return data.with_columns((pairs | {each.name: self._column(each, data) for each in self.made}).values())

    def _column(self, attribute: Attribute, data: Dataset) -> tuple[Attribute, Values]:
        tree, sources = self._trees[attribute.name], self._reads(attribute.name)
        # A formula of one sparse column gives a sparse one.
        held = data.held(*sources) if len(sources) == 1 else np.empty(0)
        if len(sources) == 1:
            cells = values_in(held)
            # Free text is rewritten text by text, so that the labels do not depend on which rows came together.
            is_text = attribute.kind is Kind.TEXT and (source := data.schema[next(iter(sources))]).kind is Kind.TEXT
            each = np.append(np.arange(len(source.labels)), -1) if is_text else cells
            value = _storable(evaluate(tree, lambda name: Value.of(data.schema[name], each), len(each)))
            value = replace(value, cells=value.cells[cells]) if is_text else value
        else:
            value = _storable(evaluate_on(tree, data))
        if attribute.kind is Kind.TEXT:
            return replace(attribute, labels=tuple(value.labels)), with_values_of(held, value.cells)
        cells = codes_among(value.labels, attribute.labels)[value.cells] if attribute.is_coded else value.cells
        return attribute, with_values_of(held, cells)
