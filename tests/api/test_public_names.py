"""Editors see every name of `gx`, and each has a docstring whose example runs."""

import doctest
import inspect
import os
import pickle
import runpy
import subprocess
import sys
from dataclasses import is_dataclass

import pytest

import galaxy_gui as gx
from galaxy_gui.core.runtime.locations import DOCS

reference = runpy.run_path(str(DOCS.parent / "packaging" / "make_reference.py"))


@pytest.mark.parametrize("name", gx.__all__)
def test_the_docstring_gives_parameters_result_and_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    thing = getattr(gx, name)
    parts = reference["docstring_parts"](thing)
    assert parts[""].endswith(".")
    if inspect.isfunction(thing):
        signature = inspect.signature(thing)
        assert list(reference["entries"](parts["Args"])) == list(signature.parameters)
        assert ("Returns" in parts) == (signature.return_annotation is not None)
    elif is_dataclass(thing) and thing.__dataclass_fields__:
        assert reference["entries"](parts["Attributes"])
    example = doctest.DocTestParser().get_doctest(parts["Example"], {"gx": gx, "__name__": __name__}, name, None, 0)
    said = []
    outcome = doctest.DocTestRunner().run(example, out=said.append)
    assert outcome.attempted and not outcome.failed, "".join(said)


@pytest.mark.parametrize("page", ["api", "weka"])
def test_the_reference_is_current(page):
    written = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    assert written == reference[f"{page}_markdown"](), "run packaging/make_reference.py"


def test_a_public_name_survives_pickle():
    for name in set(gx.__all__) - {"views"}:
        assert pickle.loads(pickle.dumps(getattr(gx, name))) is getattr(gx, name)


def test_mypy_knows_every_name_and_rejects_a_typo(tmp_path):
    pytest.importorskip("mypy")
    lines = ["import galaxy_gui as gx", "gx.evalute", *(f"gx.{name}" for name in dir(gx))]
    (tmp_path / "script.py").write_text("\n".join(lines))
    # The modules behind the stub are the lint's to check, and following them would take half a minute.
    stub = tmp_path / "galaxy_gui" / "__init__.pyi"
    stub.parent.mkdir()
    stub.write_bytes((DOCS.parent / "galaxy_gui" / stub.name).read_bytes())
    command = [sys.executable, "-m", "mypy", "--ignore-missing-imports", "--no-site-packages", "script.py"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if line.startswith("script.py")]
    assert len(errors) == 1 and 'no attribute "evalute"' in errors[0], done.stdout
