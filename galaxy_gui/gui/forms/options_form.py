"""The form for one algorithm's options."""

from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.errors import SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.options import OptionField, Picks
from galaxy_gui.core.schema import Schema
from galaxy_gui.gui.forms.fields import Editor, editor_for
from galaxy_gui.gui.forms.formula import FormulaEditor
from galaxy_gui.gui.forms.loss_matrix import LossMatrixEditor
from galaxy_gui.gui.forms.members import AlgorithmForm, ListEditor, NestedEditor
from galaxy_gui.gui.forms.search import SearchEditor
from galaxy_gui.gui.widgets.parts import clear, label, tooltip
from galaxy_gui.reports.reference import option_help


class OptionsForm(AlgorithmForm):
    """Options that do not apply are left out, and advanced ones wait for `show_advanced`."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        self.editors: dict[str, Editor] = {}
        self._captions: dict[str, QWidget] = {}
        self._cls: type[Algorithm] = Algorithm
        self._schema = Schema(())
        self._advanced = False

    @property
    def has_advanced(self) -> bool:
        return any(editor.has_advanced for editor in self.editors.values())

    def algorithm(self) -> Algorithm:
        """Raises a SpecError if an option's value will not do. Options that do not apply keep their defaults."""
        values = {name: editor.value() for name, editor in self.editors.items()}
        return self._cls(**{name: values[name] for name, each in self.editors.items() if each.field.is_enabled(values)})

    def set_algorithm(self, algorithm: Algorithm) -> None:
        if type(algorithm) is not self._cls:
            self._cls = type(algorithm)
            self._make_editors()
        for name, value in algorithm.values().items():
            self.editors[name].set_value(value)
        self._show_what_applies()

    def set_schema(self, schema: Schema) -> None:
        self._schema = schema
        for editor in self.editors.values():
            editor.set_schema(schema)

    def show_advanced(self, shown: bool) -> None:
        self._advanced = shown
        for editor in self.editors.values():
            editor.show_advanced(shown)
        self._show_what_applies()

    def _make_editors(self) -> None:
        clear(self._grid)
        self.editors, self._captions = {}, {}
        for line, field in enumerate(sorted(self._cls.options(), key=_place)):
            editor = self.editors[field.name] = _editor(field)
            editor.set_schema(self._schema)
            editor.show_advanced(self._advanced)
            editor.edited.connect(self._edited)
            meaning = tooltip(f"{field.name}: {option_help(field)}")
            editor.setToolTip(meaning)
            if editor.is_wide:
                self._grid.addWidget(editor, line, 0, 1, 2)
                continue
            caption = self._captions[field.name] = label(tr(field.option.label), wrap=True)
            caption.setToolTip(meaning)
            self._grid.addWidget(caption, line, 0)
            self._grid.addWidget(editor, line, 1)

    def _edited(self) -> None:
        self._show_what_applies()
        self.edited.emit()

    def _show_what_applies(self) -> None:
        values: dict[str, Any] = {}
        faulty = set()
        for name, editor in self.editors.items():
            try:
                values[name] = editor.value()
            except SpecError:
                values[name] = editor.field.default
                faulty.add(name)
        members = [value for name, value in values.items() if isinstance(value, Algorithm) and name not in faulty]
        for name, editor in self.editors.items():
            field = editor.field
            if members:
                editor.set_member(members[0])
            # An option that was changed stays in sight, so that nothing hidden shapes a run.
            is_wanted = (
                self._advanced or not field.option.advanced or values[name] != field.default or editor.hasFocus()
            )
            for widget in filter(None, (editor, self._captions.get(name))):
                widget.setVisible(name in faulty or (is_wanted and field.is_enabled(values)))


def _place(field: OptionField) -> tuple[bool, bool, bool]:
    """A formula goes first and advanced options last. A list of members, which is tall, follows its neighbours."""
    is_formula = field.option.picks is Picks.FORMULA
    return not is_formula, field.option.advanced, field.holds_algorithms and field.depth > 0


def _editor(field: OptionField) -> Editor:
    if field.holds_algorithms:
        return (ListEditor if field.depth else NestedEditor)(field, OptionsForm())
    if field.option.picks is Picks.FORMULA:
        return FormulaEditor(field)
    if field.option.picks is Picks.MEMBER_OPTIONS:
        return SearchEditor(field)
    return LossMatrixEditor(field) if field.option.picks is Picks.CLASS_PAIRS else editor_for(field)
