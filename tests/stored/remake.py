"""Remakes the samples of the stored formats' present version: python -m tests.stored.remake

Do so only before a format is released. After that, its samples stand for the files that users have.
"""

import json
import re
import sys
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.api import ENTRIES
from galaxy_gui.api.migrations import VERSION
from galaxy_gui.core.errors import Fix, Note
from galaxy_gui.core.stored import STORED_TYPES
from galaxy_gui.workspace.project import Project
from galaxy_gui.workspace.runs import Run
from galaxy_gui.workspace.state import DataState
from galaxy_gui.workspace.work import ComparedData, ComparisonRun
from tests.archives import rewrite

sample = cache(gx.sample)
FOLDER = Path(__file__).parent / f"version-{VERSION}"
# Each algorithm runs on the first of these that suits it.
SAMPLES = ("weather.numeric", "weather.nominal", "cpu")
# Options that keep a model small, or that an algorithm cannot do without.
OPTIONS = {
    "random-forest": "trees=2",
    "boosting": "rounds=2",
    "auto": "candidates=2 folds=2",
    "hand-tree": 'splits=outlook;sunny,"inside(temperature, humidity, 60, 60, 80, 60, 70, 90)";rainy,c45',
    "mlp": "epochs=20",
    "tune": 'search="min_leaf=1,2" folds=2',
    "apriori": "min_support=0.25",
    "fp-growth": "min_support=0.25",
    "dbscan": "min_points=2",
    "bagging": "bags=2",
    "adaboost": "rounds=2",
    "logit-boost": "rounds=2",
    "additive-regression": "rounds=2",
    "stacking": "folds=2",
}
STEPS = (
    ("edit-cell row=1 attribute=humidity value=80", "round", "rename attribute=windy to=wind", "set-missing", "impute"),
    (
        "order-labels attribute=outlook labels=rainy,overcast,sunny",
        "merge-labels attribute=outlook labels=rainy,overcast into=grey",
    ),
    (
        "set-role attributes=windy role=ignored",
        "set-type attributes=humidity type=numeric scale=ratio",
        "remove attributes=outlook",
    ),
    ("delete-rows rows=2", "binary", "one-hot", "normalize", "pca", "add-cluster", "select top=2", "balance"),
    ("set-type attributes=outlook type=text", "word-counts", "set-type attributes=humidity type=date", "date-parts"),
    ("formula name=muggy expression=temperature*humidity", "normalize each=row", "discretize binary=true", "one-hot"),
    (
        "add-attribute called=spare",
        "add-predictions learner=zeror",
        "outlier-score trees=2",
        "random-projection components=2",
    ),
    ("smote k=1", "add-noise", "PrincipalComponents"),
    ("set-type attributes=outlook type=text", "word-counts ngrams=2"),
)
# Settings whose models hold types of their own.
VARIANTS = ("naive-bayes numbers=kernels", "naive-bayes numbers=intervals", "SMO", "SMO -K RBFKernel", "Logistic")
# On a numeric class, this step brings a note.
CORRELATED = 'AttributeSelection -E CorrelationAttributeEval -S "Ranker -N 2"'
AS_WORDS = (
    "set-type attributes=temperature,humidity type=text",
    "word-counts min_rows=1",
    "remove attributes=outlook,windy",
)
# Types that live only while a learner is being tested.
NEVER_WRITTEN = {"added-rows", "noisy-labels", "pipeline", "pinned-class", "chosen-rows", "unchanged", "relabelling"}


