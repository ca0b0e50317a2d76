"""Every filter at a million rows, and the two that learn most on 5,000 columns inside ten folds."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

import galaxy_gui as gx
from benchmarks import inputs
from benchmarks.harness import Case, Job, Peer
from galaxy_gui.algorithms.filters.delete_rows import DeleteRows
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.filter import Filter
from galaxy_gui.core.schema import Attribute, Kind, Role

ROWS = 1_000_000
# From the data, the peer's name and job.
Rival = Callable[[Dataset], Peer]


def _numbers() -> Dataset:
    return inputs.synth(ROWS)


@cache
def _gappy() -> Dataset:
    random, data = np.random.default_rng(0), _numbers()
    return data.with_columns(
        (a, c if a.is_coded else np.where(random.random(ROWS) < 0.3, np.nan, c)) for a, c in data.items()
    )


@cache
def _mixed() -> Dataset:
    random = np.random.default_rng(0)
    words = np.array([f"word{number}" for number in range(5000)])[random.zipf(1.3, (ROWS // 10, 8)) % 5000]
    pairs = [
        (Attribute("two", Kind.NOMINAL, ("no", "yes")), random.integers(2, size=ROWS)),
        (Attribute("ten", Kind.NOMINAL, tuple("abcdefghij")), random.integers(10, size=ROWS)),
        (Attribute("count"), random.integers(50, size=ROWS)),
        (Attribute("when", Kind.DATE), random.integers(2 * 10**9, size=ROWS)),
        (Attribute("note", Kind.TEXT, tuple(dict.fromkeys(map(" ".join, words)))), random.integers(90_000, size=ROWS)),
        (Attribute("class", Kind.NOMINAL, ("common", "rare"), Role.CLASS), random.random(ROWS) < 0.1),
    ]
    return Dataset.of(pairs, name="mixed")


@cache
def _wide() -> Dataset:
    random = np.random.default_rng(0)
    pairs = [(Attribute(f"x{number}"), random.normal(size=200)) for number in range(5000)]
    return Dataset.of([*pairs, (Attribute("class", Kind.NOMINAL, ("a", "b"), Role.CLASS), np.arange(200) % 2)])


def _estimator(path: str, **options: Any) -> Any:
    module, _, name = path.partition(".")
    return getattr(__import__(f"sklearn.{module}", fromlist=[name]), name)(**options)


def _sklearn(path: str, **options: Any) -> Rival:
    def peer(data: Dataset) -> Peer:
        x, y = inputs.as_arrays(data)
        return Peer("scikit-learn", lambda: _estimator(path, **options).fit_transform(x, y))

    return peer


def _pandas(work: Callable[[Any], object]) -> Rival:
    return lambda data: Peer("pandas", partial(work, data.to_pandas()))


def _word_counter(data: Dataset) -> Peer:
    from sklearn.feature_extraction.text import CountVectorizer

    texts = data.to_pandas()["note"].tolist()
    return Peer("scikit-learn", lambda: CountVectorizer(max_features=50).fit_transform(texts))


def _dummies(frame: Any) -> object:
    import pandas as pd

    return pd.get_dummies(frame, columns=["two", "ten"], dtype=float)


def _step(data: Callable[[], Dataset], step: str | Filter, rival: Rival | None) -> tuple[Job, Sequence[Peer]]:
    return partial(gx.apply_filters, data(), step), [rival(data())] if rival else []


def _scattered_deletion() -> tuple[Job, Sequence[Peer]]:
    data, rows = _numbers(), np.random.default_rng(0).permutation(ROWS)[: ROWS // 2]
    return lambda: gx.apply_filters(data, DeleteRows.of(rows)), [_pandas(lambda frame: frame.drop(rows))(data)]


def _in_folds(step: str, path: str, **options: Any) -> tuple[Job, Sequence[Peer]]:
    from sklearn.dummy import DummyClassifier
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline

    pipeline, (x, y) = make_pipeline(_estimator(path, **options), DummyClassifier()), inputs.as_arrays(_wide())
    peer = Peer("scikit-learn", lambda: cross_val_predict(pipeline, x, y, cv=10))
    return partial(gx.evaluate, _wide(), "zeror", filters=step), [peer]


_BINS = "preprocessing.KBinsDiscretizer"
_ALL_ROWS = {"n_bins": 3, "encode": "ordinal", "subsample": None}
_STEPS: tuple[tuple[str, Callable[[], Dataset], Rival | None], ...] = (
    ("discretize", _numbers, _sklearn(_BINS, **_ALL_ROWS)),
    ("discretize method=equal-width", _numbers, _sklearn(_BINS, strategy="uniform", **_ALL_ROWS)),
    ("discretize method=fayyad-irani", _numbers, None),
    ("impute", _gappy, _sklearn("impute.SimpleImputer")),
    ("impute method=median", _gappy, _pandas(lambda frame: frame.fillna(frame.median(numeric_only=True)))),
    ("drop-missing", _gappy, _pandas(lambda frame: frame.dropna())),
    ("normalize", _numbers, _sklearn("preprocessing.MinMaxScaler")),
    ("standardize", _numbers, _sklearn("preprocessing.StandardScaler")),
    ("round", _numbers, _pandas(lambda frame: frame.round())),
    ("pca standardize=false", _numbers, _sklearn("decomposition.PCA", n_components=0.95)),
    ("select top=10", _numbers, None),
    ("select top=10 measure=correlation", _numbers, _sklearn("feature_selection.SelectKBest")),
    ("one-hot", _mixed, _pandas(_dummies)),
    ("binary", _mixed, None),
    ("date-parts", _mixed, _pandas(lambda f: (f.when.dt.year, f.when.dt.month, f.when.dt.day, f.when.dt.weekday))),
    ("word-counts words=50", _mixed, _word_counter),
    ("keep-rows attribute=x0 test=above value=0", _numbers, _pandas(lambda frame: frame[frame.x0 > 0])),
    ("drop-duplicates", _numbers, _pandas(lambda frame: frame.drop_duplicates())),
    ("drop-duplicates attributes=two,ten,count", _mixed, _pandas(lambda f: f.drop_duplicates(["two", "ten", "count"]))),
    ("sample", _numbers, _pandas(lambda frame: frame.sample(frac=0.5))),
    ("balance", _mixed, None),
    ("set-type attributes=count", _mixed, _pandas(lambda frame: frame["count"].astype("category"))),
    ("set-role attributes=ten role=class", _mixed, None),
    ("rename attribute=ten to=letter", _mixed, None),
    ("remove attributes=ten", _mixed, None),
    ("order-labels attribute=ten labels=j,i", _mixed, None),
    ("merge-labels attribute=ten labels=j,i", _mixed, None),
    ("edit-cell row=7 attribute=count value=1", _mixed, None),
)


def cases() -> Iterator[Case]:
    for step, data, rival in _STEPS:
        yield Case(f"{step}, 1,000,000 rows", partial(_step, data, step, rival))
    yield Case("delete-rows, 500,000 of 1,000,000", _scattered_deletion)
    wide = "5,000 columns, 10 folds"
    yield Case(f"select top=20, {wide}", partial(_in_folds, "select top=20", "feature_selection.SelectKBest", k=20))
    yield Case(f"discretize, {wide}", partial(_in_folds, "discretize", _BINS, **_ALL_ROWS))
