"""Orange's headers: rows of names, types and flags, or one row of names such as cD#kind."""

import re

import numpy as np

from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats.grid.cells import Grid, Row
from galaxy_gui.formats.grid.figures import CellKinds, sample_size
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import Request

_KINDS = {"continuous": Kind.NUMERIC, "discrete": Kind.NOMINAL, "string": Kind.TEXT, "time": Kind.DATE}
_KINDS |= {word[0]: kind for word, kind in _KINDS.items()} | {"numeric": Kind.NUMERIC, "text": Kind.TEXT}
_ROLES = {"class": Role.CLASS, "meta": Role.IDENTIFIER, "ignore": Role.IGNORED, "weight": Role.IGNORED}
_ROLES |= {word[0]: role for word, role in _ROLES.items()}
_FLAGGED = re.compile(r"([cmiw]?[CDST]|[CDST]?[cmiw])#(\S.*)")


def with_flags(names: list[str], body: Grid) -> list[Attribute | str]:
    """The names, with what their prefixes declare. A lone one such as S#1 or C#skill is only a name."""
    flagged = {at: match for at, name in enumerate(names) if (match := _FLAGGED.fullmatch(name))}
    bare = [flagged[at][2] if at in flagged else name for at, name in enumerate(names)]
    named = [match[1] for match in flagged.values() if not match[2].isdecimal()]
    if len(set(bare)) < len(bare) or (len(named) < 2 and "".join(named) == "".join(named).upper()):
        return list(names)
    attributes, figures = (
        list[Attribute | str](names),
        CellKinds(body.between(0, sample_size(body))).figure_columns(slice(None)),
    )
    for at, match in flagged.items():
        kind = match[1].strip("cmiw").lower() or ("c" if at in figures else "d")
        attributes[at] = _declared(match[2], kind, match[1].strip("CDST"))
    return attributes


def has_declarations(grid: Grid) -> bool:
    if len(grid) < 2:
        return False
    types = [cell for cell in grid.row(1) if cell]
    if _KINDS.keys().isdisjoint(types) or not all(cell in _KINDS or " " in cell for cell in types):
        return False
    if any(flags := _flags(grid)):
        # Letters such as c and m are also data, unless one is spelled out or the row has gaps.
        return None in flags or any(len(flag or "") > 1 for flag in flags)
    return bool(len(types) > 1 and (len(grid) == 2 or grid.lines[2] > grid.lines[1] + 1))


def split_declarations(grid: Grid, request: Request) -> tuple[list[Attribute | str], Grid]:
    grid = grid.only(np.flatnonzero(grid.is_used))
    given, types = grid.rows(0, 2)
    names = unique_names([name or "" for name in given], request)
    attributes = [_declared(*column) for column in zip(names, types, _flags(grid), strict=True)]
    return attributes, grid.between(3 if any(_flags(grid)) else 2)


def _flags(grid: Grid) -> Row:
    """A blank row of flags is no longer in the grid."""
    for row in grid.rows(2, 3):
        if all(word in _ROLES or re.fullmatch(r"\w+=.*", word) for cell in row for word in _words(cell)):
            return row
    return [None] * grid.width


def _declared(name: str, declared: str | None, flags: str | None) -> Attribute | str:
    role = next((_ROLES[word] for word in _words(flags) if word in _ROLES), Role.INPUT)
    if declared is None:
        return name if role is Role.INPUT else Attribute(name, Kind.NOMINAL, role=role)
    if declared in _KINDS:
        return Attribute(name, _KINDS[declared], role=role)
    return Attribute(name, Kind.NOMINAL, tuple(dict.fromkeys(_words(declared))), role)


def _words(cell: str | None) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", cell or "")]
