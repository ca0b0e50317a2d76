"""Gives roles to the columns of a file that does not state them, and says what was guessed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role
from galaxy_gui.core.specs.spec_text import value_text
from galaxy_gui.core.wording import excerpt, listed
from galaxy_gui.formats.grid.class_guess import likely_classes
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.identifiers import guessed_roles
from galaxy_gui.formats.grid.remarks import names_of
from galaxy_gui.formats.naming import GROUP_COLUMN, WEIGHT_COLUMN, answer_names, few_values, is_two_classes, with_roles
from galaxy_gui.formats.settings import Request

_FEW_CLASSES = 12


def with_guessed_roles(columns: Sequence[Column], request: Request) -> Dataset:
    if len(columns) > 1 and columns[0].name != request.target and _holds_weights(columns[0]):
        # As an input, the weights that balance classes would give the class away.
        fix = request.retyping(tr("Read as numbers"), Kind.NUMERIC, WEIGHT_COLUMN)
        request.note(tr("{name} is read as the weights of the rows.", name=excerpt(WEIGHT_COLUMN)), fix)
        return with_guessed_roles(columns[1:], request).replace(weights=columns[0].values)
    if len(columns) > 1:
        _mark_galaxys_own(columns, request)
    _mark_identifiers(columns, request)
    if request.like is None and request.target is None and not any(c.attribute.role is Role.CLASS for c in columns):
        _mark_class(columns, request)
    schema = with_roles([column.attribute for column in columns], request, settled=True)
    attributes, values, at = list(schema), [column.values for column in columns], schema.class_index
    if at is None or attributes[at].kind is not Kind.NUMERIC or not columns[at].is_guessed:
        return Dataset(schema, values)
    attributes[at], values[at] = _settled_class(attributes[at], values[at], request)
    return Dataset(attributes, values)


def _holds_weights(column: Column) -> bool:
    is_named = column.is_guessed and column.name == WEIGHT_COLUMN and column.attribute.kind is Kind.NUMERIC
    return is_named and bool(np.all(np.isfinite(column.values) & (column.values >= 0)))


def _mark_galaxys_own(columns: Sequence[Column], request: Request) -> None:
    """Columns that Galaxy adds to the files that it writes get their roles back."""
    answers = answer_names([column.name for column in columns]) - {request.target}
    for column in columns:
        if column.name in answers or (column.name == GROUP_COLUMN != request.target):
            column.attribute = replace(column.attribute, role=Role.IGNORED if column.name in answers else Role.GROUP)
    if ignored := [column for column in columns if column.name in answers]:
        request.note(tr("A model's answers take no part in learning: {names}.", names=names_of(ignored)))


def _mark_identifiers(columns: Sequence[Column], request: Request) -> None:
    roles = guessed_roles(columns, request.target, _has_header(request))
    for column in columns:
        if column.name in roles:
            column.attribute = replace(column.attribute, role=roles[column.name])
    if identifiers := [column for column in columns if roles.get(column.name) is Role.IDENTIFIER]:
        text = tr_n(
            "{names} is an identifier, and takes no part in learning.",
            "{names} are identifiers, and take no part in learning.",
            len(identifiers),
            names=names_of(identifiers),
        )
        # Only a number can be meant as a measure too.
        numbers = [column.name for column in identifiers if not column.attribute.is_coded]
        request.note(text, _as_input_fix(numbers) if len(identifiers) == len(numbers) == 1 else None)
    for name in (name for name, role in roles.items() if role is Role.GROUP):
        text = tr(
            "{name} marks groups of rows. It takes no part in learning, and tests keep each group together.",
            name=excerpt(name),
        )
        request.note(text, _as_input_fix([name]))


def _has_header(request: Request) -> bool:
    return request.found.get("header") is not False


def _as_input_fix(names: list[str]) -> Fix:
    return Fix(tr("Use it as an input"), f"set-role attributes={value_text(tuple(names))} role=input")


def _mark_class(columns: Sequence[Column], request: Request) -> None:
    likely = likely_classes(columns, _has_header(request))
    for column in columns:
        if column.name in likely[:1]:
            column.attribute = replace(column.attribute, role=Role.CLASS)
    if len(likely) > 1:
        text = tr(
            "Which column is to be predicted? For now it is {name}, but it could be {others}.",
            name=excerpt(likely[0]),
            others=listed(likely[1:]),
        )
        first, *others = (Fix(name, target=name) for name in likely)
        request.notes.append(Note(text, first, doubt=True, other_fixes=tuple(others)))


def _settled_class(target: Attribute, values: Floats, request: Request) -> Pair:
    distinct, name = few_values(values, _FEW_CLASSES), excerpt(target.name)
    if len(distinct) == 2 and is_two_classes(values):
        fix = request.retyping(tr("Read as numbers"), Kind.NUMERIC, target.name)
        request.note(tr("The class {name} has two values, so it is read as labels.", name=name), fix)
        labelled = replace(target, kind=Kind.NOMINAL, labels=tuple(map(exact_number, distinct)))
        return labelled, np.where(np.isnan(values), -1, values == distinct[1])
    if 2 < len(distinct) <= 0.75 * len(values) and np.all(distinct == np.floor(distinct)):
        text = tr("The class {name} has a few whole numbers, and is read as a number to predict.", name=name)
        request.note(text, request.retyping(tr("Read as labels"), Kind.NOMINAL, target.name))
    return target, values
