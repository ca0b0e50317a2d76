"""Numbers as people write them, under either decimal mark."""

import re

_WORDS = ("na", "n/a", "nan", "null", "none", "brak", "brak danych", "b.d.", "bd", "missing")
_EXCEL_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_POLISH_ERRORS = ("#N/D", "#N/D!", "#DZIEL/0!", "#ARG!", "#ADR!", "#NAZWA?", "#LICZBA!", "#ZERO!")
NO_NUMBER = frozenset(
    {spelling for word in _WORDS for spelling in (word, word.upper(), word.capitalize())}
    | {"?", "NaN", "NaT", "<NA>", "\\N", ".", "..", "-", "--", "–", "—", *_EXCEL_ERRORS, *_POLISH_ERRORS}
)

GAPS = " \u00a0\u202f\u2009'’"
CURRENCY = "[$€£¥]|zł|PLN|EUR|USD"
OTHER_MARK = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{GAPS}][0-9]{{3}})+)"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    gap, sign, money = "[ \u00a0\u202f]?", "[-+−–]?", f"(?:{CURRENCY})"
    endings = f"(?:[eE][-+]?[0-9]+|{gap}%|{gap}{money})?"
    # Accountants write (1.50) or 1.50- for a loss. Without a fraction, as in (1) or 4-, it may well be a label.
    amount = f"{money}?{whole}[{mark}][0-9]+"
    accounts = f"[(]{amount}[)]|{amount}-"
    return f"^(?:{sign}(?:{digits}{endings}|{money}{gap}{digits}|(?i:inf|infinity))|{money}{gap}-{digits}|{accounts})$"


_PATTERNS = {mark: re.compile(_pattern(mark), re.ASCII) for mark in OTHER_MARK}


def is_number(text: str, mark: str | None = None) -> bool:
    return bool(_PATTERNS[mark].match(text) if mark else _PATTERNS["."].match(text) or _PATTERNS[","].match(text))
