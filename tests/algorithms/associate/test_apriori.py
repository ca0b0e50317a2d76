import json
import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.algorithms.associate import itemsets, rules, search
from galaxy_gui.algorithms.associate.apriori import Apriori
from galaxy_gui.algorithms.associate.budget import Budget
from galaxy_gui.core.errors import DataError, LimitError, SpecError
from galaxy_gui.core.runtime import memory
from galaxy_gui.reports.plain import view_text
from galaxy_gui.testing.data import awkward_data
from galaxy_gui.testing.stopping import assert_heeds_stop
from tests.helpers import mixed, table


def baskets(*rows):
    return table(target=None, **{item: [float(item in row) for row in rows] for item in sorted(set("".join(rows)))})


COURSE = baskets("CD", "ABC", "D", "ACD", "ABC")


def supports(found):
    sets = found.itemsets
    return {frozenset(sets.names(number)): sets.counts[number] for number in range(1, len(sets) + 1)}


def sides(found):
    names = found.itemsets.names
    return [
        (frozenset(names(a)), frozenset(names(b))) for a, b in zip(found.conditions, found.conclusions, strict=True)
    ]


def texts(found):
    return [found.text(rule) for rule in range(len(found))]


def brute_force(data, support, confidence):
    rows = [
        {f"{a.name}={a.labels[column[row]]}" for a, column in data.items() if column[row] >= 0}
        for row in range(len(data))
    ]
    subsets = {frozenset(some) for row in rows for size in range(len(row)) for some in combinations(row, size + 1)}
    counts = {subset: sum(subset <= row for row in rows) for subset in subsets}
    frequent = {subset: count for subset, count in counts.items() if Fraction(count, len(rows)) >= support}
    splits = (
        (frozenset(left), whole - set(left))
        for whole in frequent
        for size in range(1, len(whole))
        for left in combinations(whole, size)
    )
    return frequent, {(a, b) for a, b in splits if Fraction(frequent[a | b], frequent[a]) >= confidence}


tables = st.builds(
    mixed,
    rows=st.sampled_from([1, 2, 10, 20, 64, 65, 130]),
    numeric=st.just(0),
    nominal=st.integers(1, 4),
    classes=st.integers(1, 3),
    missing=st.sampled_from([0, 0.3]),
    seed=st.integers(0, 1000),
)
shares = st.integers(1, 10).map(lambda tenths: Fraction(tenths, 10))


def test_the_courses_example():
    found = Apriori(min_support=0.3, min_confidence=0.7).mine(COURSE)
    expected = {"A": 3, "B": 2, "C": 4, "D": 3, "AB": 2, "AC": 3, "BC": 2, "CD": 2, "ABC": 2}
    assert supports(found) == {frozenset(name): count for name, count in expected.items()}
    assert set(texts(found)) == {"B → A", "A → C", "C → A", "B → C", "B, C → A", "B → A, C", "A, B → C"}
    assert found.measures["confidence"][texts(found).index("C → A")] == 0.75
    assert len(Apriori(min_support=0.3, min_confidence=0.8).mine(COURSE)) == 6


@given(tables, shares, shares)
def test_itemsets_rules_and_measures_equal_brute_force(data, support, confidence):
    frequent, expected = brute_force(data, support / 2, confidence)
    found = Apriori(min_support=float(support / 2), min_confidence=float(confidence), max_rules=None).mine(data)
    assert supports(found) == frequent
    assert set(sides(found)) == expected
    assert len(found) == len(expected)
    for rule, (a, b) in enumerate(sides(found)):
        left, right, both = (Fraction(frequent[part], len(data)) for part in (a, b, a | b))
        conviction = (1 - right) / (1 - both / left) if both < left else math.inf if right < 1 else math.nan
        truth = [both, both / left, both / left / right, both - left * right, conviction]
        np.testing.assert_array_equal([column[rule] for column in found.measures.values()], np.array(truth, float))


