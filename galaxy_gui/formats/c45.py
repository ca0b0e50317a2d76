"""C4.5's pair of files: .names declares the class and the attributes, and .data or .test holds the rows."""

import re
from dataclasses import replace

import numpy as np

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import stage
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats.naming import unique_names
from galaxy_gui.formats.settings import ReadOptions, Request
from galaxy_gui.formats.text import SAMPLE, Buffer, as_utf8, with_plain_ends

# A backslash makes the next mark plain text.
_COMMENT = r"\|(?<!\\\|)[^\n]*"
_ENTRY_END = re.compile(r"(?<!\\)\.[ \t\r]*(?:\n|\Z)|(?<!\\)\.[ \t]+(?=[^\n:,]+:)|\n(?=[^\n]*(?<!\\):)")
_COLON, _COMMA, _ESCAPE = re.compile(r"(?<!\\):"), re.compile(r"(?<!\\),"), re.compile(r"\\([,:.|?\\])")
_FULL_STOP = re.compile(rb"\.(?<!\\\.)[ \t\r]*$", re.MULTILINE)
_ESCAPED_CELL = re.compile(rb"(?<![^,\n])[^,\n\\]*+(?:\\.[^,\n\\]*+)++")
_KINDS = {"continuous": Kind.NUMERIC, "real": Kind.NUMERIC, "date": Kind.DATE, "timestamp": Kind.DATE}
_ROLES = {"ignore": Role.IGNORED, "label": Role.IDENTIFIER}
_ORDERED = "[ordered]"


def read_c45(text: Buffer, names: Buffer, names_file: str, request: Request) -> Dataset | None:
    """None if `names` is only prose, as most of UCI's are, or does not fit the rows. They are then a text table."""
    from galaxy_gui.formats.delimited import read_delimited
    from galaxy_gui.formats.grid.kinds import read_columns
    from galaxy_gui.formats.grid.roles import with_guessed_roles

    given = request.options
    if given.header or given.separator not in (None, ",") or given.layout not in (None, "table"):
        return None
    try:
        declared = _declared(as_utf8(with_plain_ends(names), Request(ReadOptions(given.encoding)))[:].decode())
    except FileError:
        return None
    # A model that was trained without the names knows the columns by their places.
    if not declared or (request.like and not any(request.counterpart(own.name) for own in declared)):
        return None
    text = _FULL_STOP.sub(b"", re.sub(_COMMENT.encode(), b"", text))
    if b"\\" in text:
        text = _ESCAPED_CELL.sub(_quoted, text)
    if (attributes := _fitting(declared, text)) is None:
        message = tr("{name} does not fit the rows, so its names and types were not used.", name=excerpt(names_file))
        request.note(message, doubt=True)
        return None
    with stage(0, 0.5):
        grid = read_delimited(text, ".csv", replace(request, options=replace(given, separator=",")))
    grid = grid.where(
        (grid.filled > 0) & (grid.lines >= (given.first_row or 1)) & (grid.lines <= (given.last_row or np.inf))
    )
    if grid.lengths is not None and len(odd := np.flatnonzero(grid.lengths != len(attributes))):
        message = tr(
            "Line {line} has {found} values, but {name} declares {expected}.",
            line=grid.lines[odd[0]],
            found=grid.lengths[odd[0]],
            name=excerpt(names_file),
            expected=len(attributes),
        )
        raise FileError(message)
    request.note(tr("The names and types of the columns come from {name}.", name=excerpt(names_file)))
    unique = unique_names([own.name for own in attributes], request)
    attributes = [replace(own, name=name) for own, name in zip(attributes, unique, strict=True)]
    grid = replace(
        grid.only(range(len(attributes))), decimals=dict.fromkeys(range(len(attributes)), given.decimal or ".")
    )
    with stage(0.5, 1):
        return with_guessed_roles(read_columns(grid, attributes, request), request)


def _declared(names: str) -> list[Attribute]:
    """The columns in order, or none. The first entry lists the classes or, as in C5.0, names the class attribute."""
    entries = [entry.strip() for entry in _ENTRY_END.split(re.sub(_COMMENT, "", names)) if entry.strip()]
    # An attribute that a formula defines has no column.
    pairs = [_COLON.split(entry, 1) for entry in entries[1:] if ":=" not in entry]
    if not pairs or _COLON.search(entries[0]) or any(len(pair) < 2 for pair in pairs):
        return []
    attributes = [_attribute(_plain(name), kind.strip()) for name, kind in pairs]
    if (target := _plain(entries[0])) not in [own.name for own in attributes]:
        taken = any(own.name == "class" for own in attributes)
        attributes.append(_attribute(target := "target" if taken else "class", entries[0]))
    if any(len(own.labels) == 1 and " " in own.labels[0] for own in attributes):
        return []
    return [replace(own, role=Role.CLASS) if own.name == target else own for own in attributes]


def _attribute(name: str, declaration: str) -> Attribute:
    word = declaration.lower()
    if word in _KINDS:
        return Attribute(name, _KINDS[word])
    if word in _ROLES or re.fullmatch(r"discrete(\s+\d+)?|symbolic|time", word):
        return Attribute(name, Kind.NOMINAL, role=_ROLES.get(word, Role.INPUT))
    labels = dict.fromkeys(filter(None, map(_plain, _COMMA.split(declaration.removeprefix(_ORDERED)))))
    labels.pop("?", None)
    return Attribute(name, Kind.ORDINAL if word.startswith(_ORDERED) else Kind.NOMINAL, tuple(labels))


def _plain(text: str) -> str:
    return _ESCAPE.sub(r"\1", " ".join(text.split()))


def _quoted(cell: re.Match[bytes]) -> bytes:
    return ('"' + _plain(cell[0].decode()).replace('"', '""') + '"').encode()


def _fitting(declared: list[Attribute], text: bytes) -> list[Attribute] | None:
    """The attributes that the first rows hold: all, or in new rows all but the class."""
    lines = re.sub('"[^"\n]*"', "?", text[:SAMPLE].decode(errors="ignore")).split("\n")
    rows = [[cell.strip() for cell in line.split(",")] for line in lines if line.strip()][:50]
    for attributes in (declared, [own for own in declared if own.role is not Role.CLASS]):
        whole = [row for row in rows if len(row) == len(attributes)]
        if whole and 2 * len(whole) >= len(rows) and all(map(_fits, attributes, zip(*whole, strict=True))):
            return attributes
    return None


def _fits(attribute: Attribute, cells: tuple[str, ...]) -> bool:
    known = [cell.casefold() for cell in cells if cell not in ("", "?", "N/A")]
    if attribute.labels:
        fitting = sum(map({label.casefold() for label in attribute.labels}.__contains__, known))
    else:
        fitting = sum(attribute.is_coded or any(map(str.isdigit, cell)) for cell in known)
    return 2 * fitting >= len(known)
