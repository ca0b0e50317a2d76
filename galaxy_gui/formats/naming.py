"""Names and roles of columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Attribute, Kind, Role, Scale, Schema
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats.settings import Request

WEIGHT_COLUMN = "row weight"
# Copies of a row have the same number in it.
GROUP_COLUMN = "row group"
# In so few rows, the class may well differ in each, or take two values by chance.
FEW_ROWS = 5
_HUMP, _WORD = re.compile(r"(?<=[a-z])(?=[A-Z])"), re.compile(r"[^\W_]+|#")
_ANSWERS = ("predicted", "outcome", "residual", "fold")
_FINER = {Kind.NOMINAL: Kind.ORDINAL, Kind.NUMERIC: Kind.DATE}
_ROLES, _SCALES = {role.value: role for role in Role}, {scale.value: scale for scale in Scale}


def unique_names(names: Sequence[str], request: Request) -> list[str]:
    """Blank names are made up, and repeats get a suffix. Both are data, so neither is translated."""
    taken, counts, unique, renamed = set(names), dict[str, int](), [], []
    if len(taken) == len(names) and "" not in taken:
        return list(names)
    for position, given in enumerate(names, 1):
        name = stem = given or f"column{position}"
        if stem in counts or (not given and stem in taken):
            while name in taken:
                counts[stem] = counts.get(stem, 1) + 1
                name = f"{stem}_{counts[stem]}"
            renamed.append(excerpt(name))
        counts.setdefault(stem, 1)
        taken.add(name)
        unique.append(name)
    if renamed:
        request.note(tr("Repeated column names got a suffix: {names}.", names=some_of(renamed)))
    return unique


def weight_name(schema: Schema) -> str:
    """For the column that holds row weights in a format that has no other place for them."""
    name = WEIGHT_COLUMN
    while name in schema:
        name = "row " + name
    return name


def name_words(name: str) -> str:
    """A column's name as lower-case words: PatientID, patient_id and Patient Id all give "patient id"."""
    parted = name[-100:] if name.islower() else _HUMP.sub(" ", name[-100:])
    return " ".join(_WORD.findall(parted)).casefold()


def answer_names(names: Sequence[str]) -> set[str]:
    """The columns that Galaxy added to these rows as a model's answers, which know the class."""
    later = names[names.index("predicted") :] if "predicted" in names else ()
    is_added = all(name in _ANSWERS or (name.startswith("p(") and name.endswith(")")) for name in later)
    return set(later) if is_added else set()


def few_values(values: Floats, most: int) -> Floats:
    """The distinct values in order, or none if there are more than `most`."""
    for some in (values[:100], values):
        distinct = np.unique(some[~np.isnan(some)])
        if len(distinct) > most:
            return distinct[:0]
    return distinct


def is_two_classes(values: Floats) -> bool:
    """Whether a class of these numbers is taken for labels."""
    distinct = few_values(values, 2)
    return len(distinct) == 2 and (len(values) > FEW_ROWS or bool(np.all(distinct == np.floor(distinct))))


def _default_class(attributes: Sequence[Attribute]) -> int | None:
    return next((index for index in reversed(range(len(attributes))) if attributes[index].is_input), None)


def with_roles(attributes: Sequence[Attribute], request: Request, settled: bool = False) -> Schema:
    """The roles of `like`, or the class that the caller or the file names. Failing that, and unless the file has
    `settled` that there is none, the last input is the class.
    """
    if (like := request.like) is not None:
        return Schema(tuple(replace(own, role=_role_like(own, like)) for own in attributes))
    listed = list(attributes)
    chosen = None if settled else _default_class(listed)
    for position in [position for position, own in enumerate(listed) if own.role is Role.CLASS]:
        listed[position], chosen = replace(listed[position], role=Role.INPUT), position
    if request.target is not None:
        return Schema(tuple(listed)).with_role(request.target, Role.CLASS)
    if chosen is not None:
        listed[chosen] = replace(listed[chosen], role=Role.CLASS)
    return Schema(tuple(listed))


def _role_like(own: Attribute, like: Schema) -> Role:
    if own.name in like:
        return like[own.name].role
    return Role.INPUT if own.role is Role.CLASS else own.role


def described(attribute: Attribute, details: Mapping[str, object]) -> Attribute:
    """With the kind, role and scale that Galaxy wrote beside a column, as far as they fit it."""
    if not details:
        return attribute
    finer = _FINER.get(attribute.kind)
    kind = finer if finer is not None and details.get("kind") == finer else attribute.kind
    role, scale = _ROLES.get(str(details.get("role")), attribute.role), _SCALES.get(str(details.get("scale")))
    return Attribute(attribute.name, kind, attribute.labels, role, scale)
