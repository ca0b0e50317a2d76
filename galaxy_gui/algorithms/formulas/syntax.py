"""Formulas as text and as trees. The grammar is closed: no formula can name anything but columns and functions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from galaxy_gui.core.errors import DataError, SpecError
from galaxy_gui.core.i18n import tr

MAX_LENGTH = 10_000
MAX_DEPTH = 200
CONSTANTS = ("true", "false", "missing")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# How tightly each operator holds its operands.
_INFIX = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_PREFIX = {"not": 3, "-": 7}
_TIGHTEST = 9
_SPELLINGS = {"=": "==", "is": "==", "<>": "!=", "**": "^", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
_RESERVED = ("and", "or", "not", "is", *CONSTANTS)
_WORD = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<WORD>{_WORD})
    |(?P<TEXT>"(?:[^"]|"")*+"|'(?:[^']|'')*+')
    |(?P<COLUMN>\[(?:[^\]]|\]\])*+\])
    |(?P<POSITION>\#(?:[1-9][0-9]{{0,8}}|class))
    |(?P<SIGN>\*\*|&&|\|\||<>|[<>=!]=|\S)""",
    re.VERBOSE,
)


class FormulaError(SpecError, DataError):
    """A mistake in a formula, with the characters where it is."""

    def __init__(self, problem: str, start: int = 0, end: int = 0) -> None:
        place = tr("{problem} See character {place} of the formula.", problem=problem, place=start + 1)
        super().__init__(place if end else problem)
        self.problem, self.start, self.end = problem, start, end


class Form(Enum):
    NUMBER = auto()
    TEXT = auto()
    CONSTANT = auto()
    # A name without brackets, a name in them, and #3 or #class.
    WORD = auto()
    COLUMN = auto()
    POSITION = auto()
    # A function or an operator.
    CALL = auto()


@dataclass(frozen=True)
class Node:
    """A part of a formula. `start` and `end` are its place in the text."""

    form: Form
    text: str
    arguments: tuple["Node", ...] = ()
    start: int = 0
    end: int = 0

    @cached_property
    def depth(self) -> int:
        return 1 + max((each.depth for each in self.arguments), default=0)

    @property
    def is_reference(self) -> bool:
        return self.form in (Form.WORD, Form.COLUMN, Form.POSITION)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.arguments)

    def mistake(self, problem: str) -> FormulaError:
        return FormulaError(problem, self.start, self.end)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


@lru_cache(maxsize=64)
def parse(text: str) -> Node:
    """The tree of a formula, or a FormulaError."""
    if not text.strip():
        raise FormulaError(tr("Type a formula, such as weight / height^2."))
    if len(text) > MAX_LENGTH:
        raise FormulaError(tr("A formula may have at most {limit} characters.", limit=MAX_LENGTH))
    if broken := re.search("[\ud800-\udfff]", text):
        raise FormulaError(tr("“{text}” does not belong here.", text="\ufffd"), *broken.span())
    parser = _Parser(text)
    tree = parser.expression(0, 0)
    parser.expect("")
    return tree


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match.group()
        if kind == "SIGN" or (kind == "WORD" and word.lower() in _RESERVED):
            kind, word = "CONSTANT" if word.lower() in CONSTANTS else "SIGN", _SPELLINGS.get(word.lower(), word.lower())
        elif kind in ("TEXT", "COLUMN"):
            word = word[1:-1].replace(word[-1] * 2, word[-1])
        if kind == "SIGN" and word in ("'", '"', "["):
            raise FormulaError(tr("This {sign} is not closed.", sign=word), match.start(), len(text))
        yield _Token(kind, word, *match.span())


