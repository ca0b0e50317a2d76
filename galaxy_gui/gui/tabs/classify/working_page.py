"""The working behind a run: its model, its answer for any row, and its scores."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.core.data.cells import cell_text, short_number
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.i18n import mark, tr
from galaxy_gui.core.views import Page, Working, WorkingStep
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.classify.memory import PageChoices
from galaxy_gui.gui.tabs.classify.what_if import WhatIfForm
from galaxy_gui.gui.views.page_widget import PageWidget
from galaxy_gui.gui.widgets.parts import row
from galaxy_gui.gui.widgets.segments import Segments

_SUBJECTS = {
    "model": mark("The model"),
    "row": mark("One row"),
    "reasons": mark("Its reasons"),
    "scores": mark("The scores"),
}


class WorkingPage(QWidget):
    def __init__(self, session: Session, result: Evaluation, memory: PageChoices) -> None:
        super().__init__()
        self._result, self._memory = result, memory
        self.subject = Segments({key: tr(title) for key, title in _SUBJECTS.items()}, memory.subject)
        self.form = WhatIfForm(result.preparation.data, result.model_of_own_rows.needs(), memory)
        self.page = PageWidget(session, self.subject)
        self.page.set_side(self.form)
        self.setLayout(row(self.page))
        self.subject.changed.connect(self._show)
        self.form.changed.connect(self._show)
        self.form.refused.connect(session.failed)
        self._show()

    def _show(self) -> None:
        result, asked, subject = self._result, self.form.model.row, self.subject.chosen
        self._memory.subject = subject
        self.form.setVisible(subject in ("row", "reasons"))
        if subject == "reasons":
            row_id = int(result.preparation.data.row_ids[self.form.number.value() - 1])
            build = partial(result.explained.typed_row_views, asked, row_id)
            self.page.show_page(Page(key=subject, title=tr("Reasons"), build=build))
            return
        builders: dict[str, Callable[[], Working | None]] = {
            "model": result.explain_model,
            "row": lambda: result.model_of_own_rows.explain_row(asked) or _bare_answer(result, asked),
            "scores": result.explain_scores,
        }
        self.page.show_page(
            Page(key=subject, title=tr("Working"), build=lambda: (builders[subject]() or _nothing(result),))
        )


def _nothing(result: Evaluation) -> Working:
    heading = tr("{title} has no steps of fitting to show.", title=tr(result.algorithm.title))
    step = WorkingStep(heading, tr("Choose “One row” to see its answer for any row, or look at the Model tab."))
    return Working(key="working", title=tr("Working"), steps=(step,))


def _bare_answer(result: Evaluation, asked: Dataset) -> Working:
    """For a learner that cannot show its steps."""
    model, target = result.model_of_own_rows, result.predictions.target
    scores = model.scores(asked)
    heading = tr("The answer is {answer}", answer=cell_text(target, model.decide(scores)[0]))
    formulas = tuple(f"p({label}) = {short_number(scores[0, code])}" for code, label in enumerate(target.labels))
    return Working(
        key="row", title=tr("Working"), steps=(WorkingStep(heading, "", formulas),), answer=tuple(scores.ravel())
    )
