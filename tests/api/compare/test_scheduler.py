"""A real scheduler and two worker processes, on loopback only."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, Future, LocalCluster

import galaxy_gui as gx
from galaxy_gui.api.compare import scheduler as remote
from tests.api.compare.learners import Saboteur
from tests.helpers import mixed

DATA = [mixed(80, seed=seed, missing=0.1) for seed in range(3)]
SETTINGS = {"repeats": 3, "folds": 4, "filters": "discretize", "cache": False}
WORKER = "-m dask worker --no-nanny --nthreads 1 --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


@pytest.fixture
def scheduler():
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=options) as started:
        yield started.scheduler_address


@pytest.fixture
def workers(scheduler, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    command = [sys.executable, *WORKER.split(), "--local-directory", tmp_path, scheduler]
    started = [subprocess.Popen(command, env=environment) for _ in range(2)]
    try:
        with Client(scheduler, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield started
    finally:
        for worker in started:
            worker.kill()
            worker.wait()


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(scheduler, workers, tmp_path, monkeypatch):
    fuse, sent = tmp_path / "fuse", []
    learners = ["naive-bayes", Saboteur(fuse=str(fuse)), "c45", Saboteur(broken_at=1000)]
    local = gx.compare(DATA, learners, **SETTINGS).to_dict()
    state = gx.Dataset.__getstate__
    monkeypatch.setattr(gx.Dataset, "__getstate__", lambda data: sent.append(data) or state(data))
    assert gx.compare(DATA, learners, scheduler=scheduler, **SETTINGS).to_dict() == local
    assert [sum(each is data for each in sent) for data in DATA] == [1, 1, 1]
    assert [worker.poll() for worker in workers] == [None, None]
    modern = ["boosting rounds=3", "auto candidates=2 folds=2"]
    spread, here = (
        gx.compare(DATA[0], modern, repeats=1, folds=2, cache=False, scheduler=at) for at in (scheduler, None)
    )
    assert spread.to_dict() == here.to_dict()
    fuse.mkdir()
    assert gx.compare(DATA, learners, scheduler=scheduler, **SETTINGS).to_dict() == local
    assert sorted(worker.poll() is None for worker in workers) == [False, True]
    monkeypatch.setattr(remote, "code_version", lambda learner: "another")
    with pytest.raises(gx.GalaxyError, match="another version"):
        gx.compare(DATA[0], "zeror", scheduler=scheduler, **SETTINGS)


def test_workers_that_die_with_a_finished_cell_are_reported(scheduler, workers, monkeypatch):
    fetch = Future.result

    def fetch_too_late(future):
        for worker in workers:
            worker.kill()
            worker.wait()
        monkeypatch.setattr(remote, "_SECONDS_WITHOUT_WORKERS", 0)
        return fetch(future, timeout=20)

    monkeypatch.setattr(Future, "result", fetch_too_late)
    with pytest.raises(gx.GalaxyError, match="has no workers"):
        gx.compare(DATA[0], "zeror", repeats=1, cache=False, scheduler=scheduler)


def test_a_scheduler_without_workers_is_reported(scheduler, monkeypatch):
    monkeypatch.setattr(remote, "_SECONDS_WITHOUT_WORKERS", 0)
    with pytest.raises(gx.GalaxyError, match="has no workers"):
        gx.compare(DATA[0], "zeror", scheduler=scheduler, **SETTINGS)


def test_a_malformed_address_is_reported():
    with pytest.raises(gx.GalaxyError, match="unknown address scheme"):
        gx.compare(DATA[0], "zeror", scheduler="tpc://127.0.0.1", **SETTINGS)


def test_a_scheduler_that_does_not_answer_is_reported(monkeypatch):
    monkeypatch.setattr(remote, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(gx.GalaxyError, match="Cannot reach"):
        deaf.bind(("127.0.0.1", 0))
        gx.compare(DATA[0], "zeror", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}", **SETTINGS)
