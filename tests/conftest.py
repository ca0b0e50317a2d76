import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from galaxy_gui.charts.application import point_to_fonts

point_to_fonts()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["GALAXY_LANGUAGE"] = "en"
# Tests run side by side, so a library's idle threads must not spin on the other cores. This must precede numpy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the slow sweeps")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no reference data beside the checkout")
    return folder


@pytest.fixture(scope="session", autouse=True)
def empty_the_clipboard():
    """The offscreen clipboard outlives Python, and crashes the exit if it still holds an object of Python's."""
    yield
    qt = sys.modules.get("PySide6.QtGui")
    if qt is not None and qt.QGuiApplication.instance() is not None:
        qt.QGuiApplication.clipboard().clear()


@pytest.fixture(scope="module", autouse=True)
def collect_garbage_on_the_main_thread():
    """A collection in a worker thread could destroy a Qt object there, which crashes."""
    gc.disable()
    gc.collect()
    # What is left is libraries, tests and compiled kernels. Searching them again in every collection takes minutes.
    gc.freeze()
