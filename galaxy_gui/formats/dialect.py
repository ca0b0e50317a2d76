"""How a text file parts and quotes its cells.

`csv.Sniffer` will not do. It splits `5,1;3,5` at the commas, and gives up on a short table under a few lines of notes.
"""

import re
from collections import Counter
from dataclasses import dataclass

from galaxy_gui.core.errors import FileError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.jobs import checkpoint
from galaxy_gui.formats.grid.numbers import NO_NUMBER, is_number
from galaxy_gui.formats.settings import Request
from galaxy_gui.formats.text import SAMPLE, Buffer

_STATED = re.compile(rb'"?sep=([^\r\n"\'\x80-\xff])"?[,;\t]*\r?\n', re.IGNORECASE)
_USUAL, _RARE = ",;\t|", ("::", "~|~", "~", "^")
_SNIFFED_LINES, _SNIFFED_LINE = 200, 4000
# What a cell usually holds: a quoted text, a number, a date, a time, an address, or a few words.
_PLAIN_CELL = re.compile(r""""x"|'x'|(?:[-\w .:/()\[\]?!@#%&+=<>$€£]|\b'\b|(?<=\d),(?=\d)|\b, )*+""")


@dataclass(frozen=True)
class Dialect:
    """`start` is where the cells begin, after any `sep=` line. `width` is the usual number of cells on a line."""

    separator: str
    quote: str
    start: int
    width: int


def find_dialect(text: Buffer, extension: str, request: Request) -> Dialect:
    stated = _STATED.match(text)
    start = stated.end() if stated else 0
    end = text.find(b"\n", start + SAMPLE, start + 4 * SAMPLE)
    sample = text[start : end if end > 0 else start + 4 * SAMPLE].decode(errors="ignore")
    if "\0" in sample:
        raise FileError(tr("It is not text, a workbook or a Parquet file."))
    if stated:
        request.note(tr("The line that names the separator was passed over."))
    lines = _bare_lines(sample, '"')
    separator = request.options.separator or (
        stated[1].decode() if stated else _rare_separator(_bare_lines(sample, ""))
    )
    sniffed, sniffed_quote = _sniffed(lines, [separator[0]] if separator else _candidates(lines, extension))
    separator = separator or _separator(sniffed, lines, sample, extension)
    quote = request.options.quote
    if quote is None:
        quote = "'" if sniffed_quote == "'" and _prefers_single_quotes(sample, separator) else '"'
    request.found |= {"separator": separator, "quote": quote}
    widths = _widths(lines if quote == '"' else _bare_lines(sample, quote), separator)
    return Dialect(separator, quote, start, Counter(widths).most_common(1)[0][0])


