"""Steps that replace many inputs with a few mixtures of them."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from galaxy_gui.algorithms.filters.common.scaling import NumericFilter
from galaxy_gui.algorithms.filters.impute import Impute
from galaxy_gui.algorithms.filters.one_hot import OneHot
from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.i18n import mark
from galaxy_gui.core.options import Option
from galaxy_gui.core.schema import Attribute, Role, Schema


@dataclass(frozen=True, kw_only=True)
class MixingFilter(NumericFilter, ABC):
    unsuitable = mark("{title} mixes numeric inputs, and “{name}” is not one.")

    labels: Annotated[
        bool, Option(mark("Mix labels too"), mark("Inputs with labels take part, as columns of 0 and 1."))
    ] = False

    def suits(self, attribute: Attribute) -> bool:
        return attribute.role is not Role.CLASS and (
            self.labels if attribute.is_categorical else not attribute.is_coded
        )

    @staticmethod
    def width(schema: Schema, names: Sequence[str]) -> int:
        """How many columns of numbers these attributes make."""
        return sum(size if (size := len(schema[name].labels)) > 2 else 1 for name in names)

    def as_numbers(self, data: Dataset, fill: bool) -> tuple[tuple[Transform, ...], Dataset, tuple[str, ...]]:
        """The transforms that code the chosen labels, the data after them, and the names of the columns to mix.

        With `fill`, a missing label counts as the most frequent one.
        """
        chosen, transforms = self.chosen(data.schema), []
        others = set(data.schema.names).difference(chosen)
        if coded := tuple(name for name in chosen if data.schema[name].is_coded):
            filling = [Impute(attributes=coded, method="mode")] if fill else []
            for step in (*filling, OneHot(attributes=coded, split_pairs=False)):
                transforms.append(step.fit(data))
                data = transforms[-1].apply(data)
        return tuple(transforms), data, tuple(name for name in data.schema.names if name not in others)


@dataclass(frozen=True, kw_only=True, eq=False)
class Mixing(Transform, ABC):
    """The columns `made` take the place of `names`."""

    names: tuple[str, ...]
    made: tuple[str, ...]

    def with_mixtures(self, data: Dataset, mixtures: Floats) -> Dataset:
        mixed, place = set(self.names), data.schema.index(self.names[0])
        pairs = [(a, data.held(a.name)) for a in data.schema if a.name not in mixed]
        pairs[place:place] = zip(map(Attribute, self.made), mixtures, strict=True)
        return data.with_columns(pairs)

    def needs(self, outputs: frozenset[str]) -> frozenset[str]:
        return outputs if outputs.isdisjoint(self.made) else outputs.difference(self.made).union(self.names)
