"""Sparse columns give the answers that plain ones do, and stay sparse through steps, folds and files."""

import subprocess
import sys
import weakref

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.associate.items import read_items
from galaxy_gui.core.algorithm import Family
from galaxy_gui.core.data.sparse import SparseColumn, compact
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
from galaxy_gui.reports.data.histograms import Histograms
from tests.helpers import table

# As in WEKA, these take their seed from a row's text, and a sparse row is written otherwise.
# What `auto` finds depends on the clock.
VARYING = ("random-tree", "ripper", "auto")


def sparse_data(numeric_class=False, rows=120, weights=None):
    """Counts, some gaps, a fill that is not 0, basket items, and one plain column."""
    random, pairs = np.random.default_rng(0), []
    hidden = random.normal(size=rows)
    for number in range(12):
        listed = np.flatnonzero(random.random(rows) < 0.12 + 0.1 * np.tanh(hidden * (number - 5)))
        values = random.integers(1, 4, len(listed)).astype(float)
        values[:1] = np.nan if number == 3 else values[:1]
        pairs.append((Attribute(f"w{number}"), compact(rows, listed, values, -1 if number == 4 else 0)))
    for name in ("jam", "tea"):
        listed = np.flatnonzero(random.random(rows) < 0.15)
        pairs.append((Attribute(name, Kind.NOMINAL, ("0", "1")), compact(rows, listed, np.ones(len(listed), np.int32))))
    pairs.append((Attribute("plain"), (hidden + random.normal(size=rows)).round(2)))
    target = Attribute("y", role=Role.CLASS) if numeric_class else Attribute("y", Kind.NOMINAL, ("a", "b"), Role.CLASS)
    data = Dataset.of([*pairs, (target, hidden if numeric_class else hidden > 0)], weights=weights)
    assert data.is_sparse.sum() == 14
    return data


def plain(data):
    return data.with_columns(data.items())


def assert_same(one, other):
    assert one.schema == other.schema
    for own, theirs in zip(one.columns, other.columns, strict=True):
        np.testing.assert_allclose(own, theirs, atol=1e-12)


@pytest.mark.parametrize("rows", [[5, 3, 3, 119, 0], [], list(range(120))])
def test_taken_rows_are_those_of_the_plain_columns(rows):
    data = sparse_data()
    assert_same(data.take(rows), plain(data).take(rows))
    assert data.take(rows).replace().is_sparse.sum() == 14


STEPS = ["impute", "normalize", "standardize", "round", "discretize", "select top=15", "balance", "drop-duplicates"]
STEPS += ["binary", "set-type", "rename attribute=w1 to=z", "edit-cell row=2 attribute=plain value=1", "add-cluster"]


@pytest.mark.parametrize("step", STEPS)
def test_a_step_keeps_columns_sparse_and_right(step):
    data = sparse_data(weights=np.arange(120) % 3)
    changed = gx.apply_filters(data, step)
    assert_same(changed, gx.apply_filters(plain(data), step))
    assert changed.is_sparse.sum() == 14


@pytest.mark.parametrize("numeric_class", [False, True])
@pytest.mark.parametrize(
    "learner", [cls.name for cls in registry.algorithms(Family.LEARNER) if cls.name not in VARYING]
)
def test_every_learner_answers_as_it_does_on_plain_columns(learner, numeric_class):
    data = gx.apply_filters(sparse_data(numeric_class), "discretize" if learner == "id3" else "impute")
    data = gx.apply_filters(data, "impute")
    if registry.parse(learner).refusal(plain(data)) is not None:
        assert registry.parse(learner).refusal(data) is not None
        return
    if learner == "boosting":
        # LightGBM cuts just beside a column's 0 rather than halfway, and this column's fill is -1.
        data = gx.apply_filters(data, "remove attributes=w4")
    found, expected = (gx.evaluate(each, learner, test="cv:2").predictions.scores for each in (data, plain(data)))
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_rare_one_hot_columns_are_shrunk_however_they_are_held():
    random = np.random.default_rng(0)
    shops = [f"shop{number}" for number in random.integers(0, 40, 100)]
    coded = gx.apply_filters(table(shop=shops, area=random.random(100), y=random.random(100)), "one-hot")
    models = [gx.train(each, "linear") for each in (coded, plain(coded))]
    assert [model.model.solution.is_shrunk for model in models] == [True, True]
    np.testing.assert_allclose(*(model.predict(coded)["predicted"] for model in models))


