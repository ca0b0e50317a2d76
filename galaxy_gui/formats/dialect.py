"""How a text file parts and quotes its cells."""

import re
from dataclasses import dataclass
from statistics import mode

import clevercsv
from clevercsv.dialect import SimpleDialect

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import Buffer

_SAMPLE = 1 << 16
_STATED = re.compile(rb'"?sep=([^\r\n"\'\x80-\xff])"?[,;\t]*\r?\n', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """`start` is where the cells begin, after any `sep=` line. `width` is the usual number of cells on a line."""

    separator: str
    quote: str
    escapes: bool
    start: int
    width: int


def find_dialect(text: Buffer, extension: str, request: Request) -> Dialect:
    stated = _STATED.match(text)
    start = stated.end() if stated else 0
    end = text.find(b"\n", start + _SAMPLE, start + 4 * _SAMPLE)
    sample = text[start : end if end > 0 else start + 4 * _SAMPLE].decode(errors="ignore")
    if "\0" in sample:
        raise FileError(tr("It is not text, a workbook or a Parquet file."))
    separator = request.options.separator or (stated[1].decode() if stated else None)
    if stated:
        request.note(tr("The line that names the separator was passed over."))
    sniffed = _sniffed(sample, [separator] if separator else _candidates(sample, extension))
    separator = separator or _separator((sniffed and sniffed.delimiter) or "", sample, extension)
    quote = request.options.quote
    if quote is None:
        quote = "'" if sniffed and sniffed.quotechar == "'" and _prefers_single_quotes(sample, separator) else '"'
    # WEKA writes 'it\'s'.
    escapes = bool(quote) and "\\" + quote in sample and (quote == "'" or bool(sniffed and sniffed.escapechar == "\\"))
    request.found |= {"separator": separator, "quote": quote}
    return Dialect(separator, quote, escapes, start, _usual_width(sample, separator, quote))


def _sniffed(sample: str, candidates: list[str]) -> SimpleDialect | None:
    """The sniffer takes longer than reading a megabyte, so it is not asked when there is nothing to choose from."""
    marks = [mark for mark in candidates if mark in sample]
    if len(marks) == 1 and marks != [" "] and "'" not in sample and "\\" not in sample:
        counts = {line.count(marks[0]) for line in re.sub('"[^"]*"', "x", sample).splitlines()}
        if len(counts) == 1 and 0 not in counts:
            return SimpleDialect(marks[0], '"', "")
    return clevercsv.Sniffer().sniff(sample, candidates)


def _candidates(sample: str, extension: str) -> list[str]:
    """Spaces part the cells of a CSV file only if nothing else could."""
    marks = [mark for mark in ",;\t|" if mark in sample]
    return marks if marks and extension in (".csv", ".tsv", ".tab", ".basket") else [*marks, " "]


def _separator(sniffed: str, sample: str, extension: str) -> str:
    """What the sniffer found, unless the file is one column, which needs a separator that it does not hold."""
    first, *rest = [line.strip() for line in sample.splitlines() if line.strip()] or [""]
    if sniffed == "\t" and _is_aligned([first, *rest]):
        return " "
    unquoted = re.sub('"[^"]*"', "x", first)
    is_one_column = (sniffed == " " and extension != ".dat" and " " not in unquoted) or (
        sniffed == "," and "," not in unquoted and all(is_number(line, ",") or line in NO_NUMBER for line in rest)
    )
    if sniffed and not is_one_column:
        return sniffed
    return max(",;\t|", key=lambda mark: (unquoted.count(mark), mark not in sample))


def _prefers_single_quotes(sample: str, separator: str) -> bool:
    """Whether single quotes open more cells than double ones do. Elsewhere they are apostrophes."""
    opening = re.findall(f"(?:^|{re.escape(separator)}) ?(['\"])", sample, re.MULTILINE)
    return opening.count("'") > opening.count('"')


def _is_aligned(lines: list[str]) -> bool:
    """Whether spaces and tabs, in any number, only line the columns up."""
    if re.match(r"[-\d.]+ {2,}[-\d.]+ ", lines[0]):
        return True
    return any("\t\t" in line for line in lines) and len({len(line.split()) for line in lines}) == 1 < len(
        {line.count("\t") for line in lines}
    )


def _usual_width(sample: str, separator: str, quote: str) -> int:
    bare = re.sub(f"{quote}[^{quote}]*{quote}", "x", sample) if quote else sample
    lines = [line for line in bare.split("\n") if line.strip()]
    widths = [len(line.split() if separator == " " else line.split(separator)) for line in lines]
    return max(mode(widths or [1]), 1)
