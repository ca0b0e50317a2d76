"""Join, append, aggregate and baskets, against pandas."""

import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui.api.data import as_steps
from galaxy_gui.core.specs.spec_text import quoted
from tests.archives import rewrite


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).write_text(text.replace(" ", "\n"), encoding="utf-8")
    return name


def lines(data, *names):
    frame = data.to_pandas()[list(names or data.schema.names)].astype(object)
    return [tuple(row) for row in frame.where(frame.notna(), None).to_numpy()]


def shop(rows=120):
    """Sales whose class follows from the size of their store, which only the second table gives."""
    random = np.random.default_rng(0)
    stores = pd.DataFrame({"store": [f"s{n}" for n in range(12)], "size": np.arange(12.0) * 10 + 0.5})
    stores.assign(id=[f"Secret Person {n}" for n in range(12)]).to_csv("stores.csv", index=False)
    store = random.integers(10, size=rows)
    sales = {"store": stores.store[store].array, "noise": random.random(rows), "sold": np.where(store > 4, "yes", "no")}
    return gx.load(pd.DataFrame(sales), target="sold")


@pytest.mark.parametrize(("options", "how"), [("", "left"), ("unmatched=drop", "inner"), ("matches=first", "left")])
def test_a_join_on_two_keys_gives_the_rows_of_pandas(options, how):
    random = np.random.default_rng(1)

    def frame(rows, name):
        keys = {"a": random.choice([1, 2, 3, 4, 5, np.nan], rows), "b": random.choice(["x", "y", "z", None], rows)}
        return pd.DataFrame(keys | {name: random.random(rows).round(3)})

    left, right = frame(60, "p"), frame(25, "q")
    right.to_csv("right.csv", index=False)
    # Unlike pandas, Galaxy never matches one missing key with another.
    known = right.dropna().drop_duplicates(["a", "b"]) if "first" in options else right.dropna()
    expected = gx.load(left.merge(known, how, ["a", "b"]))
    assert lines(gx.apply_filters(left, f"join file=right.csv on=a,b {options}")) == lines(expected)


def test_keys_match_across_types_and_names_and_clashes_get_new_names():
    left = gx.load(write("a.csv", "code,x,y 007,1,u 010,2,v A1,3,u ,4,v"), target="y")
    write("b.csv", "number,x,y 7,0.5,u 10,0.25,v 11,9,v")
    joined = gx.apply_filters(left, "join file=b.csv on=code to=number")
    assert lines(joined, "x", "x_b") == [(1, 0.5), (2, 0.25), (3, None), (4, None)]
    assert (joined.schema.target.name, joined.schema["y_b"].role) == ("y", gx.Role.IGNORED)
    (step,) = as_steps("join file=b.csv on=code to=number")
    said = " ".join(map(str, step.preview(left)))
    assert all(part in said for part in ("2 of 4 rows have a match", "“A1”", "1 row of “b” matches none", "“x”, “y”"))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("join file=b.csv", "Both tables have “k”"),
        ("join file=b.csv on=x", "“b” has no attribute named “x”"),
        ("join file=b.csv on=k to=day", "dates in one"),
        ("join file=b.csv on=k", "4,000,000 rows"),
        ("join file=gone.csv on=k", "gone.csv"),
        ("append file=c.csv", "“many”"),
        ("aggregate", "choose the key"),
    ],
)
def test_refusals(spec, message):
    pd.DataFrame({"k": 1, "day": "2024-03-15", "z": range(2000)}).to_csv("b.csv", index=False)
    write("c.csv", "k,x many,1 few,2")
    with pytest.raises(gx.GalaxyError, match=message):
        gx.apply_filters(pd.DataFrame({"k": 1.0, "x": np.arange(2000) / 2}), spec)


