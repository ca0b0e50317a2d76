"""All of an xlsx file but the rows of its one sheet, as ECMA-376 lays it out."""

import html
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

# Positions among the styles of cells. Those of dates go by the unit that they need.
BOLD = 1
DATE_STYLES = {"D": 2, "s": 3}

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _RELATIONS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_SHEET = "worksheets/sheet1.xml"
_FONT = '<sz val="11"/><name val="Calibri"/>'
_CONTENT_TYPES = f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/{_SHEET}" ContentType="{_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>
</Types>"""
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/>
</numFmts>
<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""
_FROZEN_HEADER = """<sheetViews><sheetView tabSelected="1" workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>
</sheetView></sheetViews>"""


@contextmanager
def sheet_data(path: Path, title: str, height: int, widths: Sequence[int], is_large: bool) -> Iterator[IO[bytes]]:
    """Yields the place for the `row` elements. `widths` are the letters that each column is to show."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, part in _parts(title).items():
            package.writestr(name, _XML + part)
        with package.open(f"xl/{_SHEET}", "w", force_zip64=is_large) as sheet:
            columns = "".join(
                f'<col min="{number}" max="{number}" width="{min(max(width + 3, 11), 50)}" customWidth="1"/>'
                for number, width in enumerate(widths, 1)
            )
            extent = f'<dimension ref="A1:{_letters(len(widths))}{height}"/>'
            head = f'{_XML}<worksheet xmlns="{_MAIN}">{extent}{_FROZEN_HEADER}<cols>{columns}</cols><sheetData>'
            sheet.write(head.encode())
            yield sheet
            sheet.write(b"</sheetData></worksheet>")


def _parts(title: str) -> dict[str, str]:
    # Excel counts a name's 31 letters in UTF-16.
    allowed = re.sub("[][:*?/\\\\'\x00-\x1f\ufffe\uffff]", " ", title).encode("utf-16-le", "ignore")[:62]
    name = html.escape(allowed.decode("utf-16-le", "ignore").strip() or "Sheet1")
    sheets = f'<bookViews><workbookView/></bookViews><sheets><sheet name="{name}" sheetId="1" r:id="rId1"/></sheets>'
    return {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": _relationships(worksheet=_SHEET, styles="styles.xml"),
        "xl/styles.xml": _STYLES,
    }


def _relationships(**targets: str) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""
