"""What a report is made of. All text is plain text, and already cut to a length that suits paper."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from galaxy_gui.core.errors import DataError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import View

LONGEST_CELL = 300
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@stored("report-heading")
@dataclass(frozen=True)
class Heading:
    """A heading in a report.

    Attributes:
        text: Its words.
        level: 1 for a section, and 2 or 3 for its parts.

    Example:
        >>> gx.report([gx.Heading("Findings"), "Petals tell the species apart."], "iris.html")
    """

    text: str
    level: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or self.level not in (1, 2, 3):
            raise DataError(tr("A heading takes a text, and a level from 1 to 3."))


@stored("report-paragraph")
@dataclass(frozen=True)
class Paragraph:
    """A title stays on the page of what follows it, and a caption on the page of what comes before."""

    text: str
    look: Literal["plain", "note", "bullet", "title", "caption"] = "plain"


@stored("report-headline")
@dataclass(frozen=True)
class Headline:
    """Each figure is its name, its value and some lines of small print."""

    figures: tuple[tuple[str, str, tuple[str, ...]], ...]


@stored("report-table")
@dataclass(frozen=True)
class TableBlock:
    """Without `headings`, each row is a name and its value. `marked` holds the (row, column) of stressed cells."""

    rows: tuple[tuple[str, ...], ...]
    from_left: tuple[bool, ...]
    headings: tuple[str, ...] = ()
    title: str = ""
    caption: str = ""
    marked: tuple[tuple[int, int], ...] = ()


@stored("report-listing")
@dataclass(frozen=True)
class Listing:
    """Lines for a font of fixed width."""

    lines: tuple[str, ...]
    title: str = ""
    caption: str = ""


@dataclass(frozen=True)
class Picture:
    view: View

    @property
    def name(self) -> str:
        return self.view.title


@stored("report-drawn")
@dataclass(frozen=True, eq=False)
class Drawn:
    """A picture that no longer needs its view. Its size is in pixels, and a screen reader says its `name`."""

    svg: str
    width: float
    height: float
    name: str

    def __post_init__(self) -> None:
        if not (isinstance(self.svg, str) and 1 <= min(self.width, self.height) <= max(self.width, self.height) < 1e9):
            raise ValueError("not a picture")


Block: TypeAlias = Heading | Paragraph | Headline | TableBlock | Listing | Picture | Drawn


@dataclass(frozen=True)
class Document:
    title: str
    byline: str
    blocks: tuple[Block, ...]


def cut(text: str, longest: int = LONGEST_CELL) -> str:
    return _CONTROLS.sub(" ", text[:longest]) + "…" * (len(text) > longest)


def heading(level: int, text: str) -> Heading:
    return Heading(cut(text), level)
