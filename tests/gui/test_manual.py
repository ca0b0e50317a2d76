"""The window of the manual."""

from PySide6.QtCore import QPoint, QUrl

from galaxy_gui.gui.manual import Manual


def test_a_link_goes_to_its_heading(user):
    user.trigger("help")
    manual = user.window.findChild(Manual)
    assert manual.browser.toPlainText().startswith("A tour of Galaxy")
    manual.browser.anchorClicked.emit(QUrl("methods.md#tests-and-scores"))
    user.wait()
    assert manual.browser.cursorForPosition(QPoint(30, 10)).block().text() == "Tests and scores"
    manual.close()


def test_a_page_of_long_tables_is_not_laid_out_again_for_each_cell(user):
    user.trigger("help")
    manual, changes = user.window.findChild(Manual), []
    manual.browser.document().contentsChanged.connect(lambda: changes.append(None))
    manual.turn_to("weka")
    assert 0 < len(changes) < 10 < manual.browser.document().blockCount() / 10
    manual.close()
