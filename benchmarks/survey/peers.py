"""The fastest Python peer for each job. A peer gets its numbers ready made, with gaps filled if it refuses them."""

import importlib
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import inputs
from benchmarks.harness import Job
from benchmarks.survey.tables import is_folded, scratch_path, table_for
from galaxy_gui.core.dataset import Dataset

_WORTH_THREADS = 1000
_TREE = {"criterion": "entropy", "min_samples_leaf": 2}
_NETWORK = {"activation": "logistic", "solver": "sgd", "max_iter": 20, "n_iter_no_change": 20}
_LEARNERS: dict[str, tuple[str, dict[str, Any]]] = {
    "zeror": ("dummy.DummyClassifier", {}),
    "oner": ("tree.DecisionTreeClassifier", {"max_depth": 1}),
    "naive-bayes": ("naive_bayes.GaussianNB", {}),
    "id3": ("tree.DecisionTreeClassifier", {"criterion": "entropy"}),
    "c45": ("tree.DecisionTreeClassifier", _TREE),
    "min-cost": ("naive_bayes.GaussianNB", {}),
    "linear": ("linear_model.LinearRegression", {}),
    "regression-tree": ("tree.DecisionTreeRegressor", {"min_samples_leaf": 5, "max_depth": 8}),
    "knn": ("neighbors.KNeighborsClassifier", {"n_jobs": -1}),
    "perceptron": ("linear_model.Perceptron", {"max_iter": 20, "tol": None, "n_jobs": -1}),
    "mlp": ("neural_network.MLPClassifier", _NETWORK),
    "logistic": ("linear_model.LogisticRegression", {}),
    "svm": ("svm.SVC", {}),
    "random-forest": ("ensemble.RandomForestClassifier", {"n_jobs": -1}),
    "boosting": ("ensemble.HistGradientBoostingClassifier", {"early_stopping": False}),
}
_CLUSTERERS: dict[str, tuple[str, dict[str, Any]]] = {
    "kmeans": ("cluster.KMeans", {"n_clusters": 10, "n_init": 10, "random_state": 0}),
    "add-cluster": ("cluster.KMeans", {"n_clusters": 3, "n_init": 10, "random_state": 0}),
    "em": ("mixture.GaussianMixture", {"n_components": 3, "random_state": 0}),
    "hierarchical": ("cluster.AgglomerativeClustering", {"n_clusters": 3}),
}
_TRANSFORMERS: dict[str, tuple[str, dict[str, Any]]] = {
    "discretize": ("preprocessing.KBinsDiscretizer", {"n_bins": 3, "encode": "ordinal", "subsample": None}),
    "impute": ("impute.SimpleImputer", {}),
    "normalize": ("preprocessing.MinMaxScaler", {}),
    "standardize": ("preprocessing.StandardScaler", {}),
    "pca": ("decomposition.PCA", {"n_components": 0.95}),
}
_KEEP_GAPS = ("oner", "c45", "regression-tree", "random-forest", "boosting", "impute", "standardize")
# As Galaxy's, they work on columns scaled to their range.
_SCALED = ("knn", "perceptron", "mlp", "logistic", "svm", *_CLUSTERERS)
# Labels as numbers would mislead them, so they get a sparse column for each label.
_ONE_HOT = ("linear", "perceptron", "mlp", "logistic", "svm")
_ON_FRAMES: dict[str, Callable[[Any], object]] = {
    "drop-missing": lambda frame: frame.dropna(),
    "round": lambda frame: frame.round(),
    "one-hot": lambda frame: pd.get_dummies(frame.drop(columns="class"), dtype=float),
    "date-parts": lambda frame: [getattr(frame["when"].dt, part) for part in ("year", "month", "day", "weekday")],
    "word-counts": lambda frame: _made("feature_extraction.text.CountVectorizer", {}).fit_transform(frame["note"]),
    "keep-rows": lambda frame: frame[frame["x0"] > 0],
    "drop-duplicates": lambda frame: frame.drop_duplicates(),
    "sample": lambda frame: frame.sample(frac=0.5),
    "set-type": lambda frame: frame["x1"].astype("category"),
    "delete-rows": lambda frame: frame.drop(range(9, 90)),
    "save csv": lambda frame: frame.to_csv(scratch_path("peer.csv"), index=False),
    "save arff": lambda frame: frame.to_csv(scratch_path("peer.csv"), index=False),
    "save parquet": lambda frame: frame.to_parquet(scratch_path("peer.parquet")),
    "save xlsx": lambda frame: frame.to_excel(scratch_path("peer.xlsx"), index=False, engine="xlsxwriter"),
}
_READERS: dict[str, tuple[str, tuple[Callable[[Any], object], ...]]] = {
    "open csv": ("csv", (pd.read_csv, partial(pd.read_csv, engine="pyarrow"))),
    "open arff": ("csv", (pd.read_csv, partial(pd.read_csv, engine="pyarrow"))),
    "open parquet": ("parquet", (pd.read_parquet,)),
    "open xlsx": ("xlsx", (partial(pd.read_excel, engine="calamine"),)),
}


