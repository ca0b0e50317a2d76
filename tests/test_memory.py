"""With too little memory, a file or job fails alone."""

import gzip
import subprocess
import sys
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import xlsxwriter

import galaxy_gui as gx
from galaxy_gui import registry
from galaxy_gui.core import jobs
from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.runtime import memory
from galaxy_gui.core.runtime.parallel import parallel_map
from tests.helpers import table

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")
MB = 2**20
UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
import galaxy_gui as gx
import numpy as np
kept = gx.sample("iris")
gx.save(kept, "small.csv")
gx.load("small.csv")
from galaxy_gui.core.runtime import memory
# Addresses that are never touched leave little room, so that small files are enough to fill it.
ballast = np.empty(int(memory.room()) - memory.RESERVE - 2**27, np.uint8)
for name in sys.argv[1:]:
    try:
        gx.load(name)
    except gx.GalaxyError as error:
        print(error)
gx.save(kept, "kept.csv")
"""


@on_linux
def test_under_a_cap_of_2_gb_oversized_files_are_refused_and_the_data_can_be_saved(tmp_path):
    (tmp_path / "long.csv.gz").write_bytes(gzip.compress(b"a,b,c\n" + b"1,0,1\n" * 4_000_000, 1))
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(999_999, 20, 1)
    files = ["long.csv.gz", "far.xlsx"]
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *files], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert all(name in line and "memory" in line for name, line in zip(files, done.stdout.splitlines(), strict=True))
    assert len(gx.load(tmp_path / "kept.csv")) == 150


@on_linux
@pytest.mark.thorough
@pytest.mark.parametrize("shape", ["1,000,000 by 20", "200,000 mixed", "200 by 5,000", "10,000 labels"])
def test_under_a_cap_of_2_gb_every_method_ends_in_a_result_or_a_clear_error(tmp_path, shape):
    outcomes, crashes = {}, {}
    while not (tmp_path / "kept.csv").exists():
        command = [sys.executable, "-m", "tests.capped", shape, tmp_path, str(len(outcomes))]
        done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
        print(done.stdout)
        assert done.stdout, done.stderr
        outcomes |= dict(line.split("\t") for line in done.stdout.splitlines())
        if done.returncode:
            crashes[list(outcomes)[-1]] = done.returncode, done.stderr[-1500:]
    assert crashes == {}
    assert {cls.name for cls in registry.algorithms()} <= set(outcomes)
    # A new step that needs options gets them in benchmarks/survey/tables.py.
    assert [job for job, outcome in outcomes.items() if outcome.startswith("SpecError")] == []
    assert list(outcomes.values()).count("done") > len(outcomes) / 4


@on_linux
@pytest.mark.parametrize(
    "files",
    [
        {
            "self/cgroup": "0::/box/app",
            "box/app/memory.max": "max",
            "box/memory.max": 2048 * MB,
            "box/memory.current": 1900 * MB,
            "box/memory.stat": f"anon 1\ninactive_file {300 * MB}\nactive_file {100 * MB}",
        },
        {
            "self/cgroup": "4:memory:/outside/the/container\n0::/",
            "memory/memory.limit_in_bytes": 2048 * MB,
            "memory/memory.usage_in_bytes": 1900 * MB,
            "memory/memory.stat": f"total_inactive_file {400 * MB}\ntotal_active_file 0",
        },
    ],
)
def test_a_containers_limit_counts_and_its_file_cache_does_not(tmp_path, monkeypatch, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(memory, "_PROC", tmp_path)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_limited_groups", memory._limited_groups.__wrapped__)
    assert memory.room() == 548 * MB


@pytest.mark.parametrize("system", ["win32", "darwin", "linux"])
def test_every_system_is_asked_for_its_free_memory_and_swap(monkeypatch, system):
    monkeypatch.setattr(memory, "sys", SimpleNamespace(platform=system, modules={}))
    monkeypatch.setattr(memory, "_address_cap", lambda: None)
    monkeypatch.setattr(memory, "_limited_groups", list)
    monkeypatch.setattr(memory, "_c_library", object)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=memory.RESERVE + 100 * MB))
    monkeypatch.setattr(psutil, "swap_memory", lambda: SimpleNamespace(free=50 * MB))
    memory.require(140 * MB)
    with pytest.raises(LimitError, match="at least 160 MB of memory, and 150 MB is free"):
        memory.require(160 * MB)


def test_more_than_this_machine_has_is_refused():
    with pytest.raises(LimitError, match="MB is free"):
        memory.require(2**50)


@pytest.fixture
def leave(monkeypatch):
    """Say how many bytes are left."""
    monkeypatch.setattr(memory, "_floor", memory.RESERVE)

    def leave(size):
        monkeypatch.setattr(memory, "room", lambda reusable=0: size)
        monkeypatch.setattr(memory, "_next_look", 0)

    return leave


@pytest.mark.parametrize(
    "job",
    [
        # A missing label is a gap in every column, so these are not sparse.
        lambda data: gx.apply_filters(table(c=[*map(str, range(2000)), *[None] * 4000], y=range(6000)), "one-hot"),
        lambda data: gx.evaluate(data, "logistic"),
        lambda data: gx.evaluate(gx.load(data, target="label"), "zeror"),
        lambda data: gx.train(gx.load(data, target="label"), "zeror").predict(data),
    ],
)
def test_a_job_that_would_not_fit_is_refused_with_its_size(leave, job):
    data = table(x=range(40_000), label=[f"v{row % 1000}" for row in range(40_000)], y=["a", "b"] * 20_000)
    leave(memory.RESERVE + 20 * MB)
    with pytest.raises(LimitError, match=r"needs at least \d+ MB of memory, and 20 MB is free"):
        job(data)


def test_a_growing_job_is_ended_and_one_that_takes_no_more_still_runs(leave, tmp_path):
    iris = gx.sample("iris")
    leave(100 * MB)
    with pytest.raises(LimitError, match="not enough memory"):
        gx.evaluate(iris, "zeror")
    leave(99 * MB)
    gx.save(iris, tmp_path / "kept.arff")
    leave(50 * MB)
    with gx.Job().running(), pytest.raises(LimitError, match="not enough memory"):
        jobs.checkpoint()


def test_nothing_is_fitted_in_the_reserve_but_columns_can_be_removed(leave):
    iris = gx.sample("iris")
    leave(30 * MB)
    for job, spec in [(gx.train, "zeror"), (gx.train, "lasso"), (gx.cluster, "em"), (gx.apply_filters, "pca")]:
        with pytest.raises(LimitError, match="not enough memory"):
            job(iris, spec)
    assert len(gx.apply_filters(iris, "remove attributes=petalwidth").schema) == 4
    leave(2 * memory.RESERVE)
    gx.train(iris, "zeror")


def test_a_failed_job_gives_its_memory_back_while_its_error_is_kept():
    taken = []

    def work(_):
        array = np.zeros(10)
        taken.append(weakref.ref(array))
        return array + np.empty((2**54, 10))

    with pytest.raises(LimitError) as kept, gx.Job().running():
        parallel_map(work, [1])
    assert ("not enough memory" in str(kept.value), taken[0]()) == (True, None)


@on_linux
@pytest.mark.thorough
def test_opening_a_large_file_keeps_little_more_than_its_numbers(tmp_path):
    path, rows, width = tmp_path / "large.csv", 1_600_000, 20
    lines = "".join(",".join(map(str, line)) + "\n" for line in np.random.default_rng(0).random((1000, width)).round(6))
    path.write_text(",".join(f"x{number}" for number in range(width)) + "\n" + lines * (rows // 1000))
    script = f"""
import galaxy_gui as gx, psutil, pyarrow.csv
before = psutil.Process().memory_info().rss
data = gx.load({str(path)!r})
print(psutil.Process().memory_info().rss - before)"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 1.6 * 8 * rows * width
