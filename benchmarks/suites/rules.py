"""Rule learners, decision tables and model trees beside WEKA."""

from collections.abc import Iterator, Sequence
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, weka_scheme

_RUNS = (
    ("rules.JRip", "segment-challenge"),
    ("rules.JRip", "hypothyroid"),
    ("rules.DecisionTable", "soybean"),
    ("rules.DecisionTable", "hypothyroid"),
    ("trees.M5P", "housing"),
    ("rules.M5Rules", "housing"),
)


def cases() -> Iterator[Case]:
    for scheme, name in _RUNS:
        yield Case(f"{scheme.partition('.')[2]}, 10-fold, {name}", partial(_case, f"weka.classifiers.{scheme}", name))


def _case(command: str, name: str) -> tuple[Job, Sequence[Peer]]:
    data, weka = inputs.classic(name), weka_peer.cross_validate(command, inputs.classic_file(name))
    # A fresh copy, or later runs would find the columns already ranked.
    return lambda: gx.evaluate(data.replace(), command), [weka_scheme(weka)]
