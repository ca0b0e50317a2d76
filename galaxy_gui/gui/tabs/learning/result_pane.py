"""The selected run's headline, notes and pages; or several runs side by side."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from galaxy_gui.api.naming import shared_setting, subject
from galaxy_gui.api.result import Result
from galaxy_gui.api.trained import Predictor
from galaxy_gui.core.errors import Fix
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.core.views import Metric, Page, View
from galaxy_gui.gui.model_window import predict_file, save_model
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.views.display import SUBJECT
from galaxy_gui.gui.views.pages_widget import CustomPage, PagesWidget
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import STRETCH, ElidedLabel, clear, column, label, panel, row, tool_button, tooltip


class ResultPane(QWidget):
    """`custom_pages` gives the tab's own pages for the results shown, which go before the text report."""

    def __init__(
        self,
        session: Session,
        custom_pages: Callable[[Sequence[str], Sequence[Result]], Sequence[Page | CustomPage]],
        apply_fix: Callable[[Fix], object],
    ) -> None:
        super().__init__()
        self._session, self._custom_pages = session, custom_pages
        self.results: Sequence[Result] = ()
        self.figures: tuple[Metric, ...] = ()
        self.is_previewing = False
        # Hands the run's model to an action. A tab may first offer another in its place.
        self.with_model: Callable[[Predictor, Callable[[Predictor], object]], object] = lambda model, act: act(model)
        self._figures = row(spacing=22)
        self.predict = tool_button(tr("Predict a file"), "magic-wand", self.predict_file, show_text=True)
        self.save = tool_button(tr("Save the model"), "floppy-disk", self.save_model)
        self.subject, self.setting = ElidedLabel(look="heading"), ElidedLabel(look="muted")
        naming = row(self.subject, self.setting, spacing=10, grow=self.setting)
        self.setting.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._headline = panel(
            column(naming, row(self._figures, STRETCH, self.predict, self.save, spacing=2), spacing=3)
        )
        self._headline.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._headline.setContentsMargins(8, 0, 0, 0)
        self.notes, self.pages = NoticeBar(apply_fix), PagesWidget(session)
        self.remark = ElidedLabel(look="warning")
        self.remark.setContentsMargins(8, 0, 0, 4)
        self._layout = column(self.remark, self._headline, self.notes, self.pages, margin=8, spacing=2, grow=self.pages)
        self.setLayout(column(panel(self._layout, "card")))

    def set_banner(self, banner: QWidget) -> None:
        """A widget above everything, which stays whatever is shown."""
        self._layout.insertWidget(0, banner)

    def set_remark(self, text: str) -> None:
        """A line above the headline."""
        self.remark.setText(text)
        self.remark.setVisible(bool(text))

    def show_message(self, text: str) -> None:
        self._reset(())
        self.pages.show_pages(())
        self.pages.main.show_message(text)

    def show_results(self, names: Sequence[str], results: Sequence[Result]) -> None:
        self._reset(results)
        first, custom = results[0], self._custom_pages(names, results)
        self.subject.setText(subject(results))
        self.setProperty(SUBJECT, self.subject.text())
        self.setting.setText(shared_setting(results))
        if len(results) > 1:
            # As tall as one run's headline, so that the pages stay in place.
            count = tr_n("{n} run compared", "{n} runs compared", len(results))
            lines = [ElidedLabel(" · ".join(names), "muted"), label(count, "figure")]
            self._figures.addWidget(panel(column(*lines, spacing=0)))
            self.pages.show_pages([*type(first).comparison(names, results), *custom])
            return
        self.figures = first.headline()
        # Beside an interval, no more than three figures fit a small window.
        is_tight = any(figure.interval for figure in self.figures)
        for place, figure in enumerate(self.figures[: 3 if is_tight else None]):
            self._figures.addWidget(_figure_widget(figure, is_brief=is_tight and place > 0))
        # Notes on how the file was read are the Preprocess tab's to show.
        self.notes.show_notes([note for note in first.notes if note not in first.preparation.shown.notes])
        *pages, text = first.pages()
        replaced = {page.key for page in custom}
        kept = [page for page in pages if page.key not in replaced]
        self.pages.show_pages([*kept, *custom, text], first.selected_rows, first.opening_page)

    def show_preview(self, views: Sequence[View]) -> None:
        """Views of a model that is still training."""
        if not self.is_previewing:
            self.show_message("")
            self.is_previewing = True
        self.pages.main.show_views(views, in_place=True)

    def predict_file(self) -> None:
        self._use_model(predict_file)

    def save_model(self) -> None:
        self._use_model(save_model)

    def _use_model(self, act: Callable[[QWidget, Session, Predictor], object]) -> None:
        if len(self.results) == 1 and (model := self.results[0].predictor) is not None:
            self.with_model(model, partial(act, self, self._session))

    def _reset(self, results: Sequence[Result]) -> None:
        self.results, self.figures, self.is_previewing = results, (), False
        clear(self._figures)
        self.notes.dismiss()
        self.setProperty(SUBJECT, "")
        self.set_remark("")
        self._headline.setVisible(bool(results))
        for each in (self.predict, self.save):
            each.setVisible(len(results) == 1 and results[0].predictor is not None)


def _figure_widget(figure: Metric, is_brief: bool) -> QWidget:
    """A brief one tells its baseline and interval only on hover."""
    interval = tr("95% interval: {range}", range=figure.interval_text) if figure.interval else ""
    name, aside = figure.label, "" if is_brief else figure.remark
    if interval and not is_brief:
        name, aside = " · ".join(filter(None, (name, aside))), interval
    value = row(label(figure.text, "figure"), *([ElidedLabel(aside, "muted")] if aside else []), STRETCH)
    widget = panel(column(ElidedLabel(name, "muted"), value, spacing=0))
    widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
    widget.setToolTip(tooltip("\n".join(filter(None, (figure.help, figure.remark, interval)))))
    widget.setAccessibleName(" ".join(filter(None, (figure.label, figure.text, figure.remark, interval))))
    return widget
