"""Readers, writers, filters, learners, clusterers and rules on awkward shapes, and whole commands on a small file."""

import importlib
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import galaxy_gui as gx
from benchmarks import inputs, shaped
from benchmarks.harness import Case, Job, Peer, Unavailable
from galaxy_gui.core.dataset import Dataset

Contest = tuple[Job, Sequence[Peer]]
ROWS = 10_000
SHAPES: dict[str, Callable[[], Dataset]] = {
    "150 rows": partial(shaped.plain, 150, 4),
    "1,000,000 by 5": partial(shaped.plain, 1_000_000, 5),
    "200 by 5,000": partial(shaped.plain, 200, 5000),
    "10,000 labels": partial(shaped.many_labels, 2 * ROWS),
    "100 classes": partial(shaped.many_classes, ROWS),
    "30% missing": partial(shaped.gappy, ROWS),
    "heavy duplicates": partial(shaped.duplicated, ROWS),
}
SMALL, LONG, WIDE, LABELS, CLASSES, GAPPY, COPIES = SHAPES
# Each is the nearest estimator of scikit-learn, by its module, its name and its options.
_RIVALS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "c45": ("tree", "DecisionTreeClassifier", {"criterion": "entropy", "min_samples_leaf": 2}),
    "naive-bayes": ("naive_bayes", "GaussianNB", {}),
    "knn k=5": ("neighbors", "KNeighborsClassifier", {"n_jobs": -1}),
    "kmeans k=10": ("cluster", "KMeans", {"n_clusters": 10, "n_init": 10, "random_state": 0}),
    "standardize": ("preprocessing", "StandardScaler", {}),
    "impute": ("impute", "SimpleImputer", {}),
}


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _path(name: str) -> Path:
    return Path(_scratch().name) / name


def _rival(spec: str) -> Any:
    module, name, options = _RIVALS[spec]
    return getattr(importlib.import_module(f"sklearn.{module}"), name)(**options)


def _sorting(data: Dataset) -> Peer:
    """For jobs that no Python library does. Each of them must at least put the values in order."""
    return Peer("sorting each column once", lambda: [column.argsort() for column in data.columns])


def _reading(extension: str, data: Dataset) -> Contest:
    """pandas has no ARFF reader, so it gets the same rows as CSV."""
    own, other = (_path(f"{data.name}.{ending}") for ending in (extension, extension.replace("arff", "csv")))
    for path in (own, other):
        gx.save(data, path)
    return partial(gx.load, own), [Peer("pandas", partial(getattr(pd, f"read_{other.suffix[1:]}"), other))]


def _writing(extension: str, data: Dataset) -> Contest:
    path = _path(f"written.{extension}")
    return partial(gx.save, data, path), [Peer("pandas", partial(getattr(data.to_pandas(), f"to_{extension}"), path))]


def _written_cells(form: Callable[[Any], Any], **options: Any) -> Contest:
    path, numbers = _path("cells.csv"), pd.Series(np.random.default_rng(0).integers(10**9, 2 * 10**9, 200_000))
    pd.DataFrame({"cells": form(numbers), "class": numbers % 2}).to_csv(path, index=False)
    return partial(gx.load, path), [Peer("pandas", partial(pd.read_csv, path, **options))]


def _dates(pattern: str) -> Contest:
    def form(seconds: Any) -> Any:
        return pd.to_datetime(seconds, unit="s").dt.strftime(pattern)

    return _written_cells(form, parse_dates=["cells"], date_format=pattern)


def _step(spec: str, data: Dataset) -> Contest:
    x, _ = inputs.as_arrays(data)
    peer = Peer("scikit-learn", lambda: _rival(spec).fit_transform(x)) if spec in _RIVALS else _sorting(data)
    return partial(gx.apply_filters, data, spec), [peer]


def _fit(spec: str, data: Dataset) -> Contest:
    x, y = inputs.as_arrays(data)
    peer = Peer("scikit-learn", lambda: _rival(spec).fit(x, y)) if spec in _RIVALS else _sorting(data)
    return partial(gx.train, data, spec), [peer]


def _ten_folds(spec: str, data: Dataset) -> Contest:
    """These peers refuse missing values, so theirs are filled in beforehand, untimed."""
    from sklearn.model_selection import cross_val_predict

    x, y = inputs.as_arrays(data)
    x = np.nan_to_num(x)
    return partial(gx.evaluate, data, spec), [
        Peer("scikit-learn", lambda: cross_val_predict(_rival(spec), x, y, cv=10))
    ]


