"""The lists of data sets and learners to compare."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.i18n import tr, tr_n
from galaxy_gui.formats.samples import samples
from galaxy_gui.gui.file_dialogs import ask_data_files
from galaxy_gui.gui.forms.picker import choose_algorithm
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.widgets.commands import command, command_button
from galaxy_gui.gui.widgets.parts import STRETCH, card, column, label, row, tool_button, tooltip
from galaxy_gui.gui.widgets.popup import SearchPopup
from galaxy_gui.workspace.work import ComparedData

_CONTENT = Qt.ItemDataRole.UserRole


class _Listing(QWidget):
    changed = Signal()

    def __init__(self, title: str, *adders: tuple[str, str, Callable[[], object]]) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.setMinimumHeight(60)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.remove = command(self.list, tr("Remove"), "trash", "Del", self._remove)
        self.remove.setEnabled(False)
        buttons = [tool_button(text, icon_name, act, show_text=True) for text, icon_name, act in adders]
        heading = row(label(title, "heading"), STRETCH, command_button(self.remove))
        self.setLayout(column(heading, card(self.list, margin=2), row(*buttons, STRETCH, spacing=0), spacing=2))
        self.list.itemSelectionChanged.connect(lambda: self.remove.setEnabled(bool(self.list.selectedItems())))
        self.list.itemChanged.connect(self.changed)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(position) for position in range(self.list.count())]

    def _add(self, text: str, tip: str, content: Any = None) -> QListWidgetItem:
        with QSignalBlocker(self.list):
            item = QListWidgetItem(text, self.list)
            item.setToolTip(tooltip(tip))
            item.setData(_CONTENT, content)
        self.list.scrollToItem(item)
        self.changed.emit()
        return item

    def _remove(self) -> None:
        for item in self.list.selectedItems():
            self.list.takeItem(self.list.row(item))
        self.changed.emit()


class DataList(_Listing):
    """Files are read at each Start, so that a change to one is seen."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            tr("Data sets"),
            (tr("Files…"), "folder-open", self._add_files),
            (tr("Sample"), "flask", self._choose_sample),
            (tr("Current"), "table", self.add_open_data),
        )
        self._session = session

    @property
    def entries(self) -> list[ComparedData]:
        return [item.data(_CONTENT) for item in self._items()]

    def set_entries(self, entries: Iterable[ComparedData]) -> None:
        self.list.clear()
        for entry in entries:
            self._add_entry(entry)

    def _add_entry(self, entry: ComparedData) -> None:
        tip = entry.source if isinstance(entry.source, str) else "\n".join(step.spec for step in entry.steps)
        self._add(entry.name, tip, entry)

    def add_open_data(self) -> None:
        state = self._session.state
        text = state.data.name
        if state.steps:
            text = tr_n("{name}, with {n} step", "{name}, with {n} steps", len(state.steps), name=text)
        self._add_entry(ComparedData(text, state.source, state.steps))

    def _add_files(self) -> None:
        for path in ask_data_files(self, self._session.preferences, tr("Choose the data files")):
            self._add_entry(ComparedData(path.name, str(path)))

    def _choose_sample(self) -> None:
        popup, listed = SearchPopup(self, tr("Search the samples")), samples()
        for sample in listed:
            popup.add(tr(sample.title), f"{sample.name} {tr(sample.title)}").setToolTip(tooltip(tr(sample.summary)))

        def pick(item: QListWidgetItem) -> None:
            sample = listed[popup.list.row(item)]
            popup.close()
            self._add(sample.name, tr(sample.summary), ComparedData(sample.name, str(sample.path)))

        popup.picked.connect(pick)
        popup.open()


class LearnerList(_Listing):
    """Each line is a spec, which can be edited in place."""

    def __init__(self, in_form: Callable[[], Algorithm]) -> None:
        super().__init__(
            tr("Learners"),
            (tr("Add"), "plus", self._choose),
            (tr("From the Classify form"), "arrow-u-up-left", lambda: self.add(in_form())),
        )

    @property
    def specs(self) -> list[str]:
        return [item.text() for item in self._items()]

    def set_specs(self, specs: Iterable[str]) -> None:
        self.list.clear()
        for spec in specs:
            self._add_spec(spec)

    def add(self, learner: Algorithm) -> None:
        self._add_spec(learner.spec)

    def _add_spec(self, spec: str) -> None:
        item = self._add(spec, tr("Double-click to edit the spec."))
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

    def _choose(self) -> None:
        choose_algorithm(self, Family.LEARNER, self.add)