def _sniffed(lines: list[str], candidates: list[str]) -> tuple[str, str]:
    """The separator and the quote that give the most consistent table. The separator is empty if none is found."""
    spread = [line[:_SNIFFED_LINE] for line in lines[:: len(lines) // _SNIFFED_LINES + 1]]
    # An apostrophe that is never closed swallows the last line, and is no quote.
    *single, last = _bare_lines("\n".join([*spread, "end"]), "'")
    readings = {'"': spread} | ({"'": single} if single and last == "end" else {})
    # Commas are common inside cells, so another mark wins a tie.
    marks = sorted(candidates, key=lambda mark: (mark == " ", mark == ","))
    scores = {(mark, quote): _consistency(readings[quote], mark) for mark in marks for quote in readings}
    mark, quote = max(scores, key=scores.__getitem__)
    return mark if any(mark in line for line in readings[quote]) else "", quote


def _consistency(lines: list[str], separator: str) -> float:
    """High for many long rows of few widths, and for plain cells (van den Burg, Nazábal and Sutton, 2019)."""
    rows = [line.split(separator) for line in lines]
    widths = Counter(map(len, rows))
    pattern = sum(count * (width - 0.999) / width for width, count in widths.items()) / len(widths)
    cells = [cell.strip() for row in rows for cell in row]
    return pattern * (sum(bool(_PLAIN_CELL.fullmatch(cell)) for cell in cells) + 1e-6) / len(cells)


def _is_even(lines: list[str], separator: str) -> bool:
    widths = set(_widths(lines, separator))
    return len(widths) == 1 and widths != {1}


def _rare_separator(lines: list[str]) -> str | None:
    """One such as MovieLens's "::", which must part every line alike where no usual one does."""
    for mark in _RARE:
        if mark in lines[0] and len(lines) > 1 and _is_even(lines, mark):
            rivals = (usual for usual in _USUAL if usual not in mark and _is_even(lines, usual))
            return None if any(lines[0].count(usual) >= lines[0].count(mark) for usual in rivals) else mark
    return None


def _candidates(lines: list[str], extension: str) -> list[str]:
    """Spaces part the cells only if nothing else could, or if the file is not called CSV and nothing else is even."""
    marks = [mark for mark in _USUAL if any(mark in line for line in lines)]
    # Prose has commas, but no tabs.
    if len(lines) > 1 and _is_even(lines, "\t") and not re.search("[,;|]\t", lines[0]):
        return ["\t"]
    is_settled = extension in (".csv", ".tsv", ".tab", ".basket") or any(_is_even(lines, mark) for mark in marks)
    return marks if marks and is_settled else [*marks, " "]


def _separator(sniffed: str, lines: list[str], sample: str, extension: str) -> str:
    """What the sniffer found, unless the file is one column, which needs a separator that it does not hold."""
    first, *rest = lines = [line.strip() for line in lines]
    if sniffed in ("\t", "") and _is_aligned(lines):
        return " "
    is_one_column = (sniffed == " " and _spaces_part_only_words(lines, extension)) or (
        sniffed == "," and "," not in first and all(is_number(line, ",") or line in NO_NUMBER for line in rest)
    )
    if sniffed and not is_one_column:
        return sniffed
    return max(_USUAL, key=lambda mark: (first.count(mark), mark not in sample))


def _spaces_part_only_words(lines: list[str], extension: str) -> bool:
    """As in one column of reviews, or of numbers under “Annual income”."""
    first, *rest = widths = _widths(lines, " ")
    is_ragged = all(width == 1 or 2 * count <= len(widths) for width, count in Counter(widths).items())
    # Pasted text has no extension, and comes from a spreadsheet as a CSV file does.
    is_prose = extension in (".csv", "") and is_ragged and any(map(str.isalpha, "".join(lines[1:])))
    return extension != ".dat" and (first == 1 or set(rest) == {1} or is_prose)


def _prefers_single_quotes(sample: str, separator: str) -> bool:
    """Whether single quotes open more cells than double ones do. Elsewhere they are apostrophes."""
    opening = re.findall(f"(?:^|{re.escape(separator)}) ?(['\"])", sample, re.MULTILINE)
    return opening.count("'") > opening.count('"')


def _is_aligned(lines: list[str]) -> bool:
    """Whether spaces and tabs, in any number, only line the columns up."""
    if all(re.search(r"(?<!\S)[-\d.?]++ {2,}+[-\d.?]++\s", line) for line in lines[1:] or lines):
        return True
    has_runs = any("\t\t" in line for line in lines) or "\t" not in lines[0]
    return has_runs and _is_even(lines, " ") and len({line.count("\t") for line in lines}) > 1


def _bare_lines(sample: str, quote: str) -> list[str]:
    """Those that are not blank, with an x within the quotes of each quoted cell."""
    if quote:
        inside = rf"(?:[^{quote}\\]++|{quote * 2}|\\{quote}(?![,;\t|\r\n])|\\)*+"
        sample = re.sub(rf"(?<![^,;\t|:~^ \n]){quote}{inside}(?:{quote}|\Z)", f"{quote}x{quote}", sample)
    return [line.rstrip("\r") for line in sample.split("\n") if line.strip()] or [""]


def _widths(lines: list[str], separator: str) -> list[int]:
    return [max(len(line.split()), 1) if separator == " " else line.count(separator) + 1 for line in lines]


def with_doubled_quotes(text: Buffer, dialect: Dialect) -> Buffer:
    """Text that escapes its quotes with a backslash, as WEKA and databases do, with them doubled instead.

    Some writers leave the backslash itself bare, so each cell ends where the rest of its line makes sense.
    """
    quote = dialect.quote.encode()
    if not quote or text.find(b"\\", 0) < 0 or text.find(b"\\" + quote, 0) < 0:
        return text
    names = {b"q": quote, b"s": re.escape(dialect.separator.encode())}
    cell = rb"(?<![^%(s)b\n]) *+%(q)b(?:%%b|%%b)%(q)b(?= *+(?:[%(s)b\r\n]|\Z))" % names
    cell = cell.replace(b" *+", b"") if dialect.separator == " " else cell
    doubled, escaped = rb"(?:[^%(q)b]++|%(q)b%(q)b)*+" % names, rb"((?:[^%(q)b\\]++|\\.)*+)" % names
    for match in re.finditer(cell % (doubled, escaped), text, re.DOTALL):
        checkpoint()
        if match[1]:
            break
    else:
        return text

    def rewritten(match: re.Match[bytes]) -> bytes:
        if b"\\" not in (match[1] or b""):
            return match[0]
        checkpoint()
        return quote + re.sub(rb"\\([\\\"'%,])", rb"\1", match[1]).replace(quote, 2 * quote) + quote

    return re.sub(cell % (escaped, doubled), rewritten, text, flags=re.DOTALL)
