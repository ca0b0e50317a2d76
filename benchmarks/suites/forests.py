"""Random forests, REP trees and bagging beside WEKA's."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, shaped, weka_peer
from benchmarks.harness import Case, Job, Peer
from galaxy_gui.core.dataset import Dataset


def cases() -> Iterator[Case]:
    data: dict[str, Callable[[], Dataset]] = {
        "segment-challenge": partial(inputs.classic, "segment-challenge"),
        "hypothyroid": partial(inputs.classic, "hypothyroid"),
        "housing": partial(inputs.classic, "housing"),
        "letter": partial(inputs.classic, "letter"),
        "5,000 by 20": partial(shaped.plain, 5000),
    }
    for scheme, name in (
        ("trees.RandomForest", "segment-challenge"),
        ("trees.RandomForest", "hypothyroid"),
        ("trees.RandomForest", "housing"),
        ("trees.RandomForest -I 10", "letter"),
        ("trees.REPTree", "letter"),
        ("meta.Bagging", "5,000 by 20"),
    ):
        yield Case(f"{scheme.partition('.')[2]}, 10-fold, {name}", partial(beside_weka, scheme, data[name]))


def beside_weka(scheme: str, load: Callable[[], Dataset]) -> tuple[Job, Sequence[Peer]]:
    data, command = load(), f"weka.classifiers.{scheme}"
    weka = Peer("WEKA", weka_peer.cross_validate(command, inputs.as_file(data)), 8)
    # A fresh copy, or later runs would find the columns already ranked.
    return lambda: gx.evaluate(data.replace(), command), [weka]
