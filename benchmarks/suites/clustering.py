"""Clusterers. Galaxy's times include scaling the rows and scoring the clusters; the Python peers' do not."""

from collections.abc import Iterator, Sequence
from functools import partial

import galaxy_gui as gx
from benchmarks import inputs, weka_peer
from benchmarks.harness import Case, Job, Peer, weka_scheme
from galaxy_gui.core.data.arrays import Array
from galaxy_gui.core.dataset import Dataset

_SIMPLE = "SimpleKMeans -N 10"


def cases() -> Iterator[Case]:
    yield Case("k-means, k=10, synth 100,000, from WEKA's start", _same_start)
    yield Case("k-means, k=10, synth 100,000, 10 starts", _restarts)
    yield Case("k-means, k=10, synth 1,000,000, 10 starts", lambda: (_job(inputs.synth(1_000_000), "kmeans k=10"), ()))
    yield Case("k-means, k=10, flights", lambda: (_job(inputs.flights(), "kmeans k=10"), ()))
    yield Case("k-medoids, k=10, synth 50,000", lambda: (_job(inputs.synth(50_000), "kmedoids k=10"), ()))
    yield Case("EM, k=3, synth 100,000", _mixture)
    yield Case("WEKA's EM, cross-validated, synth 2,000", partial(_as_in_weka, 2000, "EM -max 6"))
    yield Case("WEKA's EM, k=5, synth 20,000", partial(_as_in_weka, 20_000, "EM -N 5"))
    yield Case("Ward's linkage, synth 10,000", partial(_linkage, "ward"))
    yield Case("Single linkage, synth 10,000", partial(_linkage, "single"))
    yield Case("DBSCAN, 200,000 by 2", lambda: _dbscan(inputs.cloud(200_000, 2), 0.003))
    yield Case("DBSCAN, synth 20,000", lambda: _dbscan(inputs.synth(20_000), 0.45))


def _job(data: Dataset, spec: str) -> Job:
    return partial(gx.cluster, data, spec)


def _scaled(data: Dataset) -> Array:
    from sklearn.preprocessing import minmax_scale

    return minmax_scale(inputs.as_arrays(data)[0])


def _same_start() -> tuple[Job, Sequence[Peer]]:
    from sklearn.cluster import KMeans

    data = inputs.synth(100_000)
    x, start = _scaled(data), gx.cluster(data, _SIMPLE).partition.model.start
    peers = [
        Peer(
            f"scikit-learn ({method})", partial(KMeans(10, init=start, tol=0, max_iter=500, algorithm=method).fit, x), 1
        )
        for method in ("lloyd", "elkan")
    ]
    return _job(data, _SIMPLE), (*peers, Peer("WEKA", _weka(data, _SIMPLE), 40))


def _weka(data: Dataset, scheme: str) -> Job:
    without_class = Dataset.of(data.items()[:-1], name=f"{data.name}-inputs")
    return weka_peer.on_data(
        inputs.as_file(without_class),
        lambda rows: weka_peer.scheme(f"weka.clusterers.{scheme}").buildClusterer(rows),
        with_class=False,
    )


def _as_in_weka(rows: int, scheme: str) -> tuple[Job, Sequence[Peer]]:
    data = inputs.synth(rows)
    return _job(data, scheme), (weka_scheme(_weka(data, scheme)),)


def _restarts() -> tuple[Job, Sequence[Peer]]:
    from sklearn.cluster import KMeans

    data = inputs.synth(100_000)
    peer = partial(KMeans(10, n_init=10, random_state=0).fit, _scaled(data))
    return _job(data, "kmeans k=10"), (Peer("scikit-learn", peer),)


def _mixture() -> tuple[Job, Sequence[Peer]]:
    from sklearn.mixture import GaussianMixture

    from galaxy_gui.algorithms.cluster.mixture import TOLERANCE

    data = inputs.synth(100_000)
    peer = partial(GaussianMixture(3, tol=TOLERANCE, random_state=0).fit, _scaled(data))
    return _job(data, "em"), (Peer("scikit-learn", peer),)


def _linkage(method: str) -> tuple[Job, Sequence[Peer]]:
    from scipy.cluster.hierarchy import linkage

    data = inputs.synth(10_000)
    return _job(data, f"hierarchical linkage={method}"), (Peer("scipy", partial(linkage, _scaled(data), method)),)


def _dbscan(data: Dataset, eps: float) -> tuple[Job, Sequence[Peer]]:
    from sklearn.cluster import DBSCAN

    return _job(data, f"dbscan eps={eps}"), (Peer("scikit-learn", partial(DBSCAN(eps, n_jobs=-1).fit, _scaled(data))),)
