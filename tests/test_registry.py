import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.absent import NEAREST
from tests.helpers import mixed


@pytest.mark.parametrize(
    "spec",
    [
        "c45 confidence=0.1 min_leaf=5",
        "  C45   min-leaf=5 confidence=1e-1 ",
        "J48 -C 0.1 -M 5",
        "j48 -M 5 confidence='0.1'",
        "weka.classifiers.trees.J48 -C 0.1 -M 5",
        "J48 -C 0.1 -batch-size 50 -M 5 -output-debug-info",
    ],
)
def test_spellings_of_one_spec(spec):
    algorithm = registry.parse(spec)
    assert (algorithm.name, algorithm.settings()) == ("c45", {"confidence": "0.1", "min_leaf": "5"})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "empty"),
        ("c54", "Did you mean “c45”"),
        ("weka.classifiers.trees.J49", "Did you mean “J48”"),
        ("JRipp", "Did you mean “(JRip|jrip)”"),
        ("weka.classifiers.trees.LMT", "does not have “LMT”. The nearest method is “logistic”"),
        ("Dendrite", "lists them"),
        ("c45 min_laef=2", "Did you mean “min_leaf”"),
        ("c45 pruning=reduced", "Did you mean “reduced-error”"),
        ("c45 min_leaf", "min_leaf=VALUE"),
        ("c45 min_leaf=two", "min_leaf must be"),
        ("c45 confidence=7", "confidence must be"),
        ("c45 pruning='none", "not closed"),
        ("J48 -c 0.1", "Did you mean “-C”"),
        ("J48 -M", "needs a value"),
        ("discretize", "wrong kind"),
    ],
)
def test_a_bad_spec_gets_its_reason(spec, message):
    with pytest.raises(gx.GalaxyError, match=message):
        gx.train(mixed(), spec)


def test_flags_after_two_dashes_go_to_the_inner_learner():
    wrapper = registry.parse("CostSensitiveClassifier -M -S 1 -W weka.classifiers.trees.J48 -- -C 0.1 -M 5")
    assert wrapper.learner == registry.parse("c45 confidence=0.1 min_leaf=5")


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3))
def test_any_attribute_name_survives_a_spec(names):
    step = registry.find("remove")[0](attributes=tuple(names))
    assert registry.parse(step.spec) == step


@given(st.sampled_from([cls.name for cls in registry.algorithms()]), st.text("abk=,;'\"\\ -.1eKnone", max_size=14))
def test_any_text_is_a_spec_or_a_clear_error(name, text):
    try:
        algorithm = registry.parse(f"{name} {text}")
    except gx.GalaxyError as error:
        assert str(error)
    else:
        assert registry.parse(algorithm.spec) == algorithm


def test_each_absent_method_is_absent_and_its_nearest_is_there():
    present = {weka.short for cls in registry.algorithms() for weka in cls.weka}
    assert not present & set(NEAREST)
    assert set(NEAREST.values()) <= {cls.name for cls in registry.algorithms()}


IMPORTING_WHEN_STOPPED = """
import importlib, pkgutil, galaxy_gui as gx
job = gx.Job()
with job.running():
    job.stop()
    for module in pkgutil.walk_packages(gx.__path__, "galaxy_gui."):
        importlib.import_module(module.name)
    print("imported")
"""


@pytest.mark.thorough
def test_no_import_heeds_stop_since_another_job_may_be_waiting_for_it():
    done = subprocess.run([sys.executable, "-c", IMPORTING_WHEN_STOPPED], capture_output=True, text=True)
    assert done.stdout == "imported\n", done.stderr
