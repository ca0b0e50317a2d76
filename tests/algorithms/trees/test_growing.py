"""What trees learn, against a plain implementation and on hard data."""

from dataclasses import replace

import numpy as np
import pytest

from galaxy_gui.algorithms.classify.trees import builder
from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.trees.id3 import Id3
from galaxy_gui.algorithms.classify.trees.part import Part
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import DataError, LimitError, Stopped
from galaxy_gui.core.jobs import Job, reporting_to
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.formats.samples import load_sample
from tests.algorithms.trees.plain import PlainC45
from tests.helpers import mixed, table


def labels(name, count, codes, role=Role.INPUT):
    return Attribute(name, Kind.NOMINAL, tuple(map(str, range(count))), role), codes


def in_other_units(data, change):
    return data.with_columns((a, column if a.is_coded else change(column)) for a, column in data.items())


@pytest.mark.parametrize("seed", range(18))
def test_c45_equals_a_plain_implementation(seed):
    random = np.random.default_rng(seed)
    data = mixed(rows=130, numeric=2, nominal=4, classes=2 + seed % 4, missing=(0, 0.03, 0.25)[seed % 3], seed=seed)
    data = in_other_units(data, lambda column: column.round(1))
    weights = (None, random.integers(1, 4, 130), random.uniform(0.2, 2, 130))[seed // 6]
    data, min_leaf, prune, raising = data.replace(weights=weights), 1 + seed % 2, seed % 5 > 0, seed % 7 > 0
    plain = PlainC45(data, min_leaf, 0.35, prune, raising)
    pruning = "error-based" if prune else "none"
    model = C45(min_leaf=min_leaf, confidence=0.35, pruning=pruning, subtree_raising=raising).fit(data)
    assert model.facts()["size"] == plain.size()
    np.testing.assert_allclose(model.scores(data), [plain.shares(row) for row in range(len(data))], atol=1e-9)


@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.parametrize("learner", [C45(), Part()], ids=str)
def test_saving_memory_and_pausing_change_nothing(monkeypatch, learner, missing):
    data = mixed(rows=3000, numeric=4, missing=missing)
    roomy = learner.fit(data)
    monkeypatch.setattr(builder, "_LISTED_CELLS", 0)
    monkeypatch.setattr(builder, "_TABLE_CELLS", 0)
    monkeypatch.setattr(builder, "_CELLS_BETWEEN_PAUSES", 1)
    assert learner.fit(data).text() == roomy.text()


@pytest.mark.parametrize("learner", [C45(), Part()], ids=str)
@pytest.mark.parametrize(("factor", "offset"), [(1e-12, 0), (1e-8, 0), (1e-4, 0), (1e12, 0), (1, 1e9)])
def test_units_do_not_change_what_is_learned(learner, factor, offset):
    data = load_sample("iris")
    changed = in_other_units(data, lambda column: column * factor + offset)
    np.testing.assert_array_equal(learner.fit(changed).scores(changed), learner.fit(data).scores(data))


@pytest.mark.parametrize(("rows", "step", "shown"), [(40, 1e-8, "1.9e-07"), (4000, 1e-6, "0.001999")])
def test_values_closer_than_wekas_gap_are_still_cut(rows, step, shown):
    data = table(x=np.arange(rows) * step, y=["low"] * (rows // 2) + ["high"] * (rows // 2))
    assert f"x <= {shown}: low ({rows // 2}.0)" in C45().fit(data).text()


def test_test_rows_set_neither_the_threshold_nor_the_gap():
    x = [1e-8, 2e-8, 3e-8, 8e-8, 9e-8, 10e-8, 5e-8, *range(1, 20)]
    data = table(x=x, y=["a"] * 3 + ["b"] * 23)
    assert C45().fit(data.take(range(6))).tree.thresholds[0] == 3e-8


def test_rows_that_weigh_nothing_take_no_part():
    data = mixed(rows=200, missing=0.1)
    weights = np.arange(200) % 3 > 0
    assert C45().fit(data.replace(weights=weights)).text() == C45().fit(data.take(np.flatnonzero(weights))).text()


def test_a_chain_thousands_deep_fits_prints_and_predicts():
    data = Dataset.of([(Attribute("x"), np.arange(60_000)), labels("y", 2, np.arange(60_000) // 25 % 2, Role.CLASS)])
    model = C45(mdl_correction=False).fit(data)
    assert len(model.tree.path(len(model.tree) - 1)) > 2000
    np.testing.assert_array_equal(model.decide(model.scores(data)), data.target)
    assert len(model.text()) < 500 * len(model.tree)
    assert model.explain_row(data.take([59_999])).answer == (0, 1)


def test_empty_branches_are_counted_but_take_no_memory():
    random = np.random.default_rng(0)
    group, code = np.arange(40_000) % 20, random.integers(0, 5, 40_000)
    pairs = [labels("group", 20, group), labels("code", 10_000, (group * 7 + code) % 10 * 1000)]
    model = C45().fit(data := Dataset.of([*pairs, labels("y", 100, group * 5 + code, Role.CLASS)]))
    assert (len(model.tree), model.facts()) == (121, {"leaves": 200_000, "size": 200_021})
    assert "199900 branches that no training row took are left out" in model.text()
    assert len(model.views(data)[0].labels) == 121


def test_a_tree_too_large_to_hold_is_refused(monkeypatch):
    monkeypatch.setattr(builder, "MAX_COUNTS", 4000)
    with pytest.raises(LimitError, match="more rows in each leaf"):
        C45(min_leaf=1, mdl_correction=False).fit(mixed(rows=10_000))


@pytest.mark.parametrize("learner", [C45(), Part()], ids=str)
def test_a_fit_reports_progress_and_stops_midway(monkeypatch, learner):
    monkeypatch.setattr(builder, "_CELLS_BETWEEN_PAUSES", 1000)
    job, seen = Job(), []

    def watch(fraction):
        seen.append(fraction)
        if fraction > 0.3:
            job.stop()

    with job.running(), reporting_to(watch), pytest.raises(Stopped):
        learner.fit(mixed(rows=3000))
    assert seen == sorted(seen)
    assert 0.3 < seen[-1] < 0.7


def test_id3_asks_for_categories():
    with pytest.raises(DataError, match="needs categories") as refusal:
        Id3().fit(load_sample("iris"))
    assert refusal.value.fix.step == "discretize"


def test_id3_learns_every_row_of_consistent_data():
    data = load_sample("contact-lenses")
    model = Id3().fit(data)
    np.testing.assert_array_equal(model.decide(model.scores(data)), data.target)
    assert model.facts() == {"leaves": 9, "size": 15}


def test_damaged_models_are_refused_before_a_kernel_reads_them():
    data = load_sample("iris")
    tree, rules = C45().fit(data), Part().fit(data)
    for name in ("parents", "branches", "attributes"):
        with pytest.raises(ValueError, match="tree"):
            replace(tree, tree=replace(tree.tree, **{name: getattr(tree.tree, name) + 7}))
    with pytest.raises(ValueError, match="rule list"):
        replace(rules, rules=tree.tree)
    with pytest.raises(ValueError, match="one tree"):
        replace(tree, tree=rules.rules)