class _Parser:
    """Precedence climbing."""

    def __init__(self, text: str) -> None:
        self._text, end = text, len(text.rstrip())
        self._waiting = [_Token("SIGN", "", end - 1, end), *reversed(list(_tokens(text)))]

    @property
    def _sign(self) -> str | None:
        """The next token if it is a sign. The end is an empty one."""
        return self._waiting[-1].text if self._waiting[-1].kind == "SIGN" else None

    def expect(self, sign: str, opened: _Token | None = None) -> _Token:
        if self._sign == "" and opened:
            raise FormulaError(tr("This {sign} is not closed.", sign="("), opened.start, opened.end)
        if self._sign != sign:
            raise self._stray(self._waiting[-1])
        return self._waiting.pop()

    def _stray(self, token: _Token) -> FormulaError:
        if token.kind == "SIGN" and not token.text:
            return FormulaError(tr("The formula ends too soon."), token.start, token.end)
        problem = tr("“{text}” does not belong here.", text=self._text[token.start : token.end][:40])
        if token.kind == "WORD":
            problem += " " + tr("A name with spaces goes in square brackets, as in [Annual income].")
        return FormulaError(problem, token.start, token.end)

    def expression(self, looser: int, depth: int) -> Node:
        """Reads on while operators hold more tightly than `looser`."""
        left, compared = self._operand(depth), False
        while (strength := _INFIX.get(self._sign or "", 0)) > looser:
            token = self._waiting.pop()
            if compared and token.text in COMPARISONS:
                raise FormulaError(tr("Join two comparisons with “and”, as in 1 < a and a < 5."), *token[2:])
            compared = token.text in COMPARISONS
            # Powers group from the right.
            right = self.expression(strength - (token.text == "^"), depth + 1)
            left = _call(token.text, (left, right), left.start, right.end)
        return left

    def _operand(self, depth: int) -> Node:
        sign, token = self._sign, self._waiting.pop()
        _check_depth(depth, token.start, token.end)
        if sign == "(":
            inner = self.expression(0, depth + 1)
            return replace(inner, start=token.start, end=self.expect(")", token).end)
        if sign == "+":
            return self.expression(_PREFIX["-"], depth + 1)
        if sign in _PREFIX:
            inner = self.expression(_PREFIX[sign], depth + 1)
            return _call(sign, (inner,), token.start, inner.end)
        if sign is not None:
            raise self._stray(token)
        if token.kind not in ("WORD", "CONSTANT") or self._sign != "(":
            return Node(Form[token.kind], token.text, (), token.start, token.end)
        opened, arguments = self._waiting.pop(), list[Node]()
        while self._sign not in (")", ""):
            if arguments:
                self.expect(",")
            arguments.append(self.expression(0, depth + 1))
        return _call(token.text.lower(), tuple(arguments), token.start, self.expect(")", opened).end)


def _call(name: str, arguments: tuple[Node, ...], start: int, end: int) -> Node:
    node = Node(Form.CALL, name, arguments, start, end)
    _check_depth(node.depth, start, end)
    return node


def _check_depth(depth: int, start: int, end: int) -> None:
    if depth > MAX_DEPTH:
        raise FormulaError(tr("A formula may be nested at most {limit} deep.", limit=MAX_DEPTH), start, end)


def column_text(name: str) -> str:
    """How a formula names a column. A bare x may stand for each attribute in turn, so that one has brackets too."""
    is_plain = re.fullmatch(_WORD, name) and name.lower() not in _RESERVED and name != "x"
    return name if is_plain else "[" + name.replace("]", "]]") + "]"


def written(node: Node, looser: int = 0) -> str:
    """The text that `parse` reads as this tree."""
    name, parts = node.text, node.arguments
    if node.form is not Form.CALL:
        quoted = "'" + name.replace("'", "''") + "'"
        return {Form.TEXT: quoted, Form.COLUMN: column_text(name)}.get(node.form, name)
    if len(parts) == 2 and name in _INFIX:
        strength = _INFIX[name]
        left = written(parts[0], strength - (name != "^" and name not in COMPARISONS))
        text = f"{left} {name} {written(parts[1], strength - (name == '^'))}"
    elif name in _PREFIX:
        strength = _PREFIX[name]
        text = name + " " * name.isalpha() + written(parts[0], strength - 1)
    else:
        strength, text = _TIGHTEST, f"{name}({', '.join(map(written, parts))})"
    return text if strength > looser else f"({text})"
