"""A run as a Python script or a command that gives the same result."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from galaxy_gui import __version__, formats, registry
from galaxy_gui.api import ENTRIES
from galaxy_gui.api.clustering import Clustering
from galaxy_gui.api.data import load, sample
from galaxy_gui.api.evaluation import Evaluation
from galaxy_gui.api.second_tables import with_table
from galaxy_gui.core.algorithm import Algorithm, Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, FileError, LimitError, SpecError
from galaxy_gui.core.i18n import tr
from galaxy_gui.core.runtime.shell import shell_word
from galaxy_gui.core.schema import Role, Schema
from galaxy_gui.core.specs.spec_text import quoted, value_text
from galaxy_gui.core.steps.reshaping import FileStep
from galaxy_gui.evaluation.costs import losses_text
from galaxy_gui.formats.settings import SEPARATORS
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState, Origin, same_values

_COMMANDS = ENTRIES | {Family.LEARNER: "classify"}
# What the system's shell takes in one command.
_LONGEST_COMMAND = 8000 if os.name == "nt" else 100_000
_WIDEST_LINE = 100


class SourceMissing(DataError):
    """No file holds the run's rows. `saved_as` gives it one."""

    def __init__(self, message: str, state: DataState) -> None:
        super().__init__(message)
        self.state = state


@dataclass(frozen=True)
class _Recipe:
    """`source` is a file, or a sample's name. `loading` and `arguments` are keywords of the API."""

    source: Path | str
    loading: Mapping[str, Any]
    family: Family
    spec: str
    filters: list[str]
    arguments: Mapping[str, Any]


def python_script(runs: Sequence[Run]) -> str:
    lines, loaded = [f"import galaxy_gui as gx  # Galaxy {__version__}"], ""
    for recipe in map(_recipe, runs):
        lines.append("")
        if (load_call := _load_call(recipe)) != loaded:
            lines.append(loaded := load_call)
        keywords = ({"filters": recipe.filters} if recipe.filters else {}) | dict(recipe.arguments)
        lines += [_call(f"result = gx.{ENTRIES[recipe.family]}", ["data", repr(recipe.spec)], keywords)]
        lines += ["print(result)"]
    return "\n".join(lines) + "\n"


def command_script(runs: Sequence[Run]) -> str:
    return "\n".join(_command(_recipe(run)) for run in runs)


def saved_as(state: DataState, path: Path) -> DataState:
    """Write the data as it was before the steps, and take that file as its origin."""
    formats.write(state.source, path)
    return replace(DataState.opened(Origin(path.resolve())), source=state.source)


def _load_call(recipe: _Recipe) -> str:
    if isinstance(recipe.source, Path):
        return _call("data = gx.load", [repr(str(recipe.source))], recipe.loading)
    opened = f"gx.sample({recipe.source!r})"
    return _call("data = gx.load", [opened], recipe.loading) if recipe.loading else f"data = {opened}"


def _call(start: str, leading: list[str], keywords: Mapping[str, Any]) -> str:
    texts = {name: repr(str(value) if isinstance(value, Path) else value) for name, value in keywords.items()}
    parts = [*leading, *(f"{name}={text}" for name, text in texts.items())]
    line = f"{start}({', '.join(parts)})"
    return line if len(line) <= _WIDEST_LINE else start + "(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def _command(recipe: _Recipe) -> str:
    file = str(recipe.source) if isinstance(recipe.source, Path) else f"sample:{recipe.source}"
    words = ["galaxy", _COMMANDS[recipe.family], file]
    for name, value in recipe.loading.items():
        words += _flag(name, _reading_text(name, value))
    for step in recipe.filters:
        words += _flag("filter", step)
    words += _flag("learner", recipe.spec)
    for name, value in recipe.arguments.items():
        text = value_text(value) if isinstance(value, tuple) else str(value)
        words += _flag(f"{name}-file" if isinstance(value, Path) else name, None if value is True else text)
    command = " ".join(map(shell_word, words))
    if len(command.encode(errors="replace")) > _LONGEST_COMMAND:
        raise LimitError(tr("This run's steps are too long for a command. Copy it as Python instead."))
    return command


