"""Shapley values against their definition, and against LightGBM's TreeSHAP, which the shap package calls."""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest

import galaxy_gui as gx
from galaxy_gui.algorithms.classify.shapley.exact import Players, formula_of
from galaxy_gui.algorithms.classify.shapley.sampled import sampled_shares


def frame(rows=150, classes=0, gaps=True, seed=0):
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, rows))
    colour = random.choice(["red", "green", "blue", "grey"], rows, p=[0.4, 0.3, 0.2, 0.1])
    y = a * (b > 0) + 2 * (colour == "red") * c + b + random.normal(0, 0.3, rows)
    table = pd.DataFrame({"a": a, "b": b, "c": c, "colour": pd.Categorical(colour)})
    table = table.mask(random.random(table.shape) < 0.1 * gaps)
    return table.assign(y=pd.qcut(y, classes, labels=list("xyz")[:classes]) if classes else y)


def by_definition(worth, count):
    shares = np.zeros(count)
    for size in range(count):
        for given in map(set, combinations(range(count), size)):
            for player in set(range(count)) - given:
                shares[player] += (worth(given | {player}) - worth(given)) / (count * comb(count - 1, size))
    return shares


def shares_of(model, data, code=0):
    names = [data.schema.names[index] for index in data.schema.inputs]
    return formula_of(model, Players({name: place for place, name in enumerate(names)}, len(names))).shares(data, code)


def test_multinomial_bayes_shares_its_log_odds_by_the_definition():
    counts = pd.DataFrame(np.random.default_rng(0).poisson([1, 2, 3], (60, 3)) + 0.0, columns=list("abc"))
    data = gx.load(counts.assign(y=np.where(counts.a * 2 > counts.b, "p", "q")), target="y")
    model = gx.train(data, "multinomial-bayes")

    def worth(given):
        answers = model.predict(counts.assign(**{name: counts[name][0] for name in counts.columns[list(given)]}))
        return np.log(answers["p(q)"] / answers["p(p)"]).mean()

    found = gx.reasons(model, counts[:1], label="q")
    np.testing.assert_allclose(found.iloc[0], [worth(set()), *by_definition(worth, 3)])


def expected_answer(tree, values, row, given, node):
    """A test on an attribute that is not given sends the row down every branch, as the training rows went."""
    attribute, children = tree.attributes[node], np.flatnonzero(tree.parents == node)
    if attribute < 0:
        return values[node]
    value = row.column(attribute)[0]
    is_missing = value < 0 if row.schema[attribute].is_coded else np.isnan(value)
    if attribute not in given or (is_missing and (tree.missing is None or tree.missing[node] < 0)):
        shares = tree.weights[children] / tree.weights[node] if tree.shares is None else tree.shares[children]
        return shares @ [expected_answer(tree, values, row, given, child) for child in children]
    if is_missing:
        branch = tree.missing[node]
    elif (subset := tree.subset(node)) is not None:
        branch = value in subset
    elif np.isnan(threshold := tree.thresholds[node]):
        branch = value
    else:
        branch = value >= threshold if tree.strict else value > threshold
    taken = children[tree.branches[children] == branch]
    return expected_answer(tree, values, row, given, taken[0]) if len(taken) else values[node]


@pytest.mark.parametrize(
    ("spec", "classes"),
    [("c45 pruning=none", 3), ("random-forest trees=2", 2), ("regression-tree", 0), ("boosting rounds=3", 0)],
)
def test_tree_shap_is_the_definition(spec, classes):
    data = gx.load(frame(classes=classes))
    model = gx.train(data, spec).model
    tree = model.tree if spec.startswith("c45") else model.trees
    values = tree.counts[:, 1] / tree.weights.clip(1e-300) if tree.values is None else tree.values[:, 0]
    values = values if spec.startswith("boosting") else values / len(tree.roots)
    rows = data.take(range(8))
    assert any(rows.missing(index).any() for index in range(4))
    base, shares = shares_of(model, rows, 1)
    for number, own in enumerate(shares):

        def worth(given, row=rows.take([number])):  # noqa: B008
            return sum(expected_answer(tree, values, row, given, root) for root in tree.roots)

        np.testing.assert_allclose([base, *own], [worth(set()), *by_definition(worth, 4)], atol=1e-10)


def test_tree_shap_agrees_with_lightgbms_own():
    import lightgbm

    table = frame(400, gaps=False).drop(columns="colour")
    model = gx.train(table, "boosting rounds=10").model
    theirs = lightgbm.train(
        {"num_leaves": 20, "min_data_in_bin": 1, "lambda_l2": 1, "verbosity": -1, "num_threads": 1},
        lightgbm.Dataset(table[["a", "b", "c"]], table.y),
        10,
    )
    np.testing.assert_allclose(model.scores(gx.load(table)), theirs.predict(table[["a", "b", "c"]]), atol=1e-6)
    base, shares = shares_of(model, gx.load(table))
    np.testing.assert_allclose(
        np.c_[shares, np.full(400, base)], theirs.predict(table[["a", "b", "c"]], pred_contrib=True), atol=1e-6
    )


@pytest.mark.parametrize("gaps", [False, True])
def test_a_linear_models_shares_are_those_against_all_training_rows(gaps):
    data = gx.load(frame(60, gaps=gaps))
    model = gx.train(data, "linear").model
    base, shares = shares_of(model, data)
    wanted = sampled_shares(model, data, 0, np.arange(4), data)
    assert base == pytest.approx(wanted[0])
    np.testing.assert_allclose(shares, wanted[1], atol=1e-9)


@pytest.mark.parametrize(("count", "tolerance"), [(4, 1e-10), (7, 0.05)])
def test_sampled_shares_are_near_the_definition(count, tolerance):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, count)), columns=list("abcdefg")[:count])
    data = gx.load(table.assign(y=table.a * table.b + table.c))
    model, background, row = gx.train(data, "knn k=10").model, data.take(range(50)), data.take([77])

    def worth(given):
        return model.scores(background.with_values((at, row.column(at).repeat(50)) for at in given)).mean()

    base, shares = sampled_shares(model, row, 0, np.arange(count), background)
    np.testing.assert_allclose(shares[0], by_definition(worth, count), atol=tolerance)
    assert base + shares.sum() == pytest.approx(model.scores(row)[0])
