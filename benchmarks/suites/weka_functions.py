"""IBk, KStar and MultilayerPerceptron under WEKA's names, beside WEKA."""

from collections.abc import Iterator, Sequence
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, weka_scheme

_RUNS = (
    ("lazy.IBk", "mushroom"),
    ("lazy.IBk -K 10 -X", "segment-challenge"),
    ("lazy.KStar", "credit-g"),
    ("functions.MultilayerPerceptron", "diabetes"),
    ("functions.MultilayerPerceptron", "housing"),
)


def cases() -> Iterator[Case]:
    for scheme, name in _RUNS:
        yield Case(f"{scheme.partition('.')[2]}, 10-fold, {name}", partial(_both, f"weka.classifiers.{scheme}", name))


def _both(scheme: str, name: str) -> tuple[Job, Sequence[Peer]]:
    weka = weka_peer.cross_validate(scheme, inputs.classic_file(name))
    return partial(gx.evaluate, inputs.classic(name), scheme), (weka_scheme(weka),)