def peer_name(job: str) -> str | None:
    if job in _LEARNERS | _CLUSTERERS | _TRANSFORMERS or job == "word-counts":
        return "scikit-learn"
    return "pandas" if job in _ON_FRAMES or job in _READERS else None


def _made(path: str, options: dict[str, Any]) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"sklearn.{module}"), name)(**options)


def _arrays(job: str, data: Dataset) -> tuple[Any, Any]:
    from scipy import sparse

    x, y = inputs.as_arrays(data)
    coded = data.schema.coded[list(data.schema.inputs)]
    x = x if job in _KEEP_GAPS else np.nan_to_num(x)
    labels = _made("preprocessing.OneHotEncoder", {}).fit_transform(x[:, coded]) if coded.any() else None
    x = (x - x.min(axis=0)) / np.ptp(x, axis=0) if job in _SCALED else x
    if job in _ONE_HOT and labels is not None:
        x = sparse.hstack([x[:, ~coded], labels]).tocsr()
        x = x.toarray() if x.shape[1] < 200 else x
    return x, y


def _contenders(job: str, data: Dataset) -> list[Job]:
    from sklearn.model_selection import cross_val_predict

    if job in _READERS:
        extension, readers = _READERS[job]
        return [partial(read, inputs.as_file(data, extension)) for read in readers]
    if job in _ON_FRAMES:
        return [partial(_ON_FRAMES[job], data.to_pandas())]
    x, y = _arrays(job, data)
    estimator = _made(*(_LEARNERS | _CLUSTERERS | _TRANSFORMERS)[job])
    if len(data) < _WORTH_THREADS and "n_jobs" in estimator.get_params():
        estimator.set_params(n_jobs=None)
    if job == "mlp":
        estimator.set_params(hidden_layer_sizes=int(np.clip((x.shape[1] + len(set(y))) // 2, 4, 100)))
    if job in _TRANSFORMERS:
        return [partial(estimator.fit_transform, x)]
    if job in _CLUSTERERS:
        return [partial(estimator.fit_predict, x)]
    if not is_folded(data):
        return [lambda: estimator.fit(x, y).predict(x)]
    return [lambda: (cross_val_predict(estimator, x, y, cv=10), estimator.fit(x, y))]


_ready: list[Job] = []


def get_ready(job: str, shape: str) -> None:
    """In the peers' own process, which is killed if one of them takes too long."""
    warnings.simplefilter("ignore")
    _ready[:] = _contenders(job, table_for(job, shape))


def seconds() -> float:
    times = []
    for contender in _ready:
        start = time.perf_counter()
        contender()
        times.append(time.perf_counter() - start)
    return min(times)