@pytest.mark.parametrize("class_is_joined", [False, True])
def test_copied_rows_never_reach_across_folds(class_is_joined):
    random = np.random.default_rng(2)
    people = pd.DataFrame({"k": np.arange(80) * 3, "x": random.random(80), "y": random.choice(["a", "b"], 80)})
    orders = pd.DataFrame({"k": np.repeat(people.k.to_numpy(), 6), "price": 1.5})
    first, second = (orders, people) if class_is_joined else (people, orders)
    second.to_csv("second.csv", index=False)
    steps = ["join file=second.csv on=k", "set-role attributes=y role=class", "remove attributes=k"]
    data = gx.load(first, groups=None)
    data = data.with_role("k", gx.Role.INPUT)
    honest, leaky = (gx.evaluate(data, "knn k=1", filters=steps, groups=groups) for groups in (None, False))
    assert honest.to_dict()["accuracy"] < 0.7 < 0.95 < leaky.to_dict()["accuracy"]


def test_a_removed_group_column_still_keeps_rows_together():
    random = np.random.default_rng(3)
    rows = pd.DataFrame({"who": range(60), "x": random.random(60), "y": random.choice(["a", "b"], 60)})
    data = gx.load(pd.concat([rows] * 5), target="y", groups="who")
    write("more.csv", "x,y 0.5,a 0.25,b")
    result = gx.evaluate(data, "knn k=1", filters=["remove attributes=who", "append file=more.csv"])
    assert result.to_dict()["accuracy"] < 0.7


