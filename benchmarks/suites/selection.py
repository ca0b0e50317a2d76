"""Selecting subsets of attributes, beside WEKA."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, weka_scheme
from galaxy_gui.core.dataset import Dataset

_RUNS = (
    ("bayes.NaiveBayes", "credit-g"),
    ("trees.J48", "diabetes"),
    ("trees.J48", "credit-g"),
    ("lazy.IBk", "diabetes"),
    ("functions.Logistic", "diabetes"),
)


def cases() -> Iterator[Case]:
    for learner, name in _RUNS:
        build = partial(selecting_beside_weka, learner, partial(inputs.classic, name))
        yield Case(f"Wrapper selection, {learner.partition('.')[2]}, {name}", build)


def selecting_beside_weka(learner: str, load: Callable[[], Dataset]) -> tuple[Job, Sequence[Peer]]:
    evaluator = f"weka.attributeSelection.WrapperSubsetEval -B weka.classifiers.{learner}"
    line = f'weka.filters.supervised.attribute.AttributeSelection -E "{evaluator}"'

    def in_weka(data: Any) -> None:
        step = weka_peer.scheme(line)
        step.setInputFormat(data)
        weka_peer.java("weka.filters.Filter").useFilter(data, step)

    weka = weka_peer.on_data(inputs.as_file(load()), in_weka)
    return partial(gx.apply_filters, load(), line), (weka_scheme(weka),)
