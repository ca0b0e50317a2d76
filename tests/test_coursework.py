"""WEKA's results for the schemes of public lab sheets, as typed and as WEKA prints them."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import galaxy_gui as gx
from galaxy_gui import registry

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference" / "coursework.jsonl"
# Each line has a data file and a scheme, for a case whose cause docs/weka.md gives.
_LINES = Path(__file__).with_name("weka_misses.txt").read_text(encoding="utf-8").splitlines()
MISSES = {tuple(line.split(" ", 1)) for line in _LINES}
# Rounding settles where this search ends, so one row's answer goes by the width of the processor's vectors.
UNSTEADY = ("glass.arff", "weka.classifiers.functions.Logistic")
CASES = defaultdict(list)
for each in map(json.loads, REFERENCE.read_text(encoding="utf-8").splitlines() if REFERENCE.exists() else ()):
    CASES[" + ".join(filter(None, [*each["filters"], each["scheme"]]))].append(each)


@cache
def opened(name):
    return gx.load(REFERENCE.parents[1] / "data" / "arff" / name)


def outcome(case):
    """What Galaxy gives, and what WEKA gave, in a form that can be compared."""
    data, want, (test, *details) = opened(case["file"]), case["want"], case["test"].split(":")
    if test == "filter":
        made = gx.apply_filters(data, case["filters"])
        total = sum(np.nansum(abs(made.column(each.name))) for each in made.schema if not each.is_coded)
        names = list(made.schema.names) if "names" in want else None
        size = pytest.approx(want["sum_of_magnitudes"], rel=1e-6)
        return (len(made), len(made.schema), total, names), (want["rows"], want["columns"], size, want.get("names"))
    if test == "cluster":
        result = gx.cluster(gx.load(data, ignore=data.schema.target.name), case["scheme"]).to_dict()
        return sorted(size for size in result["sizes"] if size), [size for size in want["sizes"] if size]
    if test == "rules":
        rules = gx.associate(data, case["scheme"]).to_dict()["rules"]
        counts = [[round(len(data) * r["support"] / share) for share in (1, r["confidence"])] for r in rules[:10]]
        return (len(rules), sorted(counts)), (want["rules"], sorted(want["first_counts"]))
    plan = {"test": opened(details[0])} if test == "file" else {"test": f"cv:{details[0]}", "seed": int(details[1])}
    result = gx.evaluate(data, case["scheme"], filters=case["filters"], fit_once=True, **plan).to_dict()
    error = pytest.approx(want["rmse"], abs=0.001 * max(want["rmse"], 1))
    return (result.get("confusion"), result["rmse"]), (want.get("confusion"), error)


@pytest.mark.parametrize("scheme", CASES or [""], ids=lambda scheme: scheme.replace("weka.", "").replace(" ", "_"))
def test_a_scheme_gives_wekas_results(shared, scheme):
    first = CASES[scheme][0]
    typed = [registry.parse(line) for line in filter(None, [*first["filters"], first["scheme"]])]
    assert registry.parse(first["as_weka_prints_it"]) == typed[-1]
    outcomes = {case["file"]: outcome(case) for case in CASES[scheme]}
    if scheme == UNSTEADY[1]:
        (confusion, error), (wanted, wanted_error) = outcomes.pop(UNSTEADY[0])
        assert np.abs(np.subtract(confusion, wanted)).sum() <= 2 and error == wanted_error
    missed = {file: pair for file, pair in outcomes.items() if pair[0] != pair[1]}
    assert set(missed) == {file for file, known in MISSES if known == scheme}, missed
