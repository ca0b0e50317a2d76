"""Option values as they are written in a spec, both ways."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField, check_depth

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


def join_brackets(parts: Iterable[str], separator: str, may_open: Callable[[str], bool]) -> Iterator[str]:
    """The parts, joined again wherever a separator stood inside round brackets.

    Brackets count only from a part that `may_open`, so a label such as (0-5] needs no quotes elsewhere.
    """
    held: list[str] = []
    depth = 0
    for part in parts:
        if held or may_open(part):
            for piece in _PIECE.findall(part):
                depth += (piece == "(") - (piece == ")")
                check_depth(depth)
        held.append(part)
        if depth <= 0:
            yield separator.join(held)
            held, depth = [], 0
    if held:
        raise SpecError(tr("A bracket is not closed in: {text}", text=separator.join(held)))


def quoted(text: str) -> str:
    if re.fullmatch(r"""[^\s,;=()"'\\]+""", text) and text.lower() != "none":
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


def field_text(field: OptionField, value: Any, full: bool = False) -> str:
    """An option's value as a spec writes it. With `full`, an algorithm in it spells out its defaults."""
    if field.holds_algorithms and value is not None:
        specs = (member.full_spec if full else member.spec for member in (value if field.depth else [value]))
        # Brackets nest as they are, where quotes would double their backslashes at each level.
        return ",".join(f"({spec})" if " " in spec else spec for spec in specs)
    return value if field.choices and isinstance(value, str) else value_text(value)


def member_spec(text: str) -> str:
    """The spec of an algorithm inside another, without the brackets or quotes around it."""
    text = text.strip()
    return text[1:-1] if text.startswith("(") and text.endswith(")") else unquoted(text)


def _member_specs(text: str) -> list[str]:
    """The specs in a list such as c45,(knn k=3). A list that starts with a bare name may be enclosed as a whole."""

    def items(listing: str) -> list[str]:
        parts = join_brackets(split_outside_quotes(listing, ",".__eq__), ",", lambda part: True)
        return [member_spec(part) for part in parts]

    specs = items(text) if text.strip() else []
    return items(specs[0]) if len(specs) == 1 and re.match(r"\s*(\(|[^\s,]+\s*,)", specs[0]) else specs


def parse_value(field: OptionField, text: str, parse_nested: Callable[[str], object]) -> Any:
    """An option's value from its text in a spec. `parse_nested` makes an algorithm from a spec."""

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
        try:
            return field.item(part)
        except ValueError:
            raise field.refusal(part) from None

    if text.strip().lower() == "none" and (field.optional or (field.depth and field.item is not str)):
        return None if field.optional else ()
    if field.holds_algorithms:
        members = [parse_nested(spec) for spec in (_member_specs(text) if field.depth else [member_spec(text)])]
        return field.checked(members if field.depth else members[0])
    return field.checked(parse(text, field.depth))
