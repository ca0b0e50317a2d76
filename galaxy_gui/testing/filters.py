"""What every filter owes its users."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from galaxy_gui import registry
from galaxy_gui.api.trained import MODEL_FILE
from galaxy_gui.core.data.matching import matched
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.filter import Effect, Filter
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.core.steps.preparation import REPLAYED, run_step
from galaxy_gui.formats.archive import read_archive, write_archive
from galaxy_gui.testing.case import (
    Case,
    about,
    assert_input_is_left_alone,
    is_refused,
    it_accepts_ordinary_data,
    raises,
    scratch_file,
)
from galaxy_gui.testing.data import a_fold, awkward_data, identifiers, mixed, sparse_and_plain
from galaxy_gui.testing.stopping import assert_heeds_stop


def suitable_data(given: Dataset | None = None) -> Dataset:
    """The given data, or else columns of all kinds, after an identifier and an ignored column."""
    data = _all_kinds() if given is None else given
    bystanders = [identifiers(len(data)), (Attribute("spare", role=Role.IGNORED), np.sin(np.arange(len(data))))]
    return Dataset.of(bystanders + [pair for pair in data.items() if pair[0].name not in ("id", "spare")])


def _all_kinds(rows: int = 61) -> Dataset:
    random = np.random.default_rng(1)
    notes = tuple(" ".join(random.choice(["Red", "green", "żółty", "blue", "x1"], 3)) + f" n{n}" for n in range(rows))
    extra: list[tuple[Attribute, Any]] = [
        (
            Attribute("when", Kind.DATE),
            np.where(random.random(rows) < 0.1, np.nan, random.integers(2 * 10**9, size=rows)),
        ),
        (Attribute("note", Kind.TEXT, notes), np.where(random.random(rows) < 0.1, -1, np.arange(rows))),
        (Attribute("flag", Kind.NOMINAL, ("yes", "no")), random.integers(-1, 2, rows)),
        (Attribute("digits", Kind.NOMINAL, ("1", "2.5", "many")), random.integers(-1, 3, rows)),
    ]
    return Dataset.of(extra + mixed(rows, missing=0.1).items())


def awkward_forms(data: Dataset) -> dict[str, Dataset]:
    """The same attributes with awkward values, so that a step that names some has no cause to refuse."""

    def with_inputs(change: Callable[[Attribute, Any], Any]) -> Dataset:
        return data.with_columns((a, change(a, c) if a.role is Role.INPUT else c) for a, c in data.items())

    first = np.arange(len(data)) == 0
    return {
        "no rows": data.take([]),
        "one row": data.take([0]),
        "duplicates": data.take([0, 1] * 6).replace(),
        "constant": with_inputs(lambda a, c: np.zeros_like(c)),
        "all missing": with_inputs(lambda a, c: np.full_like(c, -1 if a.is_coded else np.nan)),
        "infinite": with_inputs(lambda a, c: np.where(first, np.inf, c) if a.kind is Kind.NUMERIC else c),
        "tiny": with_inputs(lambda a, c: c * 1e-12 if a.kind is Kind.NUMERIC else c),
        "huge": with_inputs(lambda a, c: c * 1e12 if a.kind is Kind.NUMERIC else c),
        "weighted": data.replace(weights=np.resize([0, 0.5, 3], len(data))),
    }


def cells(data: Dataset) -> dict[str, list[str | None]]:
    """Labels as text, so that their codes do not matter."""
    return {
        a.name: [a.labels[v] if v >= 0 else None for v in c] if a.is_coded else [f"{v + 0.0:.9g}" for v in c.round(9)]
        for a, c in data.items()
    }


def assert_same(one: Dataset, other: Dataset) -> None:
    assert one.schema == other.schema, "other attributes"
    assert cells(one) == cells(other), "other values"


def it_changes_something_the_same_way_twice(case: Case[Filter]) -> None:
    data = case.data
    first = run_step(case.algorithm, data).data
    assert_same(first, run_step(case.algorithm, data).data)
    assert (cells(first), first.schema, first.is_weighted) != (cells(data), data.schema, False), "nothing changed"


def it_leaves_its_input_alone(case: Case[Filter]) -> None:
    assert_input_is_left_alone(partial(run_step, case.algorithm), case)


def rows_keep_their_ids_and_identifiers(case: Case[Filter]) -> None:
    after = run_step(case.algorithm, case.data.take(range(len(case.data))[::-1])).data
    assert cells(after)["id"] == [f"r{row}" for row in after.row_ids], "rows have other ids"
    if case.algorithm.effect is Effect.ROWS:
        assert len(set(after.row_ids)) == len(after), "it repeats rows"


def untouched_columns_are_shared_and_the_class_is_untouched(case: Case[Filter]) -> None:
    after = run_step(case.algorithm, case.data).data
    for name in ("id", "spare", case.data.schema.target.name):
        assert np.shares_memory(after.column(name), case.data.column(name)), f"“{name}” is changed or copied"


def a_row_is_changed_alike_alone_or_in_a_batch(case: Case[Filter]) -> None:
    data = case.data
    transform = case.algorithm.fit(data.take(range(len(data) * 2 // 3)))
    batch = transform.apply(data)
    for rows in ([], *([row] for row in range(0, len(data), 12))):
        assert_same(transform.apply(data.take(rows)), batch.take(rows))


def rows_outside_a_fold_do_not_change_what_it_learns(case: Case[Filter]) -> None:
    fold, fit = a_fold(case.data), case.algorithm.fit
    assert_same(fit(fold).apply(case.data), fit(fold.replace()).apply(case.data))


def a_step_that_is_not_refitted_reads_no_rows(case: Case[Filter]) -> None:
    data, fit = case.data, case.algorithm.fit
    assert_same(fit(data.take([])).apply(data), fit(data).apply(data))


def it_is_the_same_after_saving(case: Case[Filter]) -> None:
    transform = case.algorithm.fit(case.data)
    with scratch_file() as path:
        write_archive(path, MODEL_FILE, transform)
        loaded: Any = read_archive(path, MODEL_FILE, registry.parse)
    assert_same(loaded.apply(case.data), transform.apply(case.data))


def each_output_needs_only_the_columns_that_it_names(case: Case[Filter]) -> None:
    data, transform = case.data, case.algorithm.fit(case.data)
    whole = cells(transform.apply(matched(data, data.schema, frozenset())))
    for name, values in whole.items():
        needed = transform.needs(frozenset([name]))
        given = data.with_columns(pair for pair in data.items() if pair[0].name in needed)
        assert cells(transform.apply(matched(given, data.schema, needed)))[name] == values, f"“{name}” needs more"


def fitting_passes_over_attributes_that_a_fold_lacks(case: Case[Filter]) -> None:
    step, named = case.algorithm, set()
    for field in step.options():
        if field.name in ("attribute", "attributes") and (value := getattr(step, field.name)):
            named |= {value} if isinstance(value, str) else set(value)
    gone = named or {case.data.schema[index].name for index in case.data.schema.inputs[:-1]}
    narrow = case.data.with_columns(pair for pair in case.data.items() if pair[0].name not in gone)
    after = step.fit(narrow).apply(narrow)
    if named:
        assert cells(after) == cells(narrow), "it changed other attributes"
        with raises(GalaxyError, min(named) if len(named) == 1 else ""):
            step.check(narrow)


def sparse_columns_give_the_same_values(case: Case[Filter]) -> None:
    assert_same(*(run_step(case.algorithm, data).data for data in sparse_and_plain(case.data)))


def it_heeds_stop(case: Case[Filter]) -> None:
    assert_heeds_stop(lambda data: case.algorithm.fit(data).apply(data), case.data, may_be_one_pass=True)


def awkward_data_is_answered_or_refused_as_declared(case: Case[Filter]) -> None:
    """Filters declare no capabilities, so the sets with other attributes than the case's may go either way."""
    own = [(name, data, name in case.refuses) for name, data in awkward_forms(case.data).items()]
    others = [(name, data, None) for numeric in (False, True) for name, data in awkward_data(numeric).items()]
    run = partial(run_step, case.algorithm)
    for name, data, expected in (*own, *others):
        with about(name), warnings.catch_warnings(action="error"):
            if not is_refused(case.algorithm, data, run, expected):
                _assert_sound(run(data).data, had_infinity=any(np.isinf(column).any() for column in data.columns))


