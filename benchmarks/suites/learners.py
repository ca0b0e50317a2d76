"""OneR, naive Bayes, least squares and the network beside WEKA, and the library learners beside scikit-learn itself."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import galaxy_gui as gx
from benchmarks import inputs, shaped, weka_peer
from benchmarks.harness import Case, Job, Peer
from galaxy_gui.core.dataset import Dataset

# Galaxy may take 1.2 times as long as the library.
_LIBRARY_FLOOR = 0.84


def cases() -> Iterator[Case]:
    yield Case("Naive Bayes, 10-fold, flights", partial(_on_flights, "naive-bayes", "bayes.NaiveBayes"))
    yield Case("OneR, 10-fold, flights", partial(_on_flights, "oner", "rules.OneR"))
    yield Case("Backpropagation, 500 epochs, credit-g", _backpropagation)
    yield Case("Least squares, one fit, synth 1,000,000", _least_squares)
    yield Case("Logistic regression, one fit, synth 1,000,000", partial(_library, "logistic", 1_000_000, _logistic))
    yield Case("SVM, one fit, synth 10,000", partial(_library, "svm", 10_000, _svm))
    yield Case("Random forest, one fit, synth 20,000", partial(_library, "random-forest", 20_000, _forest))
    yield Case("Boosting, one fit, synth 100,000", partial(_library, "boosting", 100_000, _boosting))
    yield Case("Logistic regression, one fit, 1,000,000 heavy duplicates", _duplicates)
    yield Case("SVM, 10-fold, synth 5,000", partial(_folds, "svm", 5000, _svm))
    yield Case("SVM, predicting 50,000 rows", _svm_answers)
    yield Case("Random forest, 10-fold, synth 3,000", partial(_folds, "random-forest", 3000, _forest))
    yield Case("Random forest, 10-fold, synth 150", partial(_folds, "random-forest", 150, _forest))
    yield Case("Boosting, 10-fold, synth 3,000", partial(_folds, "boosting", 3000, _boosting))
    yield Case("Regression tree, one fit, synth 100,000", _regression_tree)


def _on_flights(spec: str, weka: str) -> tuple[Job, Sequence[Peer]]:
    data = inputs.flights()
    peer = Peer("WEKA", weka_peer.cross_validate(f"weka.classifiers.{weka}", inputs.as_file(data)), 25)
    return lambda: gx.evaluate(data, spec), [peer]


def _backpropagation() -> tuple[Job, Sequence[Peer]]:
    data = inputs.classic("credit-g")
    weka = weka_peer.fit("weka.classifiers.functions.MultilayerPerceptron", inputs.classic_file("credit-g"))
    return lambda: gx.train(data, "mlp"), [Peer("WEKA", weka, 15)]


def _with_numeric_class(data: Dataset) -> Dataset:
    """The first input becomes the class."""
    return gx.load(data.to_pandas().iloc[:, :-1], target="x0")


def _beside(spec: str, data: Dataset, estimator: Any, floor: float | None) -> tuple[Job, Sequence[Peer]]:
    x, y = inputs.as_arrays(data)
    return lambda: gx.train(data, spec), [Peer("scikit-learn", lambda: estimator.fit(x, y), floor)]


def _least_squares() -> tuple[Job, Sequence[Peer]]:
    from sklearn.linear_model import LinearRegression

    return _beside("linear", _with_numeric_class(inputs.synth(1_000_000)), LinearRegression(), None)


def _regression_tree() -> tuple[Job, Sequence[Peer]]:
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(max_depth=8, min_samples_leaf=5)
    return _beside("regression-tree", _with_numeric_class(inputs.synth(100_000)), tree, _LIBRARY_FLOOR)


def _library(spec: str, rows: int, estimator: Callable[[], Any]) -> tuple[Job, Sequence[Peer]]:
    return _beside(spec, inputs.synth(rows), estimator(), _LIBRARY_FLOOR)


def _duplicates() -> tuple[Job, Sequence[Peer]]:
    return _beside("logistic", shaped.duplicated(1_000_000), _logistic(), None)


def _folds(spec: str, rows: int, estimator: Callable[[], Any]) -> tuple[Job, Sequence[Peer]]:
    from sklearn.model_selection import cross_val_predict

    data = inputs.synth(rows)
    peer = partial(cross_val_predict, estimator(), *inputs.as_arrays(data), cv=10, n_jobs=-1)
    return partial(gx.evaluate, data, spec), [Peer("scikit-learn", peer)]


def _svm_answers() -> tuple[Job, Sequence[Peer]]:
    data = inputs.synth(50_000)
    x, y = inputs.as_arrays(data)
    model, peer = gx.train(data.part(slice(5000)), "svm"), _svm().fit(x[:5000], y[:5000])
    return partial(model.predict, data), [Peer("scikit-learn", partial(peer.predict, x))]


def _standardised(estimator: Any) -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), estimator)


def _logistic() -> Any:
    from sklearn.linear_model import LogisticRegression

    return _standardised(LogisticRegression(max_iter=1000))


def _svm() -> Any:
    from sklearn.svm import SVC

    return _standardised(SVC())


def _forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(n_jobs=-1)


def _boosting() -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(l2_regularization=1.0, early_stopping=False)
