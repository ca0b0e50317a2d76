"""A report as a Word document, in Word's own styles, so that it can be edited and restyled there."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Emu, Mm, Pt, RGBColor

from galaxy_gui.charts.pdf.flowables import MARK, TINT, WIDTH, column_widths, picture_scale
from galaxy_gui.charts.pictures import picture_of
from galaxy_gui.charts.saving import painting, png_bytes, white_image
from galaxy_gui.charts.theme import LIGHT
from galaxy_gui.core import jobs
from galaxy_gui.core.i18n import language
from galaxy_gui.reports.document.blocks import (
    Block,
    Document,
    Drawn,
    Heading,
    Headline,
    Listing,
    Paragraph,
    Picture,
    TableBlock,
)

# Word's unit of length, in a pixel of the PDF's page.
_PIXEL = 9525
_SHARPNESS = 3
_MOST_KEPT_TOGETHER, _NAME_COLUMN = 15, 130
_LONGEST_PROPERTY = 255
# Word's font may be wider than the one that measured the columns. A margin is in twentieths of a point.
_SLACK, _CELL_MARGIN = 1.2, 70
# Each paragraph style's size, colour, boldness, and room above and below, in points.
_STYLES = {
    "Normal": (10, LIGHT.text, False, 0, 6),
    "Title": (22, LIGHT.text, True, 0, 2),
    "Subtitle": (9, LIGHT.muted, False, 0, 10),
    "Heading 1": (14, LIGHT.text, True, 18, 6),
    "Heading 2": (11.5, LIGHT.accent, True, 12, 4),
    "Heading 3": (10, LIGHT.text, True, 10, 3),
    "List Bullet": (10, LIGHT.text, False, 0, 4),
    "Caption": (8.5, LIGHT.muted, False, 3, 8),
    "Footer": (8, LIGHT.muted, False, 0, 0),
    "Exhibit Title": (10, LIGHT.text, True, 10, 3),
    "Note": (9, LIGHT.text, False, 4, 4),
    "Cell": (8, LIGHT.text, False, 1.5, 1.5),
    "Figure": (15, LIGHT.text, True, 0, 0),
    "Listing": (7.5, LIGHT.text, False, 0, 0),
}
_LOOKS = {"plain": "Normal", "note": "Note", "bullet": "List Bullet", "title": "Exhibit Title", "caption": "Caption"}


def word_bytes(document: Document) -> bytes:
    writer = _Writer(document)
    for done, block in enumerate(document.blocks):
        jobs.checkpoint(done / len(document.blocks))
        following = document.blocks[done + 1 : done + 2]
        writer.add(block, any(isinstance(each, Paragraph) and each.look == "caption" for each in following))
    content = BytesIO()
    writer.file.save(content)
    return content.getvalue()


def _xml(tag: str, rest: str = "", inside: str = "") -> Any:
    """python-docx has no names for shading, borders, fields and repeated headings."""
    return parse_xml(f"<w:{tag} {nsdecls('w')} {rest}>{inside}</w:{tag}>")


def _shading(colour: str) -> Any:
    return _xml("shd", f'w:val="clear" w:color="auto" w:fill="{colour[1:]}"')


def _rule(side: str, eighths: int, colour: str) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="1" w:color="{colour[1:]}"/>'


class _Writer:
    def __init__(self, document: Document) -> None:
        self.file: Any = docx.Document()
        about, section = self.file.core_properties, self.file.sections[0]
        about.title = document.title[:_LONGEST_PROPERTY]
        about.author = about.last_modified_by = about.comments = ""
        about.created = about.modified = datetime.now(UTC)
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Emu(round((Mm(210) - WIDTH * _PIXEL) / 2))
        section.top_margin = section.bottom_margin = Mm(20)
        self._set_styles()
        section.footer.paragraphs[0].text = document.title[:90] + "\t"
        section.footer.part.element[-1].append(_xml("fldSimple", 'w:instr="PAGE"', "<w:r><w:t>1</w:t></w:r>"))
        self.file.add_paragraph(document.title, "Title")
        self.file.add_paragraph(document.byline, "Subtitle")

    def add(self, block: Block, has_caption: bool) -> None:
        """`has_caption` says that the next block is this one's caption, which must stay on its page."""
        match block:
            case Heading():
                self.file.add_heading(block.text, block.level)
            case Paragraph():
                self.file.add_paragraph(block.text, _LOOKS[block.look])
            case Headline():
                self._headline(block)
            case Picture() | Drawn():
                self._picture(block, has_caption)
            case TableBlock() | Listing():
                if block.title:
                    self.file.add_paragraph(block.title, "Exhibit Title")
                if isinstance(block, TableBlock):
                    self._table(block)
                for line in block.lines if isinstance(block, Listing) else ():
                    self.file.add_paragraph(line, "Listing")
                if block.caption:
                    self.file.add_paragraph(block.caption, "Caption").paragraph_format.keep_with_next = has_caption
                    return
        # Word joins tables that touch.
        if isinstance(block, Headline | TableBlock | Listing) and not has_caption:
            self.file.add_paragraph(style="Cell")

    def _set_styles(self) -> None:
        styles = self.file.styles
        for name, (size, colour, is_bold, above, below) in _STYLES.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            # The template's own fonts and rules would win over these.
            for tag in ("w:rPr", "w:pPr/w:pBdr", "w:pPr/w:tabs", "w:pPr/w:contextualSpacing"):
                for element in style.element.xpath(tag):
                    element.getparent().remove(element)
            font, spacing = style.font, style.paragraph_format
            font.name, font.size, font.bold = "Consolas" if name == "Listing" else "Arial", Pt(size), is_bold
            font.color.rgb = RGBColor.from_string(colour[1:].upper())
            style.element.rPr.append(_xml("lang", f'w:val="{language()}"'))
            spacing.space_before, spacing.space_after = Pt(above), Pt(below)
            spacing.line_spacing = 1.15 if name in ("Normal", "List Bullet") else 1.0
        styles["Exhibit Title"].paragraph_format.keep_with_next = True
        styles["Footer"].paragraph_format.tab_stops.add_tab_stop(Emu(round(WIDTH * _PIXEL)), WD_TAB_ALIGNMENT.RIGHT)
        extras = {
            "Note": _shading(TINT),
            "Listing": _shading(TINT),
            "Heading 1": _xml("pBdr", inside=_rule("bottom", 8, LIGHT.accent)),
        }
        for name, extra in extras.items():
            styles[name].element.pPr.find(qn("w:spacing")).addprevious(extra)

    def _grid(self, rows: int, widths: Sequence[float]) -> tuple[list[Any], Any]:
        """A new table's cells, row by row, and its XML."""
        table = self.file.add_table(rows, len(widths))
        table.autofit = False
        cells = [row.cells for row in table.rows]
        for place, (column, width) in enumerate(zip(table.columns, widths, strict=True)):
            column.width = Emu(round(width * _PIXEL))
            for line in cells:
                line[place].width = column.width
        xml = self.file.element.body.findall(qn("w:tbl"))[-1]
        margins = "".join(f'<w:{side} w:w="{_CELL_MARGIN}" w:type="dxa"/>' for side in ("left", "right"))
        xml.tblPr.find(qn("w:tblLayout")).addnext(_xml("tblCellMar", inside=margins))
        return cells, xml

    def _write(self, paragraph: Any, text: str, style: str, stays_with_next: bool = True) -> Any:
        paragraph.style, paragraph.paragraph_format.keep_with_next = self.file.styles[style], stays_with_next
        return paragraph.add_run(text)

    def _headline(self, headline: Headline) -> None:
        (cells,), xml = self._grid(1, [WIDTH / len(headline.figures)] * len(headline.figures))
        muted = self.file.styles["Caption"].font.color.rgb
        for cell, (name, value, remarks) in zip(cells, headline.figures, strict=True):
            self._write(cell.paragraphs[0], name, "Cell").font.color.rgb = muted
            self._write(cell.add_paragraph(), value, "Figure")
            for remark in remarks:
                self._write(cell.add_paragraph(), remark, "Cell").font.color.rgb = muted
        for properties in xml.iter(qn("w:tcPr")):
            properties.append(_shading(TINT))

    def _table(self, block: TableBlock) -> None:
        lines = [block.headings, *block.rows] if block.headings else list(block.rows)
        widths = column_widths(block) if block.headings else [_NAME_COLUMN, WIDTH - _NAME_COLUMN]
        cells, xml = self._grid(len(lines), [width * min(_SLACK, WIDTH / sum(widths)) for width in widths])
        for number, (texts, row, row_xml) in enumerate(zip(lines, cells, xml.iter(qn("w:tr")), strict=True)):
            is_heading, is_last = bool(block.headings) and not number, number == len(lines) - 1
            row_xml.insert(0, _xml("trPr", inside="<w:cantSplit/>" + "<w:tblHeader/>" * is_heading))
            for place, (text, cell, properties) in enumerate(zip(texts, row, row_xml.iter(qn("w:tcPr")), strict=True)):
                is_marked, paragraph = (number - 1, place) in block.marked, cell.paragraphs[0]
                stays = is_heading or is_last or len(lines) <= _MOST_KEPT_TOGETHER
                self._write(paragraph, text, "Cell", stays).bold = is_heading or is_marked
                paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if block.from_left[place] else WD_ALIGN_PARAGRAPH.RIGHT
                if block.headings:
                    rules = _rule("top", 6, LIGHT.text) * is_heading
                    rules += _rule("bottom", 6, LIGHT.text) if is_heading or is_last else _rule("bottom", 4, LIGHT.grid)
                    properties.extend([_xml("tcBorders", inside=rules), *[_shading(MARK)] * is_marked])

    def _picture(self, block: Picture | Drawn, has_caption: bool) -> None:
        size, paint = picture_of(block)
        scale = picture_scale(size)
        image = white_image(size * scale * _SHARPNESS)
        with painting(image) as painter:
            painter.scale(scale * _SHARPNESS, scale * _SHARPNESS)
            paint(painter)
        paragraph = self.file.add_paragraph()
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        run = self._write(paragraph, "", "Cell", has_caption)
        run.add_picture(BytesIO(png_bytes(image)), width=Emu(round(size.width() * scale * _PIXEL)))
        run.element.xpath(".//wp:docPr")[0].set("descr", block.name)
