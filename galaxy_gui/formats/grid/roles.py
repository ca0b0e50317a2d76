"""Finds the identifiers and the class of a file that does not state them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.arrays import Floats
from galaxy_gui.core.cells import exact_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.schema import Attribute, Kind, Pair, Role
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats.grid.columns import Column
from galaxy_gui.formats.grid.remarks import names_of
from galaxy_gui.formats.naming import FEW_ROWS, WEIGHT_COLUMN, few_values, is_two_classes, with_roles
from galaxy_gui.formats.settings import Request

_ID = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|ident\w*|unnamed: 0)|.*[a-z](Id|ID)")
_COUNTER = re.compile(
    r"(?i)(.*[\W_])?(l\.?p|nr|no|num|number|numer|row|rownames|index|idx|obs)\.?([\W_].*)?|#|(user|cust\w*|passenger|patient|record|order|item)id"
)
_FEW_CLASSES = 12


def with_guessed_roles(columns: Sequence[Column], request: Request) -> Dataset:
    if len(columns) > 1 and columns[0].name != request.target and _holds_weights(columns[0]):
        # As an input, the weights that balance classes would give the class away.
        fix = request.retyping(tr("Read as numbers"), Kind.NUMERIC, WEIGHT_COLUMN)
        request.note(tr("{name} is read as the weights of the rows.", name=excerpt(WEIGHT_COLUMN)), fix)
        return with_guessed_roles(columns[1:], request).replace(weights=columns[0].values)
    identifiers = [
        column
        for column in columns
        if column.name != request.target and _is_identifier(column, is_last=column is columns[-1])
    ]
    for column in identifiers:
        column.attribute = replace(column.attribute, role=Role.IDENTIFIER)
    if identifiers:
        text = tr_n(
            "{names} differs in every row, so it is an identifier and takes no part in learning.",
            "{names} differ in every row, so they are identifiers and take no part in learning.",
            len(identifiers),
            names=names_of(identifiers),
        )
        request.note(text)
    schema = with_roles([column.attribute for column in columns], request)
    attributes, values, at = list(schema), [column.values for column in columns], schema.class_index
    if at is None or attributes[at].kind is not Kind.NUMERIC or not columns[at].is_guessed:
        return Dataset(schema, values)
    attributes[at], values[at] = _settled_class(attributes[at], values[at], request)
    return Dataset(attributes, values)


def _holds_weights(column: Column) -> bool:
    is_named = column.is_guessed and column.name == WEIGHT_COLUMN and column.attribute.kind is Kind.NUMERIC
    return is_named and bool(np.all(np.isfinite(column.values) & (column.values >= 0)))


def _is_identifier(column: Column, is_last: bool) -> bool:
    attribute, values = column.attribute, column.values
    if not column.is_guessed or attribute.role is not Role.INPUT or len(values) <= (FEW_ROWS if is_last else 1):
        return False
    if column.labels is not None:
        # Numbers that a stray word turned into labels are a fault to mend, and no identifier.
        is_varied = len(attribute.labels) == len(values) and not len(column.strays)
        return is_varied and not column.labels.are_sentences
    if attribute.kind is not Kind.NUMERIC or not values.item(0).is_integer():
        return False
    if _ID.fullmatch(column.name[-100:]):
        return bool(np.all(values == np.floor(values))) and len(np.unique(values)) == len(values)
    return bool(_COUNTER.fullmatch(column.name[-100:])) and np.array_equal(values, values[0] + np.arange(len(values)))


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