def test_models_and_projects_need_no_second_file(tmp_path):
    data, steps = shop(), ["join file=stores.csv on=store", "remove attributes=store"]
    result = gx.evaluate(data, "c45", filters=steps, test="split:66")
    result.model.save("m.gxmodel")
    gx.save_project("p.galaxy", data, [result], filters=steps)
    write("stores.csv", "store,size s11,0")
    write("new.csv", "noise,store 0.5,s11 0.5,s0 0.5,s99")
    script = """import galaxy_gui as gx
answers = gx.load_model('m.gxmodel').predict('new.csv')
print(list(answers.columns[:3]), list(answers.predicted[:2]), answers.attrs['notes'])
print(gx.load_project('p.galaxy').state.data.column('size').max())"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    # Training never saw store s11, but the second table has it.
    assert "['noise', 'store', 'predicted'] ['yes', 'no']" in printed
    assert "1 row has no match in “stores”: “s99”" in printed
    assert printed.endswith("90.5\n")
    with zipfile.ZipFile("m.gxmodel") as archive:
        assert not any(b"Secret" in archive.read(name) for name in archive.namelist())


def test_opening_a_project_reads_no_file_that_it_names(tmp_path):
    gx.save_project("p.galaxy", shop(), filters="remove attributes=noise")
    spec = f"append file={quoted(str(tmp_path / 'stores.csv'))}".replace("\\", "/").replace('"', "'").encode()

    def changed(members):
        return {
            "content.json": members["content.json"].replace(
                b'remove attributes=noise positions=\\"\\" invert=false as_listed=false', spec
            )
        }

    rewrite(tmp_path / "p.galaxy", changed)
    with pytest.raises(gx.GalaxyError, match="choose the file"):
        gx.load_project("p.galaxy")


def test_a_changed_second_table_is_not_taken_from_the_comparisons_cache(tmp_path):
    data, steps = shop(), ["join file=stores.csv on=store"]
    reused = []
    for change in (False, False, True):
        if change:
            write("stores.csv", "store,size s1,1 s2,2")
        reused.append(gx.compare(data, ["zeror"], filters=steps, repeats=1, folds=2, cache=tmp_path / "c").reused)
    assert reused == [0, 1, 0]


def test_append_matches_names_labels_and_the_order_of_dates():
    first = gx.load(write("a.csv", "day,size,x,y 25/01/2024,S,1,no 26/01/2024,M,2,yes"), target="y")
    write("b.csv", "Y,day,size,z maybe,01/02/2024,L,5 yes,01/03/2024,S,6")
    both = gx.apply_filters(first, "append file=b.csv")
    assert lines(both, "size", "x", "y", "z") == [
        ("S", 1, "no", None),
        ("M", 2, "yes", None),
        ("L", None, "maybe", 5),
        ("S", None, "yes", 6),
    ]
    assert [str(day)[:10] for (day,) in lines(both, "day")[2:]] == ["2024-02-01", "2024-03-01"]


def test_appended_rows_are_tested_but_never_added_to_new_rows():
    first = gx.load(write("a.csv", "colour,y" + " red,no blue,yes" * 6), target="y")
    write("b.csv", "colour,y" + " green,maybe" * 6)
    result = gx.evaluate(first, "c45", filters="append file=b.csv", test="cv:3")
    assert np.sum(result.to_dict()["confusion"]) == 18
    result.model.save("m.gxmodel")
    assert list(gx.load_model("m.gxmodel").predict(pd.DataFrame({"colour": ["green"]})).predicted) == ["maybe"]
    with pytest.raises(gx.DataError, match="must come before impute"):
        gx.evaluate(first, "c45", filters=["impute", "append file=b.csv"])


def test_aggregate_gives_the_figures_of_pandas():
    random = np.random.default_rng(4)
    x = np.where(random.random(200) < 0.3, np.nan, random.normal(size=200))
    frame = pd.DataFrame({"k": random.choice([*range(40), np.nan], 200), "x": x, "c": random.choice(list("abc"), 200)})
    data = gx.load(frame.assign(y=np.arange(200) / 4), target="y")
    numbers = "mean,sum,median,min,max,sd,first,last"
    made = gx.apply_filters(data, f"aggregate by=k numbers={numbers} labels=mode,distinct")
    groups = frame.assign(y=np.arange(200) / 4).groupby("k", dropna=False)
    for name in numbers.split(","):
        expected = groups.x.sum(min_count=1) if name == "sum" else groups.x.agg(name.replace("sd", "std"))
        np.testing.assert_allclose(made.column(f"x_{name}"), expected)
    assert lines(made, "rows", "c_distinct", "c_mode") == list(
        zip(
            groups.size(),
            groups.c.nunique(),
            groups.c.agg(lambda c: min(c.mode(), key=data.schema["c"].labels.index)),
            strict=True,
        )
    )
    np.testing.assert_allclose(made.target, groups.y.mean())


def test_a_model_of_aggregated_rows_takes_raw_or_aggregated_ones():
    data = shop()
    data = gx.apply_filters(data, "formula name=noise expression=noise+(sold=='yes')").replace()
    gx.save(data, "raw.csv")
    model = gx.train(gx.load("raw.csv", target="sold"), "naive-bayes", filters="aggregate by=store")
    raw, ready = model.predict("raw.csv"), model.predict(gx.apply_filters("raw.csv", "aggregate by=store"))
    assert len(raw) == 10
    assert list(raw.predicted) == list(ready.predicted) == list(raw.sold)
    tested = gx.evaluate(gx.load("raw.csv", target="sold"), "naive-bayes", filters="aggregate by=store", test="raw.csv")
    assert tested.to_dict()["confusion"] == [[5, 0], [0, 5]]


def test_a_join_can_sum_up_the_matches():
    write("orders.csv", "who,price a,1 a,4 b,2.5")
    joined = gx.apply_filters(
        write("a.csv", "who,y a,1 b,2 c,3"), "join file=orders.csv on=who matches=summary numbers=sum"
    )
    assert lines(joined, "rows_orders", "price_sum") == [(2, 5), (1, 2.5), (0, None)]


def test_baskets_form_from_chosen_columns_and_rows():
    text = "member,day,thing,paid 1,mon,tea,1 1,mon,tea,1 1,mon,bun,1 1,tue,bun,1 2,mon,NONE,1 2,tue,jam,0 3,,tea,1"
    steps = ["keep-rows expression=paid>0", "baskets receipt=member,day item=thing where=\"thing != 'NONE'\""]
    made = gx.apply_filters(gx.load(write("long.csv", text), exact_labels=True, target="thing"), steps)
    assert lines(made) == [(1, "mon", "1", "1"), (1, "tue", "1", "0")]
    assert [made.schema[at].name for at in made.schema.inputs] == ["bun", "tea"]
    assert "1 row lacks a receipt" in str(made.notes[0])