@given(
    tables, st.sampled_from([None, 1, 2]), st.sampled_from([None, 1, 2]), st.booleans(), st.sampled_from(rules.SIDES)
)
def test_limits_keep_exactly_the_rules_that_meet_them(data, max_if, max_then, class_only, side):
    frequent, every = brute_force(data, Fraction(1, 20), Fraction(2, 5))
    options = {"max_if": max_if, "max_then": max_then, "class_only": class_only, "required_in": side, "min_items": 3}
    miner = Apriori(min_support=0.05, min_confidence=0.4, max_rules=None, min_lift=1, required=("y",), **options)

    def meets(a, b):
        holder = {"either": a | b, "if": a, "then": b}[side]
        return (
            len(a) <= (max_if or 9)
            and len(b) <= (max_then or 9)
            and len(a | b) >= 3
            and frequent[a | b] * len(data) >= frequent[a] * frequent[b]
            and any(item.startswith("y=") for item in holder)
            and not (class_only and any(item.startswith("c") for item in b))
        )

    assert set(sides(miner.mine(data))) == {rule for rule in every if meets(*rule)}


@pytest.mark.parametrize("measure", rules.MEASURES)
def test_the_best_rules_are_the_first_of_all_however_the_work_is_cut(measure, monkeypatch):
    data, options = mixed(200, 0, 6), {"min_support": 0.02, "min_confidence": 0.3, "rank_by": measure}
    every = Apriori(max_rules=None, **options).mine(data)
    if measure in every.measures:
        assert (every.measures[measure][:-1] >= every.measures[measure][1:]).all()
    monkeypatch.setattr(rules, "_TRIALS_PER_BLOCK", 256)
    monkeypatch.setattr(itemsets, "_JOINS_PER_BLOCK", 40)
    for most in (1, 7, 300):
        best = Apriori(max_rules=most, **options).mine(data)
        assert sides(best) == sides(every)[:most]
        assert "max_rules=none" in best.notes[-1].text


def test_rare_itemsets_in_many_rows_are_counted_right():
    present = np.random.default_rng(0).random((6, 20_000)) < np.c_[[0.05, 0.05, 0.5, 0.5, 0.1, 0.5]]
    found = Apriori(min_support=0.00005).mine(table(target=None, **dict(zip("012345", present * 1.0, strict=True))))
    subsets = (some for size in range(1, 7) for some in combinations(range(6), size))
    counts = {frozenset(map(str, some)): present[list(some)].all(axis=0).sum() for some in subsets}
    assert supports(found) == {subset: count for subset, count in counts.items() if count}


@pytest.mark.parametrize(("share", "count", "rows"), [(0.3, 3, 10), (0.07, 7, 100), (0.55, 55, 100), (1 / 3, 1, 3)])
def test_thresholds_are_inclusive(share, count, rows):
    data = baskets(*["AB"] * count, *["A"] * (rows - count))
    assert "A → B" in texts(Apriori(min_support=share, min_confidence=share).mine(data))
    assert "A → B" not in texts(Apriori(min_support=share, min_confidence=share + 1e-9).mine(data))
    assert len(Apriori(min_support=share + 1e-9).mine(data).itemsets) == 1


@pytest.mark.parametrize(("yes", "no"), [(1.0, 0.0), ("1", "0"), ("Yes", "No"), ("TRUE", "FALSE"), ("t", None)])
def test_basket_tables_count_what_is_present(yes, no):
    data = table(a=[yes, yes, no, no], b=[yes, yes, yes, no], c=[no, no, no, yes])
    found = Apriori(min_support=0.25).mine(data)
    assert found.itemsets.items.names == ("a", "b", "c")
    assert supports(found)[frozenset("ab")] == 2
    assert len(Apriori(min_support=0.25, items="all").mine(data).itemsets.items) == (3 if no is None else 6)


def test_answers_and_attribute_tables_are_not_baskets():
    for name, item in (("vote", "physician-fee-freeze=n"), ("weather.nominal", "play=no")):
        found = Apriori().mine(gx.sample(name))
        assert item in found.itemsets.items.names
        assert "attribute=value" in found.notes[0].text
    assert "physician-fee-freeze" in Apriori(items="present").mine(gx.sample("vote")).itemsets.items.names


def test_class_rules_in_a_basket_table_conclude_either_label():
    data = table(a=[1, 1, 0, 0], b=[0, 0, 1, 1], y=["yes", "yes", "no", "no"])
    assert set(texts(Apriori(min_support=0.5, class_only=True).mine(data))) == {"a → y=yes", "b → y=no"}


