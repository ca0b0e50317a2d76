"""Selecting subsets of attributes, beside WEKA."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer

_RUNS = (
    ("bayes.NaiveBayes", "credit-g"),
    ("bayes.NaiveBayes", "segment-challenge"),
    ("trees.J48", "diabetes"),
    ("trees.J48", "credit-g"),
    ("lazy.IBk", "diabetes"),
)


def cases() -> Iterator[Case]:
    for learner, name in _RUNS:
        yield Case(f"Wrapper selection, {learner.partition('.')[2]}, {name}", partial(_both, learner, name))


def _both(learner: str, name: str) -> tuple[Job, Sequence[Peer]]:
    evaluator = f"weka.attributeSelection.WrapperSubsetEval -B weka.classifiers.{learner}"
    line = f'weka.filters.supervised.attribute.AttributeSelection -E "{evaluator}"'

    def in_weka(data: Any) -> None:
        step = weka_peer.scheme(line)
        step.setInputFormat(data)
        weka_peer.java("weka.filters.Filter").useFilter(data, step)

    weka = weka_peer.on_data(inputs.classic_file(name), in_weka)
    return partial(gx.apply_filters, inputs.classic(name), line), (Peer("WEKA", weka, 8),)
