"""The result of comparing learners."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import fill
from typing import Any

from galaxy_gui.core.errors import FileError, Note, SpecError
from galaxy_gui.core.i18n import in_english, mark, tr
from galaxy_gui.core.notebook import Displayable
from galaxy_gui.core.runtime.files import write_text
from galaxy_gui.core.runtime.public import public
from galaxy_gui.core.stored import stored
from galaxy_gui.core.views import Page, TextView, View
from galaxy_gui.evaluation.experiment import Experiment
from galaxy_gui.evaluation.measures import measure_named
from galaxy_gui.formats import TABLE_FORMATS, Format, write_table
from galaxy_gui.reports import experiment as report
from galaxy_gui.reports.plain import sections, table_text
from galaxy_gui.reports.typeset import latex_table, markdown_table

EXPORT_FORMATS = (*TABLE_FORMATS, Format(mark("Markdown"), (".md",)), Format(mark("LaTeX"), (".tex",)))
_WIDTH = 100
_TYPESETTERS = {".md": markdown_table, ".tex": latex_table}


def check_export(path: str | os.PathLike[str]) -> None:
    known = dict.fromkeys(extension for form in EXPORT_FORMATS for extension in form.extensions)
    if Path(path).suffix.lower() not in known:
        message = tr("Cannot write {path}: the name must end in one of {known}.", path=path, known=", ".join(known))
        raise FileError(message)


@stored("comparison")
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison(Displayable):
    """What `compare` gives back. It prints as its report, and `to_dict()` gives its figures.

    Attributes:
        experiment: The score of every learner in every fold.
        notes: What the user should know about it.
        reused: How many cells were read from the cache.

    Example:
        >>> comparison = gx.compare(gx.sample("iris"), ["zeror", "oner"], repeats=2, cache=False)
        >>> comparison.reused
        0
    """

    experiment: Experiment
    notes: tuple[Note, ...]
    reused: int

    def __str__(self) -> str:
        grid, ranking = report.score_grid(self.experiment), self.experiment.ranking
        return sections(
            (grid.title, f"{table_text(grid, len(grid))}\n\n{fill(grid.caption, _WIDTH)}"),
            (tr("Ranks"), fill(report.ranking_text(self.experiment, ranking), _WIDTH) if ranking else ""),
            (tr("Notes"), "\n".join(f"- {note}" for note in self.notes)),
        )

    __repr__ = __str__

    def read_by(self, measure: str | None = None, baseline: int | None = None) -> "Comparison":
        """The same cells under another of `experiment.measures`, or against the learner at another position."""
        experiment = self.experiment
        if measure is not None and measure not in experiment.measures:
            title = tr(measure_named(measure).title)
            raise SpecError(tr("{measure} was not worked out. Compare again with that measure.", measure=title))
        if baseline is not None and baseline not in range(len(experiment.learners)):
            raise SpecError(tr("The baseline is a learner's position, from 0, not “{value}”.", value=baseline))
        position = experiment.baseline if baseline is None else baseline
        return replace(self, experiment=replace(experiment, measure=measure or experiment.measure, baseline=position))

    @in_english()
    def to_dict(self) -> dict[str, Any]:
        return report.experiment_dict(self.experiment) | {"notes": [str(note) for note in self.notes]}

    def pages(self) -> tuple[Page, ...]:
        return (
            Page(key="scores", title=tr("Scores"), build=lambda: (report.score_grid(self.experiment),)),
            Page(key="ranks", title=tr("Ranks"), build=lambda: (self.view("ranks"),)),
            Page(key="tests", title=tr("Tests"), build=lambda: (report.details_table(self.experiment),)),
            Page(key="text", title=tr("Text"), build=lambda: (TextView(key="text", title=tr("Text"), text=str(self)),)),
        )

    @public
    def view(self, key: str) -> View:
        """Its one chart is "ranks"."""
        if key != "ranks":
            raise SpecError(tr("This result has no chart “{kind}”. It has: {kinds}.", kind=key, kinds="ranks"))
        if self.experiment.ranking is None:
            raise SpecError(tr("Ranks need two learners that have scores on the same data set."))
        return report.rank_chart(self.experiment, self.experiment.ranking)

    @public
    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Markdown and LaTeX get the table for a paper; CSV and xlsx get a line of numbers for each cell."""
        check_export(path)
        if (typeset := _TYPESETTERS.get(Path(path).suffix.lower())) is None:
            write_table(report.details_table(self.experiment), path, **options)
        else:
            write_text(path, typeset(report.score_grid(self.experiment)))
