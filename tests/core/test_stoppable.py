import os
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from galaxy_gui.core.errors import LimitError, Stopped
from galaxy_gui.core.jobs import Job
from galaxy_gui.core.runtime import stoppable


def test_a_worker_is_another_process_and_is_used_again():
    first = stoppable.in_process(os.getpid)
    assert first != os.getpid()
    assert first in {stoppable.in_process(os.getpid) for _ in range(stoppable._idle.qsize())}


def test_printing_and_errors_do_not_upset_a_worker():
    assert stoppable.in_process(partial(os.write, 1, b"noise")) == 5
    with pytest.raises(ValueError, match="seven"):
        stoppable.in_process(partial(int, "seven"))


def test_a_worker_that_dies_is_reported_and_replaced():
    with pytest.raises(LimitError, match="memory"):
        stoppable.in_process(partial(os._exit, 3))
    assert stoppable.in_process(partial(abs, -2)) == 2


def test_a_worker_that_runs_out_of_memory_fails_that_call_alone():
    with pytest.raises(LimitError, match="not enough memory"):
        stoppable.in_process(partial(bytearray, 2**60))
    assert stoppable.in_process(partial(abs, -2)) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux picks a process to end")
def test_a_worker_is_the_first_to_go_when_memory_runs_out():
    assert stoppable.in_process(Path("/proc/self/oom_score_adj").read_text).strip() == "1000"


def test_the_library_is_imported_here_too(monkeypatch):
    monkeypatch.delitem(sys.modules, "sched", raising=False)
    stoppable.in_process(os.getpid, "sched")
    assert "sched" in sys.modules


def test_stop_kills_the_worker(monkeypatch):
    worker, job = stoppable._free_worker(), Job()
    monkeypatch.setattr(stoppable, "_free_worker", lambda: worker)
    threading.Timer(0.1, job.stop).start()
    with job.running(), pytest.raises(Stopped):
        stoppable.in_process(partial(time.sleep, 600))
    assert worker.wait(60) != 0


def test_stop_leaves_a_thread_behind():
    job, release = Job(), threading.Event()
    with job.running(), pytest.raises(Stopped):
        stoppable.in_thread(lambda: (job.stop(), release.wait()))
    release.set()


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\nfrom galaxy_gui.core.runtime import stoppable\nprint('top')\nstoppable.in_process(os.getpid)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60, check=True)
    assert (done.stdout, done.stderr) == ("top\n", "")


def test_a_busy_worker_dies_with_its_parent():
    script = (
        "import functools, os, threading, time\nfrom galaxy_gui.core.runtime import stoppable\n"
        "print(stoppable.in_process(os.getpid), flush=True)\nthreading.Timer(0.2, os._exit, [0]).start()\n"
        "stoppable.in_process(functools.partial(time.sleep, 600))"
    )
    # The worker shares the standard error, so the call returns only once it has gone.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout.strip().isdigit()) == (0, True)


def test_a_call_that_stop_left_behind_does_not_upset_the_exit():
    script = (
        "import threading, time\nfrom galaxy_gui.core.runtime import blas\nentered = threading.Event()\n"
        "threading.Thread(target=blas.one_thread()(lambda: (entered.set(), time.sleep(600))), daemon=True).start()\n"
        "entered.wait()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
