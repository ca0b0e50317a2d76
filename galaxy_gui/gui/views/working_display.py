"""A calculation laid out step by step, either as one page or played a step at a time."""

import html
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from galaxy_gui.core.i18n import tr
from galaxy_gui.core.views import PlotView, View, Working, WorkingStep
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.text_display import PlainDisplay, fixed_font
from galaxy_gui.gui.widgets.parts import STRETCH, clear, column, label, panel, row, scrolling, tool_button

_MILLISECONDS_A_STEP = 1400
# A formula's further lines are indented, so that the start of the next one stands out.
_HANGING = "white-space: pre-wrap; margin: 2px 0 2px 24px; text-indent: -24px"


class WorkingDisplay(PlainDisplay):
    """`embed` makes the widget for a table or chart inside a step."""

    def __init__(self, session: Session, view: Working, embed: Callable[[View], tuple[QWidget, Display]]) -> None:
        super().__init__(session, view)
        self._working, self._embed, self.position = view, embed, 0
        self._page = column(spacing=8)
        self._pending: Iterator[QWidget] = iter(())
        self.setLayout(column(scrolling(panel(column(self._page, STRETCH, margin=6)))))
        self._builder = QTimer(self, interval=0)
        self._builder.timeout.connect(self._add_next)
        self._player = QTimer(self, interval=_MILLISECONDS_A_STEP)
        self._player.timeout.connect(lambda: self.go_to(self.position + 1))
        self._back = tool_button(tr("Back"), "skip-back", lambda: self.go_to(self.position - 1))
        self._play = tool_button(tr("Play"), "play", self._toggle_playing)
        self._forward = tool_button(tr("Step"), "skip-forward", lambda: self.go_to(self.position + 1))
        self._counter = label(look="muted")
        self._controls = panel(row(self._back, self._play, self._forward, self._counter, spacing=2))
        self._controls.setParent(self)
        self._controls.hide()
        self.go_to(0)

    def controls(self) -> QWidget | None:
        return self._controls if self._working.playable else None

    @property
    def is_complete(self) -> bool:
        return not self._builder.isActive()

    def stacked_height(self) -> int:
        return 420

    def go_to(self, position: int) -> None:
        steps, last = self._working.steps, len(self._working.steps) - 1
        self.position = max(0, min(position, last))
        if self.position == last and self._player.isActive():
            self._toggle_playing()
        self._back.setEnabled(self.position > 0)
        self._forward.setEnabled(self.position < last)
        self._counter.setText(tr("Step {number} of {count}", number=self.position + 1, count=len(steps)))
        clear(self._page)
        shown = steps[self.position : self.position + 1] if self._working.playable else steps
        self._pending = (widget for step in shown for widget in self._widgets(step))
        # A long working is built over many turns of the event loop. One step comes at once, or it would flicker.
        if self._working.playable:
            for widget in self._pending:
                self._page.addWidget(widget)
        else:
            self._builder.start()

    def _toggle_playing(self) -> None:
        if self._player.isActive():
            self._player.stop()
        else:
            self.go_to(0 if self.position == len(self._working.steps) - 1 else self.position + 1)
            self._player.start()
        self._play.setIcon(icon("pause" if self._player.isActive() else "play"))

    def _add_next(self) -> None:
        if (widget := next(self._pending, None)) is None:
            self._builder.stop()
        else:
            self._page.addWidget(widget)

    def _widgets(self, step: WorkingStep) -> Iterator[QWidget]:
        # While it plays, the plot is what the eye follows, so the sums must not push it out of sight.
        leading = [view for view in step.views[:1] if self._working.playable and isinstance(view, PlotView)]
        yield from (_words(text, look) for text, look in ((step.heading, "heading"), (step.text, "")) if text)
        yield from self._cards(leading)
        if step.formulas:
            yield self._formulas(step.formulas)
        yield from self._cards(step.views[len(leading) :])

    def _formulas(self, formulas: Sequence[str]) -> QLabel:
        block = _words("".join(f'<div style="{_HANGING}">{html.escape(each)}</div>' for each in formulas), "formula")
        block.setTextFormat(Qt.TextFormat.RichText)
        block.setAlignment(Qt.AlignmentFlag.AlignTop)
        block.setFont(fixed_font(self.font().pointSizeF()))
        return block

    def _cards(self, views: Sequence[View]) -> Iterator[QWidget]:
        for view in views:
            card, display = self._embed(view)
            display.selected.connect(self.selected)
            yield card


def _words(text: str, look: str) -> QLabel:
    words = label(text, look, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return words
