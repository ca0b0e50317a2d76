"""What ten times the rows cost in time, and the peak memory on a million rows. Memory is read on Linux only."""

import ctypes
import gc
import math
import re
from functools import partial
from pathlib import Path

from benchmarks.harness import Job
from benchmarks.survey import timing
from benchmarks.survey.analyses import all_jobs
from benchmarks.survey.tables import GROWING, table_for
from galaxy_gui.core.errors import GalaxyError

_PROCESS = Path("/proc/self")


def print_growth(pattern: str, patience: float) -> None:
    print(f"| Job | {' | '.join(GROWING)} | Times the time | Peak memory, in times the data |\n" + "|---" * 5 + "|")
    for job, routes_on in all_jobs():
        if " as " in job or not re.search(pattern, job):
            continue
        short, long = GROWING
        try:
            first = timing.best(partial(timing.by_api, routes_on(short).api, patience / 10), least=3)
            if first == math.inf:
                print(f"| {job} | stopped | | | |", flush=True)
                continue
            work, size = routes_on(long).api, 8 * len(table_for(job, long)) * len(table_for(job, long).schema)
            peak = _bytes_taken(partial(timing.by_api, work, 2 * patience))
            second = timing.best(partial(timing.by_api, work, 2 * patience))
            print(f"| {job} | {first:.3g} | {second:.3g} | {second / first:.1f} | {1 + peak / size:.1f} |", flush=True)
        except GalaxyError as refusal:
            print(f"| {job} | refused: {refusal} | | | |", flush=True)


def _bytes_taken(work: Job) -> float:
    """At the peak, beyond what the process held before."""
    if not _PROCESS.exists():
        return math.nan
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    # Writing 5 sets the peak back to the present size.
    (_PROCESS / "clear_refs").write_text("5")
    before = _peak()
    work()
    return _peak() - before


def _peak() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", (_PROCESS / "status").read_text())[0])
