"""WEKA's filters that take an expression, or that amount to one, as Galaxy's formulas."""

import math
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace

from galaxy_gui.algorithms.formulas.evaluation import EACH
from galaxy_gui.algorithms.formulas.functions import FUNCTIONS
from galaxy_gui.algorithms.formulas.syntax import COMPARISONS, Form, Node, parse, written
from galaxy_gui.core.algorithm import WekaName
from galaxy_gui.core.data.cells import exact_number
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.specs.spec_text import unquoted, value_text
from galaxy_gui.core.specs.weka_flags import idle

Flags = Mapping[str, str]
_FUNCTIONS = {
    "ifelse": "if",
    "ismissing": "is_missing",
    "signum": "sign",
    "toradians": "radians",
    "todegrees": "degrees",
}
_WORDS = {
    "A": EACH,
    "CLASS": "#class",
    "SUMSQUARED": f"sum({EACH}^2)",
    **{name.upper(): f"{name}({EACH})" for name in ("mean", "sd", "min", "max", "sum", "count")},
}
_POSITION = re.compile(r"(?:a|A|ATT)([1-9][0-9]{0,8})")
_REGEXP = re.compile(r"""\b(\w+)\s+regexp\s+('[^']*'|"[^"]*")""")
_LARGEST = sys.float_info.max


def _translated(text: str, gaps_are_false: bool = False) -> Node:
    """A missing value makes the result missing once it is read, or with `gaps_are_false` fails the test of it."""

    def convert(node: Node) -> Node:
        if node.form is Form.WORD:
            place = _POSITION.fullmatch(node.text)
            return parse(f"#{place[1]}" if place else _WORDS.get(node.text, node.text))
        if node.form is not Form.CALL:
            return node
        node = replace(node, text=_FUNCTIONS.get(node.text, node.text), arguments=tuple(map(convert, node.arguments)))
        if node.text in ("and", "or") and not gaps_are_false:
            # The right side is read only if the left leaves the answer open.
            left, right = node.arguments
            branches = (right, parse("false")) if node.text == "and" else (parse("true"), right)
            return Node(Form.CALL, "if", (left, *branches))
        is_test = gaps_are_false and node.text in (*COMPARISONS, "matches")
        return Node(Form.CALL, "fill", (node, parse("false"))) if is_test else node

    # WEKA's pattern must match the whole text.
    return convert(parse(_REGEXP.sub(lambda m: f"matches({m[1]}, {m[2][0]}^(?:{m[2][1:-1]})${m[2][0]})", text)))


def _add_expression(flags: Flags) -> dict[str, object]:
    text, name = flags.get("-E", "a1^2"), flags.get("-N", "expression")
    return {"expression": written(_translated(text)), "name_": text if name == "expression" else name}


def _subset(flags: Flags) -> dict[str, object]:
    return {"expression": written(_translated(flags.get("-E", "true"), gaps_are_false=True))}


def _math_expression(flags: Flags) -> dict[str, object]:
    given = flags.get("-E", "(A-MIN)/(MAX-MIN)")
    text = written(_translated(given))
    # A missing value stays missing. Plain arithmetic on it sees to that by itself.
    if "if(" in text or not re.search(r"\bA\b", given):
        text = f"if(is_missing({EACH}), missing, {text})"
    # Here the range lists the attributes to leave alone.
    reach = _reach(flags.get("-R", ""), "-V" not in flags, "-unset-class-temporarily" in flags)
    return {"expression": text, **reach}


def _numeric_transform(flags: Flags) -> dict[str, object]:
    owner, method = flags.get("-C", "java.lang.Math"), flags.get("-M", "abs")
    name = _FUNCTIONS.get(method.lower(), method)
    for flag, is_known in (("-C", owner in ("java.lang.Math", "java.lang.StrictMath")), ("-M", name in FUNCTIONS)):
        if not is_known:
            raise _refusal(flag, flags)
    return {"expression": f"{name}({EACH})", **_reach(flags.get("-R", ""), "-V" in flags, True)}


def _numeric_cleaner(flags: Flags) -> dict[str, object]:
    def number(flag: str, default: float) -> str:
        try:
            value = float(flags.get(flag, default))
        except ValueError:
            raise _refusal(flag, flags) from None
        return "missing" if math.isnan(value) else exact_number(max(-_LARGEST, min(value, _LARGEST)))

    near, instead = number("-closeto", 0), number("-closeto-default", 0)
    is_close = f"abs({EACH} - {near}) < {number('-closeto-tolerance', 1e-6)} and {EACH} != {near}"
    text = EACH if "missing" in is_close else f"if({is_close}, {instead}, {EACH})"
    for flag, sign, default in (("-max", ">", _LARGEST), ("-min", "<", -_LARGEST)):
        if (bound := number(flag, default)) not in (exact_number(default), "missing"):
            text = f"if({EACH} {sign} {bound}, {number(f'{flag}-default', default)}, {text})"
    if (decimals := number("-decimals", -1)).isdigit():
        # Halves go up, even below zero.
        text = f"floor({text} * 10^{decimals} + 0.5) / 10^{decimals}"
    return {"expression": text, **_reach(flags.get("-R", "first-last"), "-V" in flags, "-include-class" in flags)}


def _reach(positions: str, invert: bool, with_class: bool) -> dict[str, object]:
    """An empty range of WEKA's has no attribute in it, where Galaxy's has them all."""
    return {"positions": positions or "first-last", "invert": invert == bool(positions), "include_class": with_class}


def _refusal(flag: str, flags: Flags) -> SpecError:
    return SpecError(tr("The flag {flag} cannot take “{value}”.", flag=flag, value=flags[flag]))


def _name(path: str, read: Callable[[Flags], dict[str, object]], values: str, switches: str = "") -> WekaName:
    """A filter whose flags are read together, and put before them as Galaxy's options."""

    def rewrite(words: list[str]) -> list[str]:
        flags, remaining = {}, iter(words)
        for word in remaining:
            if word in values.split():
                flags[word] = unquoted(next(remaining, ""))
            elif word in switches.split():
                flags[word] = ""
        options = (f"{name.removesuffix('_')}={value_text(value)}" for name, value in read(flags).items())
        return [*options, *words] if flags else words

    return WekaName(
        f"weka.filters.unsupervised.{path}",
        read({}),
        dict.fromkeys(values.split(), idle()),
        {switch: {} for switch in switches.split()},
        rewrite=rewrite,
    )


ADD_EXPRESSION = _name("attribute.AddExpression", _add_expression, "-E -N")
SUBSET_BY_EXPRESSION = _name("instance.SubsetByExpression", _subset, "-E")
FOR_EACH_ATTRIBUTE = (
    _name("attribute.MathExpression", _math_expression, "-E -R", "-V -unset-class-temporarily"),
    _name("attribute.NumericTransform", _numeric_transform, "-R -C -M", "-V"),
    _name(
        "attribute.NumericCleaner",
        _numeric_cleaner,
        "-min -min-default -max -max-default -closeto -closeto-default -closeto-tolerance -decimals -R",
        "-V -include-class",
    ),
)
