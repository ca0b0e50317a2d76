"""Logistic, SimpleLogistic and LogitBoost under WEKA's names, beside WEKA."""

from collections.abc import Iterator, Sequence
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer


def cases() -> Iterator[Case]:
    for scheme in ("functions.Logistic", "functions.SimpleLogistic", "meta.LogitBoost"):
        for name in ("segment-challenge", "hypothyroid", "soybean"):
            yield Case(f"{scheme.partition('.')[2]}, 10-fold, {name}", partial(_both, scheme, name))


def _both(scheme: str, name: str) -> tuple[Job, Sequence[Peer]]:
    weka = weka_peer.cross_validate(f"weka.classifiers.{scheme}", inputs.classic_file(name))
    return partial(gx.evaluate, inputs.classic(name), f"weka.classifiers.{scheme}"), (Peer("WEKA", weka, 8),)
