"""Dates written in a pattern of Java's SimpleDateFormat."""

import re
from datetime import datetime, timedelta

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_PART = re.compile(r"'(?:[^']|'')+'|''|([A-Za-z])\1*|.", re.DOTALL)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "BST": 1, "EET": 2, "EEST": 3, "NZST": 12, "NZDT": 13}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE = r"(?:GMT)?[+-]\d\d(?::?\d\d)?|[A-Z]{1,4}"
_NUMBERS = "yYMLdDHkKhmsSuwWF"
_ISO_FAMILY = re.compile(r"yyyy-MM-dd(?:(?:'T'| )HH:mm(?::ss(?:\.SSS)?)?)?")
_EPOCH = datetime(1970, 1, 1)


class DatePattern:
    """A pattern or a date that cannot be read raises ValueError."""

    def __init__(self, pattern: str) -> None:
        self.text = pattern
        parts = [match[0] for match in _PART.finditer(pattern)]
        if len(parts) > 40:
            raise ValueError(pattern)
        self._letters = [part[0] for part in parts if part[0].isascii() and part[0].isalpha()]
        self._has_short_year = "yy" in parts
        self._regex = re.compile("".join(map(_regex_for, parts, [*parts[1:], " "])))

    @property
    def iso_shape(self) -> str | None:
        """A regular expression for the dates that have every digit, if those are ISO 8601."""
        if not _ISO_FAMILY.fullmatch(self.text):
            return None
        return "[1-9]" + re.sub("[yMdHmsS]", "[0-9]", self.text[1:]).replace("'", "").replace(".", r"\.")

    def seconds(self, text: str) -> float:
        # Like Java, pass over whatever follows the date.
        match = self._regex.match(text.strip())
        if match is None:
            raise ValueError(text)
        found = dict(zip(self._letters, match.groups(), strict=True))
        number = {letter: int(value) for letter, value in found.items() if value.isdecimal()}
        month = found.get("M", found.get("L", "1"))
        year = number.get("y", number.get("Y", 1970))
        if self._has_short_year and len(found["y"]) == 2:
            year += 2000 if year < 50 else 1900
        hour = number.get("h", number.get("K", 0)) % 12 + 12 * (found.get("a", "").upper() == "PM")
        moment = datetime(
            year,
            int(month) if month.isdecimal() else _MONTHS.index(month[:3].lower()) + 1,
            number.get("d", 1),
            number.get("H", number.get("k", hour) % 24),
            number.get("m", 0),
            number.get("s", 0),
        )
        since = moment - _EPOCH
        if "D" in number or "S" in number:
            since += timedelta(days=number.get("D", 1) - 1, milliseconds=number.get("S", 0))
        zone = found.get("z") or found.get("Z") or found.get("X")
        return (since - _offset(zone) if zone else since).total_seconds()


def _is_number(part: str) -> bool:
    return part[0] in _NUMBERS and not (part[0] in "ML" and len(part) > 2)


def _regex_for(part: str, following: str) -> str:
    if _is_number(part):
        return rf"(\d{{{len(part)}}})" if _is_number(following) else r" *+(\d{1,9}+)"
    if part[0] in "MLEaG":
        return r"([^\W\d]++)"
    if part[0] in "zZX":
        return f"((?>{_ZONE}))"
    if part[0].isascii() and part[0].isalpha():
        raise ValueError(part)
    return re.escape(part[1:-1].replace("''", "'") or "'" if part[0] == "'" else part)


def _offset(zone: str) -> timedelta:
    if zone in _ZONES:
        return timedelta(hours=_ZONES[zone])
    digits = zone.removeprefix("GMT").replace(":", "")
    return timedelta(hours=int(digits[:3]), minutes=int(digits[0] + (digits[3:] or "0")))
