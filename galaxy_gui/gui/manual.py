"""The manual, read offline in a window of its own."""

import re

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QPainter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from galaxy_gui.core.i18n import language, tr
from galaxy_gui.core.runtime.locations import DOCS
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.widgets.parts import card, row

_PICTURE_WIDTH = 680
# The contents, the margins and the scroll bar.
_BESIDE_PICTURE = 310


def show_manual(parent: QWidget, session: Session, page: str) -> None:
    manual = parent.findChild(Manual) or Manual(parent, session)
    translated = f"{language()}/{page}"
    manual.turn_to(translated if (DOCS / f"{translated}.md").exists() else page)
    manual.bring_to_front()


def contents() -> list[tuple[str, dict[str, str]]]:
    """The sections of index.md, each with its pages and their titles. One in the window's language comes first."""
    sections = []
    for text in (DOCS / "index.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        pages = {page: title for title, page in re.findall(r"^- \[(.+?)\]\((.+?)\.md\)", text, re.MULTILINE)}
        sections.append((text.partition("\n")[0], pages))
    return sorted(sections, key=lambda section: not any(page.startswith(f"{language()}/") for page in section[1]))


def anchor(heading: str) -> str:
    """What follows # in a link to this heading, as on GitHub and in the site."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or content is None:
            return content
        picture = QImage.fromData(content)
        # Declared sharper rather than shrunk, so that it keeps its detail on a fine screen.
        ratio = self.devicePixelRatio()
        width = min(_PICTURE_WIDTH, self.window().width() - _BESIDE_PICTURE)
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        # A screenshot's ground is the page's own, so without a frame its words would run on from the text.
        with QPainter(picture := picture.convertToFormat(QImage.Format.Format_RGB32)) as painter:
            painter.setPen(self.palette().mid().color())
            painter.drawRect(picture.rect().adjusted(0, 0, -1, -1))
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(SideWindow):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, tr("Galaxy's manual"), QSize(990, 660))
        self._items: dict[str, QListWidgetItem] = {}
        self.contents, self.browser = QListWidget(), _Browser()
        self.contents.setAccessibleName(tr("Pages"))
        self.contents.setFixedWidth(215)
        self.contents.setSpacing(1)
        self.contents.setWordWrap(True)
        for heading, pages in contents():
            self._add_section(heading, pages)
        self.browser.setOpenLinks(False)
        self.browser.document().setDocumentMargin(14)
        page = card(self.browser, margin=6)
        self.set_content(row(card(self.contents, margin=6), page, grow=page))
        self.contents.currentItemChanged.connect(self._show)
        session.theme_changed.connect(self._recolour)
        self.browser.anchorClicked.connect(self._follow)

    def turn_to(self, page: str) -> None:
        self.contents.setCurrentItem(self._items[page])

    def _add_section(self, heading: str, pages: dict[str, str]) -> None:
        item = QListWidgetItem(heading, self.contents)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = item.font()
        font.setBold(True)
        item.setFont(font)
        for page, title in pages.items():
            self._items[page] = QListWidgetItem(title, self.contents)
            self._items[page].setData(Qt.ItemDataRole.UserRole, page)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        current = QUrl(f"/{self.contents.currentItem().data(Qt.ItemDataRole.UserRole)}.md")
        page = current.resolved(link).path().removeprefix("/").removesuffix(".md")
        if page in self._items:
            self.turn_to(page)
            self._scroll_to(link.fragment())

    def _scroll_to(self, fragment: str) -> None:
        """Qt gives Markdown's headings no anchors."""
        document = self.browser.document()
        block = document.begin()
        while block.isValid() and not (block.blockFormat().headingLevel() and anchor(block.text()) == fragment):
            block = block.next()
        if block.isValid():
            # Asking for the size lays out the whole page, which sets the scroll bar's range.
            document.documentLayout().documentSize()
            self.browser.verticalScrollBar().setValue(round(document.documentLayout().blockBoundingRect(block).top()))

    def _show(self, item: QListWidgetItem) -> None:
        self.browser.setSource(QUrl.fromLocalFile(DOCS / f"{item.data(Qt.ItemDataRole.UserRole)}.md"))
        self._style()

    def _recolour(self) -> None:
        """Links take their colour when the page is read."""
        bar = self.browser.verticalScrollBar()
        place = bar.value()
        self.browser.reload()
        self._style()
        bar.setValue(place)

    def _style(self) -> None:
        # Outside an edit block, Qt lays the page out again after each change.
        cursor = QTextCursor(self.browser.document())
        cursor.beginEditBlock()
        self._style_blocks()
        self._style_tables()
        cursor.endEditBlock()

    def _style_blocks(self) -> None:
        block = self.browser.document().begin()
        while block.isValid():
            look = block.blockFormat()
            if look.headingLevel() > 1:
                look.setTopMargin(18)
                look.setBottomMargin(4)
            elif look.hasProperty(QTextFormat.Property.BlockCodeFence):
                look.setNonBreakableLines(False)
                look.setBackground(self.palette().window())
            QTextCursor(block).setBlockFormat(look)
            block = block.next()

    def _style_tables(self) -> None:
        for frame in self.browser.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(4)
                look.setBorder(1)
                look.setBorderCollapse(True)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(self.palette().mid())
                look.setTopMargin(6)
                look.setBottomMargin(10)
                frame.setFormat(look)
