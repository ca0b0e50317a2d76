"""Which columns of the data as it was opened each derived column comes from."""

from dataclasses import replace
from functools import cache

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Transform
from galaxy_gui.core.schema import Attribute, Role, Schema


def sources_of(attribute: Attribute) -> tuple[str, ...]:
    """A column that no step made is its own source."""
    return attribute.sources or (attribute.name,)


def with_sources(made: Dataset, transform: Transform, before: Schema) -> Dataset:
    """What `transform` made of data with the schema `before`, with each column's sources recorded."""

    @cache
    def traced(parents: frozenset[str]) -> tuple[str, ...]:
        return tuple(sorted({source for name in parents if name in before for source in sources_of(before[name])}))

    def recorded(attribute: Attribute) -> Attribute:
        if attribute.name in before and attribute is before[attribute.name]:
            return attribute
        sources = traced(transform.made_from(attribute.name))
        return attribute if sources == sources_of(attribute) else replace(attribute, sources=sources)

    schema = made.schema.with_attributes(range(len(made.schema)), map(recorded, made.schema))
    return made if schema is made.schema else made.replace(schema)


def sharing_sources_with_class(schema: Schema) -> list[Attribute]:
    """The columns that were made from the class, that the class was made from, or that came from one column with it."""
    if schema.class_index is None:
        return []
    own = set(sources_of(schema.target))
    return [each for each in schema if each.role is not Role.CLASS and not own.isdisjoint(sources_of(each))]
