"""Data sets by learners by repeated cross-validation or percentage splits."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from threading import Lock
from typing import Any

from galaxy_gui.api.caveats import groups_text, on_learner
from galaxy_gui.api.compare.comparison import Comparison
from galaxy_gui.api.compare.scheduler import run_on_scheduler
from galaxy_gui.api.compare.store import Store, code_version, data_version, default_folder, digest
from galaxy_gui.api.compare.tasks import CellTask, run_locally
from galaxy_gui.api.data import Source, Steps, as_steps, load
from galaxy_gui.api.goals import Costs, checked_losses
from galaxy_gui.api.grouping import checked_groups
from galaxy_gui.api.target import prepare_with_class
from galaxy_gui.core import jobs
from galaxy_gui.core.data.naming import free_names
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, GalaxyError, Note, SpecError, Stopped
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.goal import Losses
from galaxy_gui.core.i18n import joined, tr
from galaxy_gui.core.learner import Learner
from galaxy_gui.core.sampling.folds import group_leaders
from galaxy_gui.core.steps.preparation import Preparation
from galaxy_gui.core.steps.reshaping import FileStep
from galaxy_gui.evaluation.costs import loss_matrices
from galaxy_gui.evaluation.experiment import Cell, Experiment
from galaxy_gui.evaluation.measures import Measure, measure_named, ranking_measure
from galaxy_gui.evaluation.splits import GroupChoice, TestPlan
from galaxy_gui.registry import resolve
from galaxy_gui.reports.comparison import distinguishing_names

MAX_REPEATS = 1000
_NUMBERED = "{} ({})"


@dataclass(frozen=True, eq=False)
class WithSteps:
    """A data set with steps of its own, which come before those that all share."""

    data: Source
    steps: tuple[Filter, ...] = ()


def compare(
    data: "Source | Iterable[Source | WithSteps]",
    learners: str | Learner | Iterable[str | Learner],
    *,
    repeats: int = 10,
    folds: int = 10,
    test: str | None = None,
    filters: Steps = (),
    groups: str | bool | None = None,
    measure: str | None = None,
    costs: Costs = None,
    baseline: str | Learner | None = None,
    alpha: float = 0.05,
    scheduler: str | None = None,
    cache: bool | str | os.PathLike[str] = True,
) -> Comparison:
    """Test every learner on every data set, on the same folds, and set each against a baseline.

    Args:
        data: One data set, path or DataFrame, or a list of them.
        learners: Their specs.
        repeats: How many times to cross-validate or split.
        folds: The folds in each cross-validation.
        test: "split:66" for a random split in each repeat, with 66% of each class to train; or "cv:5", as `folds`.
        filters: Steps for every data set, refitted inside each fold.
        groups: As `evaluate` takes it.
        measure: What to compare by. By default it is accuracy, or RMSE if every class is numeric, or the mean cost if a
            learner has a loss matrix. The first such matrix prices every learner.
        costs: A cost matrix, as `evaluate` takes it. It prices every learner, in place of any learner's own.
        baseline: The learner that the others are tested against. By default it is the first.
        alpha: The level of significance.
        scheduler: The address of a dask scheduler, to use many machines.
        cache: A folder that keeps finished cells, so that a comparison resumes. True is Galaxy's own, and False is
            none.

    Returns:
        A `Comparison`.

    Example:
        >>> comparison = gx.compare(gx.sample("iris"), ["zeror", "oner"], repeats=2, cache=False)
        >>> comparison.save("scores.csv")
    """
    _check_settings(repeats, folds, alpha)
    plan = _plan(test, int(folds))
    algorithms, base = _learners(learners, baseline)
    with jobs.stage(0, 0.05, tr("Preparing the data")):
        lines = _lines(data, as_steps(filters), checked_groups(groups) if plan.groups is None else plan.groups)
    schemas = [line.preparation.shown.schema for line in lines if line.preparation]
    given = checked_losses(schemas[0].target, costs) if schemas else ()
    losses = given or next(iter(loss_matrices(algorithms)), ())
    has_costs = bool(losses) and all(each.has_classes and len(each.target.labels) == len(losses) for each in schemas)
    measure = measure or ranking_measure(any(each.has_classes for each in schemas), has_costs)
    if measure_named(measure).needs_losses and not losses:
        raise SpecError(tr("To compare by cost, give a cost matrix, or add a min-cost learner with a loss matrix."))
    store = Store(default_folder() if cache is True else Path(cache).expanduser() if cache else None)
    grid = _Grid(lines, algorithms, plan, int(repeats), measure_named(measure), losses, store)
    reused = sum(not cell.failure for cell in grid.cells.values())
    with jobs.stage(0.05, 1, tr("Comparing")), jobs.without_previews():
        grid.fill(scheduler)
    experiment = Experiment(
        data_sets=free_names((line.name or "data" for line in lines), numbered=_NUMBERED),
        learners=free_names(distinguishing_names(algorithms, by_weka=False), numbered=_NUMBERED),
        cells=tuple(tuple(grid.cells[line, place] for place in range(len(algorithms))) for line in range(len(lines))),
        losses=losses,
        folds=int(plan.amount) if plan.method == "cv" else 1,
        split=None if plan.method == "cv" else plan.amount,
        repeats=int(repeats),
        measure=measure,
        baseline=base,
        alpha=float(alpha),
    )
    if all(cell.failure for cell in grid.cells.values()):
        raise DataError(tr("Every cell failed. {first}", first=_failures(experiment)[0]))
    flattered = dict.fromkeys(note for algorithm in algorithms for note in on_learner(algorithm))
    return Comparison(experiment=experiment, notes=(*_notes(experiment, lines, store), *flattered), reused=reused)


@dataclass(frozen=True, eq=False)
class _Line:
    """A data set, ready for testing unless its steps refused it."""

    name: str
    version: str
    preparation: Preparation | None
    failure: str = ""
    notes: tuple[Note, ...] = ()


class _Grid:
    """The cells, which are refused, read from the store, or put together from their repeats as those arrive."""

    def __init__(
        self,
        lines: list[_Line],
        learners: list[Learner],
        plan: TestPlan,
        repeats: int,
        measure: Measure,
        losses: Losses,
        store: Store,
    ) -> None:
        self._repeats, self._store, self._lock = repeats, store, Lock()
        self._preparations = {number: line.preparation for number, line in enumerate(lines) if line.preparation}
        self._arrived: dict[tuple[int, int], dict[int, Cell]] = defaultdict(dict)
        self._keys: dict[tuple[int, int], str] = {}
        self._tasks: list[CellTask] = []
        self.cells: dict[tuple[int, int], Cell] = {}
        for number, line in enumerate(lines):
            for position, learner in enumerate(learners):
                jobs.checkpoint()
                place = number, position
                key = digest(
                    [line.version, learner.full_spec, code_version(learner), plan.spec, repeats, measure.quick, losses]
                )
                if (cell := _refusal(line, learner, plan, measure) or store.read(key)) is not None:
                    self.cells[place] = cell
                    continue
                self._keys[place] = key
                self._tasks += [
                    CellTask(place=place, learner=learner, plan=plan, repeat=repeat, quick=measure.quick, losses=losses)
                    for repeat in range(1, repeats + 1)
                ]

    def fill(self, scheduler: str | None) -> None:
        if scheduler and self._tasks:
            run_on_scheduler(scheduler, self._tasks, self._preparations, self._receive)
        else:
            run_locally(self._tasks, self._preparations, self._receive)

    def _receive(self, task: CellTask, part: Cell) -> None:
        with self._lock:
            arrived = self._arrived[task.place]
            arrived[task.repeat] = part
            if len(arrived) < self._repeats:
                return
        parts = [arrived[repeat] for repeat in sorted(arrived)]
        cell = next((each for each in parts if each.failure), None)
        if cell is None:
            cell = Cell({name: [value for each in parts for value in each.scores[name]] for name in part.scores})
            self._store.write(self._keys[task.place], cell)
        self.cells[task.place] = cell


def _refusal(line: _Line, learner: Learner, plan: TestPlan, measure: Measure) -> Cell | None:
    if line.preparation is None:
        return Cell(failure=line.failure)
    shown = line.preparation.shown
    try:
        measure.check(shown.schema.target)
        learner.check(shown)
        plan.check(len(shown))
        if plan.method == "cv" and (count := len(group_leaders(shown))) < plan.amount:
            raise DataError(tr("There are only {count} groups of rows. Use that many folds, or fewer.", count=count))
    except GalaxyError as error:
        return Cell(failure=error.message)
    return None


def _plan(test: str | None, folds: int) -> TestPlan:
    plan = TestPlan("cv", folds) if test is None else TestPlan.parse(test)
    if plan.method not in ("cv", "split") or plan.order:
        raise SpecError(tr("A comparison repeats a random test, such as cv:10 or split:66, not “{test}”.", test=test))
    return plan


def _check_settings(repeats: Any, folds: Any, alpha: Any) -> None:
    if not isinstance(repeats, Integral) or not 1 <= int(repeats) <= MAX_REPEATS:
        message = tr(
            "Repeats must be a whole number from 1 to {limit}, not “{value}”.", limit=MAX_REPEATS, value=repeats
        )
        raise SpecError(message)
    if not isinstance(folds, Integral) or int(folds) < 2:
        raise SpecError(tr("Folds must be a whole number of 2 or more, not “{value}”.", value=folds))
    if not isinstance(alpha, Real) or not 1e-6 <= float(alpha) <= 0.5:
        raise SpecError(tr("The significance level must lie from 0.000001 to 0.5, not at “{value}”.", value=alpha))


def _learners(given: Any, baseline: str | Learner | None) -> tuple[list[Learner], int]:
    """A baseline that is not among the learners joins them, in front."""
    learners = [resolve(spec, Learner) for spec in _listed(given)]
    if not learners:
        raise SpecError(tr("Give at least one learner to compare."))
    base = learners[0] if baseline is None else resolve(baseline, Learner)
    learners = learners if base in learners else [base, *learners]
    return learners, learners.index(base)


def _lines(given: Any, shared: tuple[Filter, ...], groups: GroupChoice) -> list[_Line]:
    entries = [entry if isinstance(entry, WithSteps) else WithSteps(entry) for entry in _listed(given)]
    if not entries:
        raise DataError(tr("Give at least one data set to compare on."))
    lines = []
    for position, entry in enumerate(entries):
        with jobs.stage(position / len(entries), (position + 1) / len(entries)):
            lines.append(_line(load(entry.data), entry.steps + shared, groups))
    return lines


def _line(data: Dataset, steps: tuple[Filter, ...], groups: GroupChoice) -> _Line:
    tables = [data, *(step.table for step in steps if isinstance(step, FileStep) and step.table is not None)]
    version = digest([*map(data_version, tables), code_version(*steps), groups, *(step.full_spec for step in steps)])
    try:
        preparation = prepare_with_class(data, steps, groups=groups)
    except Stopped:
        raise
    except GalaxyError as error:
        return _Line(data.name, version, None, str(error))
    # Of the notes on how a file was read, only doubts are worth repeating for every data set.
    notes = tuple(note for note in preparation.shown.notes if note.doubt or note not in data.notes)
    if (numbers := preparation.shown.groups) is not None:
        version = digest([version, numbers.tobytes()])
        notes += (Note(groups_text(preparation)),)
    return _Line(data.name, version, preparation, notes=notes)


def _listed(given: Any) -> list[Any]:
    """Text and DataFrames can be iterated over, and yet stand for one thing."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "columns")
    return list(given) if is_many else [given]


def _failures(experiment: Experiment) -> list[str]:
    """One sentence for the learners that fail on a data set for the same reason."""
    texts = []
    for data, cells in zip(experiment.data_sets, experiment.cells, strict=True):
        for reason in dict.fromkeys(cell.failure for cell in cells if cell.failure):
            names = ", ".join(
                name for name, cell in zip(experiment.learners, cells, strict=True) if cell.failure == reason
            )
            texts.append(tr("{learners} on {data}: {reason}", learners=names, data=data, reason=reason))
    return texts


def _notes(experiment: Experiment, lines: list[_Line], store: Store) -> tuple[Note, ...]:
    notes = [Note(text, doubt=True) for text in _failures(experiment)]
    for name, line in zip(experiment.data_sets, lines, strict=True):
        notes += [Note(joined(": ", [name, note.text])) for note in line.notes]
    if store.trouble:
        notes.append(Note(tr("Finished cells could not be kept on disk. {reason}", reason=store.trouble)))
    return tuple(notes)
