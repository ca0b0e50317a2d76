"""Logistic, SimpleLogistic and LogitBoost under WEKA's names, beside WEKA."""

from collections.abc import Iterator
from functools import partial

from benchmarks import inputs
from benchmarks.harness import Case
from benchmarks.suites.forests import beside_weka


def cases() -> Iterator[Case]:
    for scheme in ("functions.Logistic", "functions.SimpleLogistic", "meta.LogitBoost"):
        for name in ("segment-challenge", "hypothyroid", "soybean"):
            yield Case(
                f"{scheme.partition('.')[2]}, 10-fold, {name}",
                partial(beside_weka, scheme, partial(inputs.classic, name)),
            )
