"""A kernel's cache goes stale whenever something that was compiled into it changes."""

import ast
import inspect
import os
import subprocess
import sys

import numba

from galaxy_gui import registry
from galaxy_gui.core.kernel_sources import watched_modules

KERNEL = "from galaxy_gui.core.compiled import kernel\n{imports}\n@kernel\ndef {name}():\n    return {value}\n"
RUN = "from toy.outer import outer; print(outer(), len(outer.stats.cache_hits))"


def test_an_edit_two_files_away_renews_the_cache_and_an_unrelated_one_does_not(tmp_path):
    def write(name, text):
        (tmp_path / "toy" / f"{name}.py").write_text(text)

    def answer_and_hits():
        environment = os.environ | {"NUMBA_CACHE_DIR": ""}
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True, timeout=120).split()

    (tmp_path / "toy").mkdir()
    write("__init__", "")
    write("words", "TITLE = 'a'")
    write("inner", KERNEL.format(imports="", name="inner", value=1))
    write("middle", KERNEL.format(imports="from toy import (\n    inner,\n)", name="middle", value="inner.inner()"))
    write(
        "outer",
        KERNEL.format(imports="import toy.words\nfrom toy.middle import middle", name="outer", value="middle()"),
    )
    assert answer_and_hits() == ["1", "0"]
    write("words", "TITLE = 'b'")
    assert answer_and_hits() == ["1", "1"]
    write("inner", KERNEL.format(imports="", name="inner", value=2))
    assert answer_and_hits() == ["2", "0"]


def test_every_name_that_a_kernel_takes_from_another_file_is_watched():
    registry.algorithms()
    borrowed = set()
    for name, module in list(sys.modules.items()):
        if not name.startswith("galaxy_gui."):
            continue
        kernels = [
            each for each in vars(module).values() if numba.extending.is_jitted(each) and each.__module__ == name
        ]
        used = {word for each in kernels for word in each.py_func.__code__.co_names}
        for node in ast.parse(inspect.getsource(module)).body if kernels else ():
            if isinstance(node, ast.ImportFrom) and node.module.startswith("galaxy_gui"):
                borrowed |= {(name, node.module, alias.name) for alias in node.names if alias.name in used}
    assert borrowed
    for name, source, word in borrowed:
        assert {source, f"{source}.{word}"} & watched_modules(name), f"{name} reads {word} from {source}"


def test_other_codes_kernels_keep_numbas_own_locators():
    registry.algorithms()
    assert os.environ.get("NUMBA_CACHE_LOCATOR_CLASSES", "") == numba.config.CACHE_LOCATOR_CLASSES
