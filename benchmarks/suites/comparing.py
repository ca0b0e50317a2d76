"""Ten times ten folds of five learners over the classic data sets, against WEKA."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, Timed

_DATA_SETS = (
    *("anneal", "breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass", "hypothyroid", "ionosphere"),
    *("iris", "labor", "letter", "mushroom", "segment-challenge", "segment-test", "soybean", "supermarket", "vote"),
    *("weather.nominal", "weather.numeric", "zoo"),
)
_LEARNERS = ("rules.ZeroR", "rules.OneR", "bayes.NaiveBayes", "trees.J48", "lazy.IBk")
_COMMANDS = [f"weka.classifiers.{name}" for name in _LEARNERS]
_REPEATS = 10


def cases() -> Iterator[Case]:
    yield Case("10x10-fold, 5 learners, 20 data sets", _build)


def _build() -> tuple[Job, list[Peer]]:
    data = [inputs.classic(name) for name in _DATA_SETS]
    parts = [weka_peer.on_data(inputs.classic_file(name), _cross_validate) for name in _DATA_SETS]

    def weka() -> Timed:
        return Timed(sum(timed.seconds for part in parts if isinstance(timed := part(), Timed)))

    return lambda: str(gx.compare(data, _COMMANDS, repeats=_REPEATS, cache=False)), [Peer("WEKA", weka, 10)]


def _cross_validate(data: Any) -> None:
    """The Experimenter's folds, without its bookkeeping. WEKA's OneR fails on some sets, which saves it time."""
    for command, seed in product(_COMMANDS, range(1, _REPEATS + 1)):
        with suppress(weka_peer.java("java.lang.Exception")):
            evaluation = weka_peer.java("weka.classifiers.Evaluation")(data)
            evaluation.crossValidateModel(weka_peer.scheme(command), data, 10, weka_peer.java("java.util.Random")(seed))
