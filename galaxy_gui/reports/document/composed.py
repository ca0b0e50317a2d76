"""A report that the user composes. It holds views as they were set on paper, so it needs no run and no data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from galaxy_gui.core.stored import stored
from galaxy_gui.reports.document.blocks import Block, Heading, Paragraph, Picture, cut, heading

_BULLETS = ("- ", "* ", "• ")


@stored("report-exhibit")
@dataclass(frozen=True, eq=False)
class Exhibit:
    """A chart, table or calculation, under a title and over a caption that the user may rewrite."""

    title: str
    blocks: tuple[Block, ...]
    caption: str = ""

    def __post_init__(self) -> None:
        are_set = all(isinstance(block, Block) and not isinstance(block, Picture) for block in self.blocks)
        if not (are_set and isinstance(self.title, str) and isinstance(self.caption, str)):
            raise TypeError("not an exhibit")


# A text is the user's own, with a paragraph on each line.
Part: TypeAlias = Heading | str | Exhibit


@stored("report")
@dataclass(frozen=True, eq=False)
class Report:
    """A composed report, as `compose` gives it and a project keeps it. `report` writes it to a file.

    Attributes:
        title: The words at the top.
        parts: Its headings, texts and views, in order. `compose` takes them back, to make a changed report.

    Example:
        >>> draft = gx.compose([gx.Heading("Findings"), "Petals tell the species apart."], title="Iris")
        >>> len(gx.compose([*draft.parts, "Sepals do not."]).parts)
        3
    """

    title: str = ""
    parts: tuple[Part, ...] = ()

    def __post_init__(self) -> None:
        if not (isinstance(self.title, str) and all(isinstance(part, Part) for part in self.parts)):
            raise TypeError("not a report")

    def __bool__(self) -> bool:
        return bool(self.title or self.parts)

    def spliced(self, start: int, end: int, *parts: Part) -> "Report":
        """With these parts in place of those from `start` up to `end`."""
        return replace(self, parts=(*self.parts[:start], *parts, *self.parts[end:]))

    def moved(self, place: int, to: int) -> "Report":
        return self.spliced(place, place + 1).spliced(to, to, self.parts[place])


def part_blocks(part: Part) -> Iterator[Block]:
    match part:
        case Heading():
            yield from [heading(part.level, part.text)] if part.text.strip() else []
        case str():
            for line in filter(None, (cut(line.expandtabs(4), len(part) * 4).strip() for line in part.splitlines())):
                yield Paragraph(line[2:].lstrip(), "bullet") if line.startswith(_BULLETS) else Paragraph(line)
        case Exhibit():
            yield from [Paragraph(cut(part.title), "title")] if part.title.strip() else []
            yield from part.blocks
            yield from [Paragraph(cut(part.caption, len(part.caption)), "caption")] if part.caption.strip() else []
