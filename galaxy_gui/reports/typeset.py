"""A table as Markdown or LaTeX. Its text comes out as it was typed."""

import re
from collections.abc import Callable

from galaxy_gui.core.views import TableView

_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be taken as arguments of the line break before them.
        "[": "{[}",
        "*": "{*}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "▲": r"$\uparrow$",
        "▼": r"$\downarrow$",
    }
)
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$]")


def markdown_table(view: TableView) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)

    headings, *rows = _cells(view, escaped)
    rule = [":--", *["--:"] * (len(headings) - 1)]
    lines = ["| " + " | ".join(cells) + " |" for cells in (headings, rule, *rows)]
    return "\n".join([*lines, "", escaped(_caption(view)), ""])


def latex_table(view: TableView) -> str:
    """It needs no package. A rule sets off the emphasised rows at the foot."""
    headings, *rows = (" & ".join(cells) + r" \\" for cells in _cells(view, lambda text: text.translate(_LATEX)))
    if view.emphasised:
        rows.insert(min(view.emphasised), r"\hline")
    lines = [
        r"\begin{table}",
        r"\centering",
        r"\caption{" + _caption(view).translate(_LATEX) + "}",
        r"\begin{tabular}{l" + "r" * (len(view.columns) - 1) + "}",
        *(r"\hline", headings, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cells(view: TableView, escaped: Callable[[str], str]) -> list[list[str]]:
    return [[escaped(_one_line(text)) for text in row] for row in view.texts()]


def _caption(view: TableView) -> str:
    return _one_line(f"{view.title}. {view.caption}")


def _one_line(text: str) -> str:
    return " ".join(text.split())
