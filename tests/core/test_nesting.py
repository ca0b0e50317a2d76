"""Algorithms inside algorithms: specs, limits, paths, abilities and files."""

import time
import zipfile

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.core.errors import DataError, LimitError, SpecError
from galaxy_gui.core.options import MAX_DEPTH
from galaxy_gui.core.specs.option_paths import find_option, with_values
from galaxy_gui.evaluation.costs import loss_matrices
from galaxy_gui.registry import parse
from tests.contract.holder import Holder, register
from tests.helpers import mixed


@pytest.fixture(autouse=True)
def _holder(monkeypatch):
    register(monkeypatch)


def nested(depth, inner="knn k=3"):
    return "min-cost learner=(" * depth + inner + ")" * depth


@pytest.mark.parametrize(
    "spec",
    [
        "holder learners=(min-cost learner=(c45 min_leaf=5) losses=0,1;5,0),zeror",
        "holder learners=( (min-cost losses=0,1;5,0 learner='c45 min_leaf=5'), zeror )",
        r'holder learners="min-cost learner=\"c45 min_leaf=5\" losses=0,1;5,0",zeror',
        r'Hold -B "CostSensitiveClassifier -cost-matrix \"[0 1; 5 0]\" -M all_or_nothing=false resample=if-needed '
        '-W J48 -- -M 5" -B "ZeroR "',
    ],
)
def test_spellings_of_a_list(spec):
    assert parse(spec).spec == "holder learners=(min-cost learner=(c45 min_leaf=5) losses=0,1;5,0),zeror"


def test_each_pair_of_dashes_goes_one_level_down():
    search = r'-A "weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
    outer = parse(f'Hold -F "Normalize " -W Hold -- -B OneR -W IBk -- -K 5 -W 0 {search}')
    assert outer == Holder(
        steps=(parse("Normalize"),), learner=Holder(learners=(parse("OneR"),), learner=parse("IBk -K 5"))
    )


def test_brackets_are_plain_text_outside_members():
    assert parse("remove attributes=(0-5],b)").attributes == ("(0-5]", "b)")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("tune learner=(knn k=3", "bracket is not closed"),
        ("tune learner=()", "empty"),
        ("holder learners=c45,,knn", "empty"),
        ("holder learners=normalize", "learners must be"),
        ("Hold -- -M 5", "Give -W"),
        ("Hold -W", "needs a value"),
    ],
)
def test_a_bad_nesting_gets_its_reason(spec, message):
    with pytest.raises(SpecError, match=message):
        parse(spec)


def test_the_deepest_spec_stays_short_and_runs_and_is_saved(tmp_path):
    learner, data = parse(nested(MAX_DEPTH)), mixed()
    assert learner.spec == nested(MAX_DEPTH)
    assert len(learner.full_spec) < 100 * MAX_DEPTH
    gx.train(data, learner, filters=["normalize"]).save(tmp_path / "m.gxmodel")
    assert len(gx.load_model(tmp_path / "m.gxmodel").predict(data)) == len(data)


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 2000])
@pytest.mark.parametrize("spell", [nested, lambda depth: "Hold " + "-W Hold -- " * depth])
def test_a_deeper_spec_is_refused_quickly(spell, depth):
    start = time.process_time()
    with pytest.raises(LimitError, match="at most 20 deep"):
        parse(spell(depth))
    assert time.process_time() - start < 1


def test_objects_have_the_same_limits():
    with pytest.raises(LimitError, match="20 deep"):
        Holder(learner=parse(nested(MAX_DEPTH)))
    wide = Holder(learners=(parse("zeror"),) * 100)
    with pytest.raises(LimitError, match="1000 others"):
        Holder(learners=(wide,) * 100)


def test_a_file_pins_its_members_defaults_and_may_not_nest_too_deep(tmp_path):
    learner, data = parse("holder learners=knn,(tune learner=oner)"), mixed()
    model = gx.train(data, learner)
    model.save(tmp_path / "m.gxmodel")
    assert gx.load_model(tmp_path / "m.gxmodel").predict(data).equals(model.predict(data))
    with zipfile.ZipFile(tmp_path / "m.gxmodel") as saved, zipfile.ZipFile(tmp_path / "deep.gxmodel", "w") as deep:
        assert any(b"oner min_bucket=6" in saved.read(name) for name in saved.namelist())
        for name in saved.namelist():
            deep.writestr(name, saved.read(name).replace(b"oner min_bucket=6", nested(2000).encode()))
    with pytest.raises(gx.GalaxyError, match="20 deep"):
        gx.load_model(tmp_path / "deep.gxmodel")


def test_a_wrapper_takes_what_all_its_members_take():
    assert parse("holder learners=knn").capabilities.numeric_class
    both = parse("holder learners=knn,(tune learner=id3)")
    assert not both.capabilities.numeric_class
    assert not both.capabilities.numeric_inputs
    assert both.uses_row_order
    assert not parse("holder learners=c45").uses_row_order
    with pytest.raises(DataError, match="ID3 needs categories") as refusal:
        both.check(mixed(missing=0))
    assert refusal.value.fix.step == "discretize"


def test_costs_pass_through_wrappers():
    learner = parse("holder learners=(tune learner=(min-cost learner=c45 losses=0,1;5,0))")
    assert loss_matrices([learner]) == [((0, 1), (5, 0))]
    np.testing.assert_array_equal(learner.fit(mixed(classes=2)).losses(), [[0, 1], [5, 0]])


def test_paths_reach_members_of_lists():
    learner = parse("holder learners=knn,(min-cost learner=knn),oner")
    changed = with_values(learner, {"learners.1.k": 3, "learners.2.learner.k": 5})
    assert changed == parse("holder learners=(knn k=3),(min-cost learner=(knn k=5)),oner")
    assert find_option(learner, "min-bucket").path == "learners.3.min_bucket"
    with pytest.raises(SpecError, match=r"learners\.1\.k, learners\.2\.learner\.k"):
        find_option(learner, "k")


def test_tuning_a_nested_option_scores_as_tuning_it_alone():
    data = mixed()
    inside = parse("tune learner=(min-cost learner=oner) search=learner.min_bucket=1,6,30 measure=rmse").fit(data)
    alone = parse("tune learner=oner search=min_bucket=1,6,30 measure=rmse").fit(data)
    assert len(set(alone.results)) > 1
    np.testing.assert_array_equal(inside.results, alone.results)
