"""Logistic, SimpleLogistic and LogitBoost under WEKA's names, beside WEKA."""

from collections.abc import Iterator
from functools import partial

from benchmarks import inputs
from benchmarks.harness import Case
from benchmarks.suites.forests import beside_weka

_RUNS = (
    ("functions.Logistic", "segment-challenge"),
    ("functions.SimpleLogistic", "segment-challenge"),
    ("functions.SimpleLogistic", "soybean"),
    ("meta.LogitBoost", "segment-challenge"),
    ("meta.LogitBoost", "soybean"),
)


def cases() -> Iterator[Case]:
    for scheme, name in _RUNS:
        load = partial(inputs.classic, name)
        yield Case(f"{scheme.partition('.')[2]}, 10-fold, {name}", partial(beside_weka, scheme, load))
