"""What the launcher decides before it installs anything. Here it runs no program."""

import importlib.util
import io
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def launch(tmp_path):
    spec = importlib.util.spec_from_file_location("launch", Path(__file__).parents[1] / "packaging" / "launch.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.commands, module.PYTHON = [], tmp_path / "absent"
    module.subprocess = SimpleNamespace(
        call=lambda command, **_: module.commands.append(command) or 0,
        run=lambda *_, **__: SimpleNamespace(returncode=0),
    )
    module.sys = SimpleNamespace(**vars(module.sys))
    return module


@pytest.mark.parametrize(
    ("system", "machine", "release", "python", "lack"),
    [
        ("win32", "win-amd64", "", 15, None),
        ("win32", "win-arm64", "", 12, "win-arm64"),
        ("win32", "win32", "", 12, r"\(win32\)"),
        ("darwin", "arm64", "15.1", 15, None),
        ("darwin", "arm64", "13.6", 14, None),
        ("darwin", "arm64", "13.6", 15, r"Python 3\.15"),
        ("darwin", "x86_64", "12.0", 13, None),
        ("darwin", "x86_64", "13.6", 14, r"Python 3\.14"),
        ("darwin", "x86_64", "10.15.7", 12, "this release"),
        ("linux", "x86_64", "2.36", 11, None),
        ("linux", "x86_64", "2.31", 14, r"Python 3\.14"),
        ("linux", "x86_64", "", 11, "this release"),
        ("linux", "aarch64", "2.36", 11, "this release"),
        ("freebsd14", "amd64", "", 11, "amd64"),
    ],
)
def test_a_system_without_wheels_is_told_so_before_anything_runs(launch, system, machine, release, python, lack):
    launch.sys.platform, launch.sys.version_info = system, (3, python, 0)
    launch.sysconfig = SimpleNamespace(get_platform=lambda: machine, get_config_var=lambda name: None)
    launch.platform = SimpleNamespace(
        machine=lambda: machine,
        system=lambda: system,
        mac_ver=lambda: (release,),
        libc_ver=lambda: ("glibc", release),
        python_version=lambda: f"3.{python}.0",
    )
    if lack is None:
        assert launch.unsupported() is None
    else:
        with pytest.raises(SystemExit, match=f"not made for .*{lack}.*\nGalaxy runs with"):
            launch.main([])
        assert launch.commands == []


@pytest.mark.parametrize(
    ("typed", "user", "start"),
    [("y\n", 1000, "sudo env"), ("n\n", 0, ""), ("\n", 0, ""), ("", 0, ""), (None, 0, "env"), (None, 1000, "sudo -n")],
)
def test_apt_get_needs_a_yes_where_there_is_a_terminal(launch, typed, user, start):
    launch.os, launch.shutil = SimpleNamespace(geteuid=lambda: user), SimpleNamespace(which=str)
    launch.sys.stdin = SimpleNamespace(isatty=lambda: typed is not None, readline=io.StringIO(typed).readline)
    launch.sys.stderr = said = io.StringIO()
    assert launch.provide_packages(["libegl1"]) == bool(start)
    assert [" ".join(command).startswith(start) for command in launch.commands] == [True, True] * bool(start)
    assert ("[y/N]" in said.getvalue(), "sudo apt-get install libegl1" in said.getvalue()) == (
        typed is not None,
        not start,
    )


@pytest.mark.parametrize(
    ("system", "lacking", "advice"),
    [("win32", "vcomp140.dll", "VCRedist"), ("linux", "libgomp.so.1", "libgomp1"), ("win32", None, "")],
)
def test_a_missing_runtime_is_named(launch, system, lacking, advice):
    launch.sys.platform, launch.sys.stderr = system, io.StringIO()
    launch.unsupported, launch.install, launch.shutil = lambda: None, id, SimpleNamespace(which=lambda name: None)
    launch.can_load = lambda library: library != lacking
    assert launch.main(["--version"]) == 0
    said = launch.sys.stderr.getvalue()
    assert (advice in said, bool(said)) == (True, bool(advice))
