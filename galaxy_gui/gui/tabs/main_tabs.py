"""The window's tabs, in order."""

from PySide6.QtWidgets import QTabWidget

from galaxy_gui import registry
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.tabs.associate import AssociateTab
from galaxy_gui.gui.tabs.classify.tab import ClassifyTab
from galaxy_gui.gui.tabs.cluster.tab import ClusterTab
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.tabs.preprocess.tab import PreprocessTab
from galaxy_gui.gui.tabs.tab import Tab
from galaxy_gui.gui.widgets.parts import column, panel

TABS: tuple[type[Tab], ...] = (
    PreprocessTab,
    ClassifyTab,
    ClusterTab,
    AssociateTab,
)


class MainTabs(QTabWidget):
    """A tab is built when it is first wanted."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._built: dict[int, Tab] = {}
        self._layouts = [column() for _ in TABS]
        self.tabBar().setProperty("look", "main")
        self.tabBar().setAccessibleName(tr("Tabs"))
        for cls, layout in zip(TABS, self._layouts, strict=True):
            self.addTab(panel(layout), icon(cls.icon_name), tr(cls.title))
        self.currentChanged.connect(self._tab_at)
        session.opened.connect(self._show_notes)
        session.learner_suggested.connect(self._offer_learner)
        self._tab_at(0)

    @property
    def current(self) -> Tab:
        return self._tab_at(self.currentIndex())

    @property
    def learning(self) -> LearningTab | None:
        return self.current if isinstance(self.current, LearningTab) else None

    @property
    def has_notes_to_show(self) -> bool:
        """Notes on how a file was read are on the first tab. They are no news for data that already has runs."""
        state, runs = self._session.state, self._session.runs.all
        return bool(state.data.notes) and not any(run.state and run.state.source is state.source for run in runs)

    def turn_to(self, key: str) -> Tab:
        self.setCurrentIndex([cls.key for cls in TABS].index(key))
        return self.current

    def _offer_learner(self, spec: str) -> None:
        tab = self.turn_to("classify")
        assert isinstance(tab, LearningTab)
        tab.editor.set_algorithm(registry.parse(spec))

    def _show_notes(self) -> None:
        if self.has_notes_to_show:
            self.setCurrentIndex(0)

    def take_over(self, old: "MainTabs") -> None:
        """Carry on from the tabs that these replace."""
        for position, tab in old._built.items():
            self._tab_at(position).take_over(tab)
        self.setCurrentIndex(old.currentIndex())

    def _tab_at(self, position: int) -> Tab:
        if position not in self._built:
            self._built[position] = TABS[position](self._session)
            self._layouts[position].addWidget(self._built[position])
            self._built[position].show()
        return self._built[position]
