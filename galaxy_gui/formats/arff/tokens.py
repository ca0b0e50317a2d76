"""ARFF's words, quotes and escapes. A token keeps its quotes, so that `?` and `'?'` stay apart."""

import re

_WORD = r"""[^\x00-\x20,%{}'"][^\x00-\x20,%{}]*+"""
_SINGLE, _DOUBLE = r"'(?:[^'\\]++|\\.)*+", r'"(?:[^"\\]++|\\.)*+'
# As in WEKA, the end of the line closes a quote.
_TOKEN = re.compile(rf"""{_WORD}|{_SINGLE}'?|{_DOUBLE}"?|[{{}}]|%.*""", re.DOTALL)
ONE_VALUE = re.compile(rf"""[ \t]*({_WORD}|{_SINGLE}'|{_DOUBLE}")[ \t]*""")
_CLOSED = re.compile(rf"""{_SINGLE}'|{_DOUBLE}\"""", re.DOTALL)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPED = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)
_BARE = re.compile(r"""[^\s\x00-\x20,%{}'"\\]+""")
MISSING = "?"


def split(line: str) -> tuple[list[str], str]:
    """The line's tokens, and its comment."""
    tokens = _TOKEN.findall(line.removesuffix("\r"))
    comment = tokens.pop() if tokens and tokens[-1][0] == "%" else ""
    return tokens, comment


def unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:].removesuffix(token[0])
    return _ESCAPE.sub(_unescaped, token[1:-1] if _CLOSED.fullmatch(token) else token[1:])


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[1], 8)) if match[1][0] in "01234567" else _CONTROLS.get(match[1], match[1])


def token_for(text: str) -> str:
    return text if text != MISSING and _BARE.fullmatch(text) else f"'{text.translate(_ESCAPED)}'"
