"""The shapes of data, and the forms of them that some jobs need."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

import galaxy_gui as gx
from benchmarks import inputs, shaped
from galaxy_gui import registry
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind

Form = Callable[[Dataset], Dataset]
_ROWS = 20_000
SHAPES: dict[str, Callable[[], Dataset]] = {
    "150 rows": partial(shaped.plain, 150, 4),
    "1,000,000 by 5": partial(shaped.plain, 1_000_000, 5),
    "200 by 5,000": partial(shaped.plain, 200, 5000),
    "10,000 labels": partial(shaped.many_labels, _ROWS),
    "100 classes": partial(shaped.many_classes, _ROWS),
    "30% missing": partial(shaped.gappy, _ROWS),
    "heavy duplicates": partial(shaped.duplicated, _ROWS),
    "2,000 mixed": partial(shaped.mixed, 2000, 12, 8, 3, 0.02, seed=7),
    "200,000 mixed": partial(shaped.mixed, 200_000, 12, 8, 3, 0.02, seed=7),
}
GROWING = {f"{rows:,} by 20": partial(shaped.plain, rows) for rows in (100_000, 1_000_000)}
_OPTIONS = {
    "auto": "seconds=3",
    "knn": "k=5",
    "mlp": "epochs=20",
    "perceptron": "epochs=20",
    "tune": 'search="min_leaf=2,8" folds=3',
    "kmeans": "k=10",
    "kmedoids": "k=10",
    "apriori": "min_support=0.08",
    "fp-growth": "min_support=0.08",
    "keep-rows": "attribute=x0 test=above value=0",
    "remove": "attributes=x1",
    "rename": "attribute=x1 to=renamed",
    "set-role": "attributes=x1 role=ignored",
    "set-type": "attributes=x1",
    "order-labels": "attribute=class labels=class1,class0",
    "merge-labels": "attribute=class labels=class1,class0",
    "edit-cell": "row=7 attribute=x1 value=1",
    "delete-rows": "rows=3,10-90",
    "set-missing": "attributes=x1 codes=0",
    "formula": 'name=new expression="log(abs(x0) + 1) * x1"',
    "formula-each": 'expression="(x - median(x)) / sd(x)"',
    "remove-rows": "attribute=x0",
    "add-noise": "attribute=class",
    "reorder": "attributes=x1",
    "join": "file={shops} on=x1",
    "append": "file={itself}",
    "aggregate": "by=x1",
    "baskets": "receipt=x1 item=class",
}


def spec_for(name: str, shape: str) -> str:
    files = {"itself": partial(inputs.as_file, table_for(name, shape)), "shops": partial(_shops, shape)}
    options = _OPTIONS.get(name, "")
    return f"{name} " + options.format_map({key: f'"{make()}"' for key, make in files.items() if key in options})


def table_for(name: str, shape: str) -> Dataset:
    """The shape, in a form that the algorithm of this name can work on."""
    return _formed(_form_for(name), shape)


@lru_cache(1)
def _formed(form: Form, shape: str) -> Dataset:
    data = (SHAPES | GROWING)[shape]()
    return data if form is _as_it_is else form(data).replace(name=data.name + form.__name__)


@cache
def _form_for(name: str) -> Form:
    """A step passes by what it cannot use, so it is listed. A learner or a miner says what it refuses."""
    if name in _STEP_FORMS or not name or (algorithm := registry.find(name.split()[0])[0]).family is Family.FILTER:
        return _STEP_FORMS.get(name, _as_it_is)
    forms = (_as_it_is, _numeric_class, _two_classes, _labels_only, _counts)
    return next((form for form in forms if algorithm().refusal(form(shaped.plain(150, 4))) is None), _as_it_is)


def _as_it_is(data: Dataset) -> Dataset:
    return data


def _numeric_class(data: Dataset) -> Dataset:
    return gx.apply_filters(gx.load(data, target="x0"), "drop-missing attributes=x0")


def _two_classes(data: Dataset) -> Dataset:
    target = replace(data.schema.target, labels=data.schema.target.labels[:2])
    return Dataset.of([*list(data.items())[:-1], (target, data.target % 2)])


def _labels_only(data: Dataset, bins: int = 4) -> Dataset:
    return gx.apply_filters(data, ["impute", f"discretize bins={bins}"])


def _two_labels(data: Dataset) -> Dataset:
    return _labels_only(data, 2)


def _counts(data: Dataset) -> Dataset:
    return gx.apply_filters(data, ["impute", "one-hot", 'formula-each expression="round(abs(x))"'])


def _shops(shape: str) -> Path:
    """A second table, with a row for each value of x1."""
    keys = np.unique(table_for("", shape).column("x1"))
    pairs = [(Attribute("x1"), keys), (Attribute("size"), np.arange(len(keys)) % 7.0)]
    return inputs.as_file(Dataset.of(pairs, name=f"{table_for('', shape).name}-shops"))


def is_folded(data: Dataset) -> bool:
    """The longest table is tested on its training rows, so that more learners end within the time allowed."""
    return len(data) <= _ROWS


def _with_dates_and_text(data: Dataset) -> Dataset:
    random = np.random.default_rng(2)
    words = np.array([f"word{number}" for number in range(3000)])[random.zipf(1.3, (min(len(data), 50_000), 8)) % 3000]
    texts = tuple(dict.fromkeys(map(" ".join, words)))
    added = [
        (Attribute("when", Kind.DATE), random.integers(2 * 10**9, size=len(data))),
        (Attribute("note", Kind.TEXT, texts), random.integers(len(texts), size=len(data))),
    ]
    return Dataset.of(
        [*added, *data.items()],
    )


_STEP_FORMS: dict[str, Form] = {
    "one-hot": _labels_only,
    "binary": _two_labels,
    "apriori": _labels_only,
    "fp-growth": _labels_only,
    "date-parts": _with_dates_and_text,
    "word-counts": _with_dates_and_text,
}


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def scratch_path(name: str) -> Path:
    return Path(_scratch().name) / name
