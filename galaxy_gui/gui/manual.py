"""The manual, read offline in a window of its own."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.locations import DOCS
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.side_window import SideWindow
from galaxy_gui.gui.widgets.parts import column, panel, row

_PICTURE_WIDTH = 680
# The rest follow by name.
_FIRST_PAGES = ("tour", "data-files", "preprocess", "formulas", "classify", "cluster", "associate", "lessons", "weka")


def show_manual(parent: QWidget, session: Session, page: str) -> None:
    manual = parent.findChild(Manual) or Manual(parent, session)
    manual.turn_to(page)
    manual.show()
    manual.activateWindow()


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return content
        picture = QImage.fromData(content)
        # Declared sharper rather than shrunk, so that it keeps its detail on a fine screen.
        ratio = self.devicePixelRatio()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(SideWindow):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, tr("Galaxy's manual"), QSize(990, 660))
        self._pages = list(dict.fromkeys([*_FIRST_PAGES, *sorted(path.stem for path in DOCS.glob("*.md"))]))
        self.contents, self.browser = QListWidget(), _Browser()
        self.contents.setAccessibleName(tr("Pages"))
        self.contents.setFixedWidth(200)
        self.contents.setSpacing(3)
        for page in self._pages:
            self.contents.addItem((DOCS / f"{page}.md").read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
        self.browser.setOpenLinks(False)
        self.browser.document().setDocumentMargin(14)
        layout = row(panel(column(self.contents, margin=6), "card"))
        layout.addWidget(panel(column(self.browser, margin=6), "card"), 1)
        self.set_content(layout)
        self.contents.currentRowChanged.connect(self._show)
        session.theme_changed.connect(self._recolour)
        self.browser.anchorClicked.connect(self._follow)

    def turn_to(self, page: str) -> None:
        self.contents.setCurrentRow(self._pages.index(page))

    def _follow(self, link: QUrl) -> None:
        page = link.path().removesuffix(".md")
        if page in self._pages:
            self.turn_to(page)
        elif link.scheme() == "https":
            QDesktopServices.openUrl(link)

    def _show(self, position: int) -> None:
        self.browser.setSource(QUrl.fromLocalFile(DOCS / f"{self._pages[position]}.md"))
        self._style()

    def _recolour(self) -> None:
        """Links take their colour when the page is read."""
        bar = self.browser.verticalScrollBar()
        place = bar.value()
        self.browser.reload()
        self._style()
        bar.setValue(place)

    def _style(self) -> None:
        self._style_blocks()
        self._style_tables()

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
