"""C4.5 and PART beside WEKA and scikit-learn's entropy tree."""

from collections.abc import Callable, Iterator, Sequence

import galaxy_gui as gx
from benchmarks import inputs, shaped, weka_peer
from benchmarks.harness import Case, Job, Peer
from galaxy_gui.core.dataset import Dataset

_J48 = "weka.classifiers.trees.J48"
_PART = "weka.classifiers.rules.PART"


def cases() -> Iterator[Case]:
    yield Case("C4.5, 10-fold, letter", _letter)
    yield Case("C4.5, 10-fold, synth 100,000", _synth)
    yield Case("C4.5, one fit, flights", _flights)
    yield Case("C4.5, 10-fold, soybean", _beside_weka("c45", _J48, "soybean"))
    yield Case("PART, 10-fold, credit-g", _beside_weka("part", _PART, "credit-g"))
    yield Case("C4.5, leave-one-out, 500 rows", _leave_one_out)
    yield Case("PART, 10-fold, 3,000 by 20", lambda: _part(shaped.plain(3000)))
    yield Case("PART, 10-fold, 2,000 rows with 10,000 labels", lambda: _part(shaped.many_labels(2000)))
    yield Case("PART, one fit, 1,000,000 by 20", lambda: (_one_fit(shaped.plain(1_000_000), "part"), []))
    yield Case("C4.5, one fit, 500,000 noisy rows", _growth)


def _one_fit(data: Dataset, spec: str) -> Job:
    return lambda: gx.train(data.replace(), spec)


def _growth() -> tuple[Job, Sequence[Peer]]:
    """The aim is at most 13 times the time for ten times the rows."""
    small, large = (_one_fit(shaped.noisy(rows), "c45") for rows in (50_000, 500_000))
    return large, [Peer("13 fits of 50,000", lambda: [small() for _ in range(13)], 1)]


def _cross_validate(data: Dataset, spec: str) -> Job:
    # A fresh copy, or later runs would find the columns already ranked.
    return lambda: gx.evaluate(data.replace(), spec)


def _entropy_tree(data: Dataset, folds: object) -> Job:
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
    return _one_fit(data, "c45"), [Peer("scikit-learn", _entropy_tree(data, None), 2)]


def _leave_one_out() -> tuple[Job, Sequence[Peer]]:
    from sklearn.model_selection import LeaveOneOut

    data = shaped.plain(500)
    return lambda: gx.evaluate(data, "c45", test="loo"), [Peer("scikit-learn", _entropy_tree(data, LeaveOneOut()))]


def _part(data: Dataset) -> tuple[Job, Sequence[Peer]]:
    return _cross_validate(data, "part"), [Peer("WEKA", weka_peer.cross_validate(_PART, inputs.as_file(data)))]


def _beside_weka(spec: str, command: str, name: str) -> Callable[[], tuple[Job, Sequence[Peer]]]:
    return lambda: (
        _cross_validate(inputs.classic(name), spec),
        [Peer("WEKA", weka_peer.cross_validate(command, inputs.classic_file(name)))],
    )
