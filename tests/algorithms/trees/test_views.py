"""Trees as diagrams and rules, and their working."""

import math
import re

import numpy as np
import pytest

from galaxy_gui.algorithms.classify.trees.c45 import C45
from galaxy_gui.algorithms.classify.trees.id3 import Id3
from galaxy_gui.algorithms.classify.trees.part import Part
from galaxy_gui.core.errors import DataError
from galaxy_gui.core.schema import Attribute, Kind
from galaxy_gui.formats.samples import load_sample
from tests.helpers import mixed, table


def cells(view):
    return [[column.text(row) for column in view.columns] for row in range(len(view))]


def step(working, heading):
    return next(step for step in working.steps if step.heading.startswith(heading))


def worked_out(expression):
    return eval(expression.replace("−", "-").replace("×", "*").replace("log₂", "log2"), {"log2": math.log2})


@pytest.fixture(scope="module")
def students():
    data = load_sample("students")
    return Id3().fit(data), data


def test_the_course_tree(students):
    model, data = students
    diagram, rules = model.views(data)
    assert (diagram.key, rules.key) == ("tree", "rules")
    assert list(zip(diagram.parents, diagram.branches, diagram.labels, strict=True)) == [
        (-1, "", "Matematyka"),
        (0, "= 3", "NIE"),
        (0, "= 4", "Biologia"),
        (2, "= 3", "TAK"),
        (2, "= 4", "Polski"),
        (4, "= 3", "TAK"),
        (4, "= 4", "NIE"),
        (4, "= 5", "TAK"),
        (2, "= 5", "TAK"),
        (0, "= 5", "NIE"),
    ]
    assert cells(rules)[3] == ["4", "Matematyka = 4 and Biologia = 4 and Polski = 4", "NIE", "1", "0", "100.0%"]
    assert rules.select(3).row_ids.tolist() == [4]
    assert diagram.select(2).row_ids.tolist() == [0, 1, 4]
    assert not len(diagram.select(3).row_ids)
    assert "answers as its parent does: TAK" in diagram.explain(3).steps[0].text


def test_the_course_figures_are_in_the_working(students):
    model, data = students
    working = model.explain(data)
    assert working.steps[0].formulas == ("Entropy = −2/6 × log₂(2/6) − 4/6 × log₂(4/6) = 0.9183",)
    assert cells(step(working, "Why Matematyka wins").views[0]) == [
        ["Matematyka", "0.4591", "1.4591", "0.3147", "chosen"],
        ["Biologia", "0.1258", "1.4591", "0.0862", "lower gain"],
        ["Polski", "0.1258", "1.4591", "0.0862", "lower gain"],
    ]
    tie = step(working, "Why Biologia wins")
    assert [(row[1], row[-1]) for row in cells(tie.views[0])[1:]] == [
        ("0.2516", "chosen"),
        ("0.2516", "equal, but later"),
    ]
    assert "earlier column" in tie.text


@pytest.mark.parametrize("learner", [C45(), C45(pruning="none"), C45(pruning="reduced-error")], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_each_nodes_working_adds_up_and_names_its_test(learner, seed):
    data = mixed(rows=200, missing=0.1 * seed, seed=seed)
    model = learner.fit(data)
    diagram, checked = model.views(data)[0], 0
    for node in range(len(diagram.parents)):
        working = diagram.explain(node)
        if node in diagram.parents:
            assert step(working, f"Why {diagram.labels[node]}").heading.endswith("wins")
        for formula in (formula for own in working.steps for formula in own.formulas if "rror" not in formula):
            _, expression, result = formula.split(" = ")
            assert worked_out(expression) == pytest.approx(float(result), abs=2e-3), formula
            checked += 1
    assert checked > 20


@pytest.mark.parametrize("learner", [C45(), C45(laplace=True), Part()], ids=str)
def test_a_rows_formulas_add_up_to_its_scores(learner):
    data = load_sample("labor")
    model = learner.fit(data)
    for row, scores in enumerate(model.scores(data)):
        formulas = step(model.explain_row(data.take([row])), "The answer").formulas
        assert [worked_out(formula.split(" = ")[1]) for formula in formulas] == pytest.approx(scores, abs=1e-3)


def test_the_working_says_what_pruning_did():
    data = load_sample("labor")
    model = C45().fit(data)
    cut = model.explain(data).steps[-1]
    assert "Tests grown: 9. Tests kept: 2." in cut.text
    assert cells(cut.views[0])[0][:2] == ["longterm-disability-assistance", "largest branch raised"]
    diagram = model.views(data)[0]
    leaf, subtree = step(diagram.explain(1), "Pruning removed the test education-allowance").formulas[:2]
    assert leaf.startswith("Errors as a leaf = 2.2679 in 15.2679 training rows")
    assert float(leaf.split()[-1]) < float(subtree.split()[-1])
    assert "old place" in diagram.explain(2).steps[0].text


def test_the_working_of_a_large_tree_is_bounded_and_says_so():
    data = mixed(rows=3000, numeric=110)
    data = data.with_columns([*data.items()[:-1], (data.schema.target, np.arange(3000) % 3)])
    working = C45(mdl_correction=False).fit(data).explain(data)
    assert len(working.steps) < 50
    assert re.match(r"Of the tree's \d+ tests, the 6 with the most rows", working.caption)
    assert step(working, "Why").views[0].caption == "The best 100 of 112 are shown."


def test_the_working_refuses_other_rows():
    with pytest.raises(DataError, match="grown from"):
        C45().fit(mixed(seed=1)).explain(mixed(seed=2))


def test_each_rule_selects_the_rows_that_it_counts():
    data = load_sample("credit-g")
    for learner in (C45(), Part()):
        rules = learner.fit(data).views(data)[-1]
        picked = [rules.select(rule).row_ids for rule in range(len(rules))]
        assert [len(rows) for rows in picked] == rules.columns[3].values.tolist()
        np.testing.assert_array_equal(np.sort(np.concatenate(picked)), data.row_ids)


def test_dates_are_shown_as_dates():
    data = table(day=np.arange(10) * 86400, y=["a"] * 5 + ["b"] * 5)
    data = data.with_columns([(Attribute("day", Kind.DATE), data.column(0)), data.items()[1]])
    assert "day <= 1970-01-05: a (5.0)" in C45().fit(data).text()
