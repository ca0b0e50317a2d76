"""Option values as they are written in a spec, both ways."""

import re
from collections.abc import Callable
from typing import Any

from galaxy_gui.core.cells import exact_number
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField

_SEPARATORS = {1: ",", 2: ";"}
_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
# A quote opens only where a word, a value or an item starts, so O'Brien needs none.
_PIECE = re.compile(rf"""(?<![^\s=,;])(?:{_QUOTED})|.""", re.DOTALL)
_OPEN_QUOTE = re.compile(r"""(?<![^\s=,;])["']""")


def split_outside_quotes(text: str, is_separator: Callable[[str], bool]) -> list[str]:
    parts: list[list[str]] = [[]]
    for match in _PIECE.finditer(text):
        piece = match.group()
        if len(piece) == 1 and _OPEN_QUOTE.match(text, match.start()):
            raise SpecError(tr("A quote is not closed in: {text}", text=text))
        if is_separator(piece):
            parts.append([])
        else:
            parts[-1].append(piece)
    return ["".join(part) for part in parts]


def words(spec: str) -> list[str]:
    """The spec's words, with their quotes still on."""
    return [word for word in split_outside_quotes(spec, str.isspace) if word]


def quoted(text: str) -> str:
    if re.fullmatch(r"""[^\s,;="'\\]+""", text) and text.lower() != "none":
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquoted(text: str) -> str:
    return re.sub(r"""\\(["'\\])""", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text, re.DOTALL) else text


def value_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        is_table = bool(value) and isinstance(value[0], tuple)
        return _SEPARATORS[2 if is_table else 1].join(value_text(part) for part in value)
    if isinstance(value, int | float):
        return str(value) if isinstance(value, int) else exact_number(value)
    return quoted(str(value))


def field_text(field: OptionField, value: Any) -> str:
    return value if field.choices and isinstance(value, str) else value_text(value)


def parse_value(field: OptionField, text: str, parse_nested: Callable[[str], object]) -> Any:
    def parse(part: str, depth: int) -> Any:
        part = part.strip()
        if depth:
            if field.item is not str:
                part = unquoted(part)
            items = split_outside_quotes(part, _SEPARATORS[depth].__eq__) if part else []
            return tuple(parse(item, depth - 1) for item in items)
        part = unquoted(part)
        if field.item is str:
            return part.lower() if field.choices else part
        if field.item is bool:
            return _TRUTH.get(part.lower(), part)
        if field.item not in (int, float):
            return parse_nested(part)
        try:
            return field.item(part)
        except ValueError:
            raise field.refusal(part) from None

    if text.strip().lower() == "none" and (field.optional or (field.depth and field.item is not str)):
        return None if field.optional else ()
    return field.checked(parse(text, field.depth))
