"""The contract suite passes sound algorithms that are not installed, and fails broken ones by the right check."""

import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pytest

from galaxy_gui import registry
from galaxy_gui.algorithms.classify.zeror import ZeroR
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import DataError, SpecError, Stopped
from galaxy_gui.core.learner import Learner, Model
from galaxy_gui.testing import check_algorithm, checks
from tests.helpers import mixed

pytestmark = pytest.mark.usefixtures("qapp")
AWKWARD = "awkward_data_is_answered_or_refused_as_declared"
KMEANS, NORMALIZE = (registry.find(name)[0] for name in ("kmeans", "normalize"))


def variant(base, **members):
    described = {"name": "add-on", "title": "Add-on", "summary": "For a test.", "weka": ()}
    return dataclass(frozen=True, kw_only=True)(type("AddOn", (base,), described | members))


def outside_the_job(work):
    with jobs.Job().running():
        return work()


def sound_fit(self, data):
    jobs.checkpoint()
    return ZeroR().fit(data)


def deaf_fit(self, data):
    return outside_the_job(lambda: ZeroR().fit(data))


def swallowing_fit(self, data):
    jobs.checkpoint()
    with suppress(Stopped):
        jobs.checkpoint()
    return deaf_fit(self, data)


@dataclass(frozen=True, kw_only=True, eq=False)
class Unstored(Model):
    def scores(self, data):
        return np.full((len(data), len(self.schema.target.labels)), 1 / len(self.schema.target.labels))

    def text(self):
        return "Even."


def unsavable_fit(self, data):
    jobs.checkpoint()
    return Unstored(schema=data.schema)


def scribble(data):
    column = data.column("x0") if "x0" in data.schema else np.zeros(0)
    with suppress(ValueError):
        column.flags.writeable = True
        column[:1] = 99


def scribbling_fit(self, data):
    scribble(data)
    return sound_fit(self, data)


def refuse(self, data):
    raise DataError("No.")


def refuse_small_data(self, data):
    Learner.check(self, data)
    if len(data) == 1:
        refuse(self, data)


def failed(cls, **options):
    names = set()
    for check in checks(cls, **options):
        try:
            check()
        except Exception:
            names.add(check.name)
    return names


def test_a_sound_learner_passes_on_its_own_data_and_is_not_left_registered():
    check_algorithm(variant(Learner, _fit=sound_fit), data=mixed(20, classes=2))
    with pytest.raises(SpecError, match="no algorithm named"):
        registry.parse("add-on")


@pytest.mark.parametrize(
    ("members", "check"),
    [
        ({"_fit": deaf_fit}, "it_heeds_stop"),
        ({"_fit": swallowing_fit}, "it_heeds_stop"),
        ({"_fit": unsavable_fit}, "a_saved_model_answers_identically"),
        ({"_fit": scribbling_fit}, "it_leaves_its_input_alone"),
        ({"check": refuse_small_data}, AWKWARD),
        ({"check": lambda self, data: None}, AWKWARD),
        ({"summary": "No stop"}, "it_describes_itself"),
    ],
)
def test_a_learner_with_one_fault_fails_that_check_alone(members, check):
    assert failed(variant(Learner, **{"_fit": sound_fit} | members)) == {check}


def test_further_refusals_must_be_named_exactly():
    picky = variant(Learner, _fit=sound_fit, check=refuse_small_data)
    assert failed(picky, refuses=["one row"]) == set()
    with pytest.raises(AssertionError, match=f"{AWKWARD}.*two rows.*declared to refuse"):
        check_algorithm(picky, refuses=["one row", "two rows"])


@pytest.mark.parametrize(("base", "method"), [(ZeroR, "_fit"), (KMEANS, "_fit"), (NORMALIZE, "fit")])
def test_an_algorithm_that_never_fits_or_refuses_everything_fails(base, method):
    assert {"it_heeds_stop", AWKWARD} <= failed(variant(base, **{method: refuse}))
    assert {"it_accepts_ordinary_data", AWKWARD} <= failed(variant(base, check=refuse))


def test_a_clusterer_that_ignores_stop_fails():
    deaf = variant(KMEANS, _fit=lambda self, data: outside_the_job(lambda: KMEANS._fit(self, data)))
    assert failed(deaf) == {"it_heeds_stop"}


def test_a_filter_that_loops_over_rows_must_look_at_stop():
    def fit(self, data):
        for row in range(len(data)):
            data.take([row])
        return outside_the_job(lambda: registry.parse("rename attribute=x0 to=z").fit(data))

    (check,) = (check for check in checks(variant(NORMALIZE, fit=fit)) if check.name == "it_heeds_stop")
    with pytest.raises(AssertionError, match="never calls"):
        check()


def test_it_runs_without_pytest():
    code = "import sys; from galaxy_gui.testing import *; check_algorithm('zeror'); assert 'pytest' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
