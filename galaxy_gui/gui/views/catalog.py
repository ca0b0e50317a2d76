"""The widget for each type of view."""

from functools import partial

from PySide6.QtWidgets import QWidget

from galaxy_gui.core.views import RowsView, TableView, TextView, View, Working
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.chart_display import ChartDisplay
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.table_display import TableDisplay
from galaxy_gui.gui.views.text_display import TextDisplay
from galaxy_gui.gui.views.working_display import WorkingDisplay
from galaxy_gui.gui.widgets.parts import STRETCH, ElidedLabel, column, label, panel, row


def make_display(session: Session, view: View) -> Display:
    match view:
        case TableView() | RowsView():
            return TableDisplay(session, view)
        case TextView():
            return TextDisplay(session, view)
        case Working():
            return WorkingDisplay(session, view, partial(make_card, session))
    return ChartDisplay(session, view)


def make_card(session: Session, view: View) -> tuple[QWidget, Display]:
    """The view at its own height with its own buttons, for a scrolling page."""
    display = make_display(session, view)
    display.setFixedHeight(display.stacked_height())
    buttons = display.buttons(show_text=False)
    if display.is_titled:
        return panel(row(display, column(*buttons, STRETCH, spacing=0), spacing=2)), display
    heading = row(ElidedLabel(view.title, "heading"), STRETCH, *buttons, spacing=0)
    caption = [label(view.caption, "muted", wrap=True)] if view.caption else []
    return panel(column(heading, *caption, display, spacing=2)), display
