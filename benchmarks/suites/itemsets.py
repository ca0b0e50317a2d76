"""Frequent itemsets and rules, against pyfim and WEKA."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, Unavailable
from galaxy_gui.core.dataset import Dataset


def cases() -> Iterator[Case]:
    supermarket = partial(inputs.classic, "supermarket")
    yield Case("itemsets of supermarket at 5%", lambda: _itemsets(supermarket(), 0.05, floor=2))
    yield Case("itemsets of supermarket at 2%", lambda: _itemsets(supermarket(), 0.02, floor=2))
    yield Case("itemsets of mushroom at 10%", lambda: _itemsets(inputs.classic("mushroom"), 0.1))
    yield Case(
        "itemsets of flights at 0.1%", lambda: _itemsets(gx.apply_filters(inputs.flights(), "discretize"), 0.001)
    )
    yield Case("rules of supermarket at 5%", _rules)
    yield Case("WEKA's default search on supermarket", _default_search)


def _itemsets(data: Dataset, support: float, floor: float | None = None) -> tuple[Job, list[Peer]]:
    """Galaxy also looks for the best rule, which the peer is spared."""
    if find_spec("fim") is None:
        raise Unavailable("no pyfim")
    import fim

    offsets = np.cumsum([0, *(len(attribute.labels) for attribute in data.schema)])[:-1]
    baskets = [(row + offsets)[row >= 0].tolist() for row in np.column_stack(data.columns)]
    job = partial(gx.associate, data, f"apriori min_support={support} min_confidence=1 max_rules=1 items=all")
    miners = {"pyfim FP-growth": fim.fpgrowth, "pyfim Eclat": fim.eclat}
    return job, [Peer(name, partial(mine, baskets, supp=100 * support), floor) for name, mine in miners.items()]


def _rules() -> tuple[Job, list[Peer]]:
    job = partial(
        gx.associate, inputs.classic("supermarket"), "apriori min_support=0.05 min_confidence=0.9 max_rules=none"
    )
    return job, [Peer("WEKA FP-growth", _weka("FPGrowth -S -M 0.05 -C 0.9"), 20)]


def _default_search() -> tuple[Job, list[Peer]]:
    return partial(gx.associate, inputs.classic("supermarket"), "Apriori"), [Peer("WEKA Apriori", _weka("Apriori"))]


def _weka(command: str) -> Job:
    def mine(data: object) -> None:
        weka_peer.scheme(f"weka.associations.{command}").buildAssociations(data)

    return weka_peer.on_data(inputs.classic_file("supermarket"), mine, with_class=False)
