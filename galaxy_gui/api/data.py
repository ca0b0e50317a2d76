"""Opening, changing and saving data."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from galaxy_gui import formats
from galaxy_gui.api.second_tables import with_table
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, Note, SpecError
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Kind, Role, Schema
from galaxy_gui.core.specs.spec_text import quoted
from galaxy_gui.core.steps.preparation import run_steps
from galaxy_gui.formats.naming import is_two_classes
from galaxy_gui.formats.provenance import remember_file
from galaxy_gui.formats.samples import load_sample
from galaxy_gui.registry import resolve
from galaxy_gui.reports.findings import findings_in

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "Dataset | str | os.PathLike[str] | pd.DataFrame"
Steps: TypeAlias = str | Filter | Iterable[str | Filter]


def load(
    source: Source,
    *,
    target: str | int | None = None,
    ignore: str | Iterable[str] = (),
    groups: str | None = None,
    **options: Any,
) -> Dataset:
    """Open a file or a DataFrame as a data set.

    Args:
        source: A path, a DataFrame, or a data set whose roles are to change.
        target: The name of the class. Without it, Galaxy chooses one and says so in a note.
        ignore: The names of attributes that learners should not see.
        groups: The column that names each row's subject. A subject's rows stay on one side of every test.
        options: How to read the file, such as `separator`, `decimal` or `sheet`. The page on data files lists them.

    Returns:
        A `Dataset`. Its `notes` say what was guessed.

    Example:
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"hours": [1.5, 9.0, 7.5], "result": ["fail", "pass", "pass"]})
        >>> gx.load(frame, target="result").schema.target.labels
        ('fail', 'pass')
    """
    target = None if target is None else str(target)
    if isinstance(source, Dataset) and options:
        raise SpecError(tr("{option} says how to read a file, and this data is open already.", option=min(options)))
    data = source if isinstance(source, Dataset) else formats.read(source, target=target, **options).data
    data = with_roles(data, target, ignore)
    return remember_file(data if groups is None else with_group_role(data, groups), source, options)


def sample(name: str) -> Dataset:
    """One of the data sets that come with Galaxy.

    Args:
        name: Its name, such as "iris", "credit-g" or "weather.nominal".

    Returns:
        A `Dataset`.

    Example:
        >>> len(gx.sample("iris"))
        150
    """
    return load_sample(name)


def save(data: Source, path: str | os.PathLike[str], *, steps: Steps = (), **options: Any) -> tuple[Note, ...]:
    """Write data to a file.

    Args:
        data: A data set, a path or a DataFrame.
        path: Where to write. The extension, such as .csv, .xlsx or .arff, chooses the format.
        steps: The steps that made the data, if `apply_filters` did not.
        options: How to write the file, such as `separator` or `decimal`.

    Returns:
        Notes on what should be known about the file, such as what its format cannot hold.

    Example:
        >>> notes = gx.save(gx.sample("iris"), "iris.csv")
        >>> len(gx.load("iris.csv"))
        150
    """
    table = load(data)
    left_out = formats.write(table, path, **options) or ()
    return *left_out, *_seen_class_notes([(step, table.schema) for step in _parsed(steps)])


def apply_filters(data: Source, filters: Steps) -> Dataset:
    """Run steps on data, each fitted on all rows.

    To test a learner, give the steps to `evaluate` instead, so that they do not see the test rows.

    Args:
        data: A data set, a path or a DataFrame.
        filters: The steps, as specs, in order.

    Returns:
        A new `Dataset`.

    Example:
        >>> scaled = gx.apply_filters(gx.sample("iris"), ["normalize"])
        >>> float(scaled.column("petalwidth").max())
        1.0
    """
    source = load(data)
    if not (stages := run_steps(as_steps(filters), source)):
        return source
    schemas = (source.schema, *(stage.data.schema for stage in stages))
    notes = _seen_class_notes([(stage.step, schema) for stage, schema in zip(stages, schemas, strict=False)])
    return stages[-1].data.replace(row_ids=None).with_notes(*notes)


def findings(data: Source) -> tuple[Note, ...]:
    """What deserves a look: an input that gives the class away, repeats, rare classes, constants, outliers and skew.

    Args:
        data: A data set, a path or a DataFrame.

    Returns:
        Notes, the gravest first. Each one's `fix.step` is the spec of a step that mends it.

    Example:
        >>> [note.fix.step for note in gx.findings(gx.sample("ionosphere"))]
        ['remove attributes=a02']
    """
    return findings_in(load(data))


def _seen_class_notes(steps: list[tuple[Filter, Schema]]) -> tuple[Note, ...]:
    if not (names := dict.fromkeys(step.name for step, schema in steps if step.sees_class(schema))):
        return ()
    text = tr(
        "The class of every row has shaped this data, through {steps}. Scores from testing on it can be too high, "
        "or not hold for new rows. For a fair test, use the data from before, with the same steps.",
        steps=", ".join(names),
    )
    return (Note(text, doubt=True),)


def as_steps(filters: Steps | None) -> tuple[Filter, ...]:
    """Ready to run. A step that names a second table reads it now."""
    return tuple(map(with_table, _parsed(filters)))


def _parsed(filters: Steps | None) -> tuple[Filter, ...]:
    listed = [filters] if isinstance(filters, str | Filter) else () if filters is None else filters
    return tuple(resolve(step, Filter) for step in listed)


def is_acted_on(note: Note, steps: tuple[Filter, ...]) -> bool:
    """Whether one of its fixes is among the steps."""
    return any(step in steps for step in _parsed(fix.step for fix in note.fixes if fix.step))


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
    data = data if schema is data.schema else data.replace(schema)
    return data if target is None else data.with_role(target, Role.CLASS)


def with_group_role(data: Dataset, name: str) -> Dataset:
    if data.schema[name].role is Role.CLASS:
        raise DataError(tr("“{name}” cannot be both the class and the groups.", name=name))
    return data.with_role(name, Role.GROUP)
