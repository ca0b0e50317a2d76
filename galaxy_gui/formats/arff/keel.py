"""KEEL's .dat files: ARFF with ranges, lists of inputs and outputs, and labels that only commas part."""

import re
from dataclasses import replace

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.schema import Role
from galaxy_gui.core.wording import excerpt, some_of
from galaxy_gui.formats.arff.header import Header, read_header
from galaxy_gui.formats.arff.reader import read_rows
from galaxy_gui.formats.arff.tokens import ONE_VALUE, split, token_for, unquoted
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import Buffer

_DATA = re.compile(rb"(?im)^[ \t]*@data\b")
_KEEL_ONLY = re.compile(rb"(?im)^[ \t]*@(?:(?:in|out)puts?\s|attribute\s+\S+\s+(?:real|integer)\[)")
_ROLES = re.compile(r"(?im)^[ \t]*@(in|out)puts?\b(.*)")
_RANGE = re.compile(r"(?i)\b(real|integer|numeric)\[")
_LABELS = re.compile(r"(?im)^([ \t]*@attribute[^{\n]*\{)(.*)\}")


def is_keel(text: Buffer, extension: str) -> bool:
    """For text that starts as ARFF does."""
    if (data := _DATA.search(text)) is None:
        return False
    is_ranged = extension == ".dat" and text.find(b"]", 0, data.start()) >= 0
    return is_ranged or bool(_KEEL_ONLY.search(text, 0, data.start()))


def read_keel(text: Buffer, request: Request) -> Dataset:
    """It is rewritten as ARFF line for line, so that errors name the right lines."""
    data = _DATA.search(text)
    assert data is not None
    declarations, rows = text[: data.end()].decode(), bytes(text[data.end() :]).replace(b"<null>", b"?")
    needing_quotes = set[str]()

    def quoted(match: re.Match[str]) -> str:
        if "'" in match[2] or '"' in match[2]:
            return match[0]
        labels = [label.strip() for label in match[2].split(",")]
        needing_quotes.update(label for label in labels if label and not ONE_VALUE.fullmatch(label))
        return match[1] + ",".join(map(token_for, filter(None, labels))) + "}"

    head = _LABELS.sub(quoted, _RANGE.sub(r"\1 [", _ROLES.sub("", declarations))).encode()
    if needing_quotes:
        labels = "|".join(map(re.escape, needing_quotes)).encode()
        cell = re.compile(rb"(?<=[,\n])[ \t]*(%b)(?=[ \t\r]*(?:[,\n]|\Z))" % labels)
        rows = cell.sub(lambda match: token_for(match[1].decode()).encode(), rows)
    header = read_header(head)
    _state_roles(header, declarations, request)
    return read_rows(head + rows, header, request)


def _state_roles(header: Header, declarations: str, request: Request) -> None:
    names = dict.fromkeys(attribute.name for attribute in header.attributes)
    listed: dict[str, list[str]] = {"in": [], "out": []}
    for side, line in _ROLES.findall(declarations):
        for name in map(unquoted, split(line)[0]):
            if name not in names:
                message = tr("Its inputs or outputs list {name}, which is no attribute.", name=excerpt(name))
                raise FileError(message + suggestion(name, names))
            listed[side.lower()].append(name)
    inputs = set(listed["in"] or names.keys() - listed["out"])
    outputs = listed["out"] or [name for name in names if name not in inputs]
    roles = dict.fromkeys(inputs, Role.INPUT) | dict.fromkeys(outputs[:1], Role.CLASS)
    header.attributes = [replace(own, role=roles.get(own.name, Role.IGNORED)) for own in header.attributes]
    header.states_roles = bool(listed["in"])
    if request.like is None and (ignored := [name for name in names if name not in roles and name != request.target]):
        request.note(
            tr("The file does not list these as inputs, so they are ignored: {names}.", names=some_of(ignored))
        )
