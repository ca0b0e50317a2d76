"""Random forests, REP trees and bagging beside WEKA's, and Galaxy's own forest beside oneDAL's."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

import galaxy_gui as gx
from benchmarks import inputs, shaped, weka_peer
from benchmarks.harness import Case, Job, Peer, Unavailable, weka_scheme
from galaxy_gui.algorithms.classify.ensemble import error_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.registry import parse


def cases() -> Iterator[Case]:
    data: dict[str, Callable[[], Dataset]] = {
        "segment-challenge": partial(inputs.classic, "segment-challenge"),
        "hypothyroid": partial(inputs.classic, "hypothyroid"),
        "housing": partial(inputs.classic, "housing"),
        "letter": partial(inputs.classic, "letter"),
        "5,000 by 20": partial(shaped.plain, 5000),
        "soybean": partial(inputs.classic, "soybean"),
        "synth 30,000": partial(_synth, 40_000, 24, 4),
        "4,500 by 300": partial(_synth, 6000, 300, 2),
        "a fifth of flights": lambda: inputs.flights().take(np.arange(0, 327_346, 5)),
        "15,000 with a numeric class": partial(_friedman, 20_000),
    }
    for scheme, name in (
        ("trees.RandomForest", "segment-challenge"),
        ("trees.RandomForest", "hypothyroid"),
        ("trees.RandomForest", "soybean"),
        ("trees.RandomForest", "housing"),
        ("trees.RandomForest -I 10", "letter"),
        ("trees.REPTree", "letter"),
        ("meta.Bagging", "5,000 by 20"),
    ):
        yield Case(f"{scheme.partition('.')[2]}, 10-fold, {name}", partial(beside_weka, scheme, data[name]))
    for name in ("synth 30,000", "4,500 by 300", "letter", "a fifth of flights", "15,000 with a numeric class"):
        yield Case(f"random-forest, one fit, {name}", partial(_beside_onedal, data[name]))


def beside_weka(scheme: str, load: Callable[[], Dataset]) -> tuple[Job, Sequence[Peer]]:
    data, command = load(), f"weka.classifiers.{scheme}"
    weka = weka_scheme(weka_peer.cross_validate(command, inputs.as_file(data)))
    # A fresh copy, or later runs would find the columns already ranked.
    return lambda: gx.evaluate(data.replace(), command), [weka]


def _beside_onedal(load: Callable[[], Dataset]) -> tuple[Job, Sequence[Peer]]:
    """On three quarters of the rows. The peer's name has both errors on the rest."""
    if find_spec("sklearnex") is None:
        raise Unavailable("no scikit-learn-intelex")
    from sklearnex.ensemble import RandomForestClassifier, RandomForestRegressor

    data, forest = load(), parse("random-forest")
    assert isinstance(forest, gx.Learner)
    is_held, has_classes = np.arange(len(data)) % 4 == 0, data.schema.target.is_categorical
    rows, held = data.take(np.flatnonzero(~is_held)), data.take(np.flatnonzero(is_held))
    # Both try the same number of attributes at a node.
    peer = RandomForestClassifier(n_jobs=-1) if has_classes else RandomForestRegressor(n_jobs=-1, max_features=1 / 3)
    fit, model = partial(peer.fit, *inputs.as_arrays(rows)), forest.fit(rows)
    own, theirs = (
        error_of(model.decide(model.scores(held)), held),
        error_of(fit().predict(inputs.as_arrays(held)[0]), held),
    )
    return lambda: forest.fit(rows.replace()), [Peer(f"oneDAL (error {theirs:.4f}, Galaxy's {own:.4f})", fit, 1)]


def _synth(rows: int, width: int, classes: int) -> Dataset:
    from sklearn.datasets import make_classification

    x, y = make_classification(rows, width, n_informative=10, n_classes=classes, random_state=0)
    return _table(x, np.char.add("class ", y.astype(str)))


def _friedman(rows: int) -> Dataset:
    from sklearn.datasets import make_friedman1

    return _table(*make_friedman1(rows, 12, noise=1, random_state=0))


def _table(x: Any, y: Any) -> Dataset:
    return gx.load(pd.DataFrame(x.round(4)).add_prefix("x").assign(**{"class": y}))
