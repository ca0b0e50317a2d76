import os
import subprocess
import sys

import pytest

# The limit is the whole process's, so each script gets a new one.
_START = """
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
import scipy.linalg
from threadpoolctl import threadpool_info, threadpool_limits
import galaxy_gui as gx
from galaxy_gui.core.runtime import blas

def say():
    print(*{library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"})
"""

pytestmark = pytest.mark.skipif(sys.platform == "darwin" or os.cpu_count() < 2, reason="needs OpenBLAS on two cores")


def _said(script):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    return subprocess.check_output([sys.executable, "-c", _START + script], env=environment, text=True).splitlines()


def test_the_limit_lasts_until_the_last_of_overlapping_threads_leaves():
    script = """
first, second, other = ExitStack(), ExitStack(), ThreadPoolExecutor(1)
other.submit(first.enter_context, blas.one_thread()).result()
second.enter_context(blas.one_thread())
other.submit(first.close).result()
say()
second.close()
say()
"""
    assert _said(script) == ["1", "2"]


def test_a_script_keeps_its_threads_and_can_still_limit_them():
    script = """
for spec in ("svm", "logistic", "linear", "boosting", "random-forest trees=5"):
    gx.evaluate(gx.sample("iris"), spec)
    say()
with threadpool_limits(1):
    say()
"""
    assert _said(script) == [*"22222", "1"]


def test_work_side_by_side_has_one_thread_each_for_blas_and_openmp():
    script = """
import threading
from galaxy_gui.core.runtime.parallel import WORKERS, own_share, parallel_map
all_in = threading.Barrier(WORKERS)

def work(number):
    all_in.wait()
    if not number:
        say()
        print(own_share())
    all_in.wait()

parallel_map(work, range(WORKERS))
say()
print(own_share() == WORKERS)
"""
    assert _said(script) == ["1", "1", "2", "True"]
