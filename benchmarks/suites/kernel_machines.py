"""SMO, SMOreg, Gaussian processes and the voted perceptron, against WEKA's."""

from collections.abc import Iterator, Sequence
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, weka_scheme

_KERNEL = '-K "weka.classifiers.functions.supportVector.{}"'
_RUNS = (
    ("SMO", "", "credit-g"),
    ("SMO", "", "hypothyroid"),
    ("SMO", "PolyKernel -E 2", "credit-g"),
    ("SMOreg", "", "housing"),
    ("GaussianProcesses", "", "housing"),
    ("VotedPerceptron", "", "supermarket"),
)


def cases() -> Iterator[Case]:
    for name, kernel, file in _RUNS:
        scheme = f"weka.classifiers.functions.{name} {_KERNEL.format(kernel) if kernel else ''}"
        yield Case(f"{name} {kernel}".strip() + f", 10-fold, {file}", partial(_folds, scheme, file))


def _folds(scheme: str, file: str) -> tuple[Job, Sequence[Peer]]:
    weka = weka_peer.cross_validate(scheme, inputs.classic_file(file))
    return partial(gx.evaluate, inputs.classic(file), scheme), (weka_scheme(weka),)
