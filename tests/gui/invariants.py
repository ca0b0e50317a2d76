"""What must hold of the window, whatever has been done to it."""

import gc
import threading

import psutil
from PySide6.QtWidgets import QApplication

from galaxy_gui.api.result import Result
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.tabs.preprocess.rows_page import RowsPage


def shows_the_right_data(window):
    session, tab = window.session, window.tabs.current
    if window.bars.data_name.text() != session.data.name:
        return False
    if not isinstance(tab, LearningTab):
        rows = tab.pages.custom.display.view.data if isinstance(tab.pages.custom, RowsPage) else session.data
        return rows is session.data and tab.attributes.table.view.columns[0].values == session.data.schema.names
    pane, runs = tab.result_pane, tab.run_list.selected_runs
    if pane.is_previewing:
        return True
    # A run that is scored by another measure is shown as a copy of its result.
    shown = [(each.algorithm, id(each.preparation)) for each in pane.results]
    expected = [(run.result.algorithm, id(run.result.preparation)) for run in runs]
    if shown != expected or not set(tab.run_list.runs) <= set(session.runs.all):
        return False
    return len(runs) != 1 or bool(pane.remark.text()) or was_made_on(runs[0].result, session.state)


def was_made_on(result, state):
    """Judged by the rows that the result itself holds."""
    made = result.preparation
    if made.steps != state.steps or made.source != state.source.schema:
        return False
    return bool(made.steps) or made.shown.to_pandas().equals(state.source.take(made.shown.row_ids).to_pandas())


def footprint():
    """Counts that must not creep upward."""
    return {
        "widgets": len(QApplication.allWidgets()),
        "threads": threading.active_count(),
        "results": sum(issubclass(type(each), Result) for each in gc.get_objects()),
        "objects": len(gc.get_objects()),
        "megabytes": psutil.Process().memory_info().rss // 2**20,
    }
