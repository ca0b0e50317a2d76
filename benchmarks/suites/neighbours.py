"""k-NN."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer
from galaxy_gui.core.dataset import Dataset
from galaxy_gui.core.runtime.parallel import WORKERS

_GRID_SIDE = 200


def cases() -> Iterator[Case]:
    yield Case("1-NN, 10-fold, letter", _letter)
    yield Case("5-NN, 10-fold, synth 30,000", partial(_numbers, lambda: inputs.synth(30_000)))
    yield Case("5-NN, 10-fold, 300,000 by 3", partial(_numbers, lambda: inputs.cloud(300_000, 3)))
    yield Case("5-NN, 10-fold, 200 by 5,000", partial(_numbers, lambda: inputs.cloud(200, 5000)))
    yield Case("5-NN, 10-fold, flights", lambda: (partial(gx.evaluate, inputs.flights(), "knn k=5"), ()))
    yield Case("5-NN, 10-fold, hypothyroid", _hypothyroid)
    yield Case("15-NN, a 200 by 200 grid against 1,000 rows", _grid, limit=0.2)


def _scikit_learn(data: Dataset, k: int) -> Job:
    """The rows are scaled beforehand, off the clock."""
    from sklearn.model_selection import cross_val_predict
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.preprocessing import minmax_scale

    x, y = inputs.as_arrays(data)
    return partial(cross_val_predict, KNeighborsClassifier(k, n_jobs=WORKERS), minmax_scale(x), y, cv=10)


def _letter() -> tuple[Job, Sequence[Peer]]:
    data = inputs.classic("letter")
    weka = weka_peer.cross_validate("weka.classifiers.lazy.IBk", inputs.classic_file("letter"))
    return partial(gx.evaluate, data, "knn"), (Peer("scikit-learn", _scikit_learn(data, 1), 2), Peer("WEKA", weka))


def _numbers(make: Callable[[], Dataset]) -> tuple[Job, Sequence[Peer]]:
    data = make()
    return partial(gx.evaluate, data, "knn k=5"), (Peer("scikit-learn", _scikit_learn(data, 5)),)


def _hypothyroid() -> tuple[Job, Sequence[Peer]]:
    weka = weka_peer.cross_validate("weka.classifiers.lazy.IBk -K 5", inputs.classic_file("hypothyroid"))
    return partial(gx.evaluate, inputs.classic("hypothyroid"), "knn k=5"), (Peer("WEKA", weka),)


def _grid() -> tuple[Job, Sequence[Peer]]:
    data, side = inputs.cloud(1000, 2), np.linspace(-4, 4, _GRID_SIDE)
    x, y = (axis.ravel() for axis in np.meshgrid(side, side))
    grid = Dataset(data.schema, [x, y, np.full(len(x), -1)])
    return lambda: gx.train(data, "knn k=15").model.scores(grid), ()