@pytest.mark.parametrize(
    "data",
    [mixed(), mixed(classes=0), mixed(numeric=0, classes=0), table(**{"a b": [1, 2, 3], "f": [0, 1, 1], "y": "pqp"})],
)
def test_one_fix_makes_numeric_data_usable(data):
    fix = Apriori().refusal(data).fix
    assert fix.label == "Discretize"
    found = gx.associate(data, filters=fix.step).rules
    assert set(found.itemsets.items.attributes) == set(range(len(data.schema)))


def test_with_no_support_it_opens_with_the_planted_rule():
    present = np.random.default_rng(1).random((30, 3000)) < 0.04
    present[0] = np.arange(3000) % 20 > 0
    present[2] |= present[1]
    found = Apriori().mine(table(target=None, **{f"i{n}": column * 1.0 for n, column in enumerate(present)}))
    assert texts(found)[0] == "i1 → i2"


def test_with_no_support_dense_data_gets_short_itemsets():
    data = table(**{f"k{n}": "x" * 40 for n in range(30)}, a="pq" * 20, y="uv" * 20)
    found = Apriori().mine(data)
    assert texts(found)[0] == "y=u → a=p"
    assert any("kept to 4 items" in note.text for note in found.notes)


@pytest.mark.parametrize("tight", ["itemsets", "words", "rules", "trials"])
def test_an_explosion_is_refused_with_a_support_that_works(tight, monkeypatch):
    limits = {"itemsets": 10**6, "words": 1e9, "rules": 10**6, "trials": 1e9}
    budget = Budget(**limits | {tight: 100_000 if tight == "words" else 1000})
    monkeypatch.setattr(search, "LIMIT", budget)
    monkeypatch.setattr(search, "MODEST", budget)
    data = mixed(200, 0, 8)
    with pytest.raises(LimitError, match=r"support of 0\.005") as refusal:
        Apriori(min_support=0.005, max_rules=None).mine(data)
    advice = next(word for word in str(refusal.value).split() if word.startswith("min_support=")).rstrip(",")
    assert refusal.value.fix.options == {"min_support": float(advice.removeprefix("min_support="))}
    assert len(registry.parse(f"apriori {advice} max_rules=none").mine(data))


def test_a_search_that_outgrows_memory_is_refused_with_a_support_that_fits(monkeypatch):
    monkeypatch.setattr(memory, "room", lambda reusable=0: memory.RESERVE)
    data = gx.sample("supermarket")
    with pytest.raises(LimitError, match="do not fit in memory") as refusal:
        Apriori(min_support=0.02).mine(data)
    assert len(Apriori(**refusal.value.fix.options).mine(data))


def test_many_rows_are_refused_from_a_sample_and_mined_in_full(monkeypatch):
    data, sizes, lattice = mixed(2000, 0, 8), [], itemsets.Lattice
    whole = supports(Apriori(min_support=0.1).mine(data))
    monkeypatch.setattr(search, "_SAMPLE_ROWS", 200)
    monkeypatch.setattr(search, "_SETS_WORTH_SORTING", 1)
    assert supports(Apriori(min_support=0.1).mine(data)) == whole
    monkeypatch.setattr(search, "LIMIT", Budget(itemsets=500, words=1e9, rules=1000, trials=1e9))
    monkeypatch.setattr(search, "Lattice", lambda *given: sizes.append((len(given[0]), given[2])) or lattice(*given))
    with pytest.raises(LimitError, match="too many itemsets"):
        Apriori(min_support=0.0005).mine(data)
    assert sizes[0][0] == 200
    assert (2000, 1) not in sizes


def test_unknown_items_and_unsupported_flags_are_named():
    with pytest.raises(DataError, match="Did you mean “outlook=sunny”"):
        Apriori(required=("outlook=suny",)).mine(gx.sample("weather.nominal"))
    with pytest.raises(SpecError, match="-U"):
        registry.parse("Apriori -U 0.5")


