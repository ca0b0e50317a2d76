"""Opening, changing and saving data."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from galaxy_gui import formats
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.preparation import run_steps
from galaxy_gui.core.schema import Kind, Role
from galaxy_gui.core.spec_text import quoted
from galaxy_gui.formats.naming import is_two_classes
from galaxy_gui.formats.samples import load_sample
from galaxy_gui.registry import resolve

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "Dataset | str | os.PathLike[str] | pd.DataFrame"
Steps: TypeAlias = str | Filter | Iterable[str | Filter]


def load(
    source: Source, *, target: str | int | None = None, ignore: str | Iterable[str] = (), **options: Any
) -> Dataset:
    """Open a file or a DataFrame. The class is the last column unless `target` names another."""
    target = None if target is None else str(target)
    if isinstance(source, Dataset) and options:
        raise SpecError(tr("{option} says how to read a file, and this data is open already.", option=min(options)))
    data = source if isinstance(source, Dataset) else formats.read(source, target=target, **options).data
    return with_roles(data, target, ignore)


def sample(name: str) -> Dataset:
    """One of the data sets that come with Galaxy, such as "iris"."""
    return load_sample(name)


def save(data: Source, path: str | os.PathLike[str], **options: Any) -> None:
    """Write data in the format that the extension names."""
    formats.write(load(data), path, **options)


def apply_filters(data: Source, filters: Steps) -> Dataset:
    """The data after these steps, fitted on all its rows. To test a learner, give the steps to `evaluate` instead."""
    source = load(data)
    stages = run_steps(as_steps(filters), source)
    return stages[-1].data.replace(row_ids=None) if stages else source


def as_steps(filters: Steps | None) -> tuple[Filter, ...]:
    listed = [filters] if isinstance(filters, str | Filter) else () if filters is None else filters
    return tuple(resolve(step, Filter) for step in listed)


def steps_for_two_valued_class(data: Dataset) -> tuple[Filter, ...]:
    """As on opening a file, a numeric class of two values is taken for labels. Any other class needs no step."""
    target = data.schema.target
    if target.kind is Kind.NUMERIC and is_two_classes(data.target):
        return as_steps(f"set-type attributes={quoted(target.name)} type=nominal")
    return ()


def with_roles(data: Dataset, target: str | None, ignore: str | Iterable[str]) -> Dataset:
    schema, ignored = data.schema, [ignore] if isinstance(ignore, str) else [] if ignore is None else list(ignore)
    if target is not None and target in ignored:
        raise DataError(tr("“{name}” cannot be both the class and ignored.", name=target))
    for name in ignored:
        schema = schema.with_role(str(name), Role.IGNORED)
    if target is not None:
        schema = schema.with_role(target, Role.CLASS)
    return data if schema is data.schema else data.replace(schema)