@pytest.mark.parametrize("learner", ["logistic", "linear"])
def test_a_model_answers_alike_for_sparse_and_plain_rows(learner, tmp_path):
    data = sparse_data()
    for training in (data, plain(data)):
        gx.train(training, learner).save(tmp_path / "m.gxmodel")
        model = gx.load_model(tmp_path / "m.gxmodel")
        np.testing.assert_allclose(model.predict(data)["p(a)"], model.predict(plain(data))["p(a)"], atol=1e-9)


@pytest.mark.parametrize("name", ["d.arff", "d.parquet", "d.gxproject", "d.csv"])
def test_files_keep_the_values_and_the_sparseness(tmp_path, name):
    data = gx.apply_filters(
        sparse_data(), "remove attributes=w4,jam,tea" if name == "d.csv" else "remove attributes=w4"
    )
    if name.endswith("gxproject"):
        gx.save_project(tmp_path / name, data)
        again = gx.load_project(tmp_path / name).data
    else:
        gx.save(data, tmp_path / name)
        again = gx.load(tmp_path / name)
    assert again.to_pandas().astype(str).equals(data.to_pandas().astype(str))
    assert name == "d.csv" or again.is_sparse.tolist() == data.is_sparse.tolist()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b.basket", "".join(f"item{n},item{n + 1}{',bread' * (n % 2)}\n" for n in range(40))),
        ("s.libsvm", "".join(f"{n % 2} {n + 1}:1.5\n" for n in range(40))),
        (
            "s.arff",
            "@relation r\n"
            + "".join(f"@attribute x{n} numeric\n" for n in range(41))
            + "@data\n"
            + "{3 1}\n{7 2}\n" * 9,
        ),
    ],
)
def test_sparse_files_open_sparse(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert gx.load(tmp_path / name).is_sparse.sum() >= 38


MANY_TEXTS = """
import numpy as np, galaxy_gui as gx
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.schema import Attribute, Kind, Role
random, rows = np.random.default_rng(0), 50_000
classes = random.integers(0, 2, rows)
words = random.integers(0, 10_000, (rows, 12))
words[:, 0] = 2 * random.integers(0, 50, rows) + classes
texts = tuple(" ".join(f"w{word}" for word in line) for line in words.tolist())
attributes = Attribute("text", Kind.TEXT, texts), Attribute("y", Kind.NOMINAL, ("a", "b"), Role.CLASS)
data = Dataset(attributes, [range(rows), classes])
result = gx.evaluate(data, "logistic ridge=100", filters="word-counts words=10000", test="cv:2")
assert len(result.tested.schema) == 10_001 and result.to_dict()["accuracy"] > 0.9
result.model.predict_rows(data), result.rows()
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from Linux's /proc")
@pytest.mark.thorough
def test_fifty_thousand_texts_by_ten_thousand_words_take_under_a_gigabyte():
    assert int(subprocess.check_output([sys.executable, "-c", MANY_TEXTS])) < 2**20


def test_apriori_spreads_out_only_the_frequent_items(tmp_path, monkeypatch):
    path = tmp_path / "shop.basket"
    path.write_text("".join(f"rare{n},{'tea,jam' if n % 5 == 0 else f'odd{n}'}\n" for n in range(200)))
    data, spread, whole = gx.load(path), [], SparseColumn.__getitem__
    monkeypatch.setattr(SparseColumn, "__getitem__", lambda column, part: spread.append(column) or whole(column, part))
    items, _ = read_items(data, "all", False)
    counts = dict(zip(items.names, items.counts.tolist(), strict=True))
    assert (sorted(set(counts.values())), spread) == ([1, 40, 160, 199], [])
    gx.associate(data, "apriori min_support=0.1")
    assert {len(column.rows) for column in spread} == {40}


def test_histograms_keep_no_sparse_column_spread_out(monkeypatch):
    column = SparseColumn(1000, np.array([3, 70], np.int32), np.array([1.0, 2.0]))
    data, spread, whole = gx.Dataset([gx.Attribute("word")], [column]), [], SparseColumn.__getitem__

    def spreading(column, part):
        spread.append(weakref.ref(values := whole(column, part)))
        return values

    monkeypatch.setattr(SparseColumn, "__getitem__", spreading)
    (plot,) = Histograms(data).grid().plots
    assert plot.layers[0].heights.tolist() == [[998, 1, 1]]
    assert {each() is None for each in spread} == {True}
