"""Shows one Page: its choices, its views, and the buttons of the view in sight."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QSplitter, QWidget

from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import Choice, NetworkView, Page, PlotView, View
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.catalog import make_card, make_display
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import (
    STRETCH,
    button,
    clear,
    column,
    combo_box,
    label,
    literal,
    offer,
    panel,
    row,
    scrolling,
)

_PATIENCE_MILLISECONDS = 150
# In a wide window, a card's buttons must stay near what they act on.
_WIDEST_CARD = 920


class PageWidget(QWidget):
    """Views are built in a worker. The user's choices carry over to the next page that offers the same ones.

    `leading` widgets go first in the bar.
    """

    selected = Signal(object)
    explained = Signal(object)
    changed = Signal(object)
    # The views are in place.
    shown = Signal()

    def __init__(self, session: Session, *leading: QWidget) -> None:
        super().__init__()
        self._session, self._building = session, LatestOnlyTask(session.jobs, self)
        self.page: Page | None = None
        self.views: tuple[View, ...] = ()
        self.displays: list[Display] = []
        self._chosen: dict[tuple[str, str], str | int] = {}
        self._preferred_view: dict[str, str] = {}
        self._chooser = combo_box(tr("View"))
        self._chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._chooser.setMinimumWidth(110)
        self._chooser.setMaximumWidth(260)
        self._chooser.activated.connect(self._choose_view)
        self._choices, self._controls, self._buttons, self._body = row(), row(), row(spacing=0), column(spacing=4)
        self._trailing = row(self._buttons, spacing=0)
        self._bar = panel(row(*leading, self._chooser, self._choices, self._controls, STRETCH, self._trailing))
        # A crowded bar must squeeze its controls rather than widen the window.
        self._bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._beside = row(self._body, spacing=10)
        self.setLayout(column(self._bar, self._beside, spacing=4, grow=self._beside))
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(partial(self.show_message, tr("Working on it…")))
        self.show_page(None)

    @property
    def display(self) -> Display | None:
        """The one that Export and Copy in the menus act on."""
        return self.displays[0] if self.displays else None

    def add_trailing(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._trailing.addWidget(widget)

    def set_side(self, widget: QWidget) -> None:
        """Put a widget to the left of the views."""
        self._beside.insertWidget(0, widget)

    def show_page(self, page: Page | None, in_place: bool = False) -> None:
        """`in_place` keeps the chart and its zoom if the new page has the same view."""
        self._building.stop()
        self.page, self.views = page, self.views if in_place else ()
        clear(self._choices)
        if not in_place:
            # Nothing of the last page may be seen under the next one's name.
            self._empty()
            self._chooser.hide()
        for choice in page.choices if page else ():
            self._add_choice(choice)
        if page is not None:
            self._build(in_place)

    def show_views(self, views: Sequence[View], in_place: bool = False) -> None:
        """For views that are already built."""
        if not in_place or self.page is not None:
            self.show_page(None, in_place)
        self._built(in_place, tuple(views))

    def show_message(self, text: str, *extras: QWidget) -> None:
        self._empty()
        message = label(text, "muted", wrap=True)
        message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body.addWidget(panel(column(STRETCH, message, row(STRETCH, *extras, STRETCH), STRETCH, margin=24)))

    def _empty(self) -> None:
        self._patience.stop()
        self.displays = []
        for layout in (self._controls, self._buttons, self._body):
            clear(layout)

    @property
    def _key(self) -> str:
        return self.page.key if self.page else ""

    def _value(self, choice: Choice) -> int:
        remembered = self._chosen.get((self._key, choice.name))
        if not choice.options:
            return choice.default if remembered is None else int(remembered)
        return choice.options.index(remembered) if remembered in choice.options else choice.default

    def _add_choice(self, choice: Choice) -> None:
        if not choice.options:
            switch = QCheckBox(literal(choice.label))
            switch.setChecked(bool(self._value(choice)))
            switch.toggled.connect(partial(self._choose, choice))
            self._choices.addWidget(switch)
            return
        box = combo_box(choice.label, min(12, max(map(len, choice.options[:50]))))
        box.setObjectName(choice.name)
        self._choices.addWidget(label(choice.label, "muted"))
        self._choices.addWidget(box)
        # Filled once it is in place, or the move would measure every entry.
        offer(box, choice.options, self._value(choice))
        box.currentIndexChanged.connect(partial(self._choose, choice))

    def _choose(self, choice: Choice, value: int) -> None:
        self._chosen[self._key, choice.name] = choice.options[value] if choice.options else int(value)
        self._build(in_place=False)

    def _build(self, in_place: bool) -> None:
        if (page := self.page) is None:
            return
        values = {choice.name: self._value(choice) for choice in page.choices}
        for choice in page.choices:
            for box in (box for name in choice.replaces for box in self._bar.findChildren(QComboBox, name)):
                box.setEnabled(not values[choice.name])
        self._building.start(
            lambda: page.views(**values),
            partial(self._built, in_place),
            title=page.title,
            failed=self._failed,
            ended=self._ended,
        )
        if not in_place:
            self._patience.start()

    def _ended(self) -> None:
        task = self._building.task
        if task is not None and task.job.is_stopped and not self.displays:
            self.show_message(tr("Stopped."), button(tr("Try again"), partial(self._build, False)))

    def _failed(self, error: GalaxyError) -> None:
        self._empty()
        notice = NoticeBar(closable=False)
        self._body.addWidget(panel(column(notice, STRETCH)))
        notice.show_error(error, "warning")

    def _built(self, in_place: bool, views: tuple[View, ...]) -> None:
        self.views, stacked = views, self.page is not None and self.page.stacked and len(views) > 1
        keys = [view.key for view in views]
        wanted = self._preferred_view.get(self._key)
        position = keys.index(wanted) if wanted in keys else 0
        titles = [view.title.partition(":")[0] for view in views]
        titles = titles if len(set(titles)) == len(titles) else [view.title for view in views]
        if titles != [self._chooser.itemText(item) for item in range(self._chooser.count())]:
            self._chooser.clear()
            self._chooser.addItems(titles)
        self._chooser.setCurrentIndex(position)
        self._chooser.setVisible(len(views) > 1 and not stacked)
        if not views:
            self.show_message(tr("There is nothing to show here."))
        elif stacked:
            self._show_stacked(views)
        elif not (in_place and self._update(views[position])):
            self._show_alone(views[position])
        self.shown.emit()

    def _with_companion(self, view: View) -> list[View]:
        """A network is read beside the plot of its training."""
        plots = [other for other in self.views if isinstance(other, PlotView) and isinstance(view, NetworkView)]
        return [view, *plots[:1]]

    def _update(self, view: View) -> bool:
        wanted = self._with_companion(view)
        pairs = zip(self.displays, wanted, strict=True)
        return len(wanted) == len(self.displays) and all(display.update_view(new) for display, new in pairs)

    def _choose_view(self, position: int) -> None:
        self._preferred_view[self._key] = self.views[position].key
        self._show_alone(self.views[position])

    def _show_alone(self, view: View) -> None:
        self._empty()
        display = self._adopt(make_display(self._session, view))
        if (controls := display.controls()) is not None:
            self._controls.addWidget(controls)
            controls.show()
        for each in display.buttons(show_text=True):
            self._buttons.addWidget(each)
        if view.caption and not display.is_titled:
            self._body.addWidget(label(view.caption, "muted", wrap=True))
        beside = QSplitter(childrenCollapsible=False)
        beside.addWidget(display)
        for other in self._with_companion(view)[1:]:
            beside.addWidget(self._adopt(make_display(self._session, other)))
            beside.setSizes([6400, 3600])
        self._body.addWidget(beside, 1)

    def _show_stacked(self, views: Sequence[View]) -> None:
        self._empty()
        cards = []
        for view in views:
            card, display = make_card(self._session, view)
            self._adopt(display)
            card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
            card.setMaximumWidth(_WIDEST_CARD)
            cards.append(card)
        self._body.addWidget(scrolling(panel(column(*cards, STRETCH, spacing=6))))

    def _adopt(self, display: Display) -> Display:
        self.displays.append(display)
        display.selected.connect(self.selected)
        display.explained.connect(self.explained)
        display.changed.connect(self.changed)
        return display
