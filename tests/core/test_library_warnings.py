"""Libraries' warnings stay off the terminal, and a script's own warnings and filters are left alone."""

import os
import subprocess
import sys

import numpy as np
import pytest

import galaxy_gui as gx
from tests.helpers import table

NOISY = """
import warnings
import numpy as np

def noisy(*_):
    warnings.warn("from a library", FutureWarning)
    return np.float64(1e300) * 1e300
"""
SCRIPT = """
import warnings
from noisy import noisy
import galaxy_gui as gx
from galaxy_gui.core.runtime import parallel
from galaxy_gui.core.runtime import stoppable

filters = list(warnings.filters)
gx.set_language("en")
print(parallel.parallel_map(noisy, range(8))[0], stoppable.in_thread(noisy), stoppable.in_process(noisy))
warnings.warn("the script's own")
print(warnings.filters == filters)
"""
COMMAND = """
import sys
from noisy import noisy
from galaxy_gui import __main__
from galaxy_gui.cli import info

info.run = lambda arguments: print(noisy())
sys.argv[1:] = ["info", "iris.csv"]
__main__.main()
"""


@pytest.fixture
def run(tmp_path):
    def run(script, *options):
        (tmp_path / "noisy.py").write_text(NOISY)
        (tmp_path / "script.py").write_text(script)
        command, environment = [sys.executable, *options, "script.py"], os.environ | {"PYTHONWARNINGS": ""}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)

    return run


def test_a_script_sees_only_its_own_warning_from_threads_and_workers(run):
    done = run(SCRIPT)
    assert done.stdout.split() == ["inf", "inf", "inf", "True"]
    assert done.stderr.count("Warning:") == 1
    assert "the script's own" in done.stderr


def test_a_command_is_silent_unless_warnings_are_asked_for(run):
    done = run(COMMAND)
    assert (done.stdout, done.stderr) == ("inf\n", "")
    assert "overflow" in run(COMMAND, "-W", "default").stderr


def test_the_window_writes_them_to_its_log(run, tmp_path):
    logging = "from pathlib import Path\nfrom galaxy_gui.gui.error_log import log_to\nlog_to(Path())\n"
    assert "library" not in run(logging + SCRIPT).stderr
    assert "FutureWarning: from a library" in (tmp_path / "galaxy.log").read_text()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_select_ranks_numbers_whose_squares_overflow(scale):
    noise, signal = np.random.default_rng(0).normal(size=(2, 50))
    data = table(noise=noise, signal=signal * scale, y=(signal + noise / 10) * scale)
    assert gx.apply_filters(data, "select top=1").schema.names == ("signal", "y")
