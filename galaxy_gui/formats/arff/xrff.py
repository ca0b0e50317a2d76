"""XRFF, which is ARFF written as XML. Its declarations and rows are handed to ARFF's reader."""

import re
from dataclasses import replace
from xml.parsers import expat

from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint, stage
from galaxy_gui.core.runtime.parallel import blocks
from galaxy_gui.core.schema import Role
from galaxy_gui.formats.arff.header import BadLine, Header, declare
from galaxy_gui.formats.arff.reader import read_rows
from galaxy_gui.formats.arff.tokens import MISSING, token_for
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import SAMPLE, Buffer

_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s++|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?dataset[\s>\[]", re.DOTALL)
_ENCODING = re.compile(rb"<\?xml[^>]*encoding\s*=\s*[\"'](?!(?i:utf))")


def is_xrff(text: Buffer) -> bool:
    start = _START.match(text)
    return start is not None and text.find(b"<attributes", start.end(), start.end() + 16 * SAMPLE) >= 0


def states_encoding(content: Buffer) -> bool:
    """Whether it names a code page, which then need not be guessed."""
    return bool(_ENCODING.match(content))


def read_xrff(text: Buffer, request: Request, encoding: str | None = "utf-8") -> Dataset:
    """With no `encoding`, the XML's own declaration gives it."""
    parser = expat.ParserCreate(encoding)
    document = _Document(parser)
    try:
        with stage(0, 0.8):
            for block in blocks(len(text), 1 << 18):
                checkpoint(block.start / len(text))
                parser.Parse(text[block], block.stop == len(text))
    except (expat.ExpatError, LookupError, ValueError):
        raise BadLine(tr("the XML is damaged or cut short.")).at(parser.CurrentLineNumber) from None
    except BadLine as problem:
        raise problem.at(parser.CurrentLineNumber) from None
    if not document.header.attributes:
        raise FileError(tr("It has no columns."))
    with stage(0.8, 1):
        return read_rows(document.rows, document.header, request, document.lines)


class _Document:
    """Gathers what the parser meets. `rows` is ARFF, and `lines` has the line of the XML where each row starts."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self.header, self.rows, self.lines = Header(), bytearray(), list[int]()
        self._parser, self._text, self._tokens = parser, list[str](), list[str]()
        # The XML attributes of the enclosing <attribute> or <instance>, and of the latest <value>.
        self._outer: dict[str, str] = {}
        self._value: dict[str, str] = {}
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def _refuse_entity(self, *details: object) -> None:
        # Entities can multiply a small file many millions of times, or point at other files.
        raise BadLine(tr("XML entities are not allowed. Write their text in their place."))

    def _start(self, tag: str, details: dict[str, str]) -> None:
        self._text.clear()
        if tag == "value":
            self._value = details
        elif tag in ("instance", "attribute"):
            self._outer, self._tokens = details, []
            if tag == "instance":
                self.lines.append(self._parser.CurrentLineNumber)
            elif details.get("type") == "relational":
                self._declare()

    def _end(self, tag: str) -> None:
        if tag == "value":
            text = "".join(self._text).strip()
            token = MISSING if text == MISSING or self._value.get("missing") == "yes" else token_for(text)
            if self._outer.get("type") == "sparse":
                # XRFF counts from 1.
                token = f"{int(self._value['index']) - 1} {token}"
            self._tokens.append(token)
        elif tag == "label":
            self._tokens.append(token_for("".join(self._text).strip()))
        elif tag == "attribute":
            self._declare()
        elif tag == "instance":
            row = ",".join(self._tokens)
            row = f"{{{row}}}" if self._outer.get("type") == "sparse" or not row else row
            weight = f",{{{token_for(self._outer['weight'])}}}" if "weight" in self._outer else ""
            self.rows += f"{row}{weight}\n".encode()

    def _declare(self) -> None:
        name, kind, pattern = (self._outer.get(key, "") for key in ("name", "type", "format"))
        tokens = ["{", *self._tokens, "}"] if kind == "nominal" else list(map(token_for, filter(None, (kind, pattern))))
        declare(self.header, [token_for(name), *tokens])
        if self._outer.get("class") == "yes":
            self.header.attributes[-1] = replace(self.header.attributes[-1], role=Role.CLASS)
