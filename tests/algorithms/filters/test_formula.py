"""Formulas, against values worked out by hand, by Python and by WEKA."""

import contextlib
import math
import random
import warnings

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.filters.formula import Formula
from galaxy_gui.algorithms.filters.keep_rows import KeepRows
from galaxy_gui.algorithms.formulas.evaluation import usages
from galaxy_gui.algorithms.formulas.syntax import FormulaError, parse, written
from galaxy_gui.core.data.cells import short_cell_text
from galaxy_gui.core.data.sparse import SparseColumn, sparse_form
from galaxy_gui.core.steps.pipeline import Pipeline
from galaxy_gui.core.steps.preparation import prepare, run_step

NAMES = ("Braund, Mr. Owen", "Allen, Miss. Ann", "Żak, Mr. Jan")
BORN = pd.to_datetime(["2024-02-28 18:30", "1969-12-31 00:00", None, "2024-03-01 00:00"]) - pd.Timestamp(0)
DATA = gx.Dataset.of(
    [
        (gx.Attribute("a"), [1, 4, np.nan, -2.5]),
        (gx.Attribute("net pay"), [2, 0, 3, 5]),
        (gx.Attribute("name", gx.Kind.TEXT, NAMES), [0, 1, 2, -1]),
        (gx.Attribute("size", gx.Kind.ORDINAL, ("S", "M", "L")), [2, 0, -1, 1]),
        (gx.Attribute("born", gx.Kind.DATE), BORN.total_seconds()),
        (gx.Attribute("ok", gx.Kind.NOMINAL, ("no", "yes"), gx.Role.CLASS), [1, 0, 1, 0]),
    ]
)


def shown(data, name):
    return "|".join(short_cell_text(data.schema[name], cell) for cell in data.column(name))


def worked_out(expression, data=DATA):
    return shown(run_step(Formula(expression=expression, name_="new"), data).data, "new")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a / [net pay]", "0.5|?|?|-0.5"),
        ("-a^2 + 2^3^2 - (1 - #2)", "512|495|?|509.75"),
        ("a^0", "1|1|?|1"),
        ("LOG2(A)", "0|2|?|?"),
        ("round(a)", "1|4|?|-3"),
        ("max(a, 2)", "2|4|?|2"),
        ("if(a > 1, 'big', 'small')", "small|big|?|small"),
        ("a > 1 or [net pay] = 3", "false|true|true|false"),
        ("not a > 1 and [net pay] != 3", "true|false|false|true"),
        ("(a > 0) + is_missing(size)", "1|1|?|0"),
        ("fill(a / [net pay], a, 9)", "0.5|4|9|-0.5"),
        ("if(ok, missing, size)", "?|S|?|M"),
        ("size >= 'M'", "true|false|?|true"),
        ("'M' < size", "true|false|?|false"),
        ("if(is_in(size, 'S', 'M'), size, 'other')", "other|S|?|M"),
        ("a - median(a)", "0|3|?|-3.5"),
        ("sd([net pay])^2 * 3 + count(name) + percentile([net pay], 50)", "18.5|18.5|18.5|18.5"),
        ("born - '2024-02-28'", "0.7708|-19782|?|2"),
        ("max(born) - born", "1.2292|19784|?|0"),
        ("born + 2", "2024-03-01 18:30:00|1970-01-02|?|2024-03-03"),
        ("born + 1e300", "?|?|?|?"),
        ("born < '2024-03-01'", "true|true|?|false"),
        ("year(born) * 100 + month(born)", "202402|196912|?|202403"),
        ("weekday(born) * 100 + hour(born)", "318|300|?|500"),
        ("between(name, ',', '.')", "Mr|Miss|Mr|?"),
        (r"extract(name, ' (\w+)\.')", "Mr|Miss|Mr|?"),
        ("extract(name, 'M[a-z]{2,}|Ż')", "?|Miss|Ż|?"),
        ("upper(before(name, ','))", "BRAUND|ALLEN|ŻAK|?"),
        ("join(word(name, -1), '-', size, a)", "Owen-L1|Ann-S4|?|?"),
        ("length(replace(after(name, '.'), 'n', ''))", "3|1|2|?"),
        ("contains(name, 'żak') or matches(name, '^B')", "true|false|true|?"),
        ("number(right(text(a), 1)) + length(left(name, 2))", "3|6|?|?"),
    ],
)
def test_values(expression, expected):
    assert worked_out(expression) == expected


