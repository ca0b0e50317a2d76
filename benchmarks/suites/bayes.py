"""Naive Bayes's other settings, the multinomial model and Bayesian networks."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy import sparse

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, weka_scheme
from galaxy_gui.core.data.sparse import columns_of
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role

_SEARCH = "BayesNet -Q weka.classifiers.bayes.net.search.local."
_SCHEMES = {
    "NaiveBayes -K": "NaiveBayes -K",
    "NaiveBayes -D": "NaiveBayes -D",
    "BayesNet": "BayesNet",
    "BayesNet, K2 with 3 parents": f"{_SEARCH}K2 -- -P 3",
    "BayesNet, TAN": f"{_SEARCH}TAN",
}


def cases() -> Iterator[Case]:
    for title, scheme in _SCHEMES.items():
        yield Case(f"{title}, 10-fold, letter", partial(_against_weka, scheme, lambda: inputs.classic("letter")))
        yield Case(f"{title}, 10-fold, synth 20,000", partial(_against_weka, scheme, lambda: inputs.synth(20_000)))
    for scheme in ("NaiveBayes", "NaiveBayesMultinomial"):
        yield Case(f"{scheme}, 10-fold, 5,000 texts by 2,000 words", partial(_against_weka, scheme, _texts))


def _texts() -> Dataset:
    random = np.random.default_rng(0)
    counts = sparse.random_array(
        (5000, 2000), density=0.01, rng=random, data_sampler=lambda size: 1.0 + random.poisson(0.3, size)
    )
    attributes = [
        *(Attribute(f"w{word}") for word in range(2000)),
        Attribute("y", Kind.NOMINAL, ("a", "b"), Role.CLASS),
    ]
    return Dataset(attributes, [*columns_of(counts), random.integers(2, size=5000)], name="texts")


def _against_weka(scheme: str, make: Callable[[], Dataset]) -> tuple[Job, Sequence[Peer]]:
    data = make()
    weka = weka_peer.cross_validate(f"weka.classifiers.bayes.{scheme}", inputs.as_file(data))
    return partial(gx.evaluate, data, scheme), (weka_scheme(weka),)
