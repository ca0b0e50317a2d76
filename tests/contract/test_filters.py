"""What every filter owes its users."""

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.api.trained import MODEL_FILE
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import Stopped
from galaxy_gui.core.filter import Effect
from galaxy_gui.core.matching import matched
from galaxy_gui.core.preparation import REPLAYED, run_step
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats.archive import read_archive, write_archive
from tests.contract.awkward import awkward_data
from tests.helpers import mixed

SPECS = [
    "discretize",
    "discretize method=equal-width bins=40",
    "discretize method=fayyad-irani",
    "discretize attributes=x0 cuts=-1,1 names=low,mid,high",
    *(f"impute method={method}" for method in ("mean", "median", "mode", "unknown")),
    *("normalize", "standardize", "round", "one-hot", "binary", "pca", "date-parts", "word-counts words=4"),
    *(f"select top=2 measure={measure}" for measure in ("auto", "gain-ratio", "chi-square", "correlation")),
    *("drop-missing", "drop-duplicates attributes=c0,c1", "sample"),
    *(f"balance method={method}" for method in ("oversample", "undersample", "weights")),
    "keep-rows attribute=x0 test=above value=0",
    "add-cluster",
    "remove attributes=x0",
    "rename attribute=x0 to=first",
    "set-role attributes=c0 role=class",
    "set-role attributes=x0 role=ignored",
    "set-type",
    "set-type attributes=note type=nominal",
    "set-type attributes=c0 type=text",
    "set-type attributes=digits type=numeric",
    "order-labels attribute=c0 labels=high,mid",
    "merge-labels attribute=c0 labels=low,mid",
    "edit-cell row=3 attribute=c0 value=other",
    "delete-rows rows=2,5-9",
]
STEPS = [registry.parse(spec) for spec in SPECS]
EACH = pytest.mark.parametrize("step", STEPS, ids=str)
EACH_REPLAYED = pytest.mark.parametrize("step", [step for step in STEPS if step.effect in REPLAYED], ids=str)


@pytest.fixture(scope="module")
def data():
    random, rows = np.random.default_rng(1), 61
    notes = tuple(" ".join(random.choice(["Red", "green", "żółty", "blue", "x1"], 3)) + f" n{n}" for n in range(rows))
    extra = [
        (Attribute("id", Kind.TEXT, tuple(f"r{row}" for row in range(rows)), Role.IDENTIFIER), np.arange(rows)),
        (Attribute("spare", role=Role.IGNORED), random.normal(size=rows)),
        (Attribute("when", Kind.DATE), np.where(random.random(rows) < 0.1, np.nan, random.integers(2e9, size=rows))),
        (Attribute("note", Kind.TEXT, notes), np.where(random.random(rows) < 0.1, -1, np.arange(rows))),
        (Attribute("flag", Kind.NOMINAL, ("yes", "no")), random.integers(-1, 2, rows)),
        (Attribute("digits", Kind.NOMINAL, ("1", "2.5", "many")), random.integers(-1, 3, rows)),
    ]
    return Dataset.of(extra + mixed(rows, missing=0.1).items(), name="all kinds")


def cells(data, names=None):
    """Labels as text, so that their codes do not matter."""
    return {
        a.name: [a.labels[v] if v >= 0 else None for v in c] if a.is_coded else [f"{v + 0.0:.9g}" for v in c.round(9)]
        for a, c in data.items()
        if names is None or a.name in names
    }


def test_every_filter_is_covered():
    assert {type(step) for step in STEPS} == set(registry.algorithms(Family.FILTER))


@EACH
def test_it_changes_something_the_same_way_twice_and_leaves_its_input_alone(step, data):
    before = cells(data)
    first, second = run_step(step, data).data, run_step(step, data).data
    assert cells(data) == before
    assert (cells(first), first.schema) == (cells(second), second.schema)
    assert (cells(first), first.schema, first.is_weighted) != (before, data.schema, False)


