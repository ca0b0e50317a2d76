"""The declarations above @data."""

import re
from dataclasses import dataclass, field

from galaxy_gui.core.errors import FileError, suggestion
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.core.wording import excerpt
from galaxy_gui.formats import limits
from galaxy_gui.formats.arff.java_dates import ISO_PATTERN, DatePattern
from galaxy_gui.formats.arff.tokens import split, unquoted
from galaxy_gui.formats.naming import described
from galaxy_gui.formats.text import Buffer

# A comment that starts so holds what ARFF has no word for, as in `% galaxy: kind=ordinal role=class`.
DETAILS = "% galaxy:"
_KINDS = {"numeric": Kind.NUMERIC, "real": Kind.NUMERIC, "integer": Kind.NUMERIC, "string": Kind.TEXT}
_LINE = re.compile(rb"[^\n]*\n?")


class BadLine(Exception):
    """What is wrong with a line, for a caller that knows its number."""

    def at(self, line: int) -> FileError:
        return FileError(tr("Line {line}: {problem}", line=line, problem=self))


@dataclass
class Header:
    """`patterns` are by column. `end` is where the rows begin, in bytes."""

    attributes: list[Attribute] = field(default_factory=list)
    patterns: dict[int, DatePattern] = field(default_factory=dict)
    states_roles: bool = False
    end: int = 0


def read_header(text: Buffer) -> Header:
    header = Header()
    for number, line in enumerate(_LINE.finditer(text), 1):
        if not number % 256:
            checkpoint()
            limits.check_shape(0, len(header.attributes))
        tokens, comment = split(line[0].decode().removesuffix("\n"))
        keyword = tokens[0].lower() if tokens else None
        try:
            if keyword == "@attribute":
                declare(header, tokens[1:], comment)
            elif keyword == "@data":
                if not header.attributes:
                    raise BadLine(tr("no attributes are declared before @data."))
                header.end = line.start() + line[0].lower().index(b"@data") + len(b"@data")
                return header
            elif keyword not in (None, "@relation"):
                raise BadLine(tr("expected @relation, @attribute or @data, not {word}.", word=excerpt(tokens[0])))
        except BadLine as problem:
            raise problem.at(number) from None
    raise FileError(tr("It has no @data line."))


def declare(header: Header, tokens: list[str], comment: str = "") -> None:
    """Add the attribute that the tokens after @attribute describe."""
    if len(tokens) < 2 or tokens[0] in "{}":
        raise BadLine(tr("an attribute needs a name and a type."))
    name, word = unquoted(tokens[0]), unquoted(tokens[1]).lower()
    if tokens[1] == "{":
        if "}" not in tokens:
            raise BadLine(tr("the labels of {name} have no closing brace.", name=excerpt(name)))
        attribute = Attribute(name, Kind.NOMINAL, tuple(dict.fromkeys(map(unquoted, tokens[2 : tokens.index("}")]))))
    elif word == "date":
        attribute = Attribute(name, Kind.DATE)
        pattern = unquoted(tokens[2]) if len(tokens) > 2 and tokens[2] != "{" else ISO_PATTERN
        try:
            header.patterns[len(header.attributes)] = DatePattern(pattern)
        except ValueError:
            raise BadLine(tr("{pattern} is not a date pattern.", pattern=excerpt(pattern))) from None
    elif word == "relational":
        raise BadLine(
            tr("{name} is relational, and Galaxy reads flat tables only. Flatten it in WEKA.", name=excerpt(name))
        )
    elif word in _KINDS:
        attribute = Attribute(name, _KINDS[word])
    else:
        message = tr("{word} is not a type. A name with spaces needs quotes.", word=excerpt(word))
        raise BadLine(message + suggestion(word[:40], [*_KINDS, "date"]))
    details = dict(re.findall(r"\b(\w+)=(\w+)", comment)) if comment.startswith(DETAILS) else {}
    header.states_roles |= "role" in details
    header.attributes.append(described(attribute, details))
