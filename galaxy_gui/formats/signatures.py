"""Knows the formats that Galaxy does not open by their first bytes, so that a refusal can name them."""

import re
from collections.abc import Collection

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.formats.text import SAMPLE, Buffer

_IMAGE, _MEDIA = mark("an image"), mark("sound or video")
_WORD, _SLIDES, _NUMPY = mark("a Word document"), mark("a PowerPoint presentation"), mark("a NumPy file")
_PICKLE = mark("a Python pickle")
_XML_PROLOG = rb"(?:\s++|<\?.*?\?>|<!--.*?-->)*+"
# A signature that is only letters goes on to a byte that no table's header would have.
_SIGNATURES = {
    rb"\s*%PDF-\d": mark("a PDF document"),
    rb"\{\\rtf": mark("an RTF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|\0{3}.ftyp(?:hei|avif)|%!PS": _IMAGE,
    rb"RIFF.{4}(?:WAVE|AVI )|ID3[\x02-\x04]|OggS\0|fLaC\0|\0{3}.ftyp|\x1aE\xdf\xa3": _MEDIA,
    rb"SQLite format 3\0": mark("an SQLite database"),
    rb".{4}Standard (?:Jet|ACE) DB": mark("an Access database"),
    rb"\x80[\x02-\x05]|\([dl]p0\n|c(?:copy_reg|numpy[\w.]*)\n_reconstruct": _PICKLE,
    rb"RD[ABX][23]\n|X\n\0\0\0[\x02\x03]": mark("an R data file"),
    rb"MATLAB \d\.\d MAT-file": mark("a MATLAB file"),
    rb"\x89HDF\r\n": mark("an HDF5 file"),
    rb"CDF[\x01\x02\x05]": mark("a NetCDF file"),
    rb"\x93NUMPY": _NUMPY,
    rb"ARROW1\0|FEA1\0": mark("a Feather (Arrow) file"),
    rb"Obj\x01": mark("an Avro file"),
    rb"%%MatrixMarket": mark("a Matrix Market file"),
    rb"\xac\xed\0\x05": mark("a Java object, such as a WEKA model"),
    rb"\x7fELF|MZ.\0|\xcf\xfa\xed\xfe|#! ?/(?:usr|bin)/": mark("a program"),
    rb"-- (?:MySQL|MariaDB|phpMyAdmin)|--\s+-- PostgreSQL|PRAGMA \w+=|CREATE TABLE [^\n(]+\s*\(": mark("an SQL script"),
    _XML_PROLOG + rb"(?i:<(?:!doctype )?svg[\s>])": _IMAGE,
    _XML_PROLOG + rb"(?i:<(?:!doctype html|html|head|body|meta|table)\b(?!>[,;\t]))": mark("a web page (HTML)"),
    # A header such as <DATE> <OPEN> closes no tag.
    rb"\s*<(?:\?xml|!--|(?i:!doctype))|\s*<[A-Za-z][^<>]*+>[ \r\n]\s*<.*?(?:</|/>)|\s*<\w[^<>]*+><.*?(?:</|/>)": mark(
        "an XML document"
    ),
}
_ARCHIVES = {
    rb"7z\xbc\xaf": "7z",
    rb"Rar!\x1a\x07": "RAR",
    rb".{257}ustar(?:\0|  \0)": "tar",
    rb"BZh[1-9]1AY&SY": "bzip2",
    rb"\xfd7zXZ\0": "xz",
    rb"\x28\xb5\x2f\xfd": "Zstandard",
    rb"\x1f\x9d": "Unix compress (.Z)",
}
_ZIP_MEMBERS = {
    r"word/document\d*\.xml": _WORD,
    r"ppt/presentation\.xml": _SLIDES,
    r"META-INF/(?:manifest|container)\.xml": mark("an OpenDocument file or e-book"),
    r"Index/Document\.iwa": mark("an Apple Numbers or Pages document"),
    r"[^/]+/data\.pkl": _PICKLE,
    r"[^/]+\.npy": _NUMPY,
}
_OFFICE_STREAMS = {"WordDocument": _WORD, "PowerPoint Document": _SLIDES}
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b\x1e\x1f"))


def refusal(kind: str) -> FileError:
    """The error for a format, whose name is marked for translation."""
    return FileError(tr("It is {kind}, which Galaxy does not open. Save the table as CSV.", kind=tr(kind)))


def refuse_known(content: Buffer) -> None:
    head = content[:SAMPLE]
    for signature, name in _ARCHIVES.items():
        if re.match(signature, head, re.DOTALL):
            raise FileError(tr("It is packed as {name}. Unpack it, and open the table inside.", name=name))
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            raise refusal(kind)


def refuse_binary(content: Buffer) -> None:
    """Text has next to no control characters, but for the zeros of UTF-16 and those that pad its end."""
    head = bytes(content[:SAMPLE])
    if not _is_utf16(head) and _has_many_controls(head):
        raise refusal(mark("a binary file of an unknown format"))


def is_narrow_text(content: Buffer) -> bool:
    """Whether it is text in which a zero byte is no part of a letter."""
    head = bytes(content[:SAMPLE])
    return not _is_utf16(head) and not _has_many_controls(head)


def _is_utf16(head: bytes) -> bool:
    return head.startswith((b"\xff\xfe", b"\xfe\xff")) or (
        2 * max(head.count(b"\n\0"), head.count(b"\0\n")) > head.count(b"\n") > 0
    )


def _has_many_controls(head: bytes) -> bool:
    head = head.rstrip(b"\0")
    return len(head) - len(head.translate(None, _CONTROLS)) > len(head) / 20 + 1


def refuse_zipped_document(names: Collection[str]) -> None:
    """Many formats are zip archives with members of fixed names."""
    for pattern, kind in _ZIP_MEMBERS.items():
        if any(map(re.compile(pattern).fullmatch, names)):
            raise refusal(kind)


def refuse_office_document(content: Buffer) -> None:
    """Word and PowerPoint used to share Excel's container, which lists its streams in UTF-16."""

    def has(stream: str) -> bool:
        return content.find(f"{stream}\0".encode("utf-16-le"), 0) >= 0

    for stream, kind in _OFFICE_STREAMS.items():
        if has(stream) and not has("Workbook"):
            raise refusal(kind)
