"""t-SNE: a map on which rows that are near each other stay near."""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from galaxy_gui.core.data.arrays import Floats
from galaxy_gui.core.runtime.stoppable import in_process

# These take some seconds.
MOST_ROWS = 1500
_PERPLEXITY = 30.0
# scikit-learn's own spread for a start from principal components.
_START_SPREAD = 1e-4


def tsne(distances: Floats, start: Floats) -> Floats:
    """Two coordinates for each row, from the distances between all pairs and a first layout, such as PCA's."""
    if len(distances) < 4 or not distances.any():
        return start
    # Rows that start on one line or one spot would stay there.
    start = start / (start.std() or 1) + np.random.default_rng(0).normal(0, 0.01, start.shape)
    return in_process(partial(_embedded, (distances / distances.max()).astype(np.float32), start * _START_SPREAD))


def _embedded(distances: Floats, start: Floats) -> Floats:
    from sklearn.manifold import TSNE

    perplexity = min(_PERPLEXITY, (len(distances) - 1) / 3)
    estimator = TSNE(perplexity=perplexity, metric="precomputed", init=start, random_state=0)
    # Its threads wait for each other at every step, which on a busy computer takes many times as long as one would.
    with threadpool_limits(1, "openmp"):
        return np.asarray(estimator.fit_transform(distances), np.float64)