def results():
    weather = gx.sample("weather.numeric")
    noted = weather.with_notes(Note("A note with a fix.", Fix("Fix it", step="impute")))
    yield "iris", gx.evaluate(gx.sample("iris"), "c45")
    yield "cuts", gx.evaluate(noted, "naive-bayes", filters="discretize", test="split:66")
    for number, steps in enumerate(STEPS):
        yield f"steps {number}", gx.evaluate(weather, "naive-bayes", filters=steps, test="train")
    yield "constant", gx.evaluate(weather.take([0, 1]).replace(), "svm", test="train")
    for spec in VARIANTS:
        yield spec, gx.evaluate(weather, spec, test="train")
    yield "sparse", gx.evaluate(weather, "SMO -K RBFKernel", filters=AS_WORDS, test="train")
    yield "EM", gx.cluster(weather, "EM -N 2", test="split:66", names=["wet", "dry"])
    samples = [gx.sample(name).take(range(14)).replace() for name in SAMPLES]
    samples.append(gx.sample("iris").take(range(0, 150, 10)).replace())
    # The second table is given in place of a file.
    climates = gx.load(pd.DataFrame({"outlook": ["sunny", "rainy"], "lux": [9.5, 2.5]}))
    joined = replace(registry.parse("join on=outlook"), table=climates)
    yield "joined", gx.evaluate(weather, "naive-bayes", filters=[joined], test="train")
    grouped = ["aggregate by=outlook,windy,play", "baskets receipt=outlook item=windy"]
    yield "baskets", gx.associate(weather, "apriori min_support=0.25", filters=grouped)
    yield "noted", gx.evaluate(samples[2], "zeror", filters=CORRELATED, test="train")
    for cls in registry.algorithms():
        if cls.family in ENTRIES:
            algorithm = registry.parse(f"{cls.name} {OPTIONS.get(cls.name, '')}")
            data = next(data for data in samples if algorithm.refusal(data) is None)
            yield cls.name, getattr(gx, ENTRIES[cls.family])(data, algorithm)


def outcome(result):
    """Numbers only, since wording may change."""
    found = {"headline": [figure.value for figure in result.headline()]}
    if result.predictor is not None:
        found["answers"] = answers(result.predictor, (result.preparation.reshaping or result.preparation).source)
    return json.loads(json.dumps(found, default=float))


def answers(predictor, schema):
    """For the first rows of the sample that the model was trained on."""
    rows = next(data for data in map(sample, ("iris", *SAMPLES)) if data.schema == schema).take(range(8))
    return [value for column in predictor.predict_rows(rows).columns[len(schema) :] for value in column.tolist()]


def types_in(path):
    with zipfile.ZipFile(path) as archive:
        return set(re.findall(r'"(?:type|enum)": "([^"]+)"', archive.read("content.json").decode()))


def main():
    FOLDER.mkdir(exist_ok=True)
    named = dict(results())
    iris = DataState(source=gx.sample("iris"), sample="iris")
    runs = [Run(number, result, 0.0, name) for number, (name, result) in enumerate(named.items(), 1)]
    runs[0] = replace(runs[0], state=iris)
    # Text that is read keeps how it wrote its numbers.
    prices = DataState(source=gx.load(pd.DataFrame({"price": ["1,5", "2,25", "10,75"], "sold": ["no", "yes", "no"]})))
    weather, specs = sample("weather.numeric"), ("zeror", "oner")
    words = DataState(source=gx.apply_filters(weather, AS_WORDS))
    compared = gx.compare(weather, specs, repeats=2, folds=2, cache=False)
    comparison = ComparisonRun(compared, (ComparedData(weather.name, weather),), specs)
    tree = named["iris"]
    report = gx.compose(
        [gx.Heading("Iris"), "A text.", tree, *map(tree.view, ("tree", "confusion", "model")), *tree.working()[:1]]
    )
    Project(iris.with_step("discretize"), tuple(runs), (prices, words), (comparison,), report).save(
        FOLDER / "everything.gxproject"
    )
    named["cuts"].predictor.save(FOLDER / "cuts.gxmodel")
    named["kmeans"].predictor.save(FOLDER / "kmeans.gxmodel")
    expected = {name: outcome(result) for name, result in named.items()}
    (FOLDER / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")
    archives = list(FOLDER.glob("*.gx*"))
    for path in archives:
        # Arrays this small are mostly header, and rewriting compresses them.
        rewrite(path, lambda members: {})
    if lacking := set(STORED_TYPES) - NEVER_WRITTEN - set().union(*map(types_in, archives)):
        sys.exit(f"No sample holds: {', '.join(sorted(lacking))}. Add a run that does to {Path(__file__).name}.")


if __name__ == "__main__":
    main()