@pytest.mark.parametrize(
    ("expression", "place", "problem"),
    [
        ("a + sise", "sise", "Did you mean “size”"),
        ("1 + sqr(a)", "sqr(a)", "Did you mean “sqrt”"),
        ("net pay", "pay", "square brackets"),
        ("log(a + 1", "(", "not closed"),
        ("a +", "+", "ends too soon"),
        ("0 < a < 2", "<", "Join two comparisons"),
        ("2 * name", "name", "This is text, where a number"),
        ("size == 'XL'", "'XL'", "no label"),
        ("ok < 'yes'", "ok < 'yes'", "no order"),
        ("if(a > 1, 2)", "if(a > 1, 2)", "condition, then, else"),
        ("left(name, a)", "a", "whole number"),
        ("born > 'soon'", "born > 'soon'", "Write a date"),
        ("matches(name, '(')", "matches(name, '(')", "regular expression"),
        ("__import__('os')", "__import__('os')", "no function"),
        ("a.__class__", "a.__class__", "no attribute"),
        ("(" * 500 + "a", "(", "at most 200 deep"),
        ("a" + "+a" * 6000, "", "at most 10000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_pointed_at(expression, place, problem):
    with pytest.raises(FormulaError, match=problem) as caught:
        Formula(expression=expression).check(DATA)
    assert expression[caught.value.start : caught.value.end] == place


def test_the_deepest_formulas_work():
    assert worked_out("a" + "+a" * 199) == "200|800|?|-500"
    assert worked_out("abs(" * 199 + "a" + ")" * 199) == "1|4|?|2.5"


def test_no_pattern_hangs_and_no_text_explodes():
    data = gx.Dataset([gx.Attribute("t", gx.Kind.TEXT, ("a" * 5000 + "!",))], [[0]])
    assert worked_out("matches(t, '^(a+)+$')", data) == "false"
    with pytest.raises(FormulaError, match="characters of text"):
        worked_out("replace(" * 9 + "t" + f", 'a', '{'a' * 300}')" * 9, data)


def test_statistics_are_learned_in_each_fold():
    preparation = prepare(DATA, (registry.parse("formula name=new expression=#2-mean(#2)"),))
    transforms, training = Pipeline(learner=registry.parse("zeror"), preparation=preparation).training_rows(
        DATA.take([0, 1])
    )
    assert shown(training, "new") == "1|-1"
    assert shown(transforms[0].apply(DATA.take([2, 3])), "new") == "2|4"


def test_labels_are_those_of_the_training_rows():
    transform = Formula(expression="word(name, 2)", name_="title").fit(DATA.take([0, 2]))
    assert transform.apply(DATA).schema["title"].labels == ("Mr.",)
    assert shown(transform.apply(DATA), "title") == "Mr.|?|Mr.|?"


def test_an_input_made_from_the_class_is_refused_but_the_class_may_be_replaced():
    cpu = gx.sample("cpu")
    with pytest.raises(gx.DataError, match="give the answer away"):
        gx.evaluate(cpu, "linear", filters=["formula name=hint expression=MMAX+class"])
    made = gx.apply_filters(cpu, ["formula name=class expression=log(class)"])
    assert (made.schema.names, made.notes) == (cpu.schema.names, cpu.notes)
    assert "has shaped this data" in str(gx.apply_filters(cpu, ["formula expression=class/2"]).notes[-1])
    assert np.allclose(made.target, np.log(cpu.target))


def test_a_saved_model_takes_raw_rows(tmp_path):
    iris = gx.sample("iris")
    model = gx.train(iris, "c45", filters=["formula name=area expression=petallength*petalwidth/max(petalwidth)"])
    model.save(tmp_path / "iris.model")
    rows = iris.to_pandas().drop(columns="class")
    assert gx.load_model(tmp_path / "iris.model").predict(rows).equals(model.predict(rows))


def test_a_sparse_column_stays_sparse():
    values = np.r_[np.zeros(999), 3]
    data = gx.Dataset([gx.Attribute("word")], [sparse_form(values)])
    made = run_step(registry.parse("formula-each expression=sqrt(x+1)"), data).data
    assert isinstance(made.held(0), SparseColumn)
    assert np.array_equal(made.column(0), np.sqrt(values + 1))


@pytest.mark.parametrize(
    ("expression", "rows", "effect"),
    [
        ("a > 0 and size != 'S'", [0], gx.Effect.ROWS),
        ("not a > 0", [3], gx.Effect.ROWS),
        ("ok", [0, 2], gx.Effect.ROWS),
        ("a < mean(a) + 1", [0, 3], gx.Effect.TRAINING),
    ],
)
def test_keeping_rows(expression, rows, effect):
    step = KeepRows(expression=expression)
    assert (run_step(step, DATA).data.row_ids.tolist(), step.effect) == (rows, effect)


def test_keeping_rows_takes_one_condition():
    with pytest.raises(FormulaError, match="where a condition is needed"):
        KeepRows(expression="a + 1").check(DATA)
    with pytest.raises(gx.SpecError, match="not both"):
        KeepRows(expression="ok", attribute="a")


@pytest.mark.parametrize(
    ("spec", "name", "expected"),
    [
        ("AddExpression -N rise -E ifelse(a1>2,1,-a2^2)", "rise", "-4|1|?|-25"),
        ("AddExpression -E ifelse(a1>2|a2>2,1,0) -N new", "new", "0|1|?|1"),
        ("AddExpression -E a1*2 -N expression", "a1*2", "2|8|?|-5"),
        ("MathExpression -E COUNT", "a", "3|3|?|3"),
        ("MathExpression -E A+1 -R 1", "a", "1|4|?|-2.5"),
        ("MathExpression -V -E ifelse(A1>2,0,A/MAX) -R 2", "net pay", "0.4|0|?|1"),
        ("NumericTransform", "a", "1|4|?|-2.5"),
        ("NumericTransform -R 1 -M signum", "a", "1|1|?|-1"),
        ("NumericCleaner -max 3 -max-default NaN -decimals 0", "a", "1|?|?|-2"),
        ("NumericCleaner -closeto 2 -closeto-default 8 -closeto-tolerance 2", "net pay", "2|0|8|5"),
        ("""SubsetByExpression -E "not (ATT1 > 2) and (CLASS is 'yes')" """, "net pay", "2|3"),
        ("""SubsetByExpression -E "ATT3 regexp 'Mr|B.*'" """, "net pay", "2"),
    ],
)
def test_wekas_filters(spec, name, expected):
    assert shown(gx.apply_filters(DATA, [spec]), name) == expected


def random_arithmetic(draw, depth):
    if not depth or draw.random() < 0.2:
        return draw.choice(["a", "2.0", "0.5", "3.0"])
    one, other = (random_arithmetic(draw, depth - 1) for _ in range(2))
    return draw.choice([f"{one} {sign} {other}" for sign in ("+", "-", "*", "/", "**")] + [f"({one})", f"-{one}"])


def test_arithmetic_agrees_with_python():
    draw, row, compared = random.Random(1), DATA.take([1]), 0
    for _ in range(300):
        text = random_arithmetic(draw, 4)
        with contextlib.suppress(ArithmeticError):
            # Only this test's own text goes to Python.
            if isinstance(expected := eval(text, {"a": 4.0}), float) and math.isfinite(expected):
                made = Formula(expression=text, name_="new").fit(row).apply(row)
                assert made.column("new")[0] == pytest.approx(expected), text
                compared += 1
    assert compared > 200


ATOMS = ["a", "[net pay]", "name", "size", "born", "ok", "#1", "#99", "0", "-2", "1e999", "1e300", "missing", "true"]
ATOMS += ["''", "'M'", "'(.)'", "'2024-01-01'", "'\\Q'", "'it''s'"]
SIGNS = ["+", "-", "*", "/", "%", "^", "==", "<", ">=", "and", "or"]


def random_formula(draw, depth):
    if not depth or draw.random() < 0.3:
        return draw.choice(ATOMS)
    name, usage = draw.choice(list(usages().items()))
    parts = [random_formula(draw, depth - 1) for _ in range(3)]
    call = f"{name}({', '.join(parts[: usage.count(',') + 1])})"
    return draw.choice([call, call, call, f"({parts[0]} {draw.choice(SIGNS)} {parts[1]})", f"(not {parts[0]})"])


def shape(node):
    return node.text, [shape(each) for each in node.arguments]


def test_any_text_gives_a_column_or_a_placed_mistake(count=2000):
    draw, worked = random.Random(2), 0
    for number in range(count):
        text = random_formula(draw, 1 + number % 3)
        if number % 4 == 0:
            place = draw.randrange(len(text) + 1)
            text = text[:place] + draw.choice("()[]'\",.#\\\0\n é٣²\ud800😀") + text[place + draw.randrange(3) :]
        try:
            with warnings.catch_warnings(action="error"):
                step = Formula(expression=text, name_="new")
                assert shape(parse(written(parse(text)))) == shape(parse(text)), text
                assert len(worked_out(text).split("|")) == len(step.preview(DATA, 9)), text
                worked += 1
        except FormulaError as mistake:
            assert 0 <= mistake.start <= mistake.end <= len(text), text
    assert worked > count / 5


def test_text_that_a_formula_made_an_input_of_is_not_called_unused():
    frame = pd.DataFrame({"read": ["a b", "c d e"] * 5, "unread": ["f", "g"] * 5, "y": ["no", "yes"] * 5})
    data = gx.load(frame, target="y", types={"read": "text", "unread": "text"})
    result = gx.evaluate(data, "c45", filters="formula name=size expression=length(read)", test="train")
    assert [str(note) for note in result.notes if "free text" in str(note)] == [
        "“unread” is free text, and took no part in learning."
    ]
