"""An algorithm's picker, form and spec line, kept in step with each other."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from galaxy_gui import registry
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.gui.forms.options_form import OptionsForm
from galaxy_gui.gui.forms.picker import AlgorithmPicker
from galaxy_gui.gui.style import icon
from galaxy_gui.gui.widgets.parts import STRETCH, column, label, panel, row, scrolling, tool_button


class AlgorithmEditor(QWidget):
    """`algorithm` is the last valid choice, and `error` says what is wrong with the present one, if anything."""

    changed = Signal()

    def __init__(self, family: type[Algorithm], first: Algorithm) -> None:
        super().__init__()
        self._family, self.algorithm = family, first
        self.error: SpecError | None = None
        self._last_used: dict[type[Algorithm], Algorithm] = {}
        self.picker, self.form = AlgorithmPicker(family.family), OptionsForm()
        self._summary = label(look="muted", wrap=True)
        self.more = tool_button(tr("More"), "caret-down", self._toggle_more, show_text=True)
        self.reset = tool_button(tr("Reset"), "arrow-counter-clockwise", self._reset, show_text=True)
        self._is_expanded = False
        self.spec = QLineEdit()
        self.spec.setProperty("look", "spec")
        self.spec.setAccessibleName(tr("Spec"))
        self.spec.setToolTip(
            tr("The algorithm and its options in one line. Copy it, or paste one of Galaxy's or WEKA's.")
        )
        self._content = column(self._summary, self.form, row(self.more, STRETCH, self.reset), STRETCH, spacing=5)
        self.area = scrolling(panel(self._content))
        self.area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.setLayout(column(self.picker, self.area, self.spec))
        self.picker.chosen.connect(self._choose)
        self.form.edited.connect(self._read_form)
        self.spec.textEdited.connect(self._read_spec)
        self.spec.editingFinished.connect(self._tidy_spec)
        self.set_algorithm(first)

    def add_extra(self, widget: QWidget) -> None:
        """Put a widget above the options."""
        self._content.insertWidget(1, widget)

    def set_data(self, data: Dataset, show_refusals: bool = True) -> None:
        self.picker.data = data if show_refusals else None
        self.form.set_schema(data.schema)

    def set_algorithm(self, algorithm: Algorithm) -> None:
        self._fill_form(algorithm)
        self._accept(algorithm)
        self._tidy_spec()

    def _fill_form(self, algorithm: Algorithm) -> None:
        if type(algorithm) is not type(self.algorithm):
            self.area.verticalScrollBar().setValue(0)
        self.picker.show_algorithm(type(algorithm))
        self._summary.setText(tr(algorithm.summary))
        self.form.set_algorithm(algorithm)
        self.more.setVisible(self.form.has_advanced)
        self.reset.setVisible(bool(algorithm.options()))

    def _accept(self, algorithm: Algorithm) -> None:
        self.algorithm = self._last_used[type(algorithm)] = algorithm
        self.error = None
        self.reset.setEnabled(bool(algorithm.settings()))
        self.changed.emit()

    def _refuse(self, error: SpecError) -> None:
        self.error = error
        self.reset.setEnabled(True)
        self.changed.emit()

    def _choose(self, picked: Algorithm) -> None:
        self.set_algorithm(picked if picked.settings() else self._last_used.get(type(picked), picked))

    def _reset(self) -> None:
        self.set_algorithm(type(self.algorithm)())

    def _read_form(self) -> None:
        self.more.setVisible(self.form.has_advanced)
        try:
            self._accept(self.form.algorithm())
        except SpecError as error:
            self._refuse(error)
        self._tidy_spec()

    def _read_spec(self, text: str) -> None:
        try:
            algorithm = registry.resolve(text, self._family)
        except SpecError as error:
            self._refuse(error)
        else:
            self._fill_form(algorithm)
            self._accept(algorithm)

    def _tidy_spec(self) -> None:
        if self.error is None:
            self.spec.setText(self.algorithm.spec)
            self.spec.setCursorPosition(0)

    def _toggle_more(self) -> None:
        self._is_expanded = not self._is_expanded
        self.more.setText(tr("Fewer") if self._is_expanded else tr("More"))
        self.more.setIcon(icon("caret-up" if self._is_expanded else "caret-down"))
        self.form.show_advanced(self._is_expanded)