def _leave_one_out() -> Contest:
    """The peer only finds each row's nearest other row, and does not scale anew without it."""
    data = shaped.plain(ROWS)
    x, y = inputs.as_arrays(data)
    peer = Peer("scikit-learn", lambda: _rival("knn k=5").fit(x, y).kneighbors())
    return partial(gx.evaluate, data, "knn k=5", test="loo"), [peer]


def _clusters(spec: str, data: Dataset) -> Contest:
    """Galaxy scales each column to its range. The peer gets them so, untimed."""
    x, _ = inputs.as_arrays(data)
    x = np.nan_to_num(x)
    x /= np.ptp(x, axis=0)
    return partial(gx.cluster, data, spec), [Peer("scikit-learn", lambda: _rival(spec).fit(x))]


def _itemsets(support: str, data: Dataset) -> Contest:
    if find_spec("fim") is None:
        raise Unavailable("no pyfim")
    import fim

    data = gx.apply_filters(data, "discretize")
    codes = np.column_stack(data.columns)
    baskets = [
        row[row >= 0].tolist() for row in np.where(codes < 0, -1, codes * len(data.schema) + range(len(codes.T)))
    ]
    job = partial(gx.associate, data, f"apriori min_support={support} min_confidence=1 max_rules=1 items=all")
    return job, [Peer("pyfim Eclat", partial(fim.eclat, baskets, supp=100 * float(support), report="#"))]


def _command(*words: str) -> Contest:
    path = inputs.as_file(gx.sample("iris"))
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    own = partial(run, [sys.executable, "-m", "galaxy_gui", words[0], path, *words[1:]])
    return own, [Peer("importing pandas", partial(run, [sys.executable, "-c", "import pandas"]))]


# The job's name, its contest, what the contest takes before the data, and the shapes that tell most about it.
_MATRIX: tuple[tuple[str, Callable[[str, Dataset], Contest], str, tuple[str, ...]], ...] = (
    ("Open {}", _reading, "csv", (SMALL, WIDE, LABELS, GAPPY)),
    ("Open {}", _reading, "arff", (WIDE,)),
    ("Open {}", _reading, "parquet", (LONG,)),
    ("Save {}", _writing, "csv", (WIDE,)),
    ("Save {}", _writing, "parquet", (LONG,)),
    ("{}", _step, "standardize", (WIDE,)),
    ("{}", _step, "impute", (GAPPY,)),
    ("{}", _step, "discretize method=fayyad-irani", (LONG, CLASSES)),
    ("{}, one fit", _fit, "c45", (SMALL, WIDE, LABELS, CLASSES, GAPPY, COPIES)),
    ("{}, one fit", _fit, "oner", (LONG,)),
    ("{}, one fit", _fit, "part", (GAPPY,)),
    ("{}, 10-fold", _ten_folds, "naive-bayes", (LONG, WIDE, CLASSES)),
    ("{}, 10-fold", _ten_folds, "knn k=5", (SMALL, WIDE, GAPPY, COPIES)),
    ("{}", _clusters, "kmeans k=10", (SMALL, WIDE, COPIES)),
    ("itemsets at {}", _itemsets, "0.01", (LABELS, GAPPY)),
    ("itemsets at {}", _itemsets, "0.03", (COPIES,)),
)


def _on_shape(contest: Callable[[str, Dataset], Contest], given: str, shape: str) -> Contest:
    return contest(given, SHAPES[shape]())


def cases() -> Iterator[Case]:
    for name, contest, given, shapes in _MATRIX:
        for shape in shapes:
            yield Case(f"{name.format(given)}, {shape}", partial(_on_shape, contest, given, shape))
    yield Case("Open csv, 200,000 ISO dates", partial(_dates, "%Y-%m-%d %H:%M:%S"))
    yield Case("Open csv, 200,000 day-first dates", partial(_dates, "%d.%m.%Y %H:%M"))
    yield Case(
        "Open csv, 200,000 grouped numbers",
        partial(_written_cells, lambda cents: (cents / 100).map("{:,.2f}".format), thousands=","),
    )
    yield Case("knn, leave-one-out, 10,000 rows", _leave_one_out)
    yield Case("galaxy info, iris", partial(_command, "info"))
    yield Case("galaxy classify, iris", partial(_command, "classify", "--learner", "c45"))
