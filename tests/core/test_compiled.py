import os
import subprocess
import sys

SCRIPT = """
import sys
import numpy as np
from galaxy_gui.core.compiled import kernel

@kernel
def doubled(values):
    twice = np.empty(len(values))
    for row in range(len(values)):
        twice[row] = 2 * values[row]
    return twice

print(doubled(np.ones(2)).sum(), "numba.np.arraymath" in sys.modules)
"""


def test_a_cached_kernel_runs_without_the_compiler(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command, environment = [sys.executable, tmp_path / "script.py"], os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    outputs = [subprocess.check_output(command, env=environment, text=True).split() for _ in range(2)]
    assert outputs == [["4.0", "True"], ["4.0", "False"]]
