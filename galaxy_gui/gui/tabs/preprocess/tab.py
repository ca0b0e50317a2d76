"""Seeing the data and changing it."""

from functools import partial
from typing import Self

from galaxy_gui.api.data import is_acted_on
from galaxy_gui.api.result import rows_of
from galaxy_gui.core.errors import Note
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Page, RowsView, Selection
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.preprocess.attribute_list import AttributeList
from galaxy_gui.gui.tabs.preprocess.findings_bar import FindingsBar
from galaxy_gui.gui.tabs.preprocess.groups_page import GroupsPage
from galaxy_gui.gui.tabs.preprocess.pages import AttributePage, DataPage, RankingPage
from galaxy_gui.gui.tabs.preprocess.rows_page import RowsPage
from galaxy_gui.gui.tabs.preprocess.steps_pane import StepsPane
from galaxy_gui.gui.tabs.tab import Tab
from galaxy_gui.gui.views.display import Display
from galaxy_gui.gui.views.pages_widget import CustomPage, PagesWidget
from galaxy_gui.gui.widgets.notice import NoticeBar
from galaxy_gui.gui.widgets.parts import card, column, splitter
from galaxy_gui.reports.data import data_pages
from galaxy_gui.workspace.history import History
from galaxy_gui.workspace.state import DataState

_SIDE_WIDTH, _NARROWEST_SIDE, _ROOMY_PAGES = 380, 320, 570
_HEIGHTS, _EDITOR_HEIGHT, _TABLE_EDITOR_HEIGHT = [360, 180], 320, 480


class PreprocessTab(Tab):
    key = "preprocess"
    title = mark("Preprocess")
    icon_name = "table"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.notes, self.pages = NoticeBar(session.apply_fix), PagesWidget(session)
        self.findings, self.attributes = FindingsBar(session), AttributeList(session)
        self._group_choices: dict[str, str] = {}
        self.steps = StepsPane(session, self.attributes.selected)
        self._shown: DataState | None = None
        self._shown_notes: list[Note] = []
        self._is_new, self._heights = True, _HEIGHTS
        self._side = splitter(card(self.attributes), card(self.steps), _HEIGHTS, vertical=True)
        self._side.setMinimumWidth(_NARROWEST_SIDE)
        self._splitter = splitter(self._side, card(self.pages), [_SIDE_WIDTH, 600])
        self._splitter.setStretchFactor(1, 1)
        self.setLayout(column(self.notes, self.findings, self._splitter, margin=8, grow=self._splitter))
        self.attributes.picked.connect(self._show_attribute)
        self.attributes.cramped.connect(self._widen_side)
        self.attributes.drafted.connect(self.steps.draft)
        self.attributes.labels_wanted.connect(self.steps.arrange_labels)
        self.steps.editing.connect(self._make_room)
        session.opened.connect(self._start_afresh)

    @property
    def display(self) -> Display | None:
        return self.pages.custom.display if isinstance(self.pages.custom, DataPage) else self.pages.display

    def _widen_side(self, lacking: int) -> None:
        side, pages = self._splitter.sizes()
        gained = min(lacking, max(pages - _ROOMY_PAGES, 0))
        self._splitter.setSizes([side + gained, pages - gained])

    def show_data(self) -> None:
        state, is_new = self.session.state, self._is_new
        self._is_new = False
        self._show_notes(state)
        self.steps.show_state(state)
        if self._shown is None or is_new or state.data is not self._shown.data:
            self.attributes.show_data(state.data, is_new)
            self._show_pages(state, is_new)
            self.findings.look_at(state)
        elif isinstance(self.pages.custom, RowsPage):
            self.pages.custom.show_reading()
        self._shown = state

    def _start_afresh(self) -> None:
        self._is_new, self._shown_notes = True, []
        self.notes.dismiss()
        self.findings.start_afresh()
        self._group_choices.clear()

    def _show_notes(self, state: DataState) -> None:
        """A note that was dismissed stays so, and one whose fix is among the steps goes."""
        notes = [note for note in state.data.notes if not is_acted_on(note, state.steps)]
        if notes != self._shown_notes:
            self._shown_notes = notes
            self.notes.show_notes(notes)

    def turn_by(self, step: int) -> None:
        self.pages.turn_by(step)

    def take_over(self, old: Self) -> None:
        self.catch_up()
        self.turn_to(old.pages.key)

    def turn_to(self, page: str) -> None:
        self.pages.turn_to(page)

    def _show_pages(self, state: DataState, is_new: bool) -> None:
        one, *charts, ranking = data_pages(state.data)
        pages: list[Page | CustomPage] = [
            CustomPage(one.key, one.title, partial(AttributePage, self.session, self._current)),
            CustomPage("rows", tr("Rows"), partial(RowsPage, self.session)),
            CustomPage("groups", tr("Groups"), partial(GroupsPage, self.session, self._current, self._group_choices)),
            *charts,
            CustomPage(ranking.key, ranking.title, partial(RankingPage, self.session)),
            *_step_pages(state),
        ]
        is_alike = [page.title for page in pages] == [page.title for page in self.pages.pages]
        if is_alike and not is_new and isinstance(self.pages.custom, DataPage):
            # The page stays, so that it keeps its sort, its place and the keyboard's focus.
            self.pages.pages = pages
            self.pages.drawer.close_drawer()
            self.pages.custom.show_data()
            return
        if is_new:
            # How a file was read is the first thing to check, unless the file declares it all.
            was_detected = state.reading is not None and state.reading.settings.header is not None
            self.pages.pages = ()
            self.pages.turn_to("rows" if was_detected else one.key)
        self.pages.show_pages(pages, partial(_selected_rows, self.session.history))

    def _current(self) -> str | None:
        return self.attributes.current

    def _show_attribute(self) -> None:
        if isinstance(self.pages.custom, AttributePage):
            self.pages.drawer.close_drawer()
            self.pages.custom.show_data()
        elif isinstance(self.pages.custom, GroupsPage):
            self.pages.drawer.close_drawer()
            self.pages.custom.follow()
        else:
            self._group_choices.pop("by", None)
            self.pages.turn_to("histogram")

    def _make_room(self, is_editing: bool) -> None:
        upper, lower = self._side.sizes()
        if is_editing:
            self._heights, wanted = (
                [upper, lower],
                max(lower, _TABLE_EDITOR_HEIGHT if self.steps.is_making_table else _EDITOR_HEIGHT),
            )
            self._side.setSizes([upper + lower - wanted, wanted])
        else:
            self._side.setSizes(self._heights)


def _step_pages(state: DataState) -> list[Page]:
    """The pictures of the last step that has any, such as the variance that principal components keep."""
    found = next((views for stage in reversed(state.stages) if (views := stage.transform.views())), None)
    return [] if found is None else [Page(key="step", title=tr("Step"), build=lambda: found)]


def _selected_rows(history: History, selection: Selection) -> RowsView:
    assert history.state is not None
    return rows_of(history.state.data, selection)
