"""Ending a job before the system ends the program.

Linux lends more memory than it has and kills the process that comes to use it, and native libraries abort when an
allocation fails. So large needs are checked beforehand, and jobs are watched as they grow.
"""

import ctypes
import math
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

from galaxy_gui.core.errors import LimitError
from galaxy_gui.core.i18n import tr

# Left for the window, for saving, and for what a job takes between two looks.
RESERVE = 192 << 20
_SMALL = 16 << 20
_SECONDS_BETWEEN_LOOKS = 0.02
_PROC, _CGROUPS = Path("/proc"), Path("/sys/fs/cgroup")
# For cgroups version 2 and 1: the controller, the limit's file, the usage's file, and the prefix in memory.stat.
_VERSIONS = (
    ("", "memory.max", "memory.current", ""),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
_M_ARENA_MAX = -8
_next_look, _floor = 0.0, float(RESERVE)


def require(size: float) -> None:
    """Refuse to go on unless this many more bytes fit."""
    if size > _SMALL and size > (spare := _room_for(size + RESERVE) - RESERVE):
        message = tr(
            "This needs at least {needed} MB of memory, and {free} MB is free. Try fewer rows or columns.",
            needed=math.ceil(size / 2**20),
            free=max(int(spare / 2**20), 0),
        )
        raise LimitError(message)


def watch() -> None:
    """Fail the calling job if memory is running out. It is cheap enough to call at every checkpoint."""
    global _next_look, _floor
    if (now := time.monotonic()) < _next_look:
        return
    _next_look, left = now + _SECONDS_BETWEEN_LOOKS, _room_for(RESERVE)
    if left >= RESERVE:
        _floor = RESERVE
    elif left < _floor:
        # Memory may stay this low, and a job that takes little more, such as saving, must still run.
        _floor = left - _SMALL
        raise exhausted()


def keep_reserve() -> None:
    """Refuse to start a fit once `watch` has found the reserve in use, as OpenBLAS waits for ever for its buffer."""
    if _floor < RESERVE and _room_for(RESERVE) < RESERVE:
        raise exhausted()


@contextmanager
def shortage_as_error() -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        _let_go(error)
        raise
    except MemoryError as error:
        _let_go(error)
        raise exhausted() from None
    except (ImportError, OSError, RuntimeError, SystemError) as error:
        # This is how a library fails to load, or a thread to start, for want of memory.
        if room(RESERVE) < RESERVE:
            raise exhausted() from error
        raise


def _let_go(error: BaseException | None) -> None:
    """A traceback keeps the failed job's arrays alive, and the next job would be refused for it."""
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def exhausted() -> LimitError:
    return LimitError(tr("There is not enough memory for this job. Try fewer rows or columns."))


def _room_for(size: float) -> float:
    if (left := room(size)) >= size:
        return left
    hand_back()
    return room()


def hand_back() -> None:
    """Have the allocators give the system what they keep of memory that was freed."""
    with suppress(KeyError, AttributeError):
        sys.modules["pyarrow"].default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):
            _c_library().malloc_trim(0)


@cache
def _c_library() -> ctypes.CDLL:
    """Only glibc has the functions that are asked of it."""
    return ctypes.CDLL(None)


def room(enough: float = math.inf) -> float:
    """The bytes that this process can still take. Past `enough`, it may be more than is said."""
    rooms = [psutil.virtual_memory().available]
    if rooms[0] < enough:
        # Windows is slow to tell, and cannot when its performance counters are off.
        with suppress(OSError, RuntimeError):
            rooms[0] += psutil.swap_memory().free
    if (cap := _address_cap()) is not None:
        rooms.append(cap - psutil.Process().memory_info().vms)
    with suppress(OSError, ValueError, KeyError):
        for limit, usage, prefix in _limited_groups():
            # The cache of files counts as used, but gives way.
            stat = _figures(usage.with_name("memory.stat"))
            rooms.append(limit - int(usage.read_text()) + stat[f"{prefix}inactive_file"] + stat[f"{prefix}active_file"])
    return min(rooms)


def _figures(path: Path) -> dict[str, int]:
    return {words[0]: int(words[1]) for words in map(str.split, path.read_text().splitlines())}


@cache
def _limited_groups() -> list[tuple[int, Path, str]]:
    """This process's control group and those above it, where they have a limit."""
    if sys.platform != "linux":
        return []
    lines = (line.split(":", 2) for line in (_PROC / "self/cgroup").read_text().splitlines())
    places, found = {controller: Path(place.lstrip("/")) for _, controller, place in lines}, []
    for controller, limit_file, usage_file, prefix in _VERSIONS:
        own = places.get(controller, Path())
        for folder in (_CGROUPS / controller / place for place in (own, *own.parents)):
            with suppress(OSError, ValueError):
                if (limit := int((folder / limit_file).read_text())) < 2**60:
                    found.append((limit, folder / usage_file, prefix))
    return found


def _address_cap() -> int | None:
    if sys.platform != "linux":
        return None
    import resource

    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    return None if cap == resource.RLIM_INFINITY else cap


def economize() -> None:
    """Under `ulimit -v`, addresses that are only set aside count too. Call it before numpy and pyarrow load."""
    if _address_cap() is None:
        return
    # Arrow's own allocator sets aside 1 GB, and OpenBLAS and glibc tens of megabytes for each thread.
    # Under 2 GB, that alone would leave no room for scikit-learn.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with suppress(AttributeError):
        _c_library().mallopt(_M_ARENA_MAX, 1)
