"""Qt's SVG at about half its size, with fonts that other machines have."""

import re
import zlib
from functools import cache

from galaxy_gui.charts.text import FAMILIES, family
from galaxy_gui.core import jobs

# A pattern holds the GIL until it has been through all its text.
_BYTES_A_TURN = 500_000
_GROUP_END = b"</g>\n"
# Qt opens a group at each change of pen, brush, font or transform, and writes all four out.
_GROUP = re.compile(rb'\n?<g (fill="[^>]* transform=[^>]*)>\n((?:<[^/>][^>]*>(?:[^<]*</text>)?\s*)*)</g>\n')
_ATTRIBUTE = re.compile(rb'([\w-]+)="[^"]*"')
_INHERITED = (
    b' fill-opacity="1"',
    b' stroke-opacity="1"',
    b' vector-effect="none"',
    b' xml:space="preserve"',
    b' font-weight="400"',
    b' font-style="normal"',
    b' transform="matrix(1,0,0,1,0,0)"',
)


def tidied(text: bytes) -> bytes:
    families = ", ".join(dict.fromkeys((family(), *FAMILIES, "sans-serif")))
    # A report holds several charts in one page, where the names of their clips must differ.
    mark = b"c%x" % zlib.crc32(text)
    attributes = cache(_needed_attributes)

    def group(found: re.Match[bytes]) -> bytes:
        shapes = found[2].rstrip()
        kept = attributes(found[1], shapes.count(b"<") == 2 * shapes.count(b"<text ")) if shapes else b""
        return b"<g%s>%s</g>\n" % (kept, shapes) if kept else shapes

    parts, start = [], 0
    while start < len(text):
        jobs.checkpoint()
        end = text.find(_GROUP_END, start + _BYTES_A_TURN)
        end = len(text) if end < 0 else end + len(_GROUP_END)
        part = text[start:end].replace(b' font-family="%s"' % family().encode(), b"")
        part = _GROUP.sub(group, part).replace(b" \n >", b">").replace(b' fill-rule="evenodd" d=', b" d=")
        for attribute in _INHERITED:
            part = part.replace(attribute, b"")
        parts.append(part.replace(b'<clipPath id="', b'<clipPath id="' + mark).replace(b'="url(#', b'="url(#' + mark))
        start = end
    parts[0] = parts[0].replace(b"<svg ", b'<svg xml:space="preserve" font-family="%s" ' % families.encode(), 1)
    return b"".join(parts)


def _needed_attributes(attributes: bytes, holds_only_text: bool) -> bytes:
    """Text has its own colour and font."""
    kept = (
        found[0]
        for found in _ATTRIBUTE.finditer(attributes)
        if found[1] in (b"transform", b"opacity") or not (holds_only_text or found[1].startswith(b"font-"))
    )
    return b"".join(b" " + attribute for attribute in kept if b" " + attribute not in _INHERITED)
