"""How a text file parts and quotes its cells."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import SAMPLE, Buffer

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
    end = text.find(b"\n", start + SAMPLE, start + 4 * SAMPLE)
    sample = text[start : end if end > 0 else start + 4 * SAMPLE].decode(errors="ignore")
    if "\0" in sample:
        raise FileError(tr("It is not text, a workbook or a Parquet file."))
    separator = request.options.separator or (stated[1].decode() if stated else None)
    if stated:
        request.note(tr("The line that names the separator was passed over."))
    lines = _bare_lines(sample, '"')
    sniffed = _sniffed(sample, lines, [separator] if separator else _candidates(sample, extension))
    separator = separator or _separator(sniffed.separator, sample, extension)
    quote = request.options.quote
    if quote is None:
        quote = "'" if sniffed.quote == "'" and _prefers_single_quotes(sample, separator) else '"'
    # WEKA writes 'it\'s'.
    escapes = bool(quote) and "\\" + quote in sample and (quote == "'" or sniffed.escape == "\\")
    request.found |= {"separator": separator, "quote": quote}
    widths = _widths(lines if quote == '"' else _bare_lines(sample, quote), separator)
    return Dialect(separator, quote, escapes, start, Counter(widths or [1]).most_common(1)[0][0])


class _Sniffed(NamedTuple):
    separator: str = ""
    quote: str = ""
    escape: str = ""


def _sniffed(sample: str, lines: list[str], candidates: list[str]) -> _Sniffed:
    """The sniffer takes longer than reading ten megabytes, so it is not asked when there is nothing to choose from."""
    even = [mark for mark in candidates if mark in sample and _is_even(_widths(lines, mark))]
    # Decimal commas can be even too, while a short line makes the real separator uneven.
    is_plain = len(even) == 1 and even != [" "] and not (even == [","] and re.search("[;\t|]", lines[0]))
    if is_plain and '\\"' not in sample and not _prefers_single_quotes(sample, even[0]):
        return _Sniffed(even[0], '"')
    import clevercsv

    found = clevercsv.Sniffer().sniff(sample, candidates)
    return _Sniffed(found.delimiter or "", found.quotechar or "", found.escapechar or "") if found else _Sniffed()


def _is_even(widths: list[int]) -> bool:
    return len(set(widths)) == 1 and widths[0] > 1


def _candidates(sample: str, extension: str) -> list[str]:
    """Spaces part the cells of a CSV file only if nothing else could."""
    marks = [mark for mark in ",;\t|" if mark in sample]
    return marks if marks and extension in (".csv", ".tsv", ".tab", ".basket") else [*marks, " "]


def _separator(sniffed: str, sample: str, extension: str) -> str:
    """What the sniffer found, unless the file is one column, which needs a separator that it does not hold."""
    first, *rest = list(filter(None, map(str.strip, sample.splitlines()))) or [""]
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
    if "'" not in sample:
        return False
    opening = re.findall(f"(?:^|{re.escape(separator)}) ?(['\"])", sample, re.MULTILINE)
    return opening.count("'") > opening.count('"')


def _is_aligned(lines: list[str]) -> bool:
    """Whether spaces and tabs, in any number, only line the columns up."""
    if re.match(r"[-\d.]+ {2,}[-\d.]+ ", lines[0]):
        return True
    return any("\t\t" in line for line in lines) and len({len(line.split()) for line in lines}) == 1 < len(
        {line.count("\t") for line in lines}
    )


def _bare_lines(sample: str, quote: str) -> list[str]:
    """Those that are not blank, with an x for each quoted cell."""
    bare = re.sub(f"{quote}[^{quote}]*{quote}", "x", sample) if quote else sample
    return list(filter(str.strip, bare.split("\n")))


def _widths(lines: list[str], separator: str) -> list[int]:
    return [len(line.split()) for line in lines] if separator == " " else [line.count(separator) + 1 for line in lines]
