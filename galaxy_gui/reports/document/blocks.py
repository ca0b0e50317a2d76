"""What a report is made of. All text is plain text, and already cut to a length that suits paper."""

from dataclasses import dataclass
from typing import TypeAlias

from galaxy_gui.core.views import Metric, View


@dataclass(frozen=True)
class Heading:
    """Level 1 is a section, such as a run, and 2 and 3 are its parts."""

    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_note: bool = False


@dataclass(frozen=True)
class Headline:
    figures: tuple[Metric, ...]


@dataclass(frozen=True)
class TableBlock:
    """Without `headings`, each row is a name and its value. `marked` holds the (row, column) of stressed cells."""

    rows: tuple[tuple[str, ...], ...]
    from_left: tuple[bool, ...]
    headings: tuple[str, ...] = ()
    title: str = ""
    caption: str = ""
    marked: frozenset[tuple[int, int]] = frozenset()


@dataclass(frozen=True)
class Listing:
    """Lines for a font of fixed width."""

    lines: tuple[str, ...]
    title: str = ""
    caption: str = ""


@dataclass(frozen=True)
class Picture:
    view: View


Block: TypeAlias = Heading | Paragraph | Headline | TableBlock | Listing | Picture


@dataclass(frozen=True)
class Document:
    title: str
    byline: str
    blocks: tuple[Block, ...]
