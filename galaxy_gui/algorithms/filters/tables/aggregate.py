"""One row for each group of rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from galaxy_gui.algorithms.statistics.by_group import ByGroup
from galaxy_gui.core.data.arrays import Rows
from galaxy_gui.core.data.keys import first_rows, key_numbers
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark, tr, tr_n
from galaxy_gui.core.options import Option, Picks
from galaxy_gui.core.runtime.parallel import each_column
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role, Schema
from galaxy_gui.core.steps.reshaping import TableStep
from galaxy_gui.core.stored import stored
from galaxy_gui.core.wording import listed

NumberStatistics = tuple[Literal["mean", "sum", "median", "min", "max", "sd", "first", "last"], ...]
NUMBERS_HELP = mark("What each number becomes: any of mean, sum, median, min, max, sd, first and last.")
# These have one column, under their own name.
_KEPT_ROLES = (Role.CLASS, Role.GROUP)


@dataclass(frozen=True, kw_only=True)
class Aggregate(TableStep):
    name = "aggregate"
    title = mark("Aggregate by a key")
    summary = mark("Makes one row for each value of a key, with its count of rows and its means, sums or the like.")
    keywords = ("group by", "summarise", "summarize", "roll up", "total", "per customer")
    rank = 72

    by: Annotated[
        tuple[str, ...], Option(mark("Key"), mark("Rows with the same values here become one."), picks=Picks.ATTRIBUTE)
    ] = ()
    numbers: Annotated[NumberStatistics, Option(mark("Numbers"), NUMBERS_HELP)] = ("mean",)
    labels: Annotated[
        tuple[Literal["mode", "distinct", "first", "last"], ...],
        Option(mark("Labels"), mark("What labels become: any of mode (the commonest), distinct, first and last.")),
    ] = ("mode",)
    attributes: Annotated[
        tuple[str, ...],
        Option(
            mark("Attributes"),
            mark("Those to sum up, beside the class. With none chosen, every input."),
            picks=Picks.ATTRIBUTE,
        ),
    ] = ()

    def check(self, data: Dataset) -> None:
        if not self.by:
            raise DataError(tr("{title}: choose the key.", title=tr(self.title)))
        data.schema.positions((*self.by, *self.attributes))

    def preview(self, data: Dataset) -> list[Note]:
        count = _groups(data, self.by)[1]
        text = tr_n("The result has {n} row.", "The result has {n} rows.", count)
        notes = [Note(text), *_on_missing_keys(data, self.by)]
        if data.schema.class_index is not None and (target := data.schema.target).name not in self.by:
            how = next(self._statistics(target))
            notes.append(Note(tr("The class becomes the {statistic} of “{name}”.", statistic=how, name=target.name)))
        return notes

    def fit(self, data: Dataset) -> "Aggregation":
        schema, keys = data.schema, tuple(dict.fromkeys(self.by))
        others = [each for each in schema if each.name not in keys]
        wanted = [
            (each.name, statistic)
            for each in others
            if each.role not in _KEPT_ROLES and (each.name in self.attributes if self.attributes else each.is_input)
            for statistic in dict.fromkeys(self._statistics(each))
        ]
        kept = [(each.name, next(self._statistics(each))) for each in others if each.role in _KEPT_ROLES]
        names = free_names(["rows", *map("_".join, wanted)], schema)
        names += tuple(name for name, _ in kept)
        return Aggregation(keys=keys, counted=names[0], made=names[1:], summaries=(*wanted, *kept))

    def _statistics(self, attribute: Attribute) -> Iterator[str]:
        if attribute.role is Role.GROUP:
            yield "first"
        if attribute.kind is Kind.DATE:
            yield from ("min", "max")
        elif not attribute.is_coded:
            yield from self.numbers
        else:
            yield from (each for each in self.labels if each != "distinct" or attribute.role is not Role.CLASS)
        if attribute.role is Role.CLASS:
            yield "mode" if attribute.is_coded else "mean"


def _groups(data: Dataset, keys: tuple[str, ...]) -> tuple[Rows, int]:
    return key_numbers([data.column(name) for name in keys], with_missing=True)


def _on_missing_keys(data: Dataset, keys: tuple[str, ...]) -> list[Note]:
    if not (count := int(np.any([data.missing(name) for name in keys], axis=0).sum())):
        return []
    text = tr_n(
        "{n} row has no {names}, which counts as a value of its own.",
        "{n} rows have no {names}, which counts as a value of its own.",
        count,
        names=listed(keys),
    )
    return [Note(text)]


@stored("aggregation")
@dataclass(frozen=True, kw_only=True, eq=False)
class Aggregation(Transform):
    """Each of `made` is the column and the statistic at its place in `summaries`. `counted` holds the rows' count."""

    keys: tuple[str, ...]
    counted: str
    made: tuple[str, ...]
    summaries: tuple[tuple[str, str], ...]

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {name: source for name, (source, _) in zip(self.made, self.summaries, strict=True)}

    def made_from(self, output: str) -> frozenset[str]:
        return frozenset([self._sources.get(output, output)]) - {self.counted}

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return frozenset(self.keys).union(*map(self.made_from, outputs))

    def apply(self, data: Dataset) -> Dataset:
        groups, count = _groups(data, self.keys)
        firsts = data.take(first_rows(groups, count))
        wanted: dict[str, list[tuple[str, str]]] = {}
        for name, (source, statistic) in zip(self.made, self.summaries, strict=True):
            wanted.setdefault(source, []).append((name, statistic))

        def summed_up(source: str) -> list[Pair]:
            within = ByGroup(data.column(source), groups, count, data.given_weights)
            return [(_summary(data.schema[source], name, how), within.of(how)) for name, how in wanted[source]]

        pairs: list[Pair] = [(self._key(data.schema, name), firsts.column(name)) for name in self.keys]
        pairs.append((Attribute(self.counted), np.bincount(groups, data.given_weights, count)))
        pairs += [pair for some in each_column(summed_up, list(wanted), len(data)) for pair in some]
        return firsts.with_columns(pairs).replace(weights=None).with_notes(*_on_missing_keys(data, self.keys))

    def _key(self, schema: Schema, name: str) -> Attribute:
        """An only key with labels now has another one in every row."""
        key = schema[name]
        names_rows = len(self.keys) == 1 and key.is_coded and key.role is Role.INPUT
        return replace(key, role=Role.IDENTIFIER) if names_rows else key


def _summary(source: Attribute, name: str, statistic: str) -> Attribute:
    role = source.role if name == source.name else Role.INPUT
    return Attribute(name) if statistic == "distinct" else Attribute(name, source.kind, source.labels, role)
