import threading
import weakref

import numpy as np
import pytest

from galaxy_gui.core import jobs
from galaxy_gui.core.errors import DataError, Stopped
from galaxy_gui.core.runtime.parallel import WORKERS, parallel_map


def test_stages_nest():
    with jobs.Job().running() as job, jobs.stage(0.5, 1, "Fitting"), jobs.stage(0, 0.5):
        jobs.checkpoint(0.5)
        assert (job.fraction, job.activity) == (0.625, "Fitting")


def test_nested_maps_keep_their_order_and_finish_their_progress():
    with jobs.Job().running() as job:
        answers = parallel_map(lambda outer: parallel_map(lambda inner: outer * inner, range(5)), range(7))
    assert answers == [[outer * inner for inner in range(5)] for outer in range(7)]
    assert job.fraction == pytest.approx(1)


def test_stop_reaches_every_thread_and_the_rest_never_starts():
    started = []

    def work(item):
        started.append(item)
        job.stop()

    with jobs.Job().running() as job, pytest.raises(Stopped):
        parallel_map(work, range(10_000))
    assert len(started) < 1000


def test_a_failure_comes_back_to_the_caller():
    def work(item):
        if item == 3:
            raise DataError("three")

    with pytest.raises(DataError, match="three"):
        parallel_map(work, range(6))


def test_previews_are_built_only_when_someone_will_look():
    built = []
    jobs.preview(lambda: built.append("unwatched"))
    with jobs.Job().running() as job:
        with jobs.without_previews():
            jobs.preview(lambda: built.append("fold"))
        jobs.preview(lambda: "first")
        jobs.preview(lambda: built.append("second"))
    assert (built, job.preview) == ([], "first")


def test_an_inner_map_lets_go_of_its_work_while_the_pool_is_busy():
    all_busy = threading.Barrier(WORKERS)

    def fold(_):
        all_busy.wait(10)
        rows = np.zeros(3)
        watched = [weakref.ref(each) for each in (rows, *parallel_map(rows.__add__, [1, 2]))]
        del rows
        kept = [each() for each in watched if each() is not None]
        all_busy.wait(10)
        return kept

    assert parallel_map(fold, range(WORKERS)) == [[]] * WORKERS