@EACH
def test_rows_keep_their_ids_and_identifiers(step, data):
    after = run_step(step, data.take(range(60, -1, -1))).data
    assert cells(after)["id"] == [f"r{row}" for row in after.row_ids]
    if step.effect is Effect.ROWS:
        assert len(set(after.row_ids)) == len(after)


@EACH_REPLAYED
def test_untouched_columns_are_shared_and_the_class_is_untouched(step, data):
    after = run_step(step, data).data
    assert all(np.shares_memory(after.column(name), data.column(name)) for name in ("id", "spare", "y"))


@EACH_REPLAYED
def test_a_row_is_changed_alike_alone_or_in_a_batch(step, data):
    transform = step.fit(data.take(range(40)))
    batch = transform.apply(data)
    for row in (0, 2, 41, 55, 60):
        alone = transform.apply(data.take([row]))
        assert (cells(alone), alone.schema) == (cells(batch.take([row])), batch.schema)
    assert transform.apply(data.take([])).schema == batch.schema


@EACH_REPLAYED
def test_rows_outside_a_fold_do_not_change_what_it_learns(step, data):
    fold = data.take([*range(0, 60, 2), 4, 4, 1])
    assert cells(step.fit(fold).apply(data)) == cells(step.fit(fold.replace()).apply(data))


@pytest.mark.parametrize("step", [step for step in STEPS if step.effect is Effect.FIXED], ids=str)
def test_a_step_that_is_not_refitted_reads_no_rows(step, data):
    blind, sighted = step.fit(data.take([])).apply(data), step.fit(data).apply(data)
    assert (cells(blind), blind.schema) == (cells(sighted), sighted.schema)


@EACH_REPLAYED
def test_it_is_the_same_after_saving(step, data, tmp_path):
    transform = step.fit(data)
    write_archive(tmp_path / "step", MODEL_FILE, transform)
    loaded = read_archive(tmp_path / "step", MODEL_FILE, registry.parse).apply(data)
    assert (cells(loaded), loaded.schema) == (cells(transform.apply(data)), transform.apply(data).schema)


@EACH_REPLAYED
def test_each_output_needs_only_the_columns_that_it_names(step, data):
    transform = step.fit(data)
    whole = transform.apply(matched(data, data.schema, frozenset()))
    for name in whole.schema.names:
        needed = transform.needs(frozenset([name]))
        assert len(needed) == 1 or name.startswith(("pc", "cluster"))
        given = Dataset.of(pair for pair in data.items() if pair[0].name in needed)
        assert cells(transform.apply(matched(given, data.schema, needed)), [name]) == cells(whole, [name])


@EACH
def test_fitting_passes_over_attributes_that_a_fold_lacks(step, data):
    narrow = data.with_columns(pair for pair in data.items() if pair[0].name in ("id", "x2", "y"))
    after = step.fit(narrow).apply(narrow)
    if getattr(step, "attributes", ()) or getattr(step, "attribute", ""):
        assert cells(after) == cells(narrow)
        with pytest.raises(gx.GalaxyError, match="no attribute named"):
            step.check(narrow)


@EACH
def test_it_heeds_stop(step, data):
    job = gx.Job()
    job.stop()
    with job.running(), pytest.raises(Stopped):
        run_step(step, data)


@EACH
@pytest.mark.filterwarnings("error")
def test_awkward_data_gets_a_sound_result_or_a_reason(step):
    for awkward in [*awkward_data().values(), *awkward_data(numeric_class=True).values()]:
        if step.refusal(awkward) is not None:
            continue
        after = run_step(step, awkward).data
        had_infinity = any(np.isinf(column).any() for column in awkward.columns)
        for attribute, column in after.items():
            assert len(set(attribute.labels)) == len(attribute.labels)
            if attribute.is_coded:
                assert ((column >= -1) & (column < len(attribute.labels))).all()
            else:
                assert had_infinity or not np.isinf(column).any()
        assert np.isfinite(after.weights).all()