def _assert_sound(data: Dataset, had_infinity: bool) -> None:
    for attribute, column in data.items():
        assert len(set(attribute.labels)) == len(attribute.labels), f"“{attribute.name}” repeats a label"
        if attribute.is_coded:
            assert ((column >= -1) & (column < len(attribute.labels))).all(), f"“{attribute.name}” lacks a label"
        else:
            assert had_infinity or not np.isinf(column).any(), f"“{attribute.name}” became infinite"
    assert np.isfinite(data.weights).all(), "weights that are not finite"


def checks_for(step: Filter) -> list[Callable[[Case[Filter]], None]]:
    found: list[Callable[[Case[Filter]], None]] = [
        it_accepts_ordinary_data,
        it_changes_something_the_same_way_twice,
        it_leaves_its_input_alone,
        rows_keep_their_ids_and_identifiers,
        fitting_passes_over_attributes_that_a_fold_lacks,
        sparse_columns_give_the_same_values,
        it_heeds_stop,
        awkward_data_is_answered_or_refused_as_declared,
    ]
    if step.effect in REPLAYED:
        found += [
            untouched_columns_are_shared_and_the_class_is_untouched,
            a_row_is_changed_alike_alone_or_in_a_batch,
            rows_outside_a_fold_do_not_change_what_it_learns,
            it_is_the_same_after_saving,
            each_output_needs_only_the_columns_that_it_names,
        ]
    if step.effect is Effect.FIXED:
        found.append(a_step_that_is_not_refitted_reads_no_rows)
    return found
