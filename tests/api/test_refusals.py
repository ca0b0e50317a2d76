"""Requests that cannot be met, each with the reason that the user reads."""

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.errors import GalaxyError
from galaxy_gui.core.schema import Attribute, Kind, Role
from tests.helpers import mixed, table


def dated():
    return Dataset.of([(Attribute("d", Kind.DATE), [0.0, 86_400.0]), *table(y=["a", "b"]).items()])


def text_class():
    return Dataset.of([(Attribute("x"), [1, 2]), (Attribute("y", Kind.TEXT, ("a", "b"), Role.CLASS), [0, 1])])


def wide(side):
    values = np.random.default_rng(0).random(side)
    return Dataset.of([(Attribute(f"x{at}", role=Role.INPUT if at else Role.CLASS), values) for at in range(side + 2)])


@pytest.mark.parametrize(
    ("make", "step", "reason"),
    [
        (mixed, "binary attributes=c0", "does not have two labels"),
        (mixed, "merge-labels attribute=c0", "Choose the labels"),
        (mixed, "merge-labels attribute=x0 labels=a,b", "has no labels"),
        (mixed, "set-type attributes=c0 type=date", "not dates"),
        (dated, "edit-cell row=1 attribute=d value=soon", "is not one"),
        (text_class, "select top=1", "free text"),
        (lambda: table(x=range(100_001), target=None), "set-type attributes=x", "limit for labels"),
        (lambda: wide(5001), "pca", "take up to"),
    ],
)
def test_a_step_is_refused(make, step, reason):
    with pytest.raises(GalaxyError, match=reason):
        gx.apply_filters(make(), step)


@pytest.mark.parametrize(
    ("make", "spec", "reason"),
    [
        (text_class, "c45", "free text"),
        (lambda: table(x=[1, 2], y=[None, None]), "zeror", "No row has a value"),
        (lambda: table(x=[1, 2], y=[1, np.inf]), "zeror", "infinite"),
        (lambda: table(x=[1, 2], y=["a", "b"], weights=np.zeros(2)), "zeror", "weight of 0"),
        (lambda: table(x=[1], y=["a"]), "zeror", "at least 2 rows"),
        (lambda: wide(5001), "linear", "at most"),
    ],
)
def test_a_learner_is_refused(make, spec, reason):
    with pytest.raises(GalaxyError, match=reason):
        gx.evaluate(make(), spec)


@pytest.mark.parametrize(
    ("weights", "spec", "reason"),
    [
        (None, "hierarchical linkage=ward distance=manhattan", "Euclidean"),
        (np.arange(1.0, 61), "kmeans distance=manhattan", "row weights"),
        (np.zeros(60), "kmeans", "weight of 0"),
    ],
)
def test_a_clusterer_is_refused(weights, spec, reason):
    with pytest.raises(GalaxyError, match=reason):
        gx.cluster(mixed().replace(weights=weights), spec)


@pytest.mark.parametrize("new", [table(d=[1, 2], target=None), table(d=["p", "q"])])
def test_a_model_of_dates_refuses_other_values(new):
    with pytest.raises(GalaxyError, match="“d”"):
        gx.train(dated(), "knn").predict(new)
