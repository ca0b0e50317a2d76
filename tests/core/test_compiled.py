"""Kernels and their cache. Each run is a fresh process, on a copy of Galaxy's `core` that can be edited."""

import ast
import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from galaxy_gui import registry
from galaxy_gui.algorithms.distances.kernels import bit_count
from galaxy_gui.core.runtime.kernel_cache import kernel_sources
from galaxy_gui.core.runtime.locations import PACKAGE

KERNEL = "from galaxy_gui.core.compiled import kernel\n{imports}\n@kernel\ndef {name}():\n    return {value}\n"
RUN = "from plugin import outer; print(outer())"


class Installation:
    def __init__(self, folder):
        self.folder, self.package = folder, folder / "galaxy_gui"
        shutil.copytree(PACKAGE / "core", self.package / "core", ignore=shutil.ignore_patterns("__pycache__"))
        self.write("galaxy_gui/__init__.py", "")
        self.write_inner(1)
        self.write_outer("inner()")

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def write_inner(self, value):
        self.write("galaxy_gui/core/inner.py", KERNEL.format(imports="", name="inner", value=value))

    def write_outer(self, value):
        imports = "from galaxy_gui.core.inner import inner"
        self.write("plugin.py", KERNEL.format(imports=imports, name="outer", value=value))

    def run(self, script=RUN):
        """The last line printed, and whether compiled code was read from disk."""
        settings = {"NUMBA_CACHE_DIR": "", "NUMBA_DEBUG_CACHE": "1", "XDG_CACHE_HOME": str(self.folder / "user")}
        command = [sys.executable, "-B", "-c", script]
        printed = subprocess.check_output(command, cwd=self.folder, env=os.environ | settings, text=True, timeout=120)
        return printed.splitlines()[-1], "data loaded" in printed


@pytest.fixture
def installed(tmp_path):
    return Installation(tmp_path)


def test_only_edits_to_files_with_kernels_compile_again_and_old_folders_go(installed):
    assert installed.run() == ("1", False)
    installed.write("galaxy_gui/core/words.py", "TITLE = 'b'")
    assert installed.run() == ("1", True)
    installed.write_inner(2)
    assert installed.run() == ("2", False)
    assert len(list(installed.package.glob("__pycache__/kernels-*/*"))) == 1
    installed.write_outer("inner() + 10")
    assert installed.run() == ("12", False)


@pytest.mark.thorough
def test_a_damaged_file_heals(installed):
    def zeroed_inside(content):
        return content[:300] + bytes(500) + content[800:]

    installed.run()
    for pattern, damage in [("*.nbi", lambda _: b""), ("*.nbc", lambda _: b""), ("*.nbc", zeroed_inside)]:
        (path,) = installed.package.rglob(pattern)
        path.write_bytes(damage(path.read_bytes()))
        assert installed.run() == ("1", False)
    assert installed.run() == ("1", True)


@pytest.mark.thorough
def test_a_kernel_falls_back_on_the_users_folder_and_then_on_none(installed):
    # A file in a folder's place stops even an administrator.
    installed.write("galaxy_gui/__pycache__", "")
    assert installed.run() == ("1", False)
    assert list((installed.folder / "user").rglob("*.nbc"))
    shutil.rmtree(installed.folder / "user")
    installed.write("user", "")
    assert installed.run() == ("1", False)
    assert not list(installed.folder.rglob("*.nbc"))


def test_other_codes_kernels_keep_their_own_cache_and_a_kernel_may_call_itself(installed):
    installed.write(
        "theirs.py",
        "import numba\nfrom galaxy_gui.core.compiled import kernel\nfrom plugin import outer\nouter()\n"
        "@kernel\ndef factorial(n):\n    return 1 if n < 2 else n * factorial(n - 1)\n"
        "@numba.njit(cache=True)\ndef theirs():\n    return 7\n",
    )
    assert installed.run("from theirs import *; print(theirs(), factorial(5))")[0] == "7 120"
    assert len(list(installed.folder.glob("__pycache__/theirs.theirs*.nbc"))) == 1


def test_every_name_that_a_kernel_takes_from_another_file_is_watched():
    registry.algorithms()
    watched, borrowed = set(kernel_sources()), set()
    for module in [module for name, module in sys.modules.items() if name.startswith("galaxy_gui.")]:
        kernels = [each for each in vars(module).values() if type(each) is type(bit_count)]
        own = [each.__wrapped__ for each in kernels if each.__module__ == module.__name__]
        used = {word for each in own for word in each.__code__.co_names}
        assert not own or Path(module.__file__) in watched
        for node in ast.parse(inspect.getsource(module)).body if own else ():
            if isinstance(node, ast.ImportFrom) and node.module.startswith("galaxy_gui"):
                borrowed |= {(node.module, alias.name) for alias in node.names if alias.name in used}
    assert borrowed
    for source, word in borrowed:
        home = sys.modules.get(f"{source}.{word}", sys.modules[source])
        assert Path(home.__file__) in watched, f"a kernel reads {word} from {source}"


def test_python_can_call_what_kernels_call():
    assert bit_count(np.int64(0b1011)) == 3


ANSWERS = """
import galaxy_gui as gx

def answers():
    labor, weather = gx.sample("labor").take(range(30)), gx.sample("weather.nominal")
    for spec in ("c45", "part", "naive-bayes", "oner", "knn", "mlp epochs=2", "SMO", "SimpleLogistic -I 2", "REPTree"):
        yield gx.train(labor, spec).predict(labor).round(8).to_csv()
    yield str(gx.cluster(labor, "kmeans").labels)
    yield str(gx.associate(weather, "apriori").to_dict()["rules"])
"""


def test_without_the_compiler_plain_python_gives_the_same_answers():
    script = ANSWERS + "from galaxy_gui.algorithms.distances.kernels import bit_count\n"
    script += "print(type(bit_count).__name__, ascii(list(answers())))"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True, timeout=120)
    compiled = {}
    exec(ANSWERS, compiled)
    assert printed.strip() == f"function {list(compiled['answers']())!a}"
