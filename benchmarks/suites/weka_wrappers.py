"""WEKA's wrappers around its own learners, beside WEKA."""

from collections.abc import Iterator
from functools import partial

from benchmarks import inputs
from benchmarks.harness import Case
from benchmarks.suites.forests import beside_weka

_TREE, _BAYES = "weka.classifiers.trees.J48", "weka.classifiers.bayes.NaiveBayes"
_RUNS = (
    ("AdaBoostM1 -I 100", "hypothyroid"),
    ("AdaBoostM1 -I 100", "mushroom"),
    ("AdditiveRegression -I 300 -S 0.1", "housing"),
    (f"AdaBoostM1 -W {_TREE}", "segment-challenge"),
    (f"Stacking -M {_TREE} -B {_TREE} -B {_BAYES}", "segment-challenge"),
    (f'CVParameterSelection -P "M 1 10 4" -W {_TREE}', "segment-challenge"),
    ("FilteredClassifier", "letter"),
)


def cases() -> Iterator[Case]:
    for scheme, name in _RUNS:
        title = scheme.replace(_TREE, "J48").replace(_BAYES, "NaiveBayes")
        yield Case(f"{title}, 10-fold, {name}", partial(beside_weka, f"meta.{scheme}", partial(inputs.classic, name)))