def _flag(name: str, text: str | None) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if text is None:
        return [flag]
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _reading_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        return value_text(value)
    # A tab would not survive being pasted into a terminal.
    return {mark: word for word, mark in SEPARATORS.items()}.get(value, value) if name == "separator" else value


def _recipe(run: Run) -> _Recipe:
    """The source is read again, since a script of a file that has changed would give another result."""
    result, state = run.result, run.state
    if state is None:
        raise DataError(tr("This run was made from Python, and Galaxy does not know where its data came from."))
    if state.origin is None or state.origin.path is None or state.reading is None:
        if not state.sample:
            raise SourceMissing(tr("This run's data was pasted or made up, so a script has no file to read."), state)
        source: Path | str = state.sample
        overrides: dict[str, Any] = {}
    else:
        source, overrides = state.origin.path, dict(state.reading.overrides)
    loading, role_steps = _loading(state, source, overrides)
    for step in result.preparation.steps:
        if isinstance(step, FileStep) and not same_values(with_table(replace(step, table=None)).second, step.second):
            raise FileError(tr("{path} no longer holds the data that this run was made with.", path=step.file))
    filters = [*role_steps, *map(_exact_spec, result.preparation.steps)]
    return _Recipe(source, loading, result.algorithm.family, _exact_spec(result.algorithm), filters, _arguments(run))


def _loading(state: DataState, source: Path | str, overrides: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The keywords of `load`, and steps for the roles that they cannot give."""
    wanted = state.source

    def read(keywords: dict[str, Any]) -> Dataset:
        return load(source if isinstance(source, Path) else sample(source), **keywords)

    try:
        plain = read(overrides)
    except (FileError, DataError) as error:
        message = tr("A script needs this run's data, but {path} is gone or cannot be read.", path=source)
        raise SourceMissing(message, state) from error
    if not same_values(plain, wanted):
        raise SourceMissing(tr("{path} no longer holds the data that this run was made with.", path=source), state)
    if plain.schema != wanted.schema and wanted.schema.class_index is not None:
        with_class = overrides | {"target": wanted.schema.target.name}
        if read(with_class).schema == wanted.schema:
            return with_class, []
    return overrides, _role_steps(plain.schema, wanted.schema)


def _role_steps(read: Schema, wanted: Schema) -> list[str]:
    changed = sorted(
        (each for each in wanted if each.role is not read[each.name].role), key=lambda a: a.role is Role.CLASS
    )
    return [f"set-role attributes={quoted(each.name)} role={each.role.value}" for each in changed]


def _exact_spec(algorithm: Algorithm) -> str:
    """The short spec, unless it leaves something out."""
    try:
        return algorithm.spec if registry.parse(algorithm.spec) == algorithm else algorithm.full_spec
    except SpecError:
        return algorithm.full_spec


def _arguments(run: Run) -> dict[str, Any]:
    result = run.result
    if isinstance(result, Clustering):
        names = {"names": given} if (given := result.partition.model.given_names) else {}
        if result.test is None:
            return names
        plan = result.test.plan
        return {"test": _test_file(run, plan.description) if plan.method == "file" else plan.spec, **names}
    if not isinstance(result, Evaluation):
        return {}
    arguments: dict[str, Any] = {"test": result.plan.spec, "seed": result.plan.seed}
    if result.plan.method == "file":
        arguments = {"test": _test_file(run, result.tested.name)}
    goal, order = result.goal, result.plan.order if result.plan.method == "file" else ""
    chosen = {"order": order, "measure": goal.measure, "label": goal.label, "costs": losses_text(goal.losses)}
    arguments |= {name: text for name, text in chosen.items() if text}
    return arguments | ({"fit_once": True} if result.preparation.fit_once else {})


def _test_file(run: Run, name: str) -> Path:
    if run.test_file is None or not run.test_file.is_file():
        path = run.test_file or name
        raise FileError(tr("A script needs the test file {path}, which is gone. Put it back first.", path=path))
    return run.test_file