@pytest.mark.parametrize(
    ("sample", "flags", "count", "by_size", "best"),
    [
        ("supermarket", "", 694, [44, 380, 910, 633, 105, 1], [(788, 723), (760, 696), (770, 705)]),
        (
            "vote",
            "-N 10 -T 0 -C 0.9 -D 0.05 -U 1.0 -M 0.1 -S -1.0 -c -1",
            196,
            [20, 17, 6, 1],
            [(219, 219), (198, 198)],
        ),
        ("contact-lenses", "", 5, [11, 21, 6], [(12, 12), (6, 6)]),
        ("weather.nominal", "-T 1 -C 1.5", 3, [12, 26, 4], []),
        ("vote", "-T 2", 217, [12, 4, 1], []),
    ],
)
def test_wekas_spec_gives_wekas_figures(sample, flags, count, by_size, best):
    figures = gx.associate(gx.sample(sample), f"Apriori {flags}").to_dict()
    assert (figures["min_count"], figures["itemsets_by_size"], len(figures["rules"])) == (count, by_size, 10)
    assert [(rule["if_count"], rule["count"]) for rule in figures["rules"][: len(best)]] == best


def test_wekas_order_of_tied_rules():
    assert texts(registry.parse("Apriori").mine(gx.sample("weather.nominal")))[:5] == [
        "outlook=overcast → play=yes",
        "temperature=cool → humidity=normal",
        "humidity=normal, windy=FALSE → play=yes",
        "outlook=sunny, play=no → humidity=high",
        "outlook=sunny, humidity=high → play=no",
    ]


def working_lines(data, **options):
    miner = Apriori(**options)
    return [" ".join(line.split()) for line in view_text(miner.explain(data, miner.mine(data))).splitlines()]


def test_the_working_has_the_courses_figures():
    lines = working_lines(COURSE, min_support=0.3, min_confidence=0.7)
    expected = {"A, D 1/5 = 0.2 too rare", "A, B, C 2/5 = 0.4 frequent", "C → A 3/4 = 0.75 kept"}
    assert expected | {"A → B 2/3 = 0.6667 too weak"} <= set(lines)
    assert "Kept: 7 of 14." in " ".join(lines)


def test_the_working_names_the_subset_that_prunes():
    assert "A, B, C pruned: {B, C} is not frequent" in working_lines(baskets("AB", "AB", "AC", "AC"), min_support=0.5)


def test_the_working_is_bounded_and_says_so():
    lines = working_lines(gx.sample("vote"), min_support=0.2, max_items=4)
    assert {"The first 60 candidates", "The first 60 rules"} <= set(lines)
    assert "The search stops here, at the limit on an itemset's length." in lines
    assert len(lines) < 400


@pytest.mark.parametrize("spec", ["apriori", "Apriori", "apriori min_support=1", "apriori max_items=1"])
def test_awkward_data_gets_an_answer_or_a_reason(spec):
    refused = set()
    for name, data in awkward_data(nominal_only=True).items():
        if registry.parse(spec).refusal(data):
            refused.add(name)
            continue
        result = gx.associate(data, spec)
        assert json.dumps(result.to_dict(), allow_nan=False)
        assert all(page.views() for page in result.pages())
    assert refused == {"no rows", "infinite", "tiny", "huge", "offset", "weighted"}


def test_it_heeds_stop():
    assert_heeds_stop(Apriori().mine, COURSE)


def test_a_shops_first_page_is_not_all_about_its_best_seller():
    random = np.random.default_rng(0)
    bought = random.random((4000, 41)) < 0.06
    bought[:, 0] = random.random(4000) < np.where(bought[:, 1:].any(axis=1), 0.6, 0.1)
    # Each odd item brings the next one along a third of the time.
    bought[:, 2::2] |= bought[:, 1::2] & (random.random((4000, 20)) < 0.3)
    data = table(target=None, **{f"i{item}": column.astype(float) for item, column in enumerate(bought.T)})

    def first_page(spec):
        return [(rule["if"], rule["then"]) for rule in gx.associate(data, spec).to_dict()["rules"][:25]]

    assert sum("i0" in then for _, then in first_page("apriori min_confidence=0.5")) > 20
    assert sum(([f"i{odd}"], [f"i{odd + 1}"]) in first_page("apriori") for odd in range(1, 41, 2)) > 10
    assert first_page("apriori min_support=0.02") == first_page("apriori min_support=0.02 min_confidence=0.5")
