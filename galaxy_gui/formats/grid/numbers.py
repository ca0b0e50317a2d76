"""Numbers as people write them, under either decimal mark."""

import re

_WORDS = ("na", "n/a", "nan", "null", "none", "brak", "brak danych", "b.d.", "bd", "missing")
_EXCEL_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_POLISH_ERRORS = ("#N/D", "#N/D!", "#DZIEL/0!", "#ARG!", "#ADR!", "#NAZWA?", "#LICZBA!", "#ZERO!")
NO_NUMBER = frozenset(
    {spelling for word in _WORDS for spelling in (word, word.upper(), word.capitalize())}
    | {
        "?",
        "NaN",
        "NaT",
        "<NA>",
        "\\N",
        ".",
        "..",
        "...",
        "…",
        ":",
        "-",
        "--",
        "–",
        "—",
        *_EXCEL_ERRORS,
        *_POLISH_ERRORS,
    }
)

GAPS = " \u00a0\u202f\u2009'’"
_CODES = "USD|EUR|GBP|PLN|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|CZK|HUF|RON|BRL|RUB|UAH|MXN|ZAR"
CURRENCY = f"(?:US|CA|AU|NZ|HK|[ACRS])?[$]|[€£¥₹₽₩₺₪₫₴₦₱฿]|zł|Kč|kr[.]?|Rs[.]?|руб[.]?|{_CODES}"
# After a sum of money, as in $1.2M.
MULTIPLES = {"K": "e3", "k": "e3", "M": "e6", "bn": "e9", "B": "e9"}
OTHER_MARK = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{GAPS}][0-9]{{3}})+"
    if mark == ".":
        # India groups by hundreds above a thousand.
        grouped = f"(?:{grouped}|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"
    whole = f"(?:[0-9]+|{grouped})"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    gap, sign, money = "[ \u00a0\u202f]*", "[-+−–]?", f"(?:{CURRENCY})"
    with_unit = f"{digits}{gap}(?:%|{money})|{money}{gap}{digits}"
    plain = f"{digits}(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity)"
    rounded = f"{money}{gap}{digits}(?:{'|'.join(MULTIPLES)})"
    # Accountants write (1.50) or 1.50- for a loss. A bare whole number, as in (1) or 4-, may well be a label.
    amount = f"(?:{with_unit}|{grouped}|{whole}[{mark}][0-9]+)"
    losses = f"[(]{amount}[)]|{amount}-|{money}{gap}(?:[-−–]{digits}|[(]{digits}[)])|[(]{digits}[)]{gap}{money}"
    return f"^(?:{sign}(?:{plain}|{with_unit}|{rounded})|{losses})$"


_PATTERNS = {mark: re.compile(_pattern(mark), re.ASCII) for mark in OTHER_MARK}


def is_number(text: str, mark: str | None = None) -> bool:
    return bool(_PATTERNS[mark].match(text) if mark else _PATTERNS["."].match(text) or _PATTERNS[","].match(text))
