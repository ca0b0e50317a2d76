"""C4.5 and PART beside WEKA and scikit-learn's entropy tree."""

from collections.abc import Callable, Iterator, Sequence

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer
from galaxy_gui.core.dataset import Dataset

_J48 = "weka.classifiers.trees.J48"


def cases() -> Iterator[Case]:
    yield Case("C4.5, 10-fold, letter", _letter)
    yield Case("C4.5, 10-fold, synth 100,000", _synth)
    yield Case("C4.5, one fit, flights", _flights)
    yield Case("C4.5, 10-fold, soybean", _beside_weka("c45", _J48, "soybean"))
    yield Case("PART, 10-fold, credit-g", _beside_weka("part", "weka.classifiers.rules.PART", "credit-g"))


def _cross_validate(data: Dataset, spec: str) -> Job:
    # A fresh copy, or later runs would find the columns already ranked.
    return lambda: gx.evaluate(data.replace(), spec)


def _entropy_tree(data: Dataset, folds: int | None) -> Job:
    from joblib import parallel_config
    from sklearn.model_selection import cross_val_predict
    from sklearn.tree import DecisionTreeClassifier

    tree, (x, y) = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2), inputs.as_arrays(data)

    def job() -> object:
        with parallel_config(backend="threading", n_jobs=-1):
            return cross_val_predict(tree, x, y, cv=folds, method="predict_proba") if folds else tree.fit(x, y)

    return job


def _letter() -> tuple[Job, Sequence[Peer]]:
    data, weka = inputs.classic("letter"), weka_peer.cross_validate(_J48, inputs.classic_file("letter"))
    return _cross_validate(data, "c45"), [Peer("WEKA", weka, 15), Peer("scikit-learn", _entropy_tree(data, 10), 1)]


def _synth() -> tuple[Job, Sequence[Peer]]:
    data = inputs.synth(100_000)
    return _cross_validate(data, "c45"), [Peer("scikit-learn", _entropy_tree(data, 10), 5)]


def _flights() -> tuple[Job, Sequence[Peer]]:
    data = inputs.flights()
    return lambda: gx.train(data.replace(), "c45"), [Peer("scikit-learn", _entropy_tree(data, None), 2)]


def _beside_weka(spec: str, command: str, name: str) -> Callable[[], tuple[Job, Sequence[Peer]]]:
    return lambda: (
        _cross_validate(inputs.classic(name), spec),
        [Peer("WEKA", weka_peer.cross_validate(command, inputs.classic_file(name)))],
    )
