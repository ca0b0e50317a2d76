"""The Cluster tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from galaxy_gui.api.clustering import Clustering, cluster
from galaxy_gui.api.result import Result
from galaxy_gui.core.algorithm import Algorithm
from galaxy_gui.core.clusterer import Clusterer
from galaxy_gui.core.errors import DataError, Fix, GalaxyError
from galaxy_gui.core.i18n import mark, mark_as, tr
from galaxy_gui.gui.jobs import LatestOnlyTask
from galaxy_gui.gui.session import Session
from galaxy_gui.gui.tabs.cluster.mode_panel import ModePanel
from galaxy_gui.gui.tabs.cluster.names_dialog import NamesDialog
from galaxy_gui.gui.tabs.learning.tab import LearningTab
from galaxy_gui.gui.widgets.parts import button, tool_button
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState


class ClusterTab(LearningTab):
    key = "cluster"
    title = mark_as("tab", "Cluster")
    icon_name = "circles-three"
    family = Clusterer
    first_spec = "kmeans"
    invitation = mark("Press Start to group the rows that are alike.\nThe clusters and their centres will appear here.")

    def __init__(self, session: Session) -> None:
        self.mode_panel = ModePanel(session)
        super().__init__(session, self.mode_panel)
        self._cutting = LatestOnlyTask(session.jobs, self)
        self.add_button = button(tr("Add as column"), self.add_column)
        self.name_button = tool_button(tr("Name the clusters…"), "tag", self.name_clusters)
        self.buttons.addWidget(self.add_button)
        self.buttons.addWidget(self.name_button)
        self.run_list.chosen.connect(self.check)
        self.mode_panel.changed.connect(self._follow_mode)
        self.editor.changed.connect(self._follow_spec)
        self.result_pane.pages.changed.connect(self._recut)

    def job(self, state: DataState, algorithm: Algorithm) -> Callable[[], Result]:
        assert isinstance(algorithm, Clusterer)
        if self.mode_panel.mode != "classes" and algorithm.use_class == "if-numeric":
            algorithm = replace(algorithm, use_class="yes")
        return partial(cluster, state.source, algorithm, filters=state.steps, test=self.mode_panel.test)

    @property
    def test_file(self) -> Path | None:
        return self.mode_panel.file_button.path if self.mode_panel.mode == "file" else None

    def refusal(self) -> GalaxyError | None:
        if self.mode_panel.mode == "file" and self.test_file is None:
            return DataError(tr("Choose the file to test on."))
        return super().refusal()

    def recall(self, run: Run) -> None:
        assert isinstance(run.result, Clustering)
        test = run.result.test
        self.mode_panel.set_mode(test.plan.method if test else "classes")
        if test and test.plan.amount:
            self.mode_panel.share.setValue(round(test.plan.amount))
        if run.test_file is not None:
            self.mode_panel.file_button.set_path(run.test_file)
        super().recall(run)
        self._follow_spec()

    def take_over(self, old: Self) -> None:
        super().take_over(old)
        self.mode_panel.set_mode(old.mode_panel.mode)
        self.mode_panel.share.setValue(old.mode_panel.share.value())
        if old.mode_panel.file_button.path is not None:
            self.mode_panel.file_button.set_path(old.mode_panel.file_button.path)

    def _follow_mode(self) -> None:
        algorithm = self.editor.algorithm
        if self.mode_panel.mode == "classes" and isinstance(algorithm, Clusterer) and algorithm.use_class == "yes":
            self.editor.set_algorithm(replace(algorithm, use_class="if-numeric"))
        self.check()

    def _follow_spec(self) -> None:
        if self.mode_panel.mode == "classes" and self.editor.algorithm.values()["use_class"] == "yes":
            self.mode_panel.set_mode("train")

    def check(self) -> None:
        super().check()
        obstacle = self._column_obstacle()
        self.add_button.setVisible(not self.is_running)
        self.add_button.setEnabled(not obstacle)
        self.name_button.setEnabled(self._shown is not None and bool(self._shown.names))
        self.add_button.setToolTip(obstacle or tr("Add each row's cluster to the data, as a step that can be undone."))

    def apply_run_fix(self, fix: Fix) -> None:
        """One that names options runs again with them."""
        if not fix.options or self._shown is None:
            super().apply_run_fix(fix)
            return
        self.recall(self.run_list.selected_runs[0])
        self._retry(replace(self.editor.algorithm, **fix.options))

    def name_clusters(self) -> None:
        if (result := self._shown) is not None:
            named = partial(self._replace, self.run_list.selected_runs[0])
            ask = partial(NamesDialog, self, result, done_with=named)
            self._cutting.start(result.overview, ask, title=tr("Name the clusters"))

    def add_column(self) -> None:
        if (result := self._shown) is not None and not self._column_obstacle():
            self.session.add_step(result.as_step())

    @property
    def _shown(self) -> Clustering | None:
        results = self.result_pane.results
        return results[0] if len(results) == 1 and isinstance(results[0], Clustering) else None

    def _column_obstacle(self) -> str:
        if (result := self._shown) is None:
            return tr("Select one run first.")
        state, made_with = self.session.state, result.preparation
        if state.steps == (*made_with.steps, result.as_step()):
            return tr("These clusters have been added to the data.")
        if state.steps != made_with.steps or state.source.schema is not made_with.source:
            return tr("The data has changed since this run. Press Start again first.")
        return ""

    def _recut(self, count: int) -> None:
        """The dendrogram's cut was dragged."""
        if (result := self._shown) is not None:
            done = partial(self._replace, self.run_list.selected_runs[0])
            self._cutting.start(partial(result.with_count, count), done, title=tr("Cutting the tree"))

    def _replace(self, run: Run, result: Clustering) -> None:
        runs, fresh = self.session.runs, replace(run, result=result)
        if self.editor.algorithm == run.result.algorithm:
            self.editor.set_algorithm(result.algorithm)
        runs.replace(run, fresh)
        self.session.runs_changed.emit()
        if fresh in runs.all and self.run_list.selected_runs != [fresh]:
            self.run_list.select([fresh])
