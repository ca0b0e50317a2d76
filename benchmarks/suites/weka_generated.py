"""WEKA's schemes on generated tables that no code was tuned to, each small enough for a few seconds of WEKA."""

from collections.abc import Iterator
from functools import partial

from benchmarks import shaped
from benchmarks.harness import Case
from benchmarks.suites.forests import beside_weka
from benchmarks.suites.selection import selecting_beside_weka

_SEED = 7
_KERNEL = "-K weka.classifiers.functions.supportVector."
# A scheme, and its table's rows, numbers, labels, classes (0 for a numeric class) and share of gaps.
_RUNS = (
    ("trees.RandomForest", 2000, 20, 0, 3, 0),
    ("trees.RandomForest", 1500, 8, 6, 3, 0.05),
    ("trees.RandomForest", 1500, 8, 4, 0, 0),
    ("trees.REPTree", 20_000, 12, 6, 0, 0.05),
    ("meta.Bagging", 3000, 12, 6, 3, 0.05),
    ("rules.JRip", 2000, 12, 6, 4, 0.05),
    ("rules.PART", 2500, 10, 8, 3, 0.05),
    ("rules.DecisionTable", 3000, 6, 10, 3, 0.05),
    ("rules.M5Rules", 2500, 12, 4, 0, 0),
    ("trees.M5P", 3000, 12, 6, 0, 0.05),
    ("functions.SMO", 1500, 10, 8, 2, 0.05),
    ("functions.SMO", 4000, 25, 0, 5, 0),
    (f"functions.SMO {_KERNEL}RBFKernel", 1000, 12, 4, 3, 0),
    ("functions.SMOreg", 800, 12, 4, 0, 0.05),
    (f"functions.SMOreg {_KERNEL}RBFKernel", 1200, 12, 4, 0, 0),
    ("functions.GaussianProcesses", 600, 12, 4, 0, 0),
    ("functions.VotedPerceptron", 3000, 12, 4, 2, 0),
    ("functions.Logistic", 4000, 12, 6, 4, 0.05),
    ("functions.Logistic", 15_000, 25, 0, 2, 0),
    ("functions.SimpleLogistic", 1500, 12, 6, 4, 0.05),
    ("functions.MultilayerPerceptron", 300, 8, 2, 3, 0),
    ("lazy.IBk -K 5", 5000, 12, 6, 4, 0.05),
    ("lazy.KStar", 500, 8, 6, 3, 0.05),
    ("meta.LogitBoost", 2500, 12, 6, 4, 0.05),
    ("meta.LogitBoost -I 100", 500, 8, 4, 3, 0),
    ("meta.AdaBoostM1 -I 100", 1500, 12, 6, 2, 0.05),
    ("meta.AdditiveRegression -I 200 -S 0.1", 1000, 12, 4, 0, 0.05),
    ("wrapper lazy.IBk", 450, 6, 4, 2, 0.05),
    ("wrapper functions.Logistic", 600, 6, 3, 2, 0.05),
)


def cases() -> Iterator[Case]:
    for scheme, *shape in _RUNS:
        rows, numbers, labels, classes, gaps = shape
        table = f"{rows:,} by {numbers} numbers and {labels} labels, {f'{classes} classes' if classes else 'numeric'}"
        name = scheme.partition(".")[2].replace(_KERNEL, "")
        title, load = f"{table}{', gaps' if gaps else ''}", partial(shaped.mixed, *shape, _SEED)
        if scheme.startswith("wrapper"):
            yield Case(f"Wrapper selection, {name}, {title}", partial(selecting_beside_weka, scheme.split()[1], load))
        else:
            yield Case(f"{name}, 10-fold, {title}", partial(beside_weka, scheme, load))
